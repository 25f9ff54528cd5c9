"""Each released format has a tiny store here, made by `write_history` with that release. They are never made again."""

import re
import shutil
from pathlib import Path

import pytest

FIXTURES = sorted(Path(__file__).parent.glob("format-*"))
SETTINGS = ["--language", "it", "--slots", 64, "--dimensions", 8, "--window", 3, "--min-count", 2]
CAT = "I gatti dormono al sole. Il gatto caccia topi, e il felino dorme. Un gatto mangia pesce."
ARTICLES = [
    {"id": 1, "title": "Gatto", "text": "Una bozza sul gatto.", "links_out": ["Sole"]},
    {"id": 2, "title": "Cane", "text": "I cani dormono al sole. Il cane caccia gatti.", "links_out": ["Micio"]},
    {"id": 3, "title": "Topo", "text": "I topi temono il gatto. Il topo mangia pane.", "links_out": ["Gatto"]},
    {"id": 5, "title": "Mare", "text": "Il mare ha acqua salata, e ogni pesce nuota.", "links_out": ["Rio"]},
    {"id": 6, "title": "Micio", "redirect_to": "Gatto"},
    {"id": 8, "title": "Leone", "text": "Il leone è un felino. Il leone caccia al sole."},
]
RIVER = {
    "page_id": 4,
    "namespace": 0,
    "title": "Fiume",
    "text": "Il fiume porta acqua al mare. Il pesce nuota in acqua.",
    "redirect": [{"namespace": 0, "title": "Rio"}],
}


def write_history(freshet, store, folder):
    """Leaves a lemma table, a lexicon, redirects, an imported link, a removed word, dead rows and unsettled views."""
    (folder / "lemmi.tsv").write_text("gatti\tgatto\tNOUN\ncani\tcane\tNOUN\ntopi\ttopo\tNOUN\ndormono\tdorme\tVERB\n")
    (folder / "sinonimi.txt").write_text("gatto felino\nfiume mare\n")
    (folder / "links.csv").write_text("page_id_from\tpage_title_from\tpage_id_to\tpage_title_to\n8\tLeone\t3\tTopo\n")
    freshet.ingest(store, ARTICLES, *SETTINGS, "--lemmas", folder / "lemmi.tsv")
    freshet.ingest(store, [RIVER], "--format", "cirrus")
    freshet.run("lexicon", "add", store, folder / "sinonimi.txt")
    freshet.run("links", store, folder / "links.csv")
    freshet.run("remove", store, "--word", "pane")
    freshet.ingest(
        store, [{**ARTICLES[0], "revision": 2, "text": CAT, "links_out": ["Topo"]}, {"id": 7, "text": "Errore"}]
    )
    freshet.run("remove", store, "--id", 7)


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def released(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "released")


def test_there_is_a_fixture_of_the_present_format(freshet, tmp_path):
    freshet.ingest(tmp_path / "store", ARTICLES, *SETTINGS)
    version = (tmp_path / "store" / "manifest").read_text().split()[2]
    assert f"format-{version}" in [path.name for path in FIXTURES]


def test_a_released_store_opens_whole(freshet, released):
    freshet.run("check", released)
    info = freshet.json("info", released)
    assert (info["articles"], info["redirects"], info["links"]) == (6, 2, 5)
    assert freshet.json("word", released, "gatti")["count"] == 5
    assert freshet.json("neighbors", released, "gatto")["results"][0]["word"] == "felino"
    assert freshet.json("related", released, "Rio")["results"][0]["title"] == "Mare"
    freshet.run("word", released, "pane", status=1)


def test_a_released_store_goes_on_as_a_new_one_does(freshet, released, tmp_path):
    new = tmp_path / "new"
    write_history(freshet, new, tmp_path)
    for store in (released, new):
        freshet.ingest(store, [{"id": 2, "title": "Cane", "text": "I cani mangiano pane, e i gatti pesce."}])
        freshet.run("settle", store)
    assert freshet.fingerprint(released) == freshet.fingerprint(new)
    scores = [freshet.json("similarity", store, "gatto", "topo")["score"] for store in (released, new)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_a_newer_format_is_refused_and_left_alone(freshet, released):
    manifest = released / "manifest"
    manifest.write_text(re.sub(r"\d+", "999", manifest.read_text(), count=1))
    before = {path: path.read_bytes() for path in released.iterdir()}
    for command in ("info", "settle"):
        assert "format version 999, which is newer" in freshet.run(command, released, status=1).stderr
    assert {path: path.read_bytes() for path in released.iterdir()} == before
