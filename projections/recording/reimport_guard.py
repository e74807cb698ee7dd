"""Keeps a correction from restoring an entry whose happening has since been imported again."""

from collections.abc import Iterator

from ledger.errors import Refused
from ledger.timeline import Changes
from projections.recording.writer import Writer


def messages_in(origin: str) -> Iterator[str]:
    """The digests of the chat messages that an entry stands for: its origin's later words, but `KEY=VALUE`."""
    return (word for word in origin.split()[1:] if "=" not in word)


def check_none_doubled(writer: Writer, changes: Changes) -> None:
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
