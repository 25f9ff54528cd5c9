"""Dicts and tables as JSON Lines, a little at a time, so that the library reads them as it reads a file."""

import itertools
import json
import sys
import urllib.parse
from collections.abc import Iterable, Iterator, Mapping, Sized
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import PurePath
from typing import IO, Any, Protocol, TypeAlias
from uuid import UUID

from freshet import _core
from freshet._errors import InputError

#: Enough to make light of a call, and few enough that a copy of them is small.
ROWS_AT_ONCE = 1024


class Table(Protocol):
    """Whatever offers Arrow's C stream, such as the tables of pandas, Polars, pyarrow and DuckDB."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Records: TypeAlias = Table | Iterable[Mapping[str, object]]
#: The columns that have one value in all of a file.
Partition: TypeAlias = dict[str, str | None]


def _is(value: object, module: str, kind: str) -> bool:
    """Whether it is of that class, without importing the module."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def is_table(value: object) -> bool:
    if _is(value, "polars", "LazyFrame") or _is(value, "pyarrow.dataset", "Dataset"):
        return True
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "columns")


def _plain(value: Any) -> object:
    """Stands in for what JSON lacks. As in a table, a value that no field could take becomes {}."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return {}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Decimal):
        return None if value.is_nan() else format(value, "f")
    if isinstance(value, datetime) and value.tzinfo is not None:
        return str(value.astimezone(UTC))
    return str(value) if isinstance(value, PurePath | UUID | date) else {}


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def _line(record: object) -> str:
    if not isinstance(record, Mapping):
        raise TypeError(f'a record is a dict such as {{"id": 1, "text": "..."}}, not {type(record).__name__}')
    return _encode(record) + "\n"


def _dict_lines(records: Iterable[object]) -> Iterator[bytes]:
    # A generator may be slow to give its next record, and the last one should not wait for that.
    count = ROWS_AT_ONCE if isinstance(records, list | tuple) else 1
    lines = map(_line, records)
    while part := "".join(itertools.islice(lines, count)):
        yield part.encode(errors="surrogatepass")


def _arrow_lines(table: Table) -> Iterator[bytes]:
    return iter(_core.ArrowLines(table).read, b"")


def _pandas_records(frame: Any) -> Iterator[dict[str, object]]:
    """As in any table, columns that share a name make one list."""
    columns: dict[str, list[int]] = {}
    for place, name in enumerate(frame.columns):
        columns.setdefault(str(name), []).append(place)
    for row in frame.itertuples(index=False, name=None):
        yield {name: [row[at] for at in places] if places[1:] else row[places[0]] for name, places in columns.items()}


def _pandas_lines(frame: Any) -> Iterator[bytes]:
    """In parts, since pandas would copy the whole frame for Arrow. A named index counts as a column."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    for first in range(0, len(frame), 8 * ROWS_AT_ONCE):
        part = frame.iloc[first : first + 8 * ROWS_AT_ONCE]
        part = (part.reset_index(named) if named else part).reset_index(drop=True)
        try:
            lines = _arrow_lines(part)
        except (AttributeError, ImportError, NotImplementedError, OverflowError, TypeError, ValueError):
            # pandas needs pyarrow for that, and a frame can hold what Arrow cannot, such as ids of mixed types.
            lines = _dict_lines(list(_pandas_records(part)))
        yield from lines


def _polars_lines(frame: Any) -> Iterator[bytes]:
    polars = sys.modules["polars"]
    if isinstance(frame, polars.LazyFrame):
        for part in frame.collect_batches() if hasattr(frame, "collect_batches") else [frame.collect()]:
            yield from _polars_lines(part)
    elif polars.Object in frame.dtypes:  # Such as UUIDs, of which Arrow would get only the addresses.
        for part in frame.iter_slices(ROWS_AT_ONCE):
            yield from _dict_lines(part.to_dicts())
    else:
        yield from _arrow_lines(frame)


def _range_index(schema: Any, rows: int) -> tuple[str, range] | None:
    """Of a named index of evenly spaced numbers, pandas saves no column, but only a note in the schema."""
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index.get("kind") == "range" and isinstance(index["name"], str):
            values = range(index["start"], index["stop"], index["step"])
            # The note outlives a slice or a filter of the table, which make it wrong.
            if len(values) == rows and index["name"] not in schema.names:
                return index["name"], values
    return None


def _pyarrow_lines(batches: Iterable[Any], schema: Any, rows: int, partition: Partition) -> Iterator[bytes]:
    """Of batches that have that many rows in all, with the columns that are not saved in them."""
    pyarrow = sys.modules["pyarrow"]
    index = _range_index(schema, rows)
    first = 0
    for batch in batches:
        unsaved = {name: pyarrow.repeat(value, len(batch)) for name, value in partition.items()}
        if index:
            unsaved[index[0]] = pyarrow.array(index[1][first : first + len(batch)], pyarrow.int64())
        for name, column in unsaved.items():
            if name not in schema.names:
                batch = pyarrow.record_batch(
                    [*batch.columns, column], batch.schema.append(pyarrow.field(name, column.type))
                )
        yield from _arrow_lines(batch)
        first += len(batch)


def record_lines(records: Any) -> Iterator[bytes]:
    """Each piece is whole lines, a line for each record."""
    if _is(records, "pandas", "DataFrame"):
        return _pandas_lines(records)
    if _is(records, "polars", "DataFrame") or _is(records, "polars", "LazyFrame"):
        return _polars_lines(records)
    if _is(records, "pyarrow", "Table"):
        return _pyarrow_lines(records.to_batches(), records.schema, len(records), {})
    if _is(records, "pyarrow.dataset", "Dataset"):
        return _arrow_lines(records.scanner(batch_size=ROWS_AT_ONCE).to_reader())
    if hasattr(records, "__arrow_c_stream__"):
        return _arrow_lines(records)
    return _dict_lines([records] if isinstance(records, Mapping) else records)


def count_records(records: object) -> int | None:
    return len(records) if isinstance(records, Sized) and not isinstance(records, Mapping) else None


def _partition_of(path: str) -> Partition:
    """Hive, Spark and pandas write a column that partitions a data set as folders such as topic=land/."""
    folders = itertools.takewhile(lambda folder: "=" in folder, reversed(PurePath(path).parent.parts))
    pairs = (map(urllib.parse.unquote, folder.split("=", 1)) for folder in folders)
    return {name: None if value in ("__HIVE_DEFAULT_PARTITION__", "") else value for name, value in pairs}


def parquet_lines(file: str | IO[bytes], name: str) -> Iterator[bytes]:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise ImportError(f"{name} is Parquet, which needs pyarrow: pip install pyarrow") from error
    try:
        # With a buffer, a column is read page by page, however large its row group is.
        with pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False) as parquet:
            batches = parquet.iter_batches(ROWS_AT_ONCE, use_threads=False)
            yield from _pyarrow_lines(batches, parquet.schema_arrow, parquet.metadata.num_rows, _partition_of(name))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{name}: {error}") from error
