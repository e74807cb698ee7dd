"""Tells the formats apart by content, and turns a reader's failures into messages."""

import reprlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from ledger.errors import BadInput
from ledger.json_file import parse_json
from ledger.name_matching import shortened
from projections.imports.messages import Message
from projections.imports.sheets.dndbeyond.reader import read_dndbeyond
from projections.imports.sheets.foundry.nedb_actors import documents_in, is_store
from projections.imports.sheets.foundry.reader import read_foundry
from projections.imports.sheets.long_story_short.reader import read_long_story_short
from projections.imports.sheets.model_base import plain_text
from projections.imports.sheets.sheet import Remark, SheetReading

MAX_SHEETS = 100
WRAPPERS = ("actor", "actors", "character", "characters", "data", "document")
DEEPEST_WRAPPER = 3


def sheets_in_file(content: bytes, path: Path) -> list[SheetReading]:
    """As `sheets_in`, for a JSON file or a whole `actors.db`, of which only the player characters are read."""
    if not is_store(content, path):
        return sheets_in(parse_json(content, path), path)
    readings, unread = player_characters(documents_in(content, path).values(), path)
    if not readings:
        raise next(iter(unread.values()), None) or BadInput(
            "store_no_characters",
            "{path} has no player characters. Give the world's actors.db, or an exported sheet.",
            path=str(path),
        )
    _check_count(len(readings), path)
    remark = Message("These have no class or cannot be read, and are left out: {names}.")
    return _remarked(readings, remark, list(unread))


def sheets_in(document: object, path: Path) -> list[SheetReading]:
    """Reads the character sheets in a JSON document.

    Every character in it: at least one, or `BadInput`. `path` only names the file in messages.
    """
    document = _outside_wrappers(document, path)
    sheets = document if isinstance(document, list) and document else [document]
    # Beside player characters, other actors are a world's monsters and shops, and no companions.
    others = [sheet for sheet in sheets if _kind(sheet) not in (None, "character")]
    others = others if len(others) < len(sheets) else []
    _check_count(len(sheets) - len(others), path)
    wanted = [sheet for sheet in sheets if not others or _kind(sheet) in (None, "character")]
    readings = [read_actor(_unwrapped(_outside_wrappers(sheet, path), path), path) for sheet in wanted]
    remark = Message("These are not player characters, and are left out: {names}. A companion needs a file of its own.")
    return _remarked(readings, remark, [_name_of(other) for other in others])


def player_characters(
    actors: Iterable[object], path: Path, world_time: int | None = None
) -> tuple[list[SheetReading], dict[str, BadInput]]:
    """The player characters among a Foundry world's actors; and, by name, why any of them could not be read."""
    readings, unread = [], {}
    for actor in actors:
        if _kind(actor) == "character" and not _is_transformed(actor):
            try:
                readings.append(read_actor(actor, path, world_time))
            except BadInput as error:
                unread[_name_of(actor)] = error
    return readings, unread


def read_actor(document: object, path: Path, world_time: int | None = None) -> SheetReading:
    """One sheet. `world_time` is Foundry's `core.time`, which tells how long its effects have left."""
    try:
        reading = _read_sheet(document, path, world_time)
    except ValidationError as error:
        raise _wrong_field(error, path) from error
    if not reading.name:
        raise BadInput("sheet_no_name", "The sheet in {path} has no name. Fill it in and export again.", path=str(path))
    return reading


def _check_count(count: int, path: Path) -> None:
    if count > MAX_SHEETS:
        raise BadInput(
            "sheet_too_many",
            "{path} lists more than {limit} things. Export only the party's characters.",
            path=str(path),
            limit=MAX_SHEETS,
        )


def _remarked(readings: list[SheetReading], remark: Message, names: list[str]) -> list[SheetReading]:
    """Adds a remark on `names`, which is about the whole file, to the last sheet."""
    if names:
        *earlier, last = readings
        return [
            *earlier,
            replace(last, remarks=(*last.remarks, Remark(Message(remark.template, names=shortened(", ".join(names)))))),
        ]
    return readings


def _kind(actor: object) -> object:
    return actor.get("type") if isinstance(actor, dict) and "items" in actor else None


def _name_of(actor: object) -> str:
    return plain_text(str(actor.get("name") or "")) if isinstance(actor, dict) else ""


def _is_transformed(actor: object) -> bool:
    """Whether an actor is a character in another shape.

    Wild Shape and Polymorph make a second actor, with the beast's HP.
    """
    match actor:
        case {"flags": {"dnd5e": {"isPolymorphed": True}}}:
            return True
    return False


def _outside_wrappers(document: object, path: Path) -> object:
    for _depth in range(DEEPEST_WRAPPER):
        if not isinstance(document, dict) or document.keys() & {"items", "jsonType", "baseHitPoints", "vitality"}:
            break
        inner = next((document[key] for key in WRAPPERS if isinstance(document.get(key), dict | list)), None)
        if not inner or document.get("success") is False:
            break
        if isinstance(system := document.get("systemId"), str) and system != "dnd5e":
            raise _other_system(system, path)
        document = inner
    return document


def _other_system(system: str, path: Path) -> BadInput:
    return BadInput(
        "sheet_other_system",
        "{path} is from the Foundry system {system}, not dnd5e. Add the character by hand.",
        path=str(path),
        system=reprlib.repr(system),
    )


def _unwrapped(document: object, path: Path) -> object:
    match document:
        case {"jsonType": "character", "data": str(text)}:
            return parse_json(text.encode(errors="replace"), path)
        case {"jsonType": "character", "data": dict(inner)}:
            return inner
    return document


def _read_sheet(sheet: object, path: Path, world_time: int | None) -> SheetReading:
    match sheet:
        case {"baseHitPoints": _}:
            return read_dndbeyond(sheet)
        case {"jsonType": "character"} | {"vitality": _, "stats": _}:
            return read_long_story_short(sheet)
        case {"_stats": {"systemId": str(system)}} if system != "dnd5e":
            raise _other_system(system, path)
        case _ if _is_transformed(sheet):
            raise BadInput(
                "sheet_transformed",
                "{path} is a character in another shape, with that shape's HP. Export the original actor.",
                path=str(path),
            )
        case {"type": "character" | "npc", "items": _}:
            return read_foundry(sheet, world_time)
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
                "{path} contains an error message, not a sheet. If it is from D&D Beyond, make the character "
                "public and save it again.",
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
