"""The timeline: a stretch of curves and a page of entries, around the point that the sliders choose."""

from typing import Any

from flask import request

from cli.language import N_
from cli.presentation.story import Passage, passages
from cli.web.pages import on_the_clocks
from ledger.clock import DAY, time_text
from ledger.numbers import entry_number
from ledger.order import BEGINNING, CLOSING
from ledger.text import choose
from projections.queries.curves import Curves
from projections.reading import Reading

ENTRIES_ON_A_PAGE = 15
ZOOMS = {"day": N_("Day"), "week": N_("Week"), "month": N_("Month"), "all": N_("All")}

_USUAL_ZOOM = "week"
_DAYS_SHOWN = {"day": 1, "week": 7, "month": 30}
_MOST_FACTS_PLOTTED = 1_000


def timeline_view(today: Reading) -> dict[str, Any]:
    reading = on_the_clocks(today)
    now = reading.now()
    clocks = {"minute": None if reading.at is None else now, "known": reading.known_at}
    zoom = choose(request.args.get("zoom", _USUAL_ZOOM), {name: name for name in ZOOMS})
    # The curves go on past the slider, so that they hold still while it moves.
    known = reading if reading.at is None else today.seen(None, reading.known_at)
    plotted = _plotted(known, now, _DAYS_SHOWN.get(zoom))
    last = entry_number(typed) if (typed := request.args.get("last")) else None
    shown, older = latest_passages(reading, ENTRIES_ON_A_PAGE, last)
    earlier, later = reading.neighbours(now)
    end = max(known.now(), now)
    return {
        "status": reading.status(),
        "clocks": clocks,
        "query": clocks | {"zoom": None if zoom == _USUAL_ZOOM else zoom},
        "zooms": ZOOMS,
        "zoom": zoom,
        "curves": plotted,
        "cursor": round(100 * max(now - plotted.start, 0) / max(plotted.end - plotted.start, 1), 2),
        "passages": shown,
        "older": older,
        "typed_time": time_text(now),
        "end": end,
        "earlier": earlier,
        "later": min(later or end, end) if now < end else None,
    }


def latest_passages(reading: Reading, count: int, last: int | None = None) -> tuple[list[Passage], int | None]:
    """A page of entries, newest first, and the entry that comes before them."""
    rows, older = reading.latest(count, last)
    return list(passages(rows, reading.info()))[::-1], older


def _plotted(known: Reading, minute: int, days: int | None) -> Curves:
    if days is None:
        return known.curves(most_facts=_MOST_FACTS_PLOTTED)
    length = days * DAY
    end = known.now() - max(known.now() - minute, 0) // length * length
    after = (end - length, CLOSING) if end - length > known.start() else BEGINNING
    end = max(end, known.start() + length) if after == BEGINNING else end
    return known.curves(after, (end, CLOSING), most_facts=_MOST_FACTS_PLOTTED)
