"""The concept spaces against the papers' equations, solved with whole matrices."""

import numpy as np
import pytest

ARTICLES = 24
WORDS = ["otter", "beaver", "salmon", "trout", "heron", "violin", "piano", "flute", "rocket", "planet", "comet", "coin"]
PAIRS = [(a, b) for a in range(len(WORDS)) for b in range(a)]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


class Corpus:
    """Random counts of words in articles, and random links that leave the last article alone."""

    def __init__(self, freshet, store, preset):
        self.freshet, self.store, self.as_in_paper = freshet, store, preset == "esa"
        chance = np.random.default_rng(7)
        self.counts = chance.integers(1, 9, (len(WORDS), ARTICLES)) * (chance.random((len(WORDS), ARTICLES)) < 0.4)
        self.links = chance.random((ARTICLES, ARTICLES)) < 0.12
        self.links[-1, :] = self.links[:, -1] = False
        self.idf = np.log(ARTICLES / (self.counts > 0).sum(axis=1))
        records = [
            {
                "title": f"Article {i}",
                "text": " ".join(chance.permutation(np.repeat(WORDS, self.counts[:, i]))),
                "links_out": [f"Article {j}" for j in np.flatnonzero(self.links[i])],
            }
            for i in range(ARTICLES)
        ]
        freshet.ingest(store, records, "--preset", preset)

    def weights(self):
        """A row for each word."""
        if self.as_in_paper:
            return (self.counts > 0) * (1 + np.log(np.maximum(self.counts, 1))) * self.idf[:, None]
        expected = np.outer(self.counts.sum(axis=1), self.counts.sum(axis=0)) / self.counts.sum()
        return np.log(np.maximum(self.counts / expected, 1))

    def retrofitted(self):
        """(α + Σ β) q − Σ β q′ = α q̂ with α = 1 and β = 1 / degree, for the articles that hold the word."""
        edges = (self.links | self.links.T) & ~np.eye(ARTICLES, dtype=bool)
        beta = edges / np.maximum(edges.sum(axis=1, keepdims=True), 1)
        system = np.diag(1 + beta.sum(axis=1)) - beta
        solved = self.weights()
        for row, holds in zip(solved, self.counts > 0, strict=True):
            row[holds] = np.linalg.solve(system[np.ix_(holds, holds)], row[holds])
        return solved

    def centred(self, rows):
        return rows if self.as_in_paper else rows - rows.mean(axis=-1, keepdims=True)

    def text(self, rows, counts):
        weights = {word: n if self.as_in_paper else (1 + np.log(n)) * self.idf[word] for word, n in counts.items()}
        return sum(weight * rows[word] for word, weight in weights.items())

    def similarities(self, space):
        pairs = "".join(f"{WORDS[a]}\t{WORDS[b]}\n" for a, b in PAIRS)
        answers = self.freshet.json_lines("similarity", self.store, "--pairs", "-", "--space", space, stdin=pairs)
        return [answer["score"] for answer in answers]


@pytest.fixture(scope="module", params=["default", "esa"])
def corpus(request, freshet, tmp_path_factory):
    return Corpus(freshet, tmp_path_factory.mktemp("esa") / "store", request.param)


def cosines(products):
    return pytest.approx([products[a, b] / np.sqrt(products[a, a] * products[b, b]) for a, b in PAIRS], abs=1e-3)


def test_esa_is_the_cosine_of_the_weights(corpus):
    rows = corpus.centred(corpus.weights())
    assert corpus.similarities("esa") == cosines(rows @ rows.T)


def test_esa_graph_equals_a_dense_solve(corpus):
    rows = corpus.centred(corpus.retrofitted())
    assert corpus.similarities("esa-graph") == cosines(rows @ rows.T)
    assert corpus.similarities("esa") != cosines(rows @ rows.T)


def test_nesa_equals_the_product_with_the_full_correlation_matrix(freshet, corpus):
    answers = [
        freshet.json("vector", corpus.store, "--title", f"Article {i}", "--space", "dense") for i in range(ARTICLES)
    ]
    articles = unit(np.array([answer["vector"] for answer in answers]))
    rows = corpus.centred(corpus.weights())
    assert corpus.similarities("nesa") == cosines(rows @ (articles @ articles.T) @ rows.T)


def test_a_text_is_the_sum_of_its_words(freshet, corpus):
    rows = corpus.retrofitted()
    a, b = unit(corpus.centred(np.array([corpus.text(rows, {0: 2, 3: 1}), corpus.text(rows, {5: 1, 6: 1, 0: 1})])))
    texts = ["Otters, a trout and an otter", "The violin, piano and otter"]
    assert freshet.json("similarity", corpus.store, *texts, "--space", "esa-graph")["score"] == pytest.approx(
        a @ b, abs=1e-3
    )
    assert freshet.json("vector", corpus.store, "--text", texts[0], "--space", "esa-graph")["vector"] == pytest.approx(
        a, abs=1e-3
    )


def test_concepts_are_the_strongest_articles_with_the_words_behind_them(freshet, corpus):
    shares = {WORDS[word] + "s": corpus.text(corpus.weights(), {word: 1}) for word in (0, 5, 8)}
    vector = unit(sum(shares.values()))
    results = freshet.json("concepts", corpus.store, "otters, violins and rockets", "-n", 4)["results"]
    assert [result["score"] for result in results] == pytest.approx(sorted(vector)[::-1][:4], abs=1e-4)
    for result in results:
        article = int(result["title"].split()[1])
        assert result["score"] == pytest.approx(vector[article], abs=1e-4)
        raising = [word for word in shares if shares[word][article] > 0]
        assert result["words"] == sorted(raising, key=lambda word: -shares[word][article])


def test_a_text_without_a_known_word_has_no_concepts(freshet, corpus):
    assert "otter" in freshet.run("concepts", corpus.store, "ottre", status=1).stderr
    assert "only numbers" in freshet.run("concepts", corpus.store, "of the", status=1).stderr


@pytest.mark.parametrize("space", ["esa", "esa-graph", "nesa"])
@pytest.mark.parametrize("options", [(), ("--exact",)])
def test_neighbors_are_the_most_similar_words(freshet, corpus, space, options):
    scores = {WORDS[a]: score for (a, b), score in zip(PAIRS, corpus.similarities(space), strict=True) if b == 0}
    results = freshet.json("neighbors", corpus.store, WORDS[0], "-n", 3, "--space", space, *options)["results"]
    assert [result["word"] for result in results] == sorted(scores, key=scores.get, reverse=True)[:3]
    assert [result["score"] for result in results] == pytest.approx(sorted(scores.values())[::-1][:3], abs=1e-3)
