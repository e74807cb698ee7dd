"""A hit: what resists it, what takes it first, and the drop to 0."""

from ledger import events, limits
from ledger.name_matching import caseless
from projections.engine.damage_types import STANDARD_TYPES
from projections.engine.effect_stacking import concentrated_on, effect_formula_value, guards_against
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import FOREVER, MechanicContext
from projections.engine.mechanics.afflictions import drain
from projections.engine.mechanics.effect_endings import hit_form, use_up
from projections.engine.mechanics.hit_points import die, fail_death_saves, set_hp, set_life, set_temp_hp
from projections.engine.mechanics.strain import disturb_rests
from projections.engine.mechanics.wards import Guards, past_wards, reduced
from projections.engine.rules.model import concentration_dc
from projections.engine.state import Character, Effect

# What was rolled, what changed it, and what it came to.
Taken = tuple[int, tuple[str, ...], int]


@for_each(events.Damage)
def damage(game: MechanicContext, character: Character, hit: events.Damage, through_bond: Effect | None = None) -> None:
    """Deals a hit. `through_bond` is the spell by which a caster takes a share of someone else's."""
    amount = hit.amount
    bond = None
    taken: list[Taken] | None = None
    guards: Guards | None = None
    type_matters = hit.type and (
        character.resist or character.immune or character.vulnerable or hit.type not in STANDARD_TYPES
    )
    if type_matters or hit.half or hit.parts or character.effects or character.blanket_defences:
        guards = []
        taken = [_part_taken(game, character, hit, part, guards) for part in hit.parts or (hit,)]
        amount = sum([part[2] for part in taken])
        for effect in () if through_bond else reversed(character.effects):
            if effect.terms.caster_shares_damage and effect.caster not in ("", character.key):
                bond = effect

    character.allowance = None
    state = game.state
    if game.minute > state.last_strain:
        state.last_strain = game.minute
    if state.ongoing:
        disturb_rests(game, character, "fight")

    absorbed = formed = 0
    if character.temp_hp and amount:
        absorbed = min(character.temp_hp, amount)
        set_temp_hp(game, character, character.temp_hp - absorbed, "absorbed")
    through = amount - absorbed
    if (form := character.form) and through:
        formed = hit_form(game, character, form, through)
        through -= formed
    before = character.hp
    character.hp = before - through if through < before else 0
    if game.tracing:
        factors = taken[0][1] if taken and not hit.parts else ()
        data = {"rolled": hit.amount, "factors": factors, "amount": amount, "absorbed": absorbed, "formed": formed}
        parts = taken if hit.parts else None
        if through_bond:
            data |= {"name": through_bond.name, "began": through_bond.entry}
        game.changed(character, "hp", before, character.hp, "damage", parts=parts, effects=guards, **data)
    if through >= before and (through or (absorbed and game.rules.absorbed_hit_fails_save)):
        _hit_at_zero(game, character, through - before, hit.crit)
    # A form that the hit has ended takes its drain with it.
    if hit.drain and character.life != "dead" and character.form is form:
        drain(game, character, _drained_by(hit, taken, amount))
    if character.concentrating and amount and game.tracing:
        _call_for_concentration_save(game, character, amount)
    if bond and amount and (caster := state.characters.get(bond.caster)):
        share = events.Damage(at=hit.at, order=hit.order, amount=amount, final=True)
        if caster.takes_part:
            damage(game, caster, share, bond)


def _drained_by(hit: events.Damage, taken: list[Taken] | None, amount: int) -> int:
    parts = zip(hit.parts, taken or (), strict=False)
    necrotic = [dealt for part, (_rolled, _factors, dealt) in parts if caseless(part.type) == "necrotic"]
    return sum(necrotic) if necrotic else amount


def _call_for_concentration_save(game: MechanicContext, caster: Character, amount: int) -> None:
    """Only tells the DC: unless the spell is ended, it has held."""
    if spell := concentrated_on(game.state, caster.key):
        dc = concentration_dc(game.rules, amount)
        game.tell(caster.key, "concentration_save", name=spell.name, began=spell.entry, dc=dc)


def _part_taken(
    game: MechanicContext,
    character: Character,
    hit: events.Damage,
    part: events.Damage | events.Part,
    guards: Guards,
) -> Taken:
    """Works out one part of a hit after saves and defences.

    Adds to `guards` the names of the effects that act on it.
    """
    kind, amount = caseless(part.type), part.amount
    if kind and kind not in STANDARD_TYPES:
        game.state.own_types = tuple(sorted({*game.state.own_types, kind})[: limits.OWN_DAMAGE_TYPES])
    factors = ["half"] if character.key in hit.half else []
    for defence in () if hit.final else ("immune", "resist", "vulnerable"):
        if names := guards_against(character, defence, kind):
            factors.append(defence)
            guards += [name for name in dict.fromkeys(names) if name and name not in guards]
    if "half" in factors:
        amount //= 2
    if character.effects:
        amount = past_wards(game, character, amount, guards, after_resistance=False)
        amount = amount if hit.final else reduced(character, kind, amount, guards)
    if "resist" in factors:
        amount //= 2
    if "vulnerable" in factors:
        amount *= 2
    if character.effects:
        amount = past_wards(game, character, amount, guards, after_resistance=True)
    return part.amount, tuple(factors), 0 if "immune" in factors else amount


def _hit_at_zero(game: MechanicContext, character: Character, left_over: int, crit: bool) -> None:
    is_massive = left_over >= character.max_hp
    if character.effects and character.life == "up" and _is_saved_by_ward(game, character, is_massive):
        return
    if is_massive:
        die(game, character, "massive_damage", left_over=left_over, max_hp=character.max_hp)
    elif character.life == "up":
        set_life(game, character, "dying", "dropped")
    else:
        if character.life == "stable":
            set_life(game, character, "dying", "dropped")
        fail_death_saves(game, character, 2 if crit else 1)


def _is_saved_by_ward(game: MechanicContext, character: Character, is_massive: bool) -> bool:
    ready = [effect for effect in character.effects if effect.terms.stays_at and not effect.spent]
    # Of equals, the one that would be lost soonest.
    ward = min(ready, key=lambda each: (not each.terms.beats_massive_damage, each.ends_at or FOREVER), default=None)
    if ward is None or (is_massive and not ward.terms.beats_massive_damage):
        return False
    set_hp(
        game, character, max(effect_formula_value(ward.terms.stays_at, character, ward), 1), "spared", name=ward.name
    )
    use_up(game, character, ward)
    return True
