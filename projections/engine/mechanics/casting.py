"""Entries in which one character spends something, and others may gain by it: a spell, or the use of an ability.

Such an entry is whole. If the one who acts cannot, nobody gains; and if nobody can gain, nothing is spent.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from ledger import events
from ledger.clock import HOUR
from projections.engine.effect_stacking import concentrated_on
from projections.engine.handler_registry import for_span
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.abilities import ability_among, regain_named, spend_named
from projections.engine.mechanics.effect_endings import end_bonds, end_concentration
from projections.engine.mechanics.effects import begin, may_begin
from projections.engine.mechanics.hit_points import gain_hp
from projections.engine.mechanics.strain import strain_by_spell
from projections.engine.mechanics.wards import refill_wards
from projections.engine.resource_names import NO_SLOT, PACT, SLOTS
from projections.engine.state import Character

Who = tuple[str, ...]


@for_span(events.Use)
def use(game: MechanicContext, who: Who, usage: events.Use) -> None:
    characters = game.state.characters
    if not usage.actor:
        for user in map(characters.__getitem__, who):
            if _pay_for_use(game, user, usage):
                _heal_by_use(game, user, usage)
        return
    targets = [key for key in usage.on if key in who]
    if not _has_both_sides(usage, who, targets):
        _come_to_nothing(game, who)
    elif usage.actor in who and not _pay_for_use(game, characters[usage.actor], usage):
        _come_to_nothing(game, (key for key in targets if key != usage.actor))
    else:
        for key in targets:
            _heal_by_use(game, characters[key], usage)


def _pay_for_use(game: MechanicContext, user: Character, usage: events.Use) -> bool:
    if is_paid := spend_named(game, user, usage.name, usage.count):
        for name, count in usage.regains.items():
            regain_named(game, user, name, count)
    return is_paid


def _heal_by_use(game: MechanicContext, character: Character, usage: events.Use) -> None:
    if usage.heals:
        gain_hp(game, character, usage.heals, "heal")


@for_span(events.Cast, dead_too=True)
def cast(game: MechanicContext, who: Who, spell: events.Cast) -> None:
    characters = game.state.characters
    caster = characters[spell.actor] if spell.actor in who else None
    if caster and not _may_cast(game, caster, spell):
        _come_to_nothing(game, (key for key in who if key != spell.actor))
        return
    targets = [key for key in spell.on if key in who and may_begin(game, characters[key], spell)]
    if not _has_both_sides(spell, who, targets):
        _come_to_nothing(game, (key for key in who if key in targets or key not in spell.on))
        return
    if caster and not _pay_for_spell(game, caster, spell):
        _come_to_nothing(game, (key for key in targets if key != spell.actor))
        return
    spell = _as_cast_with(spell, slot_level(characters.get(spell.actor), spell))
    if caster and spell.concentration:
        end_concentration(game, caster, "another")
    if caster and spell.caster_shares_damage:
        end_bonds(game, caster)
    for key in targets:
        begin(game, characters[key], spell, caster.key if caster else "")
    if caster and spell.concentration and concentrated_on(game.state, caster.key):
        caster.concentrating = spell.name
        game.changed(caster, "concentrating", None, spell.name, "concentration_began", name=spell.name)


def _has_both_sides(event: events.Cast | events.Use, who: Who, targets: list[str]) -> bool:
    """Whether the one who acts takes part, and someone can gain. Those whom an undo took out are not missed."""
    return (event.actor in who or event.actor not in event.who) and bool(targets or not events.targets_of(event))


def _come_to_nothing(game: MechanicContext, keys: Iterable[str]) -> None:
    for key in keys:
        game.reject(key, "came_to_nothing")


def _may_cast(game: MechanicContext, caster: Character, spell: events.Cast) -> bool:
    """Whether they can cast it, if they have the slot. If not, the entry is rejected for them."""
    hindrance = next((effect for effect in caster.effects if effect.terms.stops_concentration), None)
    if caster.life == "dead":
        game.reject(caster.key, "dead")
    elif not caster.hp:
        game.reject(caster.key, "needs_to_be_up", name=spell.name)
    elif spell.concentration and hindrance:
        game.reject(caster.key, "cannot_concentrate", name=hindrance.name)
    elif slot_level(caster, spell) < (spell.spell_level or 0):
        game.reject(caster.key, "slot_too_low", name=spell.name, level=spell.spell_level)
    else:
        return True
    return False


def _pay_for_spell(game: MechanicContext, caster: Character, spell: events.Cast) -> bool:
    """Spends the slot; or with none, a use of their ability that has the spell's name, if there is one."""
    slot = slot_spent(caster, spell)
    ability = slot or ability_among(caster, spell.spends)
    if ability and not spend_named(game, caster, ability, 1):
        return False
    if not (ability and caster.abilities[ability_among(caster, [ability]) or ability].spell):
        strain_by_spell(game, caster)
    if spell.school:
        refill_wards(game, caster, spell.school, slot_level(caster, spell), with_slot=bool(slot))
    return True


def slot_spent(caster: Character | None, spell: events.Cast) -> str:
    """The ability that the spell's slot comes from. Empty if it takes none."""
    if spell.slot or not spell.spell_level:
        return "" if spell.slot == NO_SLOT else spell.slot
    has_only_pact = caster and PACT in caster.abilities and caster.abilities.keys().isdisjoint(SLOTS)
    return PACT if has_only_pact else SLOTS[spell.spell_level - 1]


def slot_level(caster: Character | None, spell: events.Cast) -> int:
    """The level at which the spell is cast."""
    slot, own = slot_spent(caster, spell), spell.spell_level or 0
    if slot != PACT or caster is None:
        return SLOTS.index(slot) + 1 if slot in SLOTS else own
    # It reads a file, which few folds need.
    from projections.engine.classes import pact_slot_level

    return pact_slot_level(caster.classes) or max(pact_slot_level({"warlock": caster.level}), own)


def _as_cast_with(spell: events.Cast, level: int) -> events.Cast:
    """The spell with the amount and the length that a slot of this level gives it."""
    if spell.per_slot and spell.default_amount and (higher := level - (spell.spell_level or 0)):
        spell = replace(spell, default_amount=f"({spell.default_amount}) + {spell.per_slot * higher}")
    if hours := spell.hours_by_slot[:level]:
        spell = replace(spell, minutes=hours[-1] * HOUR, hours="")
    return spell
