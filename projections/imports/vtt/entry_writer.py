"""Writes a game's entries, each with its game time, its real time and the messages that it stands for."""

import time

from msgspec.structs import replace

from cli.lines import command_line
from ledger.errors import BadInput
from ledger.name_matching import caseless
from projections import requests
from projections.imports.vtt.earlier_imports import Memory
from projections.imports.vtt.game_record import Happening
from projections.recording.importer_lookups import Standing
from projections.recording.known_sheets import KnownSheet
from projections.recording.transaction import Transaction


class Scribe:
    """`names` leads from the record's name for each of the party to the campaign's."""

    def __init__(self, transaction: Transaction, memory: Memory, names: dict[str, str], by: str) -> None:
        self._transaction, self._memory, self._by = transaction, memory, by
        self.names = names
        self.minute, self.rules = transaction.info.now, transaction.info.rules
        self._real: float | None = None
        self._is_estimate = True

    def move_to(self, minute: int, happening: Happening | None, *, is_estimate: bool) -> None:
        self.minute, self._real, self._is_estimate = minute, happening.real if happening else None, is_estimate

    def standing(self, who: str) -> Standing | None:
        return self._transaction.standing(self.names[who], self.minute)

    def sheet(self, who: str) -> KnownSheet:
        """As it stands after every entry."""
        return self._transaction.sheets()[caseless(self.names[who])]

    def present(self, who: str) -> Standing:
        if standing := self.standing(who):
            return standing
        raise BadInput(
            "joins_too_late",
            "The log has {name} playing before they join the campaign. Move their joining earlier, or start afresh.",
            name=self.names[who],
        )

    def tell(self, request: requests.Request, *happenings: Happening, note: str = "") -> None:
        """For the entry that these happenings are."""
        request = replace(request, note=note or None, secret=any(each.secret for each in happenings))
        self.write(request, *(key for each in happenings for key in [each.id, *each.other_ids]))

    def observe(self, who: str, values: dict[str, int], note: str = "") -> None:
        self.write(requests.Observed(self.names[who], dict(values), note=note or None))

    def write(self, request: requests.Request, *ids: str) -> None:
        recorded = "" if self._real is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self._real))
        whole = replace(
            request,
            by=self._by,
            typed=command_line(request),
            origin=self._memory.origin(ids),
            recorded=recorded,
            # No log records sleep, so a day without a rest in it is one whose night has to be assumed.
            estimated=self._is_estimate or self._transaction.calls_for_save(self.minute),
        )
        self._transaction.add_as_history(whole, self.minute)
