"""The panel that offers the mistakes which would explain what the players' sheets say."""

import re
from functools import partial
from typing import Any

from flask import Blueprint, Response, request

from cli.language import _
from cli.presentation.reconcile import gap_text, suggestion_text, verdict_lines
from cli.web.history.sheet_numbers import SheetNumbers
from cli.web.history.view_state import view_state
from cli.web.site_context import gm_site
from projections.queries.statement import StatementRange
from projections.reading import Reading
from projections.recording.draft_changes import Change, Draft
from projections.recording.draft_trial import TriedDraft
from projections.requests import Claim, Set

_TEMPLATE = "panels/reconcile.html"

blueprint = Blueprint("find_cause", __name__)


@blueprint.get("/panel/reconcile/")
@blueprint.get("/panel/reconcile/<path:claim>")
def show_causes(claim: str = "") -> Response:
    """For a claim that is recorded, or for the numbers that are typed under today's row."""
    site, state = gm_site(), view_state(request.args)
    if not state.sheets:
        return site.views.show(_TEMPLATE, lambda today: _of_recorded_claims(today, claim))

    def sheets(reading: Reading, tried: TriedDraft) -> tuple[Draft, list[Set], str]:
        today = reading.statement(StatementRange(opens_latest=False, sessions=0))
        typed, name = SheetNumbers(state, today.today, today.info), today.info.name
        claims = [Claim((name(key),), values) for key, values in typed.stated.items()]
        sets = [Set((name(key),), values) for key, values in typed.differing(today.today).items()]
        return tried.draft.with_change(claims), sets, ",".join(map(name, typed.stated))

    with_claims, sheets_word, whose = site.opened.campaign.try_draft(site.drafts.current().draft, sheets)
    view: dict[str, Any] = {"gaps": [], "suggestions": [], "verdict": [_("The sheets agree with the ledger.")]}
    if sheets_word:
        view = site.opened.campaign.try_draft(with_claims, partial(_of_typed_sheets, whose))
    return site.views.show_afresh(_TEMPLATE, lambda _today: view | {"sheets_word": sheets_word})


def _of_recorded_claims(today: Reading, claim: str) -> dict[str, Any]:
    found = today.reconcile(claim)
    how_to = [_("First type the number from a player's sheet, in the row “What the sheets say”.")]
    return {
        "gaps": [gap_text(gap, found.info) for gap in found.gaps if gap not in found.unexplained],
        "suggestions": [(suggestion_text(each, found.info), each.requests) for each in found.suggestions],
        "verdict": list(verdict_lines(found, "")) if found.claims else how_to,
        "sheets_word": [],
    }


def _of_typed_sheets(whose: str, reading: Reading, tried: TriedDraft) -> dict[str, Any]:
    """The draft's last change holds the sheets as claims. They are never recorded, so nothing shown may name them."""
    for _change, error in tried.left_out:
        raise error
    draft, found = tried.draft, reading.reconcile(whose)
    claims = draft.entries[-1]

    def without_claims(requests: Change) -> Change:
        changes = draft.with_change(requests).without(len(draft.changes) - 1).changes
        return changes[-1] if len(changes) == len(draft.changes) else ()

    def with_today(text: str) -> str:
        return re.sub(r"#(\d+)", lambda number: _("the present") if int(number[1]) in claims else number[0], text)

    offered = [
        (with_today(suggestion_text(s, found.info)), without_claims(tuple(s.requests))) for s in found.suggestions
    ]
    unexplained = _("No likely mistake explains all of this. Click a number in History to go through it step by step.")
    return {
        "gaps": [gap_text(gap, found.info) for gap in found.gaps],
        "suggestions": [(text, requests) for text, requests in offered if requests],
        "verdict": [unexplained] if found.unexplained else [],
    }
