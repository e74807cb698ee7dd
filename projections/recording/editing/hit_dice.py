"""Which rest a line of hit dice belongs to."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger import events
from ledger.corrections import CorrectedEntry


class RestAbove(NamedTuple):
    """A rest's entry, and whether no hit or other span of that character comes between it and the line."""

    entry: int | None
    is_direct: bool = False


def rest_above(key: str, upwards: Iterable[CorrectedEntry]) -> RestAbove:
    """The character's nearest rest, among the entries above a line, the nearest first."""
    is_direct = True
    for number, event, _ in upwards:
        is_for_party = isinstance(event, events.Routine) and event.party and key not in event.party
        if key in event.who or is_for_party:
            if isinstance(event, events.Rest | events.Downtime):
                return RestAbove(number, is_direct)
            is_direct = is_direct and not isinstance(event, events.Span | events.Damage)
    return RestAbove(None)
