"""The entries above and below a line of an edited story, which give the line its place and its time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ledger import events
from ledger.corrections import CorrectedEntry
from projections.queries.editable_story import StoryPart
from projections.recording.editing.anchor_choice import placement
from projections.recording.editing.lines import EditedLine
from projections.requests import Request
from projections.snapshots.history import History
from projections.story.order import in_story_order

# How far up a line looks for the entry that it follows.
_LINES_LOOKED_AT = 200


class LineNeighbours:
    """Looks around a line, by its index. The editor replaces `history` after each entry that it records."""

    def __init__(self, history: History, part: StoryPart, lines: list[EditedLine]) -> None:
        self.history, self._lines = history, lines
        self._lead_in = _lead_in(history, part)

    def placement(self, request: Request, index: int, below: Iterable[int | None] | None = None) -> dict[str, int]:
        following = self.standing((line.entry for line in self._lines[index + 1 :]) if below is None else below)
        next_entry = next((item for item in following if not isinstance(item.event, events.Spend)), None)
        if next_entry and not any(self.standing(line.entry for line in self._lines[:index])):
            return {"before": next_entry.number}
        return placement(request, self.above(index), next_entry)

    def time(self, typed: str | int, above: list[CorrectedEntry]) -> str | int:
        """A bare 14:05 is read by the clock of the lines above, and not by today's."""
        if self.history.stands_for_time(typed):
            return typed
        return self.history.by_the_clock(typed, max(item.event.end for item in above))

    def above(self, index: int) -> list[CorrectedEntry]:
        """The entries that a line can follow, in the order of their lines."""
        upwards = (item for item in self.upwards(index) if not isinstance(item.event, events.Spend))
        return list(islice(upwards, _LINES_LOOKED_AT))[::-1]

    def upwards(self, index: int) -> Iterator[CorrectedEntry]:
        return self.standing(chain((line.entry for line in reversed(self._lines[:index])), self._lead_in))

    def standing(self, numbers: Iterable[int | None]) -> Iterator[CorrectedEntry]:
        """Those of these entries that stand, as they read at this point of the edit."""
        return (item for item in map(self.history.corrected, filter(None, numbers)) if not item.undone)


def _lead_in(history: History, part: StoryPart) -> list[int]:
    """The entries before a part, the nearest first, but for any rest that the part is inside."""
    own = {line.entry for line in part.lines}
    start = min(history.corrected(number).event.position for number in own)
    earlier = (
        CorrectedEntry(number, event)
        for number, event, undone in history.timeline.in_order(until=start, backwards=True)
        if not (undone or number in own or isinstance(event, events.Correction) or event.end > start[0])
    )
    return [item.number for item in in_story_order(list(islice(earlier, _LINES_LOOKED_AT))[::-1])][::-1]
