"""Tells the formats apart by content, and turns a reader's failures into messages."""

import reprlib
from pathlib import Path

from pydantic import ValidationError

from cli.formats.sheets.dndbeyond import read_dndbeyond
from cli.formats.sheets.foundry import read_foundry
from cli.formats.sheets.long_story_short import read_long_story_short
from cli.formats.sheets.sheet import SheetReading
from ledger.errors import BadInput
from ledger.json_file import parse_json

MAX_SHEETS = 100


def sheets_in(document: object, path: Path) -> list[SheetReading]:
    """Every character in it: at least one, or `BadInput`. `path` only names the file in messages."""
    sheets = document if isinstance(document, list) and document else [document]
    if len(sheets) > MAX_SHEETS:
        raise BadInput(
            "sheet_too_many",
            "{path} lists more than {limit} things. Export only the party's characters.",
            path=str(path),
            limit=MAX_SHEETS,
        )
    try:
        readings = [_read_sheet(_unwrapped(sheet, path), path) for sheet in sheets]
    except ValidationError as error:
        raise _wrong_field(error, path) from error
    if not all(reading.name for reading in readings):
        raise BadInput("sheet_no_name", "The sheet in {path} has no name. Fill it in and export again.", path=str(path))
    return readings


def _unwrapped(document: object, path: Path) -> object:
    match document:
        case {"jsonType": "character", "data": str(text)}:
            return parse_json(text.encode(errors="replace"), path)
        case {"jsonType": "character", "data": dict(inner)}:
            return inner
        case {"data": {"baseHitPoints": _} as inner} | {"character": {"baseHitPoints": _} as inner}:
            return inner
    return document


def _read_sheet(sheet: object, path: Path) -> SheetReading:
    match sheet:
        case {"baseHitPoints": _}:
            return read_dndbeyond(sheet)
        case {"jsonType": "character"} | {"vitality": _, "stats": _}:
            return read_long_story_short(sheet)
        case {"_stats": {"systemId": str(system)}} if system != "dnd5e":
            raise BadInput(
                "sheet_other_system",
                "{path} is from the Foundry system {system}, not dnd5e. Add the character by hand.",
                path=str(path),
                system=reprlib.repr(system),
            )
        case {"type": "character", "items": _}:
            return read_foundry(sheet)
        case {"type": str(kind), "system": _} | {"type": str(kind), "data": _, "items": _} if kind != "character":
            raise BadInput(
                "sheet_not_a_character",
                "{path} is a Foundry document of type {kind}, not a player character. "
                "Export a character, or add this one by hand.",
                path=str(path),
                kind=reprlib.repr(kind),
            )
        case {"success": False}:
            raise BadInput(
                "sheet_error_reply",
                "{path} holds an error message, not a sheet. "
                "If it is from D&D Beyond, make the character public and save it again.",
                path=str(path),
            )
    raise BadInput(
        "sheet_unrecognised",
        "{path} is not a character sheet from Foundry VTT (dnd5e), D&D Beyond or Long Story Short. "
        "Export one from there as JSON, or add the character by hand.",
        path=str(path),
    )


def _wrong_field(error: ValidationError, path: Path) -> BadInput:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))[:200] or error.title
    if problem["type"] == "missing":
        return BadInput(
            "sheet_missing_field",
            "The sheet in {path} has no {field}. Fill it in and export the sheet again.",
            path=str(path),
            field=field,
        )
    return BadInput(
        "sheet_wrong_field",
        "The sheet in {path} has {value} in {field}, which is of the wrong kind or size. "
        "Correct it and export the sheet again.",
        path=str(path),
        field=field,
        value=reprlib.repr(problem["input"])[:80],
    )
