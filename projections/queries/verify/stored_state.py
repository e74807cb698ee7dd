"""Compares every table of the read model with what the entries give. All of it is streamed."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal
from zlib import crc32

import msgspec

from ledger import events
from ledger.corrections import CorrectedEntry, Corrections
from ledger.game_order import BEGINNING, END, Position
from ledger.replay import replayed_facts
from ledger.store.checkpoint_rows import CheckpointRows
from ledger.store.read_model import DamagedReadModel, ReadModel
from ledger.store.read_model_inspection import DryReadModel, Row, indexes_agree, stored_rows
from ledger.store.timeline_rows import TimelineRows
from ledger.time_shifts import AllShifts
from ledger.timeline import CORRECTION_TOPICS, original_event
from projections.engine.fold import Fold
from projections.engine.rules.model import rule_set_of
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding
from projections.snapshots.checkpoints import Head, decoded, encoded, value_key

Part = Literal["timeline", "checkpoints", "head", "findings", "indexes"]

_MOST_STEPS_HELD = 1000


def misread_entries(model: ReadModel, last: int) -> Iterator[int]:
    """The entries up to `last` that the stored timeline does not hold as they and their corrections read."""
    entries, dry = model.entries, DryReadModel(model)
    named = ((n, events.DECODERS[topic](json)) for n, topic, json in entries.events_named(CORRECTION_TOPICS, last))
    shifts = AllShifts(entries.with_shifts(last))
    corrections = Corrections(((n, event) for n, event in named if isinstance(event, events.Correction)), shifts)
    singled_out = shifts.singled_out
    shifting = {row[0]: [row] for row in stored_rows(model, "shifts")}
    links: dict[int, set[Row]] = {}
    for link in stored_rows(model, "correction_links"):
        links.setdefault(link[1], set()).add(link)

    expected, rows = TimelineRows(dry), stored_rows(model, "timeline")
    row = next(rows, None)
    for entry in entries.between(1, last):
        number, event = entry.number, entry.parsed()
        item, fields = CorrectedEntry(number, event), entry.fields_of(event)
        if (
            number in corrections.of
            or type(event) is events.Spend
            or number in singled_out
            or shifts.minutes_of(number)
        ):
            item = corrections.read(number, event, lambda rest: original_event(entries, rest))
            fields = events.stored_form(item.event)
        expected.add(item, fields, entry)
        (due,) = dry.take("timeline")
        has_links = set(dry.take("correction_links")) == links.pop(number, set())
        has_shifts = dry.take("shifts") == shifting.pop(number, [])
        if not (row and _same_row(row, due) and has_links and has_shifts):
            yield number
        if row and row[0] == number:
            row = next(rows, None)
    if row or links or shifting:
        yield last + 1


def _same_row(stored: Row, due: Row) -> bool:
    if stored[:4] != due[:4] or stored[6:] != due[6:]:
        return False
    try:
        if stored[5] != crc32(stored[4], stored[0] + stored[7]):
            return False
        # The keys come in one order from a recording, and in another from a rebuild.
        return bool(msgspec.json.decode(stored[4]) == msgspec.json.decode(due[4]))
    except (msgspec.MsgspecError, ValueError, TypeError, RecursionError):
        return False


def disagreeing_parts(model: ReadModel) -> list[Part]:
    """The parts of the read model that differ from a replay.

    For a sound chain, and a read model that claims to be up to date with it.
    """
    if not indexes_agree(model):
        return ["indexes"]
    wrong: set[Part] = set()
    if next(misread_entries(model, model.entries.head), None):
        wrong.add("timeline")
    beginning = original_event(model.entries, 1)
    assert isinstance(beginning, events.New)
    fold = Fold(State(), rule_set_of(beginning.rules), tracing=True)
    checkpoints = _Checkpoints(model)
    position = BEGINNING
    for fact in replayed_facts(model.entries, model.entries.head):
        fold.apply((fact,))
        position = fact[1].at, fact[1].order
        if position == checkpoints.next_position or len(fold.steps) > _MOST_STEPS_HELD:
            checkpoints.check(position, fold)
    fold.settle()
    if not checkpoints.head_agrees(position, fold):
        wrong.add("head")
    if not checkpoints.agree or checkpoints.next_position != END:
        wrong.add("checkpoints")
    if not _findings_agree(model, fold.findings):
        wrong.add("findings")
    return sorted(wrong)


class _Checkpoints:
    """Follows a replay through the stored checkpoints, wherever the campaign's corrections have left them."""

    def __init__(self, model: ReadModel) -> None:
        self.agree = True
        self._stored = CheckpointRows(model)
        self._positions = (row[:2] for row in stored_rows(model, "checkpoints"))
        self.next_position = next(self._positions, END)
        self._noted = groupby(stored_rows(model, "changed_values"), lambda row: row[:2])
        self._next_noted = next(self._noted, None)
        self._changed: set[tuple[str, str]] = set()

    def check(self, position: Position, fold: Fold) -> None:
        self._changed.update((step.who, step.value) for step in fold.steps if step.value)
        fold.steps.clear()
        if position != self.next_position:
            return
        noted = set()
        if self._next_noted and self._next_noted[0] == position:
            noted = {value for *_, value in self._next_noted[1]}
            self._next_noted = next(self._noted, None)
        try:
            self.agree &= self._all_noted(noted) and _same_state(self._stored.at(position), fold.state)
        except DamagedReadModel:
            self.agree = False
        self._changed.clear()
        self.next_position = next(self._positions, END)

    def head_agrees(self, last: Position, fold: Fold) -> bool:
        self.check(BEGINNING, fold)
        self.agree &= self._next_noted is None
        try:
            head = decoded(self._stored.at(END), Head)
        except DamagedReadModel:
            return False
        return (
            head.last == last and self._all_noted(head.changed_values) and _same_state(encoded(head.state), fold.state)
        )

    def _all_noted(self, noted: set[str]) -> bool:
        # A value noted in vain only makes `why` look at one more stretch.
        return all(value_key(*changed) in noted for changed in self._changed)


def _same_state(stored: bytes, state: State) -> bool:
    replayed = encoded(state)
    # A whole number of rations is an integer until it has been through a checkpoint.
    return stored == replayed or decoded(stored, State) == decoded(replayed, State)


def _findings_agree(model: ReadModel, findings: list[Finding]) -> bool:
    replayed = (decoded(encoded(finding), Finding) for finding in sorted(findings, key=lambda f: (f.at, f.order)))
    try:
        return all(
            row[:4] == (due.at, due.order, due.entry, due.problem) and decoded(row[4], Finding) == due
            for row, due in zip(stored_rows(model, "findings"), replayed, strict=True)
        )
    except (DamagedReadModel, ValueError):
        return False
