"""Brings a file of an earlier format up to this release's."""

import sqlite3
from collections.abc import Callable
from itertools import count
from pathlib import Path

from ledger import events
from ledger.store.connections import connected
from ledger.store.copies import copy_file
from ledger.store.failures import foreign

# Each takes a file from the format that is its key to the next, and must not commit.
STEPS: dict[int, Callable[[sqlite3.Connection], None]] = {}


def format_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    return version


def migrate(path: Path) -> None:
    """Whole or not at all, and only once a backup is beside the file."""
    with connected(path) as connection:
        connection.execute("BEGIN IMMEDIATE")
        # Another command may have done it while this one waited for the lock.
        found = format_of(connection)
        versions = range(found, events.FORMAT_VERSION)
        if any(version not in STEPS for version in versions):
            raise foreign(path)
        if not versions:
            return
        names = (Path(f"{path}.format-{found}{f'-{copy}' if copy > 1 else ''}.backup") for copy in count(1))
        with connected(path) as reader:
            copy_file(reader, next(name for name in names if not name.exists()))
        for version in versions:
            STEPS[version](connection)
        connection.execute(f"PRAGMA user_version={events.FORMAT_VERSION}")
        connection.commit()
