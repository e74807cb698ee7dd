"""A player's entry in words."""

from cli.presentation.words.entries import entry_text
from ledger import events
from projections.reading import Reading


def told(event: events.Event, today: Reading) -> str:
    """An undo says what it took back, since a player's page shows no entry numbers."""
    info = today.info()
    if not isinstance(event, events.Undo):
        return entry_text(event, info)
    undone = "; ".join(entry_text(today.entry(each).event, info) for each in event.targets)
    return f"{entry_text(event, info)}: {undone}"
