"""Character sheets exported by other tools."""

from cli.formats.sheets.reading import SheetReading
from cli.formats.sheets.recognition import read_sheets, sheets_in

__all__ = ["SheetReading", "read_sheets", "sheets_in"]
