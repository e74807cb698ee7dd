"""Goes through a corrected story in order, and gives each entry the time that it would get if it were typed there.

The story as it was is gone through beside it. That shows how each entry hung on those before it: directly, after a
gap, or inside a span. So whatever the correction has no bearing on keeps its time, however it came by it.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from ledger import events
from ledger.clock import DAY
from ledger.corrections import CorrectedEntry
from projections.engine.fold import Fold
from projections.story.apply_changes import StoryEntry, with_changes_applied
from projections.story.changes import Rearrangement
from projections.story.character_clocks import CharacterClocks
from projections.story.clock_derived_times import minutes_to_wait
from projections.story.enclosing_spans import RetimedSpan, SpansUnderWay
from projections.story.minute_order import MinuteOrder
from projections.story.order import StoryOrder
from projections.story.story_cursor import StoryCursor

Times = dict[int, tuple[events.Event, events.Event]]
"""Each entry whose time changes: as it reads with the changes alone, and at the time that the story gives it."""

_STEPS_BETWEEN_COMPARISONS = 16
_TAKE_TIME = (events.Span, events.Camp)


class Retimed(NamedTuple):
    """The entries whose times change: the `facts`, and `others`, which are undone entries and corrections."""

    facts: Times
    others: Times


def retimed(start: Fold, items: Iterable[CorrectedEntry], changes: Rearrangement, number: int) -> Retimed:
    """Works out the new times that follow from the changes, as far as they make a difference.

    `items` are the entries after the state `start`, in game order. `number` is the entry being recorded.
    """
    story, retimer = StoryOrder(items, is_split=start.state.split_at is not None), _Retimer(start, changes)
    changes_to_come, steps_to_comparison = len(changes.arriving) + len(changes.standing), _STEPS_BETWEEN_COMPARISONS
    for step in with_changes_applied(story, changes):
        if changes_to_come:
            if step.was is not step.will_be:
                changes_to_come -= 1
        else:
            steps_to_comparison -= 1
            if steps_to_comparison <= 0 and not story.waiting and retimer.clocks_agree(step):
                if retimer.old.state_now() == retimer.new.state_now():
                    break
                steps_to_comparison = _STEPS_BETWEEN_COMPARISONS
        retimer.advance(step)
    moved = retimer.moved
    for entry, event, place in retimer.minutes.reordered(number, len(changes.arriving)):
        before_retiming = moved[entry][0] if entry in moved else event
        moved[entry] = before_retiming, replace(event, order=place)
    return Retimed(moved, retimer.moved_inactive)


class _Retimer:
    """Follows the `old` and the `new` story side by side, and collects the entries that have `moved`."""

    def __init__(self, start: Fold, changes: Rearrangement) -> None:
        self.old, self.new = StoryCursor(start), StoryCursor(start)
        self.moved: Times = {}
        self.moved_inactive: Times = {}
        self.minutes = MinuteOrder()
        self._changes, self._spans = changes, SpansUnderWay()
        self._first_minute = start.state.now
        self._rest_ends: dict[int, int] = {}
        # The latest start so far, before and after; and how far the last entry has moved.
        self._old_latest = self._latest = -1
        self._drift = 0
        # The old clocks, run on by the entries that have just arrived.
        self._with_arrivals: CharacterClocks | None = None
        # What the changes just before have added, as gaps and in all. A gap that follows them takes that up.
        self._gaps_added = self._added = 0
        # An entry that has gone and had a gap before it, and where that gap now ends. The next entry inherits it.
        self._gap_left: tuple[events.Event, int] | None = None
        self._last_undone: StoryEntry | None = None

    def clocks_agree(self, step: StoryEntry) -> bool:
        """Whether, ahead of this step, nothing is left of the changes in any clock."""
        old, was = self.old.clocks, step.was
        is_at_present = was is not None and was.at >= old.now and not isinstance(was, events.Spend)
        return is_at_present and old == self.new.clocks and self._gap_left is None and not self._added

    def advance(self, step: StoryEntry) -> None:
        number, was, will_be, listed = step
        if isinstance(listed, events.Spend):
            self._retime_hit_dice(step, listed)
        elif was and will_be:
            self._retime_in_place(number, was, will_be)
        elif was:
            self._remove(number, was)
        elif will_be:
            self._insert(number, will_be)
        else:
            self._last_undone = step
            self._retime_inactive(number, listed)

    def _retime_in_place(self, number: int, was: events.Event, event: events.Event) -> None:
        if number == 1:
            self._first_minute = was.at
        old_ready, ready = self.old.clocks.start_of(was), self.new.clocks.start_of(event)
        if was.at >= self.old.clocks.now:
            self._spans.pass_all(was.at)
        simply_follows = was.at == old_ready >= self._spans.arrivals_until and was.stated is None and not self._gap_left
        timed = self._at_start(
            event, ready if simply_follows else self._new_start(number, was, event, self.old.clocks), was
        )
        if event is not was:
            self._added += max((timed.end - ready) - (was.end - old_ready), 0)
        elif was.at >= old_ready:
            self._added = self._gaps_added = 0
            self._with_arrivals = None
        if self._gap_left and was.at >= self._gap_left[0].at:
            self._gap_left = None
        if isinstance(was, _TAKE_TIME):
            self._spans.add(RetimedSpan(number, was, timed.at, timed.end))
        if was.at >= self._old_latest:
            self._old_latest, self._drift = was.at, timed.at - was.at
            self._latest = max(self._latest, timed.at)
        self.old.advance(number, was)
        self._add_to_new_story(number, event, timed, was.at)

    def _remove(self, number: int, was: events.Event) -> None:
        is_after_gap = was.stated is None and was.at > self.old.clocks.start_of(was) and not _waits_for_limit(was)
        start = self._new_start(number, was, was, self.old.clocks)
        if is_after_gap:
            self._gap_left = was, start
        if isinstance(was, _TAKE_TIME):
            self._spans.add(RetimedSpan(number, was, start, start))
        self._old_latest = max(self._old_latest, was.at)
        self.old.advance(number, was)

    def _insert(self, number: int, event: events.Event) -> None:
        slot, ready = self._changes.slots.get(number), self.new.clocks.start_of(event)
        clocks = self._with_arrivals = self._with_arrivals or self.old.clocks.copy()
        follows = slot is not None and slot.follows
        timed = self._at_start(
            event, ready if follows else self._new_start(number, event, event, clocks, arrives=True), None
        )
        self._gaps_added += max(timed.at - ready, 0)
        self._added += max(timed.end - ready, 0)
        old_time = min(event.at, self.old.clocks.start_of(event)) if follows else event.at
        if isinstance(event, _TAKE_TIME):
            span = RetimedSpan(number, event, timed.at, timed.end, old_time)
            if slot and slot.in_place and self._last_undone:
                span.take_place_of(self._last_undone.number, self._last_undone.listed)
            elif number in self._changes.restored:
                span.take_place_of(number, event)
            self._spans.add(span)
        if old_time >= self._old_latest and not isinstance(event, events.Save):
            self._old_latest, self._latest = old_time, max(self._latest, timed.at)
        clocks.advance(event)
        self._add_to_new_story(number, event, timed, None)

    def _retime_hit_dice(self, step: StoryEntry, dice: events.Spend) -> None:
        """Keeps hit dice at the end of their rest."""
        if step.was:
            self.old.advance(step.number, step.was)
        dice = step.will_be if isinstance(step.will_be, events.Spend) else dice
        drift = self._drift if dice.rest == step.number else 0
        end = self._rest_ends.get(dice.rest, dice.at + drift)
        timed = dice if end == dice.at else replace(dice, at=end)
        if step.will_be:
            self.new.advance(step.number, timed)
        if timed is not dice and (step.will_be or not step.was):
            (self.moved if step.will_be else self.moved_inactive)[step.number] = dice, timed

    def _retime_inactive(self, number: int, listed: events.Event) -> None:
        """Keeps an undone entry or a correction beside the entries that it was listed with."""
        old, new = self.old.clocks, self.new.clocks
        start = listed.at + (new.now - old.now if listed.at >= old.now else self._drift)
        if listed.stated is not None:
            in_night = self._spans.around(number, listed).in_night
            start = listed.at if in_night is None else in_night
        if start != listed.at:
            self.moved_inactive[number] = listed, replace(listed, at=max(start, self._first_minute))

    def _add_to_new_story(self, number: int, event: events.Event, timed: events.Event, old_minute: int | None) -> None:
        self.new.advance(number, timed)
        self.minutes.add(number, timed, old_minute)
        if isinstance(timed, events.Span):
            self._rest_ends[number] = timed.end
        if timed is not event:
            self.moved[number] = event, timed

    def _new_start(
        self, number: int, was: events.Event, event: events.Event, old: CharacterClocks, *, arrives: bool = False
    ) -> int:
        """When it starts now, before anything is worked out from the clock."""
        gap, ready = was.at - old.start_of(was), self.new.clocks.start_of(event)
        if self._gap_left and not arrives:
            gone, end = self._gap_left
            ready = max(ready, end) if was.at >= gone.at and (was.estimated or not gone.estimated) else ready
        if was.stated is None and (isinstance(was, events.Save) or (gap > 0 and _waits_for_limit(was))):
            return ready
        if was.stated is not None or gap < 0 or was.at < self._spans.arrivals_until:
            around = self._spans.around(number, was, arrives=arrives)
            old_earliest, earliest = around.old_earliest, around.earliest
            if around.in_span is None and was.at >= old.free_from(was.who):
                old_earliest = max(old_earliest, old.free_from(was.who))
                earliest = max(earliest, self.new.clocks.free_from(event.who))
            if old.split_at is None and was.at >= self._old_latest:
                # A shift never changes the order of entries.
                old_earliest, earliest = max(old_earliest, self._old_latest), max(earliest, self._latest)
            if was.stated is not None:
                was_pushed = was.stated < was.at == old_earliest
                if was_pushed:
                    return max(was.stated, earliest)
                return max(was.at if around.in_night is None else around.in_night, earliest)
            if around.in_span is not None:
                return max(around.in_span, earliest)
            if gap < 0:
                return max(ready + gap, earliest)
        taken_up = 0
        if not arrives:
            taken_up = self._gaps_added if was.estimated else self._added
        return ready + max(gap - taken_up, 0)

    def _at_start(self, event: events.Event, start: int, was: events.Event | None) -> events.Event:
        """The entry at its start, with whatever it takes from the clock worked out again."""
        unchanged = was is event
        minutes = length = event.end - event.at
        if isinstance(event, events.Save):
            start = self._save_start(event, start, unchanged)
        elif isinstance(event, events.Wait) and event.until is not None:
            if not unchanged or (start != event.at and (not minutes or event.end % DAY == event.until)):
                minutes = minutes_to_wait(start, event.until, typed_late=event.typed_late)
        elif isinstance(event, events.Rest | events.Camp):
            start = self._rest_start(event, start, unchanged)
            if isinstance(event, events.Rest) and event.has_length_from_clock:
                found = self.new.length_of(event, start)
                minutes = _recomputed(found, minutes, unchanged, lambda: self.old.length_of(event, event.at))
        if minutes != length:
            return replace(event, at=start, minutes=minutes)
        return event if start == event.at else replace(event, at=start)

    def _rest_start(self, rest: events.Rest | events.Camp, start: int, unchanged: bool) -> int:
        if camp := self.new.camp_ended_by(rest):
            return camp.at
        if not _waits_for_limit(rest):
            return start
        old_ready = self.old.clocks.start_of(rest)
        if unchanged and rest.at < old_ready:
            return start
        found = self.new.minutes_until_ready(rest, start)
        return start + _recomputed(
            found, rest.at - old_ready, unchanged, lambda: self.old.minutes_until_ready(rest, old_ready)
        )

    def _save_start(self, save: events.Save, now: int, unchanged: bool) -> int:
        old_now, found = self.old.clocks.start_of(save), self.new.minutes_since_due(save, now)
        since = _recomputed(found, old_now - save.at, unchanged, lambda: self.old.minutes_since_due(save, old_now))
        # It may have fallen due before the first entry that is being retimed.
        return max(now - since, min(self._first_minute, now - found))


def _waits_for_limit(event: events.Event) -> bool:
    return isinstance(event, events.Rest | events.Camp) and event.when_ready and event.stated is None


def _recomputed(found: int, stored: int, unchanged: bool, found_before: Callable[[], int]) -> int:
    """Chooses between a value that is worked out again, and the stored one.

    A value that was already out of line with the clock stays so, if the correction makes no difference to it.
    """
    return stored if found == stored or (unchanged and found_before() == found) else found
