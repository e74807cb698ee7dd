"""Settling a dispute: what the sheets say, what would explain it, and other accounts beside the record."""

from collections import defaultdict
from typing import Any

from flask import Flask, Response, request

from cli.language import N_
from cli.presentation.audit import side_effects
from cli.presentation.compare import party_table, problem_lines
from cli.presentation.correction_impact import aftermath_texts
from cli.presentation.reconcile import gap_text, suggestion_text, verdict_lines
from cli.presentation.versions import titles_of
from cli.presentation.words.entries import entry_text
from cli.web.expiring_store import Memory
from cli.web.forms.current_values import numbers_of
from cli.web.recording.submissions import Submissions
from cli.web.replies.button_commands import packed, unpacked
from cli.web.replies.errors import reasons
from cli.web.replies.reply import Reply
from cli.web.routes.timeline import entries_view
from cli.web.view_cache import Pages
from ledger.errors import BadInput, Refused
from projections.campaign import Campaign
from projections.queries.versions import Dispute, Version
from projections.reading import Reading
from projections.requests import Claim, Request

CLAIMED = {"hp": N_("HP"), "temp_hp": N_("Temp. HP"), "hd": N_("Hit dice"), "exhaustion": N_("Exh.")}
# The chart has a colour for each.
MOST_ACCOUNTS = 3

_ROLLS_KEPT = 50

Accounts = list[list[Request]]


def add_disputes(app: Flask, pages: Pages, campaign: Campaign) -> None:
    rolled: Memory[Accounts] = Memory(_ROLLS_KEPT)

    @app.get("/dispute")
    def dispute() -> Response:
        # Accounts are tried in a transaction of their own, so not inside the page's reading.
        compared = _compared(campaign, _accounts(), rolled)
        return pages.show_afresh("dispute.html", lambda today: _standing(today) | compared, 200)

    @app.get("/panel/reconcile/")
    @app.get("/panel/reconcile/<path:claim>")
    def suggestions(claim: str = "") -> Response:
        return pages.show("reconcile.html", lambda today: _suggestions(today, claim))


def account_in(packed: str) -> list[Request]:
    return [each for each in unpacked(packed) if isinstance(each, Request)]


def record_claims(submissions: Submissions) -> Reply:
    """Each box is named for a value and a character. One that is left empty claims nothing."""
    sheets: defaultdict[str, dict[str, str | int]] = defaultdict(dict)
    for box, number in request.form.items():
        value, _colon, name = box.partition(":")
        if value in CLAIMED and number.strip():
            sheets[name][value] = number.strip()
    if not sheets:
        raise BadInput("no_claims", "Every box is empty. Fill in a number from someone's sheet.")
    return submissions.submit([Claim((name,), values) for name, values in sheets.items()])


def _accounts() -> Accounts:
    """They live in the address, so that nothing is kept or written until one is adopted."""
    accounts = [account_in(each) for each in request.args.getlist("account")]
    if more := request.args.get("extend"):
        accounts[-1:] = [[*(accounts[-1] if accounts else []), *account_in(more)]]
    return accounts[-MOST_ACCOUNTS:]


def _compared(campaign: Campaign, accounts: Accounts, rolled: Memory[Accounts]) -> dict[str, Any]:
    """Dice are rolled when an address is first drawn. The view's own links carry the numbers that they showed."""
    view: dict[str, Any] = {"accounts": accounts, "dispute": None, "refused": []}
    if not accounts:
        return view
    tried: list[Dispute] = []

    def roll() -> Accounts:
        tried.append(campaign.compare_accounts(accounts))
        return [version.requests for version in tried[0].versions[1:]]

    try:
        view["accounts"] = rolled.once(tuple(map(packed, accounts)), roll)
        dispute = tried[0] if tried else campaign.compare_accounts(view["accounts"])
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
        "partings": aftermath_texts(version.aftermath, info) if version.aftermath else {},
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
