"""The routes by which the GM records and corrects. The players' site has none of them."""

import shlex
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, g, redirect, request
from werkzeug.wrappers import Response

from cli.lines import command_line, parse_line, split_line
from cli.presentation.reconcile import gap_text, suggestion_text, verdict_lines
from cli.web.forms import Values, form_for, request_from, values_of
from cli.web.line import run_line
from cli.web.memory import Memory
from cli.web.pages import Pages
from cli.web.recording import Desk
from cli.web.rendering import address, rendered, response_of, wants_fragment
from cli.web.replies import Reply
from cli.web.transfers import import_uploads
from ledger.errors import BadInput, LedgerError
from ledger.numbers import entry_number
from projections.reading import Reading
from projections.requests.retyping import request_of

_REPLIES_KEPT = 500
_VIEWS_TO_RETURN_TO = ("timeline", "audit")


def add_acting(app: Flask, pages: Pages, desk: Desk) -> None:
    answered: Memory[Reply] = Memory(_REPLIES_KEPT)
    to_show: Memory[Reply] = Memory(_REPLIES_KEPT)

    def action(path: str, act: Callable[[Desk], Reply]) -> None:
        def respond() -> Response:
            try:
                reply = answered.once(_identity(), lambda: act(desk), keep=lambda reply: reply.kind == "recorded")
            except LedgerError as error:
                reply = desk.refusal(error)
            if wants_fragment():
                return response_of(rendered("page/reply.html", reply=reply), reply.status)
            if reply.kind == "recorded":
                return redirect(address(_view_left(), reply=to_show.put(reply)), 303)
            return pages.show_afresh("answered.html", lambda today: _answered(today, reply), reply.status)

        app.add_url_rule(path, path, respond, methods=["POST"])

    action("/record", _record)
    action("/line", lambda desk: run_line(desk, request.form.get("line", "")))
    action("/apply", _apply)
    action("/confirm", lambda desk: desk.confirm(request.form.get("ticket", "")))
    action("/import", import_uploads)

    @app.before_request
    def find_reply() -> None:
        g.reply = to_show.get(request.args.get("reply", ""))

    @app.get("/panel/form/<command>")
    def form(command: str) -> Response:
        return pages.show("form.html", lambda today: {"form": form_for(command, today.status(), request.args)})

    @app.get("/panel/amend/<number>")
    def amend(number: str) -> Response:
        return pages.show("form.html", lambda today: _amendment(today, entry_number(number)))

    @app.get("/panel/reconcile/<number>")
    def suggestions(number: str) -> Response:
        return pages.show("reconcile.html", lambda today: _suggestions(today, entry_number(number)))


def _identity() -> tuple[object, ...]:
    """Equal for both halves of a double click: the same copy of the same form, filled in the same way."""
    if ticket := request.form.get("ticket"):
        return request.path, ticket
    if not request.form.get("once"):
        raise BadInput("no_token", "That form did not come from this page. Reload the page, and try again.")
    files = [(file.filename or "") for file in request.files.getlist("sheets")]
    return request.path, *request.form.items(multi=True), *files


def _record(desk: Desk) -> Reply:
    return desk.submit([request_from(request.form)], show_first="preview" in request.form)


def _apply(desk: Desk) -> Reply:
    """A button that stands for one command line, or for several that belong together."""
    lines = request.form.getlist("line") or [""]
    if len(lines) > 1:
        return desk.submit([parse_line(line) for line in lines])
    words = split_line(lines[0])
    if "reason" in request.form and "--force" in words[:-1]:
        words[words.index("--force") + 1] = request.form["reason"]
        lines = [shlex.join(words)]
    return run_line(desk, lines[0], by_button=True)


def _view_left() -> str:
    try:
        view = urlsplit(request.referrer or "").path.rpartition("/")[2]
    except ValueError:
        return ""
    return view if view in _VIEWS_TO_RETURN_TO else ""


def _answered(today: Reading, reply: Reply) -> dict[str, Any]:
    """Without the script, the form comes back as it was filled in."""
    try:
        form = form_for(request.form.get("command", ""), today.status(), request.form)
    except BadInput:
        form = None
    return {"reply": reply, "form": form}


def _amendment(today: Reading, number: int) -> dict[str, Any]:
    event, party = today.entry(number).event, today.status()
    retyped = request_of(event, today.info())
    if retyped is None:
        raise BadInput("no_form", "That command has no form. Type it on the command line.")
    values: Values = values_of(retyped, party)
    values["amend"], values["note"] = str(number), event.note
    return {"form": form_for(retyped.command, party, values)}


def _suggestions(today: Reading, claim: int) -> dict[str, Any]:
    found = today.reconcile(claim)
    return {
        "claim": claim,
        "gaps": [gap_text(gap, found.info) for gap in found.gaps if found.suggestions],
        "suggestions": [
            (suggestion_text(suggestion, found.info), [command_line(each) for each in suggestion.requests])
            for suggestion in found.suggestions
        ],
        "verdict": list(verdict_lines(found, "")),
    }
