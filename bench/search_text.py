#!/usr/bin/env python3
"""Measures `search` beside Lucene: nDCG@10 on test collections, finding titles, and the time of a query on one core.

Times are processor time. freshet's are of the whole command, from its start to the last line of JSON. Lucene's are of
its warm searches alone, without its start, its compiler, reading the titles or printing.
"""

import argparse
import json
import math
import os
import random
import re
import string
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import mean, median
from typing import Any

import harness

JARS = [f"/usr/share/maven-repo/org/apache/lucene/lucene-{jar}/8.x/*" for jar in ("core", "analyzers-common")]
LUCENE = ["java", "-XX:+UseSerialGC", "-cp", ":".join(JARS), str(harness.PEERS / "LuceneSearch.java")]
QUESTIONS = harness.SHARED / "eval" / "passages" / "nq.jsonl"
NO_SNIPPETS = ["--passage-words", "0"]
WORDS_PER_ARTICLE = 60
REPEATS = 20
Answers = list[list[dict[str, Any]]]


def one_line(text: object) -> str:
    return " ".join(str(text).split())


class Engines:
    """One corpus in a store and in a Lucene index. Either is made unless the folder has it already."""

    def __init__(self, corpus: Path, name: str, folder: Path) -> None:
        self.store, self.index, self.file = folder / name, folder / f"{name}.lucene", folder / "lines.txt"
        if not self.store.exists():
            harness.freshet("ingest", self.store, corpus)
        if not self.index.exists():
            records = ([each.get(key, "") for key in ("id", "title", "text")] for each in harness.articles(corpus))
            self.lucene("index", ("\t".join(map(one_line, record)) for record in records))

    def ours(self, queries: Sequence[str], *options: str) -> tuple[float, Answers]:
        """The microseconds of a query, and the answers."""
        run = harness.freshet("search", self.store, "--queries", self.saved(map(one_line, queries)), "--json", *options)
        return 1e6 * run.cpu_seconds / len(queries), [row["results"] for row in run.json_lines()]

    def theirs(self, queries: Sequence[str]) -> tuple[float, Answers]:
        seconds, *lines = self.lucene("search", map(one_line, queries)).splitlines()
        rows = [line.split("\t") for line in lines]
        answers = [[{"id": row[i - 1], "title": row[i]} for i in range(1, len(row), 2)] for row in rows]
        return 1e6 * float(seconds) / len(queries), answers

    def lucene(self, action: str, lines: Iterable[str]) -> str:
        with self.saved(lines).open("rb") as file:
            return harness.run(*LUCENE, action, self.index, stdin=file).output

    def saved(self, lines: Iterable[str]) -> Path:
        with self.file.open("w", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in lines)
        return self.file


def ndcg(results: list[dict[str, Any]], gains: dict[str, int]) -> float:
    def discounted(values: Sequence[int]) -> float:
        return sum(value / math.log2(rank + 2) for rank, value in enumerate(values[:10]))

    found = [gains.get(str(result["id"]), 0) for result in results]
    return discounted(found) / discounted(sorted(gains.values(), reverse=True))


def score_collection(collection: Path, folder: Path) -> list[object]:
    engines = Engines(collection / "corpus.jsonl", collection.name, folder)
    gains: dict[str, dict[str, int]] = defaultdict(dict)
    for line in (collection / "qrels.tsv").read_text(encoding="utf-8").splitlines():
        query, document, grade = line.split("\t")
        gains[query][document] = int(grade)
    topics = [topic for topic in harness.articles(collection / "queries.jsonl") if topic["id"] in gains]
    texts = [topic["text"] for topic in topics]
    ours, with_operators, theirs = (
        100 * mean(ndcg(results, gains[topic["id"]]) for topic, results in zip(topics, answers, strict=True))
        for _, answers in (engines.ours(texts, "--plain"), engines.ours(texts), engines.theirs(texts))
    )
    evaluated = harness.freshet("eval", engines.store, collection, "--json").json()["score"]
    harness.require(abs(evaluated - ours) < 0.05, f"eval gives {evaluated} on {collection.name}, and this {ours}")
    return [collection.name, ours, with_operators, theirs]


def mistyped(title: str, rng: random.Random) -> str:
    place = rng.choice([place for place, letter in enumerate(title) if letter.isalpha()])
    return title[:place] + rng.choice(string.ascii_lowercase.replace(title[place], "")) + title[place + 1 :]


def found_first(titles: Sequence[str], answers: Answers) -> float:
    firsts = [results[0]["title"].lower() if results else None for results in answers]
    return 100 * mean(first == title for title, first in zip(titles, firsts, strict=True))


def run_of_words(text: str, rng: random.Random) -> str:
    words, length = re.findall(r"\w+", text), rng.randint(2, 8)
    start = rng.randrange(max(1, len(words) - length))
    return " ".join(words[start : start + length]) or "nothing"


def sample_articles(corpus: Path, count: int, rng: random.Random) -> list[Any]:
    with harness.decompressed(corpus) as lines:
        keyed = sorted((rng.random(), number) for number, _ in enumerate(lines))
    chosen = {number for _, number in keyed[: 2 * count]}
    with harness.decompressed(corpus) as lines:
        records = [json.loads(line) for number, line in enumerate(lines) if number in chosen]
    articles = [record for record in records if record.get("text") and record.get("title")]
    return rng.sample(articles, min(count, len(articles)))


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    yield
    os.sched_setaffinity(0, cores)


def compare_on_corpus(corpus: Path, count: int, folder: Path) -> None:
    engines, rng = Engines(corpus, corpus.name.split(".")[0], folder), random.Random(1)
    articles = sample_articles(corpus, count, rng)
    titles = [article["title"].lower() for article in articles]
    long_titles = [title for title in titles if sum(map(str.isalpha, title)) > 8]
    kinds = {
        "Natural Questions": ([question["text"] for question in harness.articles(QUESTIONS)][:count], []),
        "Titles in lower case": (titles, titles),
        "Long titles with a wrong letter": ([mistyped(title, rng) for title in long_titles], long_titles),
        "Runs of 2 to 8 words": ([run_of_words(article["text"], rng) for article in articles], []),
    }
    rows = []
    with one_core():
        for kind, (queries, wanted) in kinds.items():
            (time, ours), (peer_time, theirs) = engines.ours(queries, *NO_SNIPPETS), engines.theirs(queries)
            time_with_snippets, shown = engines.ours(queries)
            snippets = [result["snippet"] for results in shown for result in results]
            harness.require(mean(map(bool, snippets)) > 0.9, f"{kind}: many results have no snippet")
            harness.require(any(theirs), f"{kind}: Lucene finds nothing")
            firsts = [found_first(wanted, answers) if wanted else None for answers in (ours, theirs)]
            rows.append([kind, time, peer_time, f"{time / peer_time:.2f}", time_with_snippets, *firsts])
    header = [corpus.name, "A query, µs", "Lucene's", "Ratio", "With snippets", "First %", "Lucene's"]
    harness.print_table(header, rows)


def time_common_words(articles: int, folder: Path) -> None:
    store = folder / "generated"
    command = [str(harness.FRESHET.with_name("generate-corpus")), str(articles), str(articles * WORDS_PER_ARTICLE)]
    if not store.exists():
        with subprocess.Popen(command, stdout=subprocess.PIPE) as generator:
            harness.freshet("ingest", store, "-", stdin=generator.stdout)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as generator:
        assert generator.stdout
        texts = [json.loads(line)["text"] for line in islice(generator.stdout, 2000)]
        generator.kill()
    counts = Counter(word for text in texts for word in re.findall(r"\w+", text.lower()))
    common = [word for word, _ in counts.most_common(200)]
    content = [word for word in common if is_content_word(store, word)]
    queries = {f"The {count} commonest content words": content[:count] for count in (1, 3, 10)}
    rows = []
    for name, words in (queries | {"The 3 commonest stop words": [w for w in common if w not in content][:3]}).items():
        runs = [harness.freshet("search", store, " ".join(words), "--json") for _ in range(9)]
        harness.require(len(runs[0].json()["results"]) == 10, f"{name} find fewer than ten articles")
        (folder / "queries.txt").write_text((" ".join(words) + "\n") * REPEATS, encoding="utf-8")
        with one_core():
            batch = harness.freshet("search", store, "--queries", folder / "queries.txt", "--json")
        rows.append([name, 1000 * batch.cpu_seconds / REPEATS, 1000 * median(run.cpu_seconds for run in runs)])
    harness.print_table([f"{articles:,} generated articles", "In a batch, ms", "A whole command, ms"], rows)


def is_content_word(store: Path, word: str) -> bool:
    """Stop words have no vector."""
    return subprocess.run([harness.FRESHET, "vector", store, word], capture_output=True).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", type=harness.corpus, help="names or JSON Lines; simplewiki by default")
    parser.add_argument("--collections", nargs="*", default=["cranfield", "squad"], help="of ../shared/eval/search")
    parser.add_argument("--queries", type=int, default=2000, help="of each kind, at most; 0 leaves the corpora out")
    parser.add_argument("--articles", type=int, default=1_000_000, help="to generate; 0 leaves that part out")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the stores and indexes for the next run")
    options = parser.parse_args()
    with harness.scratch() as scratch:
        folder = options.keep or scratch
        folder.mkdir(exist_ok=True)
        if options.collections:
            rows = [score_collection(harness.SHARED / "eval" / "search" / name, folder) for name in options.collections]
            harness.print_table(["nDCG@10", "freshet", "Without --plain", "Lucene"], rows)
        for corpus in (options.corpora or [harness.corpus("simplewiki")]) if options.queries else []:
            compare_on_corpus(corpus, options.queries, folder)
        if options.articles:
            time_common_words(options.articles, folder)


if __name__ == "__main__":
    main()
