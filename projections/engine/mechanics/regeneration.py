"""Hit points that an effect gives again and again as time passes.

A replay must not roll, so dice count at their average, rounded down over each unbroken run of gains.
"""

from projections.engine.effect_stacking import by_name
from projections.engine.mechanic_context import FOREVER, MechanicContext
from projections.engine.mechanics.hit_points import cannot_heal, gain_hp
from projections.engine.state import Character, Effect
from projections.engine.timers import Phase, timer


def begin_regenerating(game: MechanicContext, effect: Effect) -> None:
    effect.gains_at = game.minute + _period(effect)
    game.set_alarm(_regenerate, effect.gains_at)


@timer(Phase.GAINS)
def _regenerate(game: MechanicContext) -> int:
    soonest, may_wake = FOREVER, False
    for character in game.state.characters.values():
        if character.effects and (effects := [each for each in character.effects if each.gains_at is not None]):
            _take_gains(game, character, effects)
            soonest = min(soonest, *(each.gains_at or FOREVER for each in effects))
            may_wake |= not character.hp and any(_can_gain(character, each) for each in effects)
    if may_wake or soonest == FOREVER:
        return soonest
    # Nothing else happens before the next entry or timer, so all the gains up to then can be taken at one visit.
    others = (alarm for run_timer, alarm in game.alarms.items() if run_timer is not _regenerate)
    return max(soonest, min(game.horizon, *others))


def _take_gains(game: MechanicContext, character: Character, effects: list[Effect]) -> None:
    has_gained = False
    for counting, *weaker in by_name(effects):
        for effect in weaker:
            _periods_passed(game, effect)
        if not (periods := _periods_passed(game, counting)):
            continue
        if not _can_gain(character, counting):
            counting.gains = 0
            continue
        doubled, dice = _twice_the_average(counting.terms.regenerates), counting.terms.regenerates
        amount = (counting.gains + periods) * doubled // 2 - counting.gains * doubled // 2
        counting.gains += periods
        game.entry = character.entry_at(game.minute) or counting.entry
        data = {"name": counting.name, "dice": "" if dice.isdecimal() else dice}
        gain_hp(game, character, amount, "regenerated", data=data)
        has_gained = True
    pool = character.form or character
    if has_gained and pool.hp == pool.max_hp:
        for effect in effects:
            effect.gains = 0


def _periods_passed(game: MechanicContext, effect: Effect) -> int:
    """Moves the effect on to its next gain after this minute. Returns how many have fallen due."""
    if effect.gains_at is None or effect.gains_at > game.minute:
        return 0
    periods = (game.minute - effect.gains_at) // _period(effect) + 1
    effect.gains_at += periods * _period(effect)
    return periods


def _period(effect: Effect) -> int:
    return effect.terms.regenerates_minutes or 1


def _can_gain(character: Character, effect: Effect) -> bool:
    pool = character.form or character
    is_able = character.takes_part and bool(character.hp or effect.terms.regenerates_at_zero)
    return is_able and pool.hp < pool.max_hp and not cannot_heal(character)


def _twice_the_average(dice: str) -> int:
    rolled, _, bonus = dice.partition("+")
    count, _, faces = rolled.partition("d")
    return int(count) * (int(faces or 1) + 1) + 2 * int(bonus or 0)
