"""The page's own database: its links, their settings, and what was sent through them. All of the page's SQL is here.

It lies in the user's own folder and never beside a campaign, which may be shared with the players.
"""

import secrets
import sqlite3
from collections.abc import Collection
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, Literal, NamedTuple

from platformdirs import user_state_path

from ledger.errors import StorageError
from ledger.files import OWNER_ONLY

Role = Literal["start", "gm", "shared", "own"]

RECEIPTS_KEPT = 20_000

_KEY_BYTES = 16
# The column `intention` holds a request id, and `form` a packed request.
_TABLES = """
PRAGMA journal_mode=WAL;
PRAGMA secure_delete=ON;
CREATE TABLE IF NOT EXISTS links (digest PRIMARY KEY, key, place, role, who, player, UNIQUE (place, role, who));
CREATE TABLE IF NOT EXISTS settings (place, name, value, PRIMARY KEY (place, name));
CREATE TABLE IF NOT EXISTS receipts (intention UNIQUE, key, first, last, hash);
CREATE INDEX IF NOT EXISTS receipts_by_key ON receipts (key);
CREATE TABLE IF NOT EXISTS waiting (intention UNIQUE, key, form, declined DEFAULT 0);
CREATE TABLE IF NOT EXISTS sent_at (intention UNIQUE, minute, last, masked);
CREATE TABLE IF NOT EXISTS sent_on (intention UNIQUE, hash);
CREATE TABLE IF NOT EXISTS revoked (key PRIMARY KEY, place, role, who, player);
"""


class Link(NamedTuple):
    """A secret key, and the site that it opens.

    `place` is the campaign or folder that it opens. A player's own has their character's key, and their name.
    """

    key: str
    place: str
    role: Role
    who: str
    player: str


class Receipt(NamedTuple):
    """Says that a request which came through the link `key` was about to be committed as these entries.

    It is true only if the ledger's entry `last` has this `head_hash`.
    """

    key: str
    first: int
    last: int
    head_hash: str


class WaitingRow(NamedTuple):
    """A player's request as it is stored for the GM's approval. Older databases lack the last four values."""

    request_id: str
    key: str
    packed_request: str
    declined: bool
    minute: int | None
    last_entry: int | None
    masked: bool | None
    head_hash: str | None


class PageDatabase:
    """The connection to the page's database, shared by all threads. Without a file, it is kept in memory."""

    def __init__(self, file: Path | None = None) -> None:
        if file:
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            file.touch(OWNER_ONLY)
        self._connection = sqlite3.connect(file or ":memory:", isolation_level=None, check_same_thread=False)
        self._connection.executescript(_TABLES)
        self._file, self._lock = file, Lock()

    def _run(self, statement: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise StorageError(
                "keyring_failed",
                "{path}, which holds the page's links, cannot be used: {reason}. Check the free space.",
                path=self._file,
                reason=str(error),
            ) from error

    # Links.

    def link_with_key(self, key: str) -> Link | None:
        """The link with this key.

        It is found by its digest, so the time that this takes says nothing of any real key.
        """
        return next(iter(self._links("digest = ?", _digest(key))), None)

    def link(self, place: str, role: Role, who: str = "", player: str = "") -> Link:
        """The link for this role and character, which is made if there is none."""
        while not (found := self._links("place = ? AND role = ? AND who = ?", place, role, who)):
            key = secrets.token_hex(_KEY_BYTES)
            self._run(
                "INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?, ?)", _digest(key), key, place, role, who, player
            )
        return found[0]

    def player_links(self, place: str) -> list[Link]:
        return self._links("place = ? AND role = 'own'", place)

    def revoked_links(self, place: str) -> list[Link]:
        """Revoked links with requests that still wait. They open nothing, and only say who sent those."""
        return list(map(Link._make, self._run("SELECT * FROM revoked WHERE place = ?", place)))

    def revoke(self, link: Link) -> None:
        """Makes a link stop working.

        Each of the GM's links leads to the others by way of the start page, so they go together.
        """
        if link.role in ("start", "gm"):
            self._run("DELETE FROM links WHERE role IN ('start', 'gm')")
        self._run("REPLACE INTO revoked VALUES (?, ?, ?, ?, ?)", *link)
        self._run("DELETE FROM links WHERE key = ?", link.key)
        self._run("DELETE FROM waiting WHERE declined AND key IN (SELECT key FROM revoked)")
        self._run("DELETE FROM revoked WHERE key NOT IN (SELECT key FROM waiting)")

    def move_places(self, old: str, new: str) -> None:
        """Gives the links and settings of every place that starts with `old` the start `new`."""
        for table in ("links", "revoked", "settings"):
            statement = f"UPDATE OR REPLACE {table} SET place = ? || substr(place, ?) WHERE instr(place, ?) = 1"
            self._run(statement, new, len(old) + 1, old)

    # Settings.

    def setting(self, place: str, name: str) -> str:
        rows = self._run("SELECT value FROM settings WHERE place = ? AND name = ?", place, name)
        return str(rows[0][0]) if rows else ""

    def save_setting(self, place: str, name: str, value: str) -> None:
        self._run("REPLACE INTO settings VALUES (?, ?, ?)", place, name, value)

    def signing_key(self) -> bytes:
        self._run("INSERT OR IGNORE INTO settings VALUES ('', 'signing', ?)", secrets.token_hex(2 * _KEY_BYTES))
        return bytes.fromhex(self.setting("", "signing"))

    def latest_claim(self, place: str, who: str) -> tuple[int, str] | None:
        """The entry and hash of the last claim sent for that character, unless it was dismissed."""
        entry, _space, head_hash = self.setting(place, f"claim {who}").partition(" ")
        return (int(entry), head_hash) if entry else None

    def save_claim(self, place: str, who: str, entry: int, head_hash: str) -> None:
        self.save_setting(place, f"claim {who}", f"{entry} {head_hash}")

    def dismiss_claim(self, place: str, entry: int) -> None:
        self._run("DELETE FROM settings WHERE place = ? AND name GLOB 'claim *' AND value GLOB ?", place, f"{entry} *")

    # Receipts.

    def save_receipt(self, request_id: str, receipt: Receipt) -> None:
        statement = "REPLACE INTO receipts (intention, key, first, last, hash) VALUES (?, ?, ?, ?, ?)"
        self._run(statement, request_id, *receipt)

    def receipt(self, request_id: str) -> Receipt | None:
        rows = self._run("SELECT key, first, last, hash FROM receipts WHERE intention = ?", request_id)
        return Receipt(*rows[0]) if rows else None

    def latest_receipts(self, keys: Collection[str], most: int) -> list[Receipt]:
        """The receipts of these links, newest first."""
        marks = ", ".join("?" * len(keys))
        statement = f"SELECT key, first, last, hash FROM receipts WHERE key IN ({marks}) ORDER BY rowid DESC LIMIT ?"
        return list(map(Receipt._make, self._run(statement, *keys, most)))

    def prune_receipts(self) -> None:
        self._run("DELETE FROM receipts WHERE rowid <= (SELECT max(rowid) FROM receipts) - ?", RECEIPTS_KEPT)

    # Requests that wait for the GM.

    def add_waiting(self, row: WaitingRow) -> None:
        # An approved request keeps its row of `sent_at` while any that was sent after it may still wait.
        self._run("DELETE FROM sent_at WHERE NOT EXISTS (SELECT 1 FROM waiting WHERE NOT declined)")
        self._run("DELETE FROM sent_on WHERE intention NOT IN (SELECT intention FROM waiting)")
        request_id = row.request_id
        self._run(
            "INSERT OR IGNORE INTO sent_at VALUES (?, ?, ?, ?)", request_id, row.minute, row.last_entry, row.masked
        )
        self._run("INSERT OR IGNORE INTO sent_on VALUES (?, ?)", request_id, row.head_hash)
        self._run("INSERT OR IGNORE INTO waiting VALUES (?, ?, ?, ?)", *row[:4])

    def waiting(self) -> list[WaitingRow]:
        """The waiting and declined requests of every campaign, oldest first."""
        rows = self._run(
            "SELECT intention, key, form, declined, minute, last, masked, hash FROM waiting"
            " LEFT JOIN sent_at USING (intention) LEFT JOIN sent_on USING (intention) ORDER BY waiting.rowid"
        )
        return list(map(WaitingRow._make, rows))

    def mark_masked(self, request_id: str) -> None:
        self._run("INSERT OR IGNORE INTO sent_at VALUES (?, NULL, NULL, 1)", request_id)
        self._run("UPDATE sent_at SET masked = 1 WHERE intention = ?", request_id)

    def mark_declined(self, request_id: str) -> None:
        self._run("UPDATE waiting SET declined = 1 WHERE intention = ?", request_id)

    def remove_waiting(self, request_id: str) -> None:
        self._run("DELETE FROM waiting WHERE intention = ?", request_id)

    def remove_declined(self, key: str) -> None:
        self._run("DELETE FROM waiting WHERE key = ? AND declined", key)

    def approved_ahead_of(self, request_id: str, place: str) -> set[int]:
        """The entries of this campaign's approved requests that were sent before this one."""
        rows = self._run(
            "SELECT receipts.last FROM receipts JOIN sent_at USING (intention)"
            " WHERE sent_at.rowid < (SELECT rowid FROM sent_at WHERE intention = ?)"
            " AND key IN (SELECT key FROM links WHERE place = ? UNION SELECT key FROM revoked WHERE place = ?)",
            request_id,
            place,
            place,
        )
        return {entry for (entry,) in rows}

    def _links(self, condition: str, *values: str) -> list[Link]:
        rows = self._run(f"SELECT key, place, role, who, player FROM links WHERE {condition}", *values)
        return list(map(Link._make, rows))


def database_file() -> Path:
    return user_state_path("restledger", appauthor=False) / "page" / "keys.sqlite"


def place_of(path: Path) -> str:
    """The `place` of a file or folder, under which its links and settings are stored."""
    return path.resolve().as_uri()


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
