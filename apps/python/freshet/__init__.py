"""Word and article vectors from a stream of text.

    store = freshet.ingest("wiki", "dump.xml.bz2")
    store.neighbors("river", n=5)
    store.embed(["one text", "another"])

ingest() and follow() fill a store, open() opens one, and each gives a Snapshot, whose methods are the questions. A
Writer changes a store record by record. Answers are dicts and lists whose fields are attributes too. Every failure is
an Error, and warnings go to the logger "freshet".

The signatures use these types:

    Path          a str or a path
    Id            a str, an int or a UUID
    Texts         one str, or any number of them
    WordSpace     "retrofit", "dense", "ri", "llr", "esa", "esa-graph" or "nesa"
    ArticleSpace  "graph", "dense" or "tfidf"
    PartOfSpeech  "n", "v", "a" or "r"
    Method        "ranked" or "pucci"
    VectorFormat  "text", "binary", "glove" or "npy"
    OnProgress    whether to draw a bar, or a function that takes a Progress; None draws in a terminal or a notebook
"""

from freshet._core import version as __version__
from freshet._errors import Error, InputError, NotFound, StoreError, UsageError
from freshet._jobs import Job, follow, ingest
from freshet._reference import document as _document
from freshet._results import (
    Article,
    Concept,
    Info,
    IngestReport,
    Passage,
    Progress,
    Result,
    Results,
    ScoredArticle,
    ScoredWord,
    SearchResult,
    Sense,
    Substitute,
    Tag,
    WordInfo,
)
from freshet._snapshot import Snapshot, evaluate, open
from freshet._vectors import Vectors, read_vectors, retrofit
from freshet._writer import Writer, merge

__all__ = [
    "Article",
    "Concept",
    "Error",
    "Info",
    "IngestReport",
    "InputError",
    "Job",
    "NotFound",
    "Passage",
    "Progress",
    "Result",
    "Results",
    "ScoredArticle",
    "ScoredWord",
    "SearchResult",
    "Sense",
    "Snapshot",
    "StoreError",
    "Substitute",
    "Tag",
    "UsageError",
    "Vectors",
    "WordInfo",
    "Writer",
    "__version__",
    "evaluate",
    "follow",
    "ingest",
    "merge",
    "open",
    "read_vectors",
    "retrofit",
]

for _name in __all__:
    if _name != "__version__":
        _document(globals()[_name])
