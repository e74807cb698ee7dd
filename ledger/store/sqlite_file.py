"""A campaign in one SQLite file."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ledger.events import FORMAT_VERSION
from ledger.files import ANYONE, drafted
from ledger.store import sqlite_errors
from ledger.store.connections import LOG_SUFFIXES, connected
from ledger.store.entries import Entries

APPLICATION_ID = int.from_bytes(b"RSTL")
READER_WAIT_MILLISECONDS = 200


class FileStore:
    def __init__(self, path: Path, mode: int = ANYONE) -> None:
        self.path = path
        self._mode = mode

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        return self.path.stem

    def called(self, name: str) -> "FileStore":
        return self

    def exists(self) -> bool:
        return os.path.exists(self.path)  # noqa: PTH110 - Path.exists raises for a name that is too long.

    def is_writable(self) -> bool:
        return os.access(self.path, os.W_OK) and os.access(self.path.resolve().parent, os.W_OK)

    def stamp(self) -> tuple[int, ...] | None:
        with suppress(OSError):
            stat = self.path.stat()
            return stat.st_ino, stat.st_size, stat.st_mtime_ns
        return None

    @contextmanager
    def opened(self, *, write: bool) -> Iterator[Entries]:
        with sqlite_errors.explained(self.path), self._connected(write) as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise sqlite_errors.foreign(self.path)
            entries = Entries(connection)
            if entries.format > FORMAT_VERSION:
                raise sqlite_errors.newer(self.path)
            yield entries
            if write and not connection.in_transaction:
                # Closing does this only for the last connection; a copy of the one file must be whole anyway.
                with suppress(sqlite3.DatabaseError):
                    connection.execute(f"PRAGMA busy_timeout={READER_WAIT_MILLISECONDS}")
                    connection.execute("PRAGMA wal_checkpoint(FULL)")

    @contextmanager
    def created(self) -> Iterator[Entries]:
        with drafted(self.path, mode=self._mode, companions=LOG_SUFFIXES) as draft, sqlite_errors.explained(self.path):
            with connected(draft) as connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute(f"PRAGMA application_id={APPLICATION_ID}")
                entries = Entries(connection)
                entries.create()
                yield entries
                if not connection.in_transaction and entries.format:
                    connection.execute("PRAGMA journal_mode=WAL")
                    return
            draft.unlink()

    def first_differing(self) -> None:
        return None

    def discard_read_model(self) -> None:
        with self.opened(write=True) as entries:
            # With the entries themselves damaged, the read model may hold the only good copy of one.
            deque(entries.chained(1, entries.head), maxlen=0)
            entries.check_none_lost()
            # SQLite cannot drop a table with a broken page; but a vacuum leaves behind whatever the schema omits.
            run = entries.connection.execute
            run("PRAGMA writable_schema=ON")
            run("DELETE FROM sqlite_master WHERE tbl_name <> 'stored_events'")
            run(f"PRAGMA schema_version={run('PRAGMA schema_version').fetchone()[0] + 1}")
            run("PRAGMA writable_schema=RESET")
            entries.commit()
            run("VACUUM")

    @contextmanager
    def _connected(self, write: bool) -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            raise sqlite_errors.missing(self.path)
        if not self.path.is_file():
            raise sqlite_errors.foreign(self.path)
        writable = self.is_writable()
        if write and not writable:
            raise sqlite_errors.read_only(self.path)
        # Reading a read-only file in the ordinary way leaves a -shm behind that blocks later writes.
        pending = Path(f"{self.path.resolve()}-wal").exists
        with connected(self.path, "rw" if writable else "ro" if pending() else "ro&immutable=1") as connection:
            yield connection
