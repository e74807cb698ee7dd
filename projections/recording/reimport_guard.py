"""Keeps a correction from restoring an entry whose happening has since been imported again."""

from ledger.errors import Refused
from ledger.timeline import Changes
from projections.import_origins import messages_in
from projections.recording.writer import Writer


def check_none_doubled(writer: Writer, changes: Changes) -> None:
    """Refuses changes that restore an entry whose chat message now has another entry."""
    restored = {
        message: after.number
        for before, after in changes
        if before.undone and not after.undone
        for message in messages_in(writer.history.entry(after.number).origin)
    }
    for origin, twin, _, undone, *_ in writer.timeline.rows.origins() if restored else ():
        for message in () if undone else messages_in(origin):
            if (number := restored.get(message, twin)) != twin:
                raise Refused(
                    "imported_again",
                    "Entry {number} has been imported again, as entry {twin}, and would count twice."
                    " To restore it, first undo that import.",
                    number=number,
                    twin=twin,
                )
