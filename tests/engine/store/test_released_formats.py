"""Each released format has a tiny store here, made by `write_history` with that release. They are never made again."""

import json
import re
import resource
import shutil
import subprocess
import time
from pathlib import Path

import long_history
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
LAST_CAT = {**ARTICLES[0], "revision": 2, "text": CAT, "links_out": ["Topo"]}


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
    freshet.ingest(store, [LAST_CAT, {"id": 7, "text": "Errore", "tags": ["Bozze"]}])
    freshet.run("remove", store, "--id", 7)


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def released(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "released")


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FIXTURES[0], tmp_path / "old")


def format_of(store):
    return int((store / "manifest").read_text().split()[2])


def contents(store):
    return {path.name: path.read_bytes() for path in store.iterdir()}


def ingest_whole_texts(freshet, store):
    """The live records of `write_history`, at the revisions that it left."""
    freshet.ingest(store, [LAST_CAT, *ARTICLES[1:]])
    freshet.ingest(store, [RIVER], "--format", "cirrus")


def test_there_is_a_fixture_of_the_present_format(freshet, tmp_path):
    freshet.ingest(tmp_path / "store", ARTICLES, *SETTINGS)
    assert f"format-{format_of(tmp_path / 'store')}" in [path.name for path in FIXTURES]


@pytest.mark.parametrize("written", [False, True])
def test_a_released_store_opens_whole(freshet, released, written):
    if written or format_of(released) == 1:
        freshet.run("settle", released)
    freshet.run("check", released)
    info = freshet.json("info", released)
    assert (info["articles"], info["redirects"], info["links"]) == (6, 2, 5)
    assert freshet.json("word", released, "gatti")["count"] == 5
    assert freshet.json("neighbors", released, "gatto")["results"][0]["word"] == "felino"
    assert freshet.json("related", released, "Rio")["results"][0]["title"] == "Mare"
    freshet.run("word", released, "pane", status=1)


def test_a_released_store_equals_a_new_one_once_it_has_the_whole_texts(freshet, released, tmp_path):
    new = tmp_path / "new"
    write_history(freshet, new, tmp_path)
    ingest_whole_texts(freshet, released)
    assert freshet.json("info", released)["words_only"] == 0
    for store in (released, new):
        freshet.ingest(store, [{"id": 2, "title": "Cane", "text": "I cani mangiano pane, e i gatti pesce."}])
        freshet.run("settle", store)
    assert freshet.fingerprint(released) == freshet.fingerprint(new)
    scores = [freshet.json("similarity", store, "gatto", "topo")["score"] for store in (released, new)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_a_newer_format_is_refused_and_left_alone(freshet, released):
    manifest = released / "manifest"
    manifest.write_text(re.sub(r"\d+", "999", manifest.read_text(), count=1))
    before = contents(released)
    for command in ("info", "settle"):
        assert "format version 999, which is newer" in freshet.run(command, released, status=1).stderr
    assert contents(released) == before


def test_a_question_to_a_store_of_format_1_says_to_settle_it(freshet, old):
    before = contents(old)
    for command, *arguments in [("info",), ("check",), ("neighbors", "gatto"), ("export", "words", "-o", "-")]:
        assert f"run `freshet settle {old}`" in freshet.run(command, old, *arguments, status=1).stderr
    assert contents(old) == before


def test_every_question_works_on_articles_that_are_words_only(freshet, old):
    freshet.run("settle", old)
    before = contents(old)
    assert format_of(old) == 2
    assert freshet.json("info", old)["words_only"] == 6
    shown = freshet.json("show", old, "Topo")
    assert (shown["text"], shown["words_only"]) == ("I topi temono il gatto\nIl topo mangia pane", True)
    assert freshet.json("search", old, "felino che caccia")["results"][0]["title"] in {"Gatto", "Leone"}
    for command, *arguments in [
        ("neighbors", "gatto", "--space", "ri"),
        ("neighbors", "--text", "il [gatto] caccia"),
        ("related", "Gatto", "--space", "tfidf"),
        ("concepts", "gatti al sole"),
        ("substitute", "il [gatto] dorme"),
    ]:
        assert freshet.json(command, old, *arguments)["results"]
    assert freshet.json("senses", old, "gatto")["senses"]
    assert contents(old) == before


@pytest.mark.parametrize(
    "command",
    [
        "ingest STORE - --window 7",
        "ingest STORE missing.jsonl",
        "remove STORE --id 99",
        "remove STORE --id 99 --word gatto",
        "lexicon add STORE missing.txt",
        "lexicon remove STORE missing",
        "links STORE missing.csv",
        "serve STORE --writable --token-file missing",
    ],
)
def test_a_command_that_fails_does_not_upgrade(freshet, old, command):
    before = contents(old)
    done = freshet.run(*(old if word == "STORE" else word for word in command.split()), stdin="", status=None)
    assert done.returncode != 0 and "upgraded" not in done.stderr
    assert contents(old) == before


@pytest.mark.parametrize("command", [["settle"], ["remove", "--id", 1], ["ingest", "-"]], ids=lambda words: words[0])
def test_a_command_that_upgrades_says_so(freshet, old, command):
    said = freshet.run(command[0], old, *command[1:], stdin='{"id": 9, "text": "gatti"}').stderr
    assert f"upgraded {old} to format 2" in said and format_of(old) == 2


def test_an_upgrade_carries_over_words_whose_lemma_has_changed(freshet, tmp_path):
    """freshet 1.0 made this Turkish store with Snowball's stems, the lexicon "Irmak nehir" and two removed words."""
    store = shutil.copytree(Path(__file__).with_name("respelt-1"), tmp_path / "store")
    freshet.run("settle", store)
    freshet.ingest(store, [{"id": 3, "text": "ışık Işık молоко молоко́"}])
    for word in ("Işık", "молоко́"):
        assert "has been removed" in freshet.run("word", store, word, status=1).stderr
    dense, retrofit = (
        freshet.json("similarity", store, "Irmak", "nehir", "--space", space)["score"]
        for space in ("dense", "retrofit")
    )
    assert retrofit > dense + 0.1


def test_an_upgrade_can_keep_the_basis(freshet, old):
    exported_by_1_0 = [-0.2271, 0.5879, -0.1381, -0.3135, -0.2050, 0.4192, -0.5171, 0.0039]
    freshet.run("settle", old, "--keep-basis")
    assert freshet.json("info", old)["basis"] == 11
    label, *vector = freshet.run("export", old, "words", "--space", "dense", "-o", "-").stdout.splitlines()[1].split()
    assert label == "gatto" and [*map(float, vector)] == pytest.approx(exported_by_1_0, abs=0.01)


def test_an_upgrade_keeps_a_users_own_lemmas(freshet, old, tmp_path):
    write_history(freshet, tmp_path / "new", tmp_path)
    freshet.ingest(old, [{"id": 9, "text": "gatti"}], "--lemmas", tmp_path / "lemmi.tsv")
    assert freshet.json("word", old, "gatto")["count"] == 6


@pytest.mark.parametrize("old_first", [False, True])
def test_the_whole_text_wins_a_merge_of_old_and_new(freshet, old, tmp_path, old_first):
    new = tmp_path / "new"
    write_history(freshet, new, tmp_path)
    freshet.run("merge", tmp_path / "merged", *((old, new) if old_first else (new, old)))
    assert freshet.fingerprint(tmp_path / "merged") == freshet.fingerprint(new)
    assert format_of(old) == 1


def test_an_upgrade_on_a_full_disk_leaves_the_old_store(freshet, old):
    before = contents(old)
    for limit in (512, 2048, 4096):
        limits = (resource.RLIMIT_FSIZE, (limit, limit))
        done = subprocess.run(
            [freshet.path, "settle", old],
            preexec_fn=lambda limits=limits: resource.setrlimit(*limits),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 1 and "No space left" in done.stderr
        assert contents(old) == before


def kill_upgrades(freshet, old, folder, kills):
    """Kills upgrades of copies at moments spread over a whole one, and returns the formats that they left."""
    whole = shutil.copytree(old, folder / "whole")
    start = time.monotonic()
    freshet.run("settle", whole)
    seconds = time.monotonic() - start
    expected = freshet.fingerprint(whole)
    formats = set()
    for kill in range(kills):
        store = shutil.copytree(old, folder / f"killed{kill}")
        with freshet.start("settle", store, stdout=subprocess.DEVNULL) as process:
            time.sleep(seconds * kill / kills)
            process.kill()
        formats.add(format_of(store))
        freshet.run("settle", store)
        assert freshet.fingerprint(store) == expected
    return formats


def test_a_killed_upgrade_leaves_one_format_or_the_other(freshet, old, tmp_path):
    assert 1 in kill_upgrades(freshet, old, tmp_path, 10)


def long_lived(name, folder):
    """A copy of a store of long_history.py, and what the release that wrote it answered."""
    fixture = Path(__file__).with_name(name)
    return shutil.copytree(fixture / "store", folder / name), json.loads((fixture / "answers.json").read_text())


def fresh_fingerprint(freshet, folder, records, language):
    freshet.ingest(folder / "fresh", records, *long_history.SETTINGS, "--language", language)
    freshet.run("remove", folder / "fresh", "--word", long_history.REMOVED_WORD)
    return freshet.fingerprint(folder / "fresh")


def test_a_store_with_a_long_history_upgrades(freshet, tmp_path):
    old, (before, *_) = long_lived("history-1", tmp_path)
    records = long_history.last_records()
    assert 1 in kill_upgrades(freshet, old, tmp_path, 5)
    stale = [{"id": record["id"], "revision": 0, "text": "stale"} for record in records]
    assert freshet.json("ingest", old, "-", stdin="\n".join(map(json.dumps, stale)))["stored"] == 0
    after = freshet.json("info", old)
    assert all(after[name] == before[name] for name in ("articles", "tokens", "links"))
    freshet.ingest(old, records)
    assert freshet.fingerprint(old) == fresh_fingerprint(freshet, tmp_path, records, "it")


def assert_alike(answer, released):
    """All that the release gave is there, with the same numbers but for rounding."""
    if isinstance(released, dict):
        for name, value in released.items():
            assert_alike(answer[name], value)
    elif isinstance(released, list):
        for ours, theirs in zip(answer, released, strict=True):
            assert_alike(ours, theirs)
    else:
        assert answer == pytest.approx(released, abs=1e-3)


def test_a_store_of_format_2_with_a_long_history_answers_as_it_is(freshet, tmp_path):
    store, answers = long_lived("history-2", tmp_path)
    before = contents(store)
    freshet.run("check", store)
    for (command, *arguments), released in zip(long_history.QUESTIONS, answers, strict=True):
        assert_alike(freshet.json(command, store, *arguments), released)
    for command, *arguments in [("neighbors", "river"), ("search", "otter1 run2"), ("substitute", "a [river] run2")]:
        assert freshet.json(command, store, *arguments)["results"]
    assert contents(store) == before


@pytest.mark.parametrize("options", [[], ["--no-settle"]], ids=["settled", "unsettled"])
def test_a_store_of_format_2_with_a_long_history_takes_edits(freshet, tmp_path, options):
    store, _ = long_lived("history-2", tmp_path)
    edits = [
        {"id": 5, "revision": 9, "title": "T5", "text": "A quokka in a brook.", "links_out": ["T400"]},
        {"id": 6, "revision": 9, "deleted": True},
        {"id": 400, "revision": 9, "title": "T400", "text": "otter1 otter7 run2"},
    ]
    freshet.ingest(store, edits, *options)
    assert [result["id"] for result in freshet.json("search", store, "quokka")["results"]] == [5]
    records = [*long_history.last_records(), *edits]
    assert freshet.fingerprint(store) == fresh_fingerprint(freshet, tmp_path, records, "en")
