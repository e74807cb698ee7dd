"""CSV and TSV, as Excel opens them."""

import codecs
import csv
import re
from functools import lru_cache
from typing import BinaryIO

from cli.formats.exports.selection import Selection
from cli.formats.exports.spreadsheet_rows import HISTORY_COLUMNS, history_rows

_FORMULA_SIGNS = "=+\\-@＝＋－＠"
# Excel splits a CSV at the list separator of its own locale, so a cell may also start after the other one.
_OTHER_CELL_STARTS = {",": '|;"*(?!\\s)', ";": '|,"*(?!\\s)', "\t": ""}


def write_delimited(selection: Selection, file: BinaryIO, delimiter: str) -> None:
    formula_start = re.compile(f"(?:^{_OTHER_CELL_STARTS[delimiter]})(?=\\s*[{_FORMULA_SIGNS}])")

    @lru_cache(maxsize=4096)
    def no_formula(text: str) -> str:
        return formula_start.sub("\\g<0>'", text)

    # Without the byte order mark, Excel reads the file in the system's old code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), delimiter=delimiter)
    writer.writerow((*HISTORY_COLUMNS, "head_entry", "head_hash"))
    selection.rows = 1
    head: tuple[object, object] = selection.reading.entries(), selection.head_hash
    for cells in history_rows(selection, no_formula):
        writer.writerow((*cells, *head))
        head = None, None
        selection.rows += 1
