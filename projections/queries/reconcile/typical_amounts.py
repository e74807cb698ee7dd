"""How usual an amount of damage or healing is at this table."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import exp, log, pi, sqrt

from ledger import events
from ledger.timeline import Fact

# What is assumed before the table has shown its own: amounts of about 10, give or take a factor of 2.
_ASSUMED = {5: 1, 10: 2, 20: 1}
_ASSUMED_SPREAD = 0.7
_SPREAD = 0.25


class TypicalAmounts:
    """Estimates the chance of an amount from the entries of one kind: each makes those near it likelier."""

    def __init__(self, facts: Iterable[Fact], kind: type[events.Rolled]) -> None:
        self._seen = Counter(event.amount for _, event in facts if isinstance(event, kind) and event.amount)
        self.chance = cache(self._chance)

    def _chance(self, amount: int, in_doubt: int = 0) -> float:
        """The chance of this amount. One entry of the amount `in_doubt` is left out, since it may be the mistake."""
        seen = sum((times - (each == in_doubt)) * _near(amount, each, _SPREAD) for each, times in self._seen.items())
        assumed = sum(times * _near(amount, each, _ASSUMED_SPREAD) for each, times in _ASSUMED.items())
        return (seen + assumed) / (self._seen.total() + sum(_ASSUMED.values()))


def _near(amount: int, other: int, spread: float) -> float:
    """A log-normal curve, on amounts shifted a little so that 1 and 2 are not far apart."""
    size = amount + 2
    return exp(-((log(size / (other + 2)) / spread) ** 2) / 2) / (size * spread * sqrt(2 * pi))
