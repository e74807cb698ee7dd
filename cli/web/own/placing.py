"""Where in the game's order a player's request goes, if it has had to wait: where it was sent."""

from collections.abc import Container
from typing import NamedTuple

from msgspec.structs import replace

from ledger.order import as_recorded
from projections.log import Filter
from projections.reading import Reading
from projections.requests import Request, Save, Spend, Undo


class Moment(NamedTuple):
    """A character's game time, and the last entry that the ledger held."""

    minute: int
    last: int


def moment_for(today: Reading, who: str) -> Moment:
    """In a split party, each group has its own time."""
    status = today.status()
    return Moment(next((group.now for group in status.groups if who in group.who), status.now), status.entries)


def has_place(request: Request) -> bool:
    """A save goes where it fell due, whenever it is recorded."""
    return not isinstance(request, Save | Undo)


def placed(request: Request, today: Reading, who: str, sent: Moment, sent_earlier: Container[int]) -> Request:
    """The very same request if nothing has come after it. `sent_earlier` are entries that waited ahead of it.

    It is placed by what followed it: the entry before it may be undone by now, or lie inside a rest.
    """
    if not has_place(request) or sent.minute > (now := moment_for(today, who).minute):
        return request
    position = sent.minute, as_recorded(sent.last)
    that_minute = today.selected(Filter(start=sent.minute, end=sent.minute))
    later = (each.number for each in that_minute if each.number > sent.last and each.event.position > position)
    following = next((number for number in later if number not in sent_earlier), None)
    if following is None and sent.minute == now and not (isinstance(request, Spend) and today.entries() > sent.last):
        return request
    if isinstance(request, Spend):
        wanted = Filter(who=(today.info().name(who),), kinds=("rest", "downtime"), end=sent.minute)
        rests = (each.number for each in today.selected(wanted, backwards=True) if each.event.end <= sent.minute)
        return replace(request, rest=next(rests, None))
    return replace(request, before=following) if following else replace(request, at=sent.minute)
