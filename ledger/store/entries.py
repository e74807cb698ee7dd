"""The entries of an open campaign: appending to the chain, and reading it back."""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from ledger.entry import Entry, parse_entry
from ledger.errors import StorageError
from ledger.time_shifts import Shifts

if TYPE_CHECKING:
    from ledger.store.recorder import EntryRecorder

T = TypeVar("T")

_STREAM = "FROM stored_events WHERE originator_id = 'campaign'"
_EVENT = "json_extract(CAST(state AS TEXT), '$.event{}')"
IN_LIST = "IN (SELECT value FROM json_each(?))"
_PAGE = 1000


class Entries:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        # For a mirror: commits the new entries on the server. If it raises, nothing is committed here either.
        self.send: Callable[[], None] | None = None
        self._unwritten: list[Entry] = []

    @cached_property
    def recorder(self) -> "EntryRecorder":
        # Reading commands do without the library's import time.
        from ledger.store.recorder import EntryRecorder

        return EntryRecorder(self.connection)

    @property
    def path(self) -> Path:
        # As bytes, since a file's name need not be UTF-8.
        return Path(os.fsdecode(self._value("SELECT CAST(file AS BLOB) FROM pragma_database_list")))

    @property
    def format(self) -> int:
        """The latest format of any entry. The file's header holds it, which is where every release looks first."""
        return int(self._value("PRAGMA user_version"))

    @cached_property
    def last(self) -> Entry | None:
        rows = self._select("originator_version, state", "ORDER BY originator_version DESC LIMIT 1")
        return next((parsed_entry(*row) for row in rows), None)

    @property
    def head(self) -> int:
        return self.last.number if self.last else 0

    @property
    def head_hash(self) -> str:
        return self.last.hash if self.last else ""

    def create(self) -> None:
        for statement in self.recorder.create_table_statements:
            self.connection.execute(statement)

    def append(self, entry: Entry) -> None:
        """Adds the next entry, and seals it if it has no hash yet."""
        if not entry.hash:
            entry.seal(self.head_hash)
        self.last = entry
        self._unwritten.append(entry)
        if len(self._unwritten) >= _PAGE:
            self._write()

    def commit(self) -> None:
        self._write()
        if self.send is None:
            self.connection.commit()
            return
        self.send()
        # The entries are recorded now, so nobody may be told to try again. The mirror will fetch what it lacks.
        with suppress(sqlite3.Error):
            self.connection.commit()

    def get(self, number: int) -> Entry | None:
        return next(self.between(number, number), None)

    def between(self, first: int, last: int) -> Iterator[Entry]:
        return (parsed_entry(number, state) for number, _, state in self.stored(first, last))

    def chained(self, first: int, last: int) -> Iterator[Entry]:
        """Like `between`, for entries that must exist and be as they were recorded."""
        found = self.between(max(first - 1, 1), last)
        previous = next(found, None) if first > 1 else Entry(0, "", {}, "")
        for number in range(first, last + 1):
            entry = next(found, None)
            if not (entry and previous and entry.number == number and entry.hash == entry.hash_after(previous.hash)):
                raise damaged_entry(number)
            yield (previous := entry)

    def check_none_lost(self) -> None:
        """Raises if the read model knows of entries after the last one.

        A chain that has lost its end is sound in itself, so this is asked before the read model is rebuilt.
        """
        with suppress(sqlite3.DatabaseError):
            witnesses = "SELECT 1 FROM tracking, timeline WHERE notification_id > ?1 AND number > ?1 LIMIT 1"
            if self.connection.execute(witnesses, (self.head,)).fetchone():
                raise damaged_entry(self.head + 1)

    def stored(self, first: int, last: int) -> Iterator[tuple[int, str, bytes]]:
        """Number, name and JSON of each entry, exactly as stored."""
        return self._select(
            "originator_version, topic, CAST(state AS BLOB)",
            "AND originator_version BETWEEN ? AND ? ORDER BY originator_version",
            first,
            last,
        )

    def events_named(self, topics: Collection[str], last: int) -> Iterator[tuple[int, str, str]]:
        return self._events(f"AND topic IN ({', '.join('?' * len(topics))})", last, *topics)

    def events_numbered(self, numbers: Collection[int]) -> Iterator[tuple[int, str, str]]:
        return self._events(f"AND originator_version {IN_LIST}", self.head, listed(numbers))

    def events_referring(self, topic: str, key: str, to: Collection[int], last: int) -> Iterator[tuple[int, str, str]]:
        return self._events(f"AND topic = ? AND {_EVENT.format(f'.{key}')} {IN_LIST}", last, topic, listed(to))

    def with_shifts(self, last: int) -> Iterator[tuple[int, Shifts]]:
        rows = self._select(
            "originator_version, state", "AND +originator_version <= ? AND instr(state, ?)", last, b'"shifts":{"'
        )
        return ((entry.number, entry.shifts) for row in rows if (entry := parsed_entry(*row)).shifts)

    def events_in_game_order(
        self, numbers: Collection[int], shift_of: Callable[[int], int]
    ) -> Iterator[tuple[int, str, str]]:
        """The events of these entries as first recorded, in the order that their shifts give them.

        The database sorts, on disk if need be, so memory does not grow.
        """
        self.connection.create_function("shift_of", 1, shift_of)
        minute = f"{_EVENT.format('.at')} + shift_of(originator_version)"
        clauses = f"AND originator_version {IN_LIST} ORDER BY {minute}, {_EVENT.format('.order')}"
        return self._events(clauses, self.head, listed(numbers))

    def pages(self, shape: type[T], last: int) -> Iterator[list[T]]:
        """The entries up to `last`, with only the fields of `shape`. A page is far quicker to fetch than its rows."""
        decode = msgspec.json.Decoder(shape).decode_lines
        for first in range(1, last + 1, _PAGE):
            bounds = first, min(first + _PAGE - 1, last)
            lines = "CAST(group_concat(state, char(10)) AS BLOB)"
            [(stored,)] = self._select(lines, "AND originator_version BETWEEN ? AND ?", *bounds)
            try:
                page = decode(stored or b"")
            except (ValueError, RecursionError):
                page = []
            if len(page) != bounds[1] - first + 1:
                # This raises for the very entry.
                list(self.chained(*bounds))
                raise damaged_entry(first)
            yield page

    def _events(self, clauses: str, last: int, *values: object) -> Iterator[tuple[int, str, str]]:
        columns = f"originator_version, topic, {_EVENT.format('')}"
        return self._select(columns, f"AND +originator_version <= ? {clauses}", last, *values)

    def _select(self, columns: str, clauses: str, *values: object) -> sqlite3.Cursor:
        self._write()
        return self.connection.execute(f"SELECT {columns} {_STREAM} {clauses}", values)

    def _value(self, statement: str) -> Any:
        return self.connection.execute(statement).fetchall()[0][0]

    def _write(self) -> None:
        if self._unwritten:
            page, self._unwritten = self._unwritten, []
            self.recorder.insert_entries(page)
            if (latest := max(entry.recorded_in for entry in page)) > self.format:
                self.connection.execute(f"PRAGMA user_version={latest}")


def listed(numbers: Iterable[int]) -> str:
    """The one value that `IN_LIST` takes, however many numbers there are."""
    return str(list(numbers))


def parsed_entry(number: int, state: bytes) -> Entry:
    try:
        entry = parse_entry(state)
    except (msgspec.MsgspecError, UnicodeDecodeError, TypeError) as error:
        raise damaged_entry(number) from error
    if entry.number != number:
        raise damaged_entry(number)
    return entry


def damaged_entry(number: int) -> StorageError:
    return StorageError(
        "damaged_entry",
        "Entry {number} is damaged, altered, missing, or from a newer restledger. Restore a backup, or upgrade.",
        number=number,
    )
