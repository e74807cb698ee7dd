"""What the page keeps between one start and the next: its links, their settings, and what was sent through them.

It lies in the user's own folder and never beside a campaign, which may be shared with the players.
"""

import secrets
import sqlite3
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, Literal, NamedTuple

from platformdirs import user_state_path

from ledger.errors import StorageError
from ledger.files import OWNER_ONLY

Role = Literal["start", "gm", "shared", "own"]

_KEY_BYTES = 16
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
    """`place` is the campaign or folder that it opens. A player's own has their character's key, and their name."""

    key: str
    place: str
    role: Role
    who: str
    player: str


class Keyring:
    """Without a file, it lasts as long as the page does."""

    def __init__(self, file: Path | None = None) -> None:
        if file:
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            file.touch(OWNER_ONLY)
        self._connection = sqlite3.connect(file or ":memory:", isolation_level=None, check_same_thread=False)
        self._connection.executescript(_TABLES)
        self._file, self._lock = file, Lock()

    def run(self, statement: str, *values: object) -> list[Any]:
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

    def opened_by(self, key: str) -> Link | None:
        """Looked up by its digest, so that the time this takes says nothing of any real key."""
        return next(iter(self._links("digest = ?", _digest(key))), None)

    def link(self, place: str, role: Role, who: str = "", player: str = "") -> Link:
        """Made if there is none."""
        while not (found := self._links("place = ? AND role = ? AND who = ?", place, role, who)):
            key = secrets.token_hex(_KEY_BYTES)
            self.run(
                "INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?, ?)", _digest(key), key, place, role, who, player
            )
        return found[0]

    def own_links(self, place: str) -> list[Link]:
        return self._links("place = ? AND role = 'own'", place)

    def revoked_links(self, place: str) -> list[Link]:
        """They open nothing, and only say who sent what still waits for the GM."""
        return list(map(Link._make, self.run("SELECT * FROM revoked WHERE place = ?", place)))

    def revoke(self, link: Link) -> None:
        """Each of the GM's links leads to the others by way of the start page, so they go together."""
        if link.role in ("start", "gm"):
            self.run("DELETE FROM links WHERE role IN ('start', 'gm')")
        self.run("REPLACE INTO revoked VALUES (?, ?, ?, ?, ?)", *link)
        self.run("DELETE FROM links WHERE key = ?", link.key)
        self.run("DELETE FROM waiting WHERE declined AND key IN (SELECT key FROM revoked)")
        self.run("DELETE FROM revoked WHERE key NOT IN (SELECT key FROM waiting)")

    def setting(self, place: str, name: str) -> str:
        rows = self.run("SELECT value FROM settings WHERE place = ? AND name = ?", place, name)
        return str(rows[0][0]) if rows else ""

    def set(self, place: str, name: str, value: str) -> None:
        self.run("REPLACE INTO settings VALUES (?, ?, ?)", place, name, value)

    def signing_key(self) -> bytes:
        self.run("INSERT OR IGNORE INTO settings VALUES ('', 'signing', ?)", secrets.token_hex(2 * _KEY_BYTES))
        return bytes.fromhex(self.setting("", "signing"))

    def _links(self, condition: str, *values: str) -> list[Link]:
        rows = self.run(f"SELECT key, place, role, who, player FROM links WHERE {condition}", *values)
        return list(map(Link._make, rows))


def keyring_file() -> Path:
    return user_state_path("restledger", appauthor=False) / "page" / "keys.sqlite"


def place_of(path: Path) -> str:
    return path.resolve().as_uri()


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
