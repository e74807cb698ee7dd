"""Character sheets exported by other tools."""

from cli.formats.sheets.recognition import sheets_in
from cli.formats.sheets.sheet import SheetReading

__all__ = ["SheetReading", "sheets_in"]
