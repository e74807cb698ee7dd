"""A table with a row for each character."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ledger import limits
from ledger.errors import BadInput, LedgerError
from ledger.name_matching import caseless, shortened
from ledger.number_parsing import is_signed, whole
from projections.imports.messages import Message, translated
from projections.imports.sheets import SheetReading, Slots
from projections.imports.sheets.death_state import DeathState
from projections.imports.sheets.long_story_short.hit_dice import COMMONEST_DIE, classes_in, dice_in, spend_largest_first
from projections.imports.sheets.sheet import ability_modifier, average_roll, checked_reading
from projections.imports.spreadsheet.columns import is_roster_header, roster_column_of
from projections.imports.spreadsheet.row_requests import plain_number
from projections.imports.spreadsheet.rows import BLANKS

_TOTALS = ("total", "totals", "average", "итого", "всего")
_USUAL_CON = 10
_ELF = re.compile(r"(?<!half-)(?<!half )\b(?:elf|drow|eladrin|эльф(?:ийка)?|дроу)\b")

Dice = list[tuple[int, int]]


def read_roster(header: Sequence[str], numbered: Iterator[tuple[int, Sequence[str]]], path: Path) -> list[SheetReading]:
    columns = list(map(roster_column_of, header))
    if twice := next((each for each in columns if each and columns.count(each) > 1), None):
        first, second, *_more = (heading for heading, each in zip(header, columns, strict=True) if each == twice)
        raise BadInput(
            "two_columns",
            'In {path}, the columns "{first}" and "{second}" mean the same. Rename or remove one.',
            path=path,
            first=shortened(first),
            second=shortened(second),
        )
    readings: list[SheetReading] = []
    causes: list[tuple[str, LedgerError]] = []
    for number, cells in numbered:
        row = {
            each: text
            for each, cell in zip(columns, cells, strict=False)
            if each and (text := cell.strip()) not in BLANKS
        }
        is_caption = row.keys() <= {"name"} or caseless(row.get("name", "")).rstrip(":") in _TOTALS
        if is_caption or is_roster_header(cells):
            continue
        if len(readings) + len(causes) >= limits.CHARACTERS:
            raise BadInput(
                "roster_too_long",
                "{path} lists more than {most} characters. Split it.",
                path=path,
                most=limits.CHARACTERS,
            )
        try:
            if any(map(str.strip, cells[len(header) :])):
                raise BadInput("long_row", "It has more cells than the header. Put quotes round a cell's text.")
            readings.append(_reading(row, path.name))
        except BadInput as error:
            causes.append((translated("Row {row}").format(row=number), error))
    if causes:
        refusal = BadInput("bad_rows", "Nothing was imported. Correct these rows of {path}:", path=path)
        refusal.causes = causes
        raise refusal
    if not readings:
        raise BadInput(
            "empty_roster", "{path} has headings, but lists nobody. Add a row for each character.", path=path
        )
    return readings


def _reading(row: dict[str, str], source: str) -> SheetReading:
    if "name" not in row:
        raise BadInput("empty_name", "The name is empty. Give a name.")
    remarks: list[Message] = []
    assumed = {"slots_left"} | ({"hp", "dice_left", "temp_hp", "exhaustion"} - row.keys())
    con = _constitution(row)
    if con is None:
        con = _USUAL_CON
        assumed.add("con")
        remarks.append(Message("The table gives no Constitution; {score} is assumed.", score=con))
    hp, max_hp = _hit_points(row)
    classes = _classes(row)
    dice, is_guess = _dice(row, classes, max_hp, con)
    level = sum(count for count, _size in dice)
    if is_guess:
        assumed |= {"dice", "level"} if "level" not in row else {"dice"}
        remarks.append(
            Message(
                "The table does not give the hit dice; {dice} is a guess. Correct it with sheet.",
                dice="+".join(f"{count}d{size}" for count, size in dice),
            )
        )
    if max_hp is None:
        assumed.add("max_hp")
        gains = sum(count * max(average_roll(size) + ability_modifier(con), 1) for count, size in dice)
        max_hp = gains + dice[0][1] - average_roll(dice[0][1])
        remarks.append(Message("The table gives no maximum HP; the class's fixed {hp} is assumed.", hp=max_hp))
    spent = level - _number(row["dice_left"].partition("/")[0]) if "dice_left" in row else 0
    pools = spend_largest_first(dice, spent, remarks if len(dice) > 1 else [])
    return checked_reading(
        source=source,
        name=row["name"],
        pools=pools,
        con=con,
        max_hp=max_hp,
        max_hp_change=0,
        hp=max_hp if hp is None else hp,
        temp_hp=_number(row.get("temp_hp", "0")),
        exhaustion=_number(row.get("exhaustion", "0")),
        trance=bool(_ELF.search(caseless(row.get("race", "")))),
        needs_no=(),
        defences=(),
        life=DeathState(),
        afflictions=(),
        remarks=remarks,
        classes=[(name, levels) for name, levels, _size in classes],
        slots=Slots(),
        uses=(),
        feature_names=(),
        assumed=assumed,
    )


def _number(text: str) -> int:
    return whole(plain_number(text.strip()))


def _constitution(row: dict[str, str]) -> int | None:
    """A score, which may have its modifier beside it; or only a modifier."""
    text = row.get("con") or row.get("con_mod")
    if text is None:
        return None
    if "con" in row and not is_signed(text):
        return _number(text.partition("(")[0])
    return _USUAL_CON + 2 * whole(text, -limits.ABILITY_SCORE, signed=True)


def _hit_points(row: dict[str, str]) -> tuple[int | None, int | None]:
    """The current and the maximum. One number alone is both."""
    current, _slash, most = row.get("hp", "").partition("/")
    most = row.get("max_hp") or most or current
    return _number(current) if current else None, _number(most) if most else None


def _classes(row: dict[str, str]) -> list[tuple[str, int, int]]:
    """Name, levels and die; none unless they account for the level."""
    classes = classes_in(row.get("class", ""))
    level = _number(row["level"]) if "level" in row else None
    if len(classes) == 1 and level and classes[0][1] in (0, level):
        return [(classes[0][0], level, classes[0][2])]
    levels = [each[1] for each in classes]
    return classes if all(levels) and level in (None, sum(levels)) else []


def _dice(row: dict[str, str], classes: list[tuple[str, int, int]], max_hp: int | None, con: int) -> tuple[Dice, bool]:
    """(count, size) pairs, and whether they are a guess."""
    cell = row.get("dice", "")
    typed = [] if cell.isdecimal() else dice_in(cell)
    if typed and all(count for count, _size in typed):
        return [(whole(count, 1, limits.LEVEL), int(size)) for count, size in typed], False
    if classes:
        return [(levels, size) for _name, levels, size in classes], False
    sizes = {int(size) for _count, size in typed} or {size for _name, _levels, size in classes_in(row.get("class", ""))}
    size = max(sizes, default=COMMONEST_DIE)
    if level := row.get("level") or (cell if cell.isdecimal() else ""):
        return [(whole(_number(level), 1, limits.LEVEL), size)], len(sizes) != 1
    if max_hp is None:
        raise BadInput("roster_row_empty", "It gives neither HP nor a level. Fill one of them in.")
    each_level = max(average_roll(size) + ability_modifier(con), 1)
    return [(min(max(round((max_hp - size + average_roll(size)) / each_level), 1), limits.LEVEL), size)], True
