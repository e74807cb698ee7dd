"""Character sheets exported by other tools."""

from projections.imports.sheets.abilities import LimitedUse, Slots
from projections.imports.sheets.effects import SheetEffect
from projections.imports.sheets.format_detection import player_characters, read_actor, sheets_in, sheets_in_file
from projections.imports.sheets.sheet import Remark, SheetReading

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
