"""Decorators that turn the `Reply` of one of the GM's POST routes into a response, with or without the script."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from flask import redirect, request
from werkzeug.wrappers import Response

from cli.web.forms.request_form import form_for, requests_with_forms
from cli.web.recording.idempotency import at_most_once
from cli.web.recording.submissions import Submissions
from cli.web.rendering import address, rendered, response_of, wants_fragment
from cli.web.replies.errors import refusal
from cli.web.replies.reply import Reply
from cli.web.site_context import gm_site
from ledger.errors import BadInput, LedgerError, Refused
from projections.reading import Reading


def records_once(act: Callable[[Submissions], Reply]) -> Callable[[], Response]:
    """Makes a route that may record entries. A request that is sent again records nothing more."""

    @wraps(act)
    def route() -> Response:
        site = gm_site()
        open_form = request.form.get("command", "") if request.path == "/form" else ""
        try:
            reply = at_most_once(site.opened.campaign, site.recorded_replies, lambda: act(site.submissions))
        except LedgerError as error:
            reply = refusal(error, site.opened.campaign, open_form)
        if wants_fragment():
            return _fragment(reply)
        if reply.kind == "recorded":
            return redirect(address(_previous_view(), reply=site.replies_to_show.put(reply)), 303)
        return _whole_page(reply, open_form)

    return route


def safe_to_repeat(act: Callable[[], Reply | None], back_to: str = "") -> Callable[[], Response]:
    """Makes a route for a button that does no harm if pressed twice. It needs no reply if the view shows its effect."""

    @wraps(act)
    def route() -> Response:
        if not wants_fragment():
            reply = act()
            return _whole_page(reply) if reply and reply.post_buttons else redirect(address(back_to), 303)
        try:
            reply = act()
        except (BadInput, Refused) as error:
            reply = refusal(error, gm_site().opened.campaign)
        return _fragment(reply) if reply else response_of(b'<section class="reply recorded" hidden></section>')

    return route


def _fragment(reply: Reply) -> Response:
    return response_of(rendered("page/reply.html", reply=reply), reply.status)


def _whole_page(reply: Reply, open_form: str = "") -> Response:
    """The reply as a page of its own. Its form comes back as it was filled in, with what a refusal names in sight."""

    def view(today: Reading) -> dict[str, Any]:
        form = form_for(request.form, today.status()) if open_form in requests_with_forms() else None
        for control in form.controls if form else ():
            if control.field.name in reply.fields:
                control.field = control.field._replace(seldom_used=False)
        return {"reply": reply, "form": form}

    return gm_site().views.show_afresh("views/reply_without_script.html", view, reply.status)


def _previous_view() -> str:
    try:
        view = urlsplit(request.referrer or "").path.rpartition("/")[2]
    except ValueError:
        return ""
    return view if view == "history" else ""
