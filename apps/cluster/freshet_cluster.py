#!/usr/bin/python3
"""Builds one store on a Dask cluster: an ingest for each shard of the input, then a tree of merges."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

try:
    from distributed import Client, Future, KilledWorker, LocalCluster, as_completed, get_worker
    from distributed.system import MEMORY_LIMIT
except ImportError:
    sys.exit("freshet-cluster: Dask is missing; install python3-distributed")

RETRIES = 2  # Of a task whose command fails. Dask counts the deaths of workers by itself.

EXAMPLES = """examples:
  freshet-cluster wiki dump/ --workers 4
  freshet-cluster wiki /nfs/dump/ --scheduler tcp://head:8786 --shared /nfs/tmp -- --language it
"""


@dataclass(frozen=True)
class Job:
    """The tasks that workers run. Each leaves one closed store in `shared`, and may be run more than once."""

    program: str
    shared: Path
    inputs: list[str]
    ingest_options: list[str]
    resource_options: list[str]

    def ingest(self, name: str, shard: str) -> str:
        if not (self.shared / name).exists():
            with local_folder() as folder:
                options = ["--shard", shard, "--no-settle", *self.ingest_options]
                self.run("ingest", folder / name, *self.inputs, *options)
                self.hand_in(folder / name)
        return name

    def merge(self, name: str, parts: list[str], settle: bool) -> str:
        if not (self.shared / name).exists():
            with local_folder() as folder:
                copies = [shutil.copytree(self.shared / part / "store", folder / part) for part in parts]
                self.run("merge", folder / name, *copies, *([] if settle else ["--no-settle"]))
                self.hand_in(folder / name)
        for part in parts:
            # Its own folder stays, to say that the task is done.
            shutil.rmtree(self.shared / part / "store", ignore_errors=True)
        return name

    def run(self, *arguments: str | Path) -> None:
        # The command must not outlive a worker that is killed.
        command = ["setpriv", "--pdeathsig", "KILL", self.program, *arguments, *self.resource_options]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise RuntimeError(f"{arguments[0]} exited with {done.returncode}:\n{done.stderr.rstrip()}")
        print(done.stderr, end="", file=sys.stderr)

    def hand_in(self, store: Path) -> None:
        """The store appears in the shared folder whole or not at all."""
        staged = Path(tempfile.mkdtemp(dir=self.shared))
        shutil.move(store, staged / "store")
        staged.rename(self.shared / store.name)


@contextmanager
def local_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        yield Path(folder)


def submit(client: Client, job: Job, shards: int, fan_in: int) -> list[Future]:
    """All the tasks, with the root last. Merges join neighbours in order, since the later store wins a tie."""
    level = [client.submit(job.ingest, f"shard-{i}", f"{i}/{shards}", retries=RETRIES) for i in range(shards)]
    tasks = list(level)
    while len(level) > fan_in:
        groups = [level[start : start + fan_in] for start in range(0, len(level), fan_in)]
        level = [
            client.submit(job.merge, f"merge-{len(tasks) + i}", group, settle=False, retries=RETRIES)
            for i, group in enumerate(groups)
        ]
        tasks += level
    return [*tasks, client.submit(job.merge, "merge-all", level, settle=True, retries=RETRIES)]


def build(client: Client, job: Job, shards: int, fan_in: int) -> Path:
    """The finished store, in the shared folder."""
    tasks = submit(client, job, shards, fan_in)
    for count, task in enumerate(as_completed(tasks), start=1):
        print(f"[{count}/{len(tasks)}] {task.result()}", file=sys.stderr)
    return job.shared / str(tasks[-1].result()) / "store"


@contextmanager
def connect(arguments: argparse.Namespace) -> Iterator[Client]:
    if arguments.scheduler:
        with Client(arguments.scheduler) as client:
            yield client
        return
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=arguments.workers, **settings) as cluster, Client(cluster) as client:
        yield client


def resource_options(arguments: argparse.Namespace) -> list[str]:
    """Local workers divide among them what one ingest would take."""
    threads, memory = arguments.threads, arguments.memory
    if not arguments.scheduler:
        threads = threads or max(1, len(os.sched_getaffinity(0)) // arguments.workers)
        memory = memory or MEMORY_LIMIT // 2 // arguments.workers
    return [f"--{name}={value}" for name, value in (("threads", threads), ("memory", memory)) if value]


def source(text: str) -> str:
    if text == "-":
        raise argparse.ArgumentTypeError("workers cannot share a pipe; give files, folders or URLs")
    return text if "://" in text else os.path.abspath(text)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="freshet-cluster",
        usage="%(prog)s STORE INPUT... [OPTION...] [-- INGEST_OPTION...]",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("store", metavar="STORE", type=Path, help="the store to make")
    add("inputs", metavar="INPUT", type=source, nargs="+", help="files, folders or URLs that every worker can read")
    cluster = parser.add_mutually_exclusive_group().add_argument
    cluster("--scheduler", metavar="ADDRESS", help="a running Dask scheduler")
    cluster("--workers", metavar="N", type=count, default=2, help="start a cluster on this machine instead (2)")
    add("--shared", metavar="FOLDER", type=Path, help="a folder that every worker can write (the store's parent)")
    add("--shards", metavar="N", type=count, help="parts of the input (one for each worker)")
    add("--fan-in", metavar="N", type=count, default=4, help="stores in a merge (4)")
    add("--threads", metavar="N", type=count, help="of each task")
    add("--memory", metavar="SIZE", help="of each task")
    beside = Path(sys.argv[0]).absolute().with_name("freshet")
    add("--program", metavar="FILE", default=str(beside), help="freshet on the workers (the one beside this command)")

    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:end], argparse.Namespace(ingest_options=words[end + 1 :]))
    if arguments.fan_in < 2:
        parser.error("--fan-in must be at least 2")
    if arguments.store.exists():
        parser.error(f"{arguments.store} exists; name a new store")
    return arguments


def main() -> None:
    arguments = parse(sys.argv[1:])
    parent = (arguments.shared or arguments.store.parent).absolute()
    scratch = tempfile.TemporaryDirectory(prefix="freshet-cluster-", dir=parent, ignore_cleanup_errors=True)
    with scratch as shared, connect(arguments) as client:
        job = Job(
            arguments.program, Path(shared), arguments.inputs, arguments.ingest_options, resource_options(arguments)
        )
        client.wait_for_workers(1)
        shards = arguments.shards or len(client.nthreads())
        shutil.move(build(client, job, shards, arguments.fan_in), arguments.store)


if __name__ == "__main__":
    try:
        main()
    except (RuntimeError, KilledWorker, OSError) as error:
        sys.exit(f"freshet-cluster: {error}")
    except KeyboardInterrupt:
        sys.exit("freshet-cluster: interrupted")
