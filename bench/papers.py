#!/usr/bin/env python3
"""Makes the tables of docs/papers.md: the papers' experiments, with the data in ../shared.

Published scores are in brackets.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import harness

EVAL = harness.SHARED / "eval"
MEN, WS353, RG65, _ = harness.SIMILARITY_SETS
ANALOGIES = EVAL / "analogy" / "questions-words.txt"
SEMEVAL = EVAL / "substitution" / "semeval2007.test.jsonl"
LEXICONS = {
    "PPDB": "ppdb-xl",
    "WordNet synonyms": "wordnet-synonyms",
    "WordNet, all": "wordnet-all",
    "FrameNet": "framenet",
}
# The ESA paper's table 4, for GloVe in 300 dimensions: MEN, RG-65, WS-353, TOEFL, SST-2 and SYN-REL.
PUBLISHED_GLOVE = {
    "none": (73.75, 76.95, 60.85, 88.75, 78.31, 78.1),
    "PPDB": (76.36, 82.49, 63.08, 93.75, 79.24, 77.1),
    "WordNet synonyms": (73.71, 79, 61.34, 93.75, 78.97, 66.8),
    "WordNet, all": (75.94, 85, 61.52, 91.25, 79.24, 66.1),
    "FrameNet": (70.09, 75.62, 56.14, 91.25, 77.76, 69.0),
}
# Its table 6: a test set, the articles for each of its words, and the scores without and with the graph.
SMALL_CORPORA = [
    ("WS-353", WS353, 5, 54.61, 56.84),
    ("WS-353", WS353, 6, 55.12, 55.97),
    ("RG-65", RG65, 10, 79.84, 81.30),
    ("RG-65", RG65, 20, 78.09, 81.10),
    ("MEN", MEN, 3, 66.45, 66.06),
    ("MEN", MEN, 5, 62.86, 63.01),
]
Row = list[object]


def evaluate(*arguments: harness.Word) -> list[Any]:
    return harness.freshet("eval", *arguments, "--json").json_lines()


def beside_published(ours: float, published: float, sign: str = "") -> str:
    return f"{ours:{sign}.1f} ({published:{sign}.1f})"


class Experiments:
    def __init__(self, corpus: Path, folder: Path) -> None:
        self.corpus, self.folder = corpus, folder
        self.store = cache(self.make_store)
        self.search = cache(self.search_titles)

    def make_store(self, *options: str) -> Path:
        store = self.folder / "-".join(["store", *options])
        harness.freshet("ingest", store, self.corpus, *options)
        return store

    def search_titles(self, word: str) -> list[str]:
        """Stands in for Wikipedia's search: the articles with the greatest TF-IDF cosine to the word."""
        count = max(row[2] for row in SMALL_CORPORA)
        question = ["related", self.store(), "--text", word, "--space", "tfidf", "-n", str(count), "--json"]
        answer = subprocess.run([harness.FRESHET, *map(str, question)], capture_output=True)
        # A word that the corpus lacks is an error, and adds no article.
        return [result["title"] for result in json.loads(answer.stdout)["results"]] if answer.returncode == 0 else []

    def retrofitting(self) -> None:
        """The ESA paper's table 4, for GloVe. As there, pairs with an unknown word are left out."""
        glove = harness.unpacked(EVAL / "vectors" / "glove.6B.100d.top100k.txt.zst", self.folder)
        others = [EVAL / "choice" / "wordnet-synonyms.tsv", EVAL / "sentiment" / "sst2.test.tsv", ANALOGIES]

        def row_of(lexicon: str, vectors: Path) -> Row:
            *pairs, choice, sentiment, analogies = evaluate(vectors, MEN, RG65, WS353, *others)
            scores = [row["covered_score"] for row in pairs]
            scores += [choice["score"], sentiment["score"], analogies["syntactic"]]
            return [lexicon, *map(beside_published, scores, PUBLISHED_GLOVE[lexicon])]

        rows = [row_of("none", glove)]
        for name, file in LEXICONS.items():
            harness.freshet("retrofit", glove, EVAL / "lexicons" / f"{file}.txt.gz", "-o", self.folder / "vectors.bin")
            rows.append(row_of(name, self.folder / "vectors.bin"))
        harness.print_table(["Lexicon", "MEN", "RG-65", "WS-353", "Choice", "SST-2", "SYN-REL"], rows)

    def small_corpora(self) -> Iterator[Row]:
        articles = list(harness.articles(self.corpus))
        for name, pairs, count, their_plain, their_graph in SMALL_CORPORA:
            words = {word for line in pairs.read_text().splitlines() for word in line.split("\t")[:2]}
            titles = {title for word in words for title in self.search(word)[:count]}
            corpus, store = self.folder / "small.jsonl", self.folder / f"{name}-{count}"
            harness.write_articles(corpus, (article for article in articles if article["title"] in titles))
            harness.freshet("ingest", store, corpus, "--preset", "esa", "--min-count", 1)
            info = harness.freshet("info", store, "--json").json()
            plain, graph = (evaluate(store, pairs, "--space", space)[0]["score"] for space in ("esa", "esa-graph"))
            yield [
                name,
                count,
                f"{info['articles']:,}",
                f"{info['links']:,}",
                beside_published(plain, their_plain),
                beside_published(graph, their_graph),
                beside_published(graph - plain, their_graph - their_plain, "+"),
            ]

    def protocol(self) -> None:
        """The ESA paper's table 6: a corpus of the top n articles for each test word, without and with the graph."""
        harness.print_table(["Test set", "n", "Articles", "Links", "esa", "esa-graph", "Gain"], self.small_corpora())

    def spaces(self) -> None:
        """Every word space on the whole corpus."""
        presets = {
            "esa": ["esa", "esa-graph", "nesa"],
            "pucci": ["llr"],
            "default": ["ri", "esa", "esa-graph", "nesa", "dense", "retrofit"],
        }
        rows = []
        for preset, spaces in presets.items():
            store = self.store() if preset == "default" else self.store("--preset", preset)
            for space in spaces:
                sets = [*harness.SIMILARITY_SETS, EVAL / "documents" / "lee50.pairs.tsv"]
                *pairs, documents = (row["score"] for row in evaluate(store, *sets, "--space", space))
                rows.append([space, preset, *pairs, mean(pairs), documents])
        harness.print_table(["Space", "Preset", "MEN", "WS-353", "RG-65", "SimLex", "Mean", "Lee-50"], rows)

    def tasks(self) -> None:
        """The ESA paper's other tasks, on vectors from the corpus. Analogies need the inflected forms."""
        rows = []
        for space in ("dense", "retrofit"):
            (sentiment,) = evaluate(self.store(), EVAL / "sentiment" / "sst2.test.tsv", "--space", space)
            (analogies,) = evaluate(self.store("--lemmas", "none"), ANALOGIES, "--space", space)
            rows.append([space, sentiment["score"], analogies["syntactic"], analogies["semantic"]])
        harness.print_table(["Space", "SST-2", "SYN-REL", "Semantic analogies"], rows)

    def substitution(self) -> None:
        measures = ["best", "best_mode", "oot", "oot_mode", "gap"]
        stores = {"pucci": self.store("--preset", "pucci"), "ranked": self.store()}
        scores = {method: evaluate(store, SEMEVAL, "--method", method)[0] for method, store in stores.items()}
        harness.print_table(["Method", *measures], [[name, *map(row.get, measures)] for name, row in scores.items()])


def main() -> None:
    tables = ["retrofitting", "protocol", "spaces", "tasks", "substitution"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=harness.corpus, default="wikispeedia", help="a name or JSON Lines")
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    options = parser.parse_args()
    with harness.scratch() as folder:
        experiments = Experiments(options.corpus, folder)
        for table in options.tables:
            getattr(experiments, table)()


if __name__ == "__main__":
    main()
