"""What a character's classes, and a bonus of HP for each level, put on their sheet."""

from typing import Any

from msgspec import convert

from ledger import events
from ledger.name_matching import caseless
from projections.engine.classes import Build, Classes, base_levels, build_of, hp_gained, levels_of, with_subclasses
from projections.engine.effect_catalogue import class_features, terms_of
from projections.engine.effect_stacking import modifier_of
from projections.engine.rules.model import RuleSet
from projections.engine.state import Character


def with_classes(typed: dict[str, Any], classes: Classes, rules: RuleSet, was: Character | None) -> dict[str, Any]:
    """The fields of a sheet's event, of which those that were `typed` win. `was` is None for a new character."""
    edition = str(rules.edition)
    con = typed.get("con") or (was.con_score - was.con_bonus if was else 0)
    levels = levels_of(classes)
    if was and sum(levels.values()) != was.level:
        # An eldritch knight who reaches "fighter 8" is still an eldritch knight.
        levels = with_subclasses(levels, was.classes)
    build = build_of(levels, con, edition)
    earlier = build_of(was.classes, con, edition) if was and was.classes else None
    sheet: dict[str, Any] = {
        "classes": tuple(build.classes.items()),
        "dice": tuple((count, faces) for faces, count in sorted(build.hit_dice.items(), reverse=True)),
    }
    # Slots that were given by hand, to a class that has none, stay.
    if build.slots or (earlier and earlier.slots):
        sheet["slots"] = build.slots
    if build.pact_slots or (earlier and earlier.pact_slots):
        sheet["pact"] = build.pact_slots
    if was is None:
        sheet["max_hp"] = max(build.max_hp + _bonus_change(sheet | typed, None), 1)
    elif "max_hp" not in typed:
        sheet["max_hp_change"] = _hp_change(was, earlier, build, con) + _bonus_change(sheet | typed, was)
    lost = [events.Resource(name=each.name, uses=0, per=each.per) for each in earlier.resources] if earlier else []
    given = [convert(each, events.Resource, from_attributes=True) for each in build.resources]
    abilities = {caseless(each.name): each for each in [*lost, *given, *typed.get("abilities", ())]}
    features = class_features(rules, base_levels(levels))
    sheet["features"] = tuple(
        events.Feature(name=name, terms=events.EffectTerms(**terms_of(known, is_used=False)))
        for name, known in features.items()
    )
    had = class_features(rules, base_levels(was.classes)) if was else {}
    sheet["lost_features"] = tuple(name for name in had if name not in features)
    return sheet | typed | {"abilities": tuple(abilities.values())}


def with_level_bonus(typed: dict[str, Any], was: Character) -> dict[str, Any]:
    """The fields of an event that changes the HP for each level and no class. The levels that they have count too."""
    if "max_hp" in typed:
        return typed
    own_con = was.con_score - was.con_bonus
    # A change of the maximum takes the place of the one that a new Constitution would bring.
    from_con = (modifier_of(typed.get("con", own_con)) - modifier_of(own_con)) * _level(typed, was)
    return {"max_hp_change": from_con + _bonus_change(typed, was)} | typed


def _level(sheet: dict[str, Any], was: Character | None) -> int:
    return sum(count for count, _faces in sheet.get("dice", ())) or (was.level if was else 0)


def _bonus_change(sheet: dict[str, Any], was: Character | None) -> int:
    """How far an event with these fields moves the total of the bonuses for each level."""

    def total(fields: dict[str, Any]) -> int:
        classes = dict(fields.get("classes", was.classes if was else ()))
        classes |= base_levels(classes)
        per_class = dict(fields.get("hp_per_class_level", was.hp_per_class_level if was else ()))
        per_level: int = fields.get("hp_per_level", was.hp_per_level if was else 0)
        return per_level * _level(fields, was) + sum(int(hp * classes.get(name, 0)) for name, hp in per_class.items())

    return total(sheet) - total({})


def _hp_change(was: Character, earlier: Build | None, build: Build, con: int) -> int:
    """How far new classes move the maximum.

    HP that were rolled stay: only the levels gained or lost, and a new Constitution, move the maximum.
    """
    modifier = modifier_of(con)
    from_con = (modifier - modifier_of(was.con_score - was.con_bonus)) * was.level
    if earlier and earlier.hit_dice == was.dice:
        return from_con + hp_gained(earlier.classes, build.classes, con)
    gained = {faces: build.hit_dice.get(faces, 0) - was.dice.get(faces, 0) for faces in build.hit_dice | was.dice}
    return from_con + sum(count * max(faces // 2 + 1 + modifier, 1) for faces, count in gained.items())
