"""The rebuildable part of a campaign file: its tables, and how far they have followed the entries."""

import sqlite3
from collections.abc import Iterable, Sequence

from ledger.store.entries import Entries

_TABLES = {
    "view_stamp": "(stamp TEXT)",
    "timeline": """(
        number INTEGER PRIMARY KEY, minute INTEGER, place TEXT, topic TEXT, event BLOB, crc INTEGER,
        folds INTEGER, undone INTEGER, who TEXT, parent INTEGER, name TEXT, batch INTEGER, origin TEXT)""",
    "correction_links": "(target INTEGER, correction INTEGER, PRIMARY KEY (target, correction)) WITHOUT ROWID",
    "shifts": "(number INTEGER PRIMARY KEY, first INTEGER)",
    "secrets": "(number INTEGER PRIMARY KEY, topic TEXT)",
    "checkpoints": "(minute INTEGER, place TEXT, state BLOB, crc INTEGER, PRIMARY KEY (minute, place))",
    "changed_values": "(minute INTEGER, place TEXT, value TEXT, PRIMARY KEY (minute, place, value)) WITHOUT ROWID",
    "findings": "(minute INTEGER, place TEXT, entry INTEGER, problem INTEGER, finding BLOB, crc INTEGER)",
}
HAS_TEXT = """(instr(event, '"source":') OR instr(event, '"title":'))"""
OPENS_SESSION = "folds AND topic GLOB 'session.*'"
_INDEXES = (
    "timeline_order ON timeline (minute, place)",
    "timeline_parent ON timeline (parent) WHERE parent IS NOT NULL",
    "timeline_name ON timeline (name) WHERE name IS NOT NULL",
    "timeline_topic ON timeline (topic)",
    f"timeline_texts ON timeline (topic) WHERE {HAS_TEXT}",
    f"timeline_sessions ON timeline (minute, place, folds, topic) WHERE {OPENS_SESSION}",
    "secrets_topic ON secrets (topic)",
    "changed_values_value ON changed_values (value, minute, place)",
    "findings_order ON findings (minute, place)",
    "findings_problem ON findings (minute, place, entry) WHERE problem",
)
_PAGE = 1000


class DamagedReadModel(Exception):
    """The read model cannot be trusted, and must be rebuilt from the entries."""


class ReadModel:
    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self._waiting: dict[str, list[Sequence[object]]] = {}

    def followed(self, code_stamp: str) -> int:
        """The last entry in the read model; 0 if it is missing, or was made by other code or other entries."""
        try:
            for table in _TABLES:
                self.query(f"SELECT 1 FROM {table} LIMIT 0")
            tracked = "SELECT notification_id, stamp FROM tracking, view_stamp WHERE application_name = 'view'"
            number, stamp = self.query(tracked).fetchone() or (0, "")
        except DamagedReadModel:
            return 0
        entry = self.entries.last if number == self.entries.head else self.entries.get(number)
        return entry.number if entry and stamp == code_stamp + entry.hash else 0

    def reset(self) -> None:
        self._waiting.clear()
        run = self.entries.connection.execute
        for table, columns in _TABLES.items():
            run(f"DROP TABLE IF EXISTS {table}")
            run(f"CREATE TABLE {table} {columns}")
        for index in _INDEXES:
            run(f"CREATE INDEX {index}")
        run("DROP TABLE IF EXISTS tracking")
        self.entries.create()

    def mark_followed(self, code_stamp: str) -> None:
        from eventsourcing.persistence import Tracking

        self.query("DELETE FROM view_stamp")
        self.query("INSERT INTO view_stamp VALUES (?)", code_stamp + self.entries.head_hash)
        recorder = self.entries.recorder
        if recorder.max_tracking_id("view") != self.entries.head:
            recorder.insert_tracking(Tracking("view", self.entries.head))

    def put(self, table: str, row: Sequence[object]) -> None:
        """Adds a row to a table. Rows wait for the next query, so that a long run writes them by the page."""
        rows = self._waiting.setdefault(table, [])
        rows.append(row)
        if len(rows) >= _PAGE:
            self._write()

    def query(self, statement: str, *values: object) -> sqlite3.Cursor:
        self._write()
        try:
            return self.entries.connection.execute(statement, values)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
                raise DamagedReadModel from error
            raise

    def update(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._write()
        self.entries.connection.executemany(statement, rows)

    def _write(self) -> None:
        while self._waiting:
            table, rows = self._waiting.popitem()
            statement = f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})"
            self.entries.connection.executemany(statement, rows)
