"""Questions to a store that is being written, is empty, or is lopsided."""

import json
import math
import subprocess
import time

import pytest
import topics

QUESTIONS = [
    ["word", "otter"],
    ["neighbors", "otter"],
    ["analogy", "otter", "river", "moon"],
    ["related", "Otter"],
    ["related", "--id", "1"],
    ["related", "--text", "otter"],
    ["concepts", "otter"],
    ["substitute", "an [otter] swims"],
    ["vector", "otter"],
    ["vector", "--title", "Otter"],
    *(["similarity", "otter", "river", "--space", space] for space in ("retrofit", "ri", "esa", "esa-graph", "nesa")),
]
OTTER = {"id": 1, "title": "Otter", "text": "An otter swims in a river under the moon. " * 6}


def test_another_process_sees_epochs_grow_while_a_pipe_is_read(freshet, tmp_path):
    store = tmp_path / "store"
    freshet.ingest(store, topics.articles(50))
    seen = {}
    with freshet.start("ingest", store, "-", "--threads", 1, stdin=subprocess.PIPE, text=True) as ingest:
        for total in range(100, 400, 50):
            ingest.stdin.write(topics.lines(topics.articles(50, first=total - 49)))
            ingest.stdin.flush()
            deadline = time.monotonic() + 60
            while (info := freshet.json("info", store))["articles"] < total:
                assert time.monotonic() < deadline, "a stalled pipe's articles were not published"
                assert freshet.json("neighbors", store, "violin")["results"]
                time.sleep(0.2)
            seen[info["epoch"]] = info["articles"]
            assert freshet.json("word", store, topics.MARKERS[0])["articles"] == total
            assert freshet.json("related", store, "--id", total)["results"]
    assert ingest.returncode == 0
    assert [seen[epoch] for epoch in sorted(seen)] == [100, 150, 200, 250, 300, 350]


@pytest.mark.parametrize("runs", [[[]], [[OTTER], [{"id": 1, "deleted": True}]]], ids=["empty", "all deleted"])
def test_a_store_without_articles_knows_nothing(freshet, tmp_path, runs):
    for records in runs:
        freshet.ingest(tmp_path, records)
    for command in ("info", "settle", "check"):
        info = freshet.json(command, tmp_path)
        assert [info[count] for count in ("articles", "tokens", "words", "links")] == [0, 0, 0, 0]
    for command, *arguments in QUESTIONS:
        done = freshet.run(command, tmp_path, *arguments, "--json", status=None)
        if done.returncode == 0:
            assert command == "substitute" or json.loads(done.stdout)["results"] == []
        else:
            assert (done.returncode, done.stdout) == (1, ""), done.stderr


def test_a_single_article_answers_every_question_with_finite_numbers(freshet, tmp_path):
    freshet.ingest(tmp_path, [OTTER])
    for command, *arguments in QUESTIONS:
        answer = freshet.json(command, tmp_path, *arguments)
        scores = [row["score"] for row in [answer, *answer.get("results", [])] if "score" in row]
        assert all(math.isfinite(number) for number in scores + answer.get("vector", [])), (command, arguments)
    assert freshet.json("related", tmp_path, "Otter")["results"] == []


def test_a_page_with_100000_links_to_it_can_be_asked_edited_and_removed(freshet, tmp_path):
    spokes = [
        {"id": n, "title": f"Spoke {n}", "text": "violin piano", "links_out": ["Otter"]} for n in range(2, 100_002)
    ]
    freshet.ingest(tmp_path, [OTTER, *spokes], "--dimensions", 16)
    assert freshet.json("info", tmp_path)["links"] == 100_000
    assert len(freshet.json("related", tmp_path, "Otter")["results"]) == 10
    freshet.ingest(tmp_path, [{**OTTER, "text": "A beaver now."}])
    assert freshet.json("word", tmp_path, "beaver")["articles"] == 1
    assert freshet.json("remove", tmp_path, "--title", "Otter")["links"] == 0
    freshet.run("check", tmp_path)


def test_words_that_look_like_others_are_words_of_their_own(freshet, tmp_path):
    own = ["C++", "MP3", "US", "James", "bed", "building"]
    lookalikes = "C mp us jam be build"
    text = " ".join(f"{word} " * (5 + i) for i, word in enumerate(own)) + f" {lookalikes}" * 20
    freshet.ingest(tmp_path, [{"id": 1, "text": text}, *topics.articles(10, first=2)])
    for i, word in enumerate(own):
        info = freshet.json("word", tmp_path, word)
        assert (info["lemma"].lower(), info["count"]) == (word.lower(), 5 + i)
        assert freshet.json("neighbors", tmp_path, word)["results"]
