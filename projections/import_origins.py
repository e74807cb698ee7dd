"""The `origin` of an imported entry: what it stores of its source, so that importing that again adds nothing.

Only this module writes or parses an origin. An origin holds digests, and never a source's text. What has an id, as a
chat message does, is known by the id. A row of a spreadsheet has none, and is known by what it says.

    a row       MINUTE:DEED:FIGURES:NOTE:SECRET:KEY:NAME.AUTHOR.PART.SERIAL    (format 1 has only the first four)
    messages    game reader=2 MESSAGE... SUBJECT=VALUE...

Campaigns hold these, so neither form, nor a digest, may change.
"""

from functools import lru_cache
from hashlib import blake2s
from typing import NamedTuple

from ledger.name_matching import caseless

_GAME = "game"
_LIVE_GAME = "game-live"
# Marks the origins written since rests in most languages, and midi-qol 14's cards, could be read.
_SECOND_READER = "reader=2"


class RowOrigin(NamedTuple):
    """A row's minute, and digests of who did what, of its figures, of its note, and of its id if it has one."""

    minute: int
    deed: str
    figures: str
    note: str
    secret: bool = False
    key: str = ""

    def stored(self, log: str) -> str:
        """The origin as an entry stores it. `log` is the text of a `LogIdentity`."""
        return f"{self.minute}:{self.deed}:{self.figures}:{self.note}:{'s' * self.secret}:{self.key}:{log}"


class LogIdentity(NamedTuple):
    """Digests of a log's name, its author and its worksheet. `serial` tells apart logs that share all three.

    Format 1 kept none of them, so each of its imports counts as a log.
    """

    name: str
    author: str
    part: str
    serial: str

    def __str__(self) -> str:
        return ".".join(self)


class MessageOrigin(NamedTuple):
    """Digests of the chat messages that an entry stands for.

    `sheet_values` pairs digests of a subject and of the value that the import found for it, where that had changed.
    An entry `is_live` if it came while the game was being followed. One `is_by_first_reader` if its release passed
    over some of the messages that are read today.
    """

    messages: list[str]
    sheet_values: list[tuple[str, str]]
    is_live: bool
    is_by_first_reader: bool = False

    def stored(self) -> str:
        """The origin as an entry stores it."""
        values = (f"{subject}={value}" for subject, value in self.sheet_values)
        return " ".join([_LIVE_GAME if self.is_live else _GAME, _SECOND_READER, *self.messages, *values])


def parse_row_origin(stored: str, batch: int | None) -> tuple[RowOrigin, LogIdentity] | None:
    """The row and the log that an entry came from; None if it came from no row. `batch` is the entry's."""
    match stored.split(":"):
        case [minute, deed, figures, note] if minute.isdecimal():
            return RowOrigin(int(minute), deed, figures, note), LogIdentity("", "", "", str(batch))
        case [minute, deed, figures, note, secret, key, log] if minute.isdecimal() and log.count(".") == 3:
            return RowOrigin(int(minute), deed, figures, note, bool(secret), key), _parse_log_identity(log)
    return None


@lru_cache(maxsize=256)
def _parse_log_identity(stored: str) -> LogIdentity:
    return LogIdentity(*stored.split("."))


def parse_message_origin(stored: str) -> MessageOrigin | None:
    """The messages that an entry came from; None if it did not come from a game at an online table."""
    if not stored.startswith(_GAME):
        return None
    mark, *words = stored.split()
    origin = MessageOrigin([], [], mark == _LIVE_GAME, _SECOND_READER not in words)
    for word in words:
        subject, equals, value = word.partition("=")
        if equals:
            origin.sheet_values.append((subject, value))
        else:
            origin.messages.append(word)
    return origin


def messages_in(stored: str) -> list[str]:
    """The digests of the chat messages that an entry stands for, if any."""
    origin = parse_message_origin(stored)
    return origin.messages if origin else []


def shared_part(stored: str) -> RowOrigin | str:
    """The part of an origin that is the same in every copy of the campaign that has imported the same thing."""
    row = parse_row_origin(stored, None)
    return row[0] if row else stored.partition(" ")[0]


@lru_cache(maxsize=1024)
def row_digest(text: str) -> str:
    """The digest of a part of a row, whatever its letter case. It is empty for no text."""
    return _digest(caseless(text), 5) if text else ""


def message_digest(*parts: object) -> str:
    """The digest of a message's id, or of a subject or value from a game's sheets."""
    return _digest(" ".join(map(str, parts)), 7)


def _digest(text: str, size: int) -> str:
    return blake2s(text.encode(errors="replace"), digest_size=size).hexdigest()
