"""The routes by which the GM records and corrects. The players' site has none of them."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, g, redirect, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from cli.web.expiring_store import Memory
from cli.web.forms.amount_signs import sign_lines
from cli.web.forms.controls import Values
from cli.web.forms.hit_box import hit_from
from cli.web.forms.request_form import (
    amendment_values,
    form_for,
    request_from,
    requests_from,
    requests_with_forms,
    with_defaults,
)
from cli.web.forms.safe_wild_switch import switched
from cli.web.recording.idempotency import at_most_once
from cli.web.recording.submissions import Submissions
from cli.web.rendering import address, rendered, response_of, wants_fragment
from cli.web.replies.button_commands import unpacked
from cli.web.replies.errors import refusal, with_reason
from cli.web.replies.reply import Reply
from cli.web.routes.command_line import answered, run_line
from cli.web.routes.disputes import account_in, add_disputes, record_claims
from cli.web.routes.edit_text import add_editing, preview_edited
from cli.web.routes.imports import import_uploads
from cli.web.routes.timeline import scene_choices
from cli.web.view_cache import Pages
from ledger.errors import LedgerError
from ledger.number_parsing import entry_number
from projections.reading import Reading
from projections.requests import Request

_REPLIES_KEPT = 2_000
_VIEWS_TO_RETURN_TO = ("timeline", "audit", "dispute")


def add_acting(app: Flask, pages: Pages, submissions: Submissions) -> None:
    recorded: Memory[Reply] = Memory(_REPLIES_KEPT)
    to_show: Memory[Reply] = Memory(_REPLIES_KEPT)

    def action(path: str, act: Callable[[Submissions], Reply]) -> None:
        def respond() -> Response:
            open_form = request.form.get("command", "") if path == "/form" else ""
            try:
                reply = at_most_once(recorded, lambda: act(submissions))
            except LedgerError as error:
                reply = refusal(error, submissions.campaign, open_form)
            if wants_fragment():
                return response_of(rendered("page/reply.html", reply=reply), reply.status)
            if reply.kind == "recorded":
                return redirect(address(_view_left(), reply=to_show.put(reply)), 303)
            return pages.show_afresh("answered.html", lambda today: _answered(today, reply, open_form), reply.status)

        app.add_url_rule(path, path, respond, methods=["POST"])

    action("/form", _form)
    action("/record", lambda submissions: _submitted(submissions, [request_from(request.form)]))
    action("/safety", _safety)
    action("/hit", _hit)
    action("/line", lambda submissions: run_line(submissions, request.form.get("line", ""), "preview" in request.form))
    action("/press", _press)
    action("/claims", record_claims)
    action("/adopt", lambda submissions: submissions.adopt(account_in(request.form.get("commands", ""))))
    action("/edit", preview_edited)
    action("/confirm", lambda submissions: submissions.confirm(request.form.get("ticket", "")))
    action("/import", import_uploads)

    add_disputes(app, pages, submissions.campaign)
    add_editing(app, pages)

    @app.before_request
    def find_reply() -> None:
        g.campaign = submissions.campaign
        g.reply = to_show.get(request.args.get("reply", ""))

    def show_form(values: Callable[[Reading], Values]) -> Response:
        return pages.show(
            "form.html", lambda today: {"form": form_for(values(today), today.status(), scene_choices(today))}
        )

    @app.get("/panel/form/<command>")
    def form(command: str) -> Response:
        given = Values([("command", command), *request.args.items(multi=True)])
        return show_form(lambda today: with_defaults(given, today.status()))

    @app.get("/panel/amend/<number>")
    def amend(number: str) -> Response:
        return show_form(lambda today: amendment_values(today, entry_number(number)))


def _form(submissions: Submissions) -> Reply:
    """A whole form. It is sent again with the ticket of its preview, so that an edit since then is noticed."""
    requests = requests_from(request.form)
    if ticket := request.form.get("ticket"):
        return submissions.confirm(ticket, requests)
    return _submitted(submissions, requests)


def _submitted(submissions: Submissions, requests: Sequence[Request]) -> Reply:
    seen = max(request.form.getlist("seen", type=int), default=None)
    return submissions.submit(requests, show_first="preview" in request.form, seen=seen)


def _hit(submissions: Submissions) -> Reply:
    reply = _submitted(submissions, [hit_from(request.form, submissions.campaign.status)])
    return replace(reply, lines=[*reply.lines, *sign_lines(request.form)])


def _safety(submissions: Submissions) -> Reply:
    safety = request.form.get("safety", "")
    return _submitted(submissions, submissions.campaign.seen().read(lambda today: switched(today, safety)))


def _press(submissions: Submissions) -> Reply:
    """A button that stands for a command, or for several requests that belong together."""
    commands = unpacked(request.form.get("commands", ""))
    reason = request.form.get("reason", "")
    requests = [with_reason(each, reason) for each in commands if isinstance(each, Request)]
    return _submitted(submissions, requests) if requests else answered(commands[0], submissions)


def _view_left() -> str:
    try:
        view = urlsplit(request.referrer or "").path.rpartition("/")[2]
    except ValueError:
        return ""
    return view if view in _VIEWS_TO_RETURN_TO else ""


def _answered(today: Reading, reply: Reply, open_form: str) -> dict[str, Any]:
    """Without the script, the form comes back as it was filled in, with whatever a refusal names in sight."""
    form = form_for(request.form, today.status()) if open_form in requests_with_forms() else None
    for control in form.controls if form else ():
        if control.field.name in reply.fields:
            control.field = control.field._replace(seldom_used=False)
    return {"reply": reply, "form": form}
