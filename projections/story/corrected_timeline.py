"""The one way to learn what changes to the past come to: every entry as it would read, with the times that follow."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import END, LOWEST_TYPED, Position
from projections.snapshots.history import History
from projections.story.changes import Changes, Rearrangement, Slot, Slots
from projections.story.order import shares_anyone, story_key
from projections.story.retiming import Retimed, retimed
from projections.story.start_point import state_and_entries_from

LastTypedBefore = Callable[[str, Position], CorrectedEntry | None]
"""Of the facts up to a position whose orders come before the given one, the last in the game."""


def times_after(
    history: History, changes: Changes, slots: Slots, *, returning: Collection[int] = (), until: Position = END
) -> Retimed:
    """The entries whose times follow from these changes, each with its new time.

    `returning` are entries that a move no longer holds, and that go back to where they were typed.
    """
    timeline = history.timeline
    today = {number: item for number in changes if (item := timeline.corrected(number))}
    going = [n for n, event in changes.items() if isinstance(event, events.Span) and _arrives(n, event, today, slots)]
    dice = (history.corrected(number) for number in timeline.rows.children(going) if number not in changes)
    staying_with = {item.number: item for item in dice if isinstance(item.event, events.Spend) and not item.undone}
    changes, today = changes | {n: replace(item.event) for n, item in staying_with.items()}, today | staying_with

    def last_typed_before(key: str, until: Position) -> CorrectedEntry | None:
        return timeline.rows.last_with_order_between(LOWEST_TYPED, key, until, changes.keys())

    sorted_out = rearrangement(changes, today, slots, returning, last_typed_before)
    places = [today[number].event.position for number in sorted_out.standing]
    places += (history.corrected(slot.anchor).event.position for slot in sorted_out.slots.values())
    places += (event.position for number, event in sorted_out.arriving.items() if number not in sorted_out.slots)
    if not places:
        return Retimed({}, {})
    first, number = min(places), timeline.last + 1
    if not sorted_out.arriving:
        # Amendments only keep beside their entries, so they need not be read unless one of those moves.
        found = retimed(*state_and_entries_from(history, first, until, skip_amendments=True), sorted_out, number)
        if all(was.at != first[0] or was.at == timed.at for was, timed in (found.facts | found.others).values()):
            return found
    return retimed(*state_and_entries_from(history, first, until), sorted_out, number)


def rearrangement(
    changes: Changes,
    today: dict[int, CorrectedEntry],
    slots: Slots,
    returning: Collection[int],
    last_typed_before: LastTypedBefore,
) -> Rearrangement:
    """Sorts changes by what they do, and finds a slot for each entry that goes back to where it was typed.

    `today` has those of the changed entries that exist.
    """
    standing = {number for number, item in today.items() if not item.undone}
    arriving = {n: event for n, event in changes.items() if event and _arrives(n, event, today, slots)}
    for number, event in changes.items():
        if isinstance(event, events.Spend) and event.rest in arriving:
            arriving[number] = event
    going_back = [
        (story_key(number, event), number, event)
        for number, event in arriving.items()
        if number not in slots and (number in returning or (number in today and today[number].undone))
        if not isinstance(event, events.Spend)
    ]
    slots, anchor = dict(slots), None
    for key, number, event in sorted(going_back, reverse=True):
        if key < LOWEST_TYPED:
            break
        if anchor is None or anchor.event.order > key:
            anchor = last_typed_before(key, anchor.event.position if anchor else END)
        if anchor and (not _was_backdated(event, anchor.event) or (number in returning and event.stated is None)):
            slots[number] = Slot(anchor.number, follows=event.stated is None and not event.estimated)
    return Rearrangement(changes, standing, arriving, slots, today.keys() - standing)


def _arrives(number: int, event: events.Event, today: dict[int, CorrectedEntry], slots: Slots) -> bool:
    """Whether the change puts the entry in a place where it does not stand today."""
    item = today.get(number)
    if item is None or item.undone or number in slots:
        return True
    has_other_rest = isinstance(event, events.Spend) and getattr(item.event, "rest", None) != event.rest
    return has_other_rest or item.event.order != event.order


def _was_backdated(event: events.Event, typed_before: events.Event) -> bool:
    """Whether it was given a time before that of the entry typed before it.

    Then only its time says where it belongs.
    """
    if typed_before.at <= event.at or isinstance(event, events.Save) or story_key(0, event) != event.order:
        return False
    return event.stated is not None or (bool(typed_before.who) and shares_anyone(event, typed_before))
