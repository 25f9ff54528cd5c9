"""What is shipped works away from the checkout. Uses the release build, and fetches the last commit."""

import bz2
import re
import shutil
import subprocess
import zipfile

import pytest
from conftest import ROOT

ARTICLES = "The otter swims in the river.\nThe beaver swims in the river.\nA heron flies over a marsh.\n" * 10


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def run_example(source, folder, *cmake_options):
    """The last line that the example prints."""
    run("cmake", "-G", "Ninja", "-S", source, "-B", folder / "build", *cmake_options)
    run("cmake", "--build", folder / "build")
    return run(folder / "build" / "live_query", folder / "store", "otter", input=ARTICLES).splitlines()[-1]


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", ROOT / "build" / "CPackConfig.cmake", "-B", folder)
    return next(folder.glob("freshet_*.deb"))


@pytest.fixture(scope="module")
def usr(package):
    run("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root" / "usr"


def test_the_package_depends_on_libraries_and_on_no_development_package(package):
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert "libtbb12" in depends and "libcurl4" in depends
    assert "-dev" not in depends


def test_the_package_holds_the_manuals_and_the_licences(usr):
    for path in [
        "bin/freshet-cluster",
        "share/man/man1/freshet.1",
        "share/bash-completion/completions/freshet",
        "share/doc/freshet/copyright",
        "share/doc/freshet/docs/library.md",
        "share/doc/freshet/third-party/WORDNET-LICENSE",
        "share/doc/freshet/third-party/libeigen3-dev.copyright",
    ]:
        assert (usr / path).stat().st_size > 0


def test_only_the_public_headers_are_installed(usr):
    installed, public = ({path.relative_to(top) for path in top.glob("include/**/*")} for top in (usr, ROOT))
    assert installed == public


def test_the_packaged_program_runs_the_main_job(usr, tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "animals.txt").write_text(ARTICLES)
    run(usr / "bin" / "freshet", "ingest", tmp_path / "store", tmp_path / "corpus")
    assert "beaver" in run(usr / "bin" / "freshet", "neighbors", tmp_path / "store", "otter")


def test_the_examples_build_through_find_package(usr, tmp_path):
    answer = run_example(usr / "share/doc/freshet/examples", tmp_path, f"-DCMAKE_PREFIX_PATH={usr}")
    assert re.search("30 articles:.* beaver", answer)

    page = "<page><title>P{0}</title><ns>0</ns><id>{0}</id><revision><id>1</id><text>{1}</text></revision></page>\n"
    pages = page.format(1, ARTICLES) + page.format(2, ARTICLES)
    (tmp_path / "dump.xml.bz2").write_bytes(bz2.compress(f"<mediawiki>\n{pages}</mediawiki>\n".encode()))
    said = run(tmp_path / "build" / "ingest_dump", "wiki", "dump.xml.bz2", "words.bin", cwd=tmp_path)
    assert said == "2 articles, 7 words with vectors\n"
    assert "beaver" in run(usr / "bin" / "freshet", "neighbors", tmp_path / "words.bin", "otter")


@pytest.mark.parametrize(("version", "is_found"), [("1", True), ("1.0", True), ("2", True), ("3", False)])
def test_find_package_takes_this_version_for_any_up_to_it(usr, tmp_path, version, is_found):
    project = f"cmake_minimum_required(VERSION 3.25)\nproject(mine CXX)\nfind_package(freshet {version} REQUIRED)\n"
    (tmp_path / "CMakeLists.txt").write_text(project)
    done = subprocess.run(["cmake", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={usr}", "."], cwd=tmp_path)
    assert (done.returncode == 0) == is_found


def test_the_library_exports_every_public_function_and_no_other(usr):
    headers = "".join(header.read_text() for header in usr.glob("include/freshet/*.hpp"))
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", next(usr.glob("lib/**/libfreshet.so")))
    exported = set(re.findall(r" T freshet::(\w+)", symbols))
    classes = re.findall(r"^class (\w+) \{", headers, re.MULTILINE)
    assert exported == {*classes, *re.findall(r"^[\w:<>]+ (\w+)\(", headers, re.MULTILINE)}


def configure(folder, *options):
    command = ["cmake", "-G", "Ninja", "-S", ROOT, "-B", folder / "build", f"-DFRESHET_LUCENE_DIR={folder}", *options]
    return subprocess.run(command, capture_output=True, text=True)


def test_all_that_is_missing_is_named_in_one_line(tmp_path):
    done = configure(tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON")
    assert done.returncode != 0 and done.stderr.count("CMake Error") == 1
    assert re.search(r"install libhwy-dev, liblucene8-java .* scripts/install", done.stderr)


def test_the_stop_words_come_from_the_newest_jars_of_any_version(tmp_path):
    for version, words in [("9.12.0", "old"), ("10.1.0", "# A note\nnew\nwords | Another")]:
        with zipfile.ZipFile(tmp_path / f"lucene-analysis-common-{version}.jar", "w") as jar:
            jar.writestr("org/apache/lucene/analysis/el/stopwords.txt", words)
    with zipfile.ZipFile(tmp_path / "lucene-analysis-stempel-10.1.0.jar", "w") as jar:
        jar.writestr("README", "It has no list.")
    assert configure(tmp_path).returncode == 0
    written = (tmp_path / "build/operators/generated/lucene_stop_words.inc").read_text()
    assert written == '{"el", "", R"list( new words )list"},\n'


def test_the_example_builds_through_fetch_content_as_the_manual_says(tmp_path):
    repository = tmp_path / "freshet.git"
    run("git", "init", "--quiet", "--bare", "--initial-branch=main", repository)
    run("git", "-C", repository, "fetch", "--quiet", "--update-shallow", ROOT, "HEAD:refs/heads/main")
    project = re.search(r"```cmake\n(.*?)```", (ROOT / "docs" / "library.md").read_text(), re.DOTALL)[1]
    (tmp_path / "CMakeLists.txt").write_text(project)
    shutil.copy(ROOT / "examples" / "live_query.cpp", tmp_path)
    answer = run_example(tmp_path, tmp_path, f"-DFRESHET_REPOSITORY={repository.as_uri()}", "-DFRESHET_UNITY_BUILD=ON")
    assert re.search("30 articles:.* beaver", answer)
