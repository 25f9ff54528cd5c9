#!/usr/bin/env python3
"""Scores substitutes on SemEval-2007 and contextualised vectors on SCWS and RAW-C, and times both."""

import argparse
from pathlib import Path

from harness import FRESHET, SHARED, Word, changed_copy, corpus, freshet, print_table, require, run, scratch

TRIAL = SHARED / "eval" / "substitution" / "semeval2007.trial.jsonl"
CONTEXTS = [SHARED / "eval" / "context" / f"{name}.jsonl" for name in ("scws", "rawc")]
TEST = SHARED / "eval" / "substitution" / "semeval2007.test.jsonl"
PPDB = SHARED / "eval" / "lexicons" / "ppdb-xl.txt.gz"
MEASURES = ("best", "best_mode", "oot", "oot_mode", "gap")


def scores(store: Path, *options: Word) -> list[float]:
    result = freshet("eval", store, TEST, *options, "--json").json()
    require(result["repeated_guesses"] == 0, "repeated guesses inflate oot")
    return [float(result[measure]) for measure in MEASURES]


def print_costs(store: Path) -> None:
    rows = [list(row.values()) for row in run(FRESHET.with_name("time-substitution"), store, TRIAL).json_lines()]
    print_table(["Question", "Of", "Median, ms", "99th percentile, ms", "Processor time: median", "99th"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=corpus, default="wikispeedia")
    arguments = parser.parse_args()
    with scratch() as folder:
        default, pucci = folder / "default", folder / "pucci"
        freshet("ingest", default, arguments.corpus)
        with_ppdb = changed_copy(default, "ppdb", "add", PPDB)
        freshet("ingest", pucci, arguments.corpus, "--preset", "pucci")
        rows = [
            ("ranked", *scores(default)),
            ("ranked, sentence hidden", *scores(default, "--hide-sentence")),
            ("ranked, with PPDB attached too", *scores(with_ppdb)),
            ("ranked, no lexicon", *scores(changed_copy(default, "bare", "remove", "wordnet"))),
            ("pucci, in dense", *scores(default, "--method", "pucci")),
            ("pucci, in llr", *scores(pucci, "--method", "pucci")),
        ]
        print_table(["Method", *MEASURES], rows)
        ways = {"ranked": (), "pucci": ("--method", "pucci"), "the word alone": ("--hide-sentence",)}
        answers = {name: freshet("eval", default, *CONTEXTS, *way, "--json").json_lines() for name, way in ways.items()}
        print_table(["Vector", "SCWS", "RAW-C"], [(name, *(row["score"] for row in answers[name])) for name in ways])
        print_costs(default)


if __name__ == "__main__":
    main()
