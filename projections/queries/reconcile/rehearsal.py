"""Replays the whole party with some mistakes corrected, to learn what typing the corrections would do."""

from bisect import bisect_right
from itertools import islice

from msgspec import Struct

from ledger import events
from ledger.corrections import Corrections
from ledger.order import Position
from projections.queries.reconcile.mistakes import Mistake
from projections.queries.reconcile.stretch import Stretch
from projections.queries.trying import Problem, corrected, problem_of
from projections.snapshots.history import History

MOST_ENTRIES_AFTER = 500


class Ending(Struct):
    """`void` are the (entry, character) that did nothing."""

    problems: set[Problem]
    void: set[tuple[int, str]]
    dead: set[str]


class Rehearsed(Struct):
    """`deaths` has, for each correction in turn, those who would be dead because of it."""

    mistakes: tuple[Mistake, ...]
    deaths: list[set[str]]
    before: Ending
    after: Ending


class Rehearsal:
    def __init__(self, history: History, stretch: Stretch, claim: int) -> None:
        self._history = history
        self._claim = claim
        later = islice(history.timeline.facts(stretch.claim.position), MOST_ENTRIES_AFTER)
        self._facts = [*stretch.facts, (claim, stretch.claim), *later]
        self._endings: dict[tuple[Position, frozenset[Mistake]], Ending] = {}
        self._alive = {key for key, each in history.latest.state.characters.items() if each.life != "dead"}

    def of(self, mistakes: tuple[Mistake, ...]) -> Rehearsed | None:
        """None if one of the corrections would be refused, or the claim would still fail."""
        touched = (event for m in mistakes for event in (m.was, m.truth, *dict(m.along).values()) if event)
        first = min(event.position for event in touched)
        endings = [self._ending(first, mistakes[:count]) for count in range(len(mistakes) + 1)]
        deaths = []
        for mistake, before, after in zip(mistakes, endings, endings[1:], strict=False):
            if mistake.truth and mistake.truth.position == mistake.was.position:
                named = {(mistake.entry, key) for key in mistake.truth.who}
                if (named <= after.void and not named <= before.void) or self._stays_undone(mistake):
                    return None
            deaths.append((after.dead - before.dead) & (self._alive | endings[0].dead - before.dead))
        if any(entry == self._claim for entry, _, _ in endings[-1].problems):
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
            fold.apply(corrected(facts, {n: e for mistake in mistakes for n, e in mistake.changes.items()}))
            fold.settle()
            self._endings[key] = Ending(
                {problem_of(f) for f in fold.findings if f.problem},
                {(f.entry, f.who) for f in fold.findings if f.void},
                {key for key, character in fold.state.characters.items() if character.life == "dead"},
            )
        return self._endings[key]
