"""The timeline: a stretch of curves and a page of entries, around the point that the sliders choose."""

from itertools import islice
from typing import Any

from flask import request

from cli.language import N_
from cli.presentation.story import Passage, passages
from cli.web.pages import clocks_of, on_the_clocks
from ledger import events
from ledger.clock import DAY, time_text
from ledger.numbers import entry_number
from ledger.order import BEGINNING, CLOSING, Position
from ledger.text import choose
from projections.queries.curves import Curves, curves
from projections.reading import status
from projections.snapshots.history import History

ENTRIES_ON_A_PAGE = 15
ZOOMS = {"day": N_("Day"), "week": N_("Week"), "month": N_("Month"), "all": N_("All")}

_USUAL_ZOOM = "week"
_DAYS_SHOWN = {"day": 1, "week": 7, "month": 30}
_MOST_FACTS_PLOTTED = 1_000


def timeline_view(today: History) -> dict[str, Any]:
    history = on_the_clocks(today)
    clocks = clocks_of(history)
    zoom = choose(request.args.get("zoom", _USUAL_ZOOM), {name: name for name in ZOOMS})
    # The curves go on past the slider, so that they hold still while it moves.
    known = today if clocks["known"] is None else History(today.model, None, clocks["known"], players=today.players)
    if clocks["minute"] is None:
        history = known
    plotted = _plotted(known, history.now, _DAYS_SHOWN.get(zoom))

    until = history.until
    if last := request.args.get("last"):
        until = min(until, history.corrected(entry_number(last)).event.position)
    shown, older = latest_passages(history, until, ENTRIES_ON_A_PAGE)
    return {
        "status": status(history),
        "clocks": clocks,
        "query": clocks | {"zoom": None if zoom == _USUAL_ZOOM else zoom},
        "zooms": ZOOMS,
        "zoom": zoom,
        "curves": plotted,
        "cursor": round(100 * max(history.now - plotted.start, 0) / max(plotted.end - plotted.start, 1), 2),
        "passages": shown,
        "older": older,
        "typed_time": time_text(history.now),
        "earlier": _minute_before(history),
        "later": _minute_after(known, history.now, today.now),
    }


def latest_passages(history: History, until: Position, count: int) -> tuple[list[Passage], int | None]:
    """Newest first, and the entry that comes before them. A correction is told under what it corrects."""
    items = history.timeline.in_order(until=until, backwards=True)
    found = list(islice((item for item in items if not isinstance(item.event, events.Correction)), count + 1))
    return list(passages(history, reversed(found[:count])))[::-1], found[count].number if found[count:] else None


def _plotted(known: History, minute: int, days: int | None) -> Curves:
    if days is None:
        return curves(known, most_facts=_MOST_FACTS_PLOTTED)
    length = days * DAY
    end = known.now - max(known.now - minute, 0) // length * length
    after = (end - length, CLOSING) if end - length > known.beginning.at else BEGINNING
    end = max(end, known.beginning.at + length) if after == BEGINNING else end
    return curves(known, after, (end, CLOSING), most_facts=_MOST_FACTS_PLOTTED)


def _minute_before(history: History) -> int | None:
    items = history.timeline.in_order(until=(history.now - 1, CLOSING), backwards=True)
    return next((item.event.at for item in items), None)


def _minute_after(known: History, minute: int, now: int) -> int | None:
    if minute >= now:
        return None
    return min(next((item.event.at for item in known.timeline.in_order((minute, CLOSING))), now), now)
