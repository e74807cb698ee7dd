"""Works out a character from a Foundry VTT (dnd5e) actor export."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ledger import limits
from projections.engine.classes import class_names
from projections.imports.messages import Message
from projections.imports.sheets.death_state import DeathState
from projections.imports.sheets.formulas import Change, apply_changes, evaluate, without_penalties
from projections.imports.sheets.foundry.abilities import limited_uses, spell_slots
from projections.imports.sheets.foundry.defences import defences_of
from projections.imports.sheets.foundry.effects import changes_by_key, effects_in_force, is_in_use, take_running
from projections.imports.sheets.foundry.model import Actor, ClassItem, HitPointBonuses, Item, Scale, slug
from projections.imports.sheets.hp_per_level import LevelBonus, bonuses_by_name, gain_per_level
from projections.imports.sheets.sheet import (
    Pool,
    SheetReading,
    ability_modifier,
    average_roll,
    checked_reading,
    proficiency_bonus,
)
from projections.imports.sheets.sleep_and_food_needs import has_trance, needs_spared

AFFLICTION_BY_STATUS = {"poisoned": "poison", "poison": "poison", "diseased": "disease", "disease": "disease"}
DIE_BY_SIZE = {"tiny": 4, "sm": 6, "med": 8, "lg": 10, "huge": 12, "grg": 20}


def read_foundry(document: object, world_time: int | None = None) -> SheetReading:
    actor = Actor.model_validate(document)
    remarks: list[Message] = []
    changes = changes_by_key(actor)
    level = sum(item.system.levels for item in actor.classes)
    references = _references(actor, level)

    def after_effects(key: str, base: int) -> int:
        return apply_changes(base, changes[key], references, remarks)

    def bonus(kind: str, formula: str) -> int:
        key = f"attributes.hp.bonuses.{kind}"
        return after_effects(key, apply_changes(0, [Change(key, "add", formula)], references, remarks))

    con = after_effects("abilities.con.value", actor.system.con)
    for name, ability in actor.system.abilities.items():
        score = apply_changes(ability.value, changes[f"abilities.{name}.value"], references, [])
        references |= _ability_references(name, score)
    running = take_running(actor, changes, references, world_time)
    bonuses = sum(effect.amount or 0 for effect in running)

    hp = actor.system.attributes.hp
    max_hp = hp.max
    if max_hp is None:
        max_hp = sum(_class_hit_points(item, con, remarks) for item in actor.classes)
        max_hp += bonus("level", hp.bonuses.level) * level + bonus("overall", hp.bonuses.overall)
    reduced = after_effects("attributes.hp.max", max_hp)
    gains = without_penalties(changes["attributes.hp.max"], references)
    max_hp = apply_changes(max_hp, gains, references, remarks)
    max_hp_change = reduced - max_hp + after_effects("attributes.hp.tempmax", hp.tempmax)
    if hp.value is None:
        remarks.append(Message("The sheet has no current HP; full HP are assumed."))

    race = next((item.name for item in actor.items if item.type == "race"), actor.system.race)
    features = [item for item in actor.items if item.type == "feat" or (item.state.equipped and is_in_use(item))]
    feature_names = _names(features)
    conditions = {name for effect, _passing in effects_in_force(actor) for name in effect.conditions}
    death = actor.system.attributes.death
    pools = [_pool(item, remarks) for item in actor.classes]
    if actor.type == "npc" and not pools:
        pools = [_npc_pool(actor, max_hp, con, remarks)]
    classes = sorted(actor.classes, key=lambda item: item.id != actor.system.first_class)
    slots = spell_slots(actor, changes, references)
    given = {"hp": hp.value is not None, "slots_left": actor.system.spells or not (slots.total or slots.pact)}
    level_bonuses = _level_bonuses(actor, changes, references)
    if hp.max is not None and not level_bonuses:
        level_bonuses = bonuses_by_name(feature_names, race, remarks)
    reading = checked_reading(
        source="Foundry VTT",
        name=actor.name,
        pools=pools,
        con=con,
        max_hp=max_hp,
        max_hp_change=max_hp_change,
        hp=max_hp + max_hp_change + bonuses if hp.value is None else hp.value,
        temp_hp=hp.temp,
        exhaustion=after_effects("attributes.exhaustion", _exhaustion(actor)),
        trance=has_trance(feature_names, race, remarks),
        needs_no=needs_spared(feature_names, race, " ".join(item.name for item in actor.classes), remarks),
        defences=defences_of(actor, changes, remarks),
        life=DeathState(death.success, death.failure, "stable" in conditions, "dead" in conditions),
        afflictions=_afflictions(actor, remarks),
        remarks=remarks,
        classes=[(_class_name(each), each.system.levels) for each in classes],
        subclasses=_names(item for item in actor.items if item.type == "subclass"),
        slots=slots,
        uses=limited_uses(actor, references, remarks),
        feature_names=feature_names,
        race=race,
        level_bonuses=level_bonuses,
        running=running,
        assumed=[field for field, is_given in given.items() if not is_given],
    )
    return replace(reading, companion=actor.type == "npc", actor_id=actor.id)


def _names(items: Iterable[Item]) -> list[str]:
    """Each item's name and its identifier, which stays English in a translated world."""
    return [name for item in items for name in (item.name, item.state.identifier)]


def _class_name(item: ClassItem) -> str:
    return item.identifier if item.identifier in class_names() else item.name


def _level_bonuses(actor: Actor, changes: Mapping[str, list[Change]], references: dict[str, int]) -> list[LevelBonus]:
    hp = actor.system.attributes.hp
    # Beside a typed maximum Foundry ignores these two boxes, and people leave anything in them.
    typed = hp.bonuses if hp.max is None else HitPointBonuses()
    each_level = [Change("", "add", typed.level), *changes["attributes.hp.bonuses.level"]]
    in_all = [
        Change("", "add", typed.overall),
        *changes["attributes.hp.bonuses.overall"],
        *changes["attributes.hp.max"],
    ]
    per_level = apply_changes(0, (each for each in each_level if not each.is_passing), references, [])
    found = [LevelBonus(per_level + gain_per_level(in_all, references, "@details.level"))]
    for item in actor.classes[: limits.LEVEL]:
        gain = gain_per_level(in_all, references, f"@classes.{item.identifier}.levels")
        found.append(LevelBonus(gain, _class_name(item)))
    return [each for each in found if each.hp]


def _afflictions(actor: Actor, remarks: list[Message]) -> list[tuple[str, str]]:
    found = []
    for effect, _passing in effects_in_force(actor):
        for status in sorted(effect.conditions & AFFLICTION_BY_STATUS.keys()):
            name = (effect.title or status)[: limits.NAME_CHARACTERS]
            if effect.has_end:
                remarks.append(Message("{label} applies only some of the time, so it is left out.", label=name))
            else:
                found.append((AFFLICTION_BY_STATUS[status], name))
    return found


def _references(actor: Actor, level: int) -> dict[str, int]:
    challenge = math.floor(evaluate(actor.system.challenge, {}) or 0) if actor.type == "npc" else 0
    proficiency = proficiency_bonus(max(level, challenge, 1))
    references = {"@details.level": level, "@prof": proficiency, "@attributes.prof": proficiency}
    for name, ability in actor.system.abilities.items():
        references |= _ability_references(name, ability.value)
    levels = {item.identifier: item.system.levels for item in actor.classes}
    references |= {f"@classes.{identifier}.levels": taken for identifier, taken in levels.items()}
    for item in actor.items:
        owner = item.state.identifier or slug(item.name)
        for step in (each for each in item.state.advancement if each.type == "ScaleValue"):
            scale = Scale.model_validate(step.configuration or {})
            value = scale.at(levels.get(item.state.class_identifier or owner, level))
            if value is not None:
                key = f"@scale.{owner}.{scale.identifier or slug(step.name)}"
                # The bare name of a die stands for a roll.
                is_dice = any("faces" in each for each in scale.scale.values())
                references |= dict.fromkeys([f"{key}.number"] if is_dice else [key, f"{key}.value"], value)
    return references


def _ability_references(name: str, score: int) -> dict[str, int]:
    return {f"@abilities.{name}.value": score, f"@abilities.{name}.mod": ability_modifier(score)}


def _class_hit_points(item: ClassItem, con: int, remarks: list[Message]) -> int:
    die, rolls = item.system.die, item.system.rolls
    if len(rolls) != item.system.levels:
        remarks.append(
            Message(
                "{name} is at level {level} but has HP up to level {taken}; the maximum is as in Foundry.",
                name=item.name,
                level=item.system.levels,
                taken=len(rolls),
            )
        )
    values = (die if roll == "max" else average_roll(die) if roll == "avg" else roll for roll in rolls)
    return sum(max(value + ability_modifier(con), 1) for value in values)


def _pool(item: ClassItem, remarks: list[Message]) -> Pool:
    levels = item.system
    if levels.extra_dice not in (None, "", "0"):
        remarks.append(
            Message(
                "The extra hit dice of {name} ({formula}) are left out: there is one die for each level.",
                name=item.name,
                formula=levels.extra_dice,
            )
        )
    return Pool(levels.die, levels.levels, levels.levels - (levels.spent or 0))


def _npc_pool(actor: Actor, max_hp: int, con: int, remarks: list[Message]) -> Pool:
    attributes = actor.system.attributes
    written = re.match(r"\(?([1-9][0-9]{0,2}) ?[dк](4|6|8|10|12|20)\b", attributes.hp.formula.lower())
    if written:
        count, size = int(written[1]), int(written[2])
    else:
        size = DIE_BY_SIZE.get(actor.system.traits.size, 8)
        count = min(max(round(max_hp / max((size + 1) / 2 + ability_modifier(con), 1)), 1), limits.LEVEL)
        remarks.append(
            Message(
                "The sheet has no class and no formula for its HP; {count}d{size} hit dice are assumed.",
                count=count,
                size=size,
            )
        )
    return Pool(size, count, count - (attributes.dice_spent or 0), size_is_assumed=not written)


def _exhaustion(actor: Actor) -> int:
    """The actor's level of exhaustion. Where there is an effect, Foundry believes it over the attribute."""
    levels = (effect.exhaustion for effect in actor.effects if effect.is_active)
    return next(filter(None, levels), actor.system.attributes.exhaustion)
