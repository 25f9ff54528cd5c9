"""A real MediaWiki with SQLite on loopback, from the packages that `scripts/install test` unpacks."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from contextlib import closing
from pathlib import Path

from conftest import ROOT

CODE = ROOT / "build" / "debian" / "usr" / "share" / "mediawiki"
ADMIN, PASSWORD = "Admin", "a password for the tests"

SETTINGS = """
$wgRateLimits = [];
$wgEnableEmail = false;
$wgPingback = false;
$wgJobRunRate = 0;
$wgRCMaxAge = 86400 * 365;
"""


class MediaWiki:
    """A new wiki, edited by its administrator. It lives in memory, since syncing a disk makes it six times as slow."""

    def __init__(self, language="en", settings=""):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.scratch = tempfile.TemporaryDirectory(prefix="freshet-wiki-", dir="/dev/shm")
        self.folder = Path(self.scratch.name)
        self.api = f"http://127.0.0.1:{self.port}/api.php"
        self.environment = os.environ | {"MW_CONFIG_FILE": str(self.folder / "LocalSettings.php")}
        self.browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor)
        self.install(language, settings)

    def __enter__(self):
        self.start()
        token = self.call("query", meta="tokens", type="login")["query"]["tokens"]["logintoken"]
        self.call("login", lgname=ADMIN, lgpassword=PASSWORD, lgtoken=token)
        self.token = self.call("query", meta="tokens")["query"]["tokens"]["csrftoken"]
        return self

    def __exit__(self, *_):
        self.stop()
        self.scratch.cleanup()

    def install(self, language, settings):
        options = ["--dbtype=sqlite", "--dbname=wiki", f"--dbpath={self.folder}", f"--confpath={self.folder}"]
        options += [f"--server=http://127.0.0.1:{self.port}", "--scriptpath=", f"--lang={language}"]
        self.maintain("install", *options, "--skins=", f"--pass={PASSWORD}", "Test wiki", ADMIN)
        with open(self.folder / "LocalSettings.php", "a") as file:
            file.write(f"{SETTINGS}$wgCacheDirectory = '{self.folder}/cache';\n{settings}\n")

    def start(self):
        command = ["php", "-q", "-S", f"127.0.0.1:{self.port}", "-t", CODE]
        self.server = subprocess.Popen(command, env=self.environment)
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        raise TimeoutError("PHP's server did not start")

    def stop(self):
        self.server.terminate()
        self.server.wait()

    def maintain(self, script, *arguments):
        command = ["php", CODE / "maintenance" / f"{script}.php", *arguments]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def call(self, action, **parameters):
        form = urllib.parse.urlencode({"action": action, "format": "json", "formatversion": 2} | parameters)
        with self.browser.open(self.api, form.encode()) as reply:
            return json.load(reply)

    def change(self, action, **parameters):
        """Whether the wiki allowed it."""
        return "error" not in self.call(action, token=self.token, **parameters)

    def bot_password(self):
        """A name and a password that may read the wiki."""
        said = self.maintain("createBotPassword", "--appid=freshet", "--grants=basic", ADMIN)
        return f"{ADMIN}@freshet", re.search(r"password:'(\w+)'", said)[1]

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.folder / "wiki.sqlite")) as database, database:
            return database.execute(statement, values).fetchall()

    def date_back(self, title, made):
        """Makes it so that all edits of a page were made at that time."""
        ((page,),) = self.sql("SELECT page_id FROM page WHERE page_title = ?", title)
        self.sql("UPDATE revision SET rev_timestamp = ? WHERE rev_page = ?", made, page)
        self.sql("UPDATE recentchanges SET rc_timestamp = ? WHERE rc_cur_id = ?", made, page)

    def forget_changes_of(self, title, made):
        """Dates a page's edits back, and drops them from recent changes as their age would have."""
        self.date_back(title, made)
        self.sql("DELETE FROM recentchanges WHERE rc_timestamp = ?", made)

    def dump(self, path, *options):
        path.write_text(self.maintain("dumpBackup", "--current", "--quiet", *options))
        return path
