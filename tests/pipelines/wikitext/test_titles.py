"""Titles in languages whose capital of "i" is "İ"."""

import dumps
import pytest
from topics import lines

RECORDS = [
    {"id": 1, "title": "Su", "text": "Su hayattır.", "links_out": ["insan", "ırmak", ": _iklim#Tarih"]},
    {"id": 2, "title": "İnsan", "text": "İnsan su içer."},
    {"id": 3, "title": "Irmak", "text": "Irmak akar."},
    {"id": 4, "title": "İklim", "text": "İklim değişir."},
]


def links(freshet, tmp_path, corpus, *options):
    freshet.run("ingest", tmp_path / "store", "-", *options, stdin=corpus)
    return freshet.json("info", tmp_path / "store")["links"]


@pytest.mark.parametrize(("language", "expected"), [("tr", 3), ("az", 3), ("kaa", 3), ("gag", 3), ("en", 1)])
def test_a_link_takes_the_capital_of_the_wikis_language(freshet, tmp_path, language, expected):
    assert links(freshet, tmp_path, dumps.xml(map(dumps.page, RECORDS), language), "--language", "en") == expected


def test_records_and_questions_take_the_capital_of_the_stores_language(freshet, tmp_path):
    untitled = [{"title": "ilaç", "text": "Bir ilaç."}, {"title": "İlaç", "deleted": True}]
    assert links(freshet, tmp_path, lines(RECORDS + untitled), "--language", "tr") == 3
    freshet.run("remove", tmp_path / "store", "--title", "insan")
    assert freshet.json("info", tmp_path / "store")["articles"] == 3
