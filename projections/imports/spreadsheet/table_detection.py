"""A table that is no log: a roster, or something to be named for what it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.imports.sheets import SheetReading
from projections.imports.spreadsheet.cells import sheets_of
from projections.imports.spreadsheet.columns import (
    ROWS_ABOVE_HEADER,
    column_of,
    is_header,
    is_roster_header,
    known_headings,
    plain_words,
)
from projections.imports.spreadsheet.roster import read_roster

_ROLL_WORDS = {"roll", "rolls", "natural", "formula", "total", "бросок", "броска", "броски"}


def read_other_table(content: bytes, path: Path, encoding: str) -> list[SheetReading]:
    if readings := list(chain.from_iterable(_rosters(content, path, encoding))):
        return readings
    openings = (cells for each in sheets_of(content, path, encoding) for cells in islice(each.rows, ROWS_ABOVE_HEADER))
    raise _what_it_is(max(chain([()], openings), key=known_headings), path)


def party_beside_log(content: bytes, path: Path, encoding: str) -> list[SheetReading]:
    """The first roster in a log's workbook; a later one may be of monsters. What they have lost, the log tells."""
    return [
        replace(each, hp=each.max_hp, temp_hp=0, exhaustion=0, dice_left=each.dice, death_failures=0, dead=False)
        for each in next(_rosters(content, path, encoding), [])
    ]


def _rosters(content: bytes, path: Path, encoding: str) -> Iterator[list[SheetReading]]:
    for sheet in sheets_of(content, path, encoding):
        numbered = enumerate(sheet.rows, 1)
        for _number, cells in islice(numbered, ROWS_ABOVE_HEADER):
            if is_roster_header(cells) and not is_header(cells):
                yield read_roster(cells, numbered, path)
                break


def roll_log(path: Path) -> BadInput:
    return BadInput(
        "roll_log",
        "{path} is a log of rolls, such as Roll20 and D&D Beyond keep. It does not say who took damage or rested."
        " Import the characters' sheets, or a table of your own with the columns When, Who, What and Amount.",
        path=path,
    )


def _what_it_is(header: Sequence[str], path: Path) -> BadInput:
    columns, headings = set(map(column_of, header)), shortened(", ".join(filter(None, header)))
    if known_headings(header) and not _ROLL_WORDS.isdisjoint(plain_words(" ".join(header)).split()):
        return roll_log(path)
    if known_headings(header) < 2:
        return BadInput(
            "no_header",
            "{path} is not a character sheet or an export, and has no row of headings to be read as a log."
            " Start it with: When, Who, What, Amount, Note.",
            path=path,
        )
    data: dict[str, Any] = {"path": path, "headings": headings}
    if "what" in columns:
        return BadInput(
            "missing_column",
            "{path} has the columns {headings}, but none says who or when. Add a column Who or When.",
            **data,
        )
    if columns & {"when", "day", "time", "session", "amount"}:
        return BadInput(
            "missing_column",
            "{path} has the columns {headings}, but none says what happened. Add a column What.",
            **data,
        )
    if "who" in columns:
        return BadInput(
            "missing_column",
            "{path} has the columns {headings}, but no HP and no events. Add a column Max HP for a roster,"
            " or What for a log.",
            **data,
        )
    return BadInput(
        "missing_column", "{path} has the columns {headings}, but none says whose they are. Add a column Name.", **data
    )
