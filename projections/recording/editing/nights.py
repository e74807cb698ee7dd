"""Finished nights in an edited story. Each has two lines, its camp and its wake, which are changed together."""

from collections.abc import Container, Mapping

from ledger import events
from projections import requests
from projections.queries.editable_story import is_wake, wake_of
from projections.recording.editing.amendments import (
    night_of,
)
from projections.requests import Request
from projections.snapshots.history import History


def is_camp_or_wake(event: events.Event) -> bool:
    return isinstance(event, events.Camp) or is_wake(event)


def camp_and_wake(history: History, number: int, among: Container[int]) -> tuple[int, int] | None:
    """The two entries of the finished night that this one begins or ends, if the other is `among` these."""
    item = history.corrected(number)
    if isinstance(item.event, events.Rest) and item.event.camp and item.event.camp in among:
        return item.event.camp, number
    wake = wake_of(history, item)
    return (number, wake.number) if wake and wake.number in among else None


def night_request(history: History, night: tuple[int, int], by_entry: Mapping[int, Request]) -> Request:
    """The one rest that the requests of a night's camp and wake come to."""
    camp, wake = (by_entry[number] for number in night)
    assert isinstance(camp, requests.Camp) and isinstance(wake, requests.Wake)
    if wake.at is None:
        return night_of(camp, wake, wake.duration)
    start = history.corrected(night[0]).event.at
    return night_of(camp, wake, history.by_the_clock(wake.at, start, ahead=True) - start)
