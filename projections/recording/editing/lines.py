"""The lines of an edited story, and the checks that they must pass before anything is tried."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.errors import BadInput, LedgerError
from projections import requests
from projections.queries.editable_story import MOST_LINES, StoryPart, is_wake, too_many_lines
from projections.requests import Request
from projections.requests.undo_redo import Correction


class EditedLine(Struct):
    """An `entry` that stays as it is, an `entry` retyped as `request`, or a `request` for a new entry.

    `reveal` makes a secret entry public. `line` is what an error calls it; by default, its place among the lines.
    """

    entry: int | None = None
    request: Request | None = None
    reveal: bool = False
    line: int = 0


@contextmanager
def naming_line(line: EditedLine) -> Iterator[None]:
    """Marks any error that is raised inside as being about this line."""
    try:
        yield
    except LedgerError as error:
        error.line = error.line or line.line
        raise


def checked_lines(part: StoryPart, given: Sequence[EditedLine]) -> list[EditedLine]:
    """The lines, each with its `line`, and with a `request` only if it is new or differs from the part's."""
    if len(given) > 2 * MOST_LINES:
        raise too_many_lines()
    known = {line.entry: line for line in part.lines}
    lines: list[EditedLine] = []
    seen: dict[int, int] = {}
    for index, each in enumerate(given, 1):
        line = replace(each, line=each.line or index)
        with naming_line(line):
            if line.entry is not None:
                _check_number(line.entry, seen, is_in_part=line.entry in known)
                seen[line.entry] = line.line
                was = known[line.entry].request
                if line.reveal:
                    line.request = replace(line.request or was, secret=False)
                elif line.request and replace(line.request, typed="") == was:
                    line.request = None
            if line.request:
                _check_request(line.request, known[line.entry].request if line.entry else None)
        if line.entry is not None or line.request:
            lines.append(line)
    if 1 in known and not (lines and lines[0].entry == 1):
        error = _first_entry()
        error.line = seen.get(1)
        raise error
    _number_retyped_wakes(part, lines)
    return lines


def _check_number(number: int, seen: dict[int, int], *, is_in_part: bool) -> None:
    if number in seen:
        raise BadInput(
            "number_twice",
            "Entry {number} is on line {other} too. To add another like it, take the number off one of them.",
            number=number,
            other=seen[number],
        )
    if not is_in_part:
        raise BadInput(
            "number_outside",
            "Entry {number} is not in this part of the story. For a new entry, take the number off.",
            number=number,
        )


def _check_request(request: Request, was: Request | None) -> None:
    if isinstance(request, requests.New):
        raise _first_entry()
    if isinstance(request, Correction):
        raise BadInput(
            "correction_in_story",
            "The text tells what happened, so {command} has no place in it. Change, move or delete the line itself.",
            command=request.command,
        )
    if request.is_anchored or (request.meanwhile and not (was and was.meanwhile)):
        raise BadInput(
            "placed_line",
            "The order of the lines decides where an entry goes. Move the line, and leave out {field.after}, "
            "{field.before} and {field.meanwhile}.",
        )


def _first_entry() -> BadInput:
    return BadInput("first_line", "Entry 1 begins the campaign. Keep its line first, just as it was.")


def _number_retyped_wakes(part: StoryPart, lines: list[EditedLine]) -> None:
    """Takes a new `wake` for the deleted one of the camp above it, and refuses a wake that has no camp above it."""
    camp_of = {line.entry: getattr(line.event, "camp", None) for line in part.lines if is_wake(line.event)}
    kept = {line.entry for line in lines}
    deleted = {camp: wake for wake, camp in camp_of.items() if wake not in kept}
    camps = {line.entry for line in part.lines if isinstance(line.event, events.Camp)}
    open_camps: list[int | None] = []
    for line in lines:
        if isinstance(line.request, requests.Camp) or (line.entry in camps and not line.request):
            open_camps.append(line.entry)
        elif line.entry is None and isinstance(line.request, requests.Wake) and open_camps:
            line.entry = deleted.pop(open_camps.pop(), None)
        elif line.entry in camp_of and (line.request is None or isinstance(line.request, requests.Wake)):
            own = camp_of[line.entry]
            if own not in open_camps and (own in kept or None not in open_camps):
                with naming_line(line):
                    raise BadInput("wake_without_camp", "This wake has no camp above it. Keep both, or delete both.")
            open_camps.remove(own if own in open_camps else None)
