"""The progress bar, which is one line of standard error in a terminal or a notebook."""

import sys
import time

from freshet._results import Progress

COLUMNS = 20


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressBar:
    def __init__(self, total_records: int | None) -> None:
        self._total_records = total_records
        self._start = time.monotonic()
        self._width = 0

    def draw(self, progress: Progress) -> None:
        rate = progress.words / (time.monotonic() - self._start)
        line = f"{progress.records:,} articles  "
        line += "computing the vectors" if progress.finishing else f"{rate:,.0f} words/s"
        share = self._share(progress)
        self._show(line if share is None else f"[{'#' * int(share * COLUMNS):.<{COLUMNS}}] {share:4.0%}  {line}")

    def erase(self) -> None:
        if self._width:
            self._show("")

    def _share(self, progress: Progress) -> float | None:
        if self._total_records:
            return min(progress.records / self._total_records, 1)
        return min(progress.bytes_read / progress.bytes_total, 1) if progress.bytes_total else None

    def _show(self, line: str) -> None:
        # A notebook knows no code that erases a line.
        print(f"\r{line:<{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)
