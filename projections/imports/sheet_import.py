"""Character sheets into a campaign: a newcomer joins, and anyone else's sheet is checked against the ledger."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as with_fields
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.errors import BadInput
from ledger.events import DEATH_SAVES
from ledger.name_matching import caseless, name_from
from projections import requests
from projections.command_syntax.line_writer import line_of
from projections.engine.rules.model import DEADLY_EXHAUSTION, RuleSet
from projections.imports.known_sheets import KnownSheet, sheets_by_name
from projections.imports.messages import Message, translated
from projections.imports.sheet_requests import (
    effect_request,
    effects_lacking,
    features_of,
    fitted_to_rules,
    uses_left,
    without_bonuses_in_effects,
)
from projections.imports.sheets import Remark, SheetReading
from projections.imports.sheets.effects import standing_key
from projections.outcome import Outcome
from projections.recording.transaction import Transaction

_LISTED_TRAITS = ("resist", "immune", "vulnerable", "needs_no")


class ImportedSheet(NamedTuple):
    """A sheet, and the entries that it came to.

    `namesakes` are those already in the campaign whose names begin like a newcomer's.
    """

    reading: SheetReading
    outcomes: list[Outcome]
    namesakes: list[str]


def record_sheets(transaction: Transaction, readings: Sequence[SheetReading], by: str) -> list[ImportedSheet]:
    """Records each sheet: a newcomer joins, and anyone else's is updated and claimed."""
    earlier, rules = sheets_by_name(transaction.history()), transaction.info.rules
    readings = [fitted_to_rules(each, rules) for each in readings]
    sheets = []
    for name, reading in _by_name(readings, earlier).items():
        known = earlier.get(name)
        wanted = list(_update(known, reading, rules) if known else _arrival(reading, rules))
        outcomes = [transaction.record(replace(request, by=by, typed=line_of(request))) for request in wanted]
        remarks = _remarks_for(known, reading) if known else _remarks_on_arrival(reading)
        reading = with_fields(reading, remarks=(*reading.remarks, *remarks))
        namesakes = (other.name for key, other in earlier.items() if not known and key.split()[0] == name.split()[0])
        sheets.append(ImportedSheet(reading, outcomes, list(dict.fromkeys(namesakes))))
    return sheets


def dice_text(dice: dict[int, int]) -> str:
    return "+".join(f"{count}d{size}" for size, count in dice.items())


def _by_name(readings: Sequence[SheetReading], earlier: dict[str, KnownSheet]) -> dict[str, SheetReading]:
    found: dict[str, SheetReading] = {}
    for reading in readings:
        name = caseless(name_from(reading.name))
        if found.setdefault(caseless(earlier[name].name) if name in earlier else name, reading) != reading:
            raise BadInput(
                "two_sheets",
                "Two different sheets are called {name}. Import only the newer one, or rename one of them.",
                name=reading.name,
            )
    return found


def _arrival(sheet: SheetReading, rules: RuleSet) -> Iterator[requests.Request]:
    name = name_from(sheet.name)
    traits: dict[str, Any] = {
        trait: getattr(sheet, trait) or None for trait in ("trance", "companion", *_LISTED_TRAITS)
    }
    traits |= features_of(sheet, None, rules)
    yield requests.Join(name, hd=dice_text(sheet.dice), con=sheet.con, hp=sheet.max_hp, **traits)
    if sheet.drain:
        yield requests.Afflict(name, "drain", sheet.drain, lasting=True)
    if sheet.drain >= sheet.max_hp:
        return
    yield from (effect_request(name, effect) for effect in sheet.effects)
    fresh = {"hp": sheet.max_hp - sheet.drain + sheet.max_hp_bonus, "temp_hp": 0, "exhaustion": 0} | _pools(sheet.dice)
    current = {"hp": sheet.hp + sheet.hp_over, "temp_hp": sheet.temp_hp, "exhaustion": sheet.exhaustion}
    current |= _pools(sheet.dice_left) | uses_left(sheet)
    # Beginning an effect may have spent a use.
    fresh |= {} if sheet.effects else uses_left(_unspent(sheet))
    values: dict[str, str | int] = {key: value for key, value in current.items() if value != fresh.get(key)}
    # Before the values, which may kill.
    yield from (requests.Afflict(name, kind, what) for kind, what in sheet.afflictions)
    if values:
        yield requests.Set(name, values)
    if sheet.exhaustion < DEADLY_EXHAUSTION:
        yield from death_requests(name, sheet)


def _unspent(sheet: SheetReading) -> SheetReading:
    slots = sheet.slots._replace(left=sheet.slots.total, pact_left=sheet.slots.pact)
    return with_fields(sheet, slots=slots, abilities=tuple(each._replace(left=each.uses) for each in sheet.abilities))


def death_requests(name: str, sheet: SheetReading) -> Iterator[requests.Request]:
    """What gives someone who is dying the sheet's death saves, or its end of them."""
    if sheet.dead:
        yield requests.Set(name, {"death_failures": DEATH_SAVES - 1})
        yield requests.DeathSave(name, 1, note=translated("dead on the sheet"))
    elif sheet.stable:
        yield requests.Stabilize(name)
    elif sheet.death_successes or sheet.death_failures:
        yield requests.Set(name, {"death_successes": sheet.death_successes, "death_failures": sheet.death_failures})


def _remarks_on_arrival(sheet: SheetReading) -> Iterator[Remark]:
    for effect in sheet.effects:
        if effect.spent:
            yield Remark(
                Message(
                    "The sheet has used up {name}, which the ledger takes as ready. To take it off for now:",
                    name=effect.name,
                ),
                requests.End(name_from(sheet.name), effect.name),
            )


def _may_begin(effect: str, character: KnownSheet) -> bool:
    is_able = character.life != "dead" if standing_key(effect) else character.life == "up"
    return is_able and character.left.get(caseless(effect)) != 0


def _remarks_for(character: KnownSheet, sheet: SheetReading) -> Iterator[Remark]:
    """Remarks on what a sheet says that is not recorded. It does not overrule the ledger on life and death."""
    for effect in effects_lacking(sheet, character):
        if not _may_begin(effect.name, character):
            yield Remark(Message("The sheet has an effect that cannot begin now: {name}.", name=effect.name))
    saves = (sheet.death_successes, sheet.death_failures)
    if sheet.dead != (character.life == "dead"):
        yield Remark(Message("The sheet and the ledger differ on whether they are alive. The ledger is left as it is."))
    elif character.life == "dying" and sheet.stable:
        yield Remark(
            Message("The sheet says that they are stable. To record that:"), requests.Stabilize(character.name)
        )
    elif character.life == "dying" and not sheet.hp and saves != character.death_saves:
        values = {"death_successes": saves[0], "death_failures": saves[1]}
        yield Remark(Message("The sheet has other death saves. To record them:"), requests.Set(character.name, values))


def _pools(dice: dict[int, int]) -> dict[str, int]:
    return {"hd" if len(dice) == 1 else f"d{size}": count for size, count in dice.items()}


def sheet_change(character: KnownSheet, sheet: SheetReading, rules: RuleSet) -> requests.Sheet | None:
    """The request for what their sheet in the ledger lacks, if anything."""
    # Assumed sizes give way to the pools that the GM has put right, until the level changes.
    keeps_dice = sheet.dice == character.dice or (
        "dice" in sheet.assumed
        and ("level" in sheet.assumed or sum(sheet.dice.values()) == sum(character.dice.values()))
    )
    con = None if sheet.con == character.con or "con" in sheet.assumed else sheet.con
    # A sheet that does not mention a trait is no reason to take it away.
    traits: dict[str, Any] = {
        trait: tuple(dict.fromkeys([*getattr(character, trait), *getattr(sheet, trait)]))
        for trait in _LISTED_TRAITS
        if not set(getattr(sheet, trait)) <= set(getattr(character, trait))
    }
    traits |= features_of(sheet, character, rules)
    # Any of these alone would move the maximum.
    moving = [con, traits["classes"], traits["hp_per_level"], traits["hp_per_class_level"]]
    keeps_maximum = sheet.max_hp == character.max_hp and not any(moving)
    change = requests.Sheet(
        character.name,
        hd=None if keeps_dice and not traits["classes"] else dice_text(character.dice if keeps_dice else sheet.dice),
        con=con,
        hp=None if keeps_maximum or "max_hp" in sheet.assumed else sheet.max_hp,
        trance=True if sheet.trance and not character.trance else None,
        **traits,
    )
    return change if change.sheet() else None


def conditions_lacking(character: KnownSheet, sheet: SheetReading) -> Iterator[requests.Request]:
    """The requests that begin the sheet's effects and afflictions, where the ledger does not have them."""
    for effect in effects_lacking(sheet, character):
        if _may_begin(effect.name, character):
            yield effect_request(character.name, effect)
    for kind, what in sheet.afflictions if character.life != "dead" else ():
        if kind not in character.ailments:
            yield requests.Afflict(character.name, kind, what)


def _update(character: KnownSheet, sheet: SheetReading, rules: RuleSet) -> Iterator[requests.Request]:
    if change := sheet_change(character, without_bonuses_in_effects(sheet, character, rules), rules):
        yield change
    yield from conditions_lacking(character, sheet)
    left, full = uses_left(sheet), uses_left(_unspent(sheet))
    # The ledger has no count of its own for what is new to it.
    new: dict[str, str | int] = {name: left.pop(name) for name in full if caseless(name) not in character.uses}
    if character.life != "dead" and (new := {name: count for name, count in new.items() if count != full[name]}):
        yield requests.Set(character.name, new)
    claimed: dict[str, str | int] = {"temp_hp": sheet.temp_hp, "exhaustion": sheet.exhaustion}
    claimed = {name: value for name, value in claimed.items() if name not in sheet.assumed}
    if "hp" not in sheet.assumed:
        claimed["hp"] = sheet.hp + sheet.hp_over
    if "dice_left" not in sheet.assumed:
        claimed["hd"] = sum(sheet.dice_left.values())
    if (sheet.drain or character.drain) and "max_hp" not in sheet.assumed:
        claimed["max_hp"] = sheet.max_hp - sheet.drain + sheet.max_hp_bonus
    if claimed or left:
        yield requests.Claim(character.name, claimed | left)
