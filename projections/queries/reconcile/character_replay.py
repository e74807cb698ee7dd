"""Replays one character's entries with some mistakes corrected, to see how their claims would then fail.

Most replays soon reach a state that an earlier one has passed through. So each step is worked out once, and remembered.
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
from projections.queries.reconcile.search_window import Mismatches, SearchWindow, mismatches_in
from projections.queries.what_if import corrected
from projections.story.changes import Changes

_WORK_OF_A_LOOKUP = 0.04

Snapshot = bytes

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(State).decode


class CachingFold:
    """Applies a fact to an encoded state, and remembers the result.

    `work` counts the facts folded: unlike time, it is the same on any machine.
    """

    def __init__(self, window: SearchWindow) -> None:
        self.work = 0.0
        self.rules = {n: rule_set_of(e.rules) for n, e in window.facts if isinstance(e, events.Adoption)}
        self.rules[window.start.state.rules_entry] = window.start.rules
        whole = window.start.copy()
        whole.apply(window.facts)
        self.recorded = mismatches_in(whole.findings)
        self._live: tuple[Snapshot, Fold] | None = None
        # An event is known by its identity, so it is kept beside the step's result.
        self._steps: dict[tuple[int, Snapshot], tuple[Snapshot, Mismatches, events.Event]] = {}

    def step(self, state: Snapshot, fact: Fact) -> tuple[Snapshot, Mismatches]:
        key = id(fact[1]), state
        self.work += _WORK_OF_A_LOOKUP
        if key not in self._steps:
            fold = self._live[1] if self._live and self._live[0] is state else self.fold_at(state)
            fold.apply([fact])
            self.work += (1 + len(fold.state.characters)) / 2
            self._live = _encode(fold.state), fold
            self._steps[key] = self._live[0], mismatches_in(fold.findings), fact[1]
            fold.findings.clear()
        return self._steps[key][:2]

    def fold_at(self, snapshot: Snapshot) -> Fold:
        state = _decode(snapshot)
        self.work += (1 + len(state.characters)) / 2
        return Fold(state, self.rules[state.rules_entry])


class CharacterEntries:
    """The entries that bear on one character, as far as their last claim."""

    def __init__(self, window: SearchWindow, caching_fold: CachingFold, key: str) -> None:
        self.key, self.caching_fold = key, caching_fold
        claims = (e.position for _, e in window.facts if isinstance(e, events.Claim) and key in e.who)
        self._end = max(claims, default=None)
        self._select(window, everyone=_follows_anyones_strain(window, caching_fold))
        if self.replay(()).mismatches != {
            each: excess for each, excess in caching_fold.recorded.items() if each.who == key
        }:
            # The others bear on them in some other way, as a newcomer's place is where the rest are.
            self._select(window, everyone=True)

    def _select(self, window: SearchWindow, *, everyone: bool) -> None:
        self._everyone = everyone
        self._facts = [(number, own) for number, event in window.facts if (own := self._own(event))]
        self._changes: dict[Mistake, Changes] = {}
        self._replays: dict[tuple[Mistake, ...], CharacterReplay] = {}
        start = window.start.copy().state
        if not everyone:
            _keep_only(start, self.key)
        self._start = _encode(start)

    def replay(self, mistakes: Iterable[Mistake]) -> "CharacterReplay":
        relevant = tuple(mistake for mistake in mistakes if self._everyone or self.key in mistake.concerns)
        if relevant not in self._replays:
            changes = {number: event for mistake in relevant for number, event in self.changes(mistake).items()}
            self._replays[relevant] = CharacterReplay(self, self._start, corrected(self._facts, changes))
        return self._replays[relevant]

    def changes(self, mistake: Mistake) -> Changes:
        if mistake not in self._changes:
            self._changes[mistake] = {number: event and self._own(event) for number, event in mistake.changes.items()}
        return self._changes[mistake]

    def _own(self, event: events.Event) -> events.Event | None:
        """The event as far as it bears on this character; None if it does not."""
        if self._end is None or event.position > self._end:
            return None
        if self._everyone or event.who == (self.key,) or not event.who:
            return event
        if self.key in event.who:
            return replace(event, who=(self.key,))
        # What was typed for the party may prove to be for them too.
        return replace(event, who=()) if isinstance(event, events.Routine) and event.party else None


class CharacterReplay:
    """One character's entries, folded with some mistakes corrected. `mismatches` are how their claims then fail."""

    def __init__(self, entries: CharacterEntries, start: Snapshot, facts: list[Fact]) -> None:
        self.facts = facts
        self._entries, self._step = entries, entries.caching_fold.step
        self._positions = [event.position for _, event in facts]
        self._states: list[Snapshot] = [start]
        self._mismatches_so_far: list[Mismatches] = [{}]
        self._ahead: dict[tuple[int, Snapshot], Mismatches] = {}
        for fact in facts:
            state, mismatches = self._step(self._states[-1], fact)
            self._states.append(state)
            self._mismatches_so_far.append(self._mismatches_so_far[-1] | mismatches)
        self.mismatches = self._own(self._mismatches_so_far[-1])

    def mismatches_with(self, mistake: Mistake) -> Mismatches:
        """How their claims would fail with one more mistake corrected."""
        positions = [event.position for event in mistake.touched]
        first, last = bisect_left(self._positions, min(positions)), bisect_right(self._positions, max(positions))
        state, found = self._states[first], self._mismatches_so_far[first]
        for fact in corrected(self.facts[first:last], self._entries.changes(mistake)):
            state, mismatches = self._step(state, fact)
            found = found | mismatches
        return self._own(found | self._from(last, state))

    def index_of(self, event: events.Event) -> int:
        """How many of its facts come before this one."""
        return bisect_left(self._positions, event.position)

    def character_before(self, event: events.Event) -> Character | None:
        fold = self._entries.caching_fold.fold_at(self._states[self.index_of(event)])
        fold.advance(event.at)
        return fold.state.characters.get(self._entries.key)

    def _own(self, mismatches: Mismatches) -> Mismatches:
        return {
            claimed_value: excess
            for claimed_value, excess in mismatches.items()
            if claimed_value.who == self._entries.key
        }

    def _from(self, index: int, state: Snapshot) -> Mismatches:
        """The mismatches that the facts from `index` on give, starting from this state."""
        passed = []
        while (index, state) not in self._ahead and index < len(self.facts):
            following, mismatches = self._step(state, self.facts[index])
            passed.append((index, state, mismatches))
            index, state = index + 1, following
        ahead = self._ahead.get((index, state), {})
        for index, state, mismatches in reversed(passed):
            ahead = self._ahead[index, state] = mismatches | ahead if mismatches else ahead
        return ahead


def _follows_anyones_strain(window: SearchWindow, caching_fold: CachingFold) -> bool:
    kinds = {name for rules in caching_fold.rules.values() for name, kind in rules.rests.items() if kind.follows_strain}
    return any(isinstance(event, events.Rest) and event.rest in kinds for _, event in window.facts)


def _keep_only(state: State, key: str) -> None:
    state.characters = {each: character for each, character in state.characters.items() if each == key}
    for span in state.ongoing:
        span.who = tuple(each for each in span.who if each == key)
