"""A log's rows into a campaign: in game order, only the new ones, and all of those or none."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from cli.formats.logs.commands import request_of_row
from cli.formats.logs.origins import Imported, Origin, digest, figures_of
from cli.formats.logs.rows import Log, Row
from cli.formats.logs.times import RowClock
from cli.language import _
from cli.lines import command_line
from ledger.clock import time_text
from ledger.errors import BadInput, LedgerError, Refused
from ledger.text import caseless
from projections import requests
from projections.engine.names import keys_named
from projections.recording.transaction import Transaction

MOST_BAD_ROWS = 1_000


class ImportedLog(Struct):
    """`captions` are rows that say nothing happened. `edits` are (row, its entry, the entry that it may replace)."""

    log: Log
    added: int = 0
    known: int = 0
    captions: list[Row] = []
    edits: list[tuple[Row, int, int]] = []
    # Of those alive before, whom the rows dated in the past leave dead.
    deaths: list[str] = []


def record_log(transaction: Transaction, log: Log, by: str, done: Callable[[int], object]) -> ImportedLog:
    return _Import(transaction, log, by).run(done)


def row_label(row: Row) -> str:
    return f"{row.sheet}!{row.number}" if row.sheet else str(row.number)


class _Import:
    def __init__(self, transaction: Transaction, log: Log, by: str) -> None:
        self._transaction, self._log, self._by = transaction, log, by
        self._result = ImportedLog(log)
        self._bad: list[tuple[Row, LedgerError]] = []
        self._info = transaction.info
        self._names = frozenset(map(caseless, self._info.names.values()))
        self._imported = Imported(transaction.history().timeline.rows.origins())
        self._maybe_edits: list[tuple[Row, int, Origin]] = []
        # A table's rows repeat: the same few rests, names and amounts.
        self._meaning = lru_cache(maxsize=4096)(self._meaning_of)
        self._note_digest = lru_cache(maxsize=1024)(digest)

    def run(self, done: Callable[[int], object]) -> ImportedLog:
        state, result = self._transaction.state, self._result
        now, living = state.now, [key for key, character in state.characters.items() if character.life != "dead"]
        for in_the_past, rows in groupby(sorted(self._timed_rows(), key=itemgetter(0)), lambda timed: timed[0] < now):
            for minute, timed in groupby(rows, itemgetter(0)):
                self._record_minute(minute, [row for _minute, row in timed])
                done(result.added + result.known)
            if in_the_past:
                characters = self._transaction.history().latest.state.characters
                result.deaths = [key for key in living if characters[key].life == "dead"]
        self._refuse_if_bad()
        edits = ((row, number, self._imported.edited_from(origin)) for row, number, origin in self._maybe_edits)
        result.edits = [(row, number, earlier) for row, number, earlier in edits if earlier]
        return result

    def _timed_rows(self) -> list[tuple[int, Row]]:
        clock, timed = RowClock(self._info.now, self._info.calendar), []
        for row in self._log.rows:
            filled = [cell for cell in (row.when, row.day, row.time, row.who, row.what, row.amount, row.note) if cell]
            only_text = len(filled) == 1 and not (row.what or row.note or row.amount)
            try:
                if row.overflows:
                    raise BadInput("long_row", "It has more cells than the header. Put quotes round a cell's text.")
                if not (row.what or only_text) and (row.who or row.amount):
                    raise BadInput("no_what", "It does not say what happened. Fill that in, or remove the row.")
                minute = clock.minute_of(row)
            except BadInput as error:
                if row.what or row.note or row.amount or row.overflows or (row.who and not only_text):
                    self._note_bad(row, error)
                    continue
                minute = 0
            if row.what or row.note:
                timed.append((minute, row))
            elif only_text:
                self._result.captions.append(row)
        return timed

    def _record_minute(self, minute: int, rows: list[Row]) -> None:
        notes = {self._note_digest(row.note) for row in rows}
        spends = []
        for row in rows:
            try:
                is_note = not row.amount and caseless(row.what) in ("", "note", "заметка")
                what, amount = ("note", row.note) if is_note else (row.what, row.amount)
                meaning = self._meaning(what, row.who, amount, row.others)
                # Hit dice look for their rest, which may be further down.
                if isinstance(meaning[0], requests.Spend):
                    spends.append((row, meaning))
                else:
                    self._record(row, minute, meaning, "" if is_note else row.note, notes)
            except (BadInput, Refused) as error:
                self._note_bad(row, error)
        for row, meaning in spends:
            try:
                self._record(row, minute, meaning, row.note, notes)
            except (BadInput, Refused) as error:
                self._note_bad(row, error)

    def _meaning_of(
        self, what: str, who: str, amount: str, others: tuple[tuple[str, str], ...]
    ) -> tuple[requests.Request, str, str, str]:
        """The request, its command line, and the digests of its deed and its figures."""
        request = request_of_row(what, who, amount, others, self._info.rules, self._names)
        keys = keys_named(getattr(request, "who", "party"), self._transaction.state)
        deed = digest(" ".join([request.command, *sorted(keys or ())]))
        return request, command_line(request), deed, figures_of(request)

    def _record(
        self, row: Row, minute: int, meaning: tuple[requests.Request, str, str, str], note: str, notes: set[str]
    ) -> None:
        request, line, deed, figures = meaning
        origin = Origin(minute, deed, figures, self._note_digest(row.note))
        if self._imported.meet(origin, notes):
            self._result.known += 1
            return
        if request.note:
            note = f"{note}; {request.note}" if note else request.note
        typed = line if isinstance(request, requests.Spend) else f'{line} --at "{time_text(minute)}"'
        request = replace(request, note=note, origin=str(origin), by=request.by or self._by, typed=typed)
        self._transaction.add_as_history(request, minute)
        self._result.added += 1
        if self._imported.edited_from(origin):
            self._maybe_edits.append((row, self._transaction.last, origin))
        if isinstance(request, requests.Sheet | requests.Join):
            self._meaning.cache_clear()

    def _note_bad(self, row: Row, error: LedgerError) -> None:
        self._bad.append((row, error.with_traceback(None)))
        if len(self._bad) >= MOST_BAD_ROWS:
            self._refuse_if_bad()

    def _refuse_if_bad(self) -> None:
        if not self._bad:
            return
        refusal = BadInput("bad_rows", "Nothing was imported. Mend these rows of {path}:", path=self._log.path)
        if len(self._bad) >= MOST_BAD_ROWS:
            refusal = BadInput(
                "bad_rows",
                "Nothing was imported. Checking stopped after these {count} bad rows of {path}:",
                path=self._log.path,
                count=MOST_BAD_ROWS,
            )
        ordered = sorted(self._bad, key=lambda bad: (bad[0].sheet, bad[0].number))
        refusal.causes = [(_("Row {row}").format(row=row_label(row)), error) for row, error in ordered]
        raise refusal
