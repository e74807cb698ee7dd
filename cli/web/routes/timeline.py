"""The timeline: a stretch of curves and a page of entries, around the point that the sliders choose."""

from typing import Any

from flask import request

from cli.language import N_
from cli.presentation.chronicle.entries import ChronicleEntry, chronicle_entries
from cli.presentation.scenes import detailed_title, episode_title, real_date_text
from cli.presentation.words.units import moment
from cli.web.view_cache import reading_in_address
from ledger.clock import DAY, time_text
from ledger.game_order import BEGINNING, CLOSING, END
from ledger.name_matching import choose
from ledger.number_parsing import entry_number, whole
from projections.engine.name_lookup import PARTY
from projections.episodes import DOWNTIME, Episode
from projections.log import Filter
from projections.queries.chart_series import Curves
from projections.queries.corrected_rows import CorrectedRow
from projections.reading import Reading

ENTRIES_ON_A_PAGE = 15
ZOOMS = {"day": N_("Day"), "week": N_("Week"), "month": N_("Month"), "all": N_("All")}
AXES = {"time": N_("By time"), "entry": N_("By entry")}

_FILTERS = ("grep", "who", "kind", "during")
_MOST_FOUND = 400
_SCENES_SUGGESTED = 10
_SCENES_LISTED = 100
_LATEST_ON_AN_AXIS = 40
_MOST_ON_AN_AXIS = 200
_USUAL_ZOOM = "week"
_DAYS_SHOWN = {"day": 1, "week": 7, "month": 30}
_MOST_FACTS_PLOTTED = 1_000


def timeline_view(today: Reading) -> dict[str, Any]:
    reading = reading_in_address(today)
    clocks = _clocks_of(reading)
    zoom = choose(request.args.get("zoom", _USUAL_ZOOM), {name: name for name in ZOOMS})
    # The curves go on past the slider, so that they hold still while it moves.
    known = reading if reading.at is None else today.seen(None, reading.known_at)
    scene = known.episode(typed) if (typed := request.args.get("during")) else None
    now, axis = reading.now(), None
    # On an axis of time, a fight is a single line.
    usual_axis = "entry" if scene and scene.kind not in ("session", "day", "rest") else "time"
    by = choose(request.args.get("by", usual_axis), {name: name for name in AXES})
    if by == "entry":
        stretch = (scene.after, scene.until) if scene else (BEGINNING, END)
        axis, plotted = reading.curves_by_entry(*stretch, _MOST_ON_AN_AXIS if scene else _LATEST_ON_AN_AXIS)
    elif scene:
        plotted = known.curves(scene.after, scene.until, most_facts=_MOST_FACTS_PLOTTED)
    else:
        plotted = _plotted(known, now, _DAYS_SHOWN.get(zoom))
    share = (
        1 if by == "entry" or now >= plotted.end else max(now - plotted.start, 0) / max(plotted.end - plotted.start, 1)
    )
    entries = entries_view(reading)
    earlier, later = reading.neighbours(now)
    end = max(known.now(), now)
    return entries | {
        "status": reading.status(),
        "clocks": clocks,
        "in_the_past": reading is not today or scene is not None,
        "query": clocks
        | {"zoom": None if zoom == _USUAL_ZOOM else zoom, "by": request.args.get("by")}
        | entries["filters"],
        "axes": AXES,
        "by": by,
        "axis": axis,
        "scene": scene,
        "zooms": ZOOMS,
        "zoom": zoom,
        "curves": plotted,
        "cursor": round(100 * share, 2),
        "typed_time": time_text(now),
        "end": end,
        "earlier": earlier,
        "later": min(later or end, end) if now < end else None,
    }


def _clocks_of(reading: Reading) -> dict[str, str | int | None]:
    """What keeps the view's own links at its point. A minute cannot stand for a place inside that minute."""
    clocks: dict[str, str | int | None] = {"minute": None, "at": None, "known": reading.known_at}
    if reading.at is not None and (request.args.get("minute") or request.args.get("at", "").strip()):
        clocks |= {"minute": reading.now()} if reading.position()[1] == CLOSING else {"at": request.args["at"]}
    return clocks


def entries_view(reading: Reading) -> dict[str, Any]:
    """The entries that the address asks for, and `older`: what to add to the address for more of them."""
    filters = {name: typed for name in _FILTERS if (typed := request.args.get(name, "").strip())}
    older: dict[str, int] = {}
    if filters:
        count = whole(request.args.get("count", ENTRIES_ON_A_PAGE), 1, _MOST_FOUND)
        wanted = Filter(
            who=(filters["who"],) if "who" in filters else PARTY,
            kinds=(filters["kind"],) if "kind" in filters else (),
            during=filters.get("during"),
            grep=filters.get("grep", ""),
        )
        log = reading.log(wanted, count)
        shown = list(chronicle_entries((CorrectedRow(row, None, []) for row in log.rows), log.info))[::-1]
        if log.cut and count < _MOST_FOUND:
            older = {"count": min(count * 3, _MOST_FOUND)}
    else:
        last = entry_number(request.args["last"]) if request.args.get("last") else None
        shown, before = latest_passages(reading, ENTRIES_ON_A_PAGE, last)
        older = {"last": before} if before else {}
    picked = episode_title(reading.episode(filters["during"])) if "during" in filters else ""
    return {"passages": shown, "older": older, "filters": filters, "picked": picked}


def contents_view(today: Reading) -> dict[str, Any]:
    """The table of contents. Each line leads back to the view that opened it, with that scene picked."""
    query = request.args.to_dict(flat=False)
    view = choose(query.pop("view", ["timeline"])[0], {name: name for name in ("timeline", "dispute")})
    for clock in ("minute", "at"):
        query.pop(clock, None)
    episodes = today.seen(None, reading_in_address(today).known_at).scenes(limit=_SCENES_LISTED)[::-1]
    info = today.info()
    lines = [(each, _reference(each), detailed_title(each, info), real_date_text(each.recorded)) for each in episodes]
    return {"view": view, "query": query, "lines": lines}


def scene_choices(reading: Reading) -> dict[str, dict[str, str]]:
    """For `before` and `after`: the entry at that end of each of the latest scenes, fights and rests, and its title."""
    episodes, info = reading.latest_scenes(_SCENES_SUGGESTED), reading.info()
    # Rests all have the same few titles, so their times tell them apart.
    titles = [
        detailed_title(each, info) + (f", {moment(each.start, info)}" if each.kind == "rest" else "")
        for each in episodes
    ]
    return {
        "before": {str(each.first): title for each, title in zip(episodes, titles, strict=True)},
        "after": {str(each.last): title for each, title in zip(episodes, titles, strict=True)},
    }


def _reference(episode: Episode) -> str:
    if episode.kind == "rest":
        return f"{DOWNTIME if episode.rests == [DOWNTIME] else 'rest'} #{episode.first}"
    return f"session {episode.session}" if episode.kind == "session" else f"{episode.first}..{episode.last}"


def latest_passages(reading: Reading, count: int, last: int | None = None) -> tuple[list[ChronicleEntry], int | None]:
    """A page of entries, newest first, and the entry that comes before them."""
    rows, older = reading.latest(count, last)
    return list(chronicle_entries(rows, reading.info()))[::-1], older


def _plotted(known: Reading, minute: int, days: int | None) -> Curves:
    if days is None:
        return known.curves(most_facts=_MOST_FACTS_PLOTTED)
    length = days * DAY
    end = known.now() - max(known.now() - minute, 0) // length * length
    after = (end - length, CLOSING) if end - length > known.start() else BEGINNING
    end = max(end, known.start() + length) if after == BEGINNING else end
    return known.curves(after, (end, CLOSING), most_facts=_MOST_FACTS_PLOTTED)
