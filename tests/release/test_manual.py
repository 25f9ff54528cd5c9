"""Checks the links and the length of the README and the manual, and runs their ```sh blocks.

A page's blocks run in order, in one shell, in a folder of their own. It holds `corpus.jsonl` and `wiki`, the corpus and
the store that scripts/demo leaves, and `freshet`, a link to the checkout. `python3` is the peers', which has gensim.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess

import pytest
from conftest import ROOT

PAGE_SECONDS = 300
MAX_WORDS = 20_000
BLOCK = re.compile(r"^ *```sh\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [page for page in MANUAL if BLOCK.search(page.read_text())]

# Any failure in a pipeline counts, except that of a writer whose reader, such as `head`, has had enough.
STRICT = """set -Eu -o pipefail
trap 'status=$?; [ $status = 141 ] || { echo "failed: $BASH_COMMAND" >&2; exit $status; }' ERR
"""


def run_script(script, folder, environment):
    """Its exit status. Whatever it leaves running is stopped."""
    command = ["bash", "-c", f"{STRICT}{script}\nexit 0"]
    shell = subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, start_new_session=True)
    try:
        return shell.wait(PAGE_SECONDS)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    """Those that GitHub gives its headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    without_code = re.sub(r"`[^`]*`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^#)]*)#?([^)]*)\)", without_code):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "build" / "foldoc.jsonl", tmp_path / "corpus.jsonl")
    shutil.copytree(ROOT / "build" / "foldoc", tmp_path / "wiki")
    (tmp_path / "freshet").symlink_to(ROOT)
    return tmp_path


@pytest.fixture
def environment(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "bin").mkdir()
    (home / "bin" / "python3").symlink_to(os.environ["FRESHET_PEER_PYTHON"])
    return os.environ | {"HOME": str(home), "PATH": f"{home / 'bin'}:{ROOT / 'build'}:{os.environ['PATH']}"}


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [(file, at) for file, at in links(page) if not file.exists() or (at and at not in anchors(file))]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(MANUAL[1:]) <= {file for file, _ in links(ROOT / "README.md")}


def test_the_manual_stays_short():
    assert sum(len(page.read_text().split()) for page in MANUAL) < MAX_WORDS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page_succeed(page, folder, environment):
    assert run_script("".join(BLOCK.findall(page.read_text())), folder, environment) == 0


def test_a_failure_in_the_middle_of_a_page_is_noticed(folder, environment):
    assert run_script("freshet info nowhere | cat\nfreshet info wiki", folder, environment) == 1
