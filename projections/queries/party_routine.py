"""Routine that was typed for the party, naming whoever the party has proved to be."""

from collections.abc import Callable, Collection, Iterable, Iterator
from heapq import merge

from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.timeline import position_of
from projections.engine.steps_and_findings import PARTY_CHANGES, Finding
from projections.snapshots.history import History


def with_actual_party(
    history: History,
    items: Iterable[CorrectedEntry],
    who: Collection[str],
    belongs: Callable[[events.Event], bool],
    *,
    backwards: bool,
) -> Iterator[CorrectedEntry]:
    """Adds to `items`, which name `who`, each entry for the party that has taken them in, if it `belongs`."""
    changes: dict[int, list[Finding]] = {}
    for finding in history.findings(*PARTY_CHANGES):
        changes.setdefault(finding.entry, []).append(finding)
    if not changes:
        return iter(items)
    taken_in = (history.corrected(number) for number, found in changes.items() if any(f.who in who for f in found))
    added = [item for item in taken_in if belongs(item.event) and set(who).isdisjoint(item.event.who)]
    merged = merge(items, sorted(added, key=position_of, reverse=backwards), key=position_of, reverse=backwards)
    actual = (
        with_actual_participants(item, changes[item.number]) if item.number in changes else item for item in merged
    )
    return (item for item in actual if not who or not set(who).isdisjoint(item.event.who))


def with_actual_participants(item: CorrectedEntry, changes: list[Finding]) -> CorrectedEntry:
    """The entry, naming those who really took part. `changes` are its findings about who the party was."""
    left_out = {finding.who for finding in changes if finding.code == "left_out"}
    taken_in = [finding.who for finding in changes if finding.code == "taken_in"]
    if not changes:
        return item
    update = {
        field: tuple(key for key in (*getattr(item.event, field), *taken_in) if key not in left_out)
        for field in ("who", "party")
    }
    # With nobody left, the findings say more than an entry that names nobody would.
    return item._replace(event=replace(item.event, **update)) if update["who"] else item
