"""Lets a request through to the site that its key opens, or to none."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Request, Response

from cli.language import N_, _, language
from cli.web.access.sockets import Endpoint
from cli.web.database import Link
from cli.web.preferences import language_for

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = [
    ("Content-Security-Policy", POLICY),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
    ("Cross-Origin-Opener-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    # The address holds the key. With `no-referrer`, browsers would send our own forms with `Origin: null`.
    ("Referrer-Policy", "same-origin"),
]

LINK = "restledger.link"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
_WRONG_HOST = N_("The page does not answer to this name. Use the address that restledger serve printed.")
_WRONG_ORIGIN = N_("This request came from another site, so it was refused.")
_GM_AT_HOME = N_("The GM's link works only on the GM's own computer.")
_WRONG_KEY = N_("This link is mistyped, or it was revoked. Ask the GM for a new one.")
_NOT_OPEN = N_("The GM does not have this link's campaign open. The link will work again when they open it.")

# None for a key that opens nothing. A link has no site while its campaign is not open.
SiteOf = Callable[[str], tuple[Link, WSGIApplication | None] | None]


class KeyGate:
    """The WSGI application that checks a request's host, origin and key, and passes it to the key's site.

    The key is the first part of the path, so it needs no cookie, and two links can be open in one browser.
    """

    def __init__(self, endpoint: Endpoint, site_of: SiteOf, *, players_only: bool = False) -> None:
        self._endpoint, self._site_of, self._players_only, self._language = (
            endpoint,
            site_of,
            players_only,
            language.get(),
        )

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start_guarded(status: str, headers: list[tuple[str, str]], *failure: Any) -> Any:
            return start_response(status, [*headers, *HEADERS], *failure)

        return self._opened(environ)(environ, start_guarded)

    def _opened(self, environ: WSGIEnvironment) -> WSGIApplication:
        """The site for this request, with the key taken off its path; or a refusal."""
        host = environ.get("HTTP_HOST", "").lower()
        named = _HOST.fullmatch(host)
        if not named or not self._endpoint.answers_to(named[1] or named[2]):
            return self._refusal(environ, _WRONG_HOST)
        if not _comes_from(host, environ):
            return self._refusal(environ, _WRONG_ORIGIN)
        offered, _slash, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        if (found := self._site_of(offered)) is None:
            return self._refusal(environ, _WRONG_KEY)
        link, site = found
        if self._players_only and link.role not in ("shared", "own"):
            return self._refusal(environ, _GM_AT_HOME)
        if site is None:
            # With this status, the page keeps what it has to send.
            return self._refusal(environ, _NOT_OPEN, 503)
        environ["SCRIPT_NAME"], environ["PATH_INFO"], environ[LINK] = f"/{link.key}", f"/{path}", link
        return site

    def _refusal(self, environ: WSGIEnvironment, reason: str, status: int = 403) -> Response:
        language.set(language_for(Request(environ), self._language))
        return Response(_(reason) + "\n", status, {"Cache-Control": "no-store"})


def _comes_from(host: str, environ: WSGIEnvironment) -> bool:
    """Whether the request's origin is acceptable.

    A link may be followed from anywhere, such as a chat; only the page itself may post.
    """
    own = f"http://{host}"
    if environ.get("HTTP_ORIGIN", own).lower() != own:
        return False
    only_looks = environ["REQUEST_METHOD"] in ("GET", "HEAD")
    return only_looks or environ.get("HTTP_SEC_FETCH_SITE", "none") in ("same-origin", "none")
