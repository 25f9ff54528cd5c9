#!/usr/bin/env python3
"""Times `freshet retrofit` beside plain NumPy, from file to file with PPDB, and then all the analogies."""

import argparse
from pathlib import Path

import harness

EVAL = harness.SHARED / "eval"
# Both write six decimals.
TOLERANCE = 3e-6


def require_same_vectors(ours: Path, theirs: Path) -> None:
    with ours.open(encoding="utf-8") as our_lines, theirs.open(encoding="utf-8") as their_lines:
        for our_line, their_line in zip(our_lines, their_lines, strict=True):
            (word, *numbers), (their_word, *their_numbers) = our_line.split(" "), their_line.split(" ")
            gap = max(abs(float(a) - float(b)) for a, b in zip(numbers, their_numbers, strict=True))
            harness.require(word == their_word and gap < TOLERANCE, f"the two results differ at {word}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="runs of each, of which the fastest counts")
    repeats = range(parser.parse_args().repeats)
    with harness.scratch() as folder:
        vectors = harness.unpacked(EVAL / "vectors" / "glove.6B.100d.top100k.txt.zst", folder)
        lexicon = harness.unpacked(EVAL / "lexicons" / "ppdb-xl.txt.gz", folder)
        ours, theirs = folder / "freshet.txt", folder / "numpy.txt"
        runs = {
            "NumPy": [
                harness.peer(harness.PEERS / "numpy_retrofit.py", vectors, lexicon, theirs, threads=2) for _ in repeats
            ],
            "freshet": [harness.freshet("retrofit", vectors, lexicon, "-o", ours) for _ in repeats],
        }
        require_same_vectors(ours, theirs)
        analogies = harness.freshet("eval", vectors, EVAL / "analogy" / "questions-words.txt", "--json")

    fastest = {name: min(each, key=lambda run: run.seconds) for name, each in runs.items()}
    harness.print_table(
        ["Retrofitting", "Seconds", "Peak MiB", "Speed"],
        [
            [name, f"{run.seconds:.2f}", run.peak_mib, fastest["NumPy"].seconds / run.seconds]
            for name, run in fastest.items()
        ],
    )
    result = analogies.json()
    print(f"{result['total']:,} analogies: {analogies.seconds:.1f} s with loading, {result['score']:.2f}% right.")


if __name__ == "__main__":
    main()
