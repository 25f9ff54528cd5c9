"""The program as a whole: its help, its exit statuses, its man page and its completion."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import ROOT


def command_names(freshet):
    listing = freshet.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def test_version_names_the_program(freshet):
    assert re.fullmatch(r"freshet \d+\.\d+\.\d+\n", freshet.run("--version").stdout)


def test_every_command_has_help_with_examples(freshet):
    names = command_names(freshet)
    assert {"ingest", "neighbors", "serve", "merge"} <= set(names)
    assert "Examples:" in freshet.run("--help").stdout
    for name in names:
        text = freshet.run(name, "--help").stdout
        assert f"Usage: freshet {name}" in text
        assert "Examples:" in text, name
    assert freshet.run("help", "word").stdout == freshet.run("word", "-h").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a command"),
        (["neighbours"], "is no command"),
        (["word"], "STORE is required"),
        (["neighbors", "wiki"], "WORD is required"),
        (["word", "wiki", "otter", "--loud", "5"], "no option --loud"),
        (["related", "wiki", "New", "York", "City"], '"York City" is too much; put quotes'),
        (["neighbors", "wiki", "otter", "--space", "outer"], "retrofit, dense"),
        (["similarity", "wiki", "otter", "--pairs", "pairs.tsv"], "excludes"),
        (["settle", "wiki", "--threads", "-1"], "whole number"),
        (["remove", "wiki"], "--id, --title or --word"),
    ],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(freshet, arguments, cause):
    done = freshet.run(*arguments, status=2)
    assert cause in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    "arguments", [["info"], ["check"], ["settle"], ["remove", "--id", "1"], ["serve", "--listen", "0"]]
)
def test_a_missing_store_is_a_failure_and_is_not_made(freshet, tmp_path, arguments):
    assert "nowhere" in freshet.run(*arguments, tmp_path / "nowhere", status=1).stderr
    assert not (tmp_path / "nowhere").exists()


def test_output_that_cannot_be_written_is_a_failure(freshet):
    with open("/dev/full", "w") as full:
        assert freshet.start("--help", stdout=full, stderr=subprocess.DEVNULL).wait() == 1


def sources(pattern, *folders):
    return "".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob(pattern))


def test_every_option_that_the_library_names_is_a_flag_and_a_keyword_in_python(freshet):
    code = re.sub(r"(?m)(^| )//.*", "", sources("*pp", "engine", "pipelines", "apps/questions"))
    names = set(re.findall(r"`([a-z_]+)`", code))
    manual = freshet.run("manual").stdout.replace("\\-", "-")
    python = sources("*.py", "apps/python") + sources("*.cpp", "apps/python")
    assert "min_count" in names
    for name in names:
        assert re.search(rf"-{name.replace('_', '-')}[ \\]", manual), name
        assert re.search(rf'\b{name}: |"{name}"', python), name


def test_a_message_has_flags_for_the_librarys_options_and_the_users_text_as_it_is(freshet, tmp_path):
    freshet.ingest(tmp_path / "store", [{"id": 1, "text": "otter"}])
    assert "--guess, --tag " in freshet.run("vector", tmp_path / "store", "--id", 1, "--guess", status=2).stderr
    assert '"the `tag` element"' in freshet.run("show", tmp_path / "store", "the `tag` element", status=1).stderr
    for folder in ("`tag`", "my `old` store"):
        assert f"/{folder}" in freshet.run("info", tmp_path / folder, status=1).stderr


def test_the_man_page_is_clean_roff_and_has_every_command(freshet):
    need("man")
    shown = subprocess.run(
        ["man", "--warnings", "-l", "-"],
        input=freshet.run("manual").stdout,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "MANWIDTH": "120", "LC_ALL": "C.UTF-8"},
        check=True,
    )
    assert shown.stderr == ""
    assert "freshet substitute wiki 'a [bright] student'" in shown.stdout
    for name in command_names(freshet):
        assert f"freshet {name}" in shown.stdout


COMPLETIONS = [
    ("freshet nei", ["neighbors"]),
    ("freshet neighbors wiki otter --exa", ["--exact"]),
    ("freshet related wiki Otter --space t", ["tfidf"]),
    ("freshet lexicon li", ["list"]),
]


def complete_in_bash(script, line):
    words = f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}"
    return ["bash", "-c", f'source {script}; {words}; _freshet; printf "%s\\n" "${{COMPREPLY[@]}}"']


def complete_in_fish(script, line):
    return ["fish", "--no-config", "-c", f"source {script}; complete -C '{line}'"]


def complete_in_zsh(script, line):
    """Only its line editor completes, so type the line, with an `echo` put in front after the tab."""
    session = f"""
        zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'bindkey -e; autoload -U compinit; compinit -u -D; source {script}'
        zpty -w shell $'{line}\\t\\C-aecho DO""NE '
        zpty -r shell seen '*DONE freshet*'$'\\n'; print -r -- ${{${{=${{seen##*DONE}}//$'\\r'}}[-1]}}"""
    return ["zsh", "-f", "-c", session]


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish, complete_in_zsh])
def test_shells_complete_commands_options_and_choices(freshet, tmp_path, complete):
    shell = complete("", "")[0]
    need(shell)
    script = tmp_path / "completion"
    script.write_text(freshet.run("completion", shell).stdout)
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"], "TERM": "dumb"}
    for line, expected in COMPLETIONS:
        found = subprocess.check_output(complete(script, line), cwd=tmp_path, env=environment, text=True, timeout=60)
        assert [row.split("\t")[0] for row in found.splitlines()] == expected, line
