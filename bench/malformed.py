#!/usr/bin/env python3
"""Malformed input: how the cost of unclosed markup grows, and how soon a line of a gigabyte is refused."""

import argparse
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

import harness

OPENINGS = ["{{", "[[", "<ref>"]
COUNTS = [100_000, 1_000_000]
PAGES = 20  # So that starting the program weighs little.
MEMORY_CAP = 2 << 30  # Of address space, which is the strictest kind.
MAX_ATTRIBUTES = 1000

# Each page's extension, its start, the part that repeats, and how often it does in the smaller page.
ODD_PAGES = {
    "Unclosed `<font>`": ("html", "", "<font size=2>a ", 100_000),
    "Unclosed `<div>`, and stray end tags": ("html", "", "<div>a</b>", 100_000),
    "Cells with an open `<font>`": ("html", "<table>", "<tr><td><font>a", 100_000),
    f"Tags of {MAX_ATTRIBUTES:,} attributes": ("html", "", "<p {attributes}>a", 100),
    f"One tag of up to {MAX_ATTRIBUTES:,} attributes": ("html", "a<p", " a{number}=b", MAX_ATTRIBUTES // 10),
    "Rows of a Markdown table": ("md", "| a | b |\n|---|---|\n", "| otter | [[Reed\\|bed]] |\n", 30_000),
    "Unclosed marks of Markdown's dialects": ("md", "", "a [[ {{{{< [^ <!-- {{% ==b\n\n", 30_000),
    "Unclosed JSX": ("mdx", "", "<A b={{c\n\n", 30_000),
}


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


def page_cost(page: Path, start: str, part: str, count: int) -> tuple[float, float]:
    """Milliseconds and MiB. The page is written part by part, since a child's peak starts at this process's."""
    attributes = " ".join(f"a{number}=b" for number in range(MAX_ATTRIBUTES))
    with page.open("w") as file:
        file.write(start)
        file.writelines(part.format(number=number, attributes=attributes) for number in range(count))
    runs = [harness.run(harness.FRESHET.with_name("read-corpus"), page, 1) for _ in range(3)]
    harness.require(runs[0].json()["records"] == 1, f"{page.name} was refused")
    return 1000 * min(run.cpu_seconds for run in runs), runs[0].peak_mib


def time_pages(folder: Path) -> None:
    rows = []
    for name, (extension, start, part, count) in ODD_PAGES.items():
        few_ms, few_mib = page_cost(folder / f"page.{extension}", start, part, count)
        many_ms, many_mib = page_cost(folder / f"page.{extension}", start, part, 10 * count)
        rows.append([name, few_ms, many_ms, many_ms / few_ms, few_mib, many_mib, many_mib / few_mib])
    harness.print_table(["Page", "ms", "At ten times the size", "Ratio", "MiB", "At ten times", "Ratio"], rows)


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
        time_pages(folder)
        time_long_line(folder)
        time_unclosed(folder)  # Last, since its large strings raise the peak that every later child starts at.


if __name__ == "__main__":
    main()
