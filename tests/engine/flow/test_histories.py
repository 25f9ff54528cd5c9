"""On a real corpus, how a store came by its articles leaves no trace."""

import json
import random
import subprocess

import pytest


@pytest.fixture(scope="module")
def articles(shared):
    text = subprocess.check_output(["zstd", "-dc", shared / "corpora" / "wikispeedia.jsonl.zst"])
    return [json.loads(line) for line in text.splitlines()]


def assert_same_store(freshet, shared, store, reference):
    assert freshet.fingerprint(store) == freshet.json("info", reference)["fingerprint"]
    freshet.run("settle", store)
    pairs = shared / "eval" / "similarity" / "men.tsv"
    for space in ("dense", "retrofit"):
        ours, theirs = (
            [row["score"] for row in freshet.json_lines("similarity", s, "--pairs", pairs, "--space", space)]
            for s in (store, reference)
        )
        assert sum(score is not None for score in ours) > 2500
        assert ours == pytest.approx(theirs, abs=0.001)
    for title in ("Otter", "Jazz", "France"):
        ours, theirs = (freshet.json("related", s, title, "--exact")["results"] for s in (store, reference))
        assert [row["score"] for row in ours] == pytest.approx([row["score"] for row in theirs], abs=0.001)


def test_one_thread_shuffled_in_three_runs(freshet, shared, wikispeedia, articles, tmp_path):
    shuffled = random.Random(1).sample(articles, len(articles))
    for part in range(3):
        freshet.ingest(tmp_path, shuffled[part::3], "--threads", 1, "--no-settle")
    assert_same_store(freshet, shared, tmp_path, wikispeedia)


def test_junk_removed_and_vandalism_undone(freshet, shared, wikispeedia, articles, tmp_path):
    chance = random.Random(2)
    victims = chance.sample(articles, 300)
    junk = [{**victim, "id": f"junk {n}", "text": victim["text"][::-1]} for n, victim in enumerate(victims)]
    vandalised = [{**victim, "text": "poop " * 500, "links_out": ["Otter"]} for victim in victims]
    freshet.ingest(tmp_path, junk + articles + vandalised[:150])
    freshet.ingest(tmp_path, vandalised[150:])
    freshet.run("remove", tmp_path, *(f"--id={record['id']}" for record in junk[:150]))
    freshet.ingest(tmp_path, [{"id": record["id"], "deleted": True} for record in junk[150:]] + victims)
    assert_same_store(freshet, shared, tmp_path, wikispeedia)
