"""SQLite connections."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote
from weakref import WeakSet

LOCK_WAIT_SECONDS = 60
# A log left by an earlier file of the same name would be played into a new one.
LOG_SUFFIXES = ["-journal", "-wal", "-shm"]


class _Connection(sqlite3.Connection):
    """A connection that closes its cursors when it is closed.

    SQLite keeps a closed connection, locks and all, for as long as any of its queries is half read.
    """

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        self._cursors.add(cursor := super().execute(sql, parameters))
        return cursor

    def close(self) -> None:
        for cursor in self._cursors:
            cursor.close()
        super().close()


def connected(path: Path, mode: str = "rw") -> "closing[sqlite3.Connection]":
    # Without an explicit mode, SQLite would create a mistyped path.
    # Slashes are escaped too, or it would refuse the server of a UNC path as the address's host.
    address = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode={mode}"
    return closing(
        sqlite3.connect(address, uri=True, isolation_level=None, timeout=LOCK_WAIT_SECONDS, factory=_Connection)
    )
