"""The inputs of an ingest. The library opens paths and URLs itself, and reads all else from pipes."""

import bisect
import contextlib
import fcntl
import itertools
import os
import pathlib
import re
import shutil
import ssl
import tempfile
import urllib.parse
import urllib.request
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from freshet import _core
from freshet._errors import InputError, logger
from freshet._options import IngestOptions, Path
from freshet._records import Records, count_records, parquet_lines, record_lines

Source: TypeAlias = Path | Records | Mapping[str, object]

PIPE_BYTES = 1 << 20
DOWNLOAD_PATIENCE_SECONDS = 60


class Rows(NamedTuple):
    """Records that Python reads for the library."""

    name: str
    lines: Iterator[bytes]
    total: int | None = None


def _is_parquet(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return path.lower().endswith(".parquet") or file.read(5) == b"PAR1\x15"


def _download_lines(url: str, name: str, options: IngestOptions) -> Iterator[bytes]:
    """Parquet has its index at its end, so it cannot be read as it arrives."""
    agent = f"freshet/{_core.version}" + (f" ({options['contact']})" if "contact" in options else "")
    request = urllib.request.Request(url, headers={"User-Agent": agent})
    trusted = ssl.create_default_context(cafile=options.get("ca_file"))
    with tempfile.TemporaryFile() as copy:
        try:
            with urllib.request.urlopen(request, timeout=DOWNLOAD_PATIENCE_SECONDS, context=trusted) as reply:
                shutil.copyfileobj(reply, copy)
        except OSError as error:
            raise InputError(f"{name}: {error}") from error
        yield from parquet_lines(copy, name)


def _expand_folder(folder: pathlib.Path) -> Iterator[bytes | Rows]:
    """A folder that has Parquet files is a data set of them."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts) and path.is_file()
    )
    parquet = [str(path) for path in files if path.suffix.lower() == ".parquet"]
    if not parquet:
        yield os.fsencode(folder)
    elif len(parquet) < len(files):
        logger.warning("%s: reading its Parquet files, and not its %d others", folder, len(files) - len(parquet))
    yield from (Rows(path, parquet_lines(path, path)) for path in parquet)


def _expand_path(path: str, options: IngestOptions) -> Iterator[bytes | Rows]:
    is_url = path.lower().startswith(("http://", "https://"))
    if is_url and (address := urllib.parse.urlsplit(path).path).lower().endswith(".parquet"):
        yield Rows(address, _download_lines(path, address, options))
    elif os.path.isdir(path):
        yield from _expand_folder(pathlib.Path(path))
    elif _is_parquet(path):
        yield Rows(path, parquet_lines(path, path))
    else:
        if not is_url and path != "-":
            os.stat(path)  # Raises FileNotFoundError.
        yield os.fsencode(path)


def _expand(source: Any, options: IngestOptions) -> Iterator[bytes | Rows]:
    if isinstance(source, str | bytes | os.PathLike):
        yield from _expand_path(os.fsdecode(source), options)
    elif isinstance(source, Mapping) or hasattr(source, "__arrow_c_stream__") or hasattr(source, "columns"):
        yield Rows("", record_lines(source), count_records(source))
    elif hasattr(source, "read") or not isinstance(source, Iterable):
        raise TypeError(f"an input is a path, a URL, dicts or a table, not {type(source).__name__}")
    else:
        items = iter(source)
        first = list(itertools.islice(items, 1))
        whole = source if isinstance(source, list | tuple) else itertools.chain(first, items)
        if not first or isinstance(first[0], Mapping):
            yield Rows("", record_lines(whole), count_records(source))
        elif isinstance(first[0], str | os.PathLike):
            for path in whole:
                yield from _expand_path(os.fspath(path), options)
        else:
            yield Rows("", itertools.chain.from_iterable(map(record_lines, whole)))


class Pipe:
    """Carries some sources, one after another."""

    def __init__(self, sources: list[Rows]) -> None:
        self._sources = sources
        self._last_lines = [0]  # Before each source that has begun.
        reader, writer = os.pipe()
        self.reader, self.writer = open(reader, "rb", buffering=0), open(writer, "wb", buffering=0)  # noqa: SIM115
        self.path = f"/dev/fd/{reader}"
        with contextlib.suppress(PermissionError):
            fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def fill(self) -> Iterator[None]:
        for source in self._sources:
            count = self._last_lines[-1]
            for lines in source.lines:
                count += lines.count(b"\n")
                if not self.write(lines):
                    return
                yield
            self._last_lines.append(count)

    def write(self, lines: bytes) -> bool:
        """Returns whether the ingest still reads."""
        rest = memoryview(lines)
        with contextlib.suppress(BrokenPipeError):
            while rest:
                rest = rest[self.writer.write(rest) :]
        return not rest

    def place_of(self, line: int) -> str:
        index = min(bisect.bisect_left(self._last_lines, line), len(self._sources)) - 1
        name = self._sources[index].name
        return f"{name + ', ' if name else ''}row {line - self._last_lines[index] - 1}"


class Inputs:
    """The paths that the library is to read, and the feeding of those that are pipes."""

    def __init__(self, sources: Iterable[object], options: IngestOptions) -> None:
        parts = [part for source in sources for part in _expand(source, options)]
        totals = [part.total if isinstance(part, Rows) else None for part in parts]
        #: The number of records, if that is known.
        self.total = None if None in totals else sum(filter(None, totals))
        #: What a source raised.
        self.error: Exception | None = None
        self.paths: list[bytes] = []
        self._pipes: dict[str, Pipe] = {}
        for are_paths, group in itertools.groupby(parts, lambda part: isinstance(part, bytes)):
            run: list[Any] = list(group)
            if are_paths:
                self.paths += run
            else:
                pipe = Pipe(run)
                self._pipes[pipe.path] = pipe
                self.paths.append(pipe.path.encode())

    def feed(self) -> Iterator[None]:
        """Writes a little with each step. If it is cut short, call end_feeding() only once the ingest has stopped."""
        for pipe in self._pipes.values():
            try:
                yield from pipe.fill()
            except Exception as error:
                self.error = error
                # An input that breaks off in a record keeps those before it, and is never taken for the whole truth.
                pipe.write(b'{"')
                break
            pipe.writer.close()
        self.end_feeding()

    def end_feeding(self) -> None:
        for pipe in self._pipes.values():
            pipe.writer.close()

    def end_reading(self) -> None:
        for pipe in self._pipes.values():
            pipe.reader.close()

    def explain(self, message: str) -> str:
        """Puts a source and its row, counted from 0, in place of a pipe and its line."""

        def place(found: re.Match[str]) -> str:
            if found[1] not in self._pipes:
                return found[0]
            return self._pipes[found[1]].place_of(int(found[2])) if found[2] else "the table"

        return re.sub(r"(/dev/fd/\d+)(?::(\d+))?", place, message)
