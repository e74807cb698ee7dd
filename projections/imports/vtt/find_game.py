"""Finds the game in what the GM points at: its folder, the folder above, one of its files, or a zip."""

import os
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

from ledger.errors import BadInput
from projections.imports.vtt.fantasy_grounds_chat import CHAT_LOG, read_campaign
from projections.imports.vtt.fantasy_grounds_sheets import DATABASE
from projections.imports.vtt.foundry_world import CHAT_FILES, MANIFEST, read_world
from projections.imports.vtt.game_files import Folder, only_game
from projections.imports.vtt.game_record import GameRecord

MARKS = (MANIFEST, CHAT_LOG)
_WHERE_GAMES_ARE_KEPT = ("*", "worlds/*", "Data/worlds/*", "campaigns/*")
_STORES = ("messages", "actors")


def root_of(path: Path) -> Path | None:
    """The game's own folder, if `path` is that, or a part of its chat, or a folder that holds just one game."""
    is_part = path.name in [*MARKS, DATABASE, *CHAT_FILES, "data", "messages"]
    above = list(path.absolute().parents)[: 1 if path.name in [*MARKS, DATABASE, "data"] else 2] if is_part else []
    for index, root in enumerate([path, *above]):
        if any((root / mark).is_file() for mark in MARKS):
            return Path(os.path.normpath(path.joinpath(*[".."] * index)))
    inner = (f"{place}/{mark}" for place in _WHERE_GAMES_ARE_KEPT for mark in MARKS) if path.is_dir() else ()
    roots = {str(found.parent) for pattern in inner for found in path.glob(pattern)}
    return Path(only_game(roots, str(path))) if roots else None


def read_game(folder: Folder, encoding: str = "") -> GameRecord:
    if folder.has(CHAT_LOG):
        return read_campaign(folder, encoding)
    if folder.has(MANIFEST) or folder.has(f"data/{CHAT_FILES[0]}"):
        return read_world(folder)
    raise no_game(folder.label)


def no_game(path: str | Path) -> BadInput:
    return BadInput(
        "no_game",
        "{path} has no world.json or chatlog.html. Give the folder of a Foundry world or of a Fantasy "
        "Grounds campaign.",
        path=path,
    )


def stamp_of(root: Path) -> Hashable:
    """A value that changes whenever the game writes to its chat or its sheets."""
    data = root / "data"
    paths = [root / CHAT_LOG, *(data / name for name in [*CHAT_FILES, "actors.db"])]
    marks = []
    for path in paths + [path for store in _STORES for path in (data / store).glob("*")]:
        # LevelDB removes files as it tidies up.
        with suppress(OSError):
            found = path.stat()
            marks.append((str(path), found.st_size, found.st_mtime_ns))
    return frozenset(marks)
