"""Names what goes wrong with a campaign file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ledger.errors import StorageError


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns an error of SQLite or the system into a StorageError that names its cause."""
    try:
        yield
    except sqlite3.Error as error:
        raise _storage_error(path, error) from error
    except UnicodeDecodeError as error:
        # SQLite quotes the damaged part of its schema in its own message.
        raise damaged(path, error.reason) from error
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
            return foreign(path)
        case sqlite3.SQLITE_READONLY:
            return read_only(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return busy(path)
        case sqlite3.SQLITE_FULL if _temporary_folder_is_fuller(path):
            return full_temporary_folder()
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN:
            return StorageError(
                "disk",
                "The disk refused {path}: {reason}. Free some space or check the permissions, then try again.",
                path=path,
                reason=error,
            )
    return damaged(path, error)


def full_temporary_folder() -> StorageError:
    return StorageError(
        "disk",
        "The temporary folder {folder} is full. Free some space there, then try again.",
        folder=_temporary_folder(),
    )


def _temporary_folder() -> Path:
    """Where SQLite sorts, rebuilds large tables and keeps databases that have no name."""
    # In the order in which SQLite tries them.
    variables = ("TMP", "TEMP", "USERPROFILE") if os.name == "nt" else ("SQLITE_TMPDIR", "TMPDIR")
    folders = [*(os.environ.get(name, "") for name in variables), "/var/tmp", "/usr/tmp", "/tmp"]
    return Path(next((each for each in folders if os.access(each, os.W_OK) and Path(each).is_dir()), "."))


def _temporary_folder_is_fuller(path: Path) -> bool:
    """Whether it is on another disk than `path`, with less free space. SQLite does not say which disk filled up."""
    from shutil import disk_usage

    with suppress(OSError):
        folder, own = _temporary_folder(), path.resolve().parent
        return folder.stat().st_dev != own.stat().st_dev and disk_usage(folder).free < disk_usage(own).free
    return False


def damaged(path: Path, reason: object) -> StorageError:
    return StorageError(
        "damaged",
        "{path} is damaged: {reason}. Restore a backup, or import an export into a new campaign.",
        path=path,
        reason=reason,
    )


def missing(place: object) -> StorageError:
    return StorageError(
        "no_campaign",
        "There is no campaign at {path}. Check the path, or start one.",
        path=place,
    )


def busy(place: object) -> StorageError:
    return StorageError("busy", "Another command is still writing to {path}. Try again when it ends.", path=place)


def foreign(path: Path) -> StorageError:
    return StorageError(
        "not_a_campaign",
        "{path} is not a restledger campaign, or its start is damaged. Name the right file.",
        path=path,
    )


def newer(place: object) -> StorageError:
    return StorageError("newer_format", "{path} was written by a newer restledger. Upgrade to open it.", path=place)


def read_only(path: Path) -> StorageError:
    return StorageError(
        "read_only", "{path} or its folder is read-only. Make it writable, or work on a copy.", path=path
    )
