"""Appending what only the other copy has, in our terms."""

from collections.abc import Sequence
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from ledger import events, game_order
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.jsonl_archive import read_archive
from ledger.name_matching import caseless
from ledger.time_shifts import Shifts
from ledger.timeline import Changes, event_of
from projections.imports.jsonl_restore import check_adoption
from projections.imports.merge.common_entries import CopyComparison, identity
from projections.imports.merge.conflicts import (
    SETTLED,
    Conflict,
    conflicts_between,
    decide,
    secrets_at_stake,
    settlements,
)
from projections.imports.merge.copy_timeline import CopyTimeline, sides_of, view_of
from projections.imports.merge.entry_order import our_orders
from projections.imports.merge.id_mapping import Stored, translated, translated_shifts
from projections.imports.merge.merged_times import merged_times
from projections.recording.acceptance_checks import dead_in_hindsight, living
from projections.recording.time_shifts import shifts_to
from projections.recording.writer import Writer
from projections.snapshots.checkpoints import positions_changed
from projections.snapshots.secret_entries import marked_secret


class MergeResult(Struct):
    """What a merge has added, and the conflicts that it found.

    `added` are their entries under our numbers, each with its author. `only_here` counts those that they lack.
    """

    added: list[tuple[CorrectedEntry, str]]
    only_here: int
    conflicts: list[Conflict]
    deaths: list[str]
    # The entries that were secret here, and that the other copy has shown to the players.
    revealed: list[int]


def merge(writer: Writer, archive: BinaryIO, keep: Sequence[str], by: str) -> MergeResult:
    """Appends the entries that only another copy has, whatever the rules say, and settles conflicts as `keep` says.

    The side that loses a conflict is taken back by a correction, which settles it for every later merge too.
    """
    writer.projector.catch_up()
    alive, history = living(writer.state), writer.history
    archive.seek(0)
    copies = CopyComparison(
        writer.entries.chained(1, writer.entries.head), (entry for entry, _ in read_archive(archive))
    )
    added, changed, sides = _append(writer, copies, archive)
    _retime(writer, added, sides, by)
    conflicts = conflicts_between(writer.so_far(), copies.only_ours, added)
    decide(conflicts, keep)
    made = (each for conflict in conflicts for each in settlements(conflict, writer.next_number))
    for kind, targets, fields in {repr(each): each for each in made}.values():
        correction = kind(**_beside(writer, targets[0]), targets=targets, **fields)
        # It moves later times back only where what it takes back had moved them.
        follows = history.entry(fields.get("undo", targets[0])).shifts is not None
        _defer(writer, correction, writer.append(correction, by, "", SETTLED, shifts=Shifts() if follows else None))
    if conflicts:
        _retime(writer, added, sides, by)
    for number in dict.fromkeys(number for conflict in conflicts for number in secrets_at_stake(conflict)):
        _keep_secret(writer, number, by)
    writer.projector.catch_up()
    return MergeResult(
        [(history.corrected(entry.number), entry.by) for entry in added],
        len(copies.only_ours),
        conflicts,
        dead_in_hindsight(alive, writer.state),
        sorted({n for (n, was, _), _now in changed if was.secret and not history.corrected(n).event.secret}),
    )


def _keep_secret(writer: Writer, number: int, by: str) -> None:
    fact = writer.history.corrected(number).event
    if not fact.secret and not isinstance(fact, events.Correction):
        stored = events.stored_form(marked_secret(fact))
        amendment = events.Amend(
            **_beside(writer, number), targets=(number,), type=fact.topic, event=stored, secret=True
        )
        _defer(writer, amendment, writer.append(amendment, by, "", SETTLED))


def _retime(writer: Writer, added: list[Entry], sides: tuple[CopyTimeline, CopyTimeline] | None, by: str) -> None:
    """Brings the two copies' entries onto one clock, if either has made a correction that later times follow."""
    if sides:
        times = merged_times(writer.history, *sides)
        before, after = ({number: pair[side] for number, pair in times.items()} for side in (0, 1))
        if shifts := shifts_to(writer.timeline, before, after):
            event = events.Retime(**_beside(writer, added[0].number), targets=(added[0].number,))
            _defer(writer, event, writer.append(event, by, "", SETTLED, shifts=shifts))
    writer.projector.catch_up()


def _append(
    writer: Writer, copies: CopyComparison, archive: BinaryIO
) -> tuple[list[Entry], Changes, tuple[CopyTimeline, CopyTimeline] | None]:
    numbers, keys = dict(copies.numbers), _our_keys(writer, copies)

    def ours(number: int) -> int | None:
        return number if number <= copies.fork else numbers.get(number)

    # Places depend on the numbers, so those are given out first.
    coming: dict[int, int] = {}
    for entry in copies.only_theirs:
        coming[entry.number] = numbers[entry.number] = writer.next_number + len(coming)
        if translated(entry.event, ours, str, {}, entry.number) is None:
            del coming[entry.number], numbers[entry.number]
    orders = our_orders(copies, coming, writer.next_number)

    sides = None
    if coming and any(entry.shifts is not None for entry in (*copies.ours.values(), *copies.theirs.values())):
        archive.seek(0)
        our_view = view_of((entry, event_of(entry)) for entry in writer.entries.between(1, writer.entries.head))
        sides = sides_of(copies, our_view, view_of(read_archive(archive)), ours, orders, keys)

    added: list[Entry] = []
    changed: Changes = []
    for theirs in (copies.theirs[number] for number in coming):
        stored = translated(theirs.current_fields(), ours, orders.__getitem__, keys, theirs.number) or {}
        if "targets" in stored:
            stored |= _beside(writer, stored["targets"][0])
        elif isinstance(rest := stored.get("rest"), int) and rest < writer.next_number:
            stored["at"] = writer.history.corrected(rest).event.end
        entry = replace(theirs, number=writer.next_number, event=stored, hash="", copy_of=identity(theirs))
        entry.shifts = translated_shifts(theirs.shifts, ours, orders.__getitem__)
        event = entry.parsed()
        check_adoption(theirs.number, event)
        _defer(writer, event, changes := writer.put(entry, event))
        added.append(entry)
        changed += changes
    return added, changed, sides


def _our_keys(writer: Writer, copies: CopyComparison) -> dict[str, str]:
    """Our keys for those who joined both copies under names that differ only in their letter case."""
    characters = writer.state.characters
    ours = {caseless(key): key for key in characters}
    theirs = {key for entry in copies.theirs.values() for key in entry.event.get("who", ())}
    return {key: ours[caseless(key)] for key in theirs if key not in characters and caseless(key) in ours}


def _beside(writer: Writer, number: int) -> Stored:
    target = writer.history.corrected(number).event
    return {"at": target.at, "order": game_order.beside(target.order, writer.next_number)}


def _defer(writer: Writer, event: events.Event, changes: Changes) -> None:
    for position in positions_changed(changes) + [event.position] * (not isinstance(event, events.Correction)):
        writer.projector.defer(position)
