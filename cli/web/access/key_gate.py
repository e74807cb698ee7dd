"""Lets a request through to the site that its key opens, or to none."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Request, Response

from cli.language import language
from cli.web.access import refusals
from cli.web.access.public_address import PublicAddress
from cli.web.access.refusals import STYLE_HASH, Refusal, refusal_response
from cli.web.access.setup_check import note_arrival
from cli.web.access.sockets import Endpoint
from cli.web.access.visit_limits import LinkTurns, WrongKeyLimit
from cli.web.access.visitors import THROUGH_PROXY, is_forwarded, visitor_behind_proxy
from cli.web.database import Link
from cli.web.preferences import language_for

POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' {STYLE_HASH}; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # The address holds the key. With `no-referrer`, browsers would send our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
}

LINK = "restledger.link"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
_FILES = (".ico", ".png", ".txt", ".well-known")

# A link has no site while its campaign is not open.
Found = tuple[Link, WSGIApplication | None]
# None for a key that opens nothing.
SiteOf = Callable[[str], Found | None]


class KeyGate:
    """The WSGI application that checks a request's host, origin and key, and passes it to the key's site.

    The key is the first part of the path, so it needs no cookie, and two links can be open in one browser.
    """

    _headers = HEADERS

    def __init__(self, endpoint: Endpoint, site_of: SiteOf, *, players_only: bool = False) -> None:
        self._endpoint, self._site_of, self._players_only = endpoint, site_of, players_only
        self._language = language.get()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start_guarded(status: str, headers: list[tuple[str, str]], *failure: Any) -> Any:
            return start_response(status, [*headers, *self._headers.items()], *failure)

        note_arrival(environ)
        opened = self._check_host(environ) or self._opened(environ)
        return (self._refused(opened, environ) if isinstance(opened, Refusal) else opened)(environ, start_guarded)

    def _check_host(self, environ: WSGIEnvironment) -> Refusal | None:
        # A proxy's visitors would pass for this computer here.
        if is_forwarded(environ):
            return refusals.WRONG_PORT
        return None if self._is_own_host(environ) else refusals.WRONG_HOST

    def _is_own_host(self, environ: WSGIEnvironment) -> bool:
        named = _HOST.fullmatch(environ.get("HTTP_HOST", "").lower())
        return named is not None and self._endpoint.answers_to(named[1] or named[2])

    def _opened(self, environ: WSGIEnvironment) -> WSGIApplication | Refusal:
        """The site for this request, with the key taken off its path; or why there is none."""
        if not _comes_from_own_page(environ):
            return refusals.WRONG_ORIGIN
        offered, _slash, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        # Browsers ask unbidden for files such as favicon.ico, which must not count as wrong keys.
        if not offered or offered.endswith(_FILES):
            return refusals.NO_KEY
        if (offered, path) == ("health", ""):
            return Response("ok\n", headers={"Cache-Control": "no-store"})
        if isinstance(found := self._find(offered, environ), Refusal):
            return found
        link, site = found
        if site is None:
            return refusals.NOT_OPEN
        environ["SCRIPT_NAME"] += f"/{link.key}"
        environ["PATH_INFO"], environ[LINK] = f"/{path}", link
        return site

    def _find(self, key: str, environ: WSGIEnvironment) -> Found | Refusal:
        if (found := self._site_of(key)) is None:
            return refusals.WRONG_KEY
        return refusals.GM_AT_HOME if self._players_only and found[0].role not in ("shared", "own") else found

    def _refused(self, refusal: Refusal, environ: WSGIEnvironment) -> Response:
        request = Request(environ)
        language.set(language_for(request, self._language))
        response = refusal_response(refusal, request)
        response.headers["Cache-Control"] = "no-store"
        return response


class ProxyGate(KeyGate):
    """The gate of the proxy's own listener, whose visitors may be anyone on the internet.

    The scheme, host and sub-path come from the public address, and never from a header.
    """

    # Other sites may share this origin and its log, under other sub-paths.
    _headers = HEADERS | {"Referrer-Policy": "strict-origin"}

    def __init__(self, address: PublicAddress, endpoint: Endpoint, site_of: SiteOf, *, players_only: bool) -> None:
        super().__init__(endpoint, site_of, players_only=players_only)
        self._address, self._wrong_keys, self._turns = address, WrongKeyLimit(), LinkTurns()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ[THROUGH_PROXY], environ["wsgi.url_scheme"], environ["SCRIPT_NAME"] = True, "https", self._address.path
        environ["PATH_INFO"] = self._address.without_path(environ.get("PATH_INFO", ""))
        if self._address.is_named_by(environ.get("HTTP_HOST", "")):
            environ["HTTP_HOST"] = self._address.host
        return super().__call__(environ, start_response)

    def _check_host(self, environ: WSGIEnvironment) -> Refusal | None:
        # A monitor on the server itself asks under the listener's own address.
        is_monitor = environ["PATH_INFO"] == "/health" and self._is_own_host(environ)
        return None if is_monitor or environ.get("HTTP_HOST") == self._address.host else refusals.WRONG_HOST

    def _find(self, key: str, environ: WSGIEnvironment) -> Found | Refusal:
        found = super()._find(key, environ)
        if not self._wrong_keys.allows(visitor_behind_proxy(environ), key, is_right=not isinstance(found, Refusal)):
            return refusals.TOO_MANY_KEYS
        if isinstance(found, Refusal):
            # A stranger who tries the GM's key is not told that it is one.
            return refusals.WRONG_KEY
        link, site = found
        return link, site and self._in_turn(link, site)

    def _in_turn(self, link: Link, site: WSGIApplication) -> WSGIApplication:
        def limited(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            with self._turns.turn(link.key) as may_run:
                return (site if may_run else self._refused(refusals.TOO_BUSY, environ))(environ, start_response)

        return limited


def _comes_from_own_page(environ: WSGIEnvironment) -> bool:
    """Whether the request's origin is acceptable.

    A link may be followed from anywhere, such as a chat; only the page itself may post.
    """
    own = f"{environ['wsgi.url_scheme']}://{environ['HTTP_HOST']}".lower()
    if environ.get("HTTP_ORIGIN", own).lower() != own:
        return False
    only_looks = environ["REQUEST_METHOD"] in ("GET", "HEAD")
    return only_looks or environ.get("HTTP_SEC_FETCH_SITE", "none") in ("same-origin", "none")
