"""Character sheets into a campaign: a newcomer joins, and anyone else's sheet is checked against the ledger."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cli.formats.sheets import SheetReading
from cli.lines import command_line
from ledger.errors import BadInput
from ledger.text import caseless, name_from
from projections import requests
from projections.engine.state import Character
from projections.outcome import Outcome
from projections.recording.transaction import Transaction


class ImportedSheet(NamedTuple):
    """`namesakes` are those already in the campaign whose names begin like a newcomer's."""

    reading: SheetReading
    outcomes: list[Outcome]
    namesakes: list[str]


def record_sheets(transaction: Transaction, readings: Sequence[SheetReading], by: str) -> list[ImportedSheet]:
    earlier = [character.name for character in transaction.state.characters.values()]
    sheets = []
    for name, reading in _by_name(readings).items():
        known = next((each for each in transaction.state.characters.values() if caseless(each.name) == name), None)
        wanted = list(_update(known, reading) if known else _arrival(reading))
        outcomes = [transaction.record(replace(request, by=by, typed=command_line(request))) for request in wanted]
        namesakes = [] if known else [other for other in earlier if caseless(other).split()[0] == name.split()[0]]
        sheets.append(ImportedSheet(reading, outcomes, namesakes))
    return sheets


def dice_text(dice: dict[int, int]) -> str:
    return "+".join(f"{count}d{size}" for size, count in dice.items())


def _by_name(readings: Sequence[SheetReading]) -> dict[str, SheetReading]:
    found: dict[str, SheetReading] = {}
    for reading in readings:
        if found.setdefault(caseless(name_from(reading.name)), reading) != reading:
            raise BadInput(
                "two_sheets",
                "Two different sheets are called {name}. Import only the newer one, or rename one of them.",
                name=reading.name,
            )
    return found


def _arrival(sheet: SheetReading) -> Iterator[requests.Request]:
    name = name_from(sheet.name)
    yield requests.Join(name, hd=dice_text(sheet.dice), con=sheet.con, hp=sheet.max_hp, trance=sheet.trance or None)
    if sheet.drain:
        yield requests.Afflict(name, "drain", sheet.drain, lasting=True)
    fresh = {"hp": sheet.max_hp - sheet.drain, "temp_hp": 0, "exhaustion": 0} | _pools(sheet.dice)
    current = {"hp": sheet.hp, "temp_hp": sheet.temp_hp, "exhaustion": sheet.exhaustion} | _pools(sheet.dice_left)
    values: dict[str, str | int] = {key: value for key, value in current.items() if value != fresh[key]}
    if values and sheet.drain < sheet.max_hp:
        yield requests.Set(name, values)


def _pools(dice: dict[int, int]) -> dict[str, int]:
    return {"hd" if len(dice) == 1 else f"d{size}": count for size, count in dice.items()}


def _update(character: Character, sheet: SheetReading) -> Iterator[requests.Request]:
    # Assumed sizes give way to the pools that the GM has put right, until the level changes.
    keeps_dice = sheet.dice == character.dice or (
        "dice" in sheet.assumed and sum(sheet.dice.values()) == character.level
    )
    change = requests.Sheet(
        character.name,
        hd=None if keeps_dice else dice_text(sheet.dice),
        con=None if sheet.con == character.con_score or "con" in sheet.assumed else sheet.con,
        hp=None if sheet.max_hp == character.sheet_max_hp or "max_hp" in sheet.assumed else sheet.max_hp,
        # A sheet that does not mention trance is no reason to take it away.
        trance=True if sheet.trance and not character.trance else None,
    )
    if change.sheet():
        yield change
    claimed: dict[str, str | int] = {"temp_hp": sheet.temp_hp, "exhaustion": sheet.exhaustion}
    if "hp" not in sheet.assumed:
        claimed["hp"] = sheet.hp
    if "dice_left" not in sheet.assumed:
        claimed["hd"] = sum(sheet.dice_left.values())
    if (sheet.drain or character.drain or character.lasting_drain) and "max_hp" not in sheet.assumed:
        claimed["max_hp"] = sheet.max_hp - sheet.drain
    yield requests.Claim(character.name, claimed)
