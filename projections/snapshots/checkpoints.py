"""Keeps the read model's checkpoints and findings in step with the timeline."""

from collections.abc import Iterable
from typing import TypeVar

import msgspec

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import BEGINNING, CLOSING, END, Position
from ledger.store.checkpoint_rows import CheckpointRows
from ledger.store.entries import damaged_entry
from ledger.store.read_model import DamagedReadModel, ReadModel
from ledger.timeline import Fact, Timeline, event_of
from projections.engine.fold import Fold
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding, Step
from projections.snapshots.code_stamp import code_stamp

T = TypeVar("T")

# Small enough that a backdated entry refolds in well under a millisecond.
SPACING = 64

encoded = msgspec.msgpack.Encoder().encode


class Head(msgspec.Struct):
    """The state now, with what the next checkpoint needs to know."""

    state: State
    last: Position = BEGINNING
    since_checkpoint: int = 0
    changed_values: set[str] = set()


class Refolded(msgspec.Struct):
    steps: list[Step] = []
    old_findings: list[Finding] = []
    findings: list[Finding] = []


def decoded(stored: bytes, model: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(stored, type=model)
    except (msgspec.MsgspecError, TypeError, UnicodeDecodeError) as error:
        raise DamagedReadModel from error


def rules_adopted_by(timeline: Timeline, number: int) -> RuleSet:
    item = timeline.corrected(number or 1)
    if item is None or not isinstance(item.event, events.Adoption):
        raise DamagedReadModel
    try:
        return rule_set_of(item.event.rules)
    except msgspec.MsgspecError as error:
        raise damaged_entry(item.number) from error


def value_key(who: str, value: str) -> str:
    return f"{value} {who}"


class Projector:
    """The writing side of the read model. `fold` is the state now."""

    def __init__(self, model: ReadModel, timeline: Timeline, *, empty: bool) -> None:
        self._rows = CheckpointRows(model)
        self._timeline = timeline
        self._rules: dict[tuple[int, int], RuleSet] = {}
        self._head = Head(State()) if empty else decoded(self._rows.at(END), Head)
        # Made before any entry is added: a correction may retype the one that adopted the rules in force.
        self._fold = None if empty else self._fold_of(self._head.state)
        self._deferred: tuple[Position, Position] | None = None

    @property
    def fold(self) -> Fold:
        self._fold = self._fold or self._fold_of(self._head.state)
        return self._fold

    def comes_last(self, position: Position) -> bool:
        return position > self._head.last and position[0] >= self._head.state.now

    def append(self, fact: Fact) -> tuple[list[Step], list[Finding]]:
        """Applies a fact that `comes_last`, so that nothing needs refolding."""
        fold = self.fold
        fold.steps, fold.findings = [], []
        steps, findings = fold.steps, fold.findings
        fold.apply((fact,))
        head = self._head
        head.last = position = fact[1].position
        head.since_checkpoint += 1
        if head.since_checkpoint >= SPACING or _opens_session(fact):
            self._checkpoint(fold, position, encoded(fold.state))
        fold.settle()
        self._note_changed_values(fold)
        if findings:
            self._store(findings)
        return steps, findings

    def defer(self, position: Position) -> None:
        """Puts off the refold for one of many facts placed in the past.

        From there on, nothing stored holds until `catch_up`.
        """
        first, last = self._deferred or (position, position)
        self._deferred = min(first, position), max(last, position)

    def catch_up(self, until: Position = END) -> None:
        """Makes the checkpoints before `until` hold again."""
        if self._deferred and self._deferred[0] < until:
            first, last = self._deferred
            # The checkpoints just written say nothing of whether the change has washed out of those after them.
            self._deferred = None if until == END else (until, max(last, (until[0], CLOSING)))
            self.refold(first, last, until=until)

    def refold(self, first: Position, last: Position, watched: int = 0, until: Position = END) -> Refolded:
        """Folds again after a change to the facts from `first` to `last`. Keeps the steps of entry `watched`.

        Stops at the first old checkpoint past `last` that the new state equals: the change has washed out.
        """
        done, stored = self._rows.before(first) or (BEGINNING, encoded(State()))
        old_head, head = self._head, Head(decoded(stored, State), done)
        self._head = head
        fold = self._fold_of(head.state)
        fold.watched = watched
        result = Refolded(fold.steps)
        old = self._old_checkpoint_after(done)

        def replace_findings(until: Position) -> None:
            result.old_findings += (decoded(row, Finding) for row in self._rows.findings(done, until))
            self._rows.clear(done, until)
            self._store(fold.findings)
            result.findings += fold.findings
            fold.findings.clear()

        waiting: list[Fact] = []
        for fact in self._timeline.facts(done, until):
            waiting.append(fact)
            head.last = position = fact[1].position
            head.since_checkpoint += 1
            while old and old[0] < position:
                old = self._old_checkpoint_after(old[0])
            # Old checkpoints keep their places, since only there can the states be compared.
            meets_old = old is not None and old[0] == position
            if meets_old or head.since_checkpoint >= SPACING * (2 if old else 1) or _opens_session(fact):
                fold.apply(waiting)
                state = encoded(fold.state)
                replace_findings(position)
                self._checkpoint(fold, position, state)
                done, waiting = position, []
                if old and meets_old and position >= last and old[1] == state:
                    self._head = old_head
                    return result
        if until != END:
            self._head = old_head
            return result
        fold.apply(waiting)
        fold.settle()
        self._note_changed_values(fold)
        replace_findings(END)
        fold.watched, fold.steps = None, []
        self._fold = fold
        return result

    def save(self) -> None:
        self.catch_up()
        self._rows.put(END, encoded(self._head))

    def _old_checkpoint_after(self, position: Position) -> tuple[Position, bytes] | None:
        found = self._rows.after(position)
        return found if found and found[0] != END else None

    def _fold_of(self, state: State) -> Fold:
        key = (state.rules_entry, state.rules_digest)
        if key not in self._rules:
            self._rules[key] = rules_adopted_by(self._timeline, state.rules_entry)
        return Fold(state, self._rules[key], tracing=True)

    def _note_changed_values(self, fold: Fold) -> None:
        while fold.changed_values:
            self._head.changed_values.add(value_key(*fold.changed_values.pop()))

    def _checkpoint(self, fold: Fold, position: Position, state: bytes) -> None:
        self._note_changed_values(fold)
        self._rows.put(position, state, self._head.changed_values)
        self._head.since_checkpoint, self._head.changed_values = 0, set()

    def _store(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self._rows.put_finding((finding.at, finding.order), finding.entry, finding.problem, encoded(finding))


def _opens_session(fact: Fact) -> bool:
    """Whether a checkpoint is worth having here in any case: History shows the numbers at each session's end."""
    return type(fact[1]) is events.Session


def positions_changed(changes: Iterable[tuple[CorrectedEntry, CorrectedEntry]]) -> list[Position]:
    """The first and the last of the places where facts have come, gone or changed."""
    positions = [
        (event.at, event.order)
        for pair in changes
        for _, event, undone in pair
        if not undone and not isinstance(event, events.Correction)
    ]
    return [min(positions), max(positions)] if positions else []


def bring_up_to_date(model: ReadModel, *, rebuild: bool = False) -> None:
    """Follows the entries that the read model has not seen; all of them, if it is missing or another's."""
    followed = 0 if rebuild else model.followed(code_stamp())
    head = model.entries.head
    if head and followed == head:
        return
    if not followed:
        model.entries.check_none_lost()
        model.reset()
    if not head:
        raise damaged_entry(1)
    timeline = Timeline(model)
    projector = Projector(model, timeline, empty=not followed)
    first, last = END, BEGINNING
    for entry in model.entries.chained(followed + 1, head):
        event = event_of(entry)
        for position in [*positions_changed(timeline.add(entry, event)), event.position]:
            first, last = min(first, position), max(last, position)
    projector.refold(first, last)
    projector.save()
    model.mark_followed(code_stamp())
