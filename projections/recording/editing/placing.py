"""Choosing the entry that a new or moved line follows, so that it lands where it would if typed in order."""

from collections.abc import Sequence
from contextlib import suppress

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from projections import requests
from projections.engine.names import PARTY, groups_of, keys_named
from projections.queries.story_part import is_wake
from projections.requests import Request
from projections.snapshots.history import History
from projections.snapshots.outline import just_after

_TAKE_TIME = (
    requests.Rest,
    requests.Downtime,
    requests.Sleep,
    requests.Awake,
    requests.Exert,
    requests.Wait,
)


def placement(
    history: History, request: Request, above: Sequence[CorrectedEntry], below: CorrectedEntry | None
) -> dict[str, int]:
    """The `after` or `before` of a request whose line comes under those `above`, and over the entry `below`.

    That is not always beside the line above it: another group may have its own time, and a rest goes on after the
    last thing that disturbs it.
    """
    keys = _waits_for(history, request, above[-1])
    own = [item for item in above if _concerns(item.event, keys)] or above
    minute = max(item.event.end for item in own)
    if (
        below
        and _concerns(below.event, keys)
        and not is_wake(below.event)
        and own[-1].event.at <= below.event.at < minute
    ):
        # The line below is inside a span that is still going on, so this one is too.
        return {"before": below.number} if own[-1].event.end > below.event.at else {"after": own[-1].number}
    ending_then = (item for item in above if item.event.end == minute)
    return {"after": max(ending_then, key=lambda item: just_after(item.event)).number}


def ends_the_story(history: History, above: Sequence[CorrectedEntry]) -> bool:
    """Whether nothing follows these entries, so that a line under them is recorded like any other command."""
    later = history.timeline.facts(max(item.event.position for item in above))
    return history.now <= max(item.event.end for item in above) and next(later, None) is None


def _waits_for(history: History, request: Request, last: CorrectedEntry) -> set[str] | None:
    """The characters whose own time the request follows. None stands for everyone's."""
    then, named = history.fold_to(just_after(last.event)).state, None
    # Groups are known only at their time, and new names only today.
    for state in (history.latest.state, then):
        with suppress(BadInput):
            named = keys_named(getattr(request, "who", PARTY), state)
    if named and isinstance(request, _TAKE_TIME):
        return set(named)
    groups = ({member.key for member in members} for members in groups_of(then).values())
    return next((group for group in groups if named and group.issuperset(named)), None)


def _concerns(event: events.Event, keys: set[str] | None) -> bool:
    return keys is None or isinstance(event, events.Split | events.Regroup) or not keys.isdisjoint(event.who)
