"""A fold that is given facts in story order, and applies them in game order only when it is asked for a state."""

from bisect import bisect_left
from typing import NamedTuple

from ledger.timeline import Fact
from projections.engine.fold import Fold

Rank = tuple[int, float]
"""A fact's minute, and its turn in that minute."""

_FACTS_BETWEEN_COPIES = 64


class _SavedFold(NamedTuple):
    applied: int
    minute: int
    fold: Fold


class LazyFold:
    """Folds facts that may be added out of order.

    Keeps copies as it goes, so that a fact which arrives behind the others costs only a short refold.
    """

    def __init__(self, start: Fold) -> None:
        self._ranks: list[Rank] = []
        self._facts: list[Fact] = []
        self._copies = [_SavedFold(0, -1, start)]
        self._fold: Fold | None = None
        self._applied, self._minute = 0, -1

    def add(self, rank: Rank, fact: Fact) -> None:
        ranks = self._ranks
        index = len(ranks) if not ranks or rank > ranks[-1] else bisect_left(ranks, rank)
        ranks.insert(index, rank)
        self._facts.insert(index, fact)
        if index < self._applied or rank[0] < self._minute:
            self._go_back(index, rank[0])

    def before(self, rank: Rank) -> Fold:
        """The state that a fact of this rank would meet. Do not change it."""
        index = bisect_left(self._ranks, rank)
        if index < self._applied or rank[0] < self._minute:
            self._go_back(index, rank[0])
        fold = self._fold = self._fold or self._copies[-1].fold.copy()
        while self._applied < index:
            facts = self._facts[self._applied : min(index, self._copies[-1].applied + _FACTS_BETWEEN_COPIES)]
            fold.apply(facts)
            self._applied += len(facts)
            self._minute = max(self._minute, facts[-1][1].at)
            if self._applied == self._copies[-1].applied + _FACTS_BETWEEN_COPIES:
                self._copies.append(_SavedFold(self._applied, self._minute, fold.copy()))
        fold.advance(rank[0])
        fold.findings.clear()
        self._minute = max(self._minute, rank[0])
        return fold

    def _go_back(self, index: int, minute: int) -> None:
        while self._copies[-1].applied > index or self._copies[-1].minute > minute:
            self._copies.pop()
        self._applied, self._minute, self._fold = self._copies[-1].applied, self._copies[-1].minute, None
