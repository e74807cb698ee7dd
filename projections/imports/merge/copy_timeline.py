"""Every entry as one copy of the campaign reads it, with the times that it has there."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

import msgspec

from ledger import events
from ledger.corrections import CorrectedEntry, Corrections
from ledger.entry import Entry
from ledger.time_shifts import AllShifts
from projections.imports.merge.common_entries import CopyComparison, identity
from projections.imports.merge.id_mapping import translated
from projections.story.order import story_key


class EntryVersion(NamedTuple):
    """An entry as one copy reads it.

    `placed_by` and `retyped_by` are the corrections that gave it its place and its wording; 0 if none did.
    """

    item: CorrectedEntry
    placed_by: int
    retyped_by: int


View = dict[int, EntryVersion]


class CopyTimeline(NamedTuple):
    """One copy. `own` are the entries that only it had. Of those, it has `inserted` some into the shared past."""

    view: View
    own: Collection[int]
    inserted: Collection[int]


def view_of(entries: Iterable[tuple[Entry, events.Event]]) -> View:
    """Every entry of a copy as that copy reads it, under its own numbers. Corrections are left out."""
    originals, shifts = {}, []
    for entry, event in entries:
        originals[entry.number] = event
        shifts += [(entry.number, entry.shifts)] if entry.shifts else []
    made = ((number, event) for number, event in originals.items() if isinstance(event, events.Correction))
    corrections = Corrections(made, AllShifts(shifts))
    return {
        number: EntryVersion(corrections.read(number, event, originals.get), *corrections.versions_of(number))
        for number, event in originals.items()
        if not isinstance(event, events.Correction)
    }


def sides_of(
    copies: CopyComparison,
    our_view: View,
    their_view: View,
    ours: Callable[[int], int | None],
    orders: Mapping[str, str],
    keys: Mapping[str, str],
) -> tuple[CopyTimeline, CopyTimeline]:
    """Both copies' timelines in our terms, in an order that does not depend on which of them is ours."""
    own = CopyTimeline(our_view, {entry.number for entry in copies.only_ours}, _inserted(our_view, copies.only_ours))
    other = CopyTimeline(
        _in_our_terms(their_view, ours, orders, keys),
        {ours(entry.number) or 0 for entry in copies.only_theirs} - {0},
        {ours(number) or 0 for number in _inserted(their_view, copies.only_theirs)},
    )
    # A copy that has all of the other's entries has already put them on one clock.
    ranks = [min(map(identity, each), default="~") for each in (copies.only_ours, copies.only_theirs)]
    return (own, other) if ranks[0] < ranks[1] else (other, own)


def _inserted(view: View, own: list[Entry]) -> set[int]:
    """Those that were placed or moved next to an entry which both copies have, so that later times followed."""
    numbers = {entry.number for entry in own}
    following = {entry.number for entry in own if entry.shifts is not None}
    placed = (view[number] for number in numbers if number in view and (view[number].placed_by or number) in following)
    # An order begins with the number of the entry that it was first placed beside.
    return {seen.item.number for seen in placed if int(story_key(*seen.item[:2]).removeprefix("-")[:8]) not in numbers}


def _in_our_terms(
    view: View, ours: Callable[[int], int | None], orders: Mapping[str, str], keys: Mapping[str, str]
) -> View:
    found = {}
    for seen in view.values():
        number, event, undone = seen.item
        stored = translated(events.stored_form(event), ours, lambda each: orders.get(each, each), keys, number)
        if stored and (our_number := ours(number)):
            item = CorrectedEntry(our_number, msgspec.convert(stored, type(event), strict=False), undone)
            found[our_number] = EntryVersion(item, ours(seen.placed_by) or 0, ours(seen.retyped_by) or 0)
    return found
