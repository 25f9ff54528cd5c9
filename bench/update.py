#!/usr/bin/env python3
"""Times the ingest of a few edited articles beside the first ingest, and checks that the edits show with no settle."""

import argparse
import random
import shutil
from pathlib import Path
from statistics import median
from typing import Any

import harness

# Each edit adds the sentence, whose first two words no corpus has.
WORD, TWIN = "glimmerwort", "flimmerwort"
ADDITION = f"\nThe {WORD} and the {TWIN} are flowers with yellow petals."


def edits_of(articles: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    """The first takes over the text of the second."""
    edits = [article | {"text": article["text"] + ADDITION} for article in random.Random(1).sample(articles, count)]
    edits[0]["text"] = edits[1]["text"]
    return edits


def require_visible(store: Path, edits: list[dict[str, Any]], basis: int) -> None:
    def ask(*question: harness.Word) -> Any:
        return harness.freshet(question[0], store, *question[1:], "--json").json()

    harness.require(ask("info")["basis"] == basis and not ask("info")["settled"], "the store was settled")
    harness.require(ask("word", WORD)["articles"] == len(edits), "`word` misses edits")
    harness.require(TWIN in [each["word"] for each in ask("neighbors", WORD)["results"]], "`neighbors` misses them")
    related = [each["id"] for each in ask("related", "--id", edits[0]["id"])["results"]]
    harness.require(edits[1]["id"] in related, "`related` misses an edit")
    harness.freshet("check", store)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=harness.corpus, default="simplewiki", help="a name or JSON Lines")
    parser.add_argument("--edits", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3, help="of which the median counts")
    options = parser.parse_args()
    edits = edits_of(list(harness.articles(options.corpus)), options.edits)
    first, second = [], []
    with harness.scratch() as folder:
        store = folder / "store"
        harness.write_articles(folder / "edits.jsonl", edits)
        for _ in range(options.repeats):
            shutil.rmtree(store, ignore_errors=True)
            first.append(harness.freshet("ingest", store, options.corpus).seconds)
            basis = harness.freshet("info", store, "--json").json()["basis"]
            second.append(harness.freshet("ingest", store, folder / "edits.jsonl").seconds)
        require_visible(store, edits, basis)
    times = {options.corpus.name: median(first), f"{options.edits} edited articles": median(second)}
    rows = [[name, f"{seconds:.3f}", 100 * seconds / median(first)] for name, seconds in times.items()]
    harness.print_table(["Ingest", "Seconds", "%"], rows)


if __name__ == "__main__":
    main()
