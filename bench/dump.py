#!/usr/bin/env python3
"""Times the ingest of a multistream .xml.bz2 beside lbzip2, which only decompresses it, and gensim's WikiCorpus.

The dump is real wikitext: the pages of a sample, repeated under new ids and titles.
"""

import argparse
import bz2
import itertools
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import harness

SAMPLE = harness.SHARED / "formats" / "samples" / "enwiki-shortened.xml.bz2"
PAGES_A_STREAM = 100  # As in Wikimedia's dumps.
WIKI_CORPUS = """
import sys
from gensim.corpora import WikiCorpus
print(sum(1 for _ in WikiCorpus(sys.argv[1], processes=int(sys.argv[2]), dictionary={}).get_texts()))
"""


def renamed(pages: list[str], copies: int) -> Iterator[str]:
    """The first copy keeps its titles, so that links and redirects have targets."""
    for number, (copy, page) in enumerate(itertools.product(range(copies), pages), 1):
        titled = page.replace("</title>", f" ({copy})</title>", 1) if copy > 0 else page
        yield re.sub(r"<id>\d+</id>", f"<id>{number}</id>", titled, count=1)


def write_dump(path: Path, megabytes: int) -> int:
    """Returns how many copies of the sample it took."""
    xml = bz2.decompress(SAMPLE.read_bytes()).decode()
    wikitext = sum(len(text.encode()) for text in re.findall(r"<text[^>]*>([^<]*)</text>", xml))
    copies = -(-megabytes * 10**6 // wikitext)
    pages = list(renamed(re.findall(r"  <page>.*?</page>\n", xml, re.DOTALL), copies))
    groups = ("".join(pages[at : at + PAGES_A_STREAM]) for at in range(0, len(pages), PAGES_A_STREAM))
    streams = [xml[: xml.index("  <page>")], *groups, "</mediawiki>\n"]
    with ThreadPoolExecutor() as pool:
        path.write_bytes(b"".join(pool.map(bz2.compress, map(str.encode, streams))))
    return copies


def ingest(store: Path, dump: Path, threads: int) -> harness.Run:
    shutil.rmtree(store, ignore_errors=True)
    return harness.freshet("ingest", store, dump, "--threads", threads, "--json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=100, help="of wikitext, at least")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3, help="of which the median counts; gensim runs once")
    options = parser.parse_args()
    threads, repeats = options.threads, range(options.repeats)
    harness.require(shutil.which("lbzip2"), "lbzip2 is missing: install Debian's package of that name")

    with harness.scratch() as folder:
        dump, store = folder / "dump.xml.bz2", folder / "store"
        copies = write_dump(dump, options.megabytes)
        articles = copies * ingest(store, SAMPLE, threads).json()["articles"]
        floor = harness.FRESHET.with_name("read-corpus")
        runs = {
            "lbzip2: decompress": [harness.run("lbzip2", "--test", "-n", threads, dump) for _ in repeats],
            "freshet: decompress and parse": [harness.run(floor, dump, threads) for _ in repeats],
            "freshet: the whole ingest": [ingest(store, dump, threads) for _ in repeats],
            "WikiCorpus: parse and tokenise": [harness.peer("-c", WIKI_CORPUS, dump, threads, threads=threads)],
        }
        info = harness.freshet("info", store, "--json").json()
        harness.require(info["articles"] == articles and info["settled"], f"the store is not whole and settled: {info}")
        print(f"{articles:,} articles, {dump.stat().st_size / 1e6:.0f} MB compressed, {threads} threads\n")

    seconds = {name: median(run.seconds for run in each) for name, each in runs.items()}
    rows = [[name, f"{time:.2f}", f"{time / seconds['lbzip2: decompress']:.2f}"] for name, time in seconds.items()]
    harness.print_table(["Run", "Seconds", "Times lbzip2"], rows)


if __name__ == "__main__":
    main()
