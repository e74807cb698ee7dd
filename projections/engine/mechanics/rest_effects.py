"""What a rest that counts gives, in the order that the rules give it."""

from functools import lru_cache
from typing import Any, NamedTuple

from projections.engine.effect_stacking import by_name, effect_formula_value
from projections.engine.mechanic_context import MechanicContext, bodily_values
from projections.engine.mechanics import abilities, effect_endings
from projections.engine.mechanics.afflictions import end_affliction, end_drains, mend_injuries, shift_wounds
from projections.engine.mechanics.effects_in_rests import applies_to, effects_counting, gives_in_rests, is_unsafe
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.mechanics.hit_dice import shift_dice
from projections.engine.mechanics.hit_points import cannot_heal, gain_hp, set_temp_hp
from projections.engine.mechanics.rest_circumstances import tell_circumstances
from projections.engine.mechanics.supplies import draw
from projections.engine.rules.formulas import ALL, Values, evaluate
from projections.engine.rules.model import OVERNIGHT_MINUTES, RestKind
from projections.engine.state import Character, Effect, HitDiceAllowance, OngoingSpan


class _Effects(NamedTuple):
    exhaustion: int
    hp: int
    dice: int
    spare: int
    spend: int
    values: Values


@lru_cache(maxsize=8192)
def _effects(kind: RestKind, body: Any, setting: Any, dice_given: int, spare_given: int) -> _Effects:
    values = Values(*body, *setting)
    exhaustion = evaluate(kind.exhaustion_gain, values) - evaluate(kind.exhaustion_relief, values)
    dice = evaluate(kind.dice, values)
    dice = values.spent if dice == ALL else max(dice - dice_given, 0)
    spare = spare_given + max(dice - values.spent, 0) if kind.spare_dice else 0
    spend = evaluate(kind.spend, values._replace(spare=spare))
    return _Effects(exhaustion, evaluate(kind.hp, values), dice, spare, spend, values)


def recover(
    game: MechanicContext,
    character: Character,
    span: OngoingSpan,
    kind: RestKind,
    food: float,
    water: float,
    dice_given: int = 0,
    spare_given: int = 0,
) -> int:
    """Gives a character the benefits of a rest.

    Returns the dice regained. A rest of several days passes what its nights have already given.
    """
    key = character.key
    tended = key in span.tended and key not in span.untended
    if key in span.untended and kind.uses_kit:
        game.tell(key, "no_healer")
    setting = (food, water, not (span.unsafe and is_unsafe(character, span, kind)), tended, key in span.in_armor)
    helping = _effects_that_give(character, span, kind) if character.effects or span.effect_changes else ()
    if tended and kind.uses_kit and not span.tends_only_who_gains:
        draw(game, character, "kits", 1, span.drawn)
    body = bodily_values(character)
    exhaustion, hp, dice, spare, spend, values = _effects(kind, body, setting, dice_given, spare_given)
    if game.keeps_steps:
        game.tell(character.key, "rested", kind=kind.name, values=values)
        if not kind.each_day:
            tell_circumstances(game, character, kind, values)

    shifts = exhaustion > 0 or (exhaustion and character.exhaustion)
    if shifts or kind.convalescence or character.drain or character.lasting_drain or character.effects:
        _lift_burdens(game, character, kind, exhaustion, values)
        if character.life == "dead":
            return 0
        _, hp, dice, spare, spend, values = _effects(kind, bodily_values(character), setting, dice_given, spare_given)
    if tended and kind.uses_kit and span.tends_only_who_gains:
        untended = (*setting[:3], False, setting[4])
        if _gains(character, kind, body, untended, setting):
            draw(game, character, "kits", 1, span.drawn)
        else:
            game.tell(key, "needs_no_tending")
            _, hp, dice, spare, spend, values = _effects(kind, bodily_values(character), untended, 0, 0)
    if character.temp_hp and kind.minutes >= OVERNIGHT_MINUTES:
        set_temp_hp(game, character, 0, "temp_ended")

    pool = character.form or character
    cap = pool.max_hp // 2 if kind.bloodied_cap and pool.hp * 2 <= pool.max_hp else None
    if hp and pool.hp < pool.max_hp:
        data = {"kind": kind.name, "formula": kind.hp, "values": values} if game.tracing else None
        gain_hp(game, character, hp, "rest_hp", cap, f"{kind.name}.hp", data)
    if dice and character.hd < character.level:
        before = character.hd
        shift_dice(character, dice)
        if game.tracing:
            sums: dict[str, Any] = {"kind": kind.name, "formula": kind.dice, "values": values, "amount": dice}
            game.changed(character, "hd", before, character.hd, "rest_dice", f"{kind.name}.dice", **sums)
    character.allowance = HitDiceAllowance(span.entry, span.due, kind.name, spend, spare, cap)

    if character.wounds and kind.closes_wounds:
        shift_wounds(game, character, -character.wounds, "wounds_rested", f"{kind.name}.closes_wounds")
    if character.afflictions and kind.injury_days:
        mend_injuries(game, character, kind.injury_days)
    if character.had_once:
        effect_endings.allow_again(character, kind.abilities)
    for effect in helping:
        _give_by_effect(game, character, effect, cap)
    if character.abilities:
        abilities.restore(game, character, kind.abilities)
    return dice


def _effects_that_give(character: Character, span: OngoingSpan, kind: RestKind) -> list[Effect]:
    counting = effects_counting(character, span, kind)
    giving = (each for each in counting if gives_in_rests(each.terms) and applies_to(each.terms, kind))
    # A rest of several days is made of nights, each of which has given already.
    return [] if kind.each_day else [group[0] for group in by_name(giving)]


def _give_by_effect(game: MechanicContext, character: Character, effect: Effect, cap: int | None) -> None:
    terms, name = effect.terms, effect.name
    relief, hp, dice, temp_hp = (
        effect_formula_value(formula, character, effect)
        for formula in (terms.rest_relief, terms.rest_hp, terms.rest_dice, terms.rest_temp_hp)
    )
    # Only food and water lift the levels that come of going without.
    liftable = max(character.exhaustion - character.thirst_levels - character.hunger_levels, 0)
    shift_exhaustion(game, character, -min(relief, liftable), "effect_in_rest", name=name)
    pool = character.form or character
    if hp and pool.hp < pool.max_hp:
        gain_hp(game, character, hp, "effect_hp", cap, data={"name": name})
    if dice and character.hd < character.level:
        before = character.hd
        shift_dice(character, dice)
        game.changed(character, "hd", before, character.hd, "effect_in_rest", name=name)
    if temp_hp > character.temp_hp:
        character.temp_hp_from = 0
        set_temp_hp(game, character, temp_hp, "effect_in_rest", name=name)


def suffer_failed_night(
    game: MechanicContext, character: Character, span: OngoingSpan, kind: RestKind, food: float, water: float
) -> None:
    """Adds the exhaustion that a night of this kind would have cost if it had counted."""
    setting = (food, water, not is_unsafe(character, span, kind), False, character.key in span.in_armor)
    levels = _effects(kind, bodily_values(character), setting, 0, 0).exhaustion
    if levels > 0:
        data = {"kind": kind.name, "food": food, "water": water}
        shift_exhaustion(game, character, levels, "rest_hardship", f"{kind.name}.exhaustion_gain", **data)


def _gains(character: Character, kind: RestKind, body_before: Any, untended: Any, tended: Any) -> bool:
    """Whether tending leaves them better off. A spare die is a gain only for someone who could use it."""
    pool, spent = character.form or character, character.level - character.hd
    missing = 0 if cannot_heal(character) else pool.max_hp - pool.hp

    def worth(setting: Any) -> tuple[int, ...]:
        first, found = (_effects(kind, body, setting, 0, 0) for body in (body_before, bodily_values(character)))
        relief = min(-first.exhaustion, first.values.exhaustion)
        dice_to_use = (found.spare, found.spend) if found.hp < missing or character.wounds else (0, 0)
        return relief, min(found.hp, missing), min(found.dice, spent), *dice_to_use

    return any(after > before for before, after in zip(worth(untended), worth(tended), strict=True))


def _lift_burdens(game: MechanicContext, character: Character, kind: RestKind, exhaustion: int, values: Values) -> None:
    rule = "rest_hardship" if exhaustion > 0 else "rest_relief"
    key = "exhaustion_gain" if exhaustion > 0 else "exhaustion_relief"
    data = {"kind": kind.name, "food": values.food, "water": values.water}
    shift_exhaustion(game, character, exhaustion, rule, f"{kind.name}.{key}", **data)
    if kind.ends_drains != "none" and character.life != "dead":
        end_drains(game, character, "rested", lasting_too=kind.ends_drains == "all")
    if character.effects:
        effect_endings.after_rest(game, character, kind.abilities)
    if kind.convalescence:
        character.hungry_days = character.hunger_levels = character.thirst_levels = 0
        character.saves = []
        end_affliction(game, character, "no-healing")
