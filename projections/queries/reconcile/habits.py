"""How well a history fits what players do, which tells apart corrections that give the same numbers.

Players act on their own sheets, and not on the ledger. So if it has them heal the wrong one, or fight on past a
dying friend, that hints that it was already wrong by then.
"""

from collections.abc import Iterable

from ledger import events
from ledger.timeline import Fact
from projections.engine.fold import Fold

_ODDITY = 0.25
# Tables differ in their habits, so only so many count.
_MOST_ODDITIES = 3


def sway(oddities_before: int, oddities_after: int) -> float:
    """How much likelier the second history is."""
    return _ODDITY ** min(max(oddities_after - oddities_before, -_MOST_ODDITIES), _MOST_ODDITIES)


def applied(fold: Fold, facts: Iterable[Fact]) -> int:
    """Applies the facts. Counts the healings that pass over the worst hurt, and the hits while someone lies dying."""
    oddities = 0
    for fact in facts:
        event = fact[1]
        if isinstance(event, events.Damage | events.Heal):
            party = [each for each in fold.state.characters.values() if each.takes_part and not each.companion]
            if worst := min(party, key=lambda each: each.hp / max(each.max_hp, 1), default=None):
                oddities += worst.key not in event.who if isinstance(event, events.Heal) else worst.life == "dying"
        fold.apply([fact])
    return oddities
