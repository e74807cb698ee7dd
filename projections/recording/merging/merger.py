"""Appending what only the other copy has, in our terms."""

from collections.abc import Sequence
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from ledger import events, order
from ledger.archive import read_archive
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.text import caseless
from ledger.timeline import Changes
from projections.recording.judgement import dead_in_hindsight, living
from projections.recording.merging.conflicts import (
    SETTLED,
    Conflict,
    conflicts_between,
    decide,
    secrets_at_stake,
    settlements,
)
from projections.recording.merging.copies import Copies, identity
from projections.recording.merging.places import our_orders
from projections.recording.merging.references import Stored, translated
from projections.recording.restoring import check_adoption
from projections.recording.writer import Writer
from projections.snapshots.checkpoints import positions_changed
from projections.snapshots.secrecy import marked


class Merged(Struct):
    """`added` are their entries under our numbers, each with its author. `only_here` counts those that they lack."""

    added: list[tuple[CorrectedEntry, str]]
    only_here: int
    conflicts: list[Conflict]
    deaths: list[str]
    # The entries that were secret here, and that the other copy has shown to the players.
    revealed: list[int]


def merge(writer: Writer, archive: BinaryIO, keep: Sequence[str], by: str) -> Merged:
    """The side that loses a conflict is taken back by a correction, which settles it for every later merge too."""
    writer.projector.catch_up()
    alive, history = living(writer.state), writer.history
    archive.seek(0)
    copies = Copies(writer.entries.chained(1, writer.entries.head), (entry for entry, _ in read_archive(archive)))
    added, changed = _append(writer, copies)
    writer.projector.catch_up()
    conflicts = conflicts_between(history, copies.only_ours, added)
    decide(conflicts, keep)
    made = (each for conflict in conflicts for each in settlements(conflict, writer.next_number))
    for kind, targets, fields in {repr(each): each for each in made}.values():
        correction = kind(**_beside(writer, targets[0]), targets=targets, **fields)
        _defer(writer, correction, writer.append(correction, by, "", SETTLED))
    for number in dict.fromkeys(number for conflict in conflicts for number in secrets_at_stake(conflict)):
        _keep_secret(writer, number, by)
    writer.projector.catch_up()
    return Merged(
        [(history.corrected(entry.number), entry.by) for entry in added],
        len(copies.only_ours),
        conflicts,
        dead_in_hindsight(alive, writer.state),
        sorted({n for (n, was, _), _now in changed if was.secret and not history.corrected(n).event.secret}),
    )


def _keep_secret(writer: Writer, number: int, by: str) -> None:
    fact = writer.history.corrected(number).event
    if not fact.secret and not isinstance(fact, events.Correction):
        stored = events.stored_form(marked(fact))
        amendment = events.Amend(
            **_beside(writer, number), targets=(number,), type=fact.topic, event=stored, secret=True
        )
        _defer(writer, amendment, writer.append(amendment, by, "", SETTLED))


def _append(writer: Writer, copies: Copies) -> tuple[list[Entry], Changes]:
    numbers, keys = dict(copies.numbers), _our_keys(writer, copies)

    def ours(number: int) -> int | None:
        return number if number <= copies.fork else numbers.get(number)

    # Places depend on the numbers, so those are given out first.
    coming: dict[int, int] = {}
    for entry in copies.only_theirs:
        coming[entry.number] = numbers[entry.number] = writer.next_number + len(coming)
        if translated(entry.event, ours, str, {}) is None:
            del coming[entry.number], numbers[entry.number]
    orders = our_orders(copies, coming, writer.next_number)

    added: list[Entry] = []
    changed: Changes = []
    for theirs in (copies.theirs[number] for number in coming):
        stored = translated(theirs.event, ours, orders.__getitem__, keys) or {}
        if "targets" in stored:
            stored |= _beside(writer, stored["targets"][0])
        elif isinstance(rest := stored.get("rest"), int) and rest < writer.next_number:
            stored["at"] = writer.history.corrected(rest).event.end
        entry = replace(theirs, number=writer.next_number, event=stored, hash="", copy_of=identity(theirs))
        event = entry.parsed()
        check_adoption(theirs.number, event)
        _defer(writer, event, changes := writer.put(entry, event))
        added.append(entry)
        changed += changes
    return added, changed


def _our_keys(writer: Writer, copies: Copies) -> dict[str, str]:
    """For a character who joined both copies, under names that differ only in their letter case."""
    characters = writer.state.characters
    ours = {caseless(key): key for key in characters}
    theirs = {key for entry in copies.theirs.values() for key in entry.event.get("who", ())}
    return {key: ours[caseless(key)] for key in theirs if key not in characters and caseless(key) in ours}


def _beside(writer: Writer, number: int) -> Stored:
    target = writer.history.corrected(number).event
    return {"at": target.at, "order": order.beside(target.order, writer.next_number)}


def _defer(writer: Writer, event: events.Event, changes: Changes) -> None:
    for position in positions_changed(changes) if isinstance(event, events.Correction) else [event.position]:
        writer.projector.defer(position)
