"""Reading another copy's file without touching it."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import BinaryIO

from ledger.errors import StorageError
from ledger.files import unwritable, writing
from ledger.jsonl_archive import archive_lines
from ledger.store.entries import damaged_entry
from ledger.store.sqlite_errors import explained
from ledger.store.sqlite_file import FileStore


def export_of_copy(file: BinaryIO, path: Path, *, is_on_disk: bool) -> bytes:
    """The entries of another campaign file, as a JSONL export.

    SQLite may write to a file that it only reads, so it is given a temporary copy, with any log that lies beside.
    """
    with writing("TMPDIR"):
        temporary = gettempdir()
    with writing(temporary), TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        copy.write_bytes(_content(file, path))
        if is_on_disk and (log := _write_ahead_log(path)):
            Path(f"{copy}-wal").write_bytes(log)
        try:
            with FileStore(copy).opened(write=False) as entries:
                if not entries.head:
                    raise damaged_entry(1)
                entries.check_none_lost()
                return b"".join(archive_lines(entries, entries.head))
        except StorageError as error:
            if error.code == "disk":
                raise unwritable(temporary, error.data["reason"]) from error
            error.data["path"] = path
            raise


def _content(file: BinaryIO, path: Path) -> bytes:
    with explained(path):
        file.seek(0)
        return file.read()


def _write_ahead_log(path: Path) -> bytes:
    with explained(path), suppress(FileNotFoundError):
        return Path(f"{path.resolve()}-wal").read_bytes()
    return b""
