"""Watches an ingest that has not ended."""

import json
import subprocess
import time
from contextlib import contextmanager

PATIENCE_SECONDS = 60


@contextmanager
def ingesting(freshet, store, *arguments, **streams):
    """The process is killed at the end of the block, if it still runs."""
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    with freshet.start("ingest", store, *arguments, text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def send(process, text):
    process.stdin.write(text)
    process.stdin.flush()


def wait_for_articles(freshet, store, count):
    """The store's info, once it has at least that many."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        answer = freshet.run("info", store, "--json", status=None)
        if answer.returncode == 0 and json.loads(answer.stdout)["articles"] >= count:
            return json.loads(answer.stdout)
        assert time.monotonic() < deadline, answer
        time.sleep(0.05)
