"""The wheel's own contents, the manual's Python, the example, and short runs of the benchmarks that need the module."""

import importlib.metadata
import platform
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import freshet
import pandas as pd
import pytest
import topics
from conftest import ROOT

BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def python(*arguments, folder):
    return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=folder, text=True)


def test_the_wheel_brings_its_types_its_licences_and_all_but_the_systems_runtime():
    assert importlib.metadata.version("freshet") == freshet.__version__
    package = Path(freshet.__file__).parent
    for name in "py.typed", "_core.pyi", "native/third-party/WORDNET-LICENSE", "native/third-party/libtbb12.copyright":
        assert (package / name).exists()
    for binary in package / "native" / "freshet", freshet._core.__file__:
        loaded = re.findall(r"(\S+) => (\S+)", subprocess.check_output(["ldd", binary], text=True))
        outside = {name.split(".")[0] for name, path in loaded if package not in Path(path).parents}
        assert len(loaded) > 10 and outside <= {"libc", "libm", "libstdc++", "libgcc_s", "libresolv"}


def test_the_wheel_is_tagged_with_the_glibc_that_it_was_built_on():
    system = f"manylinux_{platform.libc_ver()[1].replace('.', '_')}_{platform.machine()}"
    assert re.findall(r"Tag: .*-(.*)", importlib.metadata.distribution("freshet").read_text("WHEEL")) == [system]


def test_help_is_a_reference_without_inherited_methods():
    text = pydoc.render_doc(freshet, renderer=pydoc.plaintext)
    assert all(part in text for part in ["neighbors(self", "snippet: str", "text_field: ", "Fields: tag: str"])
    assert "inherited from" not in text and text.count("\n") < 700
    assert all(getattr(freshet, name).__doc__ for name in freshet.__all__)
    assert {"keys", "word"} <= set(dir(freshet.ScoredWord(word="otter")))


def test_the_python_of_the_manual_runs(tmp_path):
    text = "The compiler found an error in Linux, Unix, a disk and a tape. One text finds another fault."
    (tmp_path / "corpus.jsonl").write_text(topics.lines(r | {"text": text + r["text"]} for r in topics.articles(30)))
    for page in ROOT / "README.md", ROOT / "docs" / "python.md":
        python("-c", "".join(BLOCK.findall(page.read_text())), folder=tmp_path)
    assert freshet.open(tmp_path / "foldoc").word("otters").count > 0


def test_the_example_finds_the_topics_and_refreshes_few_rows(tmp_path):
    pd.DataFrame(topics.articles(400)).to_parquet(tmp_path / "table.parquet")
    said = python(ROOT / "examples" / "cluster_and_refresh.py", "table.parquet", "store", folder=tmp_path)
    clusters = [set(words.split()) for words in re.findall(r"texts: (.*)", said)]
    assert all(any(words <= {*topic, *topics.MARKERS} for words in clusters) for topic in topics.WORDS.values())
    cluster_of_first = int(re.search(r"^1 is now in cluster (\d)", said, re.MULTILINE)[1])
    assert clusters[cluster_of_first] & set(topics.WORDS["River"]) and "\n2 is gone\n" in said
    assert int(re.search(r"refreshed (\d+) of 400 rows", said)[1]) < 40


@pytest.mark.parametrize(
    ("script", "options"),
    [("module.py", ["--repeats", 1]), ("questions.py", ["--words", "river", "--queries", 5])],
)
def test_a_short_run_of_a_benchmark_passes_its_checks(script, options, shared, tmp_path):
    records = (record | {"text": "It is a " + record["text"]} for record in topics.articles(200))
    (tmp_path / "corpus.jsonl").write_text(topics.lines(records))
    assert "| ---" in python(ROOT / "bench" / script, "corpus.jsonl", *options, folder=tmp_path)
