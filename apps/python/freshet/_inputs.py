"""The inputs of an ingest. The library opens paths and URLs itself, and is fed all else."""

import itertools
import os
import pathlib
import tempfile
import urllib.parse
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from freshet import _core
from freshet._errors import logger
from freshet._options import Path
from freshet._records import Records, count_records, is_table, parquet_lines, record_lines

Source: TypeAlias = Path | Records | Mapping[str, object]

#: How long to wait for the library before looking for Ctrl-C.
WAIT_MILLISECONDS = 100
PARQUET_SUFFIXES = (".parquet", ".parq", ".pq", "")


class Rows(NamedTuple):
    """Records that Python reads for the library."""

    name: str
    lines: Callable[[_core.Feed], Iterator[bytes]]
    is_table: bool = True
    total: int | None = None


def _is_parquet(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return path.lower().endswith(".parquet") or file.read(5) == b"PAR1\x15"


def _parquet_file(path: str) -> Rows:
    return Rows(path, lambda _: parquet_lines(path, path))


def _parquet_url(url: str, name: str) -> Rows:
    """Parquet has its index at its end, so it cannot be read as it arrives."""

    def lines(feed: _core.Feed) -> Iterator[bytes]:
        with tempfile.TemporaryFile() as copy:
            feed.download(url, copy.fileno())
            yield b""  # Writing that waits for the download, and fails if it does.
            yield from parquet_lines(copy, name)

    return Rows(name, lines)


def _is_hidden(name: str) -> bool:
    """As Spark's _SUCCESS is, but not a partition such as _id=1."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def _expand_folder(folder: pathlib.Path) -> Iterator[bytes | Rows]:
    """A folder that has Parquet files is a data set of them. Hive writes them without a suffix."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if not any(map(_is_hidden, path.relative_to(folder).parts)) and path.is_file()
    )
    parquet = [str(path) for path in files if path.suffix.lower() in PARQUET_SUFFIXES and _is_parquet(str(path))]
    if not parquet:
        yield os.fsencode(folder)
    elif len(parquet) < len(files):
        logger.warning("%s: reading its Parquet files, and not its %d others", folder, len(files) - len(parquet))
    yield from map(_parquet_file, parquet)


def _expand_path(path: str) -> Iterator[bytes | Rows]:
    is_url = path.lower().startswith(("http://", "https://"))
    if is_url and (address := urllib.parse.urlsplit(path).path).lower().endswith(".parquet"):
        yield _parquet_url(path, address)
    elif os.path.isdir(path):
        yield from _expand_folder(pathlib.Path(path))
    elif _is_parquet(path):
        yield _parquet_file(path)
    else:
        if not is_url and path != "-":
            os.stat(path)  # Raises FileNotFoundError.
        yield os.fsencode(path)


def _expand(source: Any, name: str) -> Iterator[bytes | Rows]:
    if isinstance(source, str | bytes | os.PathLike):
        yield from _expand_path(os.fsdecode(source))
    elif isinstance(source, Mapping) or is_table(source):
        lines = record_lines(source)
        yield Rows(name, lambda _: lines, is_table(source), count_records(source))
    elif hasattr(source, "read") or not isinstance(source, Iterable):
        raise TypeError(f"an input is a path, a URL, dicts or a table, not {type(source).__name__}")
    else:
        items = iter(source)
        first = list(itertools.islice(items, 1))
        whole = source if isinstance(source, list | tuple) else itertools.chain(first, items)
        if not first or isinstance(first[0], Mapping):
            yield Rows(name, lambda _: record_lines(whole), False, count_records(source))
        elif isinstance(first[0], str | os.PathLike):
            for path in whole:
                yield from _expand_path(os.fspath(path))
        elif isinstance(source, list | tuple):
            for index, part in enumerate(source):
                yield from _expand(part, f"{name or 'input'}[{index}]")
        else:
            yield Rows(name, lambda _: itertools.chain.from_iterable(map(record_lines, whole)), is_table(first[0]))


class Inputs:
    """The paths and the feeds that the library is to read, and the filling of the feeds."""

    def __init__(self, sources: tuple[object, ...] = ()) -> None:
        names = [f"inputs[{index}]" for index in range(len(sources))] if len(sources) != 1 else [""]
        parts = [part for source, name in zip(sources, names, strict=True) for part in _expand(source, name)]
        totals = [part.total if isinstance(part, Rows) else None for part in parts]
        #: The number of records, if that is known.
        self.total = None if None in totals else sum(filter(None, totals))
        #: What a source raised.
        self.error: Exception | None = None
        self.all: list[bytes | _core.Feed] = []
        self._feeds: list[tuple[_core.Feed, Rows]] = []
        for part in parts:
            if isinstance(part, Rows):
                self._feeds.append((_core.Feed(os.fsencode(part.name), part.is_table), part))
            self.all.append(part if isinstance(part, bytes) else self._feeds[-1][0])

    def feed(self) -> Iterator[None]:
        """Writes a little with each step, until the records or the ingest end."""
        try:
            for feed, rows in self._feeds:
                for lines in rows.lines(feed):
                    while not feed.wait(WAIT_MILLISECONDS):
                        yield
                    if not feed.write(lines):
                        return
                    yield
                feed.close()
        except Exception as error:
            self.error = error
            self.abandon()

    def abandon(self) -> None:
        """Ends the feeds that are still open. The ingest keeps their records, but never takes them for the whole."""
        for feed, _ in self._feeds:
            feed.fail("the records broke off")
