"""Quantised views under edits, and the questions that lean on them, on a corpus wide enough to be quantised."""

import random
import shutil

import pytest

WORDS = [f"w{a}{b}o" for a in "bcdfghklmnprstvz" for b in "bcdfghklmnprstvz"]
ARTICLES = 600


def article(number, words=WORDS):
    chance = random.Random(number)
    text = " ".join(chance.choices(words, [1 / (rank + 5) for rank in range(len(words))], k=chance.randint(5, 60)))
    tags = [tag for tag, every in (("even", 2), ("rare", 75)) if number % every == 0]
    return {"id": number, "title": f"Page {number}", "text": text, "tags": tags}


@pytest.fixture(scope="module")
def settled(freshet, tmp_path_factory):
    store = tmp_path_factory.mktemp("views") / "store"
    freshet.ingest(store, map(article, range(1, ARTICLES + 1)), "--slots", 512, "--dimensions", 144)
    return store


@pytest.fixture
def store(settled, tmp_path):
    return shutil.copytree(settled, tmp_path / "store")


def scores(answer):
    return {result["title"]: result["score"] for result in answer["results"]}


def test_tfidf_stays_exact_when_edits_move_the_idfs(freshet, store):
    freshet.ingest(store, [article(number, WORDS[::-1]) for number in range(1, 16)])
    assert not freshet.json("info", store)["settled"]
    titles = "".join(f"Page {number}\n" for number in range(1, ARTICLES, 20))
    ask = ["related", store, "--titles", "-", "--space", "tfidf"]
    found = [scores(answer) for answer in freshet.json_lines(*ask, stdin=titles)]
    every = [scores(answer) for answer in freshet.json_lines(*ask, "-n", ARTICLES, stdin=titles)]
    assert found == [dict(list(answer.items())[:10]) for answer in every]


def test_the_first_link_parts_the_graph_from_the_dense_space(freshet, store):
    def related(space):
        return scores(freshet.json("related", store, "Page 1", "--space", space, "-n", ARTICLES))

    assert related("graph") == related("dense")
    freshet.ingest(store, [{**article(1), "links_out": ["Page 2"]}])
    freshet.run("check", store)
    assert freshet.json("info", store)["backlog"] == 0
    assert related("graph")["Page 2"] > related("dense")["Page 2"] + 0.1


def test_a_new_lexicon_converges_on_quantised_vectors(freshet, store, tmp_path):
    rings = "".join(f"{word} {WORDS[place - 1]} {WORDS[place - 7]}\n" for place, word in enumerate(WORDS))
    (tmp_path / "rings.txt").write_text(rings)

    def similarity():
        return freshet.json("similarity", store, WORDS[3], WORDS[4])["score"]

    before = similarity()
    freshet.run("lexicon", "add", store, tmp_path / "rings.txt")
    followed = similarity()
    freshet.run("settle", store)
    assert followed == pytest.approx(similarity(), abs=0.02)
    assert followed > before + 0.1


def test_neighbours_in_ri_have_the_cosines_of_their_rows(freshet, store):
    freshet.run("remove", store, "--id", 5, "--word", WORDS[1])
    for result in freshet.json("neighbors", store, WORDS[20], "--space", "ri", "-n", 4)["results"]:
        cosine = freshet.json("similarity", store, WORDS[20], result["word"], "--space", "ri")["score"]
        assert result["score"] == pytest.approx(cosine, abs=1e-4)


@pytest.mark.parametrize("question", [["related", "--space", space] for space in ("graph", "tfidf")] + [["concepts"]])
def test_tags_filter_exactly(freshet, settled, question):
    text = ["--text"] * (question[0] == "related") + [" ".join(WORDS[:9])]
    ask = [question[0], settled, *question[1:], *text]
    every = scores(freshet.json(*ask, "-n", ARTICLES))
    expected = {title: score for title, score in every.items() if int(title.split()[1]) % 150 == 0}
    assert expected
    assert scores(freshet.json(*ask, "--tag", "even", "--tag", "rare")) == expected
    assert scores(freshet.json(*ask, "--tag", "unknown")) == {}
