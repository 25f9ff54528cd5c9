"""Pipes, Ctrl-C, the progress bar, serving and shards."""

import gzip
import json
import os
import pty
import re
import select
import signal
from urllib.request import urlopen

import dumps
import pytest
from running import PATIENCE_SECONDS, ingesting, send, wait_for_articles
from topics import articles, lines

RECORDS = articles(60)


@pytest.fixture(scope="module")
def whole(freshet, tmp_path_factory):
    store = tmp_path_factory.mktemp("whole")
    freshet.ingest(store, RECORDS)
    return freshet.fingerprint(store)


def test_a_stalled_pipe_gets_its_articles_published_on_one_thread(freshet, tmp_path, whole):
    text = lines(RECORDS)
    middle = len(lines(RECORDS[:20])) + 10
    with ingesting(freshet, tmp_path, "-", "--threads", 1) as process:
        send(process, text[:middle])
        assert wait_for_articles(freshet, tmp_path, 20)["articles"] == 20
        assert freshet.json("neighbors", tmp_path, "otter")["results"]
        process.communicate(text[middle:], PATIENCE_SECONDS)
        assert process.returncode == 0
    assert freshet.fingerprint(tmp_path) == whole


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_publishes_what_was_read_and_prunes_nothing(freshet, tmp_path, stop):
    freshet.ingest(tmp_path, RECORDS[:10])
    with ingesting(freshet, tmp_path, "-", "--prune") as process:
        send(process, lines(RECORDS[10:30]))
        wait_for_articles(freshet, tmp_path, 30)
        process.send_signal(stop)
        assert process.wait(PATIENCE_SECONDS) == 1
        assert "interrupted" in process.stderr.read()
    assert freshet.json("info", tmp_path)["articles"] == 30


def test_a_second_writer_is_refused(freshet, tmp_path):
    with ingesting(freshet, tmp_path, "-"):
        wait_for_articles(freshet, tmp_path, 0)
        assert "writ" in freshet.run("ingest", tmp_path, "-", stdin=lines(RECORDS), status=1).stderr
    assert freshet.json("info", tmp_path)["articles"] == 0


def test_a_slow_dump_still_gives_a_new_store_its_language(freshet, tmp_path):
    with ingesting(freshet, tmp_path, "-", "--json") as process:
        wait_for_articles(freshet, tmp_path, 0)
        printed, _ = process.communicate(dumps.xml(map(dumps.page, RECORDS), language="it"), PATIENCE_SECONDS)
    assert json.loads(printed)["language"] == "it"


def test_a_terminal_is_shown_the_progress(freshet, tmp_path):
    screen, terminal = pty.openpty()
    with ingesting(freshet, tmp_path, "-", stderr=terminal) as process:
        send(process, lines(RECORDS))
        shown = b""
        while not re.search(rb"kB +60 articles .* words/s", shown):
            assert select.select([screen], [], [], PATIENCE_SECONDS)[0] and len(shown) < 20_000, shown
            shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


def test_anything_else_is_shown_no_progress(freshet, tmp_path):
    assert freshet.ingest(tmp_path, RECORDS).stderr == ""


def test_the_store_is_served_while_it_is_written(freshet, tmp_path):
    with ingesting(freshet, tmp_path, "-", "--serve", 0) as process:
        send(process, lines(RECORDS))
        address = re.search(r"http://127\.0\.0\.1:\d+/", process.stderr.readline())[0]
        wait_for_articles(freshet, tmp_path, 60)
        assert json.load(urlopen(address + "v1/word?word=quokka"))["count"] == 60
        process.communicate(timeout=PATIENCE_SECONDS)
        assert process.returncode == 0


def test_no_settle_leaves_the_views_rough(freshet, tmp_path):
    assert not freshet.json("ingest", tmp_path / "a", "-", "--no-settle", stdin=lines(RECORDS))["settled"]
    assert freshet.json("ingest", tmp_path / "b", "-", stdin=lines(RECORDS))["settled"]


def test_a_missing_input_makes_no_store(freshet, tmp_path):
    assert "absent.jsonl" in freshet.run("ingest", tmp_path / "store", tmp_path / "absent.jsonl", status=1).stderr
    assert not (tmp_path / "store").exists()


FAILURES = {"no corpus": b"PK\x03\x04", "only bad records": b'{"id": 1}\n', "truncated": gzip.compress(b"{}")[:12]}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_first_ingest_that_fails_leaves_no_store(freshet, tmp_path, failure):
    (tmp_path / "corpus").write_bytes(FAILURES[failure])
    (tmp_path / "empty").mkdir()
    for store in ("absent", "empty"):
        freshet.run("ingest", tmp_path / store, tmp_path / "corpus", status=1)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["corpus", "empty"]


def test_a_first_ingest_that_fails_after_a_wait_leaves_no_store(freshet, tmp_path):
    with ingesting(freshet, tmp_path / "store", "-") as process:
        wait_for_articles(freshet, tmp_path / "store", 0)
        process.communicate("This is no corpus.", PATIENCE_SECONDS)
        assert process.returncode == 1
    assert not (tmp_path / "store").exists()


CORPORA = {
    "by file": [lines(RECORDS[part::4]).encode() for part in range(4)],
    "by bytes": [lines(dumps.cirrus(RECORDS)).encode()],
    "by bzip2 block": [dumps.multistream(dumps.xml(map(dumps.page, RECORDS)), 3000)],
    "by key": [gzip.compress(lines(RECORDS).encode())],
}


@pytest.mark.parametrize("division", CORPORA)
def test_shards_divide_a_corpus_and_merge_into_the_whole(freshet, tmp_path, whole, division):
    (tmp_path / "corpus").mkdir()
    for number, content in enumerate(CORPORA[division]):
        (tmp_path / "corpus" / str(number)).write_bytes(content)
    stores = [tmp_path / str(index) for index in range(3)]
    counts = [
        freshet.json("ingest", store, tmp_path / "corpus", "--strict", "--shard", f"{store.name}/3")["articles"]
        for store in stores
    ]
    assert sum(counts) == 60 and min(counts) >= 10
    freshet.run("merge", tmp_path / "merged", *stores)
    assert freshet.fingerprint(tmp_path / "merged") == whole


@pytest.mark.parametrize(
    "option", ["--shard=3/3", "--memory=lots", "--namespaces=0,,1", "--window=0", "--format=parquet", "--tag= "]
)
def test_a_wrong_option_is_named(freshet, tmp_path, option):
    assert option.split("=")[0] in freshet.run("ingest", tmp_path / "store", "-", option, stdin="", status=2).stderr


def test_a_file_of_settings_gives_way_to_the_command_line(freshet, tmp_path):
    (tmp_path / "settings.toml").write_text('language = "fr"\ndimensions = 16\n')
    options = ["--config", tmp_path / "settings.toml", "--dimensions", 8]
    info = freshet.json("ingest", tmp_path / "store", "-", *options, stdin=lines(RECORDS))
    assert (info["language"], info["dimensions"]) == ("fr", 8)
