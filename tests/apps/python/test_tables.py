"""However records come to the Python module, they make the store that their JSON Lines would."""

import datetime
import functools
import gzip
import http.server
import json
import sqlite3
import subprocess
import sys
import threading
import uuid
import zoneinfo
from decimal import Decimal

import freshet
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
import topics

RECORDS = [
    *topics.articles(12),
    {"id": 13, "title": 'A "quoted\\" café', "text": "otter\tbeaver\r\nποτάμι \x01 🦦", "links_out": []},
    {"id": 14, "title": None, "text": "short", "links_out": None},
    {"id": None, "title": "No id", "text": "heron", "links_out": ["Music 1", None]},
]
TABLE = pa.Table.from_pylist(RECORDS)
QUICKLY = {"settle": False, "dimensions": 8, "lemmas": "none"}


@pytest.fixture
def fingerprint(tmp_path_factory):
    def of(*inputs, **options):
        store = freshet.ingest(tmp_path_factory.mktemp("store"), *inputs, strict=True, **QUICKLY, **options)
        return store.info().fingerprint, store.info().links

    return of


@pytest.fixture
def expected(fingerprint, tmp_path_factory):
    path = tmp_path_factory.mktemp("lines") / "records.jsonl"
    path.write_text(topics.lines(RECORDS))
    return fingerprint(path)


def with_types(id, string, list_of):
    return TABLE.cast(pa.schema({"id": id, "title": string, "text": string, "links_out": list_of(string)}))


def from_sqlite():
    """Its cursor works only on the thread that made it."""
    database = sqlite3.connect(":memory:")
    database.execute("create table records (json)")
    database.executemany("insert into records values (?)", [[json.dumps(record)] for record in RECORDS])
    return (json.loads(row[0]) for row in database.execute("select json from records"))


UNUSED = {"vector": [0.5, np.nan], "picture": b"\xff\xd8", "seen": datetime.datetime(2026, 1, 1), "nothing": None}
SOURCES = {
    "list": lambda: RECORDS,
    "cursor": from_sqlite,
    "dicts of a frame": lambda: TABLE.to_pandas().to_dict("records"),
    "dicts with more": lambda: [record | UNUSED for record in RECORDS],
    "pyarrow": lambda: TABLE,
    "pyarrow with more": lambda: pa.Table.from_pylist([record | UNUSED for record in RECORDS]),
    "slices": lambda: pa.concat_tables([TABLE[:3], TABLE[3:3], TABLE[3:9], TABLE[9:]]),
    "reader": lambda: TABLE.to_reader(4),
    "batches": lambda: iter(TABLE.to_batches(4)),
    "large": lambda: with_types(pa.uint8(), pa.large_string(), pa.large_list),
    "bytes": lambda: with_types(pa.float32(), pa.binary(), pa.list_),
    "dictionary": lambda: TABLE.set_column(1, "title", TABLE["title"].dictionary_encode()),
    "capitals": lambda: TABLE.rename_columns(["ID", "Title", "TEXT", "links_out"]),
    "pandas": lambda: pd.DataFrame(RECORDS),
    "pandas with an index": lambda: pd.DataFrame(RECORDS).set_index("title"),
    "pandas of mixed types": lambda: pd.DataFrame(RECORDS).assign(mixed=[1, "a", pd.NA] * 5),
    "pandas in chunks": lambda: (pd.DataFrame(RECORDS[first : first + 5]) for first in (0, 5, 10)),
    "polars": lambda: pl.DataFrame(RECORDS),
    "polars lazily": lambda: pl.LazyFrame(RECORDS),
    "data set": lambda: ds.dataset(TABLE),
    "polars categories": lambda: pl.DataFrame(RECORDS).with_columns(pl.col("title").cast(pl.Categorical)),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_gives_the_store_of_its_json_lines(fingerprint, expected, source):
    assert fingerprint(SOURCES[source]()) == expected


KEYS = [uuid.UUID(int=7), uuid.UUID(int=2**128 - 2), uuid.UUID("12345678-90ab-cdef-1234-567890abcdef")]
DECIMALS = [Decimal("-1.00"), Decimal("0.00"), Decimal("0.05"), Decimal("-2.56"), Decimal("-10"), Decimal("1234567.89")]
DATES = [datetime.date(1, 1, 1), datetime.date(1969, 12, 31), datetime.date(2024, 2, 29)]
TIMES = [datetime.datetime(1969, 12, 31, 23, 59, 59, 5000), datetime.datetime(2024, 2, 29, 3, 4, 5)]
LISTS = [["Otter", "Heron"], [], None, ["Eel"]]
COLUMNS = {
    "uuid": ("id", pa.array([key.bytes for key in KEYS], pa.uuid())),
    "decimal32": ("id", pa.array(DECIMALS, pa.decimal32(9, 2))),
    "decimal128": ("id", pa.array([*DECIMALS, Decimal("1e-9")], pa.decimal128(38, 10))),
    "decimal256": ("id", pa.array([Decimal(10**70), Decimal(-(10**70)), Decimal(0)], pa.decimal256(76))),
    "hundreds": ("id", pa.array([Decimal("12e2"), Decimal(0)], pa.decimal128(5, -2))),
    "decimal revision": ("revision", pa.array([Decimal(3), Decimal(5)], pa.decimal128(9))),
    "date32": ("title", pa.array(DATES)),
    "date64": ("title", pa.array(DATES, pa.date64())),
    "time": ("id", pa.array(TIMES, pa.timestamp("ms"))),
    "nanoseconds": ("id", pa.array([-1, 1, 1000], pa.timestamp("ns"))),
    "zone": ("id", pa.array([time.replace(tzinfo=zoneinfo.ZoneInfo("Asia/Kolkata")) for time in TIMES])),
    "fixed bytes": ("id", pa.array([b"ab", b"cd"], pa.binary(2))),
    "list view": ("tags", pa.array(LISTS, pa.list_view(pa.string()))),
    "large list view": ("links_out", pa.array(LISTS, pa.large_list_view(pa.string()))),
    "list of dates": ("tags", pa.array([DATES, DATES[1:]])),
    "list of reals": ("links_out", pa.array([[1.0, None, 2.0], []])),
    "runs": ("title", pa.RunEndEncodedArray.from_arrays([3, 4], ["Otter", "Eel"])),
    "dense union": (
        "id",
        pa.UnionArray.from_dense(pa.array([0, 1], "int8"), pa.array([0, 0], "int32"), [pa.array([1]), pa.array(["b"])]),
    ),
    "sparse union": (
        "id",
        pa.UnionArray.from_sparse(pa.array([0, 1], "int8"), [pa.array([1, 2]), pa.array(["a", "b"])]),
    ),
    "deleted": ("deleted", pa.array([0, 1, None, 0], pa.int8())),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_column_of_any_type_gives_what_its_rows_would_as_dicts(fingerprint, kind):
    name, column = COLUMNS[kind]
    table = pa.table({"id": range(len(column)), "text": ["otter"] * len(column)} | {name: column})
    for rows in table, table[1:]:
        assert fingerprint(rows) == fingerprint(rows.to_pylist())


def test_a_uuid_is_its_usual_text_in_every_table(fingerprint, tmp_path):
    records = [{"id": key, "text": "otter"} for key in KEYS]
    pd.DataFrame(records).to_parquet(tmp_path / "a.parquet")
    expected = fingerprint([{"id": str(key), "text": "otter"} for key in KEYS])
    for source in records, pd.DataFrame(records), pl.DataFrame(records), tmp_path / "a.parquet":
        assert fingerprint(source) == expected
    with freshet.Writer(tmp_path / "store") as writer:
        writer.put(id=KEYS[0], text="otter")
        assert writer.publish().show(id=KEYS[0]).id == str(KEYS[0])
        writer.remove(id=KEYS[0])
        assert writer.publish().info().articles == 0


def test_a_map_is_read_as_a_dict(fingerprint):
    records = [{"id": 1, "page": {"name": "Otter", "body": "Swims."}, "scores": {1: 2}}]
    types = {"id": pa.int8(), "page": pa.map_(pa.string(), pa.string()), "scores": pa.map_(pa.int8(), pa.int8())}
    names = {"title_field": "page.name", "text_field": "page.body"}
    assert fingerprint(pa.Table.from_pylist(records, pa.schema(types)), **names) == fingerprint(records, **names)


def test_columns_that_share_a_name_all_count(fingerprint):
    names, row = ["tags", "id", "text", "tags", "text", "tags"], ["big", 1, "Otter.", None, "Eel.", "wet"]
    expected = fingerprint({"id": 1, "text": "Otter.\nEel.", "tags": ["big", "wet"]})
    assert fingerprint(pd.DataFrame([row], columns=names)) == expected
    assert fingerprint(pa.table([[cell] for cell in row], names)) == expected


def test_the_folders_of_a_partitioned_data_set_give_its_rows_their_values(fingerprint, tmp_path):
    topics = ["land", "a/b = ü", None]
    records = [{"id": n, "text": "otter", "tags": topic, "revision": n + 1} for n, topic in enumerate(topics)]
    pd.DataFrame(records).to_parquet(tmp_path / "pandas", partition_cols=["tags", "revision"])
    pl.DataFrame(records).write_parquet(tmp_path / "polars", partition_by="tags")
    ds.write_dataset(
        pa.Table.from_pylist(records),
        tmp_path / "hive",
        basename_template="{i}",
        format="parquet",
        partitioning=["id"],
        partitioning_flavor="hive",
    )
    for source in tmp_path / "pandas", tmp_path / "polars", tmp_path / "hive", tmp_path.glob("pandas/*/*/*"):
        assert fingerprint(source) == fingerprint(records)
    assert fingerprint(tmp_path / "pandas" / "tags=land") == fingerprint(records[:1])


def test_columns_may_have_other_names_and_be_nested(fingerprint, expected):
    rows = [{"key": r["id"], "doc": {"name": r["title"], "body": r["text"]}, "to": r["links_out"]} for r in RECORDS]
    names = {"title_field": "doc.name", "text_field": "doc.body", "links_field": "to"}
    table = pa.Table.from_pylist(rows).rename_columns({"key": "id"})
    assert fingerprint(table[:5], table[5:], **names) == expected


def test_tags_come_from_a_column_and_from_the_call(tmp_path):
    table = pl.DataFrame({"id": [1], "text": ["otter"], "topics": [["Rivers", "Mammals"]]})
    store = freshet.ingest(tmp_path, table, tags_field="topics", tag="Mine", **QUICKLY)
    assert sorted(store.show(id=1).tags) == ["Mammals", "Mine", "Rivers"]


def test_parquet_is_read_as_files_as_a_folder_among_other_inputs_and_from_a_server(fingerprint, expected, tmp_path):
    (tmp_path / "set").mkdir()
    parts = [tmp_path / "set" / "0.parquet", tmp_path / "set" / "1.parquet"]
    pq.write_table(TABLE[:6], parts[0], row_group_size=4)
    pq.write_table(TABLE[6:], parts[1])
    pq.write_table(TABLE[:6], tmp_path / "unnamed")
    (tmp_path / "middle.jsonl").write_text(topics.lines(RECORDS[6:9]))
    assert fingerprint(parts) == fingerprint(tmp_path / "set") == expected
    assert fingerprint(tmp_path / "unnamed", tmp_path / "middle.jsonl", RECORDS[9:]) == expected

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        assert fingerprint(f"{url}/set/0.parquet?download=true", f"{url}/middle.jsonl", parts[1]) == expected
        server.shutdown()


def test_hugging_faces_files_work_as_they_are(fingerprint, shared, tmp_path):
    sample = shared / "formats" / "samples" / "huggingface-wikipedia.jsonl.gz"
    rows = [json.loads(line) for line in gzip.decompress(sample.read_bytes()).splitlines()]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "train.parquet")
    assert fingerprint(tmp_path / "train.parquet") == fingerprint(sample)
    german = pa.Table.from_pylist([rows[0] | {"url": "https://de.wikipedia.org/wiki/Otter"}])
    assert freshet.ingest(tmp_path / "de", german).info().language == "de"


def test_a_fault_is_named_with_its_file_and_row(fingerprint, tmp_path):
    pq.write_table(TABLE, tmp_path / "good.parquet")
    pq.write_table(pa.table({"id": [21, 22], "text": ["otter", None]}), tmp_path / "bad.parquet")
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "good.parquet").read_bytes()[:-20])
    for inputs, cause in [
        ([tmp_path / "good.parquet", tmp_path / "bad.parquet"], 'bad.parquet, row 1: the record has no "text"'),
        (tmp_path / "cut.parquet", "cut.parquet: "),
        (pa.table({"id": [1], "body": ["otter"]}), 'it has "id" "body"'),
        (pa.table({"id": [datetime.time(12)], "text": ["otter"]}), '"id" must be'),
        (pd.DataFrame([[1, 2, "a"]], columns=["id", "id", "text"]), '"id" must be a single value'),
        (pl.Series(["otter"]), "one column"),
    ]:
        with pytest.raises(freshet.InputError, match=cause):
            fingerprint(inputs)


@pytest.mark.parametrize("background", [False, True])
def test_a_source_that_fails_keeps_its_earlier_records_and_prunes_nothing(tmp_path, background):
    def failing():
        yield from topics.articles(3, first=100)
        raise ZeroDivisionError

    store = freshet.ingest(tmp_path, RECORDS, **QUICKLY)
    with pytest.raises(ZeroDivisionError):
        freshet.ingest(tmp_path, failing(), prune=True, background=background).wait()
    assert store.latest().info().articles == len(RECORDS) + 3
    assert freshet.ingest(tmp_path, TABLE, prune=True).report.removed == 3


def test_a_strict_ingest_stops_drawing_on_an_endless_source(fingerprint):
    with pytest.raises(freshet.InputError, match="row 0"):
        fingerprint(iter(lambda: {"id": 1, "body": "otter " * 1000}, None))


def test_a_second_text_for_a_key_is_ambiguous_in_frames_but_an_edit_in_dicts(tmp_path):
    first, second = ([{"id": 1, "text": text}] for text in ("otter", "heron"))
    with pytest.raises(freshet.InputError, match=r"inputs\[1\], row 0: .* at inputs\[0\], row 0.*id_prefix"):
        freshet.ingest(tmp_path, pd.DataFrame(first), pl.DataFrame(second), **QUICKLY)
    assert freshet.ingest(tmp_path, first, second, **QUICKLY).report.replaced == 1
    assert freshet.ingest(tmp_path, first, id_prefix="a/", force_prune=True, **QUICKLY).info().articles == 2


def test_a_frame_of_texts_alone_is_ingested_once(tmp_path):
    frame = pd.DataFrame({"text": ["otter", "heron", "otter"], "tags": ["a", "b", "c"]})
    for rows in (frame, frame[::-1]):
        assert freshet.ingest(tmp_path, rows, strict=True, **QUICKLY).info().articles == 2


def test_a_named_range_index_survives_parquet(fingerprint, tmp_path):
    frame = pd.DataFrame({"text": "otter", "title": "Same"}, index=pd.RangeIndex(5, 6005, 2, name="id"))
    frame.to_parquet(tmp_path / "a.parquet")
    assert "id" not in pq.read_schema(tmp_path / "a.parquet").names
    assert fingerprint(tmp_path / "a.parquet") == fingerprint(pa.Table.from_pandas(frame)) == fingerprint(frame)


def test_structured_wikipedia_is_read_with_its_sections_and_its_time(tmp_path):
    sections = json.dumps([{"type": "section", "name": "Diet", "has_parts": [{"type": "paragraph", "value": "Eels."}]}])
    time = pa.array([datetime.datetime(2026, 1, 2, 3, 4, 5)], pa.timestamp("ms"))
    page = {"name": ["Otter"], "identifier": [1], "abstract": ["Swims."], "sections": [sections], "date_modified": time}
    store = freshet.ingest(tmp_path, pa.table(page), strict=True, **QUICKLY)
    assert (store.show("Otter").text, store.info().source_time) == ("Diet\nEels.", "2026-01-02T03:04:05Z")


def test_a_parquet_url_is_retried_and_resumed(fingerprint, expected, tmp_path):
    pq.write_table(TABLE, tmp_path / "a.parquet")
    content, ranges = (tmp_path / "a.parquet").read_bytes(), []

    class Unsteady(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            ranges.append(self.headers["Range"])
            if len(ranges) not in (2, 3):
                return self.send_error(503 if len(ranges) == 1 else 404)
            self.send_response(206 if ranges[-1] else 200)
            self.send_header("Content-Length", str(len(content) - 100 * bool(ranges[-1])))
            self.send_header("Content-Range", f"bytes 100-{len(content) - 1}/{len(content)}")
            self.end_headers()
            self.wfile.write(content[100:] if ranges[-1] else content[:100])

    with http.server.HTTPServer(("127.0.0.1", 0), Unsteady) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.parquet"
        assert (fingerprint(url), ranges) == (expected, [None, None, "bytes=100-"])
        with pytest.raises(freshet.InputError, match="404"):
            fingerprint(url)
        server.shutdown()


POOL = """
import freshet, multiprocessing, sys
pools = []
def records():
    yield {"id": 0, "text": "otter"}
    pools.append(multiprocessing.get_context("fork").Pool(1))
    yield from ({"id": text, "text": text} for text in pools[0].imap(str.lower, ["HERON", "EEL"]))
print(freshet.ingest(sys.argv[1], records(), settle=False).report.stored)
pools[0].terminate()
"""


def test_a_generator_may_start_a_pool_that_outlives_it(tmp_path):
    assert subprocess.check_output([sys.executable, "-c", POOL, tmp_path], timeout=60) == b"3\n"
