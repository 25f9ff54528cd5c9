#!/usr/bin/env python3
"""Scores lexical substitution on SemEval-2007 and times it beside `neighbors`, or fits the ranker."""

import argparse
import shutil
import subprocess
from pathlib import Path

from harness import FRESHET, ROOT, SHARED, Word, corpus, freshet, print_table, require, run, scratch

TRIAL = SHARED / "eval" / "substitution" / "semeval2007.trial.jsonl"
TEST = SHARED / "eval" / "substitution" / "semeval2007.test.jsonl"
PPDB = SHARED / "eval" / "lexicons" / "ppdb-xl.txt.gz"
RANKER = ROOT / "operators" / "substitution" / "fitted_ranker.hpp"
MEASURES = ("best", "best_mode", "oot", "oot_mode", "gap")
PROCESS_RUNS = 50


def changed_copy(store: Path, name: str, action: str, lexicon: Word) -> Path:
    copy = store.with_name(name)
    shutil.copytree(store, copy)
    freshet("lexicon", action, copy, lexicon)
    freshet("settle", copy)
    return copy


def fit(stores: list[Path]) -> None:
    command = [FRESHET.with_name("fit-ranker"), TRIAL, *stores]
    RANKER.write_bytes(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    run("clang-format", "-i", RANKER)
    print(f"Wrote {RANKER.relative_to(ROOT)}. Build again to use it.")


def scores(store: Path, *options: Word) -> list[float]:
    result = freshet("eval", store, TEST, *options, "--json").json()
    require(result["repeated_guesses"] == 0, "repeated guesses inflate oot")
    return [float(result[measure]) for measure in MEASURES]


def process_microseconds(*arguments: Word) -> float:
    return 1e6 * min(freshet(*arguments).seconds for _ in range(PROCESS_RUNS))


def print_costs(store: Path) -> None:
    library = run(FRESHET.with_name("time-substitution"), store, TEST).json()
    sentence = "He was a [bright] boy, only twelve years old and the youngest son of the ruler."
    rows = [
        ("library", library["substitute"], library["neighbors"]),
        (
            "program",
            process_microseconds("substitute", store, sentence),
            process_microseconds("neighbors", store, "bright"),
        ),
    ]
    print_table(
        ["A question to the", "substitute, µs", "neighbors, µs", "ratio"], [(*row, row[1] / row[2]) for row in rows]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=corpus, default="wikispeedia")
    parser.add_argument("--fit", action="store_true", help="rewrite the ranker's weights, from the trial set alone")
    arguments = parser.parse_args()
    with scratch() as folder:
        default, pucci = folder / "default", folder / "pucci"
        freshet("ingest", default, arguments.corpus)
        with_ppdb = changed_copy(default, "ppdb", "add", PPDB)
        if arguments.fit:
            fit([default, with_ppdb])
            return
        freshet("ingest", pucci, arguments.corpus, "--preset", "pucci")
        rows = [
            ("ranked", *scores(default)),
            ("ranked, sentence hidden", *scores(default, "--hide-sentence")),
            ("ranked, with PPDB attached too", *scores(with_ppdb)),
            ("ranked, no lexicon", *scores(changed_copy(default, "bare", "remove", "wordnet"))),
            ("pucci", *scores(pucci, "--method", "pucci")),
        ]
        print_table(["Method", *MEASURES], rows)
        print_costs(default)


if __name__ == "__main__":
    main()
