"""Entries that only tell the story."""

from ledger import events
from projections.engine.game import Game
from projections.engine.handlers import for_campaign


@for_campaign(events.Note, events.Session, events.Scene)
def narrate(game: Game, line: events.Note | events.Session | events.Scene) -> None:
    """No number changes."""
