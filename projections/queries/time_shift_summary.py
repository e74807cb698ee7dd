"""How a change to the past has moved later entries, in a form that can be told in a sentence or two."""

from collections.abc import Iterator

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.timeline import Changes, Fact

_GO_WITH_OTHERS = (events.Correction, events.Spend, events.Save)


class TimeShiftSummary(Struct):
    """How far a change has moved later entries.

    What follows the change is `minutes` later, or earlier, as far as the entry `until`, or else to the end.
    From there on it is `minutes_after` later. `who` are those whom the moved entries name. `pushed` had a stated time
    that there is no room for, and `resized` have a new length; each is given as it was and as it is.
    """

    minutes: int
    until: Fact | None
    minutes_after: int
    who: list[str]
    pushed: Changes
    resized: Changes


def movement_of(shifted: Changes, now_moved_by: int) -> TimeShiftSummary | None:
    """Sums up the shifted entries. None if only undone entries, saves and hit dice have moved."""
    pairs = [pair for pair in shifted if not pair[1].undone and not isinstance(pair[1].event, _GO_WITH_OTHERS)]
    if not pairs:
        return None
    pairs.sort(key=lambda pair: pair[0].event.position)
    moved = [pair for pair in pairs if pair[0].event.at != pair[1].event.at] or pairs
    minutes = moved[0][1].event.at - moved[0][0].event.at
    until = next((new[:2] for old, new in moved if new.event.end - old.event.end != minutes), None)
    if until is None and now_moved_by != minutes:
        until = moved[-1][1][:2]
    if not now_moved_by:
        until = max((new for _, new in moved), key=lambda item: (item.event.end, item.event.position))[:2]
    return TimeShiftSummary(
        minutes,
        until,
        now_moved_by,
        list(dict.fromkeys(key for _, new in moved for key in new.event.who)),
        list(_pushed(moved)),
        [(old, new) for old, new in pairs if new.event.end - new.event.at != old.event.end - old.event.at],
    )


def _pushed(moved: Changes) -> Iterator[tuple[CorrectedEntry, CorrectedEntry]]:
    """The entries that the change has pushed later.

    One that is inside a rest goes along with that, which is no push.
    """
    night_ends = -1
    for old, new in moved:
        was = old.event
        if was.stated is not None and new.event.at > max(was.at, was.stated) and was.at >= night_ends:
            yield old, new
        if isinstance(was, events.Rest | events.Downtime | events.Sleep):
            night_ends = max(night_ends, was.end)
