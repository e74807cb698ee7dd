"""Reading another copy's file without touching it."""

from contextlib import suppress
from pathlib import Path
from shutil import copyfile, copyfileobj
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ledger.errors import StorageError
from ledger.jsonl_archive import archive_lines
from ledger.store.entries import damaged_entry
from ledger.store.sqlite_errors import explained
from ledger.store.sqlite_file import FileStore


def export_of_copy(file: BinaryIO, path: Path, *, is_on_disk: bool) -> bytes:
    """As JSONL. SQLite may write to a file that it only reads, so it is given a copy, with any log that lies beside."""
    with explained(path), TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        with copy.open("wb") as written:
            file.seek(0)
            copyfileobj(file, written)
        if is_on_disk:
            with suppress(FileNotFoundError):
                copyfile(f"{path.resolve()}-wal", f"{copy}-wal")
        try:
            with FileStore(copy).opened(write=False) as entries:
                if not entries.head:
                    raise damaged_entry(1)
                entries.check_none_lost()
                return b"".join(archive_lines(entries, entries.head))
        except StorageError as error:
            error.data["path"] = path
            raise
