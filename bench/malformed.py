#!/usr/bin/env python3
"""Malformed input: how the time of unclosed wikitext grows, and how soon a line of a gigabyte is refused."""

import argparse
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import harness

OPENINGS = ["{{", "[[", "<ref>"]
COUNTS = [100_000, 1_000_000]
PAGES = 20  # So that starting the program weighs little.
MEMORY_CAP = 2 << 30  # Of address space, which is the strictest kind.


def parse_seconds(dump: Path, wikitext: str) -> float:
    page = f"<page><title>Otter</title><revision><text>{escape(wikitext)}</text></revision></page>"
    dump.write_text(f"<mediawiki>{page * PAGES}</mediawiki>")
    run = harness.run(harness.FRESHET.with_name("read-corpus"), dump, 1)
    harness.require(run.json()["records"] == PAGES, "a page was lost")
    return run.cpu_seconds / PAGES


def time_unclosed(folder: Path) -> None:
    rows = []
    for opening in OPENINGS:
        few, many = (parse_seconds(folder / "dump.xml", f"{opening}a " * count) for count in COUNTS)
        rows.append([f"`{opening}`", 1000 * few, 1000 * many, many / few])
    harness.print_table(["Unclosed", *(f"ms for {count:,}" for count in COUNTS), "Ratio"], rows)


def time_long_line(folder: Path) -> None:
    script = (
        """printf '{"id": 1, "text": "'; head -c 1G /dev/zero | tr '\\0' a; echo '"}\n{"id": 2, "text": "Otter"}'"""
    )
    with open(folder / "corpus.jsonl", "wb") as file:
        subprocess.run(script, shell=True, stdout=file, check=True)
    run = harness.run("prlimit", f"--as={MEMORY_CAP}", harness.FRESHET, "ingest", folder / "store", file.name, "--json")
    harness.require((run.json()["bad"], run.json()["articles"]) == (1, 1), f"the line was not skipped: {run.output}")
    print(f"A line of 1 GiB is skipped in {run.seconds:.1f} s and {run.peak_mib:.0f} MiB, under a cap of 2 GiB.")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with harness.scratch() as folder:
        time_unclosed(folder)
        time_long_line(folder)


if __name__ == "__main__":
    main()
