#!/usr/bin/env python3
"""A newer dump into an old store: the time when 1% has changed, and the size once all has changed ten times."""

import argparse
import random
import shutil
from pathlib import Path
from statistics import median
from typing import Any

import harness

Article = dict[str, Any]
REPLACEMENTS = 10


def edited(article: Article, version: int) -> Article:
    return article | {"text": f"{article['text']}\nThis is edition e{version}."}


def with_changes(articles: list[Article]) -> list[Article]:
    """Of the hundredth that changes, a tenth is gone."""
    chosen = random.Random(1).sample(range(len(articles)), len(articles) // 100)
    changed, gone = set(chosen), set(chosen[::10])
    return [edited(each, 1) if at in changed else each for at, each in enumerate(articles) if at not in gone]


def require_same(store: Path, fresh: Path) -> None:
    harness.freshet("check", store)
    fingerprints = {harness.freshet("info", each, "--json").json()["fingerprint"] for each in (store, fresh)}
    harness.require(len(fingerprints) == 1, "the refreshed store differs from a fresh one")


def time_refresh(folder: Path, articles: list[Article], repeats: int) -> None:
    old, new, store = folder / "old.jsonl", folder / "new.jsonl", folder / "store"
    harness.write_articles(old, articles)
    harness.write_articles(new, with_changes(articles))
    turns = []
    for _ in range(repeats):
        shutil.rmtree(store, ignore_errors=True)
        turns.append([harness.freshet("ingest", store, dump, "--prune").seconds for dump in (old, new)])
    harness.freshet("ingest", folder / "fresh", new)
    require_same(store, folder / "fresh")
    first, second = map(median, zip(*turns, strict=True))
    rows = [["The first", f"{first:.2f}", 100.0], ["1% changed, with --prune", f"{second:.2f}", 100 * second / first]]
    harness.print_table(["Ingest", "Seconds", "%"], rows)


def megabytes(store: Path) -> float:
    return sum(file.stat().st_size for file in store.iterdir()) / 1e6


def measure_replacing(folder: Path, articles: list[Article]) -> None:
    dump, store, fresh = folder / "dump.jsonl", folder / "store", folder / "fresh"
    sizes = []
    for version in range(REPLACEMENTS + 1):
        harness.write_articles(dump, [edited(article, version) for article in articles])
        harness.freshet("ingest", store, dump)
        sizes.append(megabytes(store))
    harness.freshet("ingest", fresh, dump)
    require_same(store, fresh)
    named = {"Fresh": megabytes(fresh), f"Replaced {REPLACEMENTS} times": sizes[-1], "Largest between": max(sizes)}
    rows = [[name, size, f"{size / named['Fresh']:.2f}"] for name, size in named.items()]
    harness.print_table(["Store", "MB", "Times fresh"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=harness.corpus, default="simplewiki", help="a name or JSON Lines")
    parser.add_argument("--repeats", type=int, default=3, help="of which the median counts")
    options = parser.parse_args()
    articles = list(harness.articles(options.corpus))
    with harness.scratch() as folder:
        time_refresh(folder, articles, options.repeats)
    with harness.scratch() as folder:
        measure_replacing(folder, articles)


if __name__ == "__main__":
    main()
