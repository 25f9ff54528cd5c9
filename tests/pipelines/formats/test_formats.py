"""Every format, every way of saving it, and each kind of fault in it."""

import bz2
import gzip
import json
import os
import re
import subprocess
from html import escape
from urllib.parse import quote

import dumps
import pytest
from conftest import SANITIZED
from topics import articles, lines

RECORDS = [record | {"text": record["text"] + " Crème brûlée & co."} for record in articles(12)]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
XML = dumps.xml(map(dumps.page, RECORDS))


@pytest.fixture(scope="module")
def clean(read):
    info = read(LINES)
    assert (info["articles"], info["links"]) == (12, 9)
    return info["fingerprint"]


def zstd(text):
    return subprocess.run(["zstd", "-c"], input=text.encode(), capture_output=True, check=True).stdout


def extracted(record):
    anchors = "".join(f'<a href="{quote(title)}"></a>' for title in record["links_out"])
    url = f"https://en.wikipedia.org/wiki?curid={record['id']}"
    return {"id": str(record["id"]), "url": url, "title": record["title"], "text": escape(record["text"] + anchors)}


def document(row):
    return '<doc id="{id}" url="{url}" title="{title}">\n{title}\n\n{text}\n</doc>\n'.format(**row)


def enterprise(record):
    anchors = "".join(f'<a rel="mw:WikiLink" href="./{quote(title)}"></a>' for title in record["links_out"])
    body = {"html": f"<p>{escape(record['text'])}{anchors}</p>"}
    return {"identifier": record["id"], "name": record["title"], "article_body": body}


FORMATS = {
    "xml": XML,
    "cirrus": lines(dumps.cirrus(RECORDS)),
    "enterprise": dumps.tar({f"{part}.ndjson": lines(map(enterprise, RECORDS[part::2])) for part in (0, 1)}),
    "wikiextractor-json": lines(map(extracted, RECORDS)),
    "wikiextractor-doc": "".join(document(extracted(record)) for record in RECORDS),
}
SAVINGS = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "no final newline": lambda text: text.rstrip(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "joined to itself": lambda text: 2 * ("\ufeff" + text),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zstd": zstd,
    "bzip2": lambda text: dumps.multistream(text, 1000),
    "bzip2 padded with zeros": lambda text: bz2.compress(text.encode()) + bytes(5000),
}
LAYOUTS = {
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented values": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "ids as strings": lines(record | {"id": str(record["id"])} for record in RECORDS),
    "rows joined": lines(RECORDS[:2]) + lines(RECORDS[2:6]).replace("\n", "") + lines(RECORDS[6:]),
    "what Python writes": lines(
        record | {"score": [float("nan"), -float("inf")], "hash": 2**70, "cut": "\ud83d", "tags": float("nan")}
        for record in RECORDS
    ),
    "keys in capitals": lines({key.upper(): value for key, value in record.items()} for record in RECORDS),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_is_told_by_its_content_or_by_name(read, clean, name):
    assert read(FORMATS[name], "--strict")["fingerprint"] == clean
    assert read(FORMATS[name], "--strict", "--format", name)["fingerprint"] == clean


@pytest.mark.parametrize("text", [LINES, XML], ids=["jsonl", "xml"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_the_way_a_file_was_saved_leaves_no_trace(read, clean, saving, text):
    assert read(SAVINGS[saving](text), "--strict")["fingerprint"] == clean


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_of_json_leaves_no_trace(read, clean, layout):
    assert read(LAYOUTS[layout], "--strict")["fingerprint"] == clean


def test_fields_are_found_by_their_paths(read):
    def own(record):
        first, rest = record["text"].split(". ", 1)
        body = {"lead": first + ".", "parts": [{"words": rest}]}
        return {
            "key": record["id"],
            "doc": {"name": record["title"], **body},
            "see": [{"to": title} for title in record["links_out"]],
        }

    text = lines(map(own, RECORDS))
    paths = ["--id-field=key", "--title-field=doc.name", "--text-field=doc.lead", "--text-field=doc.parts.words"]
    on_two_lines = lines(record | {"text": record["text"].replace(". ", ".\n", 1)} for record in RECORDS)
    assert read(text, *paths, "--links-field", "see.to")["fingerprint"] == read(on_two_lines)["fingerprint"]
    assert 'no record has the field "see.too"' in read(text, *paths, "--links-field", "see.too")["said"]
    assert '(see --text-field); it has "key" "doc" "see"' in read(text, status=1)["said"]


def test_mending_a_row_changes_none_of_its_strings(read):
    record = {"id": 2**70, "text": 'NaN \\ud83d "Infinity" 😀 \ud83d', "score": float("nan")}
    mended = {"id": str(2**70), "text": record["text"][:-1] + "\ufffd"}
    assert read(lines([record]))["fingerprint"] == read(lines([mended]))["fingerprint"]


OTTER = {"id": 1, "title": "Otter", "text": "Otters swim."}
TAGGED = {
    "--tag": [lines([OTTER | {"tags": "River life"}]), "--tag", "2026"],
    "--tags-field": [lines([OTTER | {"of": [{"name": "River life"}, {"name": 2026}]}]), "--tags-field", "of.name"],
    "xml": [dumps.xml([dumps.page(OTTER | {"text": "Otters swim.[[Category:river_life|O]][[category:2026]]"})])],
    "cirrus": [lines([{"page_id": 1, "namespace": 0, "category": ["River life", "2026"]} | OTTER | {"id": None}])],
    "enterprise": [
        lines(
            [enterprise(OTTER | {"links_out": []}) | {"categories": [{"name": "Kat:River life"}, {"name": "Kat:2026"}]}]
        )
    ],
}


@pytest.mark.parametrize("source", TAGGED)
def test_tags_come_from_a_record_its_categories_or_the_run(freshet, read, source):
    assert sorted(freshet.json("show", read(*TAGGED[source])["store"], "Otter")["tags"]) == ["2026", "River life"]


def test_a_field_named_tags_that_holds_something_else_costs_no_row(read):
    assert read(lines([OTTER | {"tags": [{"score": 0.5}]}]))["fingerprint"] == read(lines([OTTER]))["fingerprint"]


@pytest.mark.parametrize("name", ["xml", "enterprise"])
def test_a_table_of_templates_keeps_their_words(freshet, read, tmp_path, name):
    (tmp_path / "templates").write_text("species = $1\n")
    text = "An {{species|otter}}."
    dump = {
        "xml": dumps.xml([dumps.page(OTTER | {"text": text})]),
        "enterprise": lines([{"identifier": 1, "name": "Otter", "article_body": {"wikitext": text}}]),
    }
    assert freshet.json("word", read(dump[name], "--templates", tmp_path / "templates")["store"], "otter")["count"] == 1


def test_a_folder_of_text_files_is_a_corpus(freshet, tmp_path):
    files = {
        "a/Otter.txt": "Otters swim.",
        "b/Heron.TXT": "Herons wade.",
        "b/photo.png": "PNG",
        ".notes.txt": "Hidden.",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    store = tmp_path / "store"
    assert "photo.png" in freshet.run("ingest", store, tmp_path).stderr
    again = freshet.json("ingest", store, tmp_path)
    assert (again["articles"], again["unchanged"]) == (2, 2)
    assert freshet.json("related", store, "--id", "a/Otter.txt")["title"] == "Otter"


def test_checksums_beside_a_dump_are_passed_over(freshet, tmp_path):
    for name, text in {
        "dump.json": LINES,
        "SHA256SUMS": "0f3a  dump.json\n",
        "md5sums.txt": "0f3a  dump.json\n",
    }.items():
        (tmp_path / name).write_text(text)
    done = freshet.run("ingest", tmp_path / "store", tmp_path, "--strict", "--no-settle", "--json")
    assert (json.loads(done.stdout)["articles"], done.stderr) == (12, "")


def test_a_blank_first_page_does_not_make_a_dump_a_stub(read):
    blank = dumps.page(RECORDS[0] | {"text": "", "links_out": []}).replace("<text></text>", '<text id="7" bytes="0" />')
    assert read(dumps.xml([blank, dumps.page(RECORDS[1])]), "--strict")["articles"] == 1


def test_only_the_namespaces_asked_for_are_read(read):
    text = dumps.xml([dumps.page(RECORDS[0]), dumps.page(RECORDS[1] | {"title": "Help:Editing"}, namespace=12)])
    assert [read(text)[count] for count in ("articles", "skipped")] == [1, 1]
    assert read(text, "--namespaces", "0,12")["articles"] == 2


def test_a_new_store_takes_the_language_of_its_dump(read):
    italian = dumps.xml(map(dumps.page, RECORDS), language="it")
    assert read(italian)["language"] == "it"
    assert read(italian, "--language", "de")["language"] == "de"


BAD_RECORDS = {
    "not valid JSON": b'{"id": 99, "text": "unclosed}',
    "not UTF-8": b'{"id": 99, "text": "caf\xe9"}',
    "not a JSON object": b"42",
    "neither an id nor a title": b'{"text": "a"}',
    '"text" must be a string': b'{"id": 99, "text": 1}',
    '"revision" is not a whole number': b'{"id": 99, "revision": -1, "text": "a"}',
    "the title has 1025 bytes": b'{"title": "%s", "text": "a"}' % (b"a" * 1025),
    "has 1000001 links": json.dumps({"id": 99, "text": "a", "links_out": ["a"] * 1_000_001}).encode(),
    "nested deeper": b'{"id": 99, "text": "a", "x": %s%s}' % (b"[" * 2000, b"]" * 2000),
}


@pytest.mark.parametrize("cause", BAD_RECORDS)
def test_a_bad_record_is_named_and_skipped(read, clean, cause):
    info = read(lines(RECORDS[:2]).encode() + BAD_RECORDS[cause] + b"\n" + lines(RECORDS[2:]).encode())
    assert (info["bad"], info["fingerprint"]) == (1, clean)
    assert "corpus:3: " in info["said"] and cause in info["said"]


def test_a_malformed_page_costs_no_other(read):
    info = read(XML.replace("<id>2</id>", "<id>2</di>"))
    assert (info["bad"], info["articles"]) == (1, 11)
    assert "corpus:14: the XML is malformed" in info["said"]


def test_strict_keeps_only_what_comes_before_a_bad_record(read):
    info = read(lines(RECORDS[:2]) + "oops\n" + lines(RECORDS[2:]), "--strict", status=1)
    assert info["articles"] == 2 and "corpus:3: " in info["said"]


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]


FIRST, SECOND = (lines(half).encode() for half in (RECORDS[:6], RECORDS[6:]))
DAMAGE = {
    "cut line": FIRST + SECOND[:100],
    "cut array": json.dumps(RECORDS[:6])[:-1],
    "cut XML": XML[: XML.index("<id>7</id>")],
    "cut after a Cirrus action": lines(list(dumps.cirrus(RECORDS))[:13]),
    "cut gzip": gzip.compress(FIRST) + gzip.compress(SECOND)[:20],
    "cut zstd": zstd(FIRST.decode()) + zstd(SECOND.decode())[:-20],
    "cut bzip2": bz2.compress(FIRST) + bz2.compress(SECOND)[:-20],
    "cut tar": dumps.tar({"a": FIRST.decode(), "b": SECOND.decode()}, "w")[: len(FIRST) + 1100],
    "wrong checksum of a tar.gz": flipped(dumps.tar({"a": FIRST.decode()}), -6),
    "damaged bzip2 header": bz2.compress(FIRST) + flipped(bz2.compress(SECOND), 0),
    "damaged bzip2 block": bz2.compress(FIRST) + flipped(bz2.compress(SECOND), 200),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_fails_aloud_and_keeps_the_articles_before_it(read, damage):
    info = read(DAMAGE[damage], status=1)
    assert info["articles"] == 6
    assert "corpus" in info["said"] and ("truncated" in info["said"] or "damaged" in info["said"])


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b'PAR1\x15\x04\n{"columns"', "freshet.ingest("),
        ('{"id":{"0":1,"1":2},"text":{"0":"Otter","1":"Heron"}}', 'orient="records", lines=True'),
        ('{"text":{"0":"%s"}}' % ("a" * 9_000_000), 'orient="records", lines=True'),
        (b"PK\x03\x04", "unpack"),
        ("615:10:Otter\n", "index"),
        ("a,b\n1,2\n", "--format"),
    ],
    ids=["Parquet", "pandas", "much from pandas", "zip", "index", "unknown"],
)
def test_a_file_that_is_no_corpus_is_refused_with_advice(read, content, advice):
    assert advice in read(content, status=1)["said"]


@pytest.mark.parametrize("memory", ["128M", "2G"])
def test_a_line_of_a_gigabyte_is_refused_in_little_memory(freshet, tmp_path, memory):
    with open(tmp_path / "corpus", "wb") as file:
        file.write(FIRST + b'{"id": 99, "text": "')
        file.seek(10**9)  # A hole takes no disk.
        file.write(b'"}\n' + SECOND)
    command = ["ingest", tmp_path / "store", tmp_path / "corpus", "--memory", memory]
    with freshet.start(*command, stderr=subprocess.PIPE, text=True) as process:
        assert "corpus:7: the record is longer than the limit" in process.stderr.read()
        peak_kib = os.wait4(process.pid, 0)[2].ru_maxrss
    assert peak_kib < 1 << 20 or SANITIZED  # Sanitizers multiply memory.
    assert freshet.json("info", tmp_path / "store")["articles"] == 12


@pytest.mark.parametrize(("mebibytes", "name"), [(63, "a.jsonl"), (9, "a.jsonl"), (33, "a.txt")])
def test_an_article_too_large_for_the_memory_stops_the_ingest_and_names_the_setting(freshet, tmp_path, mebibytes, name):
    text = "otter" + " " * (mebibytes << 20) + "swims"
    (tmp_path / "first").write_bytes(FIRST)
    (tmp_path / name).write_text(text if name == "a.txt" else lines([{"id": 99, "text": text}]) + SECOND.decode())
    command = ["ingest", tmp_path / "store", tmp_path / "first", tmp_path / name, "--no-settle", "--json", "--memory"]
    refused = freshet.run(*command, "128M", status=1)
    assert [json.loads(refused.stdout)[count] for count in ("articles", "bad")] == [6, 0]
    needed = re.search(rf"{name}:1: a record of {mebibytes} MiB needs --memory (\d+M)", refused.stderr)[1]
    assert json.loads(freshet.run(*command, needed).stdout)["articles"] == (7 if name == "a.txt" else 13)
