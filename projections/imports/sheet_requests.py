"""What a sheet's classes, spell slots, limited uses and effects come to in the ledger."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ledger import events, limits
from ledger.name_matching import caseless, name_from
from projections import requests
from projections.engine.classes import HIGHEST_LEVEL, Resource, base_levels, build_of, class_names, with_subclasses
from projections.engine.effect_catalogue import catalogue, class_features
from projections.engine.resource_names import PACT, SLOTS
from projections.engine.rules.model import RuleSet
from projections.imports.known_sheets import KnownSheet
from projections.imports.sheets import SheetEffect, SheetReading
from projections.imports.sheets.effects import needs_own_effect
from projections.imports.sheets.free_spells import joined_to_features
from projections.imports.sheets.hp_per_level import bonus_of
from projections.imports.sheets.known_features import is_standing
from projections.values import VALUE_WORDS


def fitted_to_rules(sheet: SheetReading, rules: RuleSet) -> SheetReading:
    """The sheet with its free spells joined to their features, and with only the effects that these rules need."""
    known = catalogue(rules)
    from_classes = class_features(rules, base_levels(sheet.classes)) if _are_standard(sheet.classes) else {}

    def is_needed(effect: SheetEffect) -> bool:
        entry = known.get(effect.name)
        if entry is None or not effect.known:
            return not effect.known
        return not is_standing(entry) or (needs_own_effect(entry) and effect.name not in from_classes)

    abilities = joined_to_features(sheet.abilities, _class_resources(sheet, rules))
    return replace(sheet, abilities=abilities, effects=tuple(filter(is_needed, sheet.effects)))


def without_bonuses_in_effects(sheet: SheetReading, known: KnownSheet, rules: RuleSet) -> SheetReading:
    """The sheet without the HP for each level that the ledger already gives through effects.

    Extra HP a level that the GM has entered as an effect are in the sheet's maximum too, and must count once.
    """
    max_hp, per_level, per_class = sheet.max_hp, sheet.hp_per_level, dict(sheet.hp_per_class_level)
    for hp, of_class in (bonus_of(each) for name, each in catalogue(rules).items() if name in known.effects):
        if of_class and hp:
            max_hp -= per_class.pop(of_class, 0) * sheet.classes.get(of_class, 0)
        elif (taken := min(hp, per_level)) > 0:
            max_hp, per_level = max_hp - taken * sum(sheet.dice.values()), per_level - taken
    return replace(sheet, max_hp=max(max_hp, 1), hp_per_level=per_level, hp_per_class_level=per_class)


def features_of(sheet: SheetReading, known: KnownSheet | None, rules: RuleSet) -> dict[str, Any]:
    """The fields of a `join` or `sheet` request, for what the ledger lacks. A sheet's silence takes nothing away."""
    classes = sheet.classes if _are_standard(sheet.classes) else {}
    classes = with_subclasses(classes, known.classes if known else ())
    is_new_build = bool(classes) and not (known and known.classes == classes)
    # New classes bring their own counts, over which the sheet's must win.
    had = known.uses if known and not is_new_build else {}
    usual = _class_resources(sheet, rules)
    abilities = []
    for each in sheet.abilities:
        like = next((other for other in usual if (other.name, other.per) == (each.name, each.per)), each)
        if had.get(caseless(name_from(each.name))) != each.uses:
            short_gives = (each.short_gives or like.short_gives) if each.per == "long" else 0
            terms: dict[str, Any] = {"uses": each.uses, "per": each.per, "spell": each.spell or like.spell}
            terms["gives"] = each.gives if each.per == "dawn" else ""
            abilities.append(events.Resource(name=name_from(each.name), short_gives=short_gives, **terms))
    slots = sheet.slots.total[: limits.SLOT_LEVELS]
    has_other_slots = any(had.get(name, 0) != count for name, count in zip(SLOTS, slots, strict=False))
    per_class = {name: hp for name, hp in sheet.hp_per_class_level.items() if name in base_levels(classes)}
    return {
        "classes": classes if is_new_build else None,
        "hp_per_level": sheet.hp_per_level if sheet.hp_per_level not in (0, known and known.hp_per_level) else None,
        "hp_per_class_level": per_class if per_class not in ({}, known and known.hp_per_class_level) else None,
        "slots": tuple(map(str, slots)) if has_other_slots else None,
        "pact": sheet.slots.pact if sheet.slots.pact not in (0, had.get(PACT)) else None,
        "abilities": tuple(abilities),
    }


def uses_left(sheet: SheetReading) -> dict[str, int]:
    """The uses left of each ability and level of slot that the sheet counts, and that a value's name does not hide."""
    left = {name_from(each.name): each.left for each in sheet.abilities}
    if "slots_left" not in sheet.assumed:
        levels = zip(SLOTS, sheet.slots.total, sheet.slots.left, strict=False)
        left |= {name: count for name, total, count in levels if total}
        left |= {PACT: sheet.slots.pact_left} if sheet.slots.pact else {}
    return {name: count for name, count in left.items() if not _names_a_value(caseless(name))}


def effect_request(name: str, effect: SheetEffect) -> requests.Effect:
    duration = min(effect.minutes, limits.AMOUNT) if effect.minutes else None
    if effect.known:
        return requests.Effect(name, effect.name, effect.amount, duration)
    return requests.Effect(
        name, effect.name, maximum=effect.amount, duration=duration, until="" if duration else "long"
    )


def effects_lacking(sheet: SheetReading, known: KnownSheet) -> Iterator[SheetEffect]:
    running = set(map(caseless, known.effects))
    return (effect for effect in sheet.effects if caseless(name_from(effect.name)) not in running)


def _class_resources(sheet: SheetReading, rules: RuleSet) -> tuple[Resource, ...]:
    is_known = sheet.classes and _are_standard(sheet.classes)
    return build_of(sheet.classes, sheet.con, str(rules.edition)).resources if is_known else ()


def _are_standard(classes: dict[str, int]) -> bool:
    return classes.keys() <= set(class_names().values()) and sum(classes.values()) <= HIGHEST_LEVEL


def _names_a_value(name: str) -> bool:
    return name in VALUE_WORDS or bool(re.fullmatch(r"\d*[dкд]\d+", name))
