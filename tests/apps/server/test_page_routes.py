"""What the server tells a page: the words of a text, and the phase of an ingest."""

import time

import topics
from served import PATIENCE_SECONDS, ingesting, serving


def test_tokens_are_the_engines_words_with_their_counts(freshet, tmp_path):
    freshet.ingest(tmp_path, [{"id": 1, "text": "Otters and an otter like C++."}])
    text = "Zoë's otter, the C++ one.".encode()
    with serving(freshet, tmp_path) as server:
        tokens = server.client().ask("/v1/tokens", {"text": text.decode()})["results"]
        assert "ingest" not in server.client().ask("/v1/flow")
    found = [(text[token["start"] : token["end"]].decode(), token["count"]) for token in tokens]
    assert found == [("Zoë's", 0), ("otter", 2), ("the", 0), ("C++", 1), ("one", 0)]


def test_an_ingest_stays_for_a_client_that_asks_to_see_its_end(freshet, tmp_path):
    with ingesting(freshet, tmp_path, "--dimensions", 16) as server:
        client = server.client()
        assert client.ask("/v1/flow?stay=true")["ingest"]["phase"] == "reading"
        server.feed(topics.articles(20))
        server.process.stdin.close()
        server.process.stdin = None
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (status := client.ask("/v1/flow?stay=true"))["ingest"]["phase"] != "finished":
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert status["ingest"] == {"phase": "finished", "store": str(tmp_path), "url": server.url, "options": []}
        assert status["settled"] and status["articles"] == 20
