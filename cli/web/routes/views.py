"""The views that only show, which the GM and the players share."""

from typing import Any

from flask import Blueprint, Response, request
from msgspec.structs import replace

from cli.presentation.evidence import evidence_lines
from cli.presentation.rules_handout import rule_sections
from cli.presentation.why import why_lines
from cli.web.forms.request_form import has_form
from cli.web.site_context import campaign_site
from cli.web.view_cache import reading_in_address
from ledger import events
from ledger.number_parsing import entry_number
from projections.queries.chronicle_rows import Row
from projections.reading import Reading
from projections.requests import Redo, Undo

STEPS_AT_FIRST = 40


blueprint = Blueprint("views", __name__)


@blueprint.get("/rules")
def rules() -> Response:
    return campaign_site().views.show("views/rules.html", lambda today: {"sections": rule_sections(today.rules())})


@blueprint.get("/panel/why")
def why() -> Response:
    return campaign_site().views.show("panels/why.html", _why)


@blueprint.get("/panel/entry/<number>")
def entry(number: str) -> Response:
    return campaign_site().views.show("panels/entry.html", lambda today: _entry(today, number))


@blueprint.get("/version")
def version() -> Response:
    """What open pages poll, to learn whether they should redraw."""
    return Response(campaign_site().opened.notifier.version(), mimetype="text/plain")


def _why(today: Reading) -> dict[str, Any]:
    who, value = request.args.get("who", ""), request.args.get("value", "hp")
    is_whole = "all" in request.args
    explanation = reading_in_address(today).why(
        who, value, from_start=is_whole, most=None if is_whole else STEPS_AT_FIRST + 1
    )
    has_more = bool(explanation.since)
    if not is_whole and len(explanation.steps) > STEPS_AT_FIRST:
        explanation, has_more = replace(explanation, steps=explanation.steps[-STEPS_AT_FIRST:], since=None), True
    return {"explanation": explanation, "value": value, "has_more": has_more, "lines": list(why_lines(explanation))}


def _entry(today: Reading, number: str) -> dict[str, Any]:
    """The entry is shown on the page's clocks. The buttons act on the ledger, so they go by how it reads today."""
    found = reading_in_address(today).show(entry_number(number))
    row = Row(*today.entry(found.row.entry))
    event = row.event
    return {
        "row": row,
        "lines": list(evidence_lines(found)),
        "is_correction": isinstance(event, events.Correction),
        "has_form": has_form(event),
        "undo": Undo((row.entry,)),
        "redo": Redo(row.entry),
        "undone_with_others": [
            Redo(each.entry.number)
            for each in found.corrections[-1:]
            if isinstance(each.event, events.Undo) and len(each.event.targets) > 1
        ],
    }
