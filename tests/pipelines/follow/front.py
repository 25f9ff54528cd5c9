"""A web server in front of a wiki, as most have: it speaks https, or has moved the wiki."""

import ssl
import subprocess
import threading
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        target = self.server.origin + self.path
        if self.server.redirects:
            self.send_response(308)
            self.send_header("Location", target)
            self.end_headers()
            return
        with urllib.request.urlopen(target) as reply:
            body = reply.read()
            self.send_response(reply.status)
            # Python ends TLS without notice, which a newer curl takes for a cut unless it knows the length.
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def certificate_in(folder):
    """A self-signed one for loopback, and its key."""
    files = folder / "certificate.pem", folder / "key.pem"
    command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=wiki"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", files[0], "-keyout", files[1]]
    subprocess.run(command, check=True, capture_output=True)
    return files


@contextmanager
def front_of(api, certificate=None):
    """Gives another address of the API. With a certificate it relays each request, and without one redirects it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.origin, server.redirects = api.removesuffix("/api.php"), certificate is None
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/api.php"
        finally:
            server.shutdown()
