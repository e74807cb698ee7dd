"""An entry: an event with its number, its author, and the hash that chains it to the one before."""

import re
from hashlib import sha256
from typing import Annotated, Any

import msgspec

from ledger import limits
from ledger.events import EVENT_TYPES, FORMAT_VERSION, Amend, Correction, Event, New, stored_form
from ledger.time_shifts import Shifts
from ledger.upcasting import FIRST_FORMAT_WITH_TIMING, with_timing

# Sorted keys, no spaces, UTF-8: a form that any JSON library can reproduce.
canonical_json = msgspec.json.Encoder(order="sorted").encode

# Formats 1 and 2 stored whatever a caller passed, such as null or a number. The hash covers that value, so it is kept.
_UncheckedText = Annotated[Any, msgspec.Meta(extra_json_schema={"type": "string"})]


class Entry(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """One line of the ledger. `batch` is the first entry of the run or import that it came with;
    `origin` identifies the row of a file that it was imported from; `copy_of` is the hash that a merged entry has
    where it was first recorded; `format` is that of the release that recorded it,
    except that entry 1 says so in its event; `shifts` are how it moved the times of earlier entries."""

    number: Annotated[int, msgspec.Meta(ge=1, le=limits.ENTRIES)] = msgspec.field(name="entry")
    type: str
    event: dict[str, Any]
    stored_recorded: _UncheckedText = msgspec.field(name="recorded")
    by: str = ""
    typed: str = ""
    batch: Annotated[int, msgspec.Meta(ge=1, le=limits.ENTRIES)] | None = None
    stored_origin: _UncheckedText = msgspec.field(default="", name="origin")
    copy_of: str = ""
    hash: str = ""
    format: Annotated[int, msgspec.Meta(ge=1)] = 1
    shifts: Shifts | None = None

    @property
    def recorded(self) -> str:
        """The real time at which it was recorded; empty if what is stored is not text."""
        return self.stored_recorded if isinstance(self.stored_recorded, str) else ""

    @property
    def origin(self) -> str:
        """What identifies the row that it was imported from; empty if there is none, or it is not text."""
        return self.stored_origin if isinstance(self.stored_origin, str) else ""

    @origin.setter
    def origin(self, text: str) -> None:
        self.stored_origin = text

    @property
    def recorded_in(self) -> int:
        """The format in which it was recorded. Entry 1 has that in its event."""
        own = self.event.get("format") if self.number == 1 else self.format
        return own if isinstance(own, int) else self.format

    @property
    def lacks_timing(self) -> bool:
        """Whether a release recorded it that did not say how an entry got its time."""
        return bool(self.hash) and self.number > 1 and self.format < FIRST_FORMAT_WITH_TIMING

    def seal(self, previous_hash: str) -> None:
        if self.number > 1:
            self.format = FORMAT_VERSION
        self.hash = self.hash_after(previous_hash)

    def parsed(self) -> Event:
        event = EVENT_TYPES[self.type].validated(self.event)
        return with_timing(event, self.typed, is_imported=bool(self.origin)) if self.lacks_timing else event

    def fields_of(self, parsed: Event) -> dict[str, Any]:
        """Its event as today's format stores it."""
        return stored_form(parsed) if self.lacks_timing else self.event

    def current_fields(self) -> dict[str, Any]:
        """Its event as today's format stores it, for a caller that has not parsed the event."""
        return self.fields_of(self.parsed()) if self.lacks_timing else self.event

    def checked(self) -> Event:
        """The event, if it could have been recorded under this number. Raises ValueError if not."""
        if self.type not in EVENT_TYPES:
            raise ValueError(f"type: {self.type}")
        event = self.parsed()
        facts = [event]
        if isinstance(event, Correction) and not 1 < min(event.targets) <= max(event.targets) < self.number:
            raise ValueError("targets")
        if self.shifts and not self.shifts.fit_before(self.number):
            raise ValueError("shifts")
        if isinstance(event, Amend):
            if event.type not in EVENT_TYPES or issubclass(EVENT_TYPES[event.type], Correction):
                raise ValueError(f"type: {event.type}")
            facts.append(event.fact)
        if any(isinstance(fact, New) != (self.number == 1) for fact in facts):
            raise ValueError("type: new.v1")
        return event

    def hash_after(self, previous_hash: str) -> str:
        unsealed = msgspec.structs.replace(self, hash="") if self.hash else self
        return sha256(previous_hash.encode() + canonical_json(unsealed)).hexdigest()


class _FormatFields(msgspec.Struct, gc=False):
    format: object = 1
    type: object = None


class _EntryFormatFields(_FormatFields, gc=False):
    """The fields that tell a stored entry's format. They are read loosely, since a later format may add others."""

    event: _FormatFields = msgspec.field(default_factory=_FormatFields)


parse_entry = msgspec.json.Decoder(Entry).decode
_parse_format_fields = msgspec.json.Decoder(_EntryFormatFields).decode


def is_of_later_format(stored: bytes | str) -> bool:
    """Whether a stored entry names a format, or a kind of event, that only a later release can know."""
    try:
        entry = _parse_format_fields(stored)
    except (msgspec.MsgspecError, ValueError, TypeError, RecursionError):
        return False
    for part in (entry, entry.event):
        if isinstance(part.format, int) and part.format > FORMAT_VERSION:
            return True
    topic = entry.type
    if isinstance(topic, str) and topic in EVENT_TYPES and EVENT_TYPES[topic].kind == Amend.kind:
        topic = entry.event.type
    return isinstance(topic, str) and topic not in EVENT_TYPES and bool(re.fullmatch(r"[\w-]+\.v\d+", topic))
