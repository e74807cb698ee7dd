"""XLSX: sheets for the history, the party and the corrections."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from cli.formats.exports import tables
from cli.formats.exports.selection import Selection
from cli.language import _
from cli.output import harmless

# Excel's limits. The first row of a sheet is its heading.
ROWS_ON_A_SHEET = 1_048_576 - 1
CELL_CHARACTERS = 32_767

_WIDTHS = {
    **dict.fromkeys(("when", "target_when", "who", "hit_dice"), 16),
    **dict.fromkeys(("recorded", "date", "campaign"), 22),
    **dict.fromkeys(("text", "target_text", "note", "findings"), 36),
    **dict.fromkeys(("effects", "conditions", "head_hash", "about"), 68),
}


def write_xlsx(selection: Selection, file: BinaryIO) -> None:
    history = selection.history
    campaign, remarks = harmless(history.setting.campaign), harmless(". ".join(selection.remarks()))
    about: tables.Cells = [campaign, remarks, history.timeline.last, selection.head_hash]
    # The rows wait on disk, in a folder that only this user can read and that goes whatever happens.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        _add_table(book, _("History"), tables.HISTORY_COLUMNS, tables.history_rows(selection))
        _add_table(book, _("Party"), tables.PARTY_COLUMNS, tables.party_rows(selection))
        _add_table(book, _("Corrections"), tables.CORRECTION_COLUMNS, tables.correction_rows(selection))
        _add_table(book, _("About"), ("campaign", "about", "head_entry", "head_hash"), [about])
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error


def _add_table(book: Any, title: str, columns: Sequence[str], rows: Iterable[tables.Cells]) -> None:
    """Goes on to a further sheet when one is full."""
    rows = iter(rows)
    for part in count(1):
        sheet = book.add_worksheet(title if part == 1 else f"{title} {part}")
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(columns):
            sheet.set_column(column, column, _WIDTHS.get(name, len(name) + 4))
        sheet.write_row(0, 0, columns, book.add_format({"bold": True, "bottom": 1}))
        number = 0
        for number, cells in enumerate(islice(rows, ROWS_ON_A_SHEET), 1):
            _write_row(sheet, number, cells)
        sheet.autofilter(0, 0, number, len(columns) - 1)
        following = next(rows, None)
        if following is None:
            return
        rows = chain([following], rows)


def _write_row(sheet: Any, number: int, cells: tables.Cells) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, int):
            sheet.write_number(number, column, cell)
        elif cell:
            # Unlike `write`, this never takes text for a formula or a link.
            sheet.write_string(
                number, column, cell if len(cell) <= CELL_CHARACTERS else cell[: CELL_CHARACTERS - 1] + "…"
            )
