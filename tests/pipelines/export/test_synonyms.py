"""`export synonyms`: which pairs it writes, and that Lucene finds one by the other."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
JARS = [f"/usr/share/java/lucene-{name}-8.7.0.jar" for name in ("core", "analyzers-common")]

#: The terms of a group are used in the same contexts, and no others are.
GROUPS = [
    ("car", "automobile"),
    ("film", "movie"),
    ("hot", "cold"),
    ("monday", "tuesday"),
    ("IT", "informatics"),
    ("C++", "cplusplus"),
    ("Bush", "shrub"),
    ("glorp", "snarf"),
    ("UN", "United Nations"),
    ("website", "web site"),
    ("NY",),
    ("New York",),
    ("railway",),
    ("railroad",),
]


@pytest.fixture(scope="module")
def store(freshet, tmp_path_factory):
    chance = random.Random(1)

    def text(number):
        contexts = [f"group{number}context{context}" for context in range(12)]
        sentences = [[*chance.sample(contexts, 3), chance.choice(GROUPS[number])] for _ in range(6)]
        return " ".join(f"The {' '.join(words)}." for words in sentences)

    folder = tmp_path_factory.mktemp("synonyms") / "store"
    texts = [text(number) for number in range(len(GROUPS)) for _ in range(20)] + ["On monday or tuesday."] * 5
    freshet.ingest(folder, [{"id": number, "text": text} for number, text in enumerate(texts)])
    return folder


def pairs_of(freshet, store, *options):
    lines = freshet.run("export", store, "synonyms", "-o", "-", *options).stdout.splitlines()
    return {frozenset(line.split(", ")) for line in lines if "context" not in line}


def pairs(*groups):
    return set(map(frozenset, groups))


def test_a_pair_needs_both_a_lexicon_and_the_corpus(freshet, store):
    assert pairs_of(freshet, store) == pairs(("car", "automobile"), ("film", "movie"))


def test_the_corpus_alone_leaves_out_opposites_siblings_and_what_an_analyser_would_spoil(freshet, store):
    found = pairs_of(freshet, store, "--space", "dense", "-n", 20, "--min-score", 0.5)
    found = {pair for pair in found if pair <= {term.lower() for group in GROUPS for term in group} | {"IT"}}
    assert found == pairs(("car", "automobile"), ("film", "movie"), ("bush", "shrub"), ("glorp", "snarf"))


def test_a_phrase_is_joined_to_its_short_form_if_the_corpus_uses_them_alike(freshet, store):
    added = pairs_of(freshet, store, "--phrases") - pairs_of(freshet, store)
    assert {frozenset(map(str.lower, pair)) for pair in added} == pairs(
        ("un", "united nations"), ("website", "web site")
    )


def test_a_users_lexicon_proposes_pairs_too(freshet, store, tmp_path):
    (tmp_path / "mine.txt").write_text("glorp, snarf\nIT, informatics\nhot, cold\nglorp, railway\n")
    freshet.run("lexicon", "add", store, tmp_path / "mine.txt")
    found = pairs_of(freshet, store)
    freshet.run("lexicon", "remove", store, "mine.txt")
    assert found - pairs_of(freshet, store) == pairs(("glorp", "snarf"))


def test_with_the_manuals_analyser_lucene_finds_each_term_by_its_synonyms(freshet, wikispeedia, tmp_path):
    manual = (HERE.parents[2] / "docs" / "export.md").read_text(encoding="utf-8")
    analysis = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])["settings"]["analysis"]
    (analyzer,) = analysis["analyzer"].values()
    *filters, last = analyzer["filter"]
    assert analysis["filter"][last]["type"] == "synonym_graph"

    file = tmp_path / analysis["filter"][last]["synonyms_path"]
    freshet.run("export", wikispeedia, "synonyms", "--phrases", "-o", file)
    lines = [line.split(", ") for line in file.read_text(encoding="utf-8").splitlines()]
    number_of = {term: str(number) for number, term in enumerate(sorted({term for line in lines for term in line}))}
    (tmp_path / "texts").write_text("\n".join(number_of), encoding="utf-8")
    command = [
        "java",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        ":".join(JARS),
        HERE / "SynonymSearch.java",
        file,
        tmp_path / "texts",
    ]
    printed = subprocess.check_output([*command, analyzer["tokenizer"], *filters], text=True)
    hits = {term: line.split() for term, line in zip(number_of, printed.splitlines(), strict=True)}
    assert len(lines) > 1000
    assert [(a, b) for a, b in lines if number_of[b] not in hits[a] or number_of[a] not in hits[b]] == []
    assert number_of["film"] not in hits["car"]


def test_the_pairs_that_simlex_rates_are_rated_highly(freshet, wikispeedia, shared):
    rows = map(str.split, (shared / "eval" / "similarity" / "simlex999.tsv").read_text().splitlines())
    exported = pairs_of(freshet, wikispeedia)
    ratings = [float(rating) for a, b, rating in rows if frozenset((a, b)) in exported]
    assert len(ratings) >= 30
    assert sum(rating >= 7 for rating in ratings) >= 0.8 * len(ratings)
