#!/usr/bin/env python3
"""Times every command through the command line, HTTP and Python, and measures the recall of `neighbors`.

A command's time is of a fresh process. HTTP and Python ask an open store, about another word each time. Run it with a
Python that has the module.
"""

import argparse
import http.client
import itertools
import json
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import freshet
import harness
from harness import SHARED, Word, require
from live_edits import serving

COMMON_WORDS = 1500
EMBEDDED_TEXTS = 2000
SENTENCE = re.compile(r"[A-Z][^.\n]{40,200}\.")
INTERFACES = ("Command", "HTTP", "Python")
TEST_SETS = {
    "word pairs": SHARED / "eval" / "similarity" / "men.tsv",
    "analogies": SHARED / "eval" / "analogy" / "questions-words.txt",
    "sentiment": SHARED / "eval" / "sentiment" / "sst2.test.tsv",
    "substitution": SHARED / "eval" / "substitution" / "semeval2007.trial.jsonl",
}
LEXICON = SHARED / "eval" / "lexicons" / "ppdb-xl.txt.gz"


@dataclass
class Times:
    """The seconds of each run, by row of the summary, command and interface."""

    runs: dict[str, dict[str, dict[str, list[float]]]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, row: str, command: str, interface: str, work: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        answer = work()
        self.runs[row].setdefault(command, defaultdict(list))[interface].append(time.perf_counter() - start)
        return answer

    def medians(self, each: bool) -> dict[str, list[float | None]]:
        """By interface. Unless it is of `each` command, a row has its slowest."""
        rows: dict[str, list[dict[str, list[float]]]] = defaultdict(list)
        for row, commands in self.runs.items():
            for command, runs in commands.items():
                rows[command if each else row].append(runs)
        return {
            row: [max((median(runs[way]) for runs in group if way in runs), default=None) for way in INTERFACES]
            for row, group in rows.items()
        }


@dataclass(frozen=True)
class Question:
    name: str
    positional: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, str | bool] = field(default_factory=dict)
    about: str = ""

    def label(self) -> str:
        options = [f"--{name} {value}" if name == "space" else f"--{name}" for name, value in self.options.items()]
        return " ".join([self.name, *options]) + self.about

    def command_line(self, store: Path) -> list[Word]:
        options = [f"--{name}" if value is True else f"--{name}={value}" for name, value in self.options.items()]
        return [self.name, store, *self.positional.values(), *options, "--json"]


def questions(store: freshet.Snapshot, word: str) -> dict[str, list[Question]]:
    """By row of the summary."""
    title = {"title": store.search(word)[0].title}
    near, other = (result.word for result in store.neighbors(word, 2, no_phrases=True))
    one, text, sentence = {"word": word}, {"text": f"{word} {near}"}, {"text": f"They saw the [{word}] from far away."}
    return {
        "`info`, `word`, `tags`, `show`, `vector` or `similarity`": [
            Question("info"),
            Question("word", one),
            Question("tags"),
            Question("show", title),
            Question("vector", one),
            Question("similarity", {"a": word, "b": near}),
        ],
        "`neighbors` or `analogy`": [
            Question("neighbors", one),
            Question("analogy", {"a": near, "b": word, "c": other}),
        ],
        "`neighbors` of a phrase, or with `--guess`": [
            Question("neighbors", {"word": f"the {word}"}, about=", of a phrase"),
            Question("neighbors", {"word": word + "qu"}, {"guess": True}),
        ],
        "`neighbors` in `ri`": [Question("neighbors", one, {"space": "ri"})],
        "`neighbors` in `esa`, `esa-graph` or `nesa`": [
            Question("neighbors", one, {"space": space}) for space in ("esa", "esa-graph", "nesa")
        ],
        "`related`, `concepts` or `search`": [
            Question("related", title),
            Question("related", options=text),
            Question("concepts", text),
            Question("search", text),
        ],
        "`related` in `tfidf`": [Question("related", title, {"space": "tfidf"})],
        "`substitute`, or `neighbors --text`": [
            Question("substitute", sentence),
            Question("neighbors", options=sentence),
            Question("vector", options=sentence),
        ],
        "`senses`": [Question("senses", one)],
    }


def request(connection: http.client.HTTPConnection, method: str, route: str, body: object = None) -> Any:
    connection.request(method, route, None if body is None else json.dumps(body), {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    require(response.status == 200, f"{route} answered {answer!r}")
    return json.loads(answer)


def time_questions(store: Path, words: Sequence[str], connection: http.client.HTTPConnection) -> Times:
    times, snapshot = Times(), freshet.open(store)
    for word in words:
        # From a snapshot of their own, so that choosing them fills no cache of the one that is timed.
        for row, group in questions(freshet.open(store), word).items():
            for question in group:
                timed, parameters = (
                    partial(times.add, row, question.label()),
                    {**question.positional, **question.options},
                )
                printed = timed("Command", partial(harness.freshet, *question.command_line(store))).json()
                served = timed("HTTP", partial(request, connection, "POST", f"/v1/{question.name}", parameters))
                returned = timed("Python", partial(getattr(snapshot, question.name), **parameters))
                require(printed.items() <= served.items(), f"{question.label()} has another answer over HTTP")
                if "results" in printed:
                    require(names(printed["results"]), f"{question.label()} has no answer")
                    require(names(returned) == names(printed["results"]), f"{question.label()} differs in Python")
    return times


def names(results: Iterable[Mapping[str, Any]]) -> list[str]:
    return [result.get("word") or result["title"] for result in results]


def sentences(store: freshet.Snapshot) -> Iterator[str]:
    for title in store.article_vectors(titles=True)[0]:
        if not title.startswith(("id:", "title:")):
            yield from SENTENCE.findall(store.show(title).text)


def time_embedding(store: Path, connection: http.client.HTTPConnection, times: Times) -> None:
    snapshot, items = freshet.open(store), store.with_name("items.jsonl")
    texts = list(itertools.islice(sentences(snapshot), EMBEDDED_TEXTS))
    harness.write_articles(items, ({"text": text} for text in texts))
    timed = partial(times.add, f"Embedding {EMBEDDED_TEXTS:,} sentences", "embed")
    body = {"model": "freshet-dense", "input": texts, "encoding_format": "base64"}
    printed = timed("Command", lambda: harness.freshet("vector", store, "--items", items, "--space=dense", "--json"))
    served = timed("HTTP", lambda: request(connection, "POST", "/v1/embeddings", body))
    returned = timed("Python", lambda: snapshot.embed(texts))
    require(len(served["data"]) == len(texts), "the server left out some texts")
    require(returned[-1] @ printed.json_lines()[-1]["vector"] > 0.999, "embed and vector disagree")


def time_reading(store: Path, times: Times) -> None:
    def both(row: str, name: str, command: Sequence[Word], call: Callable[[], object]) -> None:
        times.add(row, name, "Command", lambda: harness.freshet(*command))
        times.add(row, name, "Python", call)

    snapshot = freshet.open(store)
    exports: dict[Any, str] = {"words": "vec", "articles": "npy", "graph": "tsv", "tokens": "txt", "synonyms": "txt"}
    for what, extension in exports.items():
        ours, theirs = (store.with_name(f"{what}-{way}.{extension}") for way in ("command", "python"))
        row = f"`export {what}`" if what in ("tokens", "synonyms") else "`export` of vectors or links"
        both(row, f"export {what}", ["export", store, what, "-o", ours], partial(snapshot.export, what, theirs))
        require(ours.read_bytes() == theirs.read_bytes(), f"the exports of {what} differ")
        ours.unlink()
        theirs.unlink()
    for task, path in TEST_SETS.items():
        both(
            "`eval` of one test set",
            f"eval of {task}",
            ["eval", store, path],
            partial(freshet.evaluate, snapshot, path),
        )
    both("`check`", "check", ["check", store], snapshot.check)
    merged = store.with_name("merged")
    both("`merge` of one store", "merge", ["merge", merged / "a", store], partial(freshet.merge, merged / "b", store))
    require(freshet.open(merged / "b").info().fingerprint == snapshot.info().fingerprint, "merge changed the records")
    shutil.rmtree(merged)


def time_writing(store: Path, times: Times) -> None:
    """Each interface edits its own copy alike."""
    article = {"id": "bench", "title": "Bench", "text": "A bench is a long seat by a river."}
    edit, links = store.with_name("edit.jsonl"), store.with_name("links.tsv")
    harness.write_articles(edit, [article])
    freshet.open(store).export("graph", links)
    copies = {way: shutil.copytree(store, store.with_name(way)) for way in INTERFACES}
    edits, lexicons, copy = "An edit or a removal", "`lexicon add` of PPDB, or its removal", copies["Command"]

    with serving(copies["HTTP"]) as server, closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        times.add(edits, "an edit", "HTTP", lambda: request(connection, "POST", "/v1/articles", article))
        times.add(edits, "remove", "HTTP", lambda: request(connection, "DELETE", "/v1/articles/bench"))
    with freshet.Writer(copies["Python"]) as writer:
        steps: list[tuple[str, str, list[Word], Callable[[], object]]] = [
            (edits, "an edit", ["ingest", copy, edit], lambda: writer.put_all([article])),
            (edits, "remove", ["remove", copy, "--id", "bench"], lambda: writer.remove(id="bench")),
            ("`links`", "links", ["links", copy, links], lambda: writer.add_links(links)),
            (lexicons, "lexicon add", ["lexicon", "add", copy, LEXICON], lambda: writer.add_lexicon(LEXICON)),
            (lexicons, "lexicon remove", ["lexicon", "remove", copy, LEXICON], lambda: writer.remove_lexicon(LEXICON)),
            ("`settle`", "settle", ["settle", copy], writer.settle),
        ]

        def published(change: Callable[[], object]) -> None:
            change()
            writer.publish()

        for row, name, command, change in steps:
            times.add(row, name, "Command", partial(harness.freshet, *command))
            times.add(row, name, "Python", partial(published, change))
    ends = {freshet.open(copies[way]).info().fingerprint for way in ("Command", "Python")}
    require(len(ends) == 1, "the same changes gave different stores")
    for each in copies.values():
        shutil.rmtree(each)


def recall(store: freshet.Snapshot, space: str, count: int) -> float:
    """Of ten neighbours, for that many of the 1,500 commonest words, evenly spread."""
    words = store.common_words(COMMON_WORDS)
    asked = [words[len(words) * i // count] for i in range(count)]
    found, exact = (
        [{each["word"] for each in row["results"]} for row in store.batch("neighbors", asked, space=space, exact=exact)]
        for exact in (False, True)
    )
    return mean(len(some & best) / len(best) for some, best in zip(found, exact, strict=True))


def print_times(unit: str, per_second: int, by_store: Mapping[str, Times], each: bool) -> None:
    def cell(seconds: float | None) -> str | None:
        return None if seconds is None else f"{float(f'{seconds * per_second:.2g}'):g}"  # Two digits.

    header = [f"`{name}`: {way}" if way == INTERFACES[0] else way for name in by_store for way in INTERFACES]
    tables = [times.medians(each) for times in by_store.values()]
    rows = [[row, *(cell(seconds) for table in tables for seconds in table[row])] for row in tables[0]]
    harness.print_table([unit, *header], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=harness.corpus, help="names or files: a small and a large one")
    words = ["river", "music", "government", "star", "bridge", "language", "horse"]
    parser.add_argument("--words", nargs="+", default=words, help="to ask about; the median time counts")
    parser.add_argument("--queries", type=int, default=COMMON_WORDS, help="for the recall, and a fifteenth in ri")
    parser.add_argument("--each", action="store_true", help="give each command a row, and not the slowest of a kind")
    options = parser.parse_args()
    counts = {"retrofit": options.queries, "dense": options.queries, "ri": options.queries // 15 + 1}
    asked, jobs, recalls = {}, {}, []
    for corpus in options.corpora:
        name = corpus.name.split(".")[0]
        with harness.scratch() as folder:
            store, jobs[name] = folder / "store", Times()
            harness.freshet("ingest", store, corpus)
            with serving(store) as server, closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
                asked[name] = time_questions(store, options.words, connection)
                time_embedding(store, connection, jobs[name])
            time_reading(store, jobs[name])
            time_writing(store, jobs[name])
            recalls.append([name, *(f"{recall(freshet.open(store), space, n):.3f}" for space, n in counts.items())])
    print_times("Milliseconds", 1000, asked, options.each)
    print_times("Seconds", 1, jobs, options.each)
    harness.print_table(["Recall@10 of `neighbors`", *counts], recalls)


if __name__ == "__main__":
    main()
