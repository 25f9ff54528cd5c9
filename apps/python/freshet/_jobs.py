"""Ingesting and following. The library works on a thread of its own, so that the caller's can take Ctrl-C."""

from __future__ import annotations

import atexit
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, Self, TypeAlias, Unpack, overload

from freshet import _core
from freshet._errors import InputError, StoreError, logger
from freshet._inputs import Inputs, Source
from freshet._options import FollowOptions, IngestOptions, Path
from freshet._progress import ProgressBar, is_watched
from freshet._results import IngestReport, Progress
from freshet._snapshot import Snapshot
from freshet._writer import Writer

#: Whether to draw a bar, or a function to call instead. None draws one in a terminal or a notebook.
OnProgress: TypeAlias = bool | Callable[[Progress], object] | None
#: Does the job to a store, and gives the report of an ingest.
Work: TypeAlias = Callable[[_core.Writer | bytes, _core.Control], dict[str, Any] | None]

LOOK_SECONDS = 0.2

_running: set[Job] = set()


@atexit.register
def _stop_all() -> None:
    for job in list(_running):
        job._halt()


class Job:
    """An ingest or a follow in the background. Leaving a `with` block stops it, as does the end of the program."""

    def __init__(self, store: Path | Writer, work: Work, inputs: Inputs, progress: OnProgress) -> None:
        """Jobs come from ingest() and follow(), with background=True."""
        self._store = store._core if isinstance(store, Writer) else os.fsencode(os.path.abspath(store))
        self._inputs = inputs
        self._on_progress = is_watched() if progress is None else progress
        self._bar = ProgressBar(inputs.total)
        self._control = _core.Control()
        self._ended = threading.Event()
        self._is_stopped = False
        self._error: Exception | None = None
        self._report: IngestReport | None = None
        _running.add(self)
        threading.Thread(target=self._run, args=[work], name="freshet", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._halt()
        if kind is None:
            self._raise_failure()

    def __repr__(self) -> str:
        return f"<freshet.Job: {'done' if self.done() else 'running'}>"

    def done(self) -> bool:
        """Whether it has ended, in any way."""
        return self._ended.is_set()

    def progress(self) -> Progress:
        """How far an ingest had come a moment ago."""
        return Progress(self._control.progress())

    def snapshot(self) -> Snapshot:
        """The last published epoch. It waits for a new store to be made."""
        while not self.done():
            try:
                return self._latest()
            except StoreError:
                self._ended.wait(LOOK_SECONDS / 10)
        self._raise_failure()
        return self._latest()

    def wait(self, timeout: float | None = None) -> Snapshot:
        """Shows the progress until the job ends, and gives its store or raises its error.

        After `timeout` seconds it raises TimeoutError. Neither that nor Ctrl-C stops the job.
        """
        self._watch(self._waiting(timeout))
        return self._outcome()

    def stop(self) -> Snapshot:
        """Ends the job within a moment. What was read is published."""
        self._halt()
        return self._outcome()

    def _run(self, work: Work) -> None:
        try:
            if (report := work(self._store, self._control)) is not None:
                self._report = IngestReport(report)
        except Exception as error:
            self._error = error
        finally:
            self._inputs.abandon()
            self._ended.set()
            _running.discard(self)

    def _feed_in_background(self) -> Self:
        threading.Thread(target=self._feed, name="freshet input", daemon=True).start()
        return self

    def _feed(self) -> None:
        try:
            for _ in self._inputs.feed():
                pass
        except BaseException:
            self._halt()
            raise

    def _finish(self) -> Snapshot:
        """Sees the job through. The records are drawn on this thread, since a database's cursor may insist on that."""
        try:
            self._watch(self._inputs.feed())
            self._watch(self._waiting(None))
        except BaseException:
            self._halt()
            raise
        return self._outcome()

    def _halt(self) -> None:
        self._is_stopped |= not self.done()
        self._control.stop()
        self._ended.wait()

    def _waiting(self, timeout: float | None) -> Iterator[None]:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while not self._ended.wait(min(LOOK_SECONDS, deadline - time.monotonic())):
            if time.monotonic() >= deadline:
                raise TimeoutError(f"the job still runs after {timeout} seconds")
            yield

    def _watch(self, steps: Iterable[None]) -> None:
        show = self._on_progress if callable(self._on_progress) else self._bar.draw
        shown = time.monotonic()
        try:
            for _ in steps:
                if self._on_progress and time.monotonic() - shown >= LOOK_SECONDS:
                    shown = time.monotonic()
                    show(self.progress())
        finally:
            self._bar.erase()

    def _latest(self) -> Snapshot:
        return Snapshot(_core.open(self._store) if isinstance(self._store, bytes) else self._store.snapshot())

    def _raise_failure(self) -> None:
        if error := self._inputs.error or self._error:
            raise error
        if self._report and self._report.failure and not self._is_stopped:
            raise InputError(self._report.failure)

    def _outcome(self) -> Snapshot:
        self._raise_failure()
        snapshot = self._latest()
        if self._report:
            snapshot.report = self._report
        return snapshot


@overload
def ingest(
    store: Path | Writer,
    *inputs: Source | Iterable[Source],
    background: Literal[False] = False,
    progress: OnProgress = None,
    **options: Unpack[IngestOptions],
) -> Snapshot: ...
@overload
def ingest(
    store: Path | Writer,
    *inputs: Source | Iterable[Source],
    background: Literal[True],
    progress: OnProgress = None,
    **options: Unpack[IngestOptions],
) -> Job: ...
def ingest(
    store: Path | Writer,
    *inputs: Source | Iterable[Source],
    background: bool = False,
    progress: OnProgress = None,
    **options: Unpack[IngestOptions],
) -> Snapshot | Job:
    """Makes or updates a store, and returns its snapshot, whose `report` counts the records.

    An input is a path or a URL that `freshet ingest` takes, Parquet, any iterable of dicts, or a table of pandas,
    Polars or pyarrow. A record needs `text`, and is known by its `id`, its `title`, or else that text. The options are
    those that `freshet ingest --help` explains, with `memory` in bytes, and a `window` of 0 for the whole sentence.

    A bad record is skipped with a warning, unless `strict` is set. After an error or Ctrl-C the store is whole, and
    has what was read until then. With `background` the result is a Job, and the store answers while it fills.
    """
    if not inputs:
        raise TypeError("ingest() takes the store's folder, and then at least one input")
    feed = Inputs(inputs)

    def work(target: _core.Writer | bytes, control: _core.Control) -> dict[str, Any]:
        return _core.ingest(target, feed.all, options, control, logger.warning)

    job = Job(store, work, feed, progress)
    return job._feed_in_background() if background else job._finish()


@overload
def follow(
    store: Path | Writer,
    wiki: str,
    contact: str,
    *,
    background: Literal[False] = False,
    **options: Unpack[FollowOptions],
) -> Snapshot: ...
@overload
def follow(
    store: Path | Writer, wiki: str, contact: str, *, background: Literal[True], **options: Unpack[FollowOptions]
) -> Job: ...
def follow(
    store: Path | Writer, wiki: str, contact: str, *, background: bool = False, **options: Unpack[FollowOptions]
) -> Snapshot | Job:
    """Keeps a store equal to a wiki until it is stopped, or with `once=True` until it has caught up.

    `wiki` is the address of its api.php, and `contact` is your email or web address, for its operators. The options
    are those of `freshet follow`. With `background` the result is a Job.
    """

    def work(target: _core.Writer | bytes, control: _core.Control) -> None:
        _core.follow(target, {"wiki": wiki, "contact": contact, **options}, control, logger.warning)

    job = Job(store, work, Inputs(), progress=False)
    return job if background else job._finish()
