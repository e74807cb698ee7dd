"""How well a history fits what players do, which tells apart corrections that give the same numbers.

Players act on their own sheets, and not on the ledger. So if it has them heal the wrong one, fight on past a dying
friend or spend hit dice that they do not need, that hints that it was already wrong by then.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from math import prod

from ledger import events
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.mechanics.hit_dice import dice_to_spend, next_die
from projections.engine.state import Character


class PlayerAction(Enum):
    """Something that players did, as the ledger has it, which makes a history more or less likely."""

    HEALED_THE_DYING = auto()
    LEFT_THEM_DYING = auto()
    DID_NOT_HEAL_THE_WORST_HURT = auto()
    WASTED_A_DIE = auto()
    SPENT_NONE_THOUGH_HURT = auto()


ActionCounts = Counter[PlayerAction]

# What each does to a history's odds. A fall explains why someone was healed just then.
_WEIGHTS = {
    PlayerAction.HEALED_THE_DYING: 3.1,
    PlayerAction.LEFT_THEM_DYING: 0.2,
    PlayerAction.DID_NOT_HEAL_THE_WORST_HURT: 0.28,
    PlayerAction.WASTED_A_DIE: 0.42,
    PlayerAction.SPENT_NONE_THOUGH_HURT: 0.33,
}
# Tables differ in their habits, and one slip can make a whole run of entries odd, so only so many count.
_MOST_OF_A_KIND = 2


def likelihood_ratio(before: ActionCounts, after: ActionCounts) -> float:
    """How many times likelier the history with the counts `after` is than that with `before`."""
    changes = {
        action: min(max(after[action] - before[action], -_MOST_OF_A_KIND), _MOST_OF_A_KIND) for action in PlayerAction
    }
    return prod(_WEIGHTS[action] ** change for action, change in changes.items())


def apply_counting_actions(fold: Fold, facts: Iterable[Fact]) -> ActionCounts:
    """Applies the facts to the fold, and counts what the players do in them."""
    actions: ActionCounts = Counter()
    yet_to_spend: set[str] = set()
    for fact in facts:
        event = fact[1]
        if yet_to_spend:
            fold.advance(event.at)
        party = [each for each in fold.state.characters.values() if each.takes_part and not each.companion]
        if isinstance(event, events.Spend):
            actions[PlayerAction.WASTED_A_DIE] += sum(_wastes(each, event) for each in party if each.key in event.who)
            yet_to_spend.difference_update(event.who)
        else:
            actions[PlayerAction.SPENT_NONE_THOUGH_HURT] += sum(_needs_a_die(c) for c in party if c.key in yet_to_spend)
            yet_to_spend = set(event.who) if isinstance(event, events.Rest) else set()
            if party and isinstance(event, events.Rolled | events.Span):
                actions.update(_healing_choice(event, party))
        fold.apply([fact])
    return actions


def _healing_choice(event: events.Event, party: list[Character]) -> Iterator[PlayerAction]:
    healed = event.who if isinstance(event, events.Heal) else ()
    if dying := [each.key for each in party if each.life == "dying"]:
        yield PlayerAction.HEALED_THE_DYING if any(key in healed for key in dying) else PlayerAction.LEFT_THEM_DYING
    elif healed and min(party, key=lambda each: each.hp / max(each.max_hp, 1)).key not in healed:
        yield PlayerAction.DID_NOT_HEAL_THE_WORST_HURT


def _wastes(character: Character, spending: events.Spend) -> bool:
    return character.max_hp - character.hp < sum(
        _average_healing(character, faces) for faces, roll in spending.dice if roll
    )


def _needs_a_die(character: Character) -> bool:
    missing = character.max_hp - character.hp
    return dice_to_spend(character) > 0 and missing >= _average_healing(character, next_die(character.held, 0))


def _average_healing(character: Character, faces: int) -> float:
    return (faces + 1) / 2 + character.con
