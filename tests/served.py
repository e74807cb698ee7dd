"""`restledger serve` as a real process, on a loopback port of its own, and a plain HTTP client for it."""

import re
import secrets
import subprocess
import sys
from contextlib import closing, contextmanager
from html import unescape
from http.client import HTTPConnection, HTTPMessage, HTTPSConnection
from io import BytesIO
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from cli.web.access.sockets import endpoint_at
from cli.web.app import gm_app, shared_view_app
from cli.web.database import PageDatabase
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.open_campaign import OpenCampaign
from cli.web.site_registry import SiteRegistry


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class Visitor(NamedTuple):
    """With a `public_port`, it plays the proxy too: it goes straight to that port, and never to the link's host."""

    link: str
    public_port: int | None = None
    address: str = "127.0.0.1"

    def send(self, method, path="", body=None, headers=None):
        """A path that starts with a slash leaves out the key."""
        link, headers = urlsplit(self.link), headers or {}
        if self.public_port:
            connection = HTTPConnection("127.0.0.1", self.public_port, timeout=120)
            headers = {"Host": link.netloc, "X-Forwarded-For": self.address} | headers
        elif link.scheme == "https":
            connection = HTTPSConnection(link.hostname, link.port, timeout=120, source_address=(self.address, 0))
        else:
            connection = HTTPConnection(link.hostname, link.port, timeout=120)
        with closing(connection):
            connection.request(method, path if path.startswith("/") else link.path + path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, path="", headers=None):
        return self.send("GET", path, None, headers)

    def post(self, path, headers=None, **fields):
        """As the page's script does it."""
        body = urlencode({"once": secrets.token_hex(8), **fields}, doseq=True)
        usual = {"Content-Type": "application/x-www-form-urlencoded", "X-Fragment": "1"}
        return self.send("POST", path, body, usual | (headers or {}))

    def upload(self, path, files, headers=None, **fields):
        """`files` maps each name to its content."""
        sheets = [FileStorage(BytesIO(content), name) for name, content in files.items()]
        boundary, body = encode_multipart(MultiDict({"once": secrets.token_hex(8), **fields, "sheets": sheets}))
        usual = {"Content-Type": f"multipart/form-data; boundary={boundary}", "X-Fragment": "1"}
        return self.send("POST", path, body, usual | (headers or {}))

    def led_by(self, redirection):
        """The link that a redirection leads into."""
        assert redirection.status == 303, redirection.text
        start = re.match(r".*?/[0-9a-f]{32}/", redirection.headers["Location"])[0]
        return self._replace(link=urljoin(self.link, start))

    def with_key(self, key):
        return self._replace(link=self.link.replace(self.key, key))

    def links(self):
        """For the GM: each of the players' links, by its character."""
        found = re.findall(
            r'data-key="([^"]+)"(?:(?!data-key).)*?<a href="(http[^"]+)"', self.get("players").text, re.S
        )
        return {unescape(who): Visitor(link) for who, link in found}

    def hand_out(self, who, player=""):
        assert self.post("players/link", who=who, player=player).status == 303
        return self.links()[who]

    @property
    def key(self):
        return urlsplit(self.link).path.split("/")[-2]


class Served(NamedTuple):
    """At the start page there are no `players`."""

    gm: Visitor
    players: Visitor | None
    process: subprocess.Popen


@contextmanager
def served(campaign=None, port=0, options=(), **settings):
    named = ["-c", str(campaign)] if campaign else []
    command = [sys.executable, "-m", "cli", *named, "serve", "--port", str(port), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **settings) as process:
        try:
            gm, players = (re.search(r"https?://\S+", process.stdout.readline()) for _ in range(2))
            yield Served(Visitor(gm[0]), players and Visitor(players[0]), process)
        finally:
            process.terminate()


def public_port_of(site):
    """Reads on in what `serve` prints, up to the port that the proxy is to be pointed at."""
    line = next(line for line in site.process.stdout if "tunnel at" in line or "Ctrl+C" in line)
    return int(re.search(r"tunnel at \S+:(\d+)", line)[1])


def client_of(campaign, *, players=False):
    """The same site without a process or a key."""
    registry = SiteRegistry(CampaignFolders(campaign), PageDatabase(), endpoint_at(["127.0.0.1"], 0))
    game = OpenCampaign(campaign, registry.database)
    return (
        shared_view_app(game) if players else gm_app(game, registry.network, CampaignFolders(campaign))
    ).test_client()
