"""What takes damage off a hit, apart from resistance: a flat reduction, and a ward's own pool."""

from projections.engine.effect_stacking import by_name, covers, effect_formula_value, effects_named
from projections.engine.mechanic_context import MechanicContext
from projections.engine.state import Character, Effect

# What has acted on a hit: a defence by its effect's name, or a reduction or a ward with the damage that it took off.
Guards = list[str | tuple[str, int]]
_POINTS_PER_SLOT_LEVEL = 2


def reduced(character: Character, kind: str, amount: int, guards: Guards) -> int:
    """One part of a hit, less their flat reductions. Each comes off a hit once, however many parts that has."""
    reducing = [each for each in character.effects if each.terms.reduces_by and covers(each.terms.reduces, kind)]
    for effect, *_weaker in by_name(reducing) if reducing else ():
        left = effect_formula_value(effect.terms.reduces_by, character, effect) - _taken_by(effect, guards)
        amount -= _take(effect, min(amount, left), guards)
    return amount


def past_wards(
    game: MechanicContext, character: Character, amount: int, guards: Guards, *, after_resistance: bool
) -> int:
    """What is left of one part of a hit, once the wards that act at this point have taken their share."""
    for effect in character.effects:
        if effect.ward_hp and amount and effect.terms.ward_after_resistance == after_resistance:
            taken = _take(effect, min(amount, effect.ward_hp), guards)
            amount -= taken
            _set_ward(game, character, effect, effect.ward_hp - taken)
    return amount


def raise_ward(game: MechanicContext, character: Character, effect: Effect) -> bool:
    """Gives a new ward its pool. Returns True if they have this ward already, which then gains as much instead."""
    points = effect_formula_value(effect.terms.ward, character, effect)
    effect.ward_hp = effect.ward_max_hp = points
    if running := next((each for each in effects_named(character, effect.name) if each.ward_max_hp), None):
        running.ward_max_hp = max(running.ward_max_hp, points)
        _set_ward(game, character, running, running.ward_hp + points)
    return running is not None


def refill_wards(game: MechanicContext, caster: Character, school: str, level: int, *, with_slot: bool) -> None:
    """Feeds the wards that a spell of this school refills."""
    for effect in caster.effects:
        is_fed = effect.terms.ward_refilled_by == school and (with_slot or effect.terms.ward_needs_no_slot)
        if is_fed and level and effect.ward_hp < effect.ward_max_hp:
            _set_ward(game, caster, effect, effect.ward_hp + _POINTS_PER_SLOT_LEVEL * level)


def _set_ward(game: MechanicContext, character: Character, effect: Effect, points: int) -> None:
    effect.ward_hp = min(points, effect.ward_max_hp)
    data = {"name": effect.name, "left": effect.ward_hp, "most": effect.ward_max_hp}
    game.changed(character, "effect", 1, 1, "ward_left", **data)


def _taken_by(effect: Effect, guards: Guards) -> int:
    return sum(each[1] for each in guards if isinstance(each, tuple) and each[0] == effect.name)


def _take(effect: Effect, amount: int, guards: Guards) -> int:
    if amount > 0:
        guards.append((effect.name, amount))
    return max(amount, 0)
