"""The routes by which the GM records and corrects. The players' site has none of them."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import Blueprint, g, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from cli.web.forms.action_menus import card_menu, party_menu
from cli.web.forms.amount_signs import sign_lines
from cli.web.forms.anchor_choices import anchor_choices
from cli.web.forms.button_commands import unpack_commands
from cli.web.forms.controls import Values
from cli.web.forms.hit_box import hit_from
from cli.web.forms.request_form import (
    amendment_values,
    form_for,
    request_from,
    requests_from,
    values_of,
    with_defaults,
)
from cli.web.forms.safe_wild_switch import places_with_safety
from cli.web.forms.spell_choices import spell_choices
from cli.web.recording.submissions import Submissions
from cli.web.replies.errors import with_reason
from cli.web.replies.reply import Reply
from cli.web.routes.command_line import run_command
from cli.web.routes.gm_responses import records_once
from cli.web.site_context import gm_site
from ledger.number_parsing import entry_number
from projections.reading import Reading
from projections.requests import Request

blueprint = Blueprint("gm", __name__)


@blueprint.before_app_request
def find_reply() -> None:
    """Gives the templates the campaign, and the reply that a redirection has brought along."""
    site = gm_site()
    g.campaign, g.drafts = site.opened.campaign, site.drafts
    g.reply = site.replies_to_show.get(request.args.get("reply", ""))


@blueprint.get("/panel/menu")
def show_menu() -> Response:
    who = request.args.get("who", "")
    values = {"who": who, "actions": card_menu() if who else party_menu()}
    return gm_site().views.show("panels/action_menu.html", lambda _today: values)


@blueprint.get("/panel/form/<command>")
def show_form(command: str) -> Response:
    given = Values([("command", command), *request.args.items(multi=True)])
    return _form_panel(lambda today: with_defaults(given, today.status()))


@blueprint.get("/panel/spells")
def show_spells() -> Response:
    who, slot = request.args.get("who", ""), request.args.get("name", "")

    def view(today: Reading) -> dict[str, Any]:
        return {"who": who, "slot": slot, "choices": spell_choices(today, who, slot), "values_of": values_of}

    return gm_site().views.show("panels/spells.html", view)


@blueprint.get("/panel/amend/<number>")
def show_amendment_form(number: str) -> Response:
    return _form_panel(lambda today: amendment_values(today, entry_number(number)))


@blueprint.post("/form")
@records_once
def submit_form(submissions: Submissions) -> Reply:
    """Takes a whole form. It is sent again with the ticket of its preview, so that an edit since then is noticed."""
    requests = requests_from(request.form)
    if ticket := request.form.get("ticket"):
        return submissions.confirm(ticket, requests)
    return _submitted(submissions, requests)


@blueprint.post("/record")
@records_once
def submit_quick_form(submissions: Submissions) -> Reply:
    """Takes a small form on a card, which stands for one request."""
    return _submitted(submissions, [request_from(request.form)])


@blueprint.post("/hit")
@records_once
def submit_hit(submissions: Submissions) -> Reply:
    reply = _submitted(submissions, [hit_from(request.form, submissions.campaign.status)])
    return replace(reply, lines=[*reply.lines, *sign_lines(request.form)])


@blueprint.post("/safety")
@records_once
def switch_safety(submissions: Submissions) -> Reply:
    safety = request.form.get("safety", "")
    return _submitted(submissions, submissions.campaign.seen().read(lambda today: places_with_safety(today, safety)))


@blueprint.post("/press")
@records_once
def run_button(submissions: Submissions) -> Reply:
    """Runs a button that stands for a command, or for several requests that belong together."""
    commands = unpack_commands(request.form.get("commands", ""))
    reason = request.form.get("reason", "")
    requests = [with_reason(each, reason) for each in commands if isinstance(each, Request)]
    return _submitted(submissions, requests) if requests else run_command(commands[0], submissions)


@blueprint.post("/confirm")
@records_once
def confirm(submissions: Submissions) -> Reply:
    return submissions.confirm(request.form.get("ticket", ""))


def _submitted(submissions: Submissions, requests: Sequence[Request]) -> Reply:
    seen = max(request.form.getlist("seen", type=int), default=None)
    return submissions.submit(requests, show_first="preview" in request.form, seen=seen)


def _form_panel(values: Callable[[Reading], Values]) -> Response:
    def view(today: Reading) -> dict[str, Any]:
        return {"form": form_for(values(today), today.status(), anchor_choices(today))}

    return gm_site().views.show("panels/request_form.html", view)
