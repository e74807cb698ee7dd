"""Finds the mistakes, alone or in pairs, whose correction gives the claimed values.

A trial folds only the claimants' own entries, and most trials soon reach a state that an earlier one has
passed through. So each step is worked out once, and remembered.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from ledger import events
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import State
from projections.queries.reconcile.mistakes import Mistake
from projections.queries.reconcile.stretch import Stretch
from projections.queries.trying import corrected

# In facts folded. Work and not time, so that every machine gives the same answer.
MOST_WORK = 14_000
_WORK_OF_A_LOOKUP = 0.04

Snapshot = bytes
Values = tuple[int | None, ...]

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(State).decode


class Edit(NamedTuple):
    """Correcting `mistake` puts `facts` in place of those from `first` up to `last`."""

    mistake: Mistake
    first: int
    last: int
    facts: list[Fact]


class Search:
    def __init__(self, stretch: Stretch, mistakes: list[Mistake]) -> None:
        self.cut_short = False
        self._work = 0.0
        self._mistakes = mistakes
        self._claim = claim = stretch.claim
        self._claimed: Values = tuple(claim.values.values()) * len(claim.who)
        self._rules = {n: rule_set_of(e.rules) for n, e in stretch.facts if isinstance(e, events.Adoption)}
        self._rules[stretch.start.state.rules_entry] = stretch.start.rules
        self._everyone = _depends_on_others(stretch, list(self._rules.values()))
        self._facts = self._narrowed(stretch.facts)
        self._positions = [event.position for _, event in self._facts]

        self._live: tuple[Snapshot, Fold] | None = None
        self._next: dict[tuple[int, Snapshot], Snapshot] = {}
        self._edited: dict[tuple[Mistake, Snapshot], Snapshot] = {}
        self._outcomes: dict[tuple[int, Snapshot], Values] = {}
        self._paths: dict[Mistake, list[Snapshot]] = {}
        self._tried: list[tuple[Edit, Values]] = []

        start = stretch.start.copy().state
        if not self._everyone:
            _keep_only(start, claim.who)
        self._recorded = [_encode(start)]
        for index in range(len(self._facts)):
            self._recorded.append(self._step(index, self._recorded[index]))

    def singles(self) -> Iterator[tuple[Mistake]]:
        for mistake in self._mistakes:
            if self._out_of_work():
                return
            edit = self._edit(mistake)
            outcome = self._outcome(edit.last, self._after(edit, self._recorded[edit.first]))
            if outcome == self._claimed:
                yield (mistake,)
            else:
                self._tried.append((edit, outcome))

    def pairs(self, least_odds: float) -> Iterator[tuple[Mistake, Mistake]]:
        """Of the mistakes that `singles` found wanting. Those that move the values by themselves are tried first."""
        as_recorded = self._outcome(0, self._recorded[0])
        best = max((edit.mistake.odds for edit, _ in self._tried), default=0)
        ranked = sorted(self._tried, key=lambda tried: (tried[1] == as_recorded, -tried[0].mistake.odds))
        edits = [edit for edit, _ in ranked if edit.mistake.odds * best >= least_odds]
        for count, one in enumerate(edits):
            for other in edits[:count]:
                self._work += _WORK_OF_A_LOOKUP
                if one.mistake.odds * other.mistake.odds < least_odds or one.mistake.entry == other.mistake.entry:
                    continue
                if self._out_of_work():
                    return
                earlier, later = (one, other) if (one.first, one.last) <= (other.first, other.last) else (other, one)
                if self._together(earlier, later) == self._claimed:
                    yield earlier.mistake, later.mistake

    def _together(self, earlier: Edit, later: Edit) -> Values | None:
        if earlier.last > later.first or earlier.first == later.first:
            changes, more = earlier.mistake.changes, later.mistake.changes
            if not {*changes, earlier.mistake.other or -1}.isdisjoint({*more, later.mistake.other}):
                return None
            last = max(earlier.last, later.last)
            facts = self._narrowed(corrected(self._facts[earlier.first : last], changes | more))
            return self._outcome(last, self._folded(self._recorded[earlier.first], facts))
        path = self._paths.setdefault(earlier.mistake, [self._after(earlier, self._recorded[earlier.first])])
        while (index := earlier.last + len(path) - 1) < later.first:
            if path[-1] == self._recorded[index]:
                # The first has washed out before the second begins.
                return None
            self._work += _WORK_OF_A_LOOKUP
            path.append(self._step(index, path[-1]))
        return self._outcome(later.last, self._after(later, path[later.first - earlier.last]))

    def _out_of_work(self) -> bool:
        self.cut_short = self._work > MOST_WORK
        return self.cut_short

    def _edit(self, mistake: Mistake) -> Edit:
        touched = [mistake.was, mistake.truth or mistake.was, *(event for _, event in mistake.along)]
        positions = [event.position for event in touched]
        first, last = bisect_left(self._positions, min(positions)), bisect_right(self._positions, max(positions))
        return Edit(mistake, first, last, self._narrowed(corrected(self._facts[first:last], mistake.changes)))

    def _narrowed(self, facts: list[Fact]) -> list[Fact]:
        if self._everyone:
            return facts
        narrowed = []
        for number, event in facts:
            who = tuple(key for key in event.who if key in self._claim.who)
            if who or isinstance(event, events.Adoption):
                narrowed.append((number, event if who == event.who else event.model_copy(update={"who": who})))
        return narrowed

    def _after(self, edit: Edit, state: Snapshot) -> Snapshot:
        key = edit.mistake, state
        if key not in self._edited:
            self._edited[key] = self._folded(state, edit.facts)
        return self._edited[key]

    def _step(self, index: int, state: Snapshot) -> Snapshot:
        key = index, state
        if key not in self._next:
            self._next[key] = self._folded(state, self._facts[index : index + 1])
        return self._next[key]

    def _outcome(self, index: int, state: Snapshot) -> Values:
        """The claimed values as the recorded facts from `index` on would leave them."""
        passed = []
        while (index, state) not in self._outcomes and index < len(self._facts):
            passed.append((index, state))
            index, state = index + 1, self._step(index, state)
        if (index, state) not in self._outcomes:
            fold = self._fold_at(state)
            fold.advance(self._claim.at)
            found = [fold.state.characters.get(key) for key in self._claim.who]
            self._outcomes[index, state] = tuple(getattr(c, value, None) for c in found for value in self._claim.values)
        outcome = self._outcomes[index, state]
        self._outcomes.update(dict.fromkeys(passed, outcome))
        return outcome

    def _folded(self, state: Snapshot, facts: list[Fact]) -> Snapshot:
        fold = self._fold_at(state)
        fold.apply(facts)
        self._live = _encode(fold.state), fold
        self._work += len(facts) * (1 + len(fold.state.characters)) / 2
        return self._live[0]

    def _fold_at(self, snapshot: Snapshot) -> Fold:
        live, self._live = self._live, None
        if live and live[0] is snapshot:
            return live[1]
        state = _decode(snapshot)
        self._work += (1 + len(state.characters)) / 2
        return Fold(state, self._rules[state.rules_entry])


def _depends_on_others(stretch: Stretch, rule_sets: list[RuleSet]) -> bool:
    """The one way in which others bear on a character's values: a rest that must follow anyone's strain."""
    kinds = {name for rules in rule_sets for name, kind in rules.rests.items() if kind.follows_strain}
    return any(isinstance(event, events.Rest) and event.rest in kinds for _, event in stretch.facts)


def _keep_only(state: State, keys: tuple[str, ...]) -> None:
    state.characters = {key: character for key, character in state.characters.items() if key in keys}
    for span in state.ongoing:
        span.who = tuple(key for key in span.who if key in keys)
