"""Rows of the chronicle, each with the corrections made to it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ledger import events
from ledger.game_order import as_recorded
from ledger.timeline import CORRECTION_TOPICS
from projections.queries.chronicle_rows import Row, chronicle
from projections.queries.evidence import Recorded, recorded
from projections.snapshots.history import History

_ROWS_AT_ONCE = 500
_RECENT_ENTRIES = 500


class CorrectedRow(NamedTuple):
    """A row of the chronicle with its corrections.

    `first` is the event as first recorded, if it has been corrected since.
    """

    row: Row
    first: events.Event | None
    corrections: list[Recorded]


def with_corrections(history: History, rows: Iterable[Row]) -> Iterator[CorrectedRow]:
    # One undo can name a whole import, and so come up on every page.
    @lru_cache(maxsize=_ROWS_AT_ONCE)
    def correction(number: int) -> tuple[Recorded, frozenset[int]]:
        found = recorded(history, number)
        return found, frozenset(found.event.targets if isinstance(found.event, events.Correction) else ())

    timeline, rows = history.timeline, iter(rows)
    while page := list(islice(rows, _ROWS_AT_ONCE)):
        subjects = {number for row in page for number in _subjects(row)}
        by_target: dict[int, list[Recorded]] = {}
        for number in timeline.rows.corrections_of(subjects):
            if number <= timeline.last:
                made, targets = correction(number)
                for target in subjects & targets:
                    by_target.setdefault(target, []).append(made)
        for row in page:
            corrections = [made for number in _subjects(row) for made in by_target.get(number, ())]
            yield CorrectedRow(row, recorded(history, row.entry).event if corrections else None, corrections)


def latest(history: History, count: int) -> list[CorrectedRow]:
    """The latest rows, oldest first. A correction comes with what it corrects, and an undone rest without its dice."""
    items = history.timeline.in_order(until=history.until, backwards=True)
    listed = (
        item
        for item in items
        if not isinstance(item.event, events.Correction)
        if not (item.undone and isinstance(item.event, events.Spend) and history.corrected(item.event.rest).undone)
    )
    found = list(islice(listed, count))
    return list(with_corrections(history, chronicle(history, reversed(found))))


def _subjects(row: Row) -> tuple[int, ...]:
    """The entries whose corrections belong to this row. Hit dice are undone with their rest."""
    return (row.entry, row.event.rest) if row.undone and isinstance(row.event, events.Spend) else (row.entry,)


def latest_corrections(history: History, most: int) -> list[Recorded]:
    """The corrections that were recorded last, the newest first. So are recent sets, and entries put in the past."""
    timeline = history.timeline
    corrections = [n for n in timeline.rows.numbers_after(0, CORRECTION_TOPICS) if n <= timeline.last]
    recent = map(history.shown, timeline.rows.numbered(timeline.last - _RECENT_ENTRIES, timeline.last))
    placed = (
        number
        for number, event, _ in recent
        if not isinstance(event, events.Spend | events.Save) and not getattr(event, "camp", None)
        if isinstance(event, events.Set)
        or (event.order != as_recorded(number) and recorded(history, number).event.order == event.order)
    )
    return [recorded(history, number) for number in sorted({*corrections, *placed}, reverse=True)[:most]]
