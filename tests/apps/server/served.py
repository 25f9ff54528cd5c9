"""Starting the program as a server on loopback, and talking to it."""

import contextlib
import http.client
import json
import re
import socket
import subprocess
from dataclasses import dataclass

import topics

PATIENCE_SECONDS = 60
JSON_LINES = {"Content-Type": "application/x-ndjson"}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.text)


def read_reply(response):
    return Reply(response.status, response.headers, response.read().decode())


def reply_on(connection):
    """The next response on a plain socket."""
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return read_reply(response)


class Client(http.client.HTTPConnection):
    """One connection, kept alive."""

    def call(self, method, target, body=None, headers=None):
        self.request(method, target, json.dumps(body) if isinstance(body, dict | list) else body, headers or {})
        return read_reply(self.getresponse())

    def ask(self, target, body=None):
        reply = self.call("GET" if body is None else "POST", target, body)
        assert reply.status == 200, reply.text
        return reply.json

    def post_articles(self, records, headers=None):
        return self.call("POST", "/v1/articles", topics.lines(records), JSON_LINES | (headers or {}))


class Server:
    def __init__(self, process):
        self.process = process
        said = ""
        while not (found := re.search(r"serving on http://.*:(\d+)/", said)):
            line = process.stderr.readline()
            assert line, said
            said += line
        self.port = int(found[1])
        self.url = f"http://127.0.0.1:{self.port}/"
        self.said = said

    def client(self):
        return Client("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)

    def socket(self, first_bytes=b""):
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)
        connection.sendall(first_bytes)
        return connection

    def feed(self, records):
        """Of an ingest that reads its standard input."""
        self.process.stdin.write(topics.lines(records))
        self.process.stdin.flush()


@contextlib.contextmanager
def running(freshet, *arguments, status=0):
    """Runs a command that serves, and checks how it ends: `ingest` with its input, and any other on SIGTERM."""
    process = freshet.start(*arguments, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        yield Server(process)
        if arguments[0] != "ingest":
            process.terminate()
        complaints = process.communicate(timeout=PATIENCE_SECONDS)[1]
        assert process.returncode == status, complaints
    finally:
        process.kill()
        process.wait()


def serving(freshet, store, *options):
    return running(freshet, "serve", store, "--listen", 0, *options)


def ingesting(freshet, store, *options, status=0):
    return running(freshet, "ingest", store, "-", "--serve", 0, *options, status=status)
