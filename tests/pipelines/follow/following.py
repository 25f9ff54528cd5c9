"""Runs a follower beside a test."""

import json
import subprocess
import tempfile
import time
from contextlib import contextmanager

CONTACT = "ops@example.org"
SMALL = ["--dimensions", 16, "--slots", 256]
EAGER = ["--contact", CONTACT, "--interval", 0.1, "--rate", 60000]


class Follower:
    def __init__(self, process, errors):
        self.process, self.errors = process, errors

    def messages(self):
        with open(self.errors.name) as file:
            return file.read()

    def kill(self):
        assert self.process.poll() is None, self.messages()
        self.process.kill()
        self.process.wait()

    def wait_until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, self.messages()
            time.sleep(0.1)


@contextmanager
def following(freshet, store, api, *options):
    """Unless the test has ended the follower, it is stopped as systemd would, and must exit well."""
    with tempfile.NamedTemporaryFile() as errors:
        process = freshet.start("follow", store, "--wiki", api, *EAGER, *options, stderr=errors)
        follower = Follower(process, errors)
        try:
            yield follower
            if process.returncode is None:
                process.terminate()
                assert process.wait(30) == 0, follower.messages()
        except subprocess.TimeoutExpired:
            raise AssertionError("the follower did not stop") from None
        finally:
            process.kill()
            process.wait()


def follow_once(freshet, store, api, *options, status=0):
    return freshet.run("follow", store, "--wiki", api, "--once", *EAGER, *options, status=status)


def count(freshet, store, word):
    done = freshet.run("word", store, word, "--json", status=None)
    return json.loads(done.stdout)["count"] if done.returncode == 0 else 0
