"""The real dumps and the hard cases in ../shared/formats."""

import csv
import shutil

import pytest

NOT_DUMPS = ("multistream-index", "edge-list", "sse-", "api-")

#: Articles, redirects, links, the words that the store has, and those that it lacks.
CASES = {
    "multistream.xml.bz2": (3, 1, 2, "otter beaver dam", ""),
    "table-markup.xml": (
        *(2, 0, 1, "orchard autumn medlar cellar"),
        "class wikitable sortable style align cellpadding scope col bgcolor eeeeee rowspan border cellspacing colspan",
    ),
    "caption-links.xml": (4, 0, 2, "heron stream willow sedge", "dawn"),
    "headings.xml": (2, 0, 1, "machinery upkeep decline canvas fuel", "unsourced"),
    "number-templates.xml": (1, 0, 0, "homes frost degrees", "formatnum convert nbsp"),
    "link-spaces.xml": (3, 0, 3, "stream estuary bank", "mouth nbsp"),
    "missing-targets.xml": (3, 2, 1, "crayfish", ""),
    "empty-documents.txt": (2, 0, 0, "otter sea", "lutra waterway ardea doc curid"),
    "hadoop.json.bz2": (3, 0, 0, "otter league heron", ""),
    "python-nan.jsonl": (3, 0, 0, "otter heron beaver", ""),
    "joined-rows.jsonl": (4, 0, 0, "otter heron beaver frog", ""),
    "cirrus-fields.json": (2, 1, 0, "tablecell headline", ""),
}


def test_every_dump_gives_the_counts_of_the_manifest(freshet, shared, tmp_path):
    with open(shared / "formats" / "MANIFEST.tsv", encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if not row["format"].startswith(NOT_DUMPS)]
    assert len(rows) > 20
    counts, found = ("articles", "redirects", "skipped"), {}
    for number, row in enumerate(rows):
        info = freshet.json(
            "ingest", tmp_path / str(number), shared / "formats" / row["file"], "--strict", "--no-settle"
        )
        found[row["file"]] = [info[count] for count in counts]
    assert found == {row["file"]: [int(row[count]) for count in counts] for row in rows}


@pytest.mark.parametrize("case", CASES)
def test_a_case_gives_its_right_result(freshet, shared, tmp_path, case):
    *counts, has, lacks = CASES[case]
    info = freshet.json("ingest", tmp_path, shared / "formats" / "cases" / case, "--strict", "--lemmas", "none")
    assert [info["articles"], info["redirects"], info["links"]] == counts
    words = f"{has} {lacks}".split()
    assert [word for word in words if freshet.run("word", tmp_path, word, status=None).returncode == 0] == has.split()


def test_a_title_that_is_only_linked_to_is_unknown(freshet, shared, tmp_path):
    freshet.run("ingest", tmp_path, shared / "formats" / "cases" / "missing-targets.xml")
    assert freshet.json("word", tmp_path, "crayfish")["count"] == 3
    for title in ("Crayfish", "Den", "Burrow"):
        freshet.run("related", tmp_path, title, status=1)


def test_a_record_states_the_language_of_the_wiki_that_is_asked_for(freshet, shared, tmp_path):
    dump = shared / "formats" / "cases" / "cirrus-language.json"
    assert freshet.json("ingest", tmp_path, dump, "--wiki-id", "dewikivoyage")["language"] == "de"


def test_a_stub_dump_is_refused_alone_and_passed_over_beside_the_real_one(freshet, shared, tmp_path):
    store, folder = tmp_path / "store", tmp_path / "dump"
    folder.mkdir()
    real, stub = (
        shutil.copy(shared / "formats" / "cases" / f"link-spaces{part}.xml", folder) for part in ("", ".stub")
    )
    assert freshet.json("ingest", store, folder)["articles"] == 3
    assert "stub" in freshet.run("ingest", store, stub, "--prune", status=1).stderr
    assert freshet.json("ingest", store, real)["unchanged"] == 3


def test_the_shards_of_a_cirrus_dump_make_one_wiki(freshet, shared, tmp_path):
    info = freshet.json("ingest", tmp_path, *(shared / "formats" / "samples").glob("cirrus-enwiki_content-*"))
    assert (info["articles"], info["redirects"]) == (43, 6)


def test_the_highest_version_in_an_enterprise_snapshot_wins(freshet, shared, tmp_path):
    freshet.run("ingest", tmp_path, shared / "formats" / "samples" / "enterprise-enwiki_namespace_0.tar.gz")
    freshet.run("word", tmp_path, "staleversion", status=1)


def test_one_wiki_is_read_from_a_file_that_mixes_them(freshet, shared, tmp_path):
    mixed = shared / "formats" / "samples" / "enterprise-three-wikis.ndjson.gz"
    info = freshet.json("ingest", tmp_path, mixed, "--wiki-id", "enwiki")
    assert (info["articles"], info["redirects"], info["language"]) == (1, 12, "en")
