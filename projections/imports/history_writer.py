"""Writing a log's facts and corrections as history: whatever the rules say, and with one refold for many."""

from typing import Any

from msgspec.structs import replace

from ledger import events, game_order
from ledger.corrections import CorrectedEntry
from ledger.game_order import Position
from projections import requests
from projections.imports.log_rows import RowLocation, TimedRow
from projections.recording.time_shifts import with_shifts
from projections.recording.transaction import Transaction
from projections.recording.writer import Writer
from projections.requests.common_fields import SharedFields
from projections.requests.event_builder import EventBuilder, Keys
from projections.snapshots.checkpoints import positions_changed

# These look at today's saves or camps, or change the names that later requests use.
_NEED_TODAY = (requests.Save, requests.Camp, requests.Wake, requests.Join, requests.Sheet)


class _PlacedDraft(EventBuilder):
    __slots__ = ("position",)
    position: Position

    def place(self, request: SharedFields, named: Keys | None, minutes: int | None) -> Position:
        return self.checked(self.position, minutes)


class HistoryWriter:
    """Appends and corrects entries without judging them.

    `first_readings` holds each entry that it has corrected, as it read before.
    """

    def __init__(self, writer: Writer, by: str) -> None:
        self._writer, self._projector, self._by = writer, writer.projector, by
        self.first_readings: dict[int, events.Event] = {}

    def drafted(self, row: TimedRow, place: str | None, replacing: CorrectedEntry | None = None) -> events.Event:
        """The event of a row. With no `place` in its minute, it comes last there."""
        writer, request = self._writer, row.request
        if row.minute >= writer.state.now or isinstance(request, _NEED_TODAY):
            self._projector.catch_up()
        number = writer.next_number
        draft = _PlacedDraft(writer.history, self._projector, number, writer.batch)
        draft.position = row.minute, place or game_order.as_recorded(number)
        if replacing:
            draft.replacing, draft.rolls = replacing, replacing.event
        if not isinstance(request, requests.Spend):
            event = replace(request, note=row.whole_note, origin="row", at=row.minute).event(draft)
            return replace(event, stated=row.stated) if row.stated is not None and event.stated == row.minute else event
        return replace(request, note=row.whole_note, logged_at=None if request.rest else row.minute).event(draft)

    def add(self, row: TimedRow, event: events.Event, typed: str, origin: str) -> None:
        """Appends a row's event, and folds it now or leaves that for later."""
        writer, projector = self._writer, self._projector
        number, is_current = writer.next_number, row.minute >= writer.state.now
        entry, event = writer.next_entry(event, row.request.by or self._by, typed, origin, row.request.recorded)
        writer.put(entry, event)
        if is_current and projector.comes_last(event.position):
            projector.append((number, event))
        else:
            projector.defer(event.position)
            if isinstance(row.request, _NEED_TODAY):
                projector.catch_up()

    def amend(self, item: CorrectedEntry, fact: events.Event, origin: str) -> None:
        """Replaces the event of an earlier entry."""
        moved = (fact.position, fact.stated) != (item.event.position, item.event.stated)
        stored = events.stored_form(fact)
        self.correct(
            events.Amend, [item.number], origin, type=fact.topic, event=stored, moved=moved, secret=fact.secret
        )
        if isinstance(fact, events.Sheet):
            self._projector.catch_up()

    def correct(self, kind: type[events.Correction], targets: list[int], origin: str, **fields: Any) -> None:
        """Appends a correction of these entries."""
        writer = self._writer
        target = writer.history.corrected(targets[0]).event
        place = game_order.beside(target.order, writer.next_number)
        event: events.Event = kind(at=target.at, order=place, targets=tuple(targets), **fields)
        shifts = None
        if kind is events.Redo:
            # Undoing the import gave its time back, so restoring it has to take that time again.
            self._projector.catch_up()
            event, shifts = with_shifts(
                EventBuilder(writer.so_far(), self._projector, writer.next_number, writer.batch), event
            )
        changes = writer.append(event, self._by, "", origin, shifts=shifts)
        for position in positions_changed(changes):
            self._projector.defer(position)
        named = set(targets) if kind is not events.Redo else set()
        for before, _after in changes:
            if before.number in named:
                self.first_readings.setdefault(before.number, before.event)


def add_as_history(transaction: Transaction, request: requests.Request, minute: int) -> None:
    """Records what happened at a minute, whatever the rules say. Many in the past, in game order, share a refold."""
    writer, row = HistoryWriter(transaction.writer, ""), TimedRow(minute, request, RowLocation("", 0))
    writer.add(row, writer.drafted(row, None), request.typed, request.origin)
