"""CSV and TSV as spreadsheets and pandas save them."""

import csv
import gzip
import io
import random

import pytest
from topics import lines

RECORDS = [
    {"id": 1, "title": "Otter", "text": 'Otters, "water dogs";\nthey swim.', "links_out": ["Paris, Texas", "Café"]},
    {"id": 2, "title": "Paris, Texas", "text": "A town\twith a tower.", "tags": ["Towns", "O'Hara's"]},
    {"title": "Café", "text": '{"menu": "crème brûlée"}'},
]
COLUMNS = ["id", "title", "text", "links_out", "tags"]


def table(records=RECORDS, columns=COLUMNS, header=None, listed="|".join, **dialect):
    out = io.StringIO()
    writer = csv.writer(out, **{"lineterminator": "\n"} | dialect)
    writer.writerow(header or columns)
    for record in records:
        cells = (record.get(column) for column in columns)
        writer.writerow(listed(cell) if isinstance(cell, list) else cell for cell in cells)
    return out.getvalue()


@pytest.fixture(scope="module")
def clean(read):
    info = read(lines(RECORDS))
    assert (info["articles"], info["links"]) == (3, 2)
    return info["fingerprint"]


SAVINGS = {
    "commas": table(),
    "tabs": table(delimiter="\t"),
    "Excel in Europe": "\ufeffsep=;\r\n" + table(delimiter=";").replace("\n", "\r\n") + ";;;;\r\n",
    "Excel on a Mac": table().replace("\n", "\r"),
    "all quoted, in another case and order": table(
        columns=COLUMNS[::-1], header=[name.upper() for name in COLUMNS[::-1]], quoting=csv.QUOTE_ALL
    ),
    "a title and empty rows": "Notes, 2026\n,,,,\n\n" + table().replace("\n2,", "\n,,,,\n2,").rstrip(),
    "pandas": table(columns=["", *COLUMNS], listed=repr).replace(",1,", ",1.0,"),
    "joined": "".join("\ufeff" + table([record]) for record in RECORDS),
    "gzip": gzip.compress(table().encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_table_gives_what_its_json_does(read, clean, saving):
    assert read(SAVINGS[saving], "--strict")["fingerprint"] == clean


def test_a_sheet_that_was_saved_as_unicode_text_is_a_table(read, clean):
    assert read(table(delimiter="\t").encode("utf-16"), name="Sheet.txt")["fingerprint"] == clean


def test_columns_of_other_names_are_named(read, clean):
    text = table(header=["Key", "Full name", "Body", "See", "Topics"])
    names = ["--id-field=key", "--title-field=full name", "--text-field=body", "--links-field=see"]
    assert read(text, *names, "--tags-field=topics")["fingerprint"] == clean
    assert 'no record has the field "topic"' in read(text, *names, "--tags-field=topic")["said"]
    assert '"key" "full name" "body"' in read(text, name="notes.csv", status=1)["said"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("columns", [["id", "text"], ["text", "id"], ["id", "title", "text"]], ids="-".join)
@pytest.mark.parametrize(
    "texts",
    [
        ['"Otter" is a word'],
        ['"Hello there.', 'How are you?"', "Well."],
        ['"Never closed', "otter"],
        ["otter", '"Never closed'],
        ['"Never closed', *["otter"] * 9],
        ['"One', '"Two', 'a board of 12"', 'and "a word" too', '"'],
    ],
    ids=range(6),
)
def test_a_cell_of_plain_tsv_may_start_with_a_quote(read, texts, columns, line_end):
    records = [{"id": number, "title": '"Title', "text": text} for number, text in enumerate(texts)]
    records = [{column: record[column] for column in columns} for record in records]
    rows = [columns, *(map(str, record.values()) for record in records)]
    info = read(line_end.join(map("\t".join, rows)), "--strict")
    assert info["fingerprint"] == read(lines(records))["fingerprint"]


@pytest.mark.parametrize(
    "text", ["if otter:\n\tswim", "one\ntwo", "a\tb", "a\nb\tc\nd", "a\nb\tc", 'a "b"\n3\tc', 'a "b"\n\nc']
)
def test_a_quoted_cell_of_tsv_may_hold_tabs_and_lines(read, text):
    records = [{"id": 1, "text": text}, {"id": 2, "text": "heron"}]
    assert read(table(records, ["id", "text"], delimiter="\t"))["fingerprint"] == read(lines(records))["fingerprint"]


def test_under_a_quoted_header_a_quoted_cell_may_look_like_rows(read):
    records = [{"id": 1, "text": "otter\n2\theron"}]
    quoted = table(records, ["id", "text"], delimiter="\t", quoting=csv.QUOTE_NONNUMERIC)
    assert read(quoted)["fingerprint"] == read(lines(records))["fingerprint"]


def test_columns_that_share_a_name_all_count(read):
    jira = (
        "Key,Labels,Labels,Text,Comment,comment,Link,Link\nA,big,old|wet,Otter.,,Eel.,B,\nB,,,Heron.,Tall.,Grey.,,A\n"
    )
    records = [
        {"id": "A", "text": ["Otter.", "Eel."], "tags": ["big", "old", "wet"], "links_out": ["B"]},
        {"id": "B", "text": "Heron.\nTall.\nGrey.", "links_out": ["A"]},
    ]
    names = ["--id-field", "key", "--tags-field", "labels", "--links-field", "link"]
    names += ["--text-field", "text", "--text-field", "comment"]
    for saved in jira, jira.replace(",", ", "):
        assert read(saved, *names)["fingerprint"] == read(lines(records))["fingerprint"]


def test_deleted_is_read_in_json_as_in_a_table(read):
    marks = [True, 1, 1.0, "1", "Yes", False, 0, 0.0, "false", None, 2, "gone", [1]]
    info = read(lines({"id": number, "text": "otter", "deleted": mark} for number, mark in enumerate(marks)))
    assert (info["articles"], info["bad"]) == (5, 3) and '"deleted" must be true or false' in info["said"]


BAD_ROWS = {
    "must be in quotes": b"9,Heron,Tall, grey, slow, and patient",
    "has 2 cells": b"9,Heron",
    "must be doubled": b'9,Heron,"A \\"tall\\" bird",,',
    "not UTF-8": b"9,H\xe9ron,Oiseau,,",
    "has been rounded": b"1.23457E+11,Heron,Bird,,",
}


def test_a_row_that_would_be_misread_is_named_and_skipped(read, clean):
    info = read(b"A title\n" + table().encode() + b"\n".join(BAD_ROWS.values()), name="notes.csv")
    assert (info["bad"], info["fingerprint"]) == (len(BAD_ROWS), clean)
    for line, (cause, warning) in enumerate(zip(BAD_ROWS, info["said"].splitlines(), strict=False), start=7):
        assert f"notes.csv:{line}: " in warning and cause in warning


@pytest.mark.parametrize(
    ("content", "cause"),
    [(table() + '9,Heron,"Tall', "notes.csv:6: the table is truncated"), ("id,text,ID\n", "two columns")],
)
def test_a_table_that_cannot_be_read_to_its_end_fails(read, content, cause):
    assert cause in read(content, name="notes.csv", status=1)["said"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_cells_of_any_characters_survive_many_buffers_and_a_second_run(freshet, read, tmp_path, pack):
    chance = random.Random(1)
    texts = ["otter" + "".join(chance.choices('",\n\t; é', k=20)) + "." for _ in range(300)]
    records = [{"id": number, "text": text, "other": "\n," * 5000} for number, text in enumerate(texts)]
    (tmp_path / "a.csv").write_bytes(pack((table(records, ["id", "text", "other"]) + '"cut').encode()))
    # The first run fails at the end, and the second goes on from the position that it left.
    for _ in range(2):
        done = freshet.run("ingest", tmp_path / "store", tmp_path / "a.csv", "--no-settle", status=1)
        line = 2 + sum(5001 + text.count("\n") for text in texts)
        assert f"a.csv:{line}: " in done.stderr
    assert "resuming" in done.stderr
    assert freshet.fingerprint(tmp_path / "store") == read(lines(records))["fingerprint"]
