"""Copies of a campaign as it stands at one moment."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.store.connections import connected, draft_of, publish
from ledger.store.entries import Entries


def back_up(source: Entries, path: Path, *, overwrite: bool = False) -> None:
    # A damaged campaign must not pass for a backup, least of all by replacing a sound one.
    deque(source.chained(1, source.head), maxlen=0)
    copy_file(source.connection, path, overwrite=overwrite)


def copy_file(source: sqlite3.Connection, path: Path, *, overwrite: bool = False) -> None:
    with draft_of(path, overwrite=overwrite) as draft:
        with connected(draft) as connection:
            source.backup(connection)
        publish(draft, path, overwrite=overwrite)


@contextmanager
def scratch_copy(source: Entries) -> Iterator[Entries]:
    """A private copy to work in, for a file that cannot be written."""
    with closing(sqlite3.connect("", isolation_level=None)) as copy:
        source.connection.backup(copy)
        copy.execute("BEGIN")
        yield Entries(copy)
