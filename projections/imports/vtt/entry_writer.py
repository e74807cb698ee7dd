"""Writes a game's entries, each with its game time, its real time and the messages that it stands for."""

import time

from msgspec.structs import replace

from ledger.errors import BadInput
from projections import requests
from projections.command_syntax.line_writer import line_of
from projections.imports.history_writer import add_as_history
from projections.imports.identity.imported_messages import ImportedMessages
from projections.imports.known_sheets import KnownSheet, current_sheet
from projections.imports.vtt.game_record import Happening
from projections.imports.vtt.ledger_values import LedgerValues, calls_for_save, values_at
from projections.recording.transaction import Transaction


class EntryWriter:
    """Writes a game's entries at the minute that it was last moved to.

    `names` leads from the record's name for each of the party to the campaign's.
    """

    def __init__(self, transaction: Transaction, imported: ImportedMessages, names: dict[str, str], by: str) -> None:
        self._transaction, self._imported, self._by = transaction, imported, by
        self.names = names
        self.minute, self.rules = transaction.info.now, transaction.info.rules
        self._real: float | None = None
        self._is_estimate = True

    def move_to(self, minute: int, happening: Happening | None, *, is_estimate: bool) -> None:
        self.minute, self._real, self._is_estimate = minute, happening.real if happening else None, is_estimate

    def values(self, who: str) -> LedgerValues | None:
        """The values of one of the party at the current minute; None if they have not joined by then."""
        return self.values_by_name(self.names[who])

    def values_by_name(self, name: str) -> LedgerValues | None:
        """Like `values`, for anyone in the campaign, by the name that they have there."""
        return values_at(self._transaction.writer, name, self.minute)

    def sheet(self, who: str) -> KnownSheet | None:
        """Their sheet in the ledger after every entry; None if they have not joined."""
        return current_sheet(self._transaction.writer, self.names[who])

    def joined_values(self, who: str) -> LedgerValues:
        """Like `values`, but refuses the import if they have not joined."""
        if current := self.values(who):
            return current
        raise BadInput(
            "joins_too_late",
            "The log has {name} playing before they join the campaign. Move their joining earlier, or start afresh.",
            name=self.names[who],
        )

    def is_new(self, happening: Happening) -> bool:
        """Whether no earlier import has recorded it."""
        return self._imported.entry_of([happening.id, *happening.other_ids]) is None

    def write_for(self, request: requests.Request, *happenings: Happening, note: str = "") -> None:
        """Writes the entry that stands for these happenings."""
        request = replace(request, note=note or None, secret=any(each.secret for each in happenings))
        self.write(request, *(key for each in happenings for key in [each.id, *each.other_ids]))

    def observe(self, who: str, values: dict[str, int], note: str = "") -> None:
        self.write(requests.Observed(self.names[who], dict(values), note=note or None))

    def write(self, request: requests.Request, *ids: str) -> None:
        recorded = "" if self._real is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self._real))
        whole = replace(
            request,
            by=self._by,
            typed=line_of(request),
            origin=self._imported.next_origin(ids),
            recorded=recorded,
            # No log records sleep, so a day without a rest in it is one whose night has to be assumed.
            estimated=self._is_estimate or calls_for_save(self._transaction.writer, self.minute),
        )
        add_as_history(self._transaction, whole, self.minute)
