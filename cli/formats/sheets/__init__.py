"""Character sheets exported by other tools."""

from cli.formats.sheets.reading import SheetReading
from cli.formats.sheets.recognition import sheets_in

__all__ = ["SheetReading", "sheets_in"]
