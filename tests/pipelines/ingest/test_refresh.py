"""A newer dump into an old store."""

import gzip
import json

import pytest
from topics import article, articles, lines

OLD = articles(1000)


def size_of(store):
    return sum(file.stat().st_size for file in store.rglob("*"))


def rewritten(records, version):
    return [record | {"text": article(record["id"] + 1000 * version)["text"]} for record in records]


def test_pruning_gives_a_fresh_store_and_stores_only_what_changed(freshet, tmp_path):
    new = rewritten(OLD[:10], 1) + OLD[10:990] + articles(5, first=2000)
    freshet.ingest(tmp_path / "fresh", new)
    freshet.ingest(tmp_path / "store", OLD)
    counts = json.loads(freshet.ingest(tmp_path / "store", new, "--prune", "--json").stdout)
    assert (counts["stored"], counts["unchanged"], counts["removed"]) == (15, 980, 10)
    assert freshet.fingerprint(tmp_path / "store") == freshet.fingerprint(tmp_path / "fresh")


def test_the_same_dump_again_publishes_nothing(freshet, tmp_path):
    first, second = (json.loads(freshet.ingest(tmp_path, OLD, "--prune", "--json").stdout) for _ in range(2))
    assert (second["unchanged"], second["epoch"]) == (1000, first["epoch"])


@pytest.mark.parametrize(("date", "counts"), [("20260301", (1, 0)), ("20260101", (0, 1))], ids=["newer", "older"])
def test_pruning_takes_a_lower_revision_unless_the_store_is_newer_than_the_dump(freshet, tmp_path, date, counts):
    stored, offered = tmp_path / "testwiki-20260201.json", tmp_path / f"testwiki-{date}.json"
    stored.write_text(lines([OLD[0] | {"revision": 9}]))
    offered.write_text(lines([OLD[0] | {"revision": 8, "text": "Restored."}]))
    freshet.run("ingest", tmp_path / "store", stored)
    report = freshet.json("ingest", tmp_path / "store", offered, "--prune")
    assert (report["stored"], report["outdated"]) == counts


SOME = lines(OLD[:5]).encode()
DOUBTFUL = {
    "empty": [b""],
    "no files": [],
    "one file of several empty": [SOME, b""],
    "truncated": [gzip.compress(SOME)[:-4]],
    "with a bad record": [SOME + b"oops\n"],
    "with no articles": [b'{"id": 5000, "deleted": true}\n'],
}


@pytest.mark.parametrize("doubt", DOUBTFUL)
def test_nothing_is_pruned_after_a_doubtful_input(freshet, tmp_path, doubt):
    freshet.ingest(tmp_path / "store", OLD[:10])
    (tmp_path / "dump").mkdir()
    for number, content in enumerate(DOUBTFUL[doubt]):
        (tmp_path / "dump" / f"{number}.json").write_bytes(content)
    refused = freshet.run("ingest", tmp_path / "store", tmp_path / "dump", "--prune", status=1)
    assert "nothing was pruned" in refused.stderr
    assert freshet.json("info", tmp_path / "store")["articles"] == 10


def test_replacing_every_article_ten_times_leaves_under_twice_the_fresh_size(freshet, tmp_path):
    for version in range(11):
        freshet.ingest(tmp_path / "store", rewritten(OLD, version), "--lemmas", "none", "--language", "it")
    freshet.ingest(tmp_path / "fresh", rewritten(OLD, 10), "--lemmas", "none", "--language", "it")
    assert freshet.fingerprint(tmp_path / "store") == freshet.fingerprint(tmp_path / "fresh")
    assert size_of(tmp_path / "store") < 2 * size_of(tmp_path / "fresh")
