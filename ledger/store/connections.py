"""SQLite connections, and drafts that take a file's name only when they are whole."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

from ledger.store.failures import explained, taken

LOCK_WAIT_SECONDS = 60


class _Connection(sqlite3.Connection):
    """SQLite keeps a closed connection, locks and all, for as long as any of its queries is half read."""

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
    address = f"{path.absolute().as_uri()}?mode={mode}"
    return closing(
        sqlite3.connect(address, uri=True, isolation_level=None, timeout=LOCK_WAIT_SECONDS, factory=_Connection)
    )


@contextmanager
def draft_of(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """An empty file beside `path`, which is removed unless it has been given to `publish`."""
    if os.path.lexists(path) and not overwrite:
        raise taken(path)
    draft = path.parent / f".restledger-{os.urandom(6).hex()}.part"
    with explained(path):
        try:
            draft.touch(exist_ok=False)
            yield draft
        except FileExistsError:
            raise taken(path) from None
        finally:
            for suffix in ("", "-journal", "-wal", "-shm"):
                with suppress(OSError):
                    Path(f"{draft}{suffix}").unlink()


def publish(draft: Path, path: Path, *, overwrite: bool = False) -> None:
    if not overwrite:
        path.touch(exist_ok=False)
    # A log left by an earlier file of this name would be played into this one.
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    draft.replace(path)
