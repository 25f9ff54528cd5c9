"""The build's own checks, on copies of the sources."""

import re
import shutil
import subprocess

import pytest
from conftest import ROOT


@pytest.fixture
def copy(tmp_path):
    for folder in ("include", "operators", "engine", "pipelines", "apps", "cmake"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


@pytest.mark.parametrize(
    ("file", "header", "cause"),
    [
        ("apps/cli/new.cpp", "freshet/writer.hpp", ""),
        ("apps/cli/new.cpp", "engine/flow/engine.hpp", "only what is public"),
        ("apps/cli/new.cpp", "../../engine/flow/engine.hpp", "only what is public"),
        ("include/freshet/new.hpp", "operators/tfidf.hpp", "only what is public"),
        ("engine/store/new.cpp", "engine/flow/engine.hpp", "include each other"),
    ],
)
def test_a_wrong_include_is_refused(copy, file, header, cause):
    (copy / file).write_text(f'#include "{header}"\n')
    done = subprocess.run([ROOT / "scripts" / "check-includes", copy], capture_output=True, text=True)
    assert (done.returncode != 0) == bool(cause) and cause in done.stderr


def test_the_soversion_rises_with_a_field_and_not_with_a_method(copy):
    def soversion_with(member):
        header = copy / "include" / "freshet" / "options.hpp"
        header.write_text(header.read_text().replace("\n};", f"\n  {member}\n}};", 1))
        command = ["cmake", "--log-level=VERBOSE", "-P", copy / "cmake" / "SoVersion.cmake"]
        return int(re.search(r"SOVERSION (\d+)", subprocess.check_output(command, text=True))[1])

    before = soversion_with("// A comment;")
    assert soversion_with("bool is_fine(int depth = 0) const noexcept;") == before > 1
    assert soversion_with("std::function<void(int)> on_event;") == before + 1
    assert soversion_with("bool quiet = false;  ///< Says less.") == before + 2
