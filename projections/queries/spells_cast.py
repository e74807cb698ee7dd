"""The spells that each character has cast before."""

from itertools import islice

from ledger import events
from ledger.timeline import Fact
from projections.snapshots.history import History

# What has not been cast in so long is no longer prepared.
_CASTINGS_LOOKED_AT = 200


def spells_cast(history: History) -> list[Fact]:
    """The latest casting of each spell by each caster, the latest first."""
    castings = history.outline.visible(until=history.until, backwards=True, topics=events.topics_of(events.Cast))
    latest: dict[tuple[str, str], Fact] = {}
    for number, event in islice(castings, _CASTINGS_LOOKED_AT):
        if isinstance(event, events.Cast):
            latest.setdefault((event.actor, event.name), (number, event))
    return list(latest.values())
