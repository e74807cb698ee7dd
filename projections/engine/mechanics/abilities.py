"""Abilities with a limited number of uses."""

from ledger import events
from ledger.text import caseless
from projections.engine.game import Game
from projections.engine.handlers import for_each
from projections.engine.state import Ability, Character


@for_each(events.Ability)
def define(game: Game, character: Character, definition: events.Ability) -> None:
    name = _known_as(character, definition.name)
    known = character.abilities.get(name)
    if not definition.uses:
        character.abilities.pop(name, None)
        return
    used = known.uses - known.left if known else 0
    left = max(definition.uses - used, 0)
    character.abilities[name] = Ability(definition.uses, left, definition.per)
    _tell(game, character, "ability_left", name)


@for_each(events.Use)
def use(game: Game, character: Character, usage: events.Use) -> None:
    name = _known_as(character, usage.name)
    ability = character.abilities.get(name)
    if ability is None:
        game.reject(character.key, "no_such_ability", name=name)
    elif usage.count > ability.left:
        game.reject(
            character.key,
            "no_uses_left",
            name=name,
            left=ability.left,
            per=ability.per,
        )
    else:
        ability.left -= usage.count
        _tell(game, character, "ability_left", name)


def restore(game: Game, character: Character, which: str) -> None:
    for name, ability in character.abilities.items():
        if ability.left < ability.uses and which in ("all", ability.per):
            ability.left = ability.uses
            _tell(game, character, "ability_restored", name)


def _known_as(character: Character, name: str) -> str:
    return next((known for known in character.abilities if caseless(known) == caseless(name)), name)


def _tell(game: Game, character: Character, rule: str, name: str) -> None:
    ability = character.abilities[name]
    game.tell(character.key, rule, name=name, left=ability.left, uses=ability.uses)
