"""How usual an amount of damage or healing is at this table."""

from collections.abc import Iterable
from math import exp, log, pi, sqrt

from ledger import events
from ledger.timeline import Fact

# What is assumed before the table has shown its own: amounts of about 10, give or take a factor of 2.
_ASSUMED = [log(5), log(10), log(20)] * 2
_LEAST_SPREAD = 0.4
# Now and then an amount is nothing like the others.
_OUTLIERS = 0.1


class Amounts:
    """A log-normal fit to the amounts in the entries of one kind."""

    def __init__(self, facts: Iterable[Fact], kind: type[events.Rolled]) -> None:
        logs = [*_ASSUMED, *(log(event.amount) for _, event in facts if isinstance(event, kind) and event.amount)]
        self._mean = sum(logs) / len(logs)
        self._spread = max(sqrt(sum((each - self._mean) ** 2 for each in logs) / len(logs)), _LEAST_SPREAD)

    def chance(self, amount: int) -> float:
        size = amount or 0.5
        usual, wide = (
            exp(-(((log(size) - self._mean) / spread) ** 2) / 2) / (size * spread * sqrt(2 * pi))
            for spread in (self._spread, 3 * self._spread)
        )
        return (1 - _OUTLIERS) * usual + _OUTLIERS * wide
