"""What a change to the past did on the way to today: the ledger is folded with it and without it, in step."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from ledger import events
from ledger.game_order import END, OPENING, Position
from ledger.timeline import Changes, Fact, Timeline
from projections.engine.fold import Fold
from projections.engine.name_lookup import time_of
from projections.engine.state import Character
from projections.engine.steps_and_findings import Step
from projections.queries.state_diff import Difference, FlatValues, differing, flat_values
from projections.snapshots.history import History
from projections.values import BY_NAME, Use, values_for

MOST_ENTRIES_FOLLOWED = 1_000
_ENTRIES_AFTER_A_SHIFT = 100

Fate = Literal["drops", "stays_up", "dies", "survives"]

_OPPOSITE_FATES: dict[Fate, Fate] = {"drops": "stays_up", "stays_up": "drops", "dies": "survives", "survives": "dies"}
# Single values are told before abilities and effects.
_TRACED = sorted(values_for(Use.TRACED), key=lambda value: value.by_name)


class CausingEntry(NamedTuple):
    """An entry to which a difference is put down."""

    entry: int
    event: events.Event


class TracedDifference(Struct):
    """One value that differs, as it did at the time. From `closed` on it is the same again.

    It is `direct` if a changed entry `opened` it, and otherwise follows from another gap.
    """

    difference: Difference
    opened: CausingEntry
    direct: bool
    closed: CausingEntry | None = None

    @property
    def is_hidden(self) -> bool:
        """Whether it was only a `set` that closed it."""
        return self.closed is not None and isinstance(self.closed.event, events.Set)


class FateChange(NamedTuple):
    """A fall or a death that a change to the past has added or taken away."""

    who: str
    fate: Fate
    cause: CausingEntry


class CorrectionImpact(Struct):
    """What a change to the past did on the way to today.

    `moment` is where the changed entries have had their effect, and `until` how far any difference reaches.
    One that is `cut` was followed for MOST_ENTRIES_FOLLOWED entries only.
    """

    gaps: list[TracedDifference]
    turns: list[FateChange]
    moment: Position
    until: Position
    cut: bool = False


def aftermath(
    history: History, since: int, places: Sequence[Position], changes: Changes | None = None
) -> CorrectionImpact:
    """The impact of the entries recorded after `since`, which have changed the facts at these places.

    `changes` are all that they have done to earlier entries, if the caller has them at hand.
    """
    earlier = Timeline(history.model, since, changes)
    fold, start = history.checkpoint_before(min(*places, earlier.next_difference(0)), tracing=True)
    was = _HistoryCursor(fold, earlier, start, history.until)
    now = _HistoryCursor(fold.copy(tracing=True), history.timeline, start, history.until)
    return _ImpactTracer(history, was, now, min(places)).follow(max(places))


class _HistoryCursor:
    """One of the two histories. `coming` is the fact that it takes next."""

    def __init__(self, fold: Fold, timeline: Timeline, after: Position, until: Position) -> None:
        self.fold, self.timeline = fold, timeline
        self._facts: Iterator[Fact] = timeline.facts(after, until)
        self.coming = next(self._facts, None)
        self.taken: set[int] = set()

    def as_far_as(self, minute: int) -> int:
        """The minute to which it may advance.

        No further than its next fact, or its own now, which may come before the other's.
        """
        return min(minute, self.coming[1].at if self.coming else self.fold.state.now)

    def take(self) -> Fact:
        fact = self.coming
        assert fact is not None
        self.fold.apply((fact,))
        self.taken.add(fact[0])
        self.coming = next(self._facts, None)
        return fact


class _ImpactTracer:
    """Folds the two histories in step, and notes how they differ.

    It goes entry by entry, since a shift gives the same entry another time in each.
    """

    def __init__(self, history: History, was: _HistoryCursor, now: _HistoryCursor, first: Position) -> None:
        self._history, self._cursors = history, (was, now)
        self._changed: set[int] = set()
        self._gaps: dict[tuple[str, str, str], TracedDifference] = {}
        self._found = CorrectionImpact([], [], first, first)
        # How much later the corrected history is, where the two have got to.
        self._shift = 0

    def follow(self, last: Position) -> CorrectionImpact:
        was, now = self._cursors
        found, followed = self._found, 0
        while coming := self._next_to_take():
            position = coming[-1][1].position
            if position > last and len(coming) > 1 and self._has_washed_out(followed):
                break
            if (followed := followed + bool(self._changed)) > MOST_ENTRIES_FOLLOWED:
                found.cut = True
                break
            if len(coming) > 1:
                self._shift = coming[1][1].at - coming[0][1].at
            is_old = coming[-1][0] is was
            self._pass_time(position[0] + self._shift * is_old)
            facts = [cursor.take() for cursor, _ in coming]
            if self._is_corrected(facts[0][0]) and (len(facts) == 1 or facts[0] != facts[1]):
                self._changed.add(facts[0][0])
            self._note_changes(position)
        else:
            self._shift = now.fold.state.now - was.fold.state.now if self._shift else 0
            self._pass_time(min(max(was.fold.state.now + self._shift, now.fold.state.now), self._history.until[0]))
        found.gaps = list(self._gaps.values())
        if not found.cut and any(gap.closed is None for gap in found.gaps):
            found.until = END
        return found

    def _next_to_take(self) -> list[tuple[_HistoryCursor, events.Event]]:
        """Both cursors, if the same entry is next in each; or else the one whose entry has no partner there."""
        was, now = self._cursors
        if not (was.coming and now.coming):
            return [(cursor, cursor.coming[1]) for cursor in self._cursors if cursor.coming]
        (old_number, old), (number, new) = was.coming, now.coming
        if old_number == number and (old.order == new.order or not self._is_corrected(number)):
            return [(was, old), (now, new)]
        is_old_alone = self._is_corrected(old_number) or old_number in now.taken
        if is_old_alone == (self._is_corrected(number) or number in was.taken):
            is_old_alone = (old.at + self._shift, old.order) < new.position
        return [(was, old)] if is_old_alone else [(now, new)]

    def _is_corrected(self, number: int) -> bool:
        earlier = self._cursors[0].timeline
        return number > earlier.last or number in earlier.corrected_later

    def _has_washed_out(self, followed: int) -> bool:
        """Whether the change makes no more difference.

        After a shift the states never become equal, so then it is enough that nothing differs for a while.
        """
        was, now = (cursor.fold.state for cursor in self._cursors)
        is_quiet = followed > _ENTRIES_AFTER_A_SHIFT and all(gap.closed for gap in self._gaps.values())
        return is_quiet if self._shift else was == now

    def _pass_time(self, until: int) -> None:
        """Advances both histories. `until` is by the corrected history's clock."""
        # Span by span, since a later night may wash out what an earlier one left different.
        offsets = list(zip(self._cursors, (self._shift, 0), strict=True))
        minute = -1
        while minute < until and any(cursor.fold.next_due + offset <= until for cursor, offset in offsets):
            ends = (span.due + offset for cursor, offset in offsets for span in cursor.fold.state.ongoing)
            minute = min([until, *(end for end in ends if end > minute)])
            for cursor, offset in offsets:
                cursor.fold.advance(cursor.as_far_as(minute - offset))
            self._note_changes((minute, OPENING))

    def _note_changes(self, position: Position) -> None:
        """Notes what the steps since the last look have opened and closed."""
        was, now = (cursor.fold for cursor in self._cursors)
        for who in dict.fromkeys(step.who for step in (*was.steps, *now.steps)) if self._changed else ():
            if who in was.state.characters and who in now.state.characters and self._has_reached(who, position):
                old, new = ([step for step in fold.steps if step.who == who] for fold in (was, now))
                self._note_gaps(was.state.characters[who], now.state.characters[who], old + new, position)
                self._note_fate(now.state.characters[who], old, new)
        for fold in (was, now):
            fold.steps.clear()

    def _has_reached(self, who: str, position: Position) -> bool:
        """Whether the character's own time has come to this position.

        A group that lags has yet to meet what the others' time brings.
        """
        today = self._history.latest.state
        return today.split_at is None or who not in today.characters or position[0] <= time_of(who, today, END[0])

    def _note_gaps(self, was: Character, now: Character, steps: list[Step], position: Position) -> None:
        old, new = _values(was), _values(now)
        unequal = {(each.value, each.detail) for each in differing(now.key, old, new, self._shift)}
        earlier = [(value, detail) for who, value, detail in self._gaps if who == now.key]
        for value, detail in dict.fromkeys([*old, *new, *earlier]):
            gap, pair = self._gaps.get((now.key, value, detail)), (old.get((value, detail)), new.get((value, detail)))
            is_equal = (value, detail) not in unequal
            if is_equal and (gap is None or gap.closed):
                continue
            own = [step for step in steps if step.value == BY_NAME[value].step_name]
            entry = max(reversed(own or steps), key=lambda step: step.at).entry
            direct = entry in self._changed
            if gap is None or (direct and own and not is_equal):
                difference = Difference(now.key, value, *pair, detail)
                self._gaps[now.key, value, detail] = TracedDifference(difference, self._cause(entry), direct)
                if direct:
                    self._found.moment = position
            else:
                gap.closed = self._cause(entry) if is_equal else None
            self._found.until = max(self._found.until, position)

    def _note_fate(self, character: Character, old: list[Step], new: list[Step]) -> None:
        fell, falls = _fall(old), _fall(new)
        fate: Fate
        if falls and falls.after == "dead":
            if fell and fell.after == "dead":
                return
            fate, step = "dies", falls
        elif fell and fell.after == "dead" and character.life != "dead":
            fate, step = "survives", fell
        elif falls and not fell:
            fate, step = "drops", falls
        elif fell and not falls and character.life == "up":
            fate, step = "stays_up", fell
        else:
            return
        turn = FateChange(character.key, fate, self._cause(step.entry))
        # An entry that the two take apart would show a fall in each.
        opposite = turn._replace(fate=_OPPOSITE_FATES[fate])
        if opposite in self._found.turns:
            self._found.turns.remove(opposite)
        else:
            self._found.turns.append(turn)

    def _cause(self, entry: int) -> CausingEntry:
        return CausingEntry(entry, self._history.shown(self._history.corrected(entry)).event)


def _fall(steps: list[Step]) -> Step | None:
    falls = (step for step in reversed(steps) if step.value == "life")
    return next((step for step in falls if step.before == "up" or step.after == "dead"), None)


def _values(character: Character) -> FlatValues:
    # An injury's days count down every night, which would keep its gap open.
    return flat_values(character, _TRACED, afflictions=[affliction.name for affliction in character.afflictions])
