"""Character sheets exported by other tools."""

from cli.formats.sheets.recognition import sheets_in
from cli.formats.sheets.sheet import Remark, SheetReading

__all__ = ["Remark", "SheetReading", "sheets_in"]
