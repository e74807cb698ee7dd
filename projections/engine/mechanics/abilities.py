"""Abilities with a limited number of uses. Spell slots are some of them."""

from collections.abc import Iterable

from ledger import events, limits
from ledger.clock import DAY, HOUR
from ledger.name_matching import caseless, plain_name
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.strain import strain_by_spell
from projections.engine.resource_names import PACT, SLOTS
from projections.engine.state import Ability, Character
from projections.engine.timers import Phase, character_timer

DAWN = 6 * HOUR


@for_each(events.Ability)
def define(game: MechanicContext, character: Character, definition: events.Ability | events.Resource) -> None:
    ability = Ability(definition.uses, definition.uses, definition.per, definition.short_gives, definition.spell)
    ability.gives = definition.gives
    _put_ability(game, character, definition.name, ability)


def follow_sheet(game: MechanicContext, character: Character, sheet: events.Sheet) -> None:
    if sheet.slots is not None:
        for level, name in enumerate(SLOTS):
            count = sheet.slots[level] if level < len(sheet.slots) else 0
            _put_ability(game, character, name, Ability(count, count, "long", spell=True))
    if sheet.pact is not None:
        _put_ability(game, character, PACT, Ability(sheet.pact, sheet.pact, "short", spell=True))
    for resource in sheet.abilities:
        define(game, character, resource)


def _put_ability(game: MechanicContext, character: Character, name: str, ability: Ability) -> None:
    """Adds an ability, or redefines it. What was used of it stays used."""
    name = _known_as(character, name)
    known = character.abilities.get(name)
    if ability.uses:
        character.abilities[name] = ability
        ability.left = known.left if known else 0
        ability.rolls_due = known.rolls_due if known and known.gives == ability.gives else 0
        used = known.uses - known.left if known else 0
        rule = "ability_kept" if known and known.uses == ability.uses else "ability_left"
        _set_left(game, character, name, ability.uses - used, rule)
    elif known:
        _remove_ability(game, character, name)


def _remove_ability(game: MechanicContext, character: Character, name: str) -> None:
    left = character.abilities.pop(name).left
    game.changed(character, "uses", left, 0, "ability_removed", name=name, uses=0)


def spend_named(game: MechanicContext, character: Character, typed: str, count: int) -> bool:
    """Like `spend_uses`, for an ability that they may not have."""
    name = _held(game, character, typed)
    return name is not None and spend_uses(game, character, name, count)


def spend_uses(game: MechanicContext, character: Character, name: str, count: int) -> bool:
    """Spends uses of an ability. Returns False, and rejects the entry, if too few are left."""
    ability = character.abilities[name]
    if count > ability.left:
        game.reject(character.key, "no_uses_left", name=name, left=ability.left, per=ability.per)
        return False
    _set_left(game, character, name, ability.left - count, "ability_used")
    if ability.spell:
        strain_by_spell(game, character)
    return True


@for_each(events.Regain)
def regain(game: MechanicContext, character: Character, gain: events.Regain) -> None:
    if gain.extra and can_make_slot(character, gain.name):
        character.abilities.setdefault(gain.name, Ability(0, 0, "long", spell=True))
    regain_named(game, character, gain.name, gain.count, extra=gain.extra)


def can_make_slot(character: Character, name: str) -> bool:
    """Whether this is a slot that they may have as an extra. Sorcery points buy levels that the sheet lacks."""
    return name in SLOTS and not character.abilities.keys().isdisjoint(SLOTS)


def regain_named(game: MechanicContext, character: Character, typed: str, count: int, *, extra: bool = False) -> None:
    if name := _held(game, character, typed):
        ability = character.abilities[name]
        ability.rolls_due = max(ability.rolls_due - (not extra), 0)
        _give_back(game, character, name, count, "ability_left", extra=extra)


def _give_back(
    game: MechanicContext, character: Character, name: str, count: int, rule: str, *, extra: bool = False
) -> None:
    ability = character.abilities[name]
    most = limits.AMOUNT if extra else max(ability.uses, ability.left)
    _set_left(game, character, name, min(ability.left + count, most), rule)


def set_uses(game: MechanicContext, character: Character, typed: str, left: int) -> None:
    if name := _held(game, character, typed):
        _set_left(game, character, name, min(left, character.abilities[name].uses), "ability_left")


def uses_left(character: Character, name: str) -> int:
    ability = character.abilities.get(_known_as(character, name))
    return ability.left if ability else 0


def restore(game: MechanicContext, character: Character, which: str) -> None:
    """Gives back the uses of abilities after a rest.

    `which` is what the kind of rest restores: "none", "short" or "all".
    """
    for name, ability in tuple(character.abilities.items()):
        if not ability.uses and which == "all":
            _remove_ability(game, character, name)
        elif ability.left == ability.uses or which == "none":
            continue
        elif ability.left > ability.uses:
            if which == "all":
                _set_left(game, character, name, ability.uses, "ability_left")
        elif ability.per == "short" or (ability.per == "long" and which == "all"):
            _set_left(game, character, name, ability.uses, "ability_restored")
        elif ability.short_gives:
            _give_back(game, character, name, ability.short_gives, "ability_restored")


def _next_dawn(game: MechanicContext, character: Character) -> int | None:
    if not character.abilities:
        return None
    return min((each.returns_at for each in character.abilities.values() if each.returns_at), default=None)


@character_timer(Phase.RECOVERY, _next_dawn)
def _restore_at_dawn(game: MechanicContext, character: Character) -> None:
    game.entry = character.last_entry
    for name, ability in character.abilities.items():
        if not ability.returns_at or ability.returns_at > game.minute:
            continue
        if "d" in ability.gives:
            ability.rolls_due += 1
            _await_dawn(game, ability)
            game.tell(character.key, "roll_due", name=name, dice=ability.gives)
        else:
            _give_back(game, character, name, int(ability.gives or ability.uses), "ability_dawned")


def ability_among(character: Character, names: Iterable[str]) -> str | None:
    """Their ability that has one of these names, whatever its hyphens and spaces."""
    wanted = set(map(plain_name, names))
    return next((name for name in character.abilities if plain_name(name) in wanted), None)


def _held(game: MechanicContext, character: Character, typed: str) -> str | None:
    name = _known_as(character, typed)
    if name in character.abilities:
        return name
    game.reject(character.key, "no_such_ability", name=name)
    return None


def _known_as(character: Character, name: str) -> str:
    if name in character.abilities:
        return name
    return next((known for known in character.abilities if caseless(known) == caseless(name)), name)


def _set_left(game: MechanicContext, character: Character, name: str, left: int, rule: str) -> None:
    ability = character.abilities[name]
    before, ability.left = ability.left, max(left, 0)
    if ability.per == "dawn":
        _await_dawn(game, ability)
    if game.tracing:
        game.changed(character, "uses", before, ability.left, rule, name=name, left=ability.left, uses=ability.uses)


def _await_dawn(game: MechanicContext, ability: Ability) -> None:
    """Has the next dawn restore it, unless it is full, or the rolls that are due must fill it."""
    missing = max(ability.uses - ability.left, 0)
    ability.rolls_due, ability.returns_at = min(ability.rolls_due, missing), None
    if ability.rolls_due < missing:
        ability.returns_at = game.minute + DAY - (game.minute - DAWN) % DAY
        game.set_alarm(_restore_at_dawn, ability.returns_at)
