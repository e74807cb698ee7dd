"""Where in the game's order a player's request goes, if it has had to wait: where it was sent."""

from collections.abc import Container
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from ledger.game_order import CLOSING, Position, as_recorded
from projections.log import Filter
from projections.reading import Reading
from projections.requests import Amend, Request, Save, Spend, Undo

# Enough to reach the start of a rest past whatever happened inside it.
_ENTRIES_LOOKED_AT = 100
# After a minute's hit dice, and before its other entries.
_FIRST_ORDER = as_recorded(0)


class SentAt(NamedTuple):
    """A character's game time, and the last entry that the ledger held."""

    minute: int
    last: int


def sent_now(today: Reading, who: str) -> SentAt:
    """The moment of a request that this character's player sends now. In a split party, each group has its own time."""
    status = today.status()
    return SentAt(next((group.now for group in status.groups if who in group.who), status.now), status.entries)


def has_place(request: Request) -> bool:
    """Whether the request's place depends on when it was sent.

    A save goes where it fell due, whenever it is recorded.
    """
    return not isinstance(request, Save | Undo | Amend)


def placed_where_sent(
    request: Request, today: Reading, who: str, sent: SentAt, sent_earlier: Container[int]
) -> Request:
    """The request, placed where it was sent; unchanged if nothing has come after it.

    It is placed by what followed it: the entry before it may be undone by now, or lie inside a rest. `sent_earlier` are
    entries that waited ahead of it.
    """
    if not has_place(request):
        return request
    position = place_today(today, who, sent)
    minute, now = position[0], sent_now(today, who).minute
    if isinstance(request, Spend) and today.entries() > sent.last:
        return replace(request, rest=last_rest(today.seen(known_at=sent.last), who, sent.minute))
    if minute > now:
        return request
    that_minute = today.selected(Filter(start=minute, end=minute))
    later = (each.number for each in that_minute if each.number > sent.last and each.event.position > position)
    if following := next((number for number in later if number not in sent_earlier), None):
        return replace(request, before=following)
    return request if minute == now else replace(request, at=minute)


def place_today(today: Reading, who: str, sent: SentAt) -> Position:
    """Where the entries that came before a request end, now that the GM may have shifted them."""
    if today.entries() <= sent.last:
        return sent.minute, CLOSING
    then = today.seen(known_at=sent.last)
    group = next((set(group.who) for group in then.status().groups if who in group.who), None)
    recorded_since = as_recorded(sent.last + 1)[:-1]
    ends = [(today.start(), _FIRST_ORDER)]
    for number, was, _ in islice(then.selected(Filter(end=sent.minute), backwards=True), _ENTRIES_LOOKED_AT):
        _, event, undone = today.entry(number)
        is_theirs = group is None or not was.who or not group.isdisjoint(was.who)
        if is_theirs and was.end <= sent.minute and event.order < recorded_since:
            is_instant = undone or event.end == event.at
            ends.append((event.at, max(event.order, _FIRST_ORDER)) if is_instant else (event.end, _FIRST_ORDER))
    return max(ends)


def last_rest(seen: Reading, who: str, minute: int) -> int | None:
    wanted = Filter(who=(seen.info().name(who),), kinds=("rest", "downtime"), end=minute)
    return next((each.number for each in seen.selected(wanted, backwards=True) if each.event.end <= minute), None)
