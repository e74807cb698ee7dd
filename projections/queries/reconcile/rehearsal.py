"""Replays the whole party with some mistakes corrected, to learn what typing the corrections would do."""

from bisect import bisect_right

from msgspec import Struct

from ledger import events
from ledger.corrections import Corrections
from ledger.order import Position
from projections.queries.reconcile.habits import Conduct, applied
from projections.queries.reconcile.mistakes import Mistake
from projections.queries.reconcile.stretch import Statement, Stretch, misses_in
from projections.queries.trying import Problem, corrected, problem_of
from projections.snapshots.history import History


class Ending(Struct):
    """`void` are the (entry, character) that did nothing."""

    misses: set[Statement]
    problems: set[Problem]
    void: set[tuple[int, str]]
    dead: set[str]
    conduct: Conduct


class Rehearsed(Struct):
    """`deaths` has, for each correction in turn, those who would be dead because of it."""

    mistakes: tuple[Mistake, ...]
    deaths: list[set[str]]
    before: Ending
    after: Ending


class Rehearsal:
    def __init__(self, history: History, stretch: Stretch) -> None:
        self._history = history
        self._facts = stretch.facts
        self._endings: dict[tuple[Position, frozenset[Mistake]], Ending] = {}
        self._alive = {key for key, each in history.latest.state.characters.items() if each.life != "dead"}

    def of(self, mistakes: tuple[Mistake, ...], closing: set[Statement]) -> Rehearsed | None:
        """None if one of the corrections would be refused, or if one of `closing` or a claim that holds would fail."""
        first = min(event.position for mistake in mistakes for event in mistake.touched)
        endings = [self._ending(first, mistakes[:count]) for count in range(len(mistakes) + 1)]
        deaths = []
        for mistake, before, after in zip(mistakes, endings, endings[1:], strict=False):
            if mistake.was is None and any(entry == mistake.entry for entry, _, _ in after.problems):
                return None
            if mistake.truth:
                named = {(mistake.entry, key) for key in mistake.truth.who}
                if (named <= after.void and not named <= before.void) or self._stays_undone(mistake):
                    return None
            deaths.append((after.dead - before.dead) & (self._alive | endings[0].dead - before.dead))
        if not endings[-1].misses <= endings[0].misses - closing:
            return None
        return Rehearsed(mistakes, deaths, endings[0], endings[-1])

    def _stays_undone(self, mistake: Mistake) -> bool:
        """Hit dice cannot be handed to someone who was taken out of their rest."""
        if not isinstance(mistake.truth, events.Spend):
            return False
        rest = mistake.truth.rest
        undos = Corrections(self._history.timeline.corrections_since([rest])).undos_of(rest)
        return any(set(mistake.truth.who) & set(undo.who) for undo in undos.values())

    def _ending(self, first: Position, mistakes: tuple[Mistake, ...]) -> Ending:
        fold, start = self._history.checkpoint_before(first)
        key = start, frozenset(mistakes)
        if key not in self._endings:
            facts = self._facts[bisect_right(self._facts, start, key=lambda fact: fact[1].position) :]
            conduct = applied(fold, corrected(facts, {n: e for m in mistakes for n, e in m.changes.items()}))
            fold.settle()
            self._endings[key] = Ending(
                set(misses_in(fold.findings)),
                {problem_of(f) for f in fold.findings if f.problem},
                {(f.entry, f.who) for f in fold.findings if f.void},
                {key for key, character in fold.state.characters.items() if character.life == "dead"},
                conduct,
            )
        return self._endings[key]
