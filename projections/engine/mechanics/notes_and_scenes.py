"""Entries that only tell the story."""

from ledger import events
from projections.engine.handler_registry import for_campaign
from projections.engine.mechanic_context import MechanicContext


@for_campaign(events.Note, events.Session, events.Scene)
def narrate(game: MechanicContext, line: events.Note | events.Session | events.Scene) -> None:
    """Accepts an entry that changes no number."""
