"""Asking a store. A question's method only gives types to what the command line and the server ask too."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from freshet import _core
from freshet._errors import UsageError
from freshet._options import ArticleSpace, Id, Method, PartOfSpeech, Path, Texts, WordSpace, encode_paths
from freshet._results import (
    Article,
    Concept,
    Info,
    IngestReport,
    Passage,
    Result,
    Results,
    Row,
    ScoredArticle,
    ScoredWord,
    SearchResult,
    Sense,
    Substitute,
    Tag,
    WordInfo,
)
from freshet._vectors import Vectors

#: A batch looks for Ctrl-C after each so many.
ROWS_AT_ONCE = 256


def _values(column: Any) -> Any:
    """Arrow's columns iterate over scalars of their own, and a frame over the names of its columns."""
    if len(getattr(column, "shape", ())) > 1:
        raise TypeError("give one column, not a whole table")
    return column.to_pylist() if hasattr(column, "to_pylist") else column


def _whole_answer(fields: dict[str, Any]) -> Result:
    if "results" in fields:
        fields["results"] = Results(map(Result, fields["results"]))
    return Result(fields)


class Snapshot:
    """One epoch of a store. It never changes, and any number of threads may ask it at once.

    Scores are cosines. An unknown word or article raises NotFound, which is a KeyError. Of the options, `n` is the
    number of results, `block` has words to keep out of them, and `exact` scores every vector in full. A word
    may be a phrase. `guess` gives a word without a vector one. `tag` keeps to the articles with all those tags, and
    `any_tag` to those with at least one.
    """

    #: What became of the records, in the snapshot that an ingest returns.
    report: IngestReport

    def __init__(self, core: _core.Snapshot) -> None:
        """Snapshots come from open(), ingest() and a Writer."""
        if not isinstance(core, _core.Snapshot):
            raise TypeError("open a store with freshet.open()")
        self._core = core

    def __repr__(self) -> str:
        info = self.info()
        return f"<freshet.Snapshot: {info.articles:,} articles and {info.words:,} words at epoch {info.epoch}>"

    @property
    def epoch(self) -> int:
        """Grows with each publication."""
        return self._core.epoch()

    def latest(self) -> Self:
        """The last published epoch of the same store."""
        return type(self)(self._core.latest())

    def ask(self, question: str, /, **arguments: object) -> Result:
        """Asks any question by its name, and gives the whole of its JSON."""
        return _whole_answer(self._core.ask(question, arguments))

    def batch(self, question: str, rows: Iterable[object], /, **options: object) -> Results[Result]:
        """As ask() for each row, on all cores. A row that has no answer gets an `error` and its `code`.

        A row is the question's first argument, a tuple of its first ones, or a dict of any:

            store.batch("similarity", [("otter", "beaver"), ("otter", "moon")], space="dense")
        """
        questions = _core.questions()
        if question not in questions:
            raise UsageError(f'"{question}" is no question; choose from {", ".join(questions)}')
        if isinstance(rows, str):
            raise TypeError("a batch takes a list of rows, not one str")
        positional = [name for name, is_positional in questions[question].items() if is_positional]

        def arguments(row: object) -> dict[str, Any]:
            if isinstance(row, Mapping):
                return {**options, **row}
            values = row if isinstance(row, tuple | list) else [row]
            if len(values) > len(positional):
                raise TypeError(f"a row of {question} has at most {len(positional)} values, not {len(values)}")
            return {**options, **dict(zip(positional, values, strict=False))}

        answers: Results[Result] = Results(fields={"epoch": self.epoch})
        waiting = map(arguments, _values(rows))
        while part := list(itertools.islice(waiting, ROWS_AT_ONCE)):
            answers.extend(map(_whole_answer, self._core.ask_all(question, part)))
        return answers

    def _rows(self, kind: type[Row], question: str, /, **arguments: object) -> Results[Row]:
        answer = self._core.ask(question, arguments)
        return Results(map(kind, answer.pop("results")), answer)

    def info(self) -> Info:
        """What the store holds, and how fresh it is."""
        return Info(self._core.ask("info", {}))

    def word(self, word: str, *, exact: bool = False, tag: Texts = (), any_tag: Texts = ()) -> WordInfo:
        """A word's lemma and counts, however rare it is. A very common phrase's are `estimated`, unless `exact`."""
        return WordInfo(self._core.ask("word", {"word": word, "exact": exact, "tag": tag, "any_tag": any_tag}))

    def tags(self, prefix: str | None = None, n: int = 10) -> Results[Tag]:
        """The tags that start with the prefix in any letter case, the commonest first."""
        answer = self._core.ask("tags", {"prefix": prefix, "n": n})
        return Results(map(Tag, answer.pop("tags")), answer)

    def show(
        self, title: str | None = None, *, id: Id | None = None, start: int | None = None, length: int | None = None
    ) -> Article:
        """An article as the store has it, named by its title or its id. `start` and `length` count UTF-8 bytes."""
        return Article(self._core.ask("show", {"title": title, "id": id, "start": start, "length": length}))

    def neighbors(
        self,
        word: str | None = None,
        n: int = 10,
        *,
        text: str | None = None,
        start: int | None = None,
        end: int | None = None,
        method: Method | None = None,
        space: WordSpace = "retrofit",
        pos: PartOfSpeech | None = None,
        exact: bool = False,
        block: Texts = (),
        guess: bool = False,
        tag: Texts = (),
        any_tag: Texts = (),
        no_phrases: bool = False,
    ) -> Results[ScoredWord]:
        """The words nearest to a word, or to the marked word of a `text` as it is used there."""
        marked = {"text": text, "start": start, "end": end, "method": method}
        choice = {"n": n, "space": space, "pos": pos, "exact": exact, "block": block, "no_phrases": no_phrases}
        return self._rows(ScoredWord, "neighbors", word=word, guess=guess, tag=tag, any_tag=any_tag, **marked, **choice)

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        n: int = 10,
        *,
        space: WordSpace = "retrofit",
        pos: PartOfSpeech | None = None,
        exact: bool = False,
        block: Texts = (),
        guess: bool = False,
    ) -> Results[ScoredWord]:
        """Completes "a is to b as c is to ..."."""
        choice = {"n": n, "space": space, "pos": pos, "exact": exact, "block": block}
        return self._rows(ScoredWord, "analogy", a=a, b=b, c=c, guess=guess, **choice)

    def similarity(
        self,
        a: str,
        b: str,
        *,
        space: WordSpace = "retrofit",
        guess: bool = False,
        tag: Texts = (),
        any_tag: Texts = (),
    ) -> float:
        """How alike two words or texts are."""
        return float(self.ask("similarity", a=a, b=b, space=space, guess=guess, tag=tag, any_tag=any_tag)["score"])

    def search(
        self,
        text: str,
        n: int = 10,
        *,
        offset: int = 0,
        tag: Texts = (),
        any_tag: Texts = (),
        passages: int | None = None,
        passage_words: int | None = None,
        plain: bool = False,
    ) -> Results[SearchResult]:
        """The articles that answer a query, each with its best passage. Here scores are no cosines."""
        options = {"tag": tag, "any_tag": any_tag, "passages": passages, "passage_words": passage_words, "plain": plain}
        results = self._rows(SearchResult, "search", text=text, n=n, offset=offset, **options)
        for result in results if passages else ():
            result["passages"] = list(map(Passage, result["passages"]))
        return results

    def related(
        self,
        title: str | None = None,
        n: int = 10,
        *,
        id: Id | None = None,
        text: str | None = None,
        space: ArticleSpace = "graph",
        exact: bool = False,
        tag: Texts = (),
        any_tag: Texts = (),
    ) -> Results[ScoredArticle]:
        """The articles nearest to an article, named by its title or its id, or to a text."""
        subject = {"title": title, "id": id, "text": text}
        return self._rows(ScoredArticle, "related", n=n, space=space, exact=exact, tag=tag, any_tag=any_tag, **subject)

    def concepts(
        self,
        text: str,
        n: int = 10,
        *,
        space: Literal["esa", "esa-graph"] = "esa",
        tag: Texts = (),
        any_tag: Texts = (),
    ) -> Results[Concept]:
        """The articles that a text evokes, with the words behind each."""
        return self._rows(Concept, "concepts", text=text, n=n, space=space, tag=tag, any_tag=any_tag)

    def substitute(
        self,
        text: str,
        n: int = 10,
        *,
        start: int | None = None,
        end: int | None = None,
        lemma: str | None = None,
        pos: PartOfSpeech | None = None,
        method: Method = "ranked",
        block: Texts = (),
    ) -> Results[Substitute]:
        """Words that could stand for the one in [brackets], or for the UTF-8 bytes from `start` to `end`."""
        word = {"start": start, "end": end, "lemma": lemma, "pos": pos}
        return self._rows(Substitute, "substitute", text=text, n=n, method=method, block=block, **word)

    def senses(
        self,
        word: str,
        n: int = 10,
        *,
        pos: PartOfSpeech | None = None,
        block: Texts = (),
        tag: Texts = (),
        any_tag: Texts = (),
    ) -> Results[Sense]:
        """The ways in which the articles use a word, the commonest first, with `n` words for each."""
        answer = self._core.ask(
            "senses", {"word": word, "n": n, "pos": pos, "block": block, "tag": tag, "any_tag": any_tag}
        )
        return Results(map(Sense, answer.pop("senses")), answer)

    def vector(
        self,
        word: str | None = None,
        *,
        text: str | None = None,
        title: str | None = None,
        id: Id | None = None,
        space: WordSpace | ArticleSpace | None = None,
        guess: bool = False,
        tag: Texts = (),
        any_tag: Texts = (),
        plain: bool = False,
        start: int | None = None,
        end: int | None = None,
        method: Method | None = None,
    ) -> NDArray[np.float32]:
        """The vector of a word, a text or an article.

        For a text with one word in [brackets] it is that word's in this context, unless `plain` is set.
        """
        subject = {"word": word, "text": text, "title": title, "id": id}
        marking = {"plain": plain, "start": start, "end": end, "method": method}
        tags = {"tag": tag, "any_tag": any_tag}
        return np.asarray(self.ask("vector", space=space, guess=guess, **tags, **subject, **marking)["vector"])

    def embed(self, texts: Texts, *, space: Literal["dense", "retrofit"] = "dense") -> NDArray[np.float32]:
        """A row of unit length for each text, computed on all cores, or one vector for one str.

        Brackets are plain text, and a text with no known word gets zeros. In the space "dense", the dot product of a
        row and an article's vector is their cosine.
        """
        if isinstance(texts, str):
            return self.embed([texts], space=space).ravel()
        held = tuple(_values(texts))
        rows = np.empty((len(held), self.info().dimensions), np.float32)
        self._core.embed(held, rows, space)
        return rows

    def word_vectors(
        self,
        *,
        space: WordSpace = "retrofit",
        forms: bool = False,
        phrases: bool = False,
        block: Texts = (),
        after: int | None = None,
    ) -> Vectors:
        """Every word's vector, the most frequent first. `forms` adds inflected forms, and `phrases` listed phrases.

        `after` keeps to the rows that have changed since that epoch, after a row of zeros for each that has gone. If
        info().basis has changed since then, all rows are given, and any other label has gone.
        """
        options = {"space": space, "forms": forms, "phrases": phrases, "block": block, "after": after}
        return Vectors(*self._core.export_words(options))

    def article_vectors(
        self, *, space: Literal["graph", "dense"] = "graph", titles: bool = False, after: int | None = None
    ) -> Vectors:
        """Every article's vector, labelled by id or by title. `after` is as in word_vectors()."""
        return Vectors(*self._core.export_articles({"space": space, "titles": titles, "after": after}))

    def to_gensim(self, *, space: WordSpace = "retrofit", forms: bool = False, phrases: bool = False) -> Any:
        """The word vectors as gensim's KeyedVectors. Only this call needs gensim."""
        return self.word_vectors(space=space, forms=forms, phrases=phrases).to_gensim()

    def export(
        self, what: Literal["words", "articles", "graph", "synonyms", "tokens"], path: Path, **options: object
    ) -> Result:
        """Writes a file, with the options of `freshet export`."""
        return Result(self._core.export_file(what, os.fsencode(path), options))

    def common_words(self, n: int = 10) -> list[str]:
        """The most frequent words."""
        return self._core.common_words(n)

    def lexicons(self) -> Results[Result]:
        """Those that the word vectors are retrofitted to."""
        return Results(map(Result, self._core.lexicons()), {"epoch": self.epoch})

    def check(self) -> None:
        """Verifies every checksum, and recounts from the stored articles. Raises StoreError at a difference."""
        self._core.check()


def open(store: Path) -> Snapshot:
    """The last published epoch of the store in a folder. The files are mapped, not read."""
    return Snapshot(_core.open(os.fsencode(store)))


def evaluate(source: Snapshot | Path, files: Path | Iterable[Path], **options: object) -> Results[Result]:
    """Scores a store or a file of vectors on test sets, with the options of `freshet eval`."""
    if not isinstance(source, Snapshot) and os.path.isdir(source):
        source = open(source)
    paths = encode_paths(files)
    scores = _core.evaluate(source._core if isinstance(source, Snapshot) else os.fsencode(source), paths, options)
    return Results(Result(file=os.fsdecode(path), **score) for path, score in zip(paths, scores, strict=True))
