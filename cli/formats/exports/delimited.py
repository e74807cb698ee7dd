"""CSV and TSV, as Excel opens them."""

import codecs
import csv
import re
from typing import BinaryIO

from cli.formats.exports.selection import Selection
from cli.formats.exports.tables import HISTORY_COLUMNS, Cells, history_rows
from cli.language import language

_FORMULA_SIGNS = "=+\\-@＝＋－＠"
# Excel splits a CSV at the list separator of its own locale, so a cell may also start after the other one.
_FORMULA_STARTS = {
    delimiter: re.compile(f"(?:^{other})(?=\\s*[{_FORMULA_SIGNS}])")
    for delimiter, other in {",": '|;"*(?!\\s)', ";": '|,"*(?!\\s)', "\t": ""}.items()
}
_TEXT_COLUMNS = [
    HISTORY_COLUMNS.index(name) for name in ("date", "who", "text", "note", "effects", "findings", "recorded", "by")
]


def write_csv(selection: Selection, file: BinaryIO) -> None:
    _write(selection, file, ";" if language.get() == "ru" else ",")


def write_tsv(selection: Selection, file: BinaryIO) -> None:
    _write(selection, file, "\t")


def _write(selection: Selection, file: BinaryIO, delimiter: str) -> None:
    # Without the byte order mark, Excel reads the file in the system's old code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), delimiter=delimiter)
    writer.writerow((*HISTORY_COLUMNS, "head_entry", "head_hash"))
    formula_start = _FORMULA_STARTS[delimiter]
    head: Cells = [selection.history.timeline.last, selection.head_hash]
    for cells in history_rows(selection):
        for column in _TEXT_COLUMNS:
            if (text := cells[column]) and formula_start.search(str(text)):
                cells[column] = formula_start.sub("\\g<0>'", str(text))
        writer.writerow(cells + head)
        head = [None, None]
