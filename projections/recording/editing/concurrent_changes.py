"""Refusing an edit that would overwrite, or repeat, what has been recorded since its text was made."""

from collections.abc import Collection, Sequence

from ledger import events
from ledger.errors import BadInput, Refused
from projections.queries.editable_story import StoryPart, line_request
from projections.recording.editing.lines import EditedLine, naming_line
from projections.snapshots.history import History


def check_no_conflict(history: History, part: StoryPart, lines: Sequence[EditedLine], moved: Collection[int]) -> None:
    """Refuses an edit that overwrites or repeats a later entry.

    Anything else that was recorded since stays as it is, and the edit is made around it.
    """
    last = history.timeline.last
    if part.known_at > last or History(history.model, known_at=part.known_at).head_hash != part.head_hash:
        raise other_campaign()
    if part.known_at == last:
        return
    since = [item for item in history.timeline.rows.numbered(part.known_at + 1, last) if not item.undone]
    corrected = {
        n: item.number for item in since if isinstance(item.event, events.Correction) for n in item.event.targets
    }
    added = {history.entry(n).typed: n for n, event, _ in since if not isinstance(event, events.Correction)}
    edited = {line.entry: line for line in lines}
    for was in part.lines:
        line, item = edited.get(was.entry), history.corrected(was.entry)
        is_touched = (line.request is not None or was.entry in moved) if line else not item.undone
        is_changed = was.entry in corrected and (item.undone or line_request(history, item) != was.request)
        if is_touched and is_changed:
            with naming_line(line or EditedLine()):
                raise Refused(
                    "edit_conflict",
                    "The campaign has changed since this text was made: #{other} corrected entry {number}, which you"
                    " changed too. Put that line back as it was, or start from a fresh text.",
                    number=was.entry,
                    other=corrected[was.entry],
                )
    for number, event, _ in since:
        owner = event.rest if isinstance(event, events.Spend) else getattr(event, "camp", None)
        if owner and owner not in edited and any(was.entry == owner for was in part.lines):
            raise Refused(
                "edit_orphans",
                "The campaign has changed since this text was made: #{other} belongs to entry {number}, whose line you"
                " deleted. Put that line back, or start from a fresh text.",
                number=owner,
                other=number,
            )
    for line in lines:
        if line.entry is None and line.request and line.request.typed and line.request.typed in added:
            with naming_line(line):
                raise Refused(
                    "edit_repeats",
                    "The campaign has changed since this text was made, and #{other} already says the same."
                    " Delete this line, or start from a fresh text.",
                    other=added[line.request.typed],
                )


def other_campaign() -> BadInput:
    return BadInput(
        "other_campaign",
        "This text was made from another campaign, or from another copy of it. Start from a fresh text.",
    )
