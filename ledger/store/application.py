"""The eventsourcing application: one stream per campaign, where the entry number is the version."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from eventsourcing.application import Application
from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from eventsourcing.sqlite import SQLiteCursor, SQLiteDatastore, SQLiteProcessRecorder
from eventsourcing.utils import Environment, EnvType

from ledger.entry import Entry, canonical_json, parse_entry

STREAM = "campaign"


class EntryMapper(Mapper[str]):
    """Stores stable names such as `damage.v1`, where the library would store module paths."""

    def __init__(self, stream: str = STREAM) -> None:
        super().__init__(JSONTranscoder())
        self.stream = stream

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        entry = cast(Entry, domain_event)
        return StoredEvent(self.stream, entry.number, entry.type, canonical_json(entry))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return parse_entry(stored_event.state)


class JoinedDatastore(SQLiteDatastore):
    """Runs the recorder inside the caller's transaction, so that entries and read model commit together."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__("", originator_id_type="text")
        self.connection = connection

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        cursor = self.connection.cursor()
        cursor.row_factory = sqlite3.Row
        yield SQLiteCursor(cursor)


class LedgerApplication(Application[str]):
    recorder: SQLiteProcessRecorder

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The process's variables could send writes elsewhere, or encrypt them.
        return Environment(name, {"PERSISTENCE_MODULE": "eventsourcing.sqlite:SQLiteFactory", "SQLITE_DBNAME": "-"})

    def construct_mapper(self) -> Mapper[str]:
        return EntryMapper()

    def construct_recorder(self) -> SQLiteProcessRecorder:
        return SQLiteProcessRecorder(JoinedDatastore(self._connection))
