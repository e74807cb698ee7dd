"""History as everyone reads it, and the panels that it leads to."""

from typing import Any, NamedTuple

from flask import Blueprint, Response, g, request

from cli.language import N_, _
from cli.presentation.evidence import recorded_text
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import moment
from cli.web.history.draft_marks import correction_label, listed
from cli.web.history.story import read_story
from cli.web.history.view import history_view
from cli.web.history.view_state import view_state
from cli.web.site_context import campaign_site
from cli.web.view_cache import reading_in_address
from ledger import events
from ledger.clock import DAY
from ledger.game_order import BEGINNING, CLOSING
from ledger.name_matching import choose
from projections.queries.evidence import Recorded
from projections.reading import Reading
from projections.requests import Undo

ZOOMS = {"day": N_("Day"), "week": N_("Week"), "month": N_("Month"), "all": N_("All")}

_DAYS_PLOTTED = {"day": 1, "week": 7, "month": 30}
_MOST_FACTS_PLOTTED = 1_000
_CORRECTIONS_LISTED = 30


class _Step(NamedTuple):
    """Corrections that were recorded together, after the entry `known`."""

    known: int
    texts: list[str]
    recorded: str
    undo: Undo | None


blueprint = Blueprint("history", __name__)
# The GM's site has a History of its own, with the draft.
read_only_blueprint = Blueprint("read_only_history", __name__)


@read_only_blueprint.get("/history")
def show_read_only_history() -> Response:
    def view(today: Reading) -> dict[str, Any]:
        reading = reading_in_address(today)
        own = g.link.who if g.link else ""
        return history_view(read_story(reading, view_state(request.args)), own=own) | {"ledger": reading}

    return campaign_site().views.show("views/history.html", view)


@blueprint.get("/panel/charts")
def show_charts() -> Response:
    return campaign_site().views.show("panels/charts.html", _charts)


@blueprint.get("/panel/party")
def show_party() -> Response:
    return campaign_site().views.show("panels/party.html", lambda today: {"then": reading_in_address(today).status()})


@blueprint.get("/panel/earlier")
@blueprint.get("/panel/corrections")
def show_corrections() -> Response:
    return campaign_site().views.show("panels/corrections.html", _corrections)


def _charts(today: Reading) -> dict[str, Any]:
    """The charts by game time, up to the point in the address."""
    reading = reading_in_address(today)
    zoom = choose(request.args.get("zoom", "week"), {name: name for name in ZOOMS})
    start = reading.now() - _DAYS_PLOTTED[zoom] * DAY if zoom in _DAYS_PLOTTED else 0
    after = (start, CLOSING) if start > reading.start() else BEGINNING
    return {"zooms": ZOOMS, "zoom": zoom, "curves": reading.curves(after, most_facts=_MOST_FACTS_PLOTTED)}


def _corrections(today: Reading) -> dict[str, Any]:
    """The latest steps that corrected something, each by the last entry before it."""
    info = today.info()
    steps: dict[int, list[Recorded]] = {}
    for each in today.latest_corrections(_CORRECTIONS_LISTED):
        steps.setdefault((each.entry.batch or each.entry.number) - 1, []).insert(0, each)

    def text(made: Recorded) -> str:
        event = made.event
        if not isinstance(event, events.Correction):
            return f"{_('Added')} — {entry_text(event, info)} ({moment(event.at, info)})"
        target = today.entry(event.targets[0]).event
        what = listed([entry_text(event.fact if isinstance(event, events.Amend) else target, info)], len(event.targets))
        if isinstance(event, events.Amend):
            what += f". {_('First recorded as:')} {entry_text(today.show(event.targets[0]).recorded.event, info)}"
        return f"{correction_label(event, target, info)} — {what} ({moment(target.at, info)})"

    shown = [
        _Step(known, [text(each) for each in own], recorded_text(own[0]), _taking_back(own))
        for known, own in steps.items()
        if known
    ]
    return {"state": view_state(request.args), "steps": shown}


def _taking_back(step: list[Recorded]) -> Undo | None:
    standing = tuple(each.entry.number for each in step if not each.undone)
    return Undo(standing) if standing else None
