"""Choosing the entry that a new or moved line goes beside, so that it lands where it would if typed in order."""

from collections.abc import Sequence

from ledger import events
from ledger.corrections import CorrectedEntry
from projections import requests
from projections.queries.editable_story import is_wake
from projections.requests import Request
from projections.snapshots.history import History
from projections.story.order import shares_anyone

_TAKE_TIME = (requests.Rest, requests.Downtime, requests.Sleep, requests.Awake, requests.Exert, requests.Wait)


def placement(request: Request, above: Sequence[CorrectedEntry], below: CorrectedEntry | None) -> dict[str, int]:
    """The `after` or `before` of a request whose line comes under those `above`, and over the entry `below`.

    It is after the line above, except around entries that were given a time inside a span, such as an ambush in a
    rest: a line over one of those is inside the span too, and a line under the last of them follows the span.
    """
    last = above[-1]
    if below and not isinstance(request, _TAKE_TIME) and _span_around(below.event, above):
        return {"after": last.number} if _span_around(last.event, above[:-1]) else {"before": below.number}
    return {"after": (_span_around(last.event, above[:-1]) or last).number}


def ends_the_story(history: History, above: Sequence[CorrectedEntry], lines_below: bool) -> bool:
    """Whether nothing follows these entries, so that a line under them is recorded like any other command."""
    later = history.timeline.facts(max(item.event.position for item in above))
    is_last = not lines_below and all(isinstance(event, events.Spend | events.Save) for _, event in later)
    return is_last and history.now <= max(item.event.end for item in above)


def _span_around(event: events.Event, above: Sequence[CorrectedEntry]) -> CorrectedEntry | None:
    """The span, among the entries above, that an entry was put inside by its time."""
    if is_wake(event) or (event.stated is None and not event.estimated):
        return None
    around = (item for item in above if item.event.at <= event.at <= event.end < item.event.end)
    return max((item for item in around if shares_anyone(item.event, event)), key=lambda i: i.event.end, default=None)
