"""The cells of a CSV, TSV or XLSX file, as text."""

import csv
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, time, timedelta
from io import BytesIO, StringIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from ledger import limits
from ledger.clock import HOUR, clock_text
from ledger.errors import BadInput, LedgerError
from projections.imports.spreadsheet.columns import ROWS_ABOVE_HEADER, is_header, known_headings
from projections.imports.text_decoding import decoding, encoding_of

ZIP_SIGNATURE = b"PK"

_MOST_BYTES = limits.LOG_MEGABYTES * 2**20
_MOST_COLUMNS = 60
_OPENING_CHARACTERS = 100_000
_SEPARATORS = ",;\t|"


class Worksheet(NamedTuple):
    """One table of a file. The only sheet of a file has no `title`. A workbook has no `encoding`."""

    title: str
    rows: Iterable[Sequence[str]]
    encoding: str = ""


def sheets_of(content: bytes, path: Path, encoding: str) -> Iterator[Worksheet]:
    if len(content) > _MOST_BYTES:
        raise _too_large(path)
    if content.startswith(ZIP_SIGNATURE + b"\3\4"):
        yield from _workbook(content, path)
    else:
        yield _text(content, path, encoding)


def _text(content: bytes, path: Path, given: str) -> Worksheet:
    encoding = encoding_of(content, given)
    if not encoding:
        raise _foreign(path)
    with decoding(path, encoding):
        opening = content.decode(encoding)[:_OPENING_CHARACTERS]
    return Worksheet("", _delimited(opening, TextIOWrapper(BytesIO(content), encoding, newline=""), path), encoding)


def _delimited(start: str, lines: Iterable[str], path: Path) -> Iterator[list[str]]:
    opening = StringIO(start, newline="").readlines()[:ROWS_ABOVE_HEADER] or [""]
    splits = [(each, next(_reader([line], each), [])) for line in opening for each in _SEPARATORS]
    separator = max(splits, key=lambda split: is_header(split[1]) * _MOST_COLUMNS or known_headings(split[1]))[0]
    # Without `strict`, a quote that is never closed would swallow every row after it.
    reader = _reader(lines, separator, strict=True)
    rows = 0
    try:
        for rows, cells in enumerate(reader, 1):  # noqa: B007 - the error needs it.
            yield cells
    except csv.Error:
        raise BadInput(
            "broken_quotes",
            "{path} is cut short, or row {row} has a quotation mark that is never closed. Correct the file, "
            "and import it again.",
            path=path,
            row=rows + 1,
        ) from None


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _workbook(content: bytes, path: Path) -> Iterator[Worksheet]:
    from openpyxl import load_workbook

    def rows(values: Iterable[Sequence[object]]) -> Iterator[list[str]]:
        with _reading_workbook(path):
            # A formatted but empty sheet has a million rows.
            for cells in islice(values, limits.LOG_ROWS * 2):
                yield ["" if cell is None else cell if type(cell) is str else _cell_text(cell) for cell in cells]

    with _reading_workbook(path):
        if sum(part.file_size for part in ZipFile(BytesIO(content)).infolist()) > _MOST_BYTES:
            raise _too_large(path)
        book = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
    with closing(book):
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in visible:
            # Some programs state a wrong size, and the rows past it would be lost.
            sheet.reset_dimensions()
            values = sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True)
            yield Worksheet(sheet.title if len(visible) > 1 else "", rows(values))


@contextmanager
def _reading_workbook(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except LedgerError:
        raise
    except Exception as error:
        # openpyxl lets through whatever zipfile, zlib or the XML parser raises.
        raise _foreign(path) from error


def _cell_text(cell: object) -> str:
    match cell:
        case float() if cell.is_integer():
            return str(int(cell))
        case time():
            return _clock(cell)
        case datetime():
            # The day alone is stored as its midnight.
            return f"{cell.date().isoformat()} {_clock(cell.time())}"
        case timedelta():
            hours, minutes = divmod(round(cell.total_seconds() / 60), HOUR)
            return f"{hours}:{minutes:02}"
    return str(cell)


def _clock(cell: time) -> str:
    # Excel holds a time as a fraction of a day, so 10:10 may come back as 10:09:59.999.
    return clock_text(cell.hour * HOUR + cell.minute + (cell.second == 59))


def _too_large(path: Path) -> BadInput:
    return BadInput(
        "log_too_large",
        "{path} contains more than {limit} MB. Split it into smaller files.",
        path=path,
        limit=limits.LOG_MEGABYTES,
    )


def _foreign(path: Path) -> BadInput:
    return BadInput(
        "not_a_table",
        "{path} is damaged, or is of a kind that cannot be imported. Save a log as CSV or XLSX, and a sheet as JSON.",
        path=path,
    )
