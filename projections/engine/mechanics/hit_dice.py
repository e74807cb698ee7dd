"""Pools of hit dice: regaining them, and spending them."""

from ledger import events
from projections.engine.effect_stacking import die_healing, effect_formula_value
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.afflictions import shift_wounds
from projections.engine.mechanics.hit_points import cannot_heal, gain_hp
from projections.engine.state import Character, HitDiceAllowance


def shift_dice(character: Character, count: int) -> None:
    """Returns dice, or with a negative count takes them, largest first and as far as the pools allow."""
    held = character.held
    for faces, most in character.dice.items():
        moved = min(count, most - held[faces]) if count > 0 else max(count, -held[faces])
        held[faces] += moved
        character.hd += moved
        count -= moved


def next_die(held: dict[int, int], spare: int) -> int:
    """The faces of the die that is spent when none is named."""
    return next((faces for faces, count in held.items() if count or spare), next(iter(held)))


def dice_to_spend(character: Character) -> int:
    allowance = character.allowance
    return min(allowance.dice, allowance.spare + character.hd) if allowance else 0


def would_heal(game: MechanicContext, character: Character, allowance: HitDiceAllowance | None, faces: int) -> bool:
    """Whether a die could give them any HP: after a rest, or with no `allowance`, outside one."""
    pool = character.form or character
    ceiling = pool.max_hp if allowance is None or allowance.hp_cap is None else allowance.hp_cap
    most = faces + (character.con + character.die_bonus if allowance else 0)
    return pool.hp < ceiling and not cannot_heal(character) and max(most, game.rules.least_die_healing) > 0


def allowance_from(character: Character, rest: int) -> HitDiceAllowance | None:
    if character.allowance is None or character.allowance.rest == rest:
        return character.allowance
    return next((allowance for allowance in character.tied_allowances if allowance.rest == rest), None)


@for_each(events.Spend)
def spend(game: MechanicContext, character: Character, spending: events.Spend) -> None:
    allowance = allowance_from(character, spending.rest)
    if allowance is None or allowance.at != game.minute:
        game.reject(character.key, "rest_did_not_count", rest=spending.rest)
        return
    if _spend_all(game, character, allowance, spending) and game.keeps_steps:
        offer_dice(game, character)


@for_each(events.SpendWithoutRest)
def spend_without_rest(game: MechanicContext, character: Character, spending: events.SpendWithoutRest) -> None:
    _spend_all(game, character, HitDiceAllowance(0, game.minute, "", len(spending.dice), 0, None), spending)


def _spend_all(
    game: MechanicContext,
    character: Character,
    allowance: HitDiceAllowance,
    spending: events.Spend | events.SpendWithoutRest,
) -> bool:
    """Spends the dice in turn. Returns False at the first that cannot be spent."""
    bonus = spending.bonus
    for spent, (faces, roll) in enumerate(spending.dice):
        if code := _reason_to_refuse_die(character, allowance, faces, roll):
            data = {"kind": allowance.kind, "rest": allowance.rest, "faces": faces, "spent": spent}
            game.reject(character.key, code, **data)
            return False
        _spend_one(game, character, allowance, faces, roll, bonus)
        if roll:
            bonus = 0
    return True


def offer_dice(game: MechanicContext, character: Character) -> None:
    if character.allowance and (count := dice_to_spend(character)):
        pool = character.form or character
        needed = pool.hp < pool.max_hp or character.wounds > 0
        game.tell(
            character.key,
            "may_spend",
            count=count,
            spare=min(character.allowance.spare, count),
            needed=needed,
        )


def _reason_to_refuse_die(
    character: Character, allowance: HitDiceAllowance, faces: int, roll: int | None
) -> str | None:
    if allowance.dice <= 0:
        return "too_many_dice"
    if faces not in character.held or not (allowance.spare or character.held[faces]):
        return "no_such_die"
    return "no_wound" if roll is None and not character.wounds else None


def _spend_one(
    game: MechanicContext, character: Character, allowance: HitDiceAllowance, faces: int, roll: int | None, bonus: int
) -> None:
    allowance.dice -= 1
    if allowance.spare:
        allowance.spare -= 1
        if game.tracing:
            game.tell(character.key, "spare_spent", faces=faces)
    else:
        character.held[faces] -= 1
        character.hd -= 1
        if game.tracing:
            game.changed(character, "hd", character.hd + 1, character.hd, "die_spent", faces=faces)
    if roll is None:
        shift_wounds(game, character, -1, "wound_closed")
        return
    con = 0
    if allowance.rest:
        con, bonus = character.con, bonus + character.die_bonus
    least, healed = game.rules.least_die_healing, roll + con
    names = None
    if character.effects:
        outside = [] if allowance.rest else [each for each in character.effects if each.terms.die_heals_outside_rest]
        for effect in outside[:1]:
            con = character.con
            healed = effect_formula_value(
                effect.terms.die_heals_outside_rest, character, effect, roll=roll, faces=faces
            )
        changed, names = die_healing(character, max(healed, least), con, faces)
        healed = changed if names else healed
        names = [*(each.name for each in outside[:1]), *names]
    data = (
        {"roll": roll, "con": con, "bonus": bonus, "rest": allowance.rest, "effects": names} if game.tracing else None
    )
    healed += bonus
    gain_hp(game, character, healed if healed > least else least, "hit_die", allowance.hp_cap, "", data)
    allowance.has_rolled = True
    if allowance.bonuses:
        _give_bonuses(game, character, allowance)


def add_dice_bonus(
    game: MechanicContext, character: Character, allowance: HitDiceAllowance, name: str, hp: int
) -> None:
    """Extra HP, once, for someone who rolls hit dice after the rest that has just ended: now, or with their first."""
    allowance.bonuses += ((name, hp),)
    if allowance.has_rolled:
        _give_bonuses(game, character, allowance)
    else:
        game.tell(character.key, "bonus_waits", name=name, amount=hp)


def _give_bonuses(game: MechanicContext, character: Character, allowance: HitDiceAllowance) -> None:
    for name, hp in allowance.bonuses:
        gain_hp(game, character, hp, "effect_hp", allowance.hp_cap, data={"name": name})
    allowance.bonuses = ()
