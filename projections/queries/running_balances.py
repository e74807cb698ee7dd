"""Every character's numbers after each of some entries, as a bank statement has a balance on each line."""

from collections.abc import Sequence
from functools import cache
from heapq import heappop, heappush
from math import inf

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import OPENING
from projections.engine.resource_names import PACT, SLOTS
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding
from projections.snapshots.history import History

_SLOT_NAMES = (*SLOTS, PACT)


class Balance(Struct, frozen=True, gc=False):
    """A character's numbers at one point. `slots` has the name of each kind of slot, and how many are left."""

    hp: int
    max_hp: int
    temp_hp: int
    form_hp: int
    hd: int
    exhaustion: int
    slots: tuple[tuple[str, int], ...]
    life: str


Balances = dict[str, Balance]
"""By character key."""


class BalanceRow(Struct, gc=False):
    """An entry, with everyone's numbers after it. One that is undone repeats those of the row before.

    `is_corrected` says that it was amended or moved.
    """

    entry: int
    event: events.Event
    undone: bool
    balances: Balances
    findings: list[Finding]
    is_corrected: bool = False


class BalanceReader:
    """Reads balances from a state, without the slots that are secret from whoever asks."""

    def __init__(self, history: History) -> None:
        hides = history.secrets.hides_name if history.players and history.secrets.exist else lambda key, name: False
        self._slot_names = cache(
            lambda key, *abilities: [name for name in _SLOT_NAMES if name in abilities and not hides(key, name)]
        )

    def __call__(self, state: State) -> Balances:
        return {
            key: Balance(
                c.hp,
                c.max_hp,
                c.temp_hp,
                c.form.hp if c.form else 0,
                c.hd,
                c.exhaustion,
                tuple([(name, c.abilities[name].left) for name in self._slot_names(key, *c.abilities)]),
                c.life,
            )
            for key, c in state.characters.items()
        }


class _Snapshot(Struct, gc=False):
    """The balances at one point of the fold. `tick` counts up as the fold goes on."""

    tick: int
    balances: Balances


def running_balances(history: History, items: Sequence[CorrectedEntry]) -> tuple[Balances, list[BalanceRow]]:
    """The balances before these entries, and a row for each. `items` are as they are shown, in the story's order.

    A rest gives what it gives as it ends, so its row comes after whatever disturbed it.
    """
    opening, snapshots, findings = _folded(history, items)
    items = _spans_at_their_ends(items)
    # Groups of a split party take turns, so the fold may already hold what someone does in a later row.
    next_ticks: list[dict[str, int]] = []
    ahead: dict[str, int] = {}
    for number, event, _ in reversed(items):
        next_ticks.append(ahead)
        if snapshot := snapshots.get(number):
            ahead = ahead | {key: min(snapshot.tick, ahead.get(key, snapshot.tick)) for key in event.who}

    rows, balances = [], opening
    ticks: dict[str, int] = {}
    for (number, event, undone), ahead in zip(items, reversed(next_ticks), strict=True):
        if snapshot := snapshots.get(number):
            balances = dict(balances)
            for key, balance in snapshot.balances.items():
                if ticks.get(key, 0) < snapshot.tick and (key in event.who or snapshot.tick < ahead.get(key, inf)):
                    balances[key], ticks[key] = balance, snapshot.tick
        rows.append(BalanceRow(number, event, undone, balances, findings.get(number, [])))
    return opening, rows


def _folded(
    history: History, items: Sequence[CorrectedEntry]
) -> tuple[Balances, dict[int, _Snapshot], dict[int, list[Finding]]]:
    """Folds through the entries. Returns the balances before them, and the snapshot and the findings of each."""
    read = BalanceReader(history)
    first = min(item.event.position for item in items)
    until = max(max(item.event.position, (item.event.end, OPENING)) for item in items)
    standing = {number: event for number, event, undone in items if not undone}
    fold, start = history.checkpoint_before(first)
    facts = list(history.timeline.facts(start, until))
    earlier = sum(event.position < first for _, event in facts)
    fold.apply(facts[:earlier])
    opening = read(fold.state)
    snapshots: dict[int, _Snapshot] = {}
    ends: list[tuple[int, int]] = []

    def finish_spans(minute: int) -> None:
        while ends and (end := ends[0][0]) <= minute:
            fold.advance(end)
            snapshot = _Snapshot(len(snapshots) + 1, read(fold.state))
            while ends and ends[0][0] == end:
                snapshots[heappop(ends)[1]] = snapshot

    for fact in facts[earlier:]:
        finish_spans(fact[1].at)
        fold.apply((fact,))
        if (shown := standing.get(fact[0])) and shown.end > shown.at:
            heappush(ends, (shown.end, fact[0]))
        elif shown:
            snapshots[fact[0]] = _Snapshot(len(snapshots) + 1, read(fold.state))
    finish_spans(until[0])
    findings: dict[int, list[Finding]] = {}
    for finding in fold.findings:
        findings.setdefault(finding.entry, []).append(finding)
    return opening, snapshots, findings


def _spans_at_their_ends(items: Sequence[CorrectedEntry]) -> list[CorrectedEntry]:
    """Moves each span to after the last entry that befalls one of its characters while it lasts."""

    def place(index: int) -> tuple[int, int]:
        span, last = items[index].event, index
        for later in range(index + 1, len(items)) if span.end > span.at and not items[index].undone else ():
            if (event := items[later].event).at >= span.end:
                break
            if not set(event.who).isdisjoint(span.who):
                last = later
        return last, -index

    return [items[index] for index in sorted(range(len(items)), key=place)]
