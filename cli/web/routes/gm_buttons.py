"""Routes for the GM's buttons that are safe to press twice."""

from collections.abc import Callable

from flask import Flask, g, redirect
from werkzeug.wrappers import Response

from cli.web.rendering import address, rendered, response_of, wants_fragment
from cli.web.replies.errors import refusal
from cli.web.replies.reply import Reply
from ledger.errors import BadInput, Refused


def add_button(app: Flask, path: str, act: Callable[[], Reply | None]) -> None:
    """Where the page itself shows what it did, it has nothing to say."""

    def respond() -> Response:
        if not wants_fragment():
            said = act()
            return _whole_page(said) if said and said.presses else redirect(address(), 303)
        try:
            reply = act()
        except (BadInput, Refused) as error:
            reply = refusal(error, g.game.campaign)
        if reply is None:
            return response_of(b'<section class="reply recorded" hidden></section>')
        return response_of(rendered("page/reply.html", reply=reply), reply.status)

    app.add_url_rule(path, path, respond, methods=["POST"])


def _whole_page(reply: Reply) -> Response:
    page = g.game.campaign.seen().read(
        lambda today: rendered("page/answered.html", today=today, reply=reply, form=None)
    )
    return response_of(page, reply.status)
