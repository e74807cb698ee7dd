"""Imports a log of dated rows, or refuses it with a list of its bad rows."""

import re
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ledger.clock import time_text
from ledger.errors import BadInput, LedgerError
from projections import requests
from projections.command_syntax.line_writer import line_of
from projections.command_syntax.options import flag_of
from projections.command_syntax.request_lookup import request_field
from projections.imports.importer import BadRow, LogFile
from projections.imports.log_rows import RowLocation, SyncResult, TimedLog, TimedRow
from projections.imports.messages import Message, translated
from projections.imports.sync.synchronizer import MOST_BAD_ROWS, LogSynchronizer
from projections.imports.text_decoding import encoding_advice
from projections.recording.transaction import Transaction


class ImportedLog(NamedTuple):
    """A log's file, what was assumed in reading it, and what it changed in the ledger."""

    path: Path
    remarks: list[Message]
    synced: SyncResult


def record_log(transaction: Transaction, log: LogFile, by: str, done: Callable[[int], object]) -> ImportedLog:
    """Brings the ledger in line with a log, whatever the rules say: the audit will list what they forbid."""
    rows: list[TimedRow] = []
    bad: list[tuple[RowLocation, LedgerError]] = []
    remarks: list[Message] = []
    for item in log.read(transaction.info):
        if isinstance(item, TimedRow):
            rows.append(item)
        elif isinstance(item, BadRow):
            bad.append(item)
            if len(bad) >= MOST_BAD_ROWS:
                raise _refusal(log, bad)
        else:
            remarks.append(item)
    lines: dict[int, str] = {}
    at_flag = flag_of(request_field("at"))

    def typed(row: TimedRow) -> str:
        line = lines.get(id(row.request)) or lines.setdefault(id(row.request), line_of(row.request))
        return line if isinstance(row.request, requests.Spend) else f'{line} {at_flag} "{time_text(row.minute)}"'

    # A browser numbers the copies that it downloads.
    name = re.sub(r" ?\(\d+\)$", "", log.path.stem)
    synced = LogSynchronizer(transaction.writer, TimedLog(name, rows, log.marks_secrets), by, typed).run(done)
    if bad := bad + synced.bad_rows:
        raise _refusal(log, bad[:MOST_BAD_ROWS])
    return ImportedLog(log.path, remarks, synced)


def _refusal(log: LogFile, bad: list[tuple[RowLocation, LedgerError]]) -> BadInput:
    refusal = BadInput("bad_rows", "Nothing was imported. Correct these rows of {path}:", path=log.path)
    if len(bad) >= MOST_BAD_ROWS:
        refusal = BadInput(
            "bad_rows",
            "Nothing was imported. Checking stopped after these {count} bad rows of {path}:",
            path=log.path,
            count=MOST_BAD_ROWS,
        )
    causes = [(translated("Row {row}").format(row=place), error) for place, error in sorted(bad, key=itemgetter(0))]
    refusal.causes = causes + encoding_advice(log.path, log.encoding, (error for _place, error in bad))
    return refusal
