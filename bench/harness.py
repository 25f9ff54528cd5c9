"""What the benchmarks share: where things are, how a command is timed, and how results are printed."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
FRESHET = Path(os.environ.get("FRESHET", ROOT / "build" / "freshet"))
# The Python that has gensim, which need not be the one that runs the benchmark.
PEER_PYTHON = os.environ.get("FRESHET_PEER_PYTHON", sys.executable)
PEERS = ROOT / "bench" / "peers"
SIMILARITY_SETS = [SHARED / "eval" / "similarity" / f"{name}.tsv" for name in ("men", "ws353", "rg65", "simlex999")]

Word = str | int | float | Path


@dataclass(frozen=True)
class Run:
    """A command that has ended well."""

    seconds: float
    cpu_seconds: float
    peak_mib: float  # Of its largest process, mapped files included.
    output: str

    def json(self) -> Any:
        return json.loads(self.output)

    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


def require(condition: object, problem: str) -> None:
    """Ends a benchmark that lacks an input or got a wrong result."""
    if not condition:
        sys.exit(f"{Path(sys.argv[0]).name}: {problem}")


def corpus(name: str) -> Path:
    """A file, or a corpus of ../shared by its name. Fit to be an argparse type."""
    path = Path(name) if Path(name).exists() else SHARED / "corpora" / f"{name}.jsonl.zst"
    require(path.exists(), f"{name} is neither a file nor a corpus in {SHARED / 'corpora'}")
    return path


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder under $TMPDIR that is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="freshet-bench-") as folder:
        yield Path(folder)


@contextmanager
def decompressed(path: Path) -> Iterator[IO[bytes]]:
    """The bytes of a file that is plain, gzip or zstd."""
    with subprocess.Popen(["zstd", "--decompress", "--force", "--stdout", path], stdout=subprocess.PIPE) as process:
        assert process.stdout
        yield process.stdout
    require(process.returncode == 0, f"zstd could not read {path}")


def unpacked(path: Path, folder: Path) -> Path:
    """A decompressed copy in the folder."""
    with decompressed(path) as source, (folder / path.stem).open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return folder / path.stem


def articles(path: Path) -> Iterator[dict[str, Any]]:
    """The records of a corpus in JSON Lines."""
    with decompressed(path) as lines:
        yield from map(json.loads, lines)


def write_articles(path: Path, records: Iterable[dict[str, Any]]) -> None:
    with path.open("w") as output:
        output.writelines(json.dumps(record) + "\n" for record in records)


def run(*command: Word, stdin: IO[bytes] | None = None, environment: dict[str, str] | None = None) -> Run:
    """Times a command. If it fails, so does the benchmark."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=stdin, stdout=output, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        require(process.returncode == 0, f"{shlex.join(words)} exited with {process.returncode}\n{errors.read()}")
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def anonymous_bytes(process_id: int) -> int:
    """What the process holds, in memory or swapped out, that no file backs."""
    fields = (line.split() for line in Path(f"/proc/{process_id}/status").read_text().splitlines())
    return 1024 * sum(int(field[1]) for field in fields if field[0] in ("RssAnon:", "RssShmem:", "VmSwap:"))


def peak_anonymous_bytes(process: subprocess.Popen[bytes]) -> int:
    """Waits for the process, and looks at it every five milliseconds."""
    peak = 0
    while process.poll() is None:
        peak = max(peak, anonymous_bytes(process.pid))
        time.sleep(0.005)
    return peak


def freshet(*arguments: Word, stdin: IO[bytes] | None = None) -> Run:
    require(FRESHET.exists(), f"{FRESHET} is missing: build it, or name the program in $FRESHET")
    return run(FRESHET, *arguments, stdin=stdin)


def changed_copy(store: Path, name: str, action: str, lexicon: Word) -> Path:
    """A settled copy of a store, with a lexicon added or removed."""
    copy = store.with_name(name)
    shutil.copytree(store, copy)
    freshet("lexicon", action, copy, lexicon)
    freshet("settle", copy)
    return copy


def peer(*arguments: Word, threads: int) -> Run:
    """Runs the peer's Python, with its BLAS free to use `threads` and all of this processor's instructions."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return run(PEER_PYTHON, *arguments, environment=environment | {"OMP_NUM_THREADS": str(threads)})


def similarity_scores(source: Path, *options: Word) -> list[float]:
    """Spearman's rho of a store or a file of vectors on each of SIMILARITY_SETS."""
    return [row["score"] for row in freshet("eval", source, *SIMILARITY_SETS, *options, "--json").json_lines()]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints aligned Markdown. A float gets one decimal, and None an empty cell."""

    def text(cell: object) -> str:
        return "" if cell is None else f"{cell:,.1f}" if isinstance(cell, float) else str(cell)

    lines = [list(header), *([text(cell) for cell in row] for row in rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for first, *others in lines:
        cells = [first.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True))]
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
