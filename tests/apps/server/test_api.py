"""The routes, their errors, and who may use them."""

import email.utils
import json
import re
import resource
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import topics
from conftest import ROOT
from served import JSON_LINES, reply_on, serving

FRIEND = "https://friend.example"
NEWCOMER = {"id": "a/b c", "title": "Newcomer", "text": "A narwhal plays the violin in a concert."}


@pytest.fixture(scope="module")
def store(freshet, tmp_path_factory):
    folder = tmp_path_factory.mktemp("api") / "store"
    freshet.ingest(folder, [*topics.articles(100), {"id": 101, "title": "Café & C++", "text": "C++ violin"}])
    return folder


@pytest.fixture(scope="module")
def server(freshet, store):
    hosts = ["--allow-host", "vectors.example", "--allow-host", "10.0.0.1.Example"]
    with serving(freshet, store, "--allow-origin", FRIEND.upper() + ":443/", *hosts) as server:
        yield server


@pytest.fixture
def client(server):
    return server.client()


@pytest.fixture
def own_store(store, tmp_path):
    return shutil.copytree(store, tmp_path / "store")


@pytest.mark.parametrize(
    ("target", "command"),
    [
        ("info", ["info"]),
        ("word?word=C%2B%2B", ["word", "C++"]),
        ("word?word=C%2B%2B+violin&exact", ["word", "C++ violin", "--exact"]),
        ("neighbors?word=otter&n=5&space=dense&exact", ["neighbors", "otter", "-n", 5, "--space", "dense", "--exact"]),
        ("similarity?a=violin&b=a+piano%20concert", ["similarity", "violin", "a piano concert"]),
        ("analogy?a=violin&b=piano&c=moon", ["analogy", "violin", "piano", "moon"]),
        ("related?title=Caf%C3%A9+%26+C%2B%2B", ["related", "Café & C++"]),
        ("related?id=2&space=tfidf", ["related", "--id", 2, "--space", "tfidf"]),
        ("show?title=Caf%C3%A9+%26+C%2B%2B", ["show", "Café & C++"]),
        ("concepts?text=moon+rocket", ["concepts", "moon rocket"]),
        ("substitute?text=a+[bright]+student", ["substitute", "a [bright] student"]),
        ("vector?word=otter", ["vector", "otter"]),
    ],
)
def test_a_route_answers_as_its_command_does_and_names_the_epoch(freshet, store, client, target, command):
    epoch = client.ask("/healthz")["epoch"]
    assert client.ask("/v1/" + target) == {"epoch": epoch, **freshet.json(command[0], store, *command[1:])}


@pytest.mark.parametrize(
    ("method", "target", "body", "status", "cause"),
    [
        ("GET", "/v1/neighbors?word=violim", None, 404, "violim"),
        ("GET", "/v1/related?title=Nowhere", None, 404, "Nowhere"),
        ("GET", "/v1/neighbors", None, 400, '"word" is missing'),
        ("GET", "/v1/neighbors?word=otter&word=moon", None, 400, "one value"),
        ("GET", "/v1/neighbors?word=otter&spcae=dense", None, 400, "spcae"),
        ("GET", "/v1/neighbors?word=otter&space=outer", None, 400, "retrofit, dense"),
        ("GET", "/v1/neighbors?word=otter&n=-1", None, 400, "whole number"),
        ("GET", "/v1/neighbors?word=caf%E9", None, 400, "UTF-8"),
        ("GET", "/v1/nothing", None, 404, "route"),
        ("PUT", "/v1/info", None, 405, "GET"),
        ("POST", "/v1/word", "{", 400, "not JSON"),
        ("POST", "/v1/word", '{"word": {}}', 400, "plain value"),
        pytest.param("POST", "/v1/word", "[" * 100_000 + "]" * 100_000, 400, "not JSON", id="deep"),
        pytest.param("POST", "/v1/word", [{}] * 200_001, 413, "200000 rows", id="rows"),
        ("POST", "/v1/articles", "{}", 403, "`writable`"),
        ("DELETE", "/v1/articles/1", None, 403, "`writable`"),
    ],
)
def test_an_error_is_json_with_its_status_and_cause(client, method, target, body, status, cause):
    reply = client.call(method, target, body)
    assert reply.status == status
    assert cause in reply.json["error"] and "--" not in reply.json["error"]
    assert reply.json["code"] in client.ask("/openapi.json")["components"]["schemas"]["code"]["enum"]


@pytest.mark.parametrize(
    ("route", "row", "code"),
    [
        ("neighbors", {"word": "violim"}, "unknown_word"),
        ("neighbors", {"word": "C++"}, "rare_word"),
        ("neighbors", {"word": "the"}, "stop_word"),
        ("neighbors", {"word": "otter", "n": 0}, "usage"),
        ("related", {"title": "Nowhere"}, "unknown_article"),
    ],
)
def test_an_error_has_one_code_alone_and_in_a_batch(client, route, row, code):
    assert client.call("POST", "/v1/" + route, row).json["code"] == code
    assert client.ask("/v1/" + route, [row])[0]["code"] == code


def test_an_unknown_word_comes_with_suggestions(client):
    assert client.call("GET", "/v1/word?word=violim").json["suggestions"][0] == "violin"


def test_post_takes_a_long_text_and_lists(client):
    assert client.ask("/v1/similarity", {"a": "violin piano " * 50_000, "b": "concert"})["score"] > 0.5
    first, second = client.ask("/v1/neighbors?word=violin&n=2")["results"]
    assert client.ask("/v1/neighbors", {"word": "violin", "n": 1, "block": [first["word"]]})["results"] == [second]


def test_the_servers_blocked_words_add_to_those_of_a_request(freshet, store, client, tmp_path):
    first, second, third = (result["word"] for result in client.ask("/v1/neighbors?word=violin&n=3")["results"])
    (tmp_path / "block").write_text(first)
    with serving(freshet, store, "--block", tmp_path / "block") as server:
        rows = server.client().ask("/v1/neighbors?word=violin&n=1", [{}, {"block": second}])
        assert [row["results"][0]["word"] for row in rows] == [second, third]
        assert server.client().ask("/v1/related?id=1")["results"]


def test_the_servers_blocked_words_are_never_offered(freshet, store, server, tmp_path):
    commonest = server.client().ask("/v1/common")["words"][0]
    (tmp_path / "block").write_text(f"violins {commonest}")
    targets = {
        "/v1/common": commonest,
        "/v1/word?word=violim": "violin",
        "/v1/neighbors?word=violim": "violin",
        "/v1/search?text=violim&passage_words=0": "violin",
        "/v1/senses?word=piano&n=20": "violin",
    }
    with serving(freshet, store, "--block", tmp_path / "block") as blocking:
        for target, word in targets.items():
            assert f'"{word}"' in server.client().call("GET", target).text, target
            assert f'"{word}"' not in blocking.client().call("GET", target).text, target


def test_a_batch_answers_each_row_with_the_query_as_default(client):
    rows = client.ask("/v1/neighbors?n=2", [{"word": "otter"}, {"word": "nonesuch"}, {"word": "moon", "n": 3}])
    assert [(row["word"], len(row["results"])) for row in rows] == [("otter", 2), ("nonesuch", 0), ("moon", 3)]
    assert ["error" in row for row in rows] == [False, True, False]


def test_one_connection_serves_many_requests_even_pipelined(server, client):
    client.call("GET", "/v1/nothing")
    first = client.sock
    head = client.call("HEAD", "/v1/info")
    assert (head.text, int(head.headers["Content-Length"])) == ("", len(client.call("GET", "/v1/info").text))
    assert client.sock is first
    requests = b"GET /v1/word?word=otter HTTP/1.1\r\nHost: localhost\r\n\r\nGET /v1/word?word=moon HTTP/1.0\r\n\r\n"
    with server.socket(requests) as connection:
        assert re.findall(rb'"lemma":"(\w+)"', connection.makefile("rb").read()) == [b"otter", b"moon"]


def test_a_target_may_be_a_whole_url_whose_host_overrules_the_header(server):
    for url, host, status in [("localhost:1", "other.example", 200), ("other.example", "localhost", 403)]:
        with server.socket(f"GET http://{url}/v1/word?word=otter HTTP/1.1\r\nHost: {host}\r\n\r\n".encode()) as sent:
            assert reply_on(sent).status == status


def test_what_a_client_left_unescaped_stands_for_itself(server):
    with server.socket("GET /v1/word?&word=50%+[café]%2B HTTP/1.0\r\n\r\n".encode()) as sent:
        assert "50% [café]+" in reply_on(sent).json["error"]


@pytest.mark.parametrize(
    ("rest", "status"), [("1.1", 400), ("1.1\r\nHost: localhost\r\nHost: localhost", 400), ("1.0", 200)]
)
def test_http_1_1_needs_one_host_and_every_response_is_dated(server, rest, status):
    with server.socket(f"GET /healthz HTTP/{rest}\r\n\r\n".encode()) as sent:
        reply = reply_on(sent)
    assert reply.status == status
    assert abs(email.utils.parsedate_to_datetime(reply.headers["Date"]).timestamp() - time.time()) < 600


def test_a_writer_that_cannot_write_says_why_in_its_log_and_its_health(freshet, own_store):
    with serving(freshet, own_store, "--writable") as server:
        client = server.client()
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        refused = client.post_articles(topics.articles(5, first=500))
        assert refused.status == 500 and "No space left" in refused.json["error"]
        assert "No space left" in server.process.stderr.readline()
        health = client.call("GET", "/healthz")
        assert health.status == 503 and "No space left" in health.json["error"]


def test_a_body_may_come_in_chunks_or_after_a_continue(server, client):
    assert client.call("POST", "/v1/word", iter([b'{"word":', b'"otter"}'])).json["lemma"] == "otter"
    head = b"POST /v1/word HTTP/1.1\r\nHost: localhost\r\nContent-Length: 15\r\nExpect: 100-continue\r\n\r\n"
    with server.socket(head) as connection:
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(b'{"word":"moon"}')
        assert reply_on(connection).json["lemma"] == "moon"


def test_the_manual_lists_every_parameter_of_every_route(client):
    lines = re.findall(r"^- `(/v1/\w+)`([^.\n]*)", (ROOT / "docs" / "http.md").read_text(), re.MULTILINE)
    listed = {path: set(re.findall(r"`(\w+)`", rest.replace("`tag`", "`tag` `any_tag`"))) for path, rest in lines}
    paths = client.ask("/openapi.json")["paths"]
    assert listed == {
        path: {parameter["name"] for parameter in operations["get"].get("parameters", [])}
        for path, operations in paths.items()
        if path.startswith("/v1/") and "get" in operations and path != "/v1/models"
    }


def test_openapi_describes_what_the_routes_answer(client):
    description = client.ask("/openapi.json")
    schemas = description["components"]["schemas"]
    for kind, name in re.findall(r'"#/components/(\w+)/(\w+)"', json.dumps(description)):
        assert name in description["components"][kind]
    samples = {"word": "otter", "a": "violin", "b": "piano", "c": "moon", "text": "a [bright] student"}
    for name in (
        "info",
        "word",
        "neighbors",
        "similarity",
        "analogy",
        "related",
        "concepts",
        "substitute",
        "senses",
        "vector",
    ):
        parameters = description["paths"]["/v1/" + name]["get"].get("parameters", [])
        needed = [parameter["name"] for parameter in parameters if parameter["required"]] or ["text"][: len(parameters)]
        schema = schemas[schemas[name].get("$ref", name).split("/")[-1]]
        assert set(client.ask("/v1/" + name, {key: samples[key] for key in needed})) <= set(schema["properties"])


def metrics_of(client):
    lines = client.call("GET", "/metrics").text.splitlines()
    return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))}


def test_metrics_count_requests_by_route_and_never_by_a_clients_text(client):
    answered = 'freshet_http_requests_total{route="/v1/word",status="200"}'
    before = metrics_of(client).get(answered, 0)
    client.ask("/v1/word?word=otter")
    client.call("GET", "/v1/secret")
    metrics = metrics_of(client)
    assert (metrics[answered], metrics["freshet_articles"]) == (before + 1, 101)
    assert metrics['freshet_http_request_duration_seconds_bucket{route="/v1/word",le="+Inf"}'] >= metrics[answered]
    assert not any("secret" in name for name in metrics)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://stranger.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": FRIEND + ".stranger.example"}, 403),
        ({"Origin": "http://localhost:1", "Host": "localhost:2"}, 403),
        ({"Origin": "http://stranger.example", "Host": "stranger.example"}, 403),
        ({"Host": "127.0.0.1.stranger.example"}, 403),
        ({"Origin": "http://localhost:2", "Host": "localhost:2"}, 200),
        ({"Host": "stranger.example@localhost"}, 403),
        ({"Host": "[::1]:2"}, 200),
        ({"Host": "10.0.0.1.example:2"}, 200),
        ({"Origin": "https://vectors.example", "Host": "vectors.example"}, 200),
    ],
)
def test_only_our_own_pages_and_names_may_read(client, headers, status):
    reply = client.call("GET", "/v1/info", headers=headers)
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, None)


def test_an_allowed_site_may_read_but_not_write(freshet, own_store, client):
    for method, status in (("GET", 200), ("OPTIONS", 204)):
        reply = client.call(method, "/v1/info", headers={"Origin": FRIEND})
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, FRIEND)
    with serving(freshet, own_store, "--writable", "--allow-origin", "*") as server:
        writer = server.client()
        assert writer.post_articles([NEWCOMER], {"Origin": FRIEND}).status == 403
        assert writer.call("DELETE", "/v1/articles/1", headers={"Origin": FRIEND}).status == 403
        assert writer.post_articles([NEWCOMER], {"Content-Type": "text/plain"}).status == 415
        assert writer.ask("/v1/info")["articles"] == 101


def test_it_listens_on_loopback_and_says_when_it_cannot(freshet, store, server):
    assert "http://127.0.0.1:" in server.said
    assert "in use" in freshet.run("serve", store, "--listen", server.port, status=1).stderr
    for address in ("http", "70000", "localhost:"):
        assert "[HOST:]PORT" in freshet.run("serve", store, "--listen", address, status=2).stderr


def test_a_write_needs_a_token_once_others_can_reach_the_server(freshet, own_store, tmp_path):
    for reach in (["--listen", "0.0.0.0:0"], ["--listen", "0", "--allow-host", "vectors.example"]):
        assert "token" in freshet.run("serve", own_store, "--writable", *reach, status=2).stderr
    (tmp_path / "token").write_bytes(b"open-sesame\r\n")
    with serving(freshet, own_store, "--writable", "--token-file", tmp_path / "token") as server:
        client = server.client()
        for wrong in ("", "Bearer ", "Bearer open", "Bearer open-sesameopen-sesame", "Basic open-sesame"):
            reply = client.post_articles([NEWCOMER], {"Authorization": wrong})
            assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert client.ask("/v1/info")["articles"] == 101
        assert client.post_articles([NEWCOMER], {"Authorization": "Bearer open-sesame"}).status == 200


def test_a_write_is_visible_everywhere_once_it_is_answered(freshet, own_store):
    before = freshet.fingerprint(own_store)
    with serving(freshet, own_store, "--writable") as server, serving(freshet, own_store) as reader:
        client = server.client()
        written = client.post_articles([NEWCOMER]).json
        assert (written["records"], written["articles"]) == (1, 102)
        for each in (client, reader.client()):
            answer = each.ask("/v1/related?title=Newcomer")
            assert answer["epoch"] >= written["epoch"] and answer["results"]
        assert metrics_of(client)['freshet_records_total{outcome="stored"}'] == 1
        assert client.call("DELETE", "/v1/articles/a%2Fb%20c").json["articles"] == 101
        assert client.call("DELETE", "/v1/articles/a%2Fb%20c").status == 404
        assert reader.client().call("GET", "/v1/word?word=narwhal").status == 404
    assert freshet.fingerprint(own_store) == before


def test_a_write_counts_what_became_of_its_own_records(freshet, own_store):
    with serving(freshet, own_store, "--writable") as server:
        client = server.client()
        client.post_articles([{"id": name, "revision": 7, "text": "An old text."} for name in "ab"])
        edits = [{"id": "a", "text": "A new text."}, {"id": "b", "revision": 6, "text": "An older text."}]
        reply = client.post_articles([*edits, NEWCOMER, topics.article(1), {"id": 2, "deleted": True}]).json
        edited = client.ask("/v1/show?id=a")
    counts = {"stored": 2, "replaced": 1, "unchanged": 1, "outdated": 1, "removed": 1, "skipped": 0, "bad": 0}
    assert reply == {"epoch": reply["epoch"], "records": 5, "articles": 103, **counts}
    assert (edited["text"], edited["revision"]) == ("A new text.", 7)


def test_an_answered_write_survives_a_kill(freshet, own_store):
    with pytest.raises(AssertionError), serving(freshet, own_store, "--writable") as server:
        status = server.client().post_articles([NEWCOMER]).status
        server.process.kill()
    assert (status, server.process.returncode) == (200, -signal.SIGKILL)
    assert freshet.json("word", own_store, "narwhal")["count"] == 1


def test_one_bad_line_keeps_the_whole_body_out(freshet, own_store):
    with serving(freshet, own_store, "--writable") as server:
        client = server.client()
        for bad in ("{broken", '{"text": "no key"}'):
            reply = client.call("POST", "/v1/articles", topics.lines([NEWCOMER]) + bad, JSON_LINES)
            assert reply.status == 400 and "2" in reply.json["error"]
        assert client.post_articles([]).status == 400
        assert client.post_articles(topics.articles(1, first=200)).json["articles"] == 102


def test_writes_that_wait_together_share_epochs(freshet, own_store):
    with serving(freshet, own_store, "--writable") as server, ThreadPoolExecutor(32) as pool:
        records = topics.articles(128, first=200)
        epochs = set(pool.map(lambda record: server.client().post_articles([record]).json["epoch"], records))
        assert server.client().ask("/v1/info")["articles"] == 101 + len(records)
    assert len(epochs) < len(records)


def test_shutdown_answers_the_request_that_has_begun(freshet, own_store):
    body = topics.lines([NEWCOMER]).encode()
    head = "POST /v1/articles HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-ndjson\r\n"
    head += f"Content-Length: {len(body)}\r\n"
    with serving(freshet, own_store, "--writable") as server:
        with server.socket() as idle, server.socket(head.encode() + b"Expect: 100-continue\r\n\r\n") as begun:
            assert b"100 Continue" in begun.recv(100)
            server.process.send_signal(signal.SIGINT)
            assert idle.recv(1) == b""
            begun.sendall(body)
            reply = reply_on(begun)
        assert (reply.status, reply.headers["Connection"]) == (200, "close")
        server.process.wait()
    assert freshet.json("info", own_store)["articles"] == 102
