"""Works out a character from a Long Story Short export."""

import re
from collections.abc import Iterator

from projections.engine.classes import Per
from projections.imports.messages import Message, translated
from projections.imports.sheets.abilities import LimitedUse, Slots, slots_within_range
from projections.imports.sheets.death_state import DeathState
from projections.imports.sheets.formulas import Change, apply_changes, evaluate, without_penalties
from projections.imports.sheets.hp_per_level import LevelBonus, bonuses_by_name, gain_per_level
from projections.imports.sheets.long_story_short.free_text import defences_in, lines_of
from projections.imports.sheets.long_story_short.hit_dice import classes_of, hit_dice
from projections.imports.sheets.long_story_short.model import Bonus, Character, SlotCount, Stat
from projections.imports.sheets.sheet import SheetReading, ability_modifier, checked_reading, proficiency_bonus
from projections.imports.sheets.sleep_and_food_needs import has_trance, needs_spared

CON_TARGET = "stat.con.score"
MAX_HP_TARGET = "hp.max"


def read_long_story_short(document: object) -> SheetReading:
    character = Character.model_validate(document)
    vitality = character.vitality
    remarks: list[Message] = []
    pools = hit_dice(character, remarks)
    references = _references(character, level=sum(pool.total for pool in pools))

    stat = character.stats.get("con") or Stat()
    if stat.score is None:
        remarks.append(Message("The sheet has no Constitution score; 10 is assumed."))
    # A bonus may be listed both on the character and on the score.
    listed = {bonus.id for bonus in character.bonuses if bonus.id}
    bonuses = character.bonuses + [bonus for bonus in stat.bonuses if bonus.id not in listed]
    con_changes = _changes(character, bonuses, CON_TARGET, remarks)
    con = apply_changes(10 if stat.score is None else stat.score, con_changes, references, remarks)
    references["[CON]"] = ability_modifier(con)

    hp_changes = list(_changes(character, bonuses, MAX_HP_TARGET, remarks))
    reduced = apply_changes(vitality.max_hp + vitality.max_hp_bonus, hp_changes, references, remarks)
    gains = without_penalties(hp_changes, references)
    max_hp = apply_changes(vitality.max_hp + max(vitality.max_hp_bonus, 0), gains, references, [])
    if vitality.max_hp_con_bonus:
        remarks.append(
            Message(
                "The sheet's hp-max-con-bonus of {bonus} is left out. Check the maximum HP.",
                bonus=vitality.max_hp_con_bonus,
            )
        )
    hp = 0 if vitality.hp is None and vitality.is_dying else vitality.hp
    if hp is None:
        remarks.append(Message("The sheet has no current HP; full HP are assumed."))

    lines, info = list(lines_of(character.text)), character.info
    # A bonus of any other kind is not understood, so one that sounds like a defence is quoted as prose is.
    targets = [f"{bonus.target} ({bonus.label})" for bonus in bonuses if not bonus.disabled]
    given = {"con": stat.score, "hp": hp, "dice_left": vitality.pools or vitality.dice_left}
    per_level = gain_per_level(gains, references, "[LVL]")
    return checked_reading(
        source="Long Story Short",
        name=character.name,
        pools=pools,
        con=con,
        max_hp=max_hp,
        max_hp_change=reduced - max_hp,
        hp=reduced if hp is None else hp,
        temp_hp=vitality.temp_hp,
        exhaustion=character.exhaustion,
        trance=has_trance(lines, info.race, remarks),
        needs_no=needs_spared(lines, info.race, info.char_class, remarks),
        defences=defences_in(lines + targets, remarks),
        life=DeathState(vitality.death_successes, vitality.death_fails),
        afflictions=[("poison", translated("Poisoned"))] if "poisoned" in character.conditions else [],
        remarks=remarks,
        classes=classes_of(info.char_class, level=sum(pool.total for pool in pools)),
        subclasses=re.split(r"[(),;0-9]", f"{info.char_class}, {info.char_subclass}"),
        slots=_slots(character),
        uses=_limited_uses(character, references),
        feature_names=lines,
        race=info.race,
        level_bonuses=[LevelBonus(per_level)] if per_level else bonuses_by_name(lines, info.race, remarks),
        assumed=[field for field, value in given.items() if value is None],
    )


def _slots(character: Character) -> Slots:
    counts = [character.spells.get(level, SlotCount()) for level in range(1, 10)]
    pact = max(reversed(character.spells_pact.values()), key=lambda each: each.value, default=SlotCount())
    left = [each.value - each.filled for each in counts]
    return slots_within_range([each.value for each in counts], left, pact.value, pact.value - pact.filled)


def _limited_uses(character: Character, references: dict[str, int]) -> Iterator[LimitedUse]:
    for each in character.resources.values():
        uses = int(evaluate(each.max, references) or 0)
        per: Per = "short" if each.is_short_rest else "long" if each.is_long_rest else "never"
        yield LimitedUse(each.name, uses, uses if each.current is None else each.current, per)


def _references(character: Character, level: int) -> dict[str, int]:
    scores = {name: stat.score for name, stat in character.stats.items() if stat.score is not None}
    modifiers = {f"[{name.upper()}]": ability_modifier(score) for name, score in scores.items()}
    return modifiers | {"[LVL]": level, "[PROF]": proficiency_bonus(level)}


def _changes(character: Character, bonuses: list[Bonus], target: str, remarks: list[Message]) -> Iterator[Change]:
    switched_off = {("effect", effect.id) for effect in character.effects if effect.disabled}
    switched_off |= {("attunement", slot.id) for slot in character.attunements_list if not slot.checked}
    for bonus in bonuses:
        if bonus.target != target or bonus.disabled or (bonus.source.kind, bonus.source.ref_id) in switched_off:
            continue
        if bonus.conditional and not bonus.conditional.get("default"):
            remarks.append(Message("{label} applies only some of the time, so it is left out.", label=bonus.label))
            continue
        mode = bonus.mode or ("set" if bonus.kind == "override" else "add")
        yield Change(bonus.label, "override" if mode == "set" else mode, bonus.formula, bonus.priority)
