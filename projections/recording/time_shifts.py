"""The shifts that are stored with an entry which changes the past, so that later times follow the story."""

from msgspec.structs import replace

from ledger import events, limits
from ledger.clock import LAST_MINUTE
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.time_shifts import Shifts, shifts_between
from ledger.timeline import Changes, Timeline
from projections.recording.exact_undo import times_restored
from projections.requests.event_builder import EventBuilder
from projections.story.corrected_timeline import times_after


def with_shifts(draft: EventBuilder, event: events.Event) -> tuple[events.Event, Shifts | None]:
    """The event at the time that the story gives it, and how it shifts the others. None if it keeps their times."""
    timeline, number = draft.history.timeline, draft.number
    changed = timeline.changed_by(number, event)
    if draft.keeps_times:
        return event, None
    times = times_restored(timeline, event, changed)
    if times is None:
        if _only_sets_clock(event, changed):
            return event, None
        returning = [after.number for _, after in changed] if isinstance(event, events.Undo | events.Redo) else []
        retimed = times_after(draft.history, changes_made(number, event, changed), draft.slots, returning=returning)
        times = retimed.others | retimed.facts
    before, after = ({entry: pair[side] for entry, pair in times.items()} for side in (0, 1))
    if max((each.end for each in after.values()), default=0) > LAST_MINUTE:
        raise BadInput("past_last_day", "That ends after day {last}. Give an earlier time.", last=limits.LAST_DAY)

    event = _at_its_times(number, event, after)
    before.pop(number, None)
    if isinstance(event, events.Correction):
        after = {item.number: item.event for _, item in changed if not item.undone} | after
        for _, item in timeline.changed_by(number, event):
            before[item.number] = item.event
            after.setdefault(item.number, item.event)
    return event, shifts_to(timeline, before, after)


def changes_made(number: int, event: events.Event, changed: Changes) -> dict[int, events.Event | None]:
    """How the facts would read after this entry, before any shifts."""
    if not isinstance(event, events.Correction):
        return {number: event}
    facts = (pair for pair in changed if not isinstance(pair[1].event, events.Correction))
    return {new.number: None if new.undone else new.event for old, new in facts if not (old.undone and new.undone)}


def _only_sets_clock(event: events.Event, changed: Changes) -> bool:
    """Whether it takes back, or restores, a move to a time. That moved nothing else, and so neither does this."""

    def is_moved_by_clock(old: CorrectedEntry, new: CorrectedEntry) -> bool:
        is_fact = not (old.undone or new.undone or isinstance(new.event, events.Spend | events.Correction))
        return is_fact and old.event.at != new.event.at and old.event.order == new.event.order

    return isinstance(event, events.Undo | events.Redo) and any(is_moved_by_clock(*pair) for pair in changed)


def _at_its_times(number: int, event: events.Event, times: dict[int, events.Event]) -> events.Event:
    """The event with what it places at its final time, so that this needs no shift."""
    if isinstance(event, events.Move):
        places = zip(event.targets, event.places, strict=True)
        return replace(event, places=tuple(times[each].position if each in times else at for each, at in places))
    if isinstance(event, events.Amend) and event.targets[0] in times:
        fact = times[event.targets[0]]
        return replace(event, at=event.at if event.moved else fact.at, event=events.stored_form(fact))
    return times.get(number, event)


def shifts_to(timeline: Timeline, before: dict[int, events.Event], after: dict[int, events.Event]) -> Shifts:
    """The shifts from one set of times to another.

    Hit dice read as at the end of their rest, so theirs are made to agree.
    """
    rests = [n for n, event in before.items() if isinstance(event, events.Span) and after[n].end != event.end]
    for number in timeline.rows.children(rests) if rests else ():
        if number not in before and (item := timeline.corrected(number)):
            before[number] = after[number] = item.event
    for number, dice in before.items():
        if isinstance(dice, events.Spend) and dice.rest != number:
            rest = dice.rest
            after[number] = replace(
                dice,
                at=dice.at + (after[rest].end - before[rest].end if rest in before else 0),
                order=after[number].order,
            )
    return shifts_between(before, after)
