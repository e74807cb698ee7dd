"""A word of warning when a bare undo may have been meant to take back another undo."""

from contextlib import suppress

from cli.context import Context
from cli.language import _
from cli.lines import suggested
from cli.output import Line, filled
from cli.parsing.invocation import parse_record, read_program
from ledger import events
from ledger.errors import BadInput
from projections.command_syntax.tokenizer import split_typed_line
from projections.reading import Reading
from projections.requests import Redo, Undo

_MOST_LOOKED_AT = 20


def skipped_undo_lines(number: int, undo: events.Undo, context: Context) -> list[Line]:
    passed = context.campaign.seen().read(lambda reading: _skipped_undo(number, undo, reading))
    if passed is None:
        return []
    text = _(
        "Entry {entry} is itself an undo, so it was skipped and an earlier entry was taken back. To bring"
        " back what you have just undone, type {redo}. To bring back what the earlier undo removed, type "
        "{other}."
    )
    redo, other = (suggested(each, context.prefix) for each in (Redo(), Redo(passed)))
    return [filled(text, entry=f"#{passed}", redo=redo, other=other)]


def _skipped_undo(number: int, undo: events.Undo, reading: Reading) -> int | None:
    """An undo that named its target and is still in force, unless an earlier bare undo has passed over it already."""
    earlier = number
    for _step in range(_MOST_LOOKED_AT):
        if (earlier := earlier - 1) <= max(undo.targets):
            break
        if isinstance(event := reading.entry(earlier).event, events.Undo):
            if not _named_its_target(earlier, reading):
                earlier = max(event.targets)
            elif event.who or reading.entry(event.targets[0]).undone:
                return None if _named_its_target(number, reading) else earlier
    return None


def _named_its_target(number: int, reading: Reading) -> bool:
    """Whether an undo was typed with an entry. Only the typed line tells, whose first word may be a short form."""
    with suppress(BadInput):
        words = read_program(split_typed_line(reading.show(number).recorded.entry.typed))[1]
        request = parse_record([Undo.command, *words[1:]]).request
        return isinstance(request, Undo) and bool(request.entries)
    return False
