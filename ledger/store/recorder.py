"""eventsourcing's recorder for a campaign file: one stream, in which the entry number is the version."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore, SQLiteProcessRecorder

from ledger.entry import Entry, canonical_json

STREAM = "campaign"


class _JoinedDatastore(SQLiteDatastore):
    """Runs the recorder inside the caller's transaction, so that entries and read model commit together."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__("", originator_id_type="text")
        self.connection = connection

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        cursor = self.connection.cursor()
        cursor.row_factory = sqlite3.Row
        yield SQLiteCursor(cursor)


class EntryRecorder(SQLiteProcessRecorder):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(_JoinedDatastore(connection))

    def insert_entries(self, entries: Iterable[Entry]) -> None:
        self.insert_events([StoredEvent(STREAM, entry.number, entry.type, canonical_json(entry)) for entry in entries])
