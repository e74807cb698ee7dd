"""Taking a step back at once, which restores every time exactly as it was."""

from ledger import events
from ledger.corrections import Corrections
from ledger.timeline import Changes, Timeline


def times_restored(
    timeline: Timeline, event: events.Event, changed: Changes
) -> dict[int, tuple[events.Event, events.Event]] | None:
    """The times that entries had after some earlier entry, if this undo or redo leaves the story as it was then.

    Each comes after the reading that the undo or redo alone would give it. None if the story is a new one.
    """
    last = _last_kept(timeline, event)
    if last is None:
        return None
    readings = {after.number: after for _, after in changed}
    for today in timeline.rows.numbered(last + 1, timeline.last):
        if not readings.get(today.number, today).undone and not isinstance(today.event, events.Undo | events.Redo):
            return None
    earlier = Timeline(timeline.rows.model, last).later_changes
    times = {}
    for number, (was, today) in {pair[0].number: pair for pair in (*changed, *earlier)}.items():
        item = readings.get(number, today)
        if number <= last and (item.undone, item.event.who) != (was.undone, was.event.who):
            return None
        if number <= last and item.event != was.event:
            times[number] = item.event, was.event
    return times


def _last_kept(timeline: Timeline, event: events.Event) -> int | None:
    """The entry just before the earliest that it takes back."""
    if isinstance(event, events.Undo) and not event.who:
        return min(event.targets) - 1
    if not isinstance(event, events.Redo):
        return None
    corrections = Corrections(timeline.corrections_since(event.targets[:1]))
    return (event.undo or min(corrections.undos_of(event.targets[0]))) - 1
