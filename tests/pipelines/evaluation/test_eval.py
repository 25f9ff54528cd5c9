"""`eval` on sets small enough to score by hand, in the layouts that people have."""

import math

import numpy as np
import pytest
import topics

# Unit vectors at these angles.
DEGREES = {"otter": 0, "beaver": 10, "trout": 40, "river": 75, "violin": 130, "piano": 180}
PAIRS = [("otter", "beaver", 9.5), ("otter", "trout", 5.0), ("otter", "river", 5.0), ("otter", "piano", 6.5)]
# The ranks are 4 3 2 1 and 4 1.5 1.5 3.
SPEARMAN = 100 * np.corrcoef([4, 3, 2, 1], [4, 1.5, 1.5, 3])[0, 1]


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def vectors(write):
    angles = {word: math.radians(degrees) for word, degrees in DEGREES.items()}
    return write("vectors.txt", "".join(f"{word} {math.cos(x)} {math.sin(x)}\n" for word, x in angles.items()))


def rows(layout, pairs=PAIRS):
    return "".join(layout.format(*pair, number=number) for number, pair in enumerate(pairs))


LAYOUTS = {
    "tabs": rows("{}\t{}\t{}\n"),
    "tagged": rows("{}-n {}-v {}\n"),
    "capitals": rows("{} {} {}\n").upper(),
    "header": "\ufeffWord 1,Word 2,Human (mean)\r\n" + rows('"{}","{}",{}\r\n'),
    "decimal commas": "Ratings;;\n;;\nword1;word2;score\n" + rows("{};{};{}\n").replace(".", ","),
    "more columns": "id\tword1\tword2\tPOS\tSimLex999\tconc\n" + rows("{number}\t{}\t{}\tN\t{}\t1.{number}\n"),
    "full-width letters": rows("{}\t{}\t{}\n").replace("otter", "ｏｔｔｅｒ"),
    "utf-16": rows("{}\t{}\t{}\n").encode("utf-16"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_tied_ratings_share_their_ranks_in_any_layout(freshet, vectors, write, layout):
    row = freshet.json("eval", vectors, write("pairs", LAYOUTS[layout]))
    assert (row["task"], row["score"], row["covered"], row["total"]) == ("similarity", pytest.approx(SPEARMAN), 4, 4)


def test_an_unknown_pair_gets_the_median(freshet, vectors, write):
    row = freshet.json("eval", vectors, write("pairs", rows("{} {} {}\n", [*PAIRS, ("otter", "xyzzy", 10)])))
    assert row["score"] == pytest.approx(100 * np.corrcoef([5, 4, 2, 1, 3], [4, 1.5, 1.5, 3, 5])[0, 1])
    assert (row["covered_score"], row["covered"], row["total"]) == (pytest.approx(SPEARMAN), 4, 5)


def test_a_set_of_unknown_words_gets_a_warning(freshet, vectors, write):
    assert not freshet.run("eval", vectors, write("pairs", LAYOUTS["tabs"])).stderr
    assert "only 0 of 4" in freshet.run("eval", vectors, write("pairs", rows("{}\t{}e\t{}\n"))).stderr


ITEM = '{"id": 1, "lemma": "otter", "pos": "n", "text": "otter", "start": 0, "end": END, "gold": {"beaver": 2}}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing to test"),
        (rows("{}\t{}\t{}\n") + "otter\triver\thigh\n", 'set:5: "high" in column 3 is not a number'),
        (rows("{}\t{}\t{}\n") + "otter\triver\n", "set:5: column 3 is empty"),
        ("otter\triver\t#DIV/0!\n" + rows("{}\t{}\t{}\n"), 'set:1: "#DIV/0!" in column 3'),
        ("otter\triver\tabout 7.5\n" + rows("{}\t{}\t{}\n"), 'set:1: "about 7.5" in column 3'),
        ("otter beaver trout river\n", "--task"),
        ("otter\nbeaver\n", "no test set"),
        ("1\tfine film\n0\tdull film\n", "three files"),
        ("0 1 0.5\n0 2 0.1\n", "give the file of"),
        ("otter.n 1 :: beaver;\n", 'set:1: "beaver" has no count'),
        (ITEM.replace("END", "3e25"), 'set:1: "end" must be a string or a whole number'),
        (ITEM.replace("END", "4.5"), 'set:1: "end" must be a string or a whole number'),
        (ITEM.replace(' "end": END,', ""), 'set:1: "end" is missing'),
        (ITEM.replace("END", ""), "set:1: the line is not JSON"),
    ],
)
def test_a_file_that_cannot_be_scored_is_refused_with_the_cause(freshet, vectors, write, text, message):
    assert message in freshet.run("eval", vectors, write("set", text), status=1).stderr


@pytest.mark.parametrize("header", ["", "Word Synonym Distractor1 Distractor2 Distractor3\n"])
def test_a_tie_or_an_unknown_answer_is_a_wrong_choice(freshet, vectors, write, header):
    questions = ["otter beaver trout", "otter trout beaver", "otter beaver beaver", "otter xyzzy plugh"]
    row = freshet.json(
        "eval", vectors, write("choice", header + "".join(f"{each} river piano\n" for each in questions))
    )
    assert (row["task"], row["score"], row["covered"]) == ("choice", 25, 3)


def test_an_analogy_is_never_answered_by_its_own_words(freshet, vectors, write):
    text = ": places\notter beaver trout river\notter beaver trout xyzzy\n: gram1\notter beaver trout piano\n"
    row = freshet.json("eval", vectors, write("analogies", text))
    assert [row[name] for name in ("semantic", "syntactic", "score", "covered", "total")] == [100, 0, 50, 2, 3]


@pytest.mark.parametrize(
    "split",
    [
        "1\totter beaver\n0\tpiano\n1\ttrout\n0\tviolin xyzzy\n",
        "sentence\tlabel\notter beaver\t1\npiano\t0\ntrout\t1\nviolin xyzzy\t0\n",
        "(4 (2 otter) (3 beaver))\n(0 piano)\n(2 river)\n(3 trout)\n(1 (2 violin) (2 xyzzy))\n",
    ],
)
def test_sentiment_finds_its_other_splits(freshet, vectors, write, split):
    paths = [write(f"{name}.txt", split) for name in ("train", "dev", "test")]
    row = freshet.json("eval", vectors, paths[0])
    assert (row["task"], row["score"], row["total"]) == ("sentiment", 100, 4)


def test_documents_are_rated_in_a_list_or_a_matrix(freshet, vectors, write):
    words = ["otter", "trout", "river", "piano"]
    documents = write("lee.cor", "".join(f"The {word} was on the news all through the week.\n" for word in words))
    matrix = np.triu(np.random.default_rng(1).random((4, 4)).round(2), 1) + np.eye(4)
    pairs = [(i, j) for i in range(4) for j in range(i + 1, 4)]
    cosines = [math.cos(math.radians(DEGREES[words[i]] - DEGREES[words[j]])) for i, j in pairs]
    expected = 100 * np.corrcoef(cosines, [matrix[pair] for pair in pairs])[0, 1]
    as_list = write("list", "".join(f"{i}\t{j}\t{matrix[i, j]}\n" for i, j in pairs))
    as_matrix = write("matrix", "".join("\t".join(map(str, row)) + "\n" for row in matrix))
    scores = [row["score"] for row in freshet.json_lines("eval", vectors, as_list, as_matrix, documents)]
    assert scores[:2] == pytest.approx([expected, expected], abs=1e-3)


def test_substitutes_are_scored_by_the_official_rules(freshet, write):
    gold = ["a.n 1 :: well-lit 3;clever 1;pn 4;", "a.n 2 :: clever 2;smart 2;", "a.n 3 :: smart 1;", "a.v 4 :: go 2;"]
    answers = "a.n 1 :: well lit;dull\na.n 2 ::: smart;smart\na.n 3 :: smart\na.n 1 :: clever\n"
    row = freshet.json("eval", "--answers", write("answers", answers), write("key", "\n".join(gold)))
    assert [row["best"], row["oot"]] == pytest.approx([100 * (3 / 8 + 1 / 2) / 3, 100 * (3 / 4 + 1) / 3])
    counts = {"best_mode": 0, "mode_total": 2, "covered": 2, "total": 3, "repeated_guesses": 1}
    assert {name: row[name] for name in counts} == counts


@pytest.fixture(scope="module")
def store(freshet, tmp_path_factory):
    folder = tmp_path_factory.mktemp("eval") / "store"
    freshet.ingest(folder, topics.articles(60))
    return folder


@pytest.mark.parametrize("space", ["retrofit", "dense", "ri", "esa", "esa-graph", "nesa"])
def test_a_store_is_scored_on_the_similarities_that_it_answers(freshet, store, write, space):
    others = ["Beavers", "trout", "violin", "moon", "coin", "exam"]
    scores = [freshet.json("similarity", store, "otter", word, "--space", space)["score"] for word in others]
    pairs = write("pairs", "".join(f"otter\t{word}\t{-score}\n" for word, score in zip(others, scores, strict=True)))
    row = freshet.json("eval", store, pairs, "--space", space)
    assert (row["space"], row["score"], row["covered"]) == (space, pytest.approx(-100), 6)


def test_a_gold_file_takes_its_sentences_from_the_xml(freshet, store, write):
    gold = write("lexsub.gold", "buy.v 7 :: purchase 3;violin 1;\n")
    assert "XML" in freshet.run("eval", store, gold, status=2).stderr
    context = "<context>Tom &amp; I <head>b&#117;y</head> a coin .</context>"
    write("lexsub.xml", f'<corpus>\n<instance id="7">\n{context}\n</instance>')
    row = freshet.json("eval", store, gold)
    assert (row["best"], row["best_mode"], row["gap"]) == (75, 100, 100)
