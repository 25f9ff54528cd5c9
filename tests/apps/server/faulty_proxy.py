"""A proxy on loopback, in front of a server on loopback, that fails the requests of the routes that a test names."""

import http.client
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

#: The page is served below this, as behind a proxy that has other sites too.
PREFIX = "/wiki"


class FaultyProxy(ThreadingHTTPServer):
    """`faults` maps a path to "drop", which closes the connection, "502", or "hang", which waits for release()."""

    def __init__(self, server_port):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target = server_port
        self.url = f"http://127.0.0.1:{self.server_port}{PREFIX}/"
        self.faults = {}
        self.released = threading.Event()
        self.late_answer = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.release()
        self.shutdown()
        self.server_close()

    def release(self):
        self.faults.clear()
        self.released.set()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy, target = self.server, self.path.removeprefix(PREFIX)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = proxy.faults.get(urlsplit(target).path)
        if fault == "drop":
            return
        if fault == "502":
            return self.send_error(502)
        if fault == "hang":
            proxy.released.wait()
        # The page may have called the request off.
        with suppress(ConnectionError):
            self.forward(target, body)
        if fault == "hang":
            proxy.late_answer.set()

    do_POST = do_GET

    def forward(self, target, body):
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.target)) as connection:
            connection.request(self.command, target, body or None, dict(self.headers))
            response = connection.getresponse()
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name != "Connection":
                    self.send_header(name, value)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(response.read())

    def log_message(self, *_):
        pass
