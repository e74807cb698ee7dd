"""Opening, creating and closing the campaign file, and naming what goes wrong with it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ledger.errors import BadInput, StorageError
from ledger.events import FORMAT_VERSION
from ledger.store.entries import Entries

APPLICATION_ID = int.from_bytes(b"RSTL")
LOCK_WAIT_SECONDS = 60
READER_WAIT_MILLISECONDS = 200


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


@contextmanager
def opened(path: Path, *, write: bool) -> Iterator[Entries]:
    """One transaction on the file. It is rolled back unless the caller commits."""
    with _explained(path):
        _check_path(path)
        writable = is_writable(path)
        if write and not writable:
            raise _read_only(path)
        # Reading a read-only file in the ordinary way leaves a -shm behind that blocks later writes.
        pending = Path(f"{path.resolve()}-wal").exists
        mode = "rw" if writable else "ro" if pending() else "ro&immutable=1"
        with closing(_connect(path, mode)) as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _check_format(path, connection)
            yield Entries(connection)
            if write and not connection.in_transaction:
                # Closing does this only for the last connection; a copy of the one file must be whole anyway.
                with suppress(sqlite3.OperationalError):
                    connection.execute(f"PRAGMA busy_timeout={READER_WAIT_MILLISECONDS}")
                    connection.execute("PRAGMA wal_checkpoint(FULL)")


@contextmanager
def scratch_copy(path: Path) -> Iterator[Entries]:
    """A private copy to work in, for a file that cannot be written."""
    with opened(path, write=False) as source, closing(sqlite3.connect("", isolation_level=None)) as copy:
        source.connection.backup(copy)
        copy.execute("BEGIN")
        yield Entries(copy)


@contextmanager
def created(path: Path) -> Iterator[Entries]:
    """A new campaign, which appears under its name only once the caller has committed it whole."""
    if os.path.lexists(path):
        raise _exists(path)
    draft = path.with_name(f".restledger-{os.urandom(6).hex()}.part")
    with _explained(path):
        try:
            draft.touch(exist_ok=False)
            with closing(_connect(draft, "rw")) as connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute(f"PRAGMA application_id={APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version={FORMAT_VERSION}")
                entries = Entries(connection)
                entries.create()
                yield entries
                if connection.in_transaction:
                    return
                connection.execute("PRAGMA journal_mode=WAL")
            path.touch(exist_ok=False)
            draft.replace(path)
        except FileExistsError:
            raise _exists(path) from None
        finally:
            with suppress(OSError):
                draft.unlink()


def copy(source: Entries, path: Path, *, overwrite: bool) -> None:
    if os.path.lexists(path) and not overwrite:
        raise _exists(path)
    draft = path.with_name(f".restledger-{os.urandom(6).hex()}.part")
    with _explained(path):
        with closing(_connect(draft, "rwc")) as connection:
            source.connection.backup(connection)
        draft.replace(path)


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    # Without an explicit mode, SQLite would create a mistyped path.
    address = f"{path.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(address, uri=True, isolation_level=None, timeout=LOCK_WAIT_SECONDS)


def _check_path(path: Path) -> None:
    if not path.exists():
        raise StorageError(
            "no_campaign",
            "There is no campaign at {path}. Check the path, or start one.",
            remedies=["new NAME --rules zhmykh"],
            path=path,
        )
    if not path.is_file():
        raise _foreign(path)


def _check_format(path: Path, connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _foreign(path)
    if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
        raise StorageError("newer_format", "{path} was written by a newer restledger. Upgrade to open it.", path=path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise _storage_error(path, error) from error
    except OSError as error:
        raise StorageError(
            "unreachable",
            "{path} cannot be used: {reason}. Check the path, its permissions and the free space.",
            path=path,
            reason=error.strerror,
        ) from error


def _storage_error(path: Path, error: sqlite3.Error) -> StorageError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _foreign(path)
        case sqlite3.SQLITE_READONLY:
            return _read_only(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return StorageError(
                "busy", "Another command is still writing to {path}. Try again when it ends.", path=path
            )
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN:
            return StorageError(
                "disk",
                "The disk refused {path}: {reason}. Free some space or check the permissions, then try again.",
                path=path,
                reason=error,
            )
    return StorageError(
        "damaged",
        "{path} is damaged: {reason}. Restore a backup, or import an export into a new campaign.",
        path=path,
        reason=error,
    )


def _foreign(path: Path) -> StorageError:
    return StorageError(
        "not_a_campaign", "{path} is not a restledger campaign. Name the right file with -c.", path=path
    )


def _read_only(path: Path) -> StorageError:
    return StorageError(
        "read_only", "{path} or its folder is read-only. Make it writable, or work on a copy.", path=path
    )


def _exists(path: Path) -> BadInput:
    return BadInput("campaign_exists", "{path} already exists. Choose another name.", path=path)
