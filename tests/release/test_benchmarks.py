"""Runs each benchmark on little data, for the checks that it makes of its own answers. No time is judged."""

import os
import subprocess

import pytest
from conftest import ROOT

FOLDOC = ROOT / "build" / "foldoc.jsonl"
SHORT_RUNS = {
    "compare.py": [FOLDOC, "--peers", "skipgram:1", "cbow-lemmas:1", "--repeats", 1, "--scaling", "--plot", "plot.svg"],
    "dump.py": ["--megabytes", 1, "--repeats", 1],
    "live_edits.py": ["--corpus", FOLDOC, "--timed", 20, "--edits", 200],
    "malformed.py": [],
    "memory.py": ["--corpus", FOLDOC, "--articles", 5000, "--only", "real-256"],
    "papers.py": [FOLDOC, "--tables", "retrofitting", "tasks"],
    "refresh.py": [FOLDOC, "--repeats", 1],
    "retrofit.py": ["--repeats", 1],
    "scale.py": ["--words", 5_000_000, "--articles", 10_000, "--rounds", 1],
    "search.py": [FOLDOC, "--queries", 100, "--articles", 10_000],
    "search_text.py": [FOLDOC, "--collections", "cranfield", "--queries", 30, "--articles", 2000],
    "semeval.py": [FOLDOC],
    "stability.py": [FOLDOC, "--epochs", 0],
    "steady_edits.py": ["--corpus", FOLDOC, "--edits", 200],
    "texts.py": [FOLDOC],
    "update.py": [FOLDOC, "--repeats", 1],
}


@pytest.mark.parametrize("script", SHORT_RUNS)
def test_a_short_run_passes_its_checks_and_prints_a_table(script, shared, tmp_path):
    command = [os.environ["FRESHET_PEER_PYTHON"], ROOT / "bench" / script, *map(str, SHORT_RUNS[script])]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "| ---" in done.stdout
