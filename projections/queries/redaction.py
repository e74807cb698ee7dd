"""Takes secrets out of answers. Every answer of a `Reading` passes through it.

It walks the whole answer, whatever its type, so a new query or field is covered without a word here. For the players
it takes out what is secret; for the GM it only marks that. It cannot know what a query has copied out of an event or
a state, so such a query must copy from `History.shown` and `History.as_known`.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.timeline import event_of
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, Step
from projections.queries.chart_series import Curves
from projections.queries.chronicle_rows import Row, Vitals
from projections.queries.corrected_rows import CorrectedRow
from projections.queries.evidence import Evidence, Recorded
from projections.queries.running_balances import Balance, BalanceRow
from projections.queries.status import CharacterStatus
from projections.queries.step_redaction import redacted_step
from projections.snapshots.history import History
from projections.snapshots.secret_endings import secretly_ended
from projections.snapshots.secret_entries import marked_secret

T = TypeVar("T")

# These hold nothing that needs a look.
_PLAIN = frozenset({str, bytes, int, float, bool, type(None), Vitals, Balance, Curves, CampaignInfo})
# Where a record says which entry its events are versions of.
_ENTRY_FIELDS = ("entry", "number", "row", "finding")


class Redactor:
    """Called with an answer, returns it as whoever asks may see it."""

    def __init__(self, history: History) -> None:
        self._history, self._secrets = history, history.secrets
        self._corrections: dict[int, Entry] = {}
        self._special: dict[type, Callable[[Any], Any]] = {Row: self._row, BalanceRow: self._balance_row}
        if history.players:
            self._special |= {Entry: self._entry, Step: lambda step: redacted_step(history, step)}
            self._special |= {CorrectedRow: self._revised, Evidence: self._evidence}
            self._special[Finding] = lambda finding: None if self._secrets.hides_finding(finding) else finding
        else:
            self._special[CharacterStatus] = self._marked_character

    def __call__(self, answer: T) -> T:
        shown: T = self._walk(answer, None)
        return shown

    def _walk(self, value: Any, entry: int | None) -> Any:
        """A redacted copy of any value. `entry` is the one that the enclosing record is about."""
        kind = type(value)
        if kind in _PLAIN or (kind is list and _PLAIN.issuperset(map(type, value))):
            return value
        if special := self._special.get(kind):
            return special(value)
        if kind is list:
            return [shown for each in value if (shown := self._walk(each, entry)) is not None or each is None]
        if isinstance(value, dict):
            mapping = copy(value)
            for key, each in value.items():
                mapping[key] = self._walk(each, key if type(key) is int else entry)
            return mapping
        if isinstance(value, events.Event):
            # If nothing says whose version it is, nothing says that it is public.
            is_doubtful = entry is None and self._history.players
            return self._history.shown(CorrectedEntry(entry or 0, marked_secret(value) if is_doubtful else value)).event
        if isinstance(value, Struct):
            entry = _entry_of(value) or entry
            return replace(value, **{name: self._walk(getattr(value, name), entry) for name in value.__struct_fields__})
        if isinstance(value, tuple):
            is_fact = len(value) > 1 and type(value[0]) is int and isinstance(value[1], events.Event)
            entry = value[0] if is_fact else _entry_of(value) or entry
            return getattr(kind, "_make", kind)([self._walk(each, entry) for each in value])
        return value

    def _entry(self, entry: Entry) -> Entry:
        """An entry without what was typed, which may hold a secret, or its hash, by which one could be guessed."""
        if entry.number in self._corrections:
            return self._corrections[entry.number]
        event = self._walk(event_of(entry), entry.number)
        shown = Entry(entry.number, event.topic, events.stored_form(event), entry.recorded, entry.by)
        shown.batch, shown.format, shown.shifts = entry.batch, entry.format, entry.shifts
        # One undo can name a whole import, and so come up under every row.
        if isinstance(event, events.Correction):
            self._corrections[entry.number] = shown
        return shown

    def _revised(self, revised: CorrectedRow) -> CorrectedRow:
        corrections = self._visible_corrections(revised.corrections)
        first = self._walk(revised.first, revised.row.entry) if corrections else None
        return CorrectedRow(self(revised.row), first, corrections)

    def _evidence(self, evidence: Evidence) -> Evidence:
        corrections = self._visible_corrections(evidence.corrections)
        return Evidence(evidence.info, self(evidence.recorded), self(evidence.row), corrections)

    def _visible_corrections(self, corrections: list[Recorded]) -> list[Recorded]:
        """All but the amendments that the players see as blank notes."""
        return [each for each in self(corrections) if isinstance(each.event, events.Correction)]

    @cached_property
    def _apparent_endings(self) -> dict[int, list[Step]]:
        """By entry: the steps in which the players see the end of what had already ended in secret."""
        steps: dict[int, list[Step]] = {}
        for _who, _condition, step in secretly_ended(self._history, self._secrets, self._history.until):
            if step:
                steps.setdefault(step.entry, []).append(step)
        return steps

    def _row(self, row: Row) -> Row:
        """A redacted row. For the players, a secret entry is about those whose numbers it changed, and nobody else."""
        row = replace(row, event=self._walk(row.event, row.entry))
        if self._history.players and self._secrets.exist:
            if endings := self._apparent_endings.get(row.entry):
                bearers = {step.who for step in endings}
                others = (step for step in row.steps if not (step.rule == "effect_absent" and step.who in bearers))
                row.steps = sorted([*endings, *others], key=lambda step: step.at)
            row.steps, row.findings = self(row.steps), self(row.findings)
            if row.event.secret:
                who = tuple(dict.fromkeys(step.who for step in row.steps if step.who in row.before))
                row.event = replace(row.event, who=who)
                row.before, row.after = (
                    {key: side[key] for key in who if key in side} for side in (row.before, row.after)
                )
        return row

    def _balance_row(self, row: BalanceRow) -> BalanceRow:
        """Its balances are only numbers, and a statement has a thousand of them."""
        return replace(row, event=self._walk(row.event, row.entry), findings=row.findings and self(row.findings))

    def _marked_character(self, status: CharacterStatus) -> CharacterStatus:
        key, secrets, until = status.key, self._secrets, self._history.until
        causes = [*(each.name for each in status.afflictions), *status.effects, *filter(None, [status.concentrating])]
        return replace(
            status,
            secret_names=[name for name in (status.name, *status.abilities, *causes) if secrets.hides_name(key, name)],
            secret_causes=[name for name in causes if secrets.hides_cause(key, name, until)],
        )


def _entry_of(record: object) -> int | None:
    for field in _ENTRY_FIELDS:
        if (found := getattr(record, field, None)) is not None:
            return found if isinstance(found, int) else _entry_of(found)
    return None
