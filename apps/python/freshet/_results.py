"""Answers. They are the dicts and lists of the command line's JSON, whose fields are attributes too."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from freshet._reference import OwnMembers


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(str(item) if isinstance(item, list) else _cell(item) for item in value)
    if isinstance(value, dict):
        return _cell(next(iter(value.values()), None))
    return "" if value is None else str(value)


def _html_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(_cell(cell))}</{tag}>" for cell in cells) + "</tr>"

    # The classes keep a notebook from typesetting what stands between two dollar signs.
    body = "".join(line("td", row) for row in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead>{line("th", header)}</thead>{body}</table>'


class Result(dict[str, Any], metaclass=OwnMembers):
    """One answer, or one row of it: a dict whose fields are attributes too."""

    __slots__ = ()

    if not TYPE_CHECKING:  # A type checker should know only the fields that a subclass declares.

        def __getattr__(self, name):
            try:
                return self[name]
            except KeyError:
                raise AttributeError(f"there is no field {name!r}, only {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def _repr_html_(self) -> str:
        return _html_table([], self.items())


Row = TypeVar("Row", bound=Result)


class Results(list[Row], Generic[Row], metaclass=OwnMembers):
    """A list of an answer's rows, best first. `pandas.DataFrame(results)` makes a frame of it.

    The answer's other fields are attributes. All have `epoch`. related() gives the `title` that was asked about, after
    redirects. A question about a text gives the `unknown` words, which added nothing, and with `guess` the `guessed`.
    search() gives its `corrections`, each a `word` and what it was changed `to`, and any `excluded` words. A question
    within tags gives any `unknown_tags` with their `suggestions`, and the `occurrences` that its word has there.
    """

    epoch: int
    title: str | None
    unknown: list[str]
    guessed: list[str]
    corrections: list[dict[str, str]]
    excluded: list[str]
    unknown_tags: list[dict[str, Any]]
    occurrences: int

    def __init__(self, rows: Iterable[Row] = (), fields: Mapping[str, object] | None = None) -> None:
        super().__init__(rows)
        vars(self).update(fields or {})

    def _columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self for name in row))

    def __repr__(self) -> str:
        columns = self._columns()
        cells = ([_cell(row.get(name)) for name in columns] for row in self)
        lines = [columns, *([cell if cell.isprintable() else repr(cell)[1:-1] for cell in row] for row in cells)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines) or "[]"

    def _repr_html_(self) -> str:
        columns = self._columns()
        return _html_table(columns, (map(row.get, columns) for row in self))


class Info(Result):
    """What a store holds. Only the store of a wiki has `source_time` and `lag_seconds`."""

    articles: int
    redirects: int
    tokens: int
    words: int
    words_only: int
    links: int
    epoch: int
    basis: int
    fingerprint: str
    settled: bool
    staleness: float
    backlog: int
    language: str
    dimensions: int
    bytes: int
    source_time: str
    lag_seconds: int


class WordInfo(Result):
    """A word's counts. `estimated` is there only if true, and the last two only within tags."""

    word: str
    lemma: str
    count: int
    articles: int
    estimated: bool
    occurrences: int
    unknown_tags: list[dict[str, Any]]


class Tag(Result):
    """A tag, and how many articles have it."""

    tag: str
    articles: int


class Article(Result):
    """A stored article. `words_only` is there only if true, and `next_start` only if the text goes on."""

    epoch: int
    id: int | str | None
    title: str
    revision: int
    text: str
    tags: list[str]
    links_out: list[str]
    words_only: bool
    next_start: int


class ScoredWord(Result):
    """A word or a phrase. Its `label` is its key in to_gensim(phrases=True)."""

    word: str
    score: float
    label: str


class Substitute(Result):
    """A word that could stand in a sentence, and the sentence with it."""

    word: str
    score: float
    lemma: str
    sentence: str


class Sense(Result):
    """One way in which a word is used, and its share of the word's occurrences."""

    share: float
    words: list[str]
    example: str


class ScoredArticle(Result):
    """An article that was found."""

    id: int | str | None
    title: str
    score: float


class Passage(Result):
    """Part of an article. `start` and `end` count the article's UTF-8 bytes, and `matches` the passage's own."""

    text: str
    start: int
    end: int
    matches: list[list[int]]


class SearchResult(ScoredArticle):
    """A ScoredArticle with its best passage, in whose UTF-8 bytes each of the `matches` starts and ends.

    Only the store of a wiki gives `url`, and `passages` are there only if they are asked for.
    """

    snippet: str
    matches: list[list[int]]
    url: str
    matched: float
    passages: list[Passage]


class Concept(ScoredArticle):
    """A ScoredArticle with the words that evoke it."""

    words: list[str]


class Progress(Result):
    """How far an ingest has come. `bytes_total` is 0 while it is unknown."""

    bytes_read: int
    bytes_total: int
    records: int
    words: int
    finishing: bool


class IngestReport(Result):
    """What became of the records. `replaced` counts those of `stored` that took the place of another.

    `failure` is empty unless the ingest was stopped.
    """

    stored: int
    replaced: int
    unchanged: int
    outdated: int
    removed: int
    skipped: int
    bad: int
    failure: str
