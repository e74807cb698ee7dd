"""Spell slots and limited uses on D&D Beyond, which stores only how many are used."""

from collections.abc import Callable, Iterable, Iterator

from projections.engine.classes import Caster, Per, pact_magic, slots_of
from projections.imports.sheets.abilities import LimitedUse, Slots, slots_within_range
from projections.imports.sheets.dndbeyond.model import Character, CharacterClass, Uses
from projections.imports.sheets.sheet import proficiency_bonus

MULTIPLIES = 2
SHARE_BY_CLASS = {"artificer": 2, "paladin": 2, "ranger": 2}
# Features give a number, and items a word.
PER_BY_RESET: dict[str, Per] = {
    "1": "short",
    "2": "long",
    "3": "dawn",
    "short rest": "short",
    "long rest": "long",
    "dawn": "dawn",
}


def spell_slots(character: Character) -> Slots:
    warlocks = [each for each in character.classes if each.definition.name.lower() == "warlock"]
    total = slots_of(caster for each in character.classes if each not in warlocks for caster in _casters(each))
    used = {each.level: each.used for each in character.spell_slots}
    pact = pact_magic(sum(each.level for each in warlocks))[0]
    left = [count - used.get(level, 0) for level, count in enumerate(total, 1)]
    return slots_within_range(total, left, pact, pact - sum(each.used for each in character.pact_magic))


def _casters(taken: CharacterClass) -> Iterator[Caster]:
    if taken.definition.can_cast_spells:
        name = taken.definition.name.lower()
        # The half casters who round up are those who cast from level 1.
        from_first = any(each.name == "Spellcasting" and each.required_level == 1 for each in taken.features)
        yield Caster(
            taken.level, taken.definition.share or SHARE_BY_CLASS.get(name, 1), from_first or name == "artificer"
        )
    elif taken.subclass_definition.can_cast_spells:
        yield Caster(taken.level, 3)


def limited_uses(character: Character, modifier_of: Callable[[int], int]) -> Iterator[LimitedUse]:
    """A character's abilities with limited uses. `modifier_of` takes an ability's number, from 1 for Strength."""
    proficiency = proficiency_bonus(sum(each.level for each in character.classes))
    for name, uses, spell, spell_level in _limited(character):
        total = max(uses.max_uses, 0)
        if uses.stat_modifier_uses_id:
            total = max(_with(total, uses.operator, modifier_of(uses.stat_modifier_uses_id)), 1)
        if uses.use_proficiency_bonus:
            total = _with(total, uses.proficiency_bonus_operator, proficiency)
        per = PER_BY_RESET.get(uses.reset_type.lower(), "never")
        if per != "never" or total > 1:
            yield LimitedUse(name, total, total - uses.number_used, per, spell=spell, spell_level=spell_level)


def _limited(character: Character) -> Iterable[tuple[str, Uses, bool, int]]:
    for groups, spell in [(character.actions, False), (character.spells, True)]:
        # What an item lets one do is paid for with the item's own charges.
        for each in [*groups.race, *groups.classes, *groups.background, *groups.feat]:
            yield each.name or each.definition.name, each.limited_use, spell, each.definition.level if spell else 0
    for item in character.inventory:
        if not item.definition.is_consumable and (item.is_attuned or not item.definition.can_attune):
            yield item.definition.name, item.limited_use, False, 0


def _with(total: int, operator: int, value: int) -> int:
    return total * value if operator == MULTIPLIES else total + value
