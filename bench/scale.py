#!/usr/bin/env python3
"""Ingests a generated corpus under a memory bound, and one a tenth of its size, and projects English Wikipedia.

It needs free space under $TMPDIR of about 20 bytes a word.
"""

import argparse
import math
import subprocess
import time
from dataclasses import dataclass

import harness

WIKIPEDIA_WORDS = 5e9
WIKIPEDIA_ARTICLES = 7_000_000
GIB = 1 << 30


@dataclass(frozen=True)
class Ingest:
    articles: int
    words: int
    links: int
    vocabulary: int
    seconds: float
    peak_anonymous: int  # Bytes.
    disk: int  # Bytes.


def ingest(articles: int, words: int, memory: int) -> Ingest:
    """Through a pipe, so the time includes what the generator takes from the same cores."""
    generate = [str(harness.FRESHET.with_name("generate-corpus")), str(articles), str(words)]
    with harness.scratch() as folder, subprocess.Popen(generate, stdout=subprocess.PIPE) as generator:
        store, start = folder / "store", time.perf_counter()
        writer = subprocess.Popen([harness.FRESHET, "ingest", store, "-", f"--memory={memory}"], stdin=generator.stdout)
        peak = harness.peak_anonymous_bytes(writer)
        seconds = time.perf_counter() - start
        harness.require(writer.returncode == 0, f"the ingest exited with {writer.returncode}")
        info = harness.freshet("info", store, "--json").json()
        harness.require(info["articles"] == articles and info["settled"], f"the store is not whole and settled: {info}")
        related = harness.freshet("related", store, "--id", 1, "--json").json()["results"]
        harness.require(related and related[0]["score"] > 0, "the first article has no related ones")
        return Ingest(articles, words, info["links"], info["words"], seconds, peak, info["bytes"])


def project(small: float, large: float, words: int) -> float:
    """Along the power law through the two sizes, but growing at least as fast as the corpus."""
    return float(large * (WIKIPEDIA_WORDS / words) ** max(1.0, math.log10(large / small)))


def report(small: Ingest, large: Ingest) -> None:
    header = ["Corpus", "Articles", "Words (M)", "Links (M)", "Vocabulary", "Seconds", "ns a word"]
    header += ["Anonymous GiB", "Disk GiB"]
    rows: list[list[object]] = [
        ["generated", f"{run.articles:,}", run.words / 1e6, run.links / 1e6, f"{run.vocabulary:,}", run.seconds]
        + [run.seconds / run.words * 1e9, run.peak_anonymous / GIB, run.disk / GIB]
        for run in (small, large)
    ]
    seconds = project(small.seconds, large.seconds, large.words)
    # Much of the memory is fixed, so only its growth is scaled.
    growth = max(0, large.peak_anonymous - small.peak_anonymous) / (large.words - small.words)
    memory = large.peak_anonymous + growth * (WIKIPEDIA_WORDS - large.words)
    disk = project(small.disk, large.disk, large.words)
    rows.append(
        ["English Wikipedia, projected", f"{WIKIPEDIA_ARTICLES:,}", WIKIPEDIA_WORDS / 1e6, None, None, seconds]
        + [seconds / WIKIPEDIA_WORDS * 1e9, memory / GIB, disk / GIB]
    )
    harness.print_table(header, rows)
    print(f"Time a word, against a tenth of the size: {large.seconds / small.seconds / 10:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--words", type=int, default=1_000_000_000)
    parser.add_argument("--articles", type=int, default=1_500_000)
    parser.add_argument("--memory-gib", type=float, default=6)
    arguments = parser.parse_args()

    memory = int(arguments.memory_gib * GIB)
    small = ingest(arguments.articles // 10, arguments.words // 10, memory)
    large = ingest(arguments.articles, arguments.words, memory)
    report(small, large)
    harness.require(max(small.peak_anonymous, large.peak_anonymous) <= memory, "the ingest went past --memory")


if __name__ == "__main__":
    main()
