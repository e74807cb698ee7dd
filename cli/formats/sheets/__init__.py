"""Character sheets exported by other tools."""

from cli.formats.sheets.abilities import LimitedUse, Slots
from cli.formats.sheets.effects import SheetEffect
from cli.formats.sheets.recognition import player_characters, read_actor, sheets_in, sheets_in_file
from cli.formats.sheets.sheet import Remark, SheetReading

__all__ = [
    "LimitedUse",
    "Remark",
    "SheetEffect",
    "SheetReading",
    "Slots",
    "player_characters",
    "read_actor",
    "sheets_in",
    "sheets_in_file",
]
