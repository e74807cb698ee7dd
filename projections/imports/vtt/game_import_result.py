"""How the import of a game is to run, and what it has recorded."""

from typing import NamedTuple

from msgspec import Struct

from projections.imports.vtt.game_record import (
    GameRecord,
    Happening,
    UnreadRest,
)


class FollowMode(NamedTuple):
    """Marks an import of a game that is still running. Every pass but the first `continues`."""

    continues: bool = False


class ImportedGame(Struct):
    """What the import of one game has recorded and left out.

    `added` and `known` count happenings. `waiting` are hit dice whose rest has yet to be written.

    `passed_over` are hits and rests that an older release could not read, and whose place has been imported since.
    """

    record: GameRecord
    party: dict[str, str]
    has_clock: bool
    added: list[Happening] = []
    known: int = 0
    unread_rests: list[UnreadRest] = []
    waiting: int = 0
    passed_over: int = 0
    sessions: int = 0
    joined: list[str] = []
    guessed: list[str] = []
    # Of the long rests with figures: how many were compared, and how many restore what the log says.
    nights: int = 0
    nights_agreeing_on_hp: int = 0
    nights_agreeing_on_dice: int = 0
