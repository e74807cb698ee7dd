"""Choosing entries by character, kind, time, session and text."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.order import BEGINNING, CLOSING, Position
from ledger.text import caseless, choose
from projections.engine.names import PARTY, keys_named
from projections.info import CampaignInfo
from projections.queries.chronicle import Row, chronicle
from projections.queries.sessions import session_numbered
from projections.snapshots.history import History

_SEARCHED = ("note", "text", "title", "source", "force", "name", "type", "rest", "affliction", "dice")


class Filter(Struct, kw_only=True):
    """`kinds` are commands, such as `damage`. `everything` adds undone entries and corrections."""

    who: str | tuple[str, ...] = PARTY
    kinds: tuple[str, ...] = ()
    start: str | int | None = None
    end: str | int | None = None
    session: int | None = None
    grep: str = ""
    everything: bool = False


class Log(Struct):
    """`character` is the key of the one character asked about, if so. `cut` says that earlier rows were left out."""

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
    until = _bounds(history, wanted)[1]
    return until if until < min(history.until, (history.now, CLOSING)) else None


def selected(history: History, wanted: Filter, *, backwards: bool = False) -> Iterator[CorrectedEntry]:
    after, until = _bounds(history, wanted)
    kinds = {name: name for name in events.KINDS}
    chosen = (events.KINDS[choose(kind, kinds)] for typed in wanted.kinds for kind in typed.split(","))
    topics = events.topics_of(*chosen)
    who = keys_named(wanted.who, history.latest.state) or ()
    items = history.timeline.in_order(after, until, backwards=backwards, topics=topics, who=who)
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
    from projections.queries.archive import extract_lines, whole_lines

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


def _bounds(history: History, wanted: Filter) -> tuple[Position, Position]:
    after, until = BEGINNING, history.until
    if wanted.session is not None:
        session = session_numbered(history, wanted.session)
        after, until = session.after, min(until, session.until)
    if wanted.start is not None:
        after = max(after, (history.time(wanted.start) - 1, CLOSING))
    if wanted.end is not None:
        until = min(until, (history.time(wanted.end), CLOSING))
    return after, until


def _searchable(event: events.Event, info: CampaignInfo) -> str:
    fields = vars(event)
    texts = [text for key in _SEARCHED if isinstance(text := fields.get(key), str)]
    return caseless("\n".join([event.kind, *map(info.name, event.who), *texts]))
