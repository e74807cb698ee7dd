"""What a visitor is shown when their request opens no site. It names no campaign, and needs no other file."""

from base64 import b64encode
from hashlib import sha256
from typing import NamedTuple

from markupsafe import Markup
from werkzeug.wrappers import Request, Response

from cli.language import N_, _, language


class Refusal(NamedTuple):
    """A reason to turn a request away. With status 429 or 503, an open page keeps what it has to send."""

    status: int
    heading: str
    reason: str


_DEAD_LINK, _NOT_NOW = N_("This link does not work"), N_("Try again later")

NO_KEY = Refusal(403, N_("You need a link"), N_("This page opens only with a link. Ask the GM for yours."))
WRONG_KEY = Refusal(403, _DEAD_LINK, N_("This link is mistyped, or it was revoked. Ask the GM for a new one."))
GM_AT_HOME = Refusal(403, _DEAD_LINK, N_("The GM's link works only on the GM's own computer."))
WRONG_ORIGIN = Refusal(403, N_("That did not work"), N_("This request came from another site, so it was refused."))
WRONG_HOST = Refusal(
    403, _DEAD_LINK, N_("The page does not answer to this name. Use the address that restledger serve printed.")
)
WRONG_PORT = Refusal(
    403,
    _DEAD_LINK,
    N_("The proxy or tunnel leads to the wrong port. The GM can find the right one under Players, on their page."),
)
NOT_OPEN = Refusal(
    503, _NOT_NOW, N_("The GM does not have this link's campaign open. The link will work again when they open it.")
)
TOO_MANY_KEYS = Refusal(
    429, _NOT_NOW, N_("Too many wrong links were tried from your network. Wait ten minutes, then open yours again.")
)
TOO_BUSY = Refusal(429, _NOT_NOW, N_("This link is being used too much at once. Wait a moment, then try again."))

_STYLE = (
    ":root{color-scheme:light dark}"
    "body{margin:0;background:#f6efe2;color:#2b2118;font:1.125rem/1.5 system-ui,sans-serif}"
    "main{max-width:28rem;margin:18vh auto 0;padding:0 1.5rem}"
    "h1{color:#a8432a;font:600 1.75rem/1.2 Georgia,serif}"
    "@media(prefers-color-scheme:dark){body{background:#1c1814;color:#eee4d3}h1{color:#ef9a7c}}"
)
# What lets that style, and no other, through the content security policy.
STYLE_HASH = f"'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'"

_PAGE = Markup(
    '<!doctype html><html lang="{language}"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>restledger</title><style>{style}</style>"
    '<main><h1>{heading}</h1><p class="problem">{reason}</p></main></html>\n'
)


def refusal_response(refusal: Refusal, request: Request) -> Response:
    """A page for someone who opened a link, or only the reason for a script."""
    if "text/html" not in request.headers.get("Accept", ""):
        return Response(_(refusal.reason) + "\n", refusal.status)
    words = {"heading": _(refusal.heading), "reason": _(refusal.reason)}
    page = _PAGE.format(language=language.get(), style=Markup(_STYLE), **words)
    return Response(page, refusal.status, mimetype="text/html")
