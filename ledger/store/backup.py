"""Copies of a campaign as it stands at one moment."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledger.files import drafted
from ledger.store.connections import LOG_SUFFIXES, connected
from ledger.store.entries import Entries
from ledger.store.sqlite_errors import explained, full_temporary_folder


def back_up(source: Entries, path: Path, *, overwrite: bool = False) -> None:
    # A damaged campaign must not pass for a backup, least of all by replacing a sound one.
    deque(source.chained(1, source.head), maxlen=0)
    with (
        drafted(path, overwrite=overwrite, copy_of=source.path, companions=LOG_SUFFIXES) as draft,
        explained(path),
        connected(draft) as connection,
    ):
        source.connection.backup(connection)


@contextmanager
def scratch_copy(source: Entries) -> Iterator[Entries]:
    """A private copy to work in, for a file that cannot be written."""
    try:
        with closing(sqlite3.connect("", isolation_level=None)) as copy:
            source.connection.backup(copy)
            copy.execute("BEGIN")
            yield Entries(copy)
    except sqlite3.Error as error:
        # The campaign is only read, so a failure to write is the temporary folder's.
        if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE):
            raise full_temporary_folder() from error
        raise
