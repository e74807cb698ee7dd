"""Where recording would put an entry that is added or moved beside another, before later times follow."""

from typing import NamedTuple

from msgspec.structs import replace

from ledger import events
from projections import requests
from projections.requests.event_builder import EventBuilder
from projections.snapshots.checkpoints import Projector
from projections.snapshots.history import History
from projections.story.changes import Changes, Slots


class PlacedChanges(NamedTuple):
    """The changes that a request makes by itself, and where in the story its entries arrive."""

    changes: Changes
    slots: Slots
    keeps_times: bool


def added(history: History, request: requests.Request, event: events.Event, number: int) -> PlacedChanges:
    """Places a new entry as recording `request` would.

    `event` is what the request says, at any time. Raises LedgerError if it cannot go there.
    """
    draft = _draft(history, number)
    named = None if isinstance(event, events.Routine) and event.party else event.who
    position = draft.place(request, named, event.minutes if isinstance(event, events.Span) else None)
    event = replace(event, **draft.common_at(request, position, event.who))
    if isinstance(request, requests.Rest) and (request.duration or not draft.follows_story):
        event = replace(event, usual_length=False)
    return PlacedChanges({number: event}, draft.slots, draft.keeps_times)


def moved(history: History, request: requests.Move) -> PlacedChanges:
    """Places the entries of a move as recording it would. Raises LedgerError if the entries cannot go there."""
    draft = _draft(history, history.timeline.last + 1)
    move = request.event(draft)
    assert isinstance(move, events.Move)
    changed = history.timeline.changed_by(draft.number, move)
    return PlacedChanges(
        {new.number: new.event for _, new in changed if not new.undone}, draft.slots, draft.keeps_times
    )


def _draft(history: History, number: int) -> EventBuilder:
    # Placing reads only the history, so the projector need not load today's state.
    return EventBuilder(history, Projector(history.model, history.timeline, empty=True), number, None)
