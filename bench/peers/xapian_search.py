"""Indexes JSON Lines with Xapian, or answers a file of queries with ten results and their snippets.

    xapian_search.py index DATABASE < corpus.jsonl
    xapian_search.py search DATABASE QUERIES [--no-snippets]

It uses Xapian's own BM25 and English stemmer. The index has no positions and is compacted, which
both make it faster. Its correction of spelling is not turned on.
"""

import json
import re
import sys
import tempfile
import time
from pathlib import Path

import xapian

RESULTS = 10
SNIPPET_BYTES = 200  # About freshet's thirty words.
# Lucene's list, and the words that questions add to it.
STOP_WORDS = """a an and are as at be but by for if in into is it no not of on or such that the their then there these
they this to was will with what which who whom whose when where why how do does did has have had can been were from"""


def index(database: str) -> None:
    with tempfile.TemporaryDirectory(dir=Path(database).parent) as folder:
        written = xapian.WritableDatabase(folder, xapian.DB_CREATE_OR_OVERWRITE | xapian.DB_NO_SYNC)
        terms = xapian.TermGenerator()
        terms.set_stemmer(xapian.Stem("english"))
        terms.set_stemming_strategy(terms.STEM_ALL)
        for record in map(json.loads, sys.stdin):
            document = xapian.Document()
            terms.set_document(document)
            title = record.get("title", "")
            terms.index_text_without_positions(f"{title}\n{record['text']}")
            document.set_data(f"{record.get('_id', record.get('id'))}\n{title}\n{record['text']}")
            written.add_document(document)
        written.commit()
        written.compact(database)


def search(database: str, queries: list[str], with_snippets: bool) -> None:
    stemmer, parser, stop_words = xapian.Stem("english"), xapian.QueryParser(), set(STOP_WORDS.split())
    parser.set_stemmer(stemmer)
    parser.set_stemming_strategy(parser.STEM_ALL)
    enquire = xapian.Enquire(xapian.Database(database))
    answers = []
    start = time.process_time()
    for text in queries:
        # Punctuation would make phrases, which need positions.
        words = re.findall(r"\w+(?:'\w+)*", text.lower())
        enquire.set_query(parser.parse_query(" ".join([word for word in words if word not in stop_words] or words), 0))
        found, results = enquire.get_mset(0, RESULTS), []
        for match in found:
            key, title, body = match.document.get_data().split(b"\n", 2)
            snippet = found.snippet(body, SNIPPET_BYTES, stemmer) if with_snippets else b""
            results.append({"id": key.decode(), "title": title.decode(), "snippet": snippet.decode()})
        answers.append(results)
    seconds = time.process_time() - start
    json.dump({"seconds": seconds, "answers": answers, "version": xapian.version_string()}, sys.stdout)


if __name__ == "__main__":
    if sys.argv[1] == "index":
        index(sys.argv[2])
    else:
        search(sys.argv[2], Path(sys.argv[3]).read_text(encoding="utf-8").splitlines(), "--no-snippets" not in sys.argv)
