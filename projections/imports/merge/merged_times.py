"""The times of a merged campaign. Shifts do not add up, since each copy worked its own out without the other's.

So each copy's story is retold with the corrections that only the other had, and every entry takes its time from the
copy that it came from. Neither copy is favoured, so a merge gives the same times either way.
"""

from bisect import bisect_right

from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry, Corrections
from ledger.game_order import LOWEST_TYPED, Position
from ledger.timeline import position_of
from projections.engine.fold import Fold
from projections.engine.rules.model import rule_set_of
from projections.engine.state import State
from projections.imports.merge.copy_timeline import CopyTimeline, EntryVersion, View
from projections.snapshots.history import History
from projections.story.changes import Changes
from projections.story.corrected_timeline import rearrangement
from projections.story.retiming import retimed


def merged_times(
    history: History, first: CopyTimeline, second: CopyTimeline
) -> dict[int, tuple[events.Event, events.Event]]:
    """Each fact as the ledger has it now, and as it should be. `first` has the word on what both have alike."""
    timeline = history.timeline
    today = {item.number: item for item in timeline.in_order() if not isinstance(item.event, events.Correction)}
    later = range(min(*first.own, *second.own, timeline.last), timeline.last + 1)
    corrected = {number for by in later for number in getattr(history.corrected(by).event, "targets", ())}
    corrections = Corrections(timeline.corrections_since(today))
    merged = {number: EntryVersion(item, *corrections.versions_of(number)) for number, item in today.items()}
    news = {number: [by for by, _ in timeline.corrections_since([number]) if by in later] for number in corrected}
    told = [_retold(history, side, other, merged, news) for side, other in ((first, second), (second, first))]
    times = {}
    for number, seen in merged.items():
        is_the_seconds = number not in first.view or (
            number in second.view and first.view[number].placed_by != seen.placed_by == second.view[number].placed_by
        )
        if timed := told[is_the_seconds].get(number):
            times[number] = seen.item.event, _at_time_of(timed, seen.item.event, timed.order)
    return times


def _retold(
    history: History, side: CopyTimeline, other: CopyTimeline, merged: View, news: dict[int, list[int]]
) -> dict[int, events.Event]:
    """One copy's facts, with the times that they have once the other's corrections are made there too."""
    items: dict[int, CorrectedEntry] = {}
    changes: Changes = {}
    for number, seen in side.view.items():
        items[number] = seen.item
        unknown = [by for by in news.get(number, ()) if by not in side.own]
        if not unknown and seen.item.undone == merged[number].item.undone:
            continue
        reading = _reading(merged[number], seen, other.view.get(number))
        is_moved_in_story = reading.event.order != seen.item.event.order or reading.event.at == seen.item.event.at
        if is_moved_in_story and all(history.entry(by).shifts is not None for by in unknown):
            if not (reading.undone and seen.item.undone):
                changes[number] = None if reading.undone else replace(reading.event)
        else:
            items[number] = reading
    for number, seen in other.view.items():
        event = seen.item.event
        is_inserted = number in other.inserted or (isinstance(event, events.Spend) and event.rest in other.inserted)
        if is_inserted and number not in items and not merged[number].item.undone:
            changes[number] = _reading(merged[number], seen, None).event
    moving = {n for n, event in changes.items() if event and (n not in items or event.order != items[n].event.order)}
    changes |= {
        number: replace(event)
        for number, event, undone in items.values()
        if isinstance(event, events.Spend) and event.rest in moving and not undone and number not in changes
    }
    in_order = sorted(items.values(), key=position_of)

    def last_typed_before(key: str, until: Position) -> CorrectedEntry | None:
        earlier = map(in_order.__getitem__, range(bisect_right(in_order, until, key=position_of) - 1, -1, -1))
        standing = (item for item in earlier if not item.undone and item.number not in changes)
        return next((item for item in standing if LOWEST_TYPED < item.event.order < key), None)

    facts = {number: changes.get(number) or item.event for number, item in items.items()}
    if changes:
        existing = {number: items[number] for number in changes if number in items}
        start = Fold(State(), rule_set_of(history.beginning.rules))
        sorted_out = rearrangement(changes, existing, {}, changes.keys(), last_typed_before)
        result = retimed(start, in_order, sorted_out, history.timeline.last + 1)
        facts |= {number: timed for number, (_, timed) in (result.others | result.facts).items()}
    return facts


def _reading(merged: EntryVersion, own: EntryVersion, other: EntryVersion | None) -> CorrectedEntry:
    """The merged entry, with its place and its length from whichever copy has the same version of each."""
    versions = [own, other or own, merged]
    place = next(each.item.event for each in versions if each.placed_by == merged.placed_by)
    length = next(each.item.event for each in versions if each.retyped_by == merged.retyped_by)
    event = _at_time_of(replace(length, at=place.at), merged.item.event, place.order)
    return merged.item._replace(event=event)


def _at_time_of(timed: events.Event, event: events.Event, order: str) -> events.Event:
    if isinstance(event, events.Span) and event.has_length_from_clock:
        event = replace(event, minutes=timed.end - timed.at)
    return replace(event, at=timed.at, order=order)
