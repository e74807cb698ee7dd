"""Settling a dispute: what the sheets say, what would explain it, and other accounts beside the record."""

from collections import defaultdict
from typing import Any

from flask import Blueprint, Response, request

from cli.language import N_
from cli.presentation.audit import side_effects
from cli.presentation.compare import party_table, problem_lines
from cli.presentation.correction_impact import impact_texts
from cli.presentation.reconcile import gap_text, suggestion_text, verdict_lines
from cli.presentation.versions import titles_of
from cli.presentation.words.entries import entry_text
from cli.web.forms.button_commands import unpack_commands
from cli.web.forms.current_values import numbers_of
from cli.web.recording.submissions import Submissions
from cli.web.replies.errors import reasons
from cli.web.replies.reply import Reply
from cli.web.routes.gm_responses import records_once
from cli.web.routes.timeline import entries_view
from cli.web.site_context import gm_site
from ledger.errors import BadInput, Refused
from projections.campaign import Campaign
from projections.queries.versions import Dispute, Version
from projections.reading import Reading
from projections.requests import Claim, Request

CLAIMED = {"hp": N_("HP"), "temp_hp": N_("Temp. HP"), "hd": N_("Hit dice"), "exhaustion": N_("Exh.")}
# The chart has a colour for each.
MOST_ACCOUNTS = 3


Accounts = list[list[Request]]


blueprint = Blueprint("disputes", __name__)


@blueprint.get("/dispute")
def show_dispute() -> Response:
    site = gm_site()
    # Accounts are tried in a transaction of their own, so not inside the page's reading.
    compared = _compared(site.opened.campaign, _accounts())
    return site.views.show_afresh("views/dispute.html", lambda today: _standing(today) | compared, 200)


@blueprint.get("/panel/reconcile/")
@blueprint.get("/panel/reconcile/<path:claim>")
def suggestions(claim: str = "") -> Response:
    return gm_site().views.show("panels/reconcile.html", lambda today: _suggestions(today, claim))


@blueprint.post("/adopt")
@records_once
def adopt(submissions: Submissions) -> Reply:
    return submissions.adopt(account_in(request.form.get("commands", "")))


def account_in(packed: str) -> list[Request]:
    return [each for each in unpack_commands(packed) if isinstance(each, Request)]


@blueprint.post("/claims")
@records_once
def record_claims(submissions: Submissions) -> Reply:
    """Records what the sheets say.

    Each box is named for a value and a character. One that is left empty claims nothing.
    """
    sheets: defaultdict[str, dict[str, str | int]] = defaultdict(dict)
    for box, number in request.form.items():
        value, _colon, name = box.partition(":")
        if value in CLAIMED and number.strip():
            sheets[name][value] = number.strip()
    if not sheets:
        raise BadInput("no_claims", "Every box is empty. Fill in a number from someone's sheet.")
    return submissions.submit([Claim((name,), values) for name, values in sheets.items()])


def _accounts() -> Accounts:
    """The accounts in the address. They live there, so that nothing is kept or written until one is adopted."""
    accounts = [account_in(each) for each in request.args.getlist("account")]
    if more := request.args.get("extend"):
        accounts[-1:] = [[*(accounts[-1] if accounts else []), *account_in(more)]]
    return accounts[-MOST_ACCOUNTS:]


def _compared(campaign: Campaign, accounts: Accounts) -> dict[str, Any]:
    """The accounts beside the record. They come from previews with their dice as rolled, so a redraw rolls none."""
    view: dict[str, Any] = {"accounts": accounts, "dispute": None, "refused": []}
    if not accounts:
        return view
    try:
        dispute = campaign.compare_accounts(accounts)
    except (BadInput, Refused) as refusal:
        return view | {"refused": reasons(refusal)}
    titles, versions = titles_of(dispute), dispute.versions
    return view | {
        "dispute": dispute,
        "titles_of_versions": titles,
        "tables": [
            list(party_table(statuses, titles, only_differing=True))
            for statuses in ([each.then for each in versions], [each.today for each in versions])
        ],
        "stories": list(map(_story, versions)),
        "concerned": _concerned(dispute),
    }


def _story(version: Version) -> dict[str, Any]:
    info = version.today.info
    return {
        "partings": impact_texts(version.aftermath, info) if version.aftermath else {},
        "claims": [(entry_text(claim.event, info), claim.holds) for claim in version.claims],
        "warnings": [
            *problem_lines(
                [each for each in version.problems if version.requests and each.code != "claim_fails"], info
            ),
            *side_effects([], version.deaths, info),
        ],
    }


def _concerned(dispute: Dispute) -> list[str]:
    """Those whose HP some account tells otherwise."""
    record, *others = (version.by_entry.characters for version in dispute.versions)
    return [
        key
        for key, curve in record.items()
        if any(key in other and other[key].points["hp"] != curve.points["hp"] for other in others)
    ]


def _standing(today: Reading) -> dict[str, Any]:
    status = today.status()
    numbers = {name: numbers_of(each) for name, each in status.characters.items() if each.present}
    return {"status": status, "claimed": CLAIMED, "numbers": numbers} | entries_view(today)


def _suggestions(today: Reading, claim: str) -> dict[str, Any]:
    found = today.reconcile(claim)
    return {
        "claims": list(found.claims),
        "gaps": [gap_text(gap, found.info) for gap in found.gaps if gap not in found.unexplained],
        "suggestions": [(suggestion_text(each, found.info), each.requests) for each in found.suggestions],
        "verdict": list(verdict_lines(found, "")),
    }
