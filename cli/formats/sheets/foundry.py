"""Works out a character from a Foundry VTT (dnd5e) actor export."""

from cli.formats.sheets.formulas import Change, apply_changes, without_penalties
from cli.formats.sheets.foundry_defences import defences_of
from cli.formats.sheets.foundry_effects import changes_by_key, effects_in_force, is_in_use
from cli.formats.sheets.foundry_model import Actor, ClassItem
from cli.formats.sheets.life import Life
from cli.formats.sheets.needs import has_trance, needs_spared
from cli.formats.sheets.sheet import (
    Pool,
    SheetReading,
    ability_modifier,
    average_roll,
    checked_reading,
    proficiency_bonus,
)
from cli.language import _
from ledger import limits

AFFLICTION_BY_STATUS = {"poisoned": "poison", "poison": "poison", "diseased": "disease", "disease": "disease"}


def read_foundry(document: object) -> SheetReading:
    actor = Actor.model_validate(document)
    remarks: list[str] = []
    changes = changes_by_key(actor)
    level = sum(item.system.levels for item in actor.classes)
    references = _references(actor, level)

    def after_effects(key: str, base: int) -> int:
        return apply_changes(base, changes[key], references, remarks)

    def bonus(kind: str, formula: str) -> int:
        key = f"attributes.hp.bonuses.{kind}"
        return after_effects(key, apply_changes(0, [Change(key, "add", formula)], references, remarks))

    con = after_effects("abilities.con.value", actor.system.con)
    references |= {"@abilities.con.value": con, "@abilities.con.mod": ability_modifier(con)}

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
        remarks.append(_("The sheet has no current HP; full HP are assumed."))

    race = next((item.name for item in actor.items if item.type == "race"), actor.system.race)
    features = [item for item in actor.items if item.type == "feat" or (item.state.equipped and is_in_use(item))]
    feature_names = [name for item in features for name in (item.name, item.state.identifier)]
    conditions = {name for effect, _passing in effects_in_force(actor) for name in effect.conditions}
    death = actor.system.attributes.death
    return checked_reading(
        source="Foundry VTT",
        name=actor.name,
        pools=[_pool(item, remarks) for item in actor.classes],
        con=con,
        max_hp=max_hp,
        max_hp_change=max_hp_change,
        hp=max_hp + max_hp_change if hp.value is None else hp.value,
        temp_hp=hp.temp,
        exhaustion=after_effects("attributes.exhaustion", _exhaustion(actor)),
        trance=has_trance(feature_names, race, remarks),
        needs_no=needs_spared(feature_names, race, " ".join(item.name for item in actor.classes), remarks),
        defences=defences_of(actor, changes, remarks),
        life=Life(death.success, death.failure, "stable" in conditions, "dead" in conditions),
        afflictions=_afflictions(actor, remarks),
        remarks=remarks,
        assumed=["hp"] if hp.value is None else [],
    )


def _afflictions(actor: Actor, remarks: list[str]) -> list[tuple[str, str]]:
    found = []
    for effect, _passing in effects_in_force(actor):
        for status in sorted(effect.conditions & AFFLICTION_BY_STATUS.keys()):
            name = (effect.title or status)[: limits.NAME_CHARACTERS]
            if effect.has_end:
                remarks.append(_("{label} holds only at times, and is left out.").format(label=name))
            else:
                found.append((AFFLICTION_BY_STATUS[status], name))
    return found


def _references(actor: Actor, level: int) -> dict[str, int]:
    proficiency = proficiency_bonus(level)
    references = {"@details.level": level, "@prof": proficiency, "@attributes.prof": proficiency}
    for name, ability in actor.system.abilities.items():
        references[f"@abilities.{name}.value"] = ability.value
        references[f"@abilities.{name}.mod"] = ability_modifier(ability.value)
    for item in actor.classes:
        identifier = item.system.identifier or item.name.lower().replace(" ", "-")
        references[f"@classes.{identifier}.levels"] = item.system.levels
    return references


def _class_hit_points(item: ClassItem, con: int, remarks: list[str]) -> int:
    die, rolls = item.system.die, item.system.rolls
    if len(rolls) != item.system.levels:
        remark = _("{name} is at level {level} but has HP up to level {taken}; the maximum is as in Foundry.")
        remarks.append(remark.format(name=item.name, level=item.system.levels, taken=len(rolls)))
    values = (die if roll == "max" else average_roll(die) if roll == "avg" else roll for roll in rolls)
    return sum(max(value + ability_modifier(con), 1) for value in values)


def _pool(item: ClassItem, remarks: list[str]) -> Pool:
    levels = item.system
    if levels.extra_dice not in (None, "", "0"):
        remark = _("The extra hit dice of {name} ({formula}) are left out: there is one die for each level.")
        remarks.append(remark.format(name=item.name, formula=levels.extra_dice))
    return Pool(levels.die, levels.levels, levels.levels - (levels.spent or 0))


def _exhaustion(actor: Actor) -> int:
    """Where there is an effect, Foundry believes it over the attribute."""
    levels = (effect.exhaustion for effect in actor.effects if not effect.disabled)
    return next(filter(None, levels), actor.system.attributes.exhaustion)
