"""Entries in game order, each with what it did. Streams, however long the campaign."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import BEGINNING, OPENING, Position
from projections.engine.steps_and_findings import Finding, Step
from projections.snapshots.history import History

# Past this many facts between two rows, starting again from a checkpoint is cheaper than folding on.
_LONGEST_WALK = 200


class Vitals(NamedTuple):
    """A character's main numbers."""

    hp: int
    max_hp: int
    temp_hp: int
    hd: int
    exhaustion: int


class Row(Struct, gc=False):
    """An entry with what it did. `before` and `after` are by character key: for a span, as it starts and as it ends."""

    entry: int
    event: events.Event
    undone: bool
    before: dict[str, Vitals] = {}
    after: dict[str, Vitals] = {}
    steps: list[Step] = []
    findings: list[Finding] = []


class _FoldCursor:
    """A fold, and the facts that it has yet to meet."""

    def __init__(self, history: History, position: Position, *, complete: bool) -> None:
        self.fold, start = history.checkpoint_before(BEGINNING if complete else position, tracing=True)
        self._facts = iter(()) if complete else history.timeline.facts(start)
        self._next = next(self._facts, None)

    def go_before(self, position: Position, most: int | None = None) -> bool:
        """Folds up to just before a position. Returns false if that is more than `most` facts away."""
        if self._next and self._next[1].position < position:
            self.fold.apply(islice(self._facts_before(position), most))
            if self._next and self._next[1].position < position:
                return False
        if position[0] >= self.fold.next_due:
            self.fold.advance(position[0])
        return True

    def take(self, item: CorrectedEntry) -> None:
        """Applies `item`, which must be the next fact."""
        self._next = next(self._facts, None)
        self.fold.apply((item[:2],))

    def vitals(self, who: Iterable[str]) -> dict[str, Vitals]:
        characters = self.fold.state.characters
        return {key: Vitals(c.hp, c.max_hp, c.temp_hp, c.hd, c.exhaustion) for key in who if (c := characters.get(key))}

    def _facts_before(self, position: Position) -> Iterator[tuple[int, events.Event]]:
        while self._next and self._next[1].position < position:
            fact, self._next = self._next, next(self._facts, None)
            yield fact


def chronicle(history: History, items: Iterable[CorrectedEntry], *, complete: bool = False) -> Iterator[Row]:
    """A row for each item.

    `items` must be in game order. Undone entries and corrections come through with no effects.
    `complete` promises that they begin with entry 1 and skip no fact, which spares reading each one twice.
    """
    cursor: _FoldCursor | None = None
    waiting: deque[Row] = deque()
    unfinished: dict[int, Row] = {}

    def collect(cursor: _FoldCursor) -> None:
        fold = cursor.fold
        for step in fold.steps:
            if row := unfinished.get(step.entry):
                row.steps.append(step)
        for finding in fold.findings:
            if row := unfinished.get(finding.entry):
                row.findings.append(finding)
        fold.steps.clear()
        fold.findings.clear()

    def finish_spans(cursor: _FoldCursor, minute: int) -> None:
        for row in sorted(unfinished.values(), key=lambda row: row.event.end):
            if row.event.end <= minute:
                cursor.go_before(min((row.event.end, OPENING), history.until))
                collect(cursor)
                row.after = cursor.vitals(row.event.who)
                del unfinished[row.entry]

    for item in items:
        number, event, undone = item
        row = Row(number, event, undone)
        waiting.append(row)
        if not undone and not isinstance(event, events.Correction):
            position = event.position
            if cursor and unfinished:
                finish_spans(cursor, event.at)
            if cursor is None or not cursor.go_before(position, None if unfinished else _LONGEST_WALK):
                cursor = _FoldCursor(history, position, complete=complete)
                cursor.go_before(position)
            row.before = cursor.vitals(event.who)
            unfinished[number] = row
            cursor.take(item)
            collect(cursor)
            if event.end == event.at:
                row.after = cursor.vitals(event.who)
                del unfinished[number]
        while waiting and waiting[0].entry not in unfinished:
            yield waiting.popleft()
    if cursor:
        finish_spans(cursor, 2**62)
    yield from waiting
