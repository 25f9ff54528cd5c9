"""Changing a store, record by record."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal, Self, Unpack

from freshet import _core
from freshet._errors import logger
from freshet._options import Id, Path, Resources, StoreOptions, Texts, encode_paths
from freshet._records import Records, record_lines
from freshet._results import Result, Results
from freshet._snapshot import Snapshot


class Writer:
    """Changes a store, which has one writer at a time. Use it in a `with` block, or close() it.

    Any thread may call it, and ingest() and follow() take it in place of a folder. Changes apply in order, and are
    published by themselves within about a second.
    """

    def __init__(self, store: Path, *, create: bool = True, **options: Unpack[StoreOptions]) -> None:
        """Opens the store in a folder, or makes one with the options of `freshet ingest`."""
        self._core = _core.Writer(os.fsencode(store), {"create": create, **options})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.close()
        self._core.close()

    def close(self) -> None:
        """Publishes, recomputes the vectors if a tenth of the store has changed, and lets another writer in."""
        try:
            if self._core.is_open():
                self._core.finish()
        finally:
            self._core.close()

    def put(
        self,
        *,
        id: Id | None = None,
        title: str | None = None,
        text: str | None = None,
        revision: int = 0,
        links_out: Texts = (),
        redirect_to: str | None = None,
        redirects: Texts = (),
        tags: Texts = (),
        deleted: bool = False,
    ) -> None:
        """Adds, replaces or deletes the record with that id, or with that title if it has no id.

        Of two with one key the higher revision wins, and on a tie the later. Raises InputError for a bad record.
        """
        if text is None and not redirect_to and not deleted:
            raise TypeError("put() needs text, redirect_to or deleted=True")
        links = {"links_out": links_out, "redirect_to": redirect_to, "redirects": redirects, "tags": tags}
        self._core.put({"id": id, "title": title, "text": text, "revision": revision, "deleted": deleted, **links})

    def put_all(self, records: Records) -> None:
        """Puts dicts or a table's rows. They appear in one epoch, or with an InputError not at all."""
        self._core.put_lines(b"".join(record_lines(records)))

    def remove(self, *, id: Id | Iterable[Id] = (), title: Texts = (), word: Texts = ()) -> None:
        """Retracts articles, or takes words out of all counts. If one is unknown, none is removed."""
        self._core.remove({"id": id, "title": title, "word": word})

    def publish(self) -> Snapshot:
        """Returns once all earlier changes are durable and visible."""
        return Snapshot(self._core.publish())

    def settle(self) -> Snapshot:
        """As publish(), with every vector recomputed, and nothing of a removed or replaced text left in the files."""
        return Snapshot(self._core.settle())

    def snapshot(self) -> Snapshot:
        """The last published epoch, without waiting."""
        return Snapshot(self._core.snapshot())

    def add_lexicon(self, source: Path, *, name: str = "", weight: float = 1) -> None:
        """Retrofits the word vectors to a list of synonyms, PPDB, FrameNet or "wordnet" too, and publishes."""
        self._core.add_lexicon(os.fsencode(source), name, weight, logger.warning)

    def remove_lexicon(self, name: Path) -> None:
        """Takes the lexicon's name or its source, and publishes."""
        self._core.remove_lexicon(os.fsencode(name))

    def add_links(self, path: Path, *, by: Literal["id", "title"] | None = None) -> Result:
        """Adds a file's edges between stored articles, and publishes."""
        return Result(self._core.add_links(os.fsencode(path), by))

    def stages(self) -> Results[Result]:
        """What each node of the flow graph has done."""
        return Results(map(Result, self._core.stages()))


def merge(
    output: Path, stores: Path | Iterable[Path], *, settle: bool = True, **options: Unpack[Resources]
) -> Snapshot:
    """Makes the store that one ingest of all that went into `stores` would have made. Of one it is a backup."""
    return Snapshot(_core.merge(os.fsencode(output), encode_paths(stores), {"settle": settle, **options}))
