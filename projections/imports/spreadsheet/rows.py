"""The rows of a log, under their headings."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from sys import intern
from typing import NamedTuple

from msgspec import Struct

from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened
from projections.imports.spreadsheet.cells import Worksheet, sheets_of
from projections.imports.spreadsheet.columns import ROWS_ABOVE_HEADER, asks_for_meaning, column_of, is_header

_MAIN = ("when", "day", "time", "who", "what", "amount", "note", "session")
BLANKS = ("", "-", "–", "—", "n/a", "N/A")


class Row(NamedTuple):
    """The cells of one row of a log.

    `others` are the further cells that hold something, by column. A row that `overflows` runs past the header.
    """

    sheet: str
    number: int
    when: str
    day: str
    time: str
    who: str
    what: str
    amount: str
    note: str
    session: str
    others: tuple[tuple[str, str], ...]
    overflows: bool


class LogTable(Struct):
    """The rows of a log, as text. `unread` are the columns that hold something, but have no heading that is known."""

    path: Path
    rows: list[Row] = []
    unread: dict[str, None] = {}
    encoding: str = ""
    marks_secrets: bool = False


def read_log(content: bytes, path: Path, encoding: str = "") -> LogTable | None:
    """Reads a file as a log; None for a table without a log's headings."""
    log = LogTable(path)
    headed = False
    for sheet in sheets_of(content, path, encoding):
        numbered = enumerate(sheet.rows, 1)
        for _number, cells in islice(numbered, ROWS_ABOVE_HEADER):
            if "hp_before" in cells:
                raise BadInput(
                    "report_not_log",
                    "{path} is an export for reading, which lacks what a replay needs. Import a .jsonl export.",
                    path=path,
                )
            if is_header(cells):
                headed, log.encoding = True, sheet.encoding
                log.rows += islice(_rows(log, sheet, cells, numbered), limits.LOG_ROWS + 1 - len(log.rows))
                break
        if len(log.rows) > limits.LOG_ROWS:
            raise BadInput(
                "log_too_long", "{path} has more than {limit} rows. Split it.", path=path, limit=limits.LOG_ROWS
            )
    return log if headed else None


def _rows(
    log: LogTable, sheet: Worksheet, header: Sequence[str], numbered: Iterator[tuple[int, Sequence[str]]]
) -> Iterator[Row]:
    places = _places(header, log.path)
    log.marks_secrets |= not places.keys().isdisjoint(["secret", "options"])
    width = len(header)
    # A column that the file lacks reads from a blank cell after the last.
    main = [places.get(column, width) for column in _MAIN]
    further = sorted((column, index) for column, index in places.items() if column not in _MAIN)
    unknown: dict[int, set[str]] = {index: set() for index in range(width) if index not in places.values()}
    what_heading = caseless(header[places["what"]])
    for number, cells in numbered:
        if not any(cells):
            continue
        overflows = any(map(str.strip, cells[width:]))
        cells = [*cells[:width], *[""] * (max(width - len(cells), 0) + 1)]
        values = ["" if (text := cells[index].strip()) in BLANKS else intern(text) for index in main]
        if values[4] and caseless(values[4]) == what_heading and is_header(cells):
            # The headings come again, perhaps in another order.
            if cells[:width] != list(header):
                yield from _rows(log, sheet, cells[:width], numbered)
            continue
        others = tuple([(column, text) for column, index in further if (text := cells[index].strip()) not in BLANKS])
        for index, seen in unknown.items():
            if (text := cells[index].strip()) or any(values):
                seen.add("" if text in BLANKS else text)
        if others or any(values):
            yield Row._make((sheet.title, number, *values, others, overflows))
    for index, seen in unknown.items():
        if any(seen):
            _note_unread(log, header[index].strip() or f"#{index + 1}", seen)


def _note_unread(log: LogTable, heading: str, cells: set[str]) -> None:
    """Ticks may mark secrets, so they are never passed over unasked."""
    if asks_for_meaning(heading, set(map(caseless, cells))):
        raise BadInput(
            "ticks_unread",
            'In {path}, the column "{column}" has only ticks. What do they mean? If they keep a row from the '
            'players, change its heading to "Secret". If they do not matter here, put its heading in '
            'brackets, as "({column})". Then save the file, and import it again.',
            path=log.path,
            column=shortened(heading),
        )
    log.unread[shortened(heading)] = None


def _places(header: Sequence[str], path: Path) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, heading in enumerate(header):
        if (column := column_of(heading)) and (first := places.setdefault(column, index)) != index:
            raise BadInput(
                "two_columns",
                'In {path}, the columns "{first}" and "{second}" mean the same. Rename or remove one.',
                path=path,
                first=shortened(header[first]),
                second=shortened(heading),
            )
    if "when" in places and {"day", "time"} <= places.keys():
        raise BadInput("two_times", "{path} has a column When as well as Day and Time. Rename or remove it.", path=path)
    return places
