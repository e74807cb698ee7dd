"""The record of a game at an online table: a Foundry world or a Fantasy Grounds campaign, or one file of either."""

import re
from collections.abc import Iterator

from ledger.errors import BadInput
from projections.imports.importer import Importer, SourceFile
from projections.imports.vtt.fantasy_grounds_chat import CHAT_LOG, is_chat_log
from projections.imports.vtt.fantasy_grounds_sheets import DATABASE
from projections.imports.vtt.find_game import MARKS, no_game, read_game, root_of
from projections.imports.vtt.foundry_world import CHAT_FILES
from projections.imports.vtt.game_files import MAX_MEGABYTES, Folder
from projections.imports.vtt.game_record import GameRecord

_ZIP = b"PK\x03\x04"
_WORKBOOK_PARTS = (b"[Content_Types].xml", b"xl/", b"mimetype")
_EXPORTED_CHAT = re.compile(rb"(?m)^\[[^\]\n]{8,40}\] [^\n]*\n(?:[^\n]*\n){0,50}?-{27}\r?$")


def _identify(source: SourceFile) -> bool:
    opening = source.opening()
    if source.is_on_disk and (source.path.is_dir() or root_of(source.path)):
        return True
    return _is_zip(source) or is_chat_log(opening) or _is_chat_store(source) or _is_fragment(source)


def _extract(source: SourceFile) -> Iterator[GameRecord]:
    label, folder = str(source.path), None
    if source.is_on_disk and (root := root_of(source.path)):
        folder = Folder.on_disk(root)
    elif source.is_on_disk and source.path.is_dir():
        raise no_game(source.path)
    elif _is_zip(source):
        folder = Folder.in_zip(source.file, label, MARKS)
    elif _is_exported_chat(source):
        raise BadInput(
            "foundry_chat_text",
            "{path} is the text of Foundry's chat, where a hit die looks like any other roll. "
            "Import the world's folder instead: it is in Foundry's Data/worlds.",
            path=label,
        )
    elif _is_fragment(source):
        raise BadInput(
            "part_of_game",
            "{path} is only one part of a game, and has no chat. Import the game's whole folder, or a zip of it.",
            path=label,
        )
    else:
        name = f"data/{CHAT_FILES[0]}" if _is_chat_store(source) else CHAT_LOG
        source.file.seek(0)
        folder = Folder.of_one(label, name, source.file.read(MAX_MEGABYTES * 2**20 + 1))
    if folder is None:
        raise no_game(source.path)
    yield read_game(folder, source.encoding)


def _is_zip(source: SourceFile) -> bool:
    """Whether the file is a zipped folder. Workbooks are zips too, and so may be a file that is named like a log."""
    opening, suffix = source.opening(), source.path.suffix.lower()
    is_workbook = suffix.startswith((".xls", ".od", ".csv", ".tsv")) or any(part in opening for part in _WORKBOOK_PARTS)
    return opening.startswith(_ZIP) and (suffix == ".zip" or not is_workbook)


def _is_chat_store(source: SourceFile) -> bool:
    line = source.opening().partition(b"\n")[0]
    return source.opens_like_json() and all(key in line for key in [b'"_id"', b'"timestamp"', b'"speaker"'])


def _is_exported_chat(source: SourceFile) -> bool:
    return source.path.name.startswith("fvtt-log-") or bool(_EXPORTED_CHAT.search(source.opening()[:20_000]))


def _is_fragment(source: SourceFile) -> bool:
    opening = source.opening()[:5000]
    is_database = b"<root " in opening and (source.path.name == DATABASE or b'release="' in opening)
    is_manifest = source.path.name == "world.json" and b'"system"' in opening
    return is_database or is_manifest or source.path.suffix == ".ldb" or _is_exported_chat(source)


IMPORTER = Importer(_identify, _extract)
