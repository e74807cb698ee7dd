"""A Foundry actor's spell slots and limited uses. An export has their formulas, and not their maximums."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from ledger.events import PLAIN_DICE_PATTERN
from projections.engine.classes import SHARE_BY_CASTING, Caster, Per, caster, pact_magic, resource_names, slots_of
from projections.imports.messages import Message
from projections.imports.sheets.abilities import OTHER_SPELLINGS, LimitedUse, Slots, slots_within_range
from projections.imports.sheets.formulas import Change, apply_changes, evaluate
from projections.imports.sheets.foundry.effects import is_used_up, lacks_attunement
from projections.imports.sheets.foundry.model import Actor, Item, SpellSlots, Uses, slug
from projections.imports.sheets.free_spells import SPELLS_BY_FEATURE

PER_BY_PERIOD: dict[str, Per] = {"sr": "short", "lr": "long", "day": "dawn", "dawn": "dawn", "dusk": "dawn"}


def spell_slots(actor: Actor, changes: Mapping[str, list[Change]], references: Mapping[str, int]) -> Slots:
    casters, pact_level = [], 0
    for item in actor.classes:
        levels = item.system
        subclasses = (each.state for each in actor.items if each.state.class_identifier == item.identifier)
        progression = next((each.progression for each in subclasses if each.progression != "none"), levels.progression)
        if progression == "pact":
            pact_level += levels.levels
        elif progression in SHARE_BY_CASTING:
            casters.append(caster(progression, levels.levels, levels.rules))

    def counts(key: str, by_level: int) -> tuple[int, int]:
        stored = actor.system.spells.get(key, SpellSlots())
        total = by_level if stored.override is None else stored.override
        total = apply_changes(total, changes.get(f"spells.{key}.max", []), references, [])
        return total, total if stored.value is None else stored.value

    table = dict(enumerate(slots_of(casters or [Caster(actor.system.caster_level)]), 1))
    total, left = zip(*(counts(f"spell{level}", table.get(level, 0)) for level in range(1, 10)), strict=True)
    return slots_within_range(total, left, *counts("pact", pact_magic(pact_level)[0]))


def limited_uses(actor: Actor, references: Mapping[str, int], remarks: list[Message]) -> Iterator[LimitedUse]:
    usual = _usual_names(actor)
    for item in actor.items:
        if is_used_up(item) or lacks_attunement(item):
            continue
        activities = item.state.activities
        if item.state.uses.max not in ("", "0"):
            casts = bool(activities) and all(each.type == "cast" for each in activities)
            yield from _uses(
                item, usual.get(item.state.identifier, item.name), item.state.uses, casts, references, remarks
            )
            continue
        limited = [each for each in activities if each.uses.max]
        for each in limited:
            name = f"{item.name}: {each.name}" if len(limited) > 1 and each.name else item.name
            yield from _uses(item, name, each.uses, each.type == "cast", references, remarks)
    # Where a feature is also one of the sheet's three counters, the counter is what the player keeps up.
    for counter in actor.system.resources.values():
        per: Per = "short" if counter.sr else "long" if counter.lr else "never"
        yield LimitedUse(counter.label, int(evaluate(counter.max, references) or 0), counter.value, per)


def _usual_names(actor: Actor) -> dict[str, str]:
    """Of the classes' resources and free spells, by identifier, which stays English in a translated world."""
    names = [*resource_names(), *OTHER_SPELLINGS, *(spells[0] for spells in SPELLS_BY_FEATURE.values())]
    # A feature that was copied and made into another keeps its identifier.
    counts = Counter(item.state.identifier for item in actor.items if item.state.uses.max)
    return {slug(name): name for name in names if counts[slug(name)] == 1}


def _uses(
    item: Item, name: str, uses: Uses, casts: bool, references: Mapping[str, int], remarks: list[Message]
) -> Iterator[LimitedUse]:
    returns = {PER_BY_PERIOD.get(each.period): each for each in uses.recoveries if each.type != "loseAll"}
    per: Per = next((each for each in PER_BY_PERIOD.values() if each in returns), "never")
    total = evaluate(uses.max, references)
    # What comes back every turn, or is one lamp or rope, is nothing to keep a ledger of.
    if per == "never" and (returns or total == 1):
        return
    if total is None:
        remarks.append(
            Message(
                'Could not work out the uses of {name} ("{formula}"); they are left out.', name=name, formula=uses.max
            )
        )
        return
    short_gives, at_dawn, formula = 0, "", returns[per].amount if per in returns else ""
    gives = evaluate(formula, references) if formula else total
    if per == "short" and gives is not None and 1 <= gives < total:
        per, short_gives = "long", int(gives)
    elif per == "dawn" and re.fullmatch(PLAIN_DICE_PATTERN, formula.replace(" ", "")):
        at_dawn = formula.replace(" ", "")
    elif gives is None or gives < total:
        remarks.append(
            Message(
                "{name} regains {formula} on the sheet, but the ledger gives back every use.",
                name=name,
                formula=formula,
            )
        )
    left = int(total) - uses.spent if uses.value is None or "spent" in uses.model_fields_set else uses.value
    level = int(item.state.level) if item.type == "spell" and item.state.level.isdecimal() else 0
    yield LimitedUse(name, int(total), left, per, short_gives, casts or item.type == "spell", level, at_dawn)
