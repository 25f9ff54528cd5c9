"""Kills and full disks at random moments: $FRESHET_CRASHES of each, on a corpus of $FRESHET_CRASH_WORDS."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import pytest

CRASHES = int(os.environ.get("FRESHET_CRASHES", 8))
WORDS = int(os.environ.get("FRESHET_CRASH_WORDS", 40_000))
ARTICLES = WORDS // 100
#: Before a job is left to finish.
KILLS_IN_A_ROW = 2

# Runs a command on a copy of the store in a file system with so many bytes free, and copies back what it leaves.
ON_A_SMALL_DISK = """
free=$1; shift
mount -t tmpfs none disk || exit 99
[ ! -e store ] || cp -a store disk
mount -o remount,size=$(($(df --output=used -B1 disk | tail -1) + free)) disk
(cd disk && exec "$@"); status=$?
rm -rf store; [ ! -e disk/store ] || cp -a disk/store .
exit $status
"""
IN_A_NAMESPACE = ["unshare", "--map-root-user", "--mount"]


@dataclass
class Job:
    """A command on the folder `store`, and what comes of it when it is not disturbed."""

    arguments: list
    before: Path | None
    seconds: float = 0
    written: int = 0  # Bytes of the files that it adds.
    fingerprint: str = ""

    def prepare(self):
        shutil.rmtree("store", ignore_errors=True)
        if self.before:
            shutil.copytree(self.before, "store")

    def check_after_crash(self, freshet):
        """A first ingest may not have come as far as making the folder."""
        if self.before or Path("store").exists():
            freshet.run("check", "store")

    def finish(self, freshet):
        freshet.run(*self.arguments)
        assert freshet.fingerprint("store") == self.fingerprint, self.arguments


@pytest.fixture(scope="module")
def jobs(freshet, tmp_path_factory):
    def generate(name, seed, count):
        corpus = subprocess.check_output([freshet.beside("generate-corpus"), str(ARTICLES), str(WORDS), str(seed)])
        (folder / name).write_bytes(b"".join(corpus.splitlines(keepends=True)[:count]))
        return folder / name

    folder = tmp_path_factory.mktemp("crashes")
    corpus, edits, newer = generate("a", 1, ARTICLES), generate("b", 2, 20), generate("c", 3, ARTICLES * 3 // 4)
    settled, edited = folder / "settled", folder / "edited"
    freshet.run("ingest", settled, corpus)
    shutil.copytree(settled, edited)
    freshet.run("ingest", edited, edits)
    jobs = [
        Job(["ingest", "store", corpus], None),
        Job(["ingest", "store", edits], settled),
        Job(["ingest", "store", newer, "--prune"], edited),
        Job(["settle", "store"], edited),
    ]
    with chdir(folder):
        for job in jobs:
            job.prepare()
            old, start = set(Path("store").rglob("*")), time.monotonic()
            freshet.run(*job.arguments)
            job.seconds = time.monotonic() - start
            job.written = sum(file.stat().st_size for file in set(Path("store").rglob("*")) - old)
            job.fingerprint = freshet.fingerprint("store")
        yield jobs


def test_a_kill_leaves_a_sound_store_that_can_be_finished(freshet, jobs):
    chance, kills = random.Random(1), 0
    while kills < CRASHES:
        job = jobs[kills // KILLS_IN_A_ROW % len(jobs)]
        job.prepare()
        for _ in range(KILLS_IN_A_ROW - kills % KILLS_IN_A_ROW):
            with freshet.start(*job.arguments, stdout=subprocess.DEVNULL) as process:
                time.sleep(chance.uniform(0, job.seconds))
                process.kill()
            assert process.returncode in (0, -signal.SIGKILL)
            if process.returncode == 0:
                job.seconds *= 0.9  # The machine may have been busier when it was timed.
                break
            kills += 1
            job.check_after_crash(freshet)
        job.finish(freshet)


def test_a_full_disk_is_named_and_leaves_a_sound_store_that_can_be_finished(freshet, jobs):
    os.mkdir("disk")
    if subprocess.run([*IN_A_NAMESPACE, "mount", "-t", "tmpfs", "none", "disk"]).returncode != 0:
        pytest.skip("no small file system can be mounted here")
    chance, failures = random.Random(1), 0
    while failures < CRASHES:
        job = jobs[failures % len(jobs)]
        job.prepare()
        free = chance.randint(1, job.written)
        command = [*IN_A_NAMESPACE, "sh", "-c", ON_A_SMALL_DISK, "sh", str(free), freshet.path, *job.arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            assert done.returncode == 1 and "space" in done.stderr, done
            failures += 1
            job.check_after_crash(freshet)
        job.finish(freshet)
