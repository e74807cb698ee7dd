"""Choosing entries by character, kind, time, session and text."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import cache
from itertools import islice

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.game_order import BEGINNING, CLOSING, Position
from ledger.name_matching import caseless, choose
from ledger.timeline import position_of
from projections.campaign_info import CampaignInfo
from projections.engine.name_lookup import PARTY, keys_named
from projections.episodes import Episode
from projections.queries.chronicle_rows import Row, chronicle
from projections.queries.jsonl_export import extract_lines, whole_lines
from projections.queries.party_routine import with_actual_party
from projections.real_dates import date_typed, local_date
from projections.snapshots.history import History
from projections.snapshots.rest_episodes import scenes_and_rests
from projections.snapshots.split_party_scenes import Extent
from projections.snapshots.time_lookup import Reference

_SEARCHED = ("note", "text", "title", "source", "force", "name", "type", "rest", "affliction", "dice")


class Filter(Struct, kw_only=True):
    """Which entries a log or an export holds.

    `kinds` are commands, such as `damage`. `everything` adds undone entries and corrections.
    `start` and `end` are times or references, and `during` a reference or what one named.
    `recorded` is a real day: a date, a weekday, `today` or `yesterday`.
    """

    who: str | tuple[str, ...] = PARTY
    kinds: tuple[str, ...] = ()
    start: str | int | None = None
    end: str | int | None = None
    session: int | None = None
    during: Reference | Episode | None = None
    recorded: str | date | None = None
    grep: str = ""
    everything: bool = False


class Log(Struct):
    """The rows that match a filter.

    `character` is the key of the one character asked about, if so. `cut` says that earlier rows were left out.
    """

    info: CampaignInfo
    rows: list[Row]
    character: str | None
    cut: bool


def is_narrowed(history: History, wanted: Filter) -> bool:
    """Whether the filter may leave out an entry that stands."""
    names_some = keys_named(wanted.who, history.latest.state) is not None
    return names_some or replace(wanted, who=PARTY, everything=False) != Filter()


def end_of(history: History, wanted: Filter) -> Position | None:
    """Where the filter's session or time ends, if that is in the past."""
    until = _bounds(history, wanted, _extents(history, wanted))[1]
    if isinstance(wanted.during, str | int):
        until = min(history.until, history.limits(wanted.during)[1])
    return until if until < min(history.until, (history.now, CLOSING)) else None


def selected(history: History, wanted: Filter, *, backwards: bool = False) -> Iterator[CorrectedEntry]:
    extents = _extents(history, wanted)
    after, until = _bounds(history, wanted, extents)
    kinds = {name: name for name in events.KINDS}
    chosen = (events.KINDS[choose(kind, kinds)] for typed in wanted.kinds for kind in typed.split(","))
    topics = events.topics_of(*chosen)
    topics += events.topics_of(events.SpendWithoutRest) * (events.Spend.topic in topics)
    who = keys_named(wanted.who, history.latest.state) or ()
    items = history.timeline.in_order(after, until, backwards=backwards, topics=topics, who=who)

    def belongs(event: events.Event) -> bool:
        return after < event.position <= until and (not topics or event.topic in topics)

    items = with_actual_party(history, items, who, belongs, backwards=backwards)
    if history.players and (topics or who):
        items = (item for item in items if not history.is_secret(item))
    if any(each.filed or each.excluded for each in extents):
        items = (item for item in items if all(each.holds(item.number, item.event) for each in extents))
    if wanted.recorded is not None:
        numbers = _recorded_on(history, wanted.recorded)
        items = (item for item in items if item.number in numbers) if numbers else iter(())
    if not wanted.everything:
        items = (i for i in items if not i.undone and (topics or not isinstance(i.event, events.Correction)))
    if wanted.grep:
        text, info = caseless(wanted.grep), history.info
        items = (item for item in items if text in _searchable(history.shown(item).event, info))
    return items


def selected_rows(history: History, wanted: Filter, *, effects: bool = True) -> Iterator[Row]:
    items = selected(history, wanted)
    if not effects:
        return (Row(*item) for item in items)
    return chronicle(history, items, complete=not is_narrowed(history, wanted))


def archive(history: History, wanted: Filter) -> Iterator[bytes]:
    if history.at is None and not is_narrowed(history, wanted):
        return whole_lines(history)
    return extract_lines(history, selected(history, replace(wanted, everything=True)))


def log(history: History, wanted: Filter, limit: int | None) -> Log:
    """The latest `limit` entries that match, oldest first."""
    items = list(islice(selected(history, wanted, backwards=True), None if limit is None else limit + 1))
    cut = limit is not None and len(items) > limit
    keys = keys_named(wanted.who, history.latest.state) or ()
    rows = list(chronicle(history, reversed(items[:limit])))
    return Log(history.info, rows, keys[0] if len(keys) == 1 else None, cut)


def contents(history: History, wanted: Filter, limit: int | None) -> list[Episode]:
    """The latest `limit` scenes, fights and rests with a matching entry, in game order, each session before its own."""
    outline, (after, until) = history.outline, _bounds(history, wanted, _extents(history, wanted))
    every = outline.sessions(history.until)
    sessions = every[every.index_at(after) : every.index_at(until) + 1]
    sessions = [each for each in sessions if each.until > after and wanted.session in (None, each.number)]
    # A scene that is under way at either end is listed whole.
    reach = (sessions[0].after, min(sessions[-1].until, history.until)) if sessions else (after, after)
    matching = None
    if is_narrowed(history, wanted):
        items = list(selected(history, wanted))
        matching = sorted([*map(position_of, items), *(outline.splits.filed_at(*item[:2]) for item in items)])

    def holds_a_match(after: Position, until: Position) -> bool:
        return matching is None or bisect_right(matching, after) < bisect_right(matching, until)

    episodes = scenes_and_rests(outline, *reach)
    found = list(islice((each for each in episodes if holds_a_match(each.after, each.until)), limit))
    since = found[-1].after if found and len(found) == limit else BEGINNING
    headings = [
        outline.session_episode(each, history.until)
        for each in sessions
        if each.until > since and holds_a_match(each.after, each.until)
    ]
    dated = map(outline.dated, headings + found)
    return sorted(dated, key=lambda episode: (episode.session, episode.kind != "session", episode.after))


def recorded_by(history: History, typed: str | date) -> int:
    def date_of(number: int) -> str:
        return local_date(history.entry(number).recorded)

    day = date_typed(typed)
    if last := bisect_right(range(1, history.timeline.last + 1), day, key=date_of):
        return last
    raise BadInput(
        "before_the_ledger", "The ledger was begun on {first}. Give that day or a later one.", first=date_of(1)
    )


def _recorded_on(history: History, typed: str | date) -> set[int]:
    day, date_of = date_typed(typed), cache(local_date)
    entries = history.entries.between(1, history.timeline.last)
    return {entry.number for entry in entries if date_of(entry.recorded) == day}


def _extents(history: History, wanted: Filter) -> list[Extent]:
    """Those of the session and of the reference that the filter names."""
    extents = []
    if wanted.session is not None:
        extents.append(history.outline.extent_of(history.outline.session_numbered(wanted.session, history.until)))
    if wanted.during is not None:
        extents.append(history.outline.extent_of(_episode(history, wanted.during)))
    return extents


def _episode(history: History, during: Reference | Episode) -> Episode:
    return history.period(during) if isinstance(during, str | int) else during


def _bounds(history: History, wanted: Filter, extents: list[Extent]) -> tuple[Position, Position]:
    after, until = BEGINNING, history.until
    for extent in extents:
        after, until = max(after, extent.after), min(until, extent.until)
    if wanted.start is not None:
        after = max(after, history.reach(wanted.start)[0])
    if wanted.end is not None:
        until = min(until, history.reach(wanted.end)[1])
    return after, until


def _searchable(event: events.Event, info: CampaignInfo) -> str:
    fields = asdict(event)
    texts = [text for key in _SEARCHED if isinstance(text := fields.get(key), str)]
    return caseless("\n".join([event.kind, *map(info.name, event.who), *texts]))
