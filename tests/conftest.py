"""Fixtures of every test that drives the program."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
#: Whether the program is built with sanitizers, which multiply its time and its memory.
SANITIZED = bool(os.environ.get("FRESHET_SANITIZERS"))


def fail_if_skipped(report):
    """CI installs all that the tests need, so there a skip means that a test has stopped running."""
    if report.skipped and os.environ.get("FRESHET_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"$FRESHET_NO_SKIPS is set. {report.longrepr[-1]}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    fail_if_skipped((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_if_skipped((yield).get_result())


class Program:
    """The freshet program under test."""

    path = os.environ.get("FRESHET", str(ROOT / "build" / "freshet"))

    def beside(self, name):
        """Another program of the same build."""
        return Path(self.path).with_name(name)

    def run(self, *arguments, stdin=None, status=0):
        """Runs it to its end and checks the exit status, unless that is None."""
        done = subprocess.run([self.path, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")
        assert status is None or done.returncode == status, done.stderr
        return done

    def json(self, *arguments, stdin=None):
        return json.loads(self.run(*arguments, "--json", stdin=stdin).stdout)

    def json_lines(self, *arguments, stdin=None):
        return [json.loads(line) for line in self.run(*arguments, "--json", stdin=stdin).stdout.splitlines()]

    def start(self, *arguments, **options):
        return subprocess.Popen([self.path, *map(str, arguments)], **options)

    def ingest(self, store, records, *options):
        """Pipes records, given as dictionaries, into a store."""
        return self.run("ingest", store, "-", *options, stdin="".join(json.dumps(record) + "\n" for record in records))

    def fingerprint(self, store):
        """The fingerprint of a store that passes `check`."""
        self.run("check", store)
        return self.json("info", store)["fingerprint"]


@pytest.fixture(scope="session")
def freshet():
    return Program()


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and test sets beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture(scope="session")
def wikispeedia(freshet, shared, tmp_path_factory):
    """A settled store of that corpus, not to be changed."""
    if SANITIZED:
        pytest.skip("a whole corpus is too slow under sanitizers")
    store = tmp_path_factory.mktemp("wikispeedia") / "store"
    freshet.run("ingest", store, shared / "corpora" / "wikispeedia.jsonl.zst")
    return store


@pytest.fixture(scope="module")
def read(freshet, tmp_path_factory):
    """Ingests a file, or a folder that is given as a dictionary of files, into a new store.

    Gives the JSON that is printed, with standard error as "said" and the store's folder as "store".
    """
    root = tmp_path_factory.mktemp("formats")

    def read(content, *options, name="corpus", status=0):
        folder = Path(tempfile.mkdtemp(dir=root))
        for path, data in content.items() if isinstance(content, dict) else [("", content)]:
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_bytes(data if isinstance(data, bytes) else data.encode())
        done = freshet.run("ingest", folder / "store", folder / name, "--no-settle", "--json", *options, status=status)
        return json.loads(done.stdout or "{}") | {"said": done.stderr, "store": folder / "store"}

    return read


class Workshop:
    """Fills stores from files that a test writes. Paths are relative to a folder, which is the current one."""

    def __init__(self, freshet, folder):
        self.freshet, self.folder = freshet, folder

    def write(self, files):
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def ingest(self, *arguments, store="store", status=0, stdin=None):
        """Gives the JSON that is printed, with standard error as "said"."""
        quickly = ["--no-settle", "--lemmas", "none", "--json"]
        done = self.freshet.run("ingest", store, *arguments, *quickly, status=status, stdin=stdin)
        return json.loads(done.stdout or "{}") | {"said": done.stderr, "status": done.returncode}

    def texts(self, store="store"):
        """By id. An export writes a space as an underscore, so no id may have one."""
        rows = self.freshet.run("export", store, "articles", "-o", "-").stdout.splitlines()[1:]
        ids = [row.split()[0].replace("_", " ") for row in rows]
        return {id: self.freshet.json("show", store, "--id", id)["text"] for id in ids}


@pytest.fixture
def shop(freshet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Workshop(freshet, tmp_path)
