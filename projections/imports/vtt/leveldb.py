"""Reads a LevelDB folder without opening it: the libraries lock and rewrite one, and none has every Windows wheel.

The layouts are those of LevelDB's doc/log_format.md and doc/table_format.md, and of its db/version_edit.cc.
"""

import re
import struct
import time
from collections.abc import Iterator

import cramjam
import google_crc32c

from ledger.errors import BadInput
from projections.imports.vtt.game_files import Folder, cut_short

_LOG_BLOCK = 32_768
_LOG_HEADER = struct.Struct("<IHB")
_FULL, _FIRST, _MIDDLE, _LAST = 1, 2, 3, 4
_FOOTER_BYTES = 48
_TABLE_MAGIC = (0xDB4775248B80FB57).to_bytes(8, "little")
_SNAPPY = 1
_LONGEST_KEY = 4096
# A manifest's fields by their tag: n is a number, and s a string.
_EDIT_FIELDS = {1: "s", 2: "n", 3: "n", 4: "n", 5: "ns", 6: "nn", 7: "nnnss", 9: "n"}
_LOG_NUMBER, _DELETED_FILE, _NEW_FILE, _PREVIOUS_LOG_NUMBER = 2, 6, 7, 9
_ATTEMPTS, _SECONDS_BETWEEN_ATTEMPTS = 40, 0.02
_DAMAGE = (ValueError, IndexError, struct.error, cramjam.DecompressionError)

# A key, its sequence number, and its value or None for a deletion.
_Write = tuple[bytes, int, bytes | None]


class _Cursor:
    """Reads values from bytes, in order. Raises ValueError or IndexError at anything that runs past the end."""

    def __init__(self, content: bytes, at: int = 0) -> None:
        self.content, self.at = content, at

    def __bool__(self) -> bool:
        return self.at < len(self.content)

    def number(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.content[self.at]
            self.at += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError

    def take(self, count: int) -> bytes:
        self.at += count
        if self.at > len(self.content):
            raise ValueError
        return self.content[self.at - count : self.at]

    def string(self) -> bytes:
        return self.take(self.number())


class Database:
    """The live values by key. `torn` names a file whose last write is unfinished, and was left out."""

    def __init__(self, folder: Folder, name: str) -> None:
        self._folder, self._name = folder, name
        self._reading = self.torn = ""
        # A table never changes, so it is read once however many attempts it takes. The other files are read anew.
        self._tables: dict[str, bytes] = {}
        self._files: dict[str, bytes] = {}
        newest: dict[bytes, tuple[int, bytes | None]] = {}
        try:
            for key, sequence, value in self._writes():
                if key not in newest or newest[key][0] < sequence:
                    newest[key] = sequence, value
        except _DAMAGE:
            raise cut_short(self._reading) from None
        self.values = {key: value for key, (_, value) in newest.items() if value is not None}

    def _writes(self) -> Iterator[_Write]:
        tables, batches = self._settled_files()
        for name in tables:
            self._reading = self._folder.named(f"{self._name}/{name}")
            yield from self._table(self._tables.pop(name))
        for log, batch in batches:
            self._reading = log
            yield from _batch(batch)

    def _settled_files(self) -> tuple[list[str], list[tuple[str, bytes]]]:
        """Reads until the manifest is the same before and after, since a compaction moves messages between files.

        What looks damaged or unfinished may be half written, so it is believed only if it reads the same twice.
        """
        for _ in range(_ATTEMPTS):
            earlier, self._files, self.torn = self._files, {}, ""
            try:
                found = self._live_files()
                unchanged = all(
                    self._folder.read(f"{self._name}/{name}") == content
                    for name, content in self._files.items()
                    if not name.endswith(".log")
                )
                if unchanged and (not self.torn or self._files == earlier):
                    return found
            except (BadInput, *_DAMAGE):
                if self._files == earlier:
                    raise
            time.sleep(_SECONDS_BETWEEN_ATTEMPTS)
        raise BadInput(
            "game_busy",
            "{path} kept changing while it was read. Import it again in a moment, or close the game first.",
            path=self._folder.named(self._name),
        )

    def _read(self, file: str) -> bytes:
        self._reading = self._folder.named(f"{self._name}/{file}")
        # A file that is missing counts as empty, when two attempts are compared.
        self._files[file] = b""
        self._files[file] = self._folder.read(f"{self._name}/{file}")
        return self._files[file]

    def _live_files(self) -> tuple[list[str], list[tuple[str, bytes]]]:
        """The tables' names, and each batch of the logs with its file.

        Only those that the manifest names: a leftover one would bring deleted messages back.
        """
        numbers, first_log, previous_log = self._manifest()
        names = set(self._folder.names_in(self._name))
        tables = [
            f"{number:06}.sst" if f"{number:06}.sst" in names else f"{number:06}.ldb" for number in sorted(numbers)
        ]
        for name in tables:
            if name not in self._tables:
                self._tables[name] = self._folder.read(f"{self._name}/{name}")
        logs = sorted((int(name[:-4]), name) for name in names if re.fullmatch(r"[0-9]{1,20}\.log", name))
        live = [name for number, name in logs if number >= first_log or number == previous_log]
        return tables, [(self._reading, batch) for name in live for batch in self._records(self._read(name))]

    def _manifest(self) -> tuple[set[int], int, int]:
        name = self._read("CURRENT").strip().decode()
        if not re.fullmatch(r"MANIFEST-[0-9]{1,20}", name):
            raise ValueError
        tables: set[tuple[int, int]] = set()
        logs: dict[int, int] = {}
        for record in self._records(self._read(name)):
            edit = _Cursor(record)
            while edit:
                if (tag := edit.number()) not in _EDIT_FIELDS:
                    raise ValueError
                fields = [edit.number() if kind == "n" else len(edit.string()) for kind in _EDIT_FIELDS[tag]]
                if tag == _NEW_FILE:
                    tables.add((fields[0], fields[1]))
                elif tag == _DELETED_FILE:
                    tables.discard((fields[0], fields[1]))
                else:
                    logs[tag] = fields[0]
        if _LOG_NUMBER not in logs:
            raise ValueError
        return {number for _level, number in tables}, logs[_LOG_NUMBER], logs.get(_PREVIOUS_LOG_NUMBER, 0)

    def _records(self, log: bytes) -> Iterator[bytes]:
        at = 0
        pieces: list[bytes] = []
        while at + _LOG_HEADER.size <= len(log):
            room = -at % _LOG_BLOCK or _LOG_BLOCK
            checksum, length, kind = _LOG_HEADER.unpack_from(log, at)
            if room < _LOG_HEADER.size or not (kind or length):
                at += room
                continue
            start, at = at + _LOG_HEADER.size, at + _LOG_HEADER.size + length
            if at > len(log):
                break
            _check(log[start - 1 : at], checksum)
            if bool(pieces) != (kind in (_MIDDLE, _LAST)):
                raise ValueError
            pieces.append(log[start:at])
            if kind in (_FULL, _LAST):
                yield b"".join(pieces)
                pieces = []
        else:
            if not pieces and not any(log[at:]):
                return
        self.torn = self._reading

    def _table(self, table: bytes) -> Iterator[_Write]:
        if not table.endswith(_TABLE_MAGIC):
            raise ValueError
        footer = _Cursor(table[-_FOOTER_BYTES:])
        # The first handle is that of the filters, which a full reading does not need.
        footer.number(), footer.number()
        for _, handle in _entries(self._block(table, footer)):
            for key, value in _entries(self._block(table, _Cursor(handle))):
                yield key[:-8], int.from_bytes(key[-7:], "little"), value if key[-8] else None

    def _block(self, table: bytes, handle: _Cursor) -> bytes:
        stored = _Cursor(table, handle.number())
        block = stored.take(handle.number() + 1)
        _check(block, int.from_bytes(stored.take(4), "little"))
        if block[-1] > _SNAPPY:
            raise ValueError
        self._folder.count(_Cursor(block).number() if block[-1] else len(block))
        return bytes(cramjam.snappy.decompress_raw(block[:-1])) if block[-1] else block[:-1]


def _check(content: bytes, masked: int) -> None:
    crc = google_crc32c.value(content)
    if ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF != masked:
        raise ValueError


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    restarts = int.from_bytes(block[-4:], "little")
    cursor, key = _Cursor(block[: -4 * (restarts + 1)]), b""
    while cursor:
        shared, own, length = cursor.number(), cursor.number(), cursor.number()
        if shared + own > _LONGEST_KEY:
            raise ValueError
        key = key[:shared] + cursor.take(own)
        yield key, cursor.take(length)


def _batch(record: bytes) -> Iterator[_Write]:
    first, count = struct.unpack_from("<QI", record)
    cursor = _Cursor(record, 12)
    for sequence in range(first, first + count):
        is_put = cursor.take(1) != b"\0"
        yield cursor.string(), sequence, cursor.string() if is_put else None
