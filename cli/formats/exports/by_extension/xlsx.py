"""XLSX: sheets for the history, the party and the corrections.

XlsxWriter makes the workbook with its headings, and the rows are spliced into its sheets. Through the library,
cell by cell, the rows alone would take twice as long as all the rest of an export.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache, partial
from io import BytesIO
from itertools import chain, count, islice
from operator import call
from shutil import copyfileobj
from typing import IO, BinaryIO, NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from cli.formats.exports import EXCEL_ROWS, spreadsheet_rows
from cli.formats.exports.exporter import Exporter
from cli.formats.exports.selection import Selection
from cli.language import N_, _
from cli.output import harmless
from ledger.files import scratch_file

_WIDTHS = {
    **dict.fromkeys(("when", "target_when", "who", "hit_dice"), 16),
    **dict.fromkeys(("recorded", "campaign"), 22),
    **dict.fromkeys(("text", "target_text", "note", "findings", "place"), 36),
    **dict.fromkeys(("effects", "conditions", "head_hash", "about"), 68),
}
# Excel spells a character as _xHHHH_. Text that only looks so needs that too, as does what XML cannot hold.
_SPELLED_IN_HEX = re.compile("_(?=x[0-9A-Fa-f]{4}_)|[\ufffe\uffff]")
# Stands for the row's number. No text can hold it once it is escaped.
_ROW = "<>"


class _Sheet(NamedTuple):
    """One worksheet. `xml` holds the rows under the heading."""

    title: str
    columns: Sequence[str]
    rows: int
    xml: IO[bytes]


def _write(selection: Selection, file: BinaryIO) -> None:
    campaign, remarks = harmless(selection.info.campaign), harmless(". ".join(selection.remarks()))
    about: spreadsheet_rows.Cells = [campaign, remarks, selection.reading.entries(), selection.head_hash]
    with ExitStack() as spools:
        sheets = [
            *_sheets(_("History"), spreadsheet_rows.HISTORY_COLUMNS, spreadsheet_rows.history_rows(selection), spools),
            *_sheets(_("Party"), spreadsheet_rows.PARTY_COLUMNS, spreadsheet_rows.party_rows(selection), spools),
            *_sheets(
                _("Corrections"),
                spreadsheet_rows.CORRECTION_COLUMNS,
                spreadsheet_rows.correction_rows(selection),
                spools,
            ),
            *_sheets(_("About"), ("campaign", "about", "head_entry", "head_hash"), [about], spools),
        ]
        parts = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
        with _empty_workbook(sheets) as empty, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=2) as book:
            for name in empty.namelist():
                if name in parts:
                    _splice(book, name, empty.read(name), parts[name])
                else:
                    book.writestr(name, empty.read(name))


def _sheets(
    title: str, columns: Sequence[str], rows: Iterable[spreadsheet_rows.Cells], spools: ExitStack
) -> Iterator[_Sheet]:
    """Writes the rows into as many worksheets as they need."""
    # Most columns repeat a few values.
    writers = [lru_cache(maxsize=1024)(partial(_cell_xml, xl_col_to_name(column))) for column in range(len(columns))]
    rows = iter(rows)
    for part in count(1):
        xml, number = spools.enter_context(scratch_file()), 1
        for number, cells in enumerate(islice(rows, EXCEL_ROWS - 1), 2):
            row = f'<row r="{_ROW}">{"".join(map(call, writers, cells))}</row>'
            xml.write(row.replace(_ROW, str(number)).encode())
        yield _Sheet(title if part == 1 else f"{title} {part}", columns, number - 1, xml)
        following = next(rows, None)
        if following is None:
            return
        rows = chain([following], rows)


def _cell_xml(column: str, cell: spreadsheet_rows.Cell) -> str:
    """A cell in any row of this column. An inline string is never taken for a formula, a date or a link."""
    if isinstance(cell, int):
        return f'<c r="{column}{_ROW}"><v>{cell}</v></c>'
    if not cell:
        return ""
    text = _SPELLED_IN_HEX.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell))
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c r="{column}{_ROW}" t="inlineStr"><is><t{space}>{text}</t></is></c>'


def _empty_workbook(sheets: list[_Sheet]) -> ZipFile:
    buffer = BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        for title, columns, rows, _xml in sheets:
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(columns):
                sheet.set_column(column, column, _WIDTHS.get(name, len(name) + 4))
            sheet.write_row(0, 0, columns, heading)
            sheet.autofilter(0, 0, rows, len(columns) - 1)
    return ZipFile(buffer)


def _splice(book: ZipFile, name: str, empty: bytes, sheet: _Sheet) -> None:
    sized = re.sub(rb'(<dimension ref="A1:[A-Z]+)1', rb"\g<1>%d" % (sheet.rows + 1), empty)
    start, closing, end = sized.partition(b"</sheetData>")
    with book.open(name, "w", force_zip64=len(sized) + sheet.xml.tell() > ZIP64_LIMIT) as part:
        part.write(start)
        sheet.xml.seek(0)
        copyfileobj(sheet.xml, part)
        part.write(closing + end)


_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
EXPORTER = Exporter(".xlsx", _MEDIA_TYPE, N_("An Excel workbook"), _write, rank=3)
