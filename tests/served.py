"""`restledger serve` as a real process, on a loopback port of its own, and a plain HTTP client for it."""

import re
import secrets
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPMessage
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class Visitor(NamedTuple):
    link: str

    def send(self, method, path="", body=None, headers=None):
        """A path that starts with a slash leaves out the key."""
        link = urlsplit(self.link)
        with closing(HTTPConnection(link.hostname, link.port, timeout=120)) as connection:
            connection.request(method, path if path.startswith("/") else link.path + path, body, headers or {})
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, path="", headers=None):
        return self.send("GET", path, None, headers)

    def post(self, path, headers=None, **fields):
        """As the page's script does it."""
        body = urlencode({"once": secrets.token_hex(8), **fields}, doseq=True)
        usual = {"Content-Type": "application/x-www-form-urlencoded", "X-Fragment": "1"}
        return self.send("POST", path, body, usual | (headers or {}))


class Served(NamedTuple):
    gm: Visitor
    players: Visitor
    process: subprocess.Popen


@contextmanager
def served(campaign, **settings):
    command = [sys.executable, "-m", "cli", "-c", str(campaign), "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **settings) as process:
        try:
            links = [re.search(r"http://\S+", process.stdout.readline())[0] for _ in range(2)]
            yield Served(*map(Visitor, links), process)
        finally:
            process.terminate()
