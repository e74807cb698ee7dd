"""The page's address on the internet. The accepted host and origin, the links and the cookies follow from it."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from ledger.errors import BadInput
from ledger.name_matching import shortened

_HTTPS_PORT = 443
_HOSTNAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\]")
_PATH = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


class PublicAddress(NamedTuple):
    """An HTTPS address, spelled as a browser sends it. `path` is empty, or has a slash before it and none after."""

    hostname: str
    port: int
    path: str

    @property
    def host(self) -> str:
        return self.hostname if self.port == _HTTPS_PORT else f"{self.hostname}:{self.port}"

    @property
    def origin(self) -> str:
        return f"https://{self.host}"

    @property
    def url(self) -> str:
        return self.origin + self.path

    def is_named_by(self, host_header: str) -> bool:
        """Whether a request is meant for this address. Some proxies leave the port out."""
        return host_header.lower() in (self.hostname, f"{self.hostname}:{self.port}")

    def without_path(self, requested: str) -> str:
        """A request's path without the sub-path, which the proxy may have taken off already."""
        return requested.removeprefix(self.path) if f"{requested}/".startswith(f"{self.path}/") else requested


def public_address(typed: str) -> PublicAddress:
    """Reads an address as the GM pasted it, with or without its `https://`."""
    typed = typed.strip()
    if typed.lower().startswith("http://"):
        raise BadInput(
            "public_not_https",
            "The public address must begin with https://, or anyone on the way could read the players' links.",
        )
    try:
        return _parsed(typed if "://" in typed else f"https://{typed}")
    except ValueError as error:
        raise BadInput(
            "bad_public_address",
            '"{typed}" is not a public address. Type one like https://game.example.org or https://example.org/dnd.',
            typed=shortened(typed),
        ) from error


def _parsed(url: str) -> PublicAddress:
    parts = urlsplit(url)
    name, path = parts.hostname or "", parts.path.rstrip("/")
    hostname = f"[{name}]" if ":" in name else name.encode("idna").decode()
    has_more = "@" in parts.netloc or parts.query or parts.fragment or parts.port == 0
    if parts.scheme != "https" or has_more or not (_HOSTNAME.fullmatch(hostname) and _PATH.fullmatch(path)):
        raise ValueError(url)
    return PublicAddress(hostname, parts.port or _HTTPS_PORT, path)
