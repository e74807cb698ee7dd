"""Folding again after an entry that changes the past, and noting in its outcome what came out differently."""

from ledger import events
from ledger.timeline import Changes
from projections import requests
from projections.engine.fold import Fold
from projections.engine.steps_and_findings import Finding, only_in
from projections.outcome import Outcome
from projections.queries.split_party_state import state_for_display
from projections.queries.state_diff import differences
from projections.queries.time_shift_summary import movement_of
from projections.recording.acceptance_checks import (
    dead_in_hindsight,
    living,
    names_shared,
    voided,
)
from projections.recording.reimport_guard import check_none_doubled
from projections.recording.writer import Writer
from projections.snapshots.checkpoints import Refolded, positions_changed
from projections.snapshots.history import History
from projections.snapshots.secret_entries import revealed_by_last

_MOST_CORRECTED_SHOWN = 20


def refold(writer: Writer, request: requests.Request, outcome: Outcome, changes: Changes, *, brief: bool) -> None:
    """Refolds from the earliest change. With `brief`, the outcome gets only what is needed to judge it."""
    event, before = outcome.event, writer.projector.fold
    is_correction = isinstance(event, events.Correction)
    positions = positions_changed([*changes, *outcome.shifted])
    if is_correction:
        check_none_doubled(writer, changes)
    else:
        positions.append(event.position)
    subject = event.targets[0] if isinstance(event, events.Amend) else outcome.entry
    result = writer.projector.refold(min(positions), max(positions), subject) if positions else Refolded()
    after = writer.projector.fold

    outcome.steps = result.steps
    outcome.findings = [finding for finding in result.findings if finding.entry == subject]
    outcome.failed_before = voided(f for f in result.old_findings if f.entry == subject)
    # A split party's spans, a wake and hit dice also go behind other entries, yet rewrite nothing.
    is_late = isinstance(event, events.Save) and event.at < before.state.now
    is_placed = request.is_placed or request.is_anchored or getattr(request, "rest", None) is not None
    outcome.hindsight = is_correction or is_late or is_placed
    outcome.deaths = dead_in_hindsight(living(before.state), after.state)
    outcome.names_shared = names_shared(before.state, after.state)
    if brief:
        return
    outcome.changed = changes
    if isinstance(event, events.Correction):
        outcome.corrected = [writer.history.corrected(number) for number in event.targets[:_MOST_CORRECTED_SHOWN]]
        outcome.revealed = revealed_by_last(writer.model, changes)
    _compare_states(writer, outcome, before, after)
    _compare_findings(outcome, result, subject)


def _compare_states(writer: Writer, outcome: Outcome, before: Fold, after: Fold) -> None:
    if outcome.hindsight and (before.state.split_at is not None or after.state.split_at is not None):
        today = writer.so_far()
        before, after = state_for_display(History(today.model, None, outcome.entry - 1)), state_for_display(today)
    outcome.differences = differences(before, before.state.now, after, after.state.now)
    outcome.now_before = before.state.now
    if outcome.shifted:
        outcome.movement = movement_of(outcome.shifted, after.state.now - before.state.now)


def _compare_findings(outcome: Outcome, result: Refolded, subject: int) -> None:
    """Notes which other entries have stopped counting, and which have started to."""
    changes = outcome.changed
    outcome.stopped = _only_in(result.findings, result.old_findings, {subject})
    gone = {item.number for _, item in changes if item.undone}
    started = _only_in(result.old_findings, result.findings, gone)
    left_out = {(new.number, key) for old, new in changes for key in old.event.who if key not in new.event.who}
    # A rest that now fails outright no longer falls back, which is no gain.
    left_out |= {(finding.entry, finding.who) for finding in result.findings if finding.void}
    # Whoever was only taken in, and is now named, is still in it.
    named = {(new.number, key, "taken_in") for _, new in changes for key in new.event.who}
    outcome.started = [f for f in started if (f.entry, f.who) not in left_out and (f.entry, f.who, f.code) not in named]


def _only_in(findings: list[Finding], others: list[Finding], except_entries: set[int]) -> list[Finding]:
    return [f for f in only_in(findings, others) if f.entry not in except_entries and f.code != "forced"]
