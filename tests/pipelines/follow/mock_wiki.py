"""A wiki's API and event stream on loopback, whose replies a test can script."""

import json
import threading
import time
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

NOW = "2026-01-01T00:01:00Z"
SITE = {
    "general": {"wikiid": "enwiki", "lang": "en", "case": "first-letter"},
    "namespaces": {"0": {"id": 0, "name": ""}, "1": {"id": 1, "name": "Talk", "canonical": "Talk"}},
}


@dataclass
class Request:
    path: str
    query: dict
    headers: object
    time: float


def response(body, content_type="application/json", status="200 OK"):
    return f"HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nConnection: close\r\n\r\n".encode() + body


def stream(body):
    return response(body, "text/event-stream")


def reply(value):
    return response(json.dumps({"curtimestamp": NOW} | value).encode())


class MockWiki(ThreadingHTTPServer):
    """`streams` and `fetches` hold whole responses, as bytes or in pieces, for the next requests of each kind.

    Once they are used up, a stream stays open and silent, and a fetch is answered from `pages`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.api, self.stream = (f"http://127.0.0.1:{self.server_port}/{path}" for path in ("api.php", "stream"))
        self.pages = {}
        self.rows = []
        self.streams, self.fetches = deque(), deque()
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def put(self, page_id, title, text, revision=1000):
        content = {"revid": revision, "slots": {"main": {"contentmodel": "wikitext", "content": text}}}
        self.pages[page_id] = {"pageid": page_id, "ns": 0, "title": title, "revisions": [content]}

    def stream_requests(self):
        return [request for request in self.requests if request.path == "/stream"]

    def fetch_requests(self):
        return [request for request in self.requests if "prop" in request.query]

    def answer(self, query):
        if query.get("meta") == "siteinfo":
            return reply({"query": SITE})
        if query.get("list") == "recentchanges":
            return reply({"query": {"recentchanges": self.rows}})
        if "prop" not in query:
            return reply({"query": {}})
        return self.fetches.popleft() if self.fetches else reply({"query": {"pages": self.look_up(query)}})

    def look_up(self, query):
        if "pageids" in query:
            ids = map(int, query["pageids"].split("|"))
            return [self.pages.get(number, {"pageid": number, "missing": True}) for number in ids]
        by_title = {page["title"]: page for page in self.pages.values()}
        titles = query["titles"].split("|")
        return [by_title.get(title, {"ns": 0, "title": title, "missing": True}) for title in titles]


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        url, wiki = urlsplit(self.path), self.server
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers, time.monotonic())
        wiki.requests.append(request)
        if url.path == "/api.php":
            self.send(wiki.answer(request.query))
        elif url.path != "/stream":
            self.send(response(b"<!DOCTYPE html>", "text/html"))
        elif wiki.streams:
            self.send(wiki.streams.popleft())
        else:
            self.send(stream(b":ok\n\n"))
            wiki.closing.wait()

    def send(self, pieces):
        for piece in [pieces] if isinstance(pieces, bytes) else pieces:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
