"""What a character's running effects come to. Different ones add up; of two with one name, the stronger counts."""

from collections.abc import Iterable
from functools import lru_cache

from ledger import limits
from ledger.name_matching import caseless
from projections.engine.damage_types import EVERY_TYPE
from projections.engine.mechanic_context import values_of
from projections.engine.rules.formulas import evaluate, mentions
from projections.engine.state import Character, Effect, State


def effect_formula_value(formula: str, character: Character, effect: Effect, **of_a_die: int) -> int:
    if not formula:
        return 0
    if formula == "amount":
        return effect.amount
    class_level = character.classes.get(effect.terms.of_class, character.level)
    values = values_of(character)._replace(amount=effect.amount, class_level=class_level, **of_a_die)  # type: ignore[arg-type]
    return evaluate(formula, values)


def by_name(effects: Iterable[Effect]) -> list[list[Effect]]:
    """Those of each name, the one that counts first."""
    groups: dict[str, list[Effect]] = {}
    for effect in effects:
        groups.setdefault(caseless(effect.name), []).append(effect)
    return [sorted(group, key=_strength, reverse=True) for group in groups.values()]


def effects_named(character: Character, name: str) -> list[Effect]:
    return [effect for effect in character.effects if caseless(effect.name) == caseless(name)]


def concentrated_on(state: State, key: str) -> Effect | None:
    """The effect that this character's concentration holds up, on any one of its bearers."""
    borne = (effect for bearer in state.characters.values() for effect in bearer.effects)
    return next((effect for effect in borne if effect.concentration and effect.caster == key), None)


def does_without(character: Character, need: str, effects: Iterable[Effect] | None = None) -> bool:
    """Whether they need no food, water or sleep: by their sheet, or by these effects, or else by their running ones."""
    if need in character.needs_no:
        return True
    effects = character.effects if effects is None else effects
    return bool(effects) and any(need in effect.terms.needs_no for effect in effects)


def guards_against(character: Character, defence: str, kind: str) -> list[str]:
    """What gives them this defence against a type of damage: effects by name, and their sheet as the empty one."""
    guards = [""] if kind in getattr(character, defence) or defence in character.blanket_defences else []
    for effect in character.effects:
        if (types := getattr(effect.terms, defence)) and covers(types, kind):
            guards.append(effect.name)
    return guards


@lru_cache(maxsize=1024)
def covers(types: tuple[str, ...], kind: str) -> bool:
    return not {kind, EVERY_TYPE}.isdisjoint(map(caseless, types))


def shifts_of_maximum(character: Character, *, of_form: bool = False) -> list[tuple[str, int]]:
    """The name of each effect that moves their own maximum, or their form's, and by how much."""
    shifts = []
    for group in by_name(effect for effect in character.effects if effect.of_form == of_form):
        if len(group) == 1 and not (group[0].terms.max_bonus or group[0].terms.max_penalty):
            continue
        bonus = max(effect_formula_value(effect.terms.max_bonus, character, effect) for effect in group)
        penalty = max(effect_formula_value(effect.terms.max_penalty, character, effect) for effect in group)
        shifts += [(group[0].name, shift) for shift in (bonus, -penalty) if shift]
    if not of_form and (gained := character.con - modifier_of(character.con_score - character.con_bonus)):
        name = next((effect.name for effect in character.effects if effect.terms.constitution), "")
        shifts.append((name, gained * character.level))
    return shifts


def set_constitution(character: Character, own_score: int) -> None:
    """Sets their Constitution from their own score and their effects."""
    character.con_score, character.con = own_score, modifier_of(own_score)
    for effect, *_weaker in by_name(each for each in character.effects if each.terms.constitution):
        score = effect_formula_value(effect.terms.constitution, character, effect)
        character.con_score = max(min(score, limits.ABILITY_SCORE), 1)
        character.con = modifier_of(character.con_score)
    character.con_bonus = character.con_score - own_score


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def die_healing(character: Character, healed: int, con: int, faces: int) -> tuple[int, list[str]]:
    """What the effects make of a die that would heal so much, `con` included; and the names of those that act."""
    if not (acting := [effect for effect in character.effects if effect.terms.die_heals]):
        return healed, []
    acting = [group[0] for group in by_name(acting)]
    # One that replaces the roll goes before one that builds on it.
    for effect in sorted(acting, key=lambda e: (mentions(e.terms.die_heals, "roll"), not e.terms.die_heals_first)):
        healed = effect_formula_value(
            effect.terms.die_heals, character, effect, con=con, roll=healed - con, faces=faces
        )
    return healed, [effect.name for effect in acting]


def _strength(effect: Effect) -> tuple[int, bool, int]:
    return effect.amount, effect.ends_at is None, effect.ends_at or 0
