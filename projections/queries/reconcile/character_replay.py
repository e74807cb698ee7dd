"""What one character's claims would come to, with some mistakes corrected.

A trial folds only that character's own entries, and most trials soon reach a state that an earlier one has passed
through. So each step is worked out once, and remembered.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from ledger import events
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.rules.model import rule_set_of
from projections.engine.state import Character, State
from projections.queries.reconcile.mistakes import Mistake
from projections.queries.reconcile.search_window import Misses, Stretch, misses_in
from projections.queries.what_if import corrected
from projections.story.changes import Changes

_WORK_OF_A_LOOKUP = 0.04

Snapshot = bytes

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(State).decode


class Stepper:
    """A fold that remembers its steps. `work` counts the facts folded: unlike time, it is the same on any machine."""

    def __init__(self, stretch: Stretch) -> None:
        self.work = 0.0
        self.rules = {n: rule_set_of(e.rules) for n, e in stretch.facts if isinstance(e, events.Adoption)}
        self.rules[stretch.start.state.rules_entry] = stretch.start.rules
        whole = stretch.start.copy()
        whole.apply(stretch.facts)
        self.recorded = misses_in(whole.findings)
        self._live: tuple[Snapshot, Fold] | None = None
        # An event is known by its identity, so it is kept beside the step's result.
        self._steps: dict[tuple[int, Snapshot], tuple[Snapshot, Misses, events.Event]] = {}

    def step(self, state: Snapshot, fact: Fact) -> tuple[Snapshot, Misses]:
        key = id(fact[1]), state
        self.work += _WORK_OF_A_LOOKUP
        if key not in self._steps:
            fold = self._live[1] if self._live and self._live[0] is state else self.fold_at(state)
            fold.apply([fact])
            self.work += (1 + len(fold.state.characters)) / 2
            self._live = _encode(fold.state), fold
            self._steps[key] = self._live[0], misses_in(fold.findings), fact[1]
            fold.findings.clear()
        return self._steps[key][:2]

    def fold_at(self, snapshot: Snapshot) -> Fold:
        state = _decode(snapshot)
        self.work += (1 + len(state.characters)) / 2
        return Fold(state, self.rules[state.rules_entry])


class Track:
    """The entries that bear on one character, as far as their last claim."""

    def __init__(self, stretch: Stretch, stepper: Stepper, key: str) -> None:
        self.key, self.stepper = key, stepper
        claims = (e.position for _, e in stretch.facts if isinstance(e, events.Claim) and key in e.who)
        self._end = max(claims, default=None)
        self._lay_out(stretch, everyone=_follows_anyones_strain(stretch, stepper))
        if self.course(()).misses != {each: excess for each, excess in stepper.recorded.items() if each.who == key}:
            # The others bear on them in some other way, as a newcomer's place is where the rest are.
            self._lay_out(stretch, everyone=True)

    def _lay_out(self, stretch: Stretch, *, everyone: bool) -> None:
        self._everyone = everyone
        self._facts = [(number, own) for number, event in stretch.facts if (own := self._own(event))]
        self._changes: dict[Mistake, Changes] = {}
        self._courses: dict[tuple[Mistake, ...], Course] = {}
        start = stretch.start.copy().state
        if not everyone:
            _keep_only(start, self.key)
        self._start = _encode(start)

    def course(self, mistakes: Iterable[Mistake]) -> "Course":
        bearing = tuple(mistake for mistake in mistakes if self._everyone or self.key in mistake.concerns)
        if bearing not in self._courses:
            changes = {number: event for mistake in bearing for number, event in self.changes(mistake).items()}
            self._courses[bearing] = Course(self, self._start, corrected(self._facts, changes))
        return self._courses[bearing]

    def changes(self, mistake: Mistake) -> Changes:
        if mistake not in self._changes:
            self._changes[mistake] = {number: event and self._own(event) for number, event in mistake.changes.items()}
        return self._changes[mistake]

    def _own(self, event: events.Event) -> events.Event | None:
        if self._end is None or event.position > self._end:
            return None
        if self._everyone or event.who == (self.key,) or not event.who:
            return event
        if self.key in event.who:
            return replace(event, who=(self.key,))
        # What was typed for the party may prove to be for them too.
        return replace(event, who=()) if isinstance(event, events.Routine) and event.party else None


class Course:
    """A track as it runs with some mistakes corrected. `misses` are how its claims then fail."""

    def __init__(self, track: Track, start: Snapshot, facts: list[Fact]) -> None:
        self.facts = facts
        self._track, self._step = track, track.stepper.step
        self._positions = [event.position for _, event in facts]
        self._states: list[Snapshot] = [start]
        self._missed: list[Misses] = [{}]
        self._ahead: dict[tuple[int, Snapshot], Misses] = {}
        for fact in facts:
            state, misses = self._step(self._states[-1], fact)
            self._states.append(state)
            self._missed.append(self._missed[-1] | misses)
        self.misses = self._own(self._missed[-1])

    def misses_with(self, mistake: Mistake) -> Misses:
        """With one more corrected."""
        positions = [event.position for event in mistake.touched]
        first, last = bisect_left(self._positions, min(positions)), bisect_right(self._positions, max(positions))
        state, found = self._states[first], self._missed[first]
        for fact in corrected(self.facts[first:last], self._track.changes(mistake)):
            state, misses = self._step(state, fact)
            found = found | misses
        return self._own(found | self._from(last, state))

    def index_of(self, event: events.Event) -> int:
        """How many of its facts come before this one."""
        return bisect_left(self._positions, event.position)

    def character_before(self, event: events.Event) -> Character | None:
        fold = self._track.stepper.fold_at(self._states[self.index_of(event)])
        fold.advance(event.at)
        return fold.state.characters.get(self._track.key)

    def _own(self, misses: Misses) -> Misses:
        return {statement: excess for statement, excess in misses.items() if statement.who == self._track.key}

    def _from(self, index: int, state: Snapshot) -> Misses:
        passed = []
        while (index, state) not in self._ahead and index < len(self.facts):
            following, misses = self._step(state, self.facts[index])
            passed.append((index, state, misses))
            index, state = index + 1, following
        ahead = self._ahead.get((index, state), {})
        for index, state, misses in reversed(passed):
            ahead = self._ahead[index, state] = misses | ahead if misses else ahead
        return ahead


def _follows_anyones_strain(stretch: Stretch, stepper: Stepper) -> bool:
    kinds = {name for rules in stepper.rules.values() for name, kind in rules.rests.items() if kind.follows_strain}
    return any(isinstance(event, events.Rest) and event.rest in kinds for _, event in stretch.facts)


def _keep_only(state: State, key: str) -> None:
    state.characters = {each: character for each, character in state.characters.items() if each == key}
    for span in state.ongoing:
        span.who = tuple(each for each in span.who if each == key)
