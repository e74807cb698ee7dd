"""The game minutes of a log's rows, in a story that the GM may have shifted since they were imported.

With no shift, each row is at the minute that its file gives.
"""

from collections import deque
from collections.abc import Iterator
from difflib import SequenceMatcher

from ledger import events, game_order
from ledger.clock import DAY
from ledger.game_order import Position
from projections import requests
from projections.imports.identity.row_matching import Pairs
from projections.imports.log_rows import TimedRow
from projections.recording.writer import Writer


class RowTimes:
    """Goes through the rows in story order, with the GM's own entries between them.

    `minutes` has each row's game minute. `carried` are the rows whose entries keep their place in the story at a new
    time, and `carried_along` the new positions of the GM's entries between those.
    """

    def __init__(
        self, writer: Writer, rows: list[TimedRow], story: list[int], standing: Pairs, *, floats: bool
    ) -> None:
        """`story` has the indices of the rows in the order in which they happened."""
        self.minutes = [row.minute for row in rows]
        self.carried: list[int] = []
        self.carried_along: dict[int, Position] = {}
        self._writer, self._rows, self._standing, self._floats = writer, rows, standing, floats
        self._rules = writer.info.rules
        # Where a log with no days begins is only a guess, so its rows are compared from the first that is known.
        self._offset = 0
        self._in_place = self._rows_in_place(story)
        if not (self._in_place or floats):
            return
        # How far time has got, by the file and in the game; and by how much the latest span has moved.
        self._file_end, self._game_end = rows[story[0]].minute, writer.state.now
        self._typed: deque[tuple[int, events.Event]] = deque()
        if self._in_place:
            self._start_from(self._in_place[0])
        self._span_shift = 0
        self._is_pushing = False
        coming = deque(self._in_place)
        for index in story:
            self._take(index, coming[0] if coming else None)
            if coming and coming[0] == index:
                coming.popleft()

    def _start_from(self, index: int) -> None:
        """The rows above the first that is in place have moved as far as it has."""
        row, entry = self._rows[index], self._standing[index]
        self._typed.extend(self._typed_after(entry.position))
        self._offset = (row.minute - entry.origin.minute) * self._floats
        shift = (entry.position[0] - entry.origin.minute - self._offset) * row.request.estimated
        self._game_end = max(self._file_end + shift, min(self._file_end, self._writer.history.beginning.at))

    def _rows_in_place(self, story: list[int]) -> list[int]:
        """Those whose entries are where the file's order wants them, and so show where the others go."""
        rows, standing = self._rows, self._standing
        placed = [
            index
            for index in story
            if (entry := standing.get(index)) and not entry.is_out_of_place and starts_at_its_minute(rows[index])
            if rows[index].request.estimated or self._has_same_time(index)
        ]
        by_position = sorted(placed, key=lambda index: standing[index].position)
        runs = SequenceMatcher(None, placed, by_position, autojunk=False).get_matching_blocks()
        return [index for start, _, size in runs for index in placed[start : start + size]]

    def _typed_after(self, position: Position) -> Iterator[tuple[int, events.Event]]:
        """The GM's entries that follow the story, and imported ones that the GM has moved."""
        moved = {entry.number for entry in self._standing.values() if entry.moved}
        imported = {number for _, number, *_ in self._writer.timeline.rows.origins()} - moved
        for number, event in self._writer.timeline.facts(position):
            if number not in imported and event.stated is None and not isinstance(event, events.Spend):
                yield number, event

    def _take(self, index: int, next_in_place: int | None) -> None:
        row, entry = self._rows[index], self._standing.get(index)
        length = game_length = row.length(self._rules)
        if entry and entry.is_out_of_place:
            game_length = 0
        elif entry and entry.corrected:
            event = self._writer.history.corrected(entry.number).event
            game_length = event.end - event.at if starts_at_its_minute(row) else 0
        if not (entry and entry.is_out_of_place):
            self._pass_typed(index, next_in_place)
        minute = self.minutes[index] = self._minute_of(index, next_in_place)
        if row.minute >= self._file_end:
            self._game_end = minute
        if length:
            self._span_shift = minute - row.minute
        self._file_end = max(self._file_end, row.minute + length)
        self._game_end = max(self._game_end, minute + game_length)
        if length and minute > row.minute and not row.request.estimated and not (entry and entry.corrected):
            self._is_pushing |= entry is None or index != next_in_place or self._has_new_length(entry.number, row)

    def _minute_of(self, index: int, next_in_place: int | None) -> int:
        row, minute = self._rows[index], self._following_on(self._rows[index])
        if next_in_place is None:
            return minute
        entry = self._standing[next_in_place]
        is_fixed = self._has_same_time(next_in_place) or entry.corrected
        if index != next_in_place:
            return min(minute, entry.position[0]) if is_fixed and not self._is_pushing else minute
        if self._is_pushing and minute > entry.position[0] and not entry.corrected:
            is_fixed = False
        elif row.minute >= self._file_end:
            self._is_pushing = False
        if not is_fixed or (self._offset and not entry.corrected):
            self.carried.append(index)
        return entry.position[0] if is_fixed else minute

    def _following_on(self, row: TimedRow) -> int:
        """The minute of a row that follows what is before it.

        An estimated time keeps its distance from what is before it. A stated one stays, if there is room.
        """
        is_inside_span = row.minute < self._file_end
        if row.request.estimated:
            return row.minute + (self._span_shift if is_inside_span else self._game_end - self._file_end)
        return max(row.minute, row.minute + self._span_shift if is_inside_span else self._game_end)

    def _pass_typed(self, index: int, next_in_place: int | None) -> None:
        """Lets time run through the GM's entries that come before this row."""
        row, entry, typed = self._rows[index], self._standing.get(index), self._typed
        until = game_order.END if next_in_place is None else self._standing[next_in_place].position
        if entry and not starts_at_its_minute(row) and self._has_same_time(index):
            until = min(until, entry.position)
        is_carried = next_in_place is not None and not self._has_same_time(next_in_place)
        shift = self._game_end - typed[0][1].at if typed and is_carried else 0
        while typed and typed[0][1].position < until and row.minute >= self._file_end:
            number, event = typed[0]
            minute = self._following_on(row)
            if index != next_in_place and not is_carried and event.at > minute:
                return
            typed.popleft()
            if shift:
                self.carried_along[number] = event.at + shift, event.order
            # One that reaches past the next row has that row inside it, and so this one too.
            comes_first = is_carried or (event.end <= until[0] and self._comes_first(number, event, row))
            if comes_first and event.end + shift > minute:
                self._file_end, self._game_end = row.minute, event.end + shift

    def _comes_first(self, number: int, span: events.Event, row: TimedRow) -> bool:
        """Whether a span that the GM typed pushes this row later.

        A span that was simply typed at the present takes no room from a row that gives its own time or day.
        """
        if self._floats or span.order != game_order.as_recorded(number):
            return True
        return row.request.estimated and span.end // DAY == self._following_on(row) // DAY

    def _has_same_time(self, index: int) -> bool:
        return self._standing[index].origin.minute + self._offset == self._rows[index].minute

    def _has_new_length(self, number: int, row: TimedRow) -> bool:
        event = self._writer.history.corrected(number).event
        return event.end - event.at < row.length(self._rules)


def starts_at_its_minute(row: TimedRow) -> bool:
    """Whether a row's entry is at the row's own time.

    The others are put where their rest ends, their camp began, their save fell due, or the rules allow.
    """
    request = row.request
    is_placed_by_others = isinstance(request, requests.Spend | requests.Wake | requests.Save)
    return not (is_placed_by_others or getattr(request, "when_ready", False))
