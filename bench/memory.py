#!/usr/bin/env python3
"""Ingests real articles and three extreme inputs under --memory, and fails if the anonymous memory passes it.

Only the giant article may be refused, with status 1 and the setting that it needs.
"""

import argparse
import itertools
import random
import string
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import harness

Record = dict[str, Any]

MIB = 1 << 20


def real_articles(corpus: Path, count: int) -> Iterator[Record]:
    """The corpus, and copies of it under other ids and titles until there are that many."""
    records = list(harness.articles(corpus))
    for number, record in zip(range(count), itertools.cycle(records)):
        copy = number // len(records)
        yield {**record, "id": number + 1, "title": record["title"] + (f" ({copy})" if copy else "")}


def giant_article(corpus: Path) -> Iterator[Record]:
    texts = itertools.cycle(record["text"].encode() + b"\n" for record in harness.articles(corpus))
    text = bytearray()
    while len(text) < 63 * MIB:
        text += next(texts)
    yield {"id": 1, "title": "Giant", "text": text[: 63 * MIB].decode(errors="ignore")}


def distinct_words(count: int) -> Iterator[Record]:
    words = ("q" + "".join(letters) + "x" for letters in itertools.product(string.ascii_lowercase, repeat=5))
    for number in range(count // 100):
        yield {"id": number + 1, "title": f"Words {number}", "text": " ".join(itertools.islice(words, 100))}


def hub(links: int) -> Iterator[Record]:
    chance = random.Random(0)
    words = ["otter", "river", "salmon", "stone", "willow", "heron", "bridge", "meadow"]
    yield {"id": 1, "title": "Hub", "text": "A list of pages.", "links_out": [f"Page {n}" for n in range(links)]}
    for number in range(links):
        yield {"id": number + 2, "title": f"Page {number}", "text": " ".join(chance.choices(words, k=3))}


def measure(name: str, records: Iterable[Record], mib: int) -> tuple[list[object], bool]:
    """A row of the table, and whether the run kept its promise."""
    with harness.scratch() as folder, tempfile.TemporaryFile("w+") as errors:
        source, store = folder / "input.jsonl", folder / "store"
        harness.write_articles(source, records)
        start = time.perf_counter()
        writer = subprocess.Popen([harness.FRESHET, "ingest", store, source, f"--memory={mib}M"], stderr=errors)
        peak = harness.peak_anonymous_bytes(writer) / MIB
        seconds = time.perf_counter() - start
        errors.seek(0)
        said = errors.read()
        if writer.returncode == 0:
            info = harness.freshet("info", store, "--json").json()
            with source.open("rb") as lines:
                harness.require(info["articles"] == sum(1 for _ in lines), f"{name}: articles are missing\n{said}")
        else:
            may_refuse = name == "giant" and writer.returncode == 1 and "--memory" in said
            harness.require(may_refuse, f"{name}: the ingest exited with {writer.returncode}\n{said}")
    return [name, mib, peak, seconds, "stored" if writer.returncode == 0 else "refused"], peak <= mib


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=harness.corpus, default="simplewiki", help="a name or JSON Lines")
    parser.add_argument("--articles", type=int, default=258_000, help="real ones")
    parser.add_argument("--only", nargs="+", default=[], help="the names of some runs")
    options = parser.parse_args()
    runs: dict[str, tuple[Callable[[], Iterable[Record]], int]] = {
        "real-128": (lambda: real_articles(options.corpus, options.articles), 128),
        "real-256": (lambda: real_articles(options.corpus, options.articles), 256),
        "giant": (lambda: giant_article(options.corpus), 128),
        "words": (lambda: distinct_words(2_000_000), 128),
        "hub": (lambda: hub(1_000_000), 128),
    }
    harness.require(set(options.only) <= set(runs), f"the runs are {', '.join(runs)}")
    results = [measure(name, runs[name][0](), runs[name][1]) for name in options.only or runs]
    harness.print_table(["Run", "--memory MiB", "Peak MiB", "Seconds", "Outcome"], (row for row, _ in results))
    harness.require(all(held for _, held in results), "an ingest went past --memory")


if __name__ == "__main__":
    main()
