"""The cases in ../shared/formats/cases that are about words."""

import pytest

NOT_CHOSEN = ["軟體", "軟件", "zh", "hans", "hant", "cn", "tw", "計程車"]

#: Options, and how often each word is counted.
CASES = {
    "abbreviations.jsonl": ("", {"U.S.": 1, "US": 1, "U.K.": 1, "UK": 1, "Ph.D.": 1, "PhD": 1, "ph": 0}),
    "catalan.jsonl": ("--language ca", {"col·lecció": 1, "col": 0, "lecció": 0}),
    "turkish-case.jsonl": ("--language tr", {"ırmak": 2, "insan": 2, "ışık": 2}),
    "turkish-suffix.jsonl": ("--language tr", {"Ankara": 4, "Van": 2}),
    "russian-stress.xml": ("", {"выдра": 2, "молоко": 2}),
    "zh-variants.xml": ("", {"软件": 1, "河流": 1} | dict.fromkeys(NOT_CHOSEN, 0)),
    "sentence-templates.xml": ("", dict.fromkeys(["pelican", "badger", "walrus", "falcon", "copper", "timber"], 1)),
    "picture-options-tr.xml": ("", {"kule": 1, "sağ": 0, "200pik": 0}),
}


@pytest.mark.parametrize("case", CASES)
def test_a_case_has_its_words(freshet, shared, tmp_path, case):
    options, expected = CASES[case]
    freshet.run("ingest", tmp_path, shared / "formats" / "cases" / case, "--strict", "--no-settle", *options.split())
    known = [word for word in expected if freshet.run("word", tmp_path, word, status=None).returncode == 0]
    counts = dict.fromkeys(expected, 0) | {word: freshet.json("word", tmp_path, word)["count"] for word in known}
    assert counts == expected


@pytest.mark.parametrize(
    ("case", "options", "word"),
    [("greek.jsonl", "--language el --lemmas none", "δρόμος"), ("spaceless-th.jsonl", "--language th", "แม่น้ำ")],
)
def test_a_word_is_shown_as_the_text_spells_it(freshet, shared, tmp_path, case, options, word):
    store, vectors = tmp_path / "store", tmp_path / "words.txt"
    freshet.run("ingest", store, shared / "formats" / "cases" / case, "--min-count", 1, *options.split())
    freshet.run("export", store, "words", "-o", vectors)
    assert word in [line.split()[0] for line in vectors.read_text(encoding="utf-8").splitlines()]
    assert freshet.json("word", store, word)["lemma"] == word


def test_a_label_that_ends_in_a_number_keeps_its_row(freshet, shared):
    cases = shared / "formats" / "cases"
    written = freshet.run("retrofit", cases / "label-ends-in-number.vec", cases / "cased-lexicon.txt", "-o", "-").stdout
    assert [line.split()[0] for line in written.splitlines()] == ["4", "cat", "kitten", "Route_66", "stone"]
