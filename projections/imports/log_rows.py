"""The rows of a log with their game times, and what importing them changed."""

from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from ledger.clock import parse_duration
from ledger.errors import BadInput, LedgerError
from ledger.events import Event
from projections.engine.rules.model import RuleSet
from projections.requests import Effect, Request, Rest
from projections.requests.rest_kinds import rest_kind


class RowLocation(NamedTuple):
    """Where in its file something stands. A file of one piece has no `part`; in a workbook, that is the sheet."""

    part: str
    row: int

    def __str__(self) -> str:
        return f"{self.part}!{self.row}" if self.part else str(self.row)


class TimedRow(NamedTuple):
    """One thing that happened. Equal rows may share one `request`, so a row's own `note` comes beside it.

    `key` is its id, if the format gives it one. Without that, it is known by what it says. In a log that
    `floats`, minutes count from its own start. `stated` is the file's minute, where a shift has put the row at another.
    """

    minute: int
    request: Request
    place: RowLocation
    note: str = ""
    key: str = ""
    floats: bool = False
    stated: int | None = None

    @property
    def whole_note(self) -> str:
        own = self.request.note
        return f"{self.note}; {own}" if self.note and own else self.note or own or ""

    def length(self, rules: RuleSet) -> int:
        """The minutes that it takes."""
        request = self.request
        if isinstance(request, Effect):
            return 0
        if typed := getattr(request, "duration", None):
            # Recording will name what is wrong with the row.
            with suppress(BadInput):
                return parse_duration(typed)
        elif isinstance(request, Rest):
            with suppress(BadInput):
                return rest_kind(request.kind, rules).minutes
        return 0


class TimedLog(NamedTuple):
    """A log whose rows have been read and given their times.

    `name` is what every version of it is likely to be called. Only one that `marks_secrets` can reveal any.
    """

    name: str
    rows: list[TimedRow]
    marks_secrets: bool = False


class EntryChange(NamedTuple):
    """An entry from an earlier version that has been amended or moved; or undone, if it has no `after`."""

    entry: int
    before: Event
    after: Event | None

    @property
    def only_hides(self) -> bool:
        return self.after is not None and asdict(self.after) == asdict(self.before) | {"secret": True}


class RowMatch(NamedTuple):
    """A row, and an entry that it is like."""

    place: RowLocation
    entry: int
    event: Event


class SyncResult(Struct):
    """What bringing the ledger in line with a log has added, changed and passed over."""

    added: int = 0
    known: int = 0
    changes: list[EntryChange] = []
    # Added as new, though each may be that entry.
    doubts: list[RowMatch] = []
    # Changed in the file, and passed over because the GM has corrected that entry.
    overruled: list[RowMatch] = []
    # Passed over because another log has told it already.
    told_elsewhere: list[RowMatch] = []
    # Of those alive before, whom the changes to the past leave dead.
    deaths: list[str] = []
    bad_rows: list[tuple[RowLocation, LedgerError]] = []
