#!/usr/bin/env python3
"""Times freshet beside its peers on the same text and threads, and scores them all.

freshet's time is the whole ingest, from the corpus as it is to a settled store on disk. A peer's is its training
alone, on text that is already split into words. Peers have 300 dimensions and otherwise their own defaults.
"""

import argparse
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

import harness
from categories import read_categories, shared_category_percent

FULL_EPOCHS = 5
PEERS = {
    "skipgram": "gensim skip-gram",
    "skipgram-lemmas": "gensim skip-gram, lemmas",
    "cbow": "gensim CBOW",
    "cbow-lemmas": "gensim CBOW, lemmas",
    "fasttext": "fastText skip-gram",
    "subwords": "fastText with subwords",
    "lsi-lemmas": "gensim TF-IDF and LSI, lemmas",
}
#: The four that freshet's constants were chosen on, and two that nothing was.
SETS = [*harness.SIMILARITY_SETS, *sorted((harness.SHARED / "eval" / "report-only").glob("*.tsv"))]
TUNED = len(harness.SIMILARITY_SETS)
WORD = re.compile(r"[^\W_]+")


@dataclass
class Result:
    name: str
    seconds: float
    peak_mib: float
    similarity: list[float] = field(default_factory=list)
    related: float | None = None
    scale: float = 1  # From the measured time to that of the full job.
    note: str = ""


def scores(source: Path, *options: harness.Word, sets: Sequence[Path] = SETS) -> list[float]:
    return [row["score"] for row in harness.freshet("eval", source, *sets, *options, "--json").json_lines()]


class Comparison:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.store = folder / "store"
        labels = options.corpus.with_name(options.corpus.name.split(".")[0] + ".categories.tsv")
        self.categories = read_categories(labels) if labels.exists() else None
        self.texts: dict[bool, tuple[Path, float]] = {}
        self.versions = ""

    def ingest(self, threads: int, *programs: Path) -> list[harness.Run]:
        """Each program's median run. They take turns, and the last one's store stays."""
        runs: dict[Path, list[harness.Run]] = {program: [] for program in programs}
        for _ in range(self.options.repeats):
            for program in programs:
                shutil.rmtree(self.store, ignore_errors=True)
                os.sync()
                runs[program].append(
                    harness.run(program, "ingest", self.store, self.options.corpus, "--threads", threads)
                )
        return [sorted(each, key=lambda run: run.seconds)[len(each) // 2] for each in runs.values()]

    def freshet(self) -> list[Result]:
        alone = self.ingest(1, harness.FRESHET)[0] if self.options.scaling else None
        *others, run = self.ingest(self.options.threads, *self.options.beside, harness.FRESHET)
        harness.freshet("check", self.store)
        results = [
            Result(
                f"freshet {words}",
                run.seconds,
                run.peak_mib,
                scores(self.store, "--space", words),
                self.related_in_store(articles),
            )
            for words, articles in (("retrofit", "graph"), ("dense", "dense"))
        ]
        if alone:
            note = f"{self.options.threads} threads are {alone.seconds / run.seconds:.2f} times as fast"
            results.append(Result("freshet, one thread", alone.seconds, alone.peak_mib, note=note))
        return results + [
            Result(str(program), other.seconds, other.peak_mib)
            for program, other in zip(self.options.beside, others, strict=True)
        ]

    def floor(self) -> Result:
        run = harness.run(harness.FRESHET.with_name("read-corpus"), self.options.corpus, self.options.threads)
        return Result("floor: decompress and parse", run.seconds, run.peak_mib)

    def related_in_store(self, space: str) -> float | None:
        if not self.categories:
            return None
        titles = self.folder / "titles.txt"
        titles.write_text("".join(f"{title}\n" for title in self.categories), encoding="utf-8")
        answers = harness.freshet("related", self.store, "--titles", titles, "--space", space, "--json").json_lines()
        related = [[result["title"] for result in answer["results"]] for answer in answers]
        return shared_category_percent(self.categories, dict(zip(self.categories, related, strict=True)))

    def related_by_lsi(self, nearest: Path) -> float | None:
        if not self.categories or self.options.share < 1:
            return None
        titles = [article["title"] for article in harness.articles(self.options.corpus)]
        lines = zip(titles, json.loads(nearest.read_text()), strict=True)
        return shared_category_percent(self.categories, {title: [titles[i] for i in near] for title, near in lines})

    def text(self, lemmas: bool) -> tuple[Path, float]:
        """One article a line, spread evenly over the corpus, and the share of the corpus's text that they are."""
        if lemmas in self.texts:
            return self.texts[lemmas]
        path, step = self.folder / f"text-{lemmas}.txt", round(1 / self.options.share)
        taken = total = 0
        with path.open("w", encoding="utf-8") as output:
            for number, text in enumerate(self.lemma_lines() if lemmas else self.article_texts()):
                total += len(text)
                if number % step == 0:
                    taken += len(text)
                    print(*(text.split() if lemmas else WORD.findall(text.lower())), file=output)
        return self.texts.setdefault(lemmas, (path, taken / total))

    def article_texts(self) -> Iterator[str]:
        return (article["text"] for article in harness.articles(self.options.corpus))

    def lemma_lines(self) -> Iterator[str]:
        harness.freshet("export", self.store, "tokens", "-o", self.folder / "tokens.txt")
        with (self.folder / "tokens.txt").open(encoding="utf-8") as lines:
            yield from lines

    def peer(self, choice: str) -> Result:
        name, _, count = choice.partition(":")
        method, _, lemmas = name.partition("-")
        epochs = FULL_EPOCHS if method == "lsi" else int(count or self.options.epochs)
        text, share = self.text(bool(lemmas))
        output, threads = self.folder / "peer.out", self.options.threads
        wanted = output if method != "lsi" or self.categories else ""
        run = harness.peer(harness.PEERS / "train.py", method, text, wanted, threads, epochs, lemmas, threads=threads)
        print(f"{choice}: {run.seconds:.0f} s", file=sys.stderr)
        self.versions = "gensim {gensim} on {blas}.".format(**run.json())
        result = Result(PEERS[name], run.json()["seconds"], run.peak_mib, scale=FULL_EPOCHS / epochs / share)
        if result.scale != 1:
            result.name += f", {epochs} epoch{'s' * (epochs > 1)}" * (epochs != FULL_EPOCHS)
            result.note = (
                f"time scaled up {result.scale:.1f} times, from {result.seconds:.1f} s on {share:.0%} of the text"
            )
        if method == "lsi":
            result.related = self.related_by_lsi(output)
        elif share == 1:
            result.similarity = scores(output) if not lemmas else self.scores_of_lemmas(output)
        return result

    def scores_of_lemmas(self, vectors: Path) -> list[float]:
        """Gives the peer the test words as the lemmas that it was trained on."""
        sets = [self.folder / path.name for path in SETS]
        for path, rewritten in zip(SETS, sets, strict=True):
            pairs = [line.split("\t") for line in path.read_text().splitlines()]
            lemma = self.lemmas_of(sorted({word for pair in pairs for word in pair[:2]}))
            rewritten.write_text("".join(f"{lemma[a]}\t{lemma[b]}\t{rating}\n" for a, b, rating in pairs))
        return scores(vectors, sets=sets)

    def lemmas_of(self, words: list[str]) -> dict[str, str]:
        """A lemma depends on the word alone, so a store with an article for each word tells it."""
        with harness.scratch() as folder:
            harness.write_articles(folder / "words.jsonl", ({"id": i, "text": word} for i, word in enumerate(words)))
            harness.freshet("ingest", folder / "store", folder / "words.jsonl")
            lines = harness.freshet("export", folder / "store", "tokens", "-o", "-").output.splitlines()
        return {word: lemma or word for word, lemma in zip(words, lines, strict=True)}


def report(results: list[Result]) -> None:
    rows = []
    for result in results:
        seconds = result.seconds * result.scale
        tuned, others = result.similarity[:TUNED], result.similarity[TUNED:]
        quality = [*tuned, mean(tuned), *others] if tuned else [None] * (len(SETS) + 1)
        ratio = f"{seconds / results[0].seconds:.2f}"
        rows.append([result.name, seconds, ratio, round(result.peak_mib), *quality, result.related])
    header = ["Method", "Seconds", "x freshet", "Peak MiB", "MEN", "WS-353", "RG-65", "SimLex", "Mean"]
    header += ["MTurk", "SimVerb", "Related %"]
    harness.print_table(header, rows)
    for result in results:
        if result.note:
            print(f"{result.name}: {result.note}.")


def plot(results: list[Result], options: argparse.Namespace, folder: Path) -> None:
    """Each point has the time that was measured for its quality, never a scaled one."""
    points = [[result.name, result.seconds, mean(result.similarity[:TUNED])] for result in results if result.similarity]
    title = f"{options.corpus.name.split('.')[0]}, {options.threads} threads"
    (folder / "points.json").write_text(json.dumps({"title": title, "points": points}))
    harness.peer(harness.PEERS / "plot.py", folder / "points.json", options.plot, threads=1)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=harness.corpus, default="wikispeedia", help="a name or JSON Lines")
    parser.add_argument(
        "--peers", nargs="*", default=["skipgram"], metavar="NAME[:EPOCHS]", help=f"all, or of {', '.join(PEERS)}"
    )
    parser.add_argument("--epochs", type=int, default=FULL_EPOCHS, help="that a peer runs; its time is scaled up to 5")
    parser.add_argument("--share", type=float, default=1, help="of the articles that peers read, for their time only")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="ingests, of which the median counts")
    parser.add_argument("--scaling", action="store_true", help="also time freshet on one thread")
    parser.add_argument("--beside", type=Path, nargs="*", default=[], metavar="PROGRAM", help="other builds to time")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw quality against time")
    options = parser.parse_args()
    options.peers = list(PEERS) if options.peers == ["all"] else options.peers
    if not all(choice.partition(":")[0] in PEERS for choice in options.peers) or not 0 < options.share <= 1:
        parser.error(f"the peers are {', '.join(PEERS)}, and the share is above 0 and at most 1")
    return options


def main() -> None:
    options = parse_options()
    with harness.scratch() as folder:
        comparison = Comparison(options, folder)
        results = [*comparison.freshet(), comparison.floor(), *map(comparison.peer, options.peers)]
        print(f"{options.corpus.name}, {options.threads} threads. {comparison.versions}\n")
        report(results)
        if options.plot:
            plot(results, options, folder)


if __name__ == "__main__":
    main()
