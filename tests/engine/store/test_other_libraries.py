"""A store that was written where Snowball gives other stems."""

import subprocess

import pytest

#: Cuts each stem to four letters.
OTHER_STEMMER = """
#include <dlfcn.h>
extern "C" int sb_stemmer_length(void* stemmer) {
  const int length = reinterpret_cast<int (*)(void*)>(dlsym(RTLD_NEXT, "sb_stemmer_length"))(stemmer);
  return length < 4 ? length : 4;
}
"""
SETTINGS = ["--lemmas", "snowball", "--min-count", 1, "--dimensions", 8]
RECORDS = [
    {"id": 1, "title": "Beavers", "text": "Beavers build lodges. A beaver gnaws willows.", "tags": ["Rodents"]},
    {"id": 2, "title": "Herons", "text": "Herons stalk minnows beside willows.", "links_out": ["Beavers"]},
]
EDITS = [
    {"id": 2, "title": "Herons", "text": "A heron nests above lodges, and eats a minnow."},
    {"id": 3, "title": "Willow", "text": "Beavers fell a willow."},
]


@pytest.fixture
def carried(freshet, tmp_path, monkeypatch):
    library = tmp_path / "stemmer.so"
    subprocess.run(["c++", "-shared", "-fPIC", "-o", library, "-xc++", "-"], input=OTHER_STEMMER, text=True, check=True)
    with monkeypatch.context() as other_system:
        other_system.setenv("LD_PRELOAD", str(library))
        freshet.ingest(tmp_path / "carried", RECORDS, *SETTINGS)
        freshet.run("remove", tmp_path / "carried", "--word", "minnows")
    return tmp_path / "carried"


def fresh_fingerprint(freshet, store, records):
    freshet.ingest(store, records, *SETTINGS)
    freshet.run("remove", store, "--word", "minnows")
    return freshet.fingerprint(store)


def test_it_answers_passes_check_and_takes_edits(freshet, carried, tmp_path):
    freshet.run("check", carried)
    assert freshet.json("word", carried, "beavers")["count"] == 2
    assert [hit["id"] for hit in freshet.json("search", carried, "lodges")["results"]] == [1]
    freshet.ingest(carried, EDITS)
    freshet.run("check", carried)
    assert freshet.json("word", carried, "lodges")["count"] == 2
    freshet.run("settle", carried)
    assert freshet.fingerprint(carried) == fresh_fingerprint(freshet, tmp_path / "fresh", RECORDS + EDITS)


def test_settle_gives_it_the_stems_of_this_system(freshet, carried, tmp_path):
    assert freshet.run("word", carried, "willowed", status=None).returncode != 0
    freshet.run("settle", carried)
    assert freshet.json("word", carried, "willowed")["count"] == 2
    assert freshet.fingerprint(carried) == fresh_fingerprint(freshet, tmp_path / "fresh", RECORDS)
