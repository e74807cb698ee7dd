"""The chat messages and sheet values that earlier imports of games have recorded."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger import events
from projections.import_origins import MessageOrigin, message_digest, parse_message_origin
from projections.recording.writer import Writer


class MessageEntry(NamedTuple):
    """An entry that the import of a game recorded. `length` is that of a rest that stands, and otherwise 0."""

    origin: MessageOrigin
    number: int
    batch: int | None
    undone: bool
    minute: int
    length: int


class ImportedMessages:
    """Tells which messages are in the ledger already, and which values of a sheet have changed since the last import.

    An entry that was undone stays known, so it does not come back. An import that was undone whole is forgotten.
    With `is_live`, nothing is: what the GM takes back in the middle of a game must not return a second later.
    """

    def __init__(self, writer: Writer, *, is_live: bool) -> None:
        self._is_live = is_live
        self._entries: dict[str, MessageEntry] = {}
        self._values: dict[str, str] = {}
        self._unwritten: list[tuple[str, str]] = []
        self._forgotten: set[str] = set()
        entries = sorted(_message_entries(writer), key=lambda entry: entry.number)
        batches_standing = {entry.batch for entry in entries if not entry.undone}
        sizes = Counter(entry.batch for entry in entries)
        for entry in entries:
            is_one_correction = bool(batches_standing) and (sizes[entry.batch] == 1 or entry.origin.is_live)
            if is_live or is_one_correction or entry.batch in batches_standing:
                self._values.update(entry.origin.sheet_values)
                self._entries.update(dict.fromkeys(entry.origin.messages, entry))
            else:
                self._forgotten.update(entry.origin.messages)

    def entry_of(self, ids: Iterable[str]) -> MessageEntry | None:
        """The entry for any of these messages, if there is one. One that stands comes first."""
        found = (self._entries[key] for key in map(message_digest, ids) if key in self._entries)
        return min(found, key=lambda entry: entry.undone, default=None)

    def was_taken_back(self, ids: Iterable[str]) -> bool:
        """Whether any of these messages was in an import that was undone whole."""
        return not self._forgotten.isdisjoint(map(message_digest, ids))

    def last_value(self, *subject: object) -> str | None:
        """The digest of the value that was last imported for this subject."""
        return self._values.get(message_digest(*subject))

    def update_value(self, value: object, *subject: object) -> bool:
        """Notes a subject's value, to be stored with the next entry, and says whether it has changed.

        Only what has changed in the game is imported again, so the GM's own changes stand.
        """
        key, digest = message_digest(*subject), message_digest(value)
        if self._values.get(key) == digest:
            return False
        self._values[key] = digest
        self._unwritten.append((key, digest))
        return True

    def next_origin(self, ids: Iterable[str]) -> str:
        """The origin for an entry that stands for these messages. It takes along the values not yet stored."""
        values, self._unwritten = self._unwritten, []
        return MessageOrigin(list(map(message_digest, ids)), values, self._is_live).stored()


def _message_entries(writer: Writer) -> Iterator[MessageEntry]:
    for stored, number, batch, undone, minute, _, topic, _ in list(writer.timeline.rows.origins()):
        if origin := parse_message_origin(stored):
            is_rest = not undone and issubclass(events.EVENT_TYPES[topic], events.Rest)
            length = writer.history.corrected(number).event.end - minute if is_rest else 0
            yield MessageEntry(origin, number, batch, bool(undone), minute, length)
