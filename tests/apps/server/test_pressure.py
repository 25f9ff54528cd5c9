"""Many clients at once, and clients that are slow, greedy or broken."""

import contextlib
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import topics
from served import PATIENCE_SECONDS, ingesting, reply_on, serving

CONNECTIONS = 64
MAX_CONNECTIONS = 512
POST = b"POST /v1/word HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture(scope="module")
def server(freshet, tmp_path_factory):
    store = tmp_path_factory.mktemp("pressure") / "store"
    freshet.ingest(store, topics.articles(50))
    with serving(freshet, store) as server:
        yield server


def keep_asking(client, done):
    """Returns (what, epoch, value) for all that one connection is told."""
    facts = []
    while not done.is_set():
        info = client.ask("/v1/info")
        facts.append(("articles", info["epoch"], info["articles"]))
        rows = client.ask("/v1/word", [{"word": word} for word in topics.MARKERS * 5])
        assert len({row["epoch"] for row in rows}) == 1
        facts += [("articles", row["epoch"], row["count"]) for row in rows]
        for target in ("/v1/neighbors?word=violin", "/v1/related?id=1", "/v1/concepts?text=moon"):
            answer = client.ask(target)
            facts.append((target, answer["epoch"], json.dumps(answer)))
    epochs = [epoch for _, epoch, _ in facts]
    assert epochs == sorted(epochs)
    return facts


def await_articles(client, count):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while client.ask("/v1/info")["articles"] < count:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_no_request_fails_or_mixes_epochs_all_through_an_ingest(freshet, tmp_path):
    """Half of the connections ask the writer itself, and half a server in another process."""
    freshet.ingest(tmp_path, topics.articles(50))
    done = threading.Event()
    with (
        ingesting(freshet, tmp_path) as writer,
        serving(freshet, tmp_path) as reader,
        ThreadPoolExecutor(CONNECTIONS) as pool,
    ):
        clients = [server.client() for server in (writer, reader) * (CONNECTIONS // 2)]
        askers = [pool.submit(keep_asking, client, done) for client in clients]
        try:
            for first in range(51, 3000, 500):
                writer.feed(topics.articles(500, first))
                await_articles(writer.client(), first + 499)
        finally:
            done.set()
        facts = {fact for asker in askers for fact in asker.result()}
    assert len({(what, epoch) for what, epoch, _ in facts}) == len(facts)
    assert len({value for what, _, value in facts if what == "articles"}) >= 5


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        pytest.param(b"hello\r\n\r\n", 400, id="no HTTP"),
        pytest.param(b"\x16\x03\x01\x02\x00\x01\r\n\r\n", 400, id="TLS"),
        pytest.param(b"GET /v1/info HTTP/1.1\r\nno colon\r\n\r\n", 400, id="bad header"),
        pytest.param(POST + b"Content-Length: -1\r\n\r\n", 400, id="bad length"),
        pytest.param(POST + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n{}", 400, id="two lengths"),
        pytest.param(POST + b"Transfer-Encoding: chunked\r\n\r\nxyz\r\n", 400, id="bad chunk"),
        pytest.param(b"GET /v1/word?word=" + b"a" * 40_000 + b" HTTP/1.1\r\n\r\n", 431, id="long URL"),
        pytest.param(b"GET / HTTP/1.1\r\n" + b"Cookie: crumb\r\n" * 10_000 + b"\r\n", 431, id="many headers"),
        pytest.param(POST + b"Content-Length: 1000000000000\r\n\r\n", 413, id="announced body"),
        pytest.param(POST + b"Content-Length: 5000000\r\n\r\n" + b" " * 5_000_000, 413, id="sent body"),
        pytest.param(
            POST + b"Transfer-Encoding: chunked\r\n\r\n" + b"8000\r\n%32768b\r\n" % b"" * 150, 413, id="chunks"
        ),
    ],
)
def test_a_malformed_or_oversized_request_is_refused_and_closed(server, sent, status):
    with server.socket(sent) as connection:
        reply = reply_on(connection)
        assert (reply.status, reply.headers["Connection"]) == (status, "close")
        assert reply.json["error"]
    assert server.client().ask("/healthz")["status"] == "ok"


def test_slow_requests_time_out_while_others_are_answered(server):
    beginnings = [b"GET /v1/info HTTP/1.1\r\nSlow: ", POST + b"Content-Length: 100\r\n\r\n{"] * 50
    with contextlib.ExitStack() as stack:
        slow = [stack.enter_context(server.socket(beginning)) for beginning in beginnings]
        client = server.client()
        for _ in range(8):
            assert client.ask("/v1/word?word=otter")["count"] > 0
            for connection in slow:
                connection.sendall(b" ")
            time.sleep(0.5)
        assert {reply_on(connection).status for connection in slow} == {408}


def test_stalled_connections_make_room_when_all_are_taken(server):
    with contextlib.ExitStack() as stack:
        stalled = [stack.enter_context(server.socket(b"GET")) for _ in range(MAX_CONNECTIONS)]
        time.sleep(1.5)
        assert server.client().ask("/healthz")["status"] == "ok"
        assert stalled[0].recv(1) == b""


def test_a_client_that_leaves_before_its_answer_does_no_harm(server):
    body = json.dumps([{"word": "otter"}] * 1000).encode()
    for _ in range(5):
        server.socket(POST.replace(b"word", b"vector") + b"Content-Length: %d\r\n\r\n%b" % (len(body), body)).close()
    assert len(server.client().ask("/v1/vector", json.loads(body))) == 1000
