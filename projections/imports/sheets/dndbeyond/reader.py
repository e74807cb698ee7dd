"""Works out a character from D&D Beyond's JSON, which stores neither final Constitution nor HP."""

import re
from collections.abc import Iterator
from functools import cache

from projections.imports.messages import Message, translated
from projections.imports.sheets.death_state import DeathState
from projections.imports.sheets.defences import SWITCHED_ON
from projections.imports.sheets.dndbeyond.abilities import limited_uses, spell_slots
from projections.imports.sheets.dndbeyond.defences import KIND_BY_TYPE, defences_of
from projections.imports.sheets.dndbeyond.model import Character, Grant, Item, Modifier, Stat
from projections.imports.sheets.hp_per_level import LevelBonus
from projections.imports.sheets.sheet import Pool, SheetReading, ability_modifier, average_roll, checked_reading
from projections.imports.sheets.sleep_and_food_needs import has_trance, needs_spared

ABILITY_BY_ID = {1: "strength", 2: "dexterity", 3: "constitution", 4: "intelligence", 5: "wisdom", 6: "charisma"}
CONSTITUTION_ID = 3
EXHAUSTION_ID = 4
POISONED_ID = 11
FIXED_HIT_POINTS = 1
USUAL_SCORE_LIMIT = 20
RELEVANT_SUBTYPES = ("constitution-score", "ability-score-maximum", "hit-points-per-level", "hit-points")


def read_dndbeyond(document: object) -> SheetReading:
    character = Character.model_validate(document)
    remarks: list[Message] = []
    level = sum(each.level for each in character.classes)
    grants = [*_class_grants(character, level, remarks), *_other_grants(character, level)]
    con = _score(character, CONSTITUTION_ID, grants, remarks)
    max_hp = character.override_hit_points or (
        _base_hit_points(character, remarks) + ability_modifier(con) * level + _bonus_hit_points(grants)
    )
    traits, race, saves = list(_trait_names(character)), character.race.full_name, character.death_saves
    return checked_reading(
        source="D&D Beyond",
        name=character.name,
        pools=[Pool(c.definition.hit_dice, c.level, c.level - c.hit_dice_used) for c in character.classes],
        con=con,
        max_hp=max_hp,
        max_hp_change=character.bonus_hit_points,
        hp=max_hp + character.bonus_hit_points - character.removed_hit_points,
        temp_hp=character.temporary_hit_points,
        exhaustion=next((each.level for each in character.conditions if each.id == EXHAUSTION_ID), 0),
        trance=has_trance(traits, race, remarks),
        needs_no=needs_spared(traits, race, " ".join(each.definition.name for each in character.classes), remarks),
        defences=defences_of(character, grants, remarks),
        life=DeathState(saves.success_count, saves.fail_count, saves.is_stabilized),
        afflictions=[("poison", translated("Poisoned")) for each in character.conditions if each.id == POISONED_ID],
        remarks=remarks,
        classes=[
            (each.definition.name, each.level)
            for each in sorted(character.classes, key=lambda each: not each.is_starting_class)
        ],
        subclasses=[each.subclass_definition.name for each in character.classes],
        slots=spell_slots(character),
        uses=limited_uses(character, cache(lambda stat: ability_modifier(_score(character, stat, grants, [])))),
        feature_names=traits,
        race=race,
        level_bonuses=[
            LevelBonus(grant.modifier.amount, grant.of_class)
            for grant in _of_kind(grants, "bonus", "hit-points-per-level")
        ],
    )


def _trait_names(character: Character) -> Iterator[str]:
    for trait in [*character.race.racial_traits, *character.feats, *(character.class_options or ())]:
        yield trait.definition.name
    for each in character.classes:
        yield from (feature.name for feature in each.features if feature.required_level <= each.level)
    yield from (item.definition.name for item in character.inventory if _is_in_use(item))


def _class_grants(character: Character, level: int, remarks: list[Message]) -> Iterator[Grant]:
    owners = {feature.id: (each, feature) for each in character.classes for feature in each.features}
    for option in character.class_options or ():
        if option.component_id in owners:
            owners.setdefault(option.definition.id, owners[option.component_id])
    for modifier in character.modifiers.classes:
        if modifier.component_id is None or not owners:
            yield Grant(modifier, "class", level)
        elif modifier.component_id in owners:
            owner, feature = owners[modifier.component_id]
            if feature.required_level <= owner.level:
                needs = feature.name if SWITCHED_ON.search(feature.name) else ""
                yield Grant(modifier, "class", owner.level, needs, owner.definition.name)
        elif modifier.sub_type in RELEVANT_SUBTYPES or modifier.type in KIND_BY_TYPE:
            remarks.append(
                Message(
                    "A bonus to {what} is left out: it is from a class feature that the sheet lacks.",
                    what=modifier.sub_type
                    if modifier.type not in KIND_BY_TYPE
                    else f"{modifier.sub_type} {modifier.type}",
                )
            )


def _other_grants(character: Character, level: int) -> Iterator[Grant]:
    # Under the 2024 rules the background raises scores, and an older race's increases lapse.
    race_lapses = any("ability score" in feat.name.lower() for feat in character.background_feats or ())
    modifiers = character.modifiers
    sources = {
        "race": [m for m in modifiers.race if not (race_lapses and m.sub_type.endswith("-score"))],
        "background": modifiers.background,
        "feat": modifiers.feat,
    }
    yield from (Grant(modifier, source, level) for source, listed in sources.items() for modifier in listed)
    for item in (each.definition for each in character.inventory if _is_in_use(each)):
        for modifier in item.granted_modifiers:
            yield Grant(modifier, "item", level, item.name if item.is_consumable else "")


def _is_in_use(item: Item) -> bool:
    kind = item.definition
    if kind.can_attune:
        return item.is_attuned and (item.equipped or not kind.can_equip)
    return item.equipped or not (kind.can_equip or kind.is_consumable)


def _of_kind(grants: list[Grant], kind: str, sub_type: str) -> list[Grant]:
    return [grant for grant in grants if (grant.modifier.type, grant.modifier.sub_type) == (kind, sub_type)]


def _stored(stats: list[Stat], stat_id: int) -> int:
    return next((stat.value or 0 for stat in stats if stat.id == stat_id), 0)


def _score(character: Character, stat_id: int, grants: list[Grant], remarks: list[Message]) -> int:
    """Works out an ability score. The remarks are worded for Constitution."""
    if override := _stored(character.override_stats, stat_id):
        return override
    sub_type = f"{ABILITY_BY_ID.get(stat_id)}-score"
    bonuses = [grant.modifier for grant in _of_kind(grants, "bonus", sub_type)]
    for bonus in bonuses:
        if bonus.restriction and "maximum" not in bonus.restriction.lower():
            remarks.append(
                Message(
                    'A bonus to Constitution is counted although it says "{condition}".', condition=bonus.restriction
                )
            )
    score = _stored(character.stats, stat_id)
    if not score:
        remarks.append(Message("The sheet has no Constitution score; 10 is assumed."))
    raised = (score or 10) + sum(bonus.amount for bonus in bonuses)
    own = min(raised, _score_limit(stat_id, bonuses, grants)) + _stored(character.bonus_stats, stat_id)
    return max([own, *(grant.modifier.amount for grant in _of_kind(grants, "set", sub_type))])


def _score_limit(stat_id: int, bonuses: list[Modifier], grants: list[Grant]) -> int:
    raises = (grant.modifier for grant in _of_kind(grants, "bonus", "ability-score-maximum"))
    limits = [USUAL_SCORE_LIMIT + sum(each.amount for each in raises if each.stat_id == stat_id)]
    # Some features state their higher limit only in words.
    for wording in (bonus.restriction.lower() for bonus in bonuses):
        if found := re.search(r"maximum (?:of|is now) ([0-9]+)", wording):
            limits.append(int(found[1]))
        elif found := re.search(r"\+([0-9]+) to (?:score )?maximum", wording):
            limits.append(USUAL_SCORE_LIMIT + int(found[1]))
    return max(limits)


def _base_hit_points(character: Character, remarks: list[Message]) -> int:
    if character.hit_point_type != FIXED_HIT_POINTS or not character.classes:
        return character.base_hit_points
    first_die = max(character.classes, key=lambda each: each.is_starting_class).definition.hit_dice
    averages = sum(average_roll(each.definition.hit_dice) * each.level for each in character.classes)
    from_table = averages - average_roll(first_die) + first_die
    if from_table != character.base_hit_points:
        remarks.append(
            Message(
                "The sheet uses fixed HP, so the class table's {table} replaces its stored base of {stored}.",
                table=from_table,
                stored=character.base_hit_points,
            )
        )
    return from_table


def _bonus_hit_points(grants: list[Grant]) -> int:
    per_level = _of_kind(grants, "bonus", "hit-points-per-level")
    # Potions and class features use `hit-points` for healing; a feat uses it for the maximum.
    flat = (grant.modifier for grant in _of_kind(grants, "bonus", "hit-points") if grant.source == "feat")
    return sum(grant.modifier.amount * grant.levels for grant in per_level) + sum(
        modifier.amount for modifier in flat if not (modifier.dice or modifier.restriction)
    )
