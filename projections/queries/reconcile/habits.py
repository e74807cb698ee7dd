"""How well a history fits what players do, which tells apart corrections that give the same numbers.

Players act on their own sheets, and not on the ledger. So if it has them heal the wrong one, fight on past a dying
friend or spend hit dice that they do not need, that hints that it was already wrong by then. Tables differ, so each
habit weighs only as much as this table's own entries bear it out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import prod
from typing import NamedTuple

from ledger import events
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.mechanics.hit_dice import dice_to_spend, next_die
from projections.engine.state import Character


class Habit(NamedTuple):
    """How often it is kept at a `usual` table, and how often it would only seem kept, `by_chance`."""

    name: str
    usual: float
    by_chance: float


TEND_THE_DYING = Habit("tend the dying first", 0.82, 0.25)
HEAL_THE_WORST = Habit("heal the worst hurt", 0.75, 0.4)
SPEND_NO_MORE = Habit("spend no more hit dice than needed", 0.88, 0.75)
SPEND_WHEN_HURT = Habit("spend hit dice when hurt", 0.9, 0.78)

Conduct = Counter[tuple[Habit, bool]]
"""How often each habit was kept, and broken."""

# What is usual counts for so many occasions, since the table's own are skewed by the very slip that is sought.
_WEIGHT_OF_THE_USUAL = 40
# One slip can make a whole run of entries odd, so only so many count.
_MOST_OCCASIONS = 3


def share(times: int, times_not: int, usual: float, weight: int = _WEIGHT_OF_THE_USUAL) -> float:
    """How often this table does something."""
    return (times + usual * weight) / (times + times_not + weight)


def sway(table: Conduct, before: Conduct, after: Conduct) -> float:
    """How much likelier the second history is, at a table that behaves so."""

    def weight(habit: Habit, is_kept: bool) -> float:
        kept = max(share(table[habit, True], table[habit, False], habit.usual), habit.by_chance)
        return kept / habit.by_chance if is_kept else (1 - kept) / (1 - habit.by_chance)

    changes = {each: after[each] - before[each] for each in (*before, *after)}
    return prod(weight(*each) ** min(max(by, -_MOST_OCCASIONS), _MOST_OCCASIONS) for each, by in changes.items())


def applied(fold: Fold, facts: Iterable[Fact]) -> Conduct:
    """Applies the facts, and watches what the players do."""
    conduct: Conduct = Counter()
    resting: set[str] = set()
    for fact in facts:
        event = fact[1]
        if resting:
            fold.advance(event.at)
        party = [each for each in fold.state.characters.values() if each.takes_part and not each.companion]
        if isinstance(event, events.Spend):
            conduct.update(_spending(event, party))
            resting.difference_update(event.who)
        else:
            conduct.update((SPEND_WHEN_HURT, False) for each in party if each.key in resting and _needs_a_die(each))
            resting = set(event.who) if isinstance(event, events.Rest) else set()
            if party and isinstance(event, events.Damage | events.Heal):
                conduct.update(_fighting(event, party))
        fold.apply([fact])
    return conduct


def _fighting(event: events.Damage | events.Heal, party: list[Character]) -> Iterator[tuple[Habit, bool]]:
    healed = event.who if isinstance(event, events.Heal) else ()
    if dying := [each.key for each in party if each.life == "dying"]:
        yield TEND_THE_DYING, any(key in healed for key in dying)
    elif healed:
        yield HEAL_THE_WORST, min(party, key=lambda each: each.hp / max(each.max_hp, 1)).key in healed


def _spending(event: events.Spend, party: list[Character]) -> Iterator[tuple[Habit, bool]]:
    for each in party:
        if each.key in event.who:
            yield SPEND_WHEN_HURT, True
            yield SPEND_NO_MORE, each.max_hp - each.hp >= sum(_worth(each, faces) for faces, roll in event.dice if roll)


def _needs_a_die(character: Character) -> bool:
    return dice_to_spend(character) > 0 and character.max_hp - character.hp >= _worth(
        character, next_die(character.held, 0)
    )


def _worth(character: Character, faces: int) -> float:
    return (faces + 1) / 2 + character.con
