"""What goes into an export, whatever its format."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from cli.language import _, ngettext
from cli.presentation.chronicle.entries import ChronicleEntry, chronicle_entries, without_repeated_corrections
from cli.presentation.chronicle.summary import SummarySection, summary_sections
from cli.presentation.words.units import moment
from ledger.events import Event
from ledger.game_order import Position
from projections.engine.name_lookup import PARTY
from projections.episodes import GameSession
from projections.log import Filter
from projections.queries.chronicle_rows import Row
from projections.queries.status import Status
from projections.reading import Reading

T = TypeVar("T")

_REPORT_EVERY = 500


class Selection:
    """The entries that an export is to hold, and the snapshot to read them from.

    It counts the entries that are `written`, and the `rows` of a format that has only one table.
    """

    def __init__(
        self, reading: Reading, wanted: Filter, done: Callable[[int], object] | None, *, detailed: bool = False
    ) -> None:
        self.reading = reading
        self.info = reading.info()
        self.wanted = wanted
        # A story has no place for an undone entry, and whoever searches for entries wants to see each one.
        self.detailed = detailed or wanted.everything or bool(wanted.kinds or wanted.grep)
        self.written = 0
        self.rows = 0
        self._done = done

    @cached_property
    def characters(self) -> tuple[str, ...]:
        """The keys of the characters asked for by name; none for the whole party."""
        return self.reading.keys(self.wanted.who)

    @cached_property
    def is_filtered(self) -> bool:
        return bool(self.characters) or replace(self.wanted, who=PARTY, everything=False) != Filter()

    @property
    def is_whole(self) -> bool:
        return not self.is_filtered and self.reading.at is None

    @cached_property
    def head_hash(self) -> str:
        return self.reading.head_hash()

    @cached_property
    def party(self) -> Status:
        """The party as it stood at the end of what the export covers."""
        return self.reading.at_end_of(self.wanted).status(self.wanted.who)

    def passages(self, *, everything: bool = False) -> Iterator[ChronicleEntry]:
        """The entries in words, counted as they go by."""
        wanted = replace(self.wanted, everything=True) if everything else self.wanted
        return without_repeated_corrections(chronicle_entries(self.counted(self.reading.revisions(wanted)), self.info))

    def beats(
        self, *, with_passages: bool, everything: bool = False
    ) -> Iterator[tuple[SummarySection, list[ChronicleEntry]]]:
        """The entries as a story. It is much quicker without the passages."""
        if not with_passages:
            yield from (
                (beat, []) for beat in summary_sections(self.counted(self.reading.chronicle(self.wanted)), self.reading)
            )
            return
        waiting: dict[int, ChronicleEntry] = {}
        rows = (waiting.setdefault(each.row.entry, each).row for each in self.passages(everything=everything))
        for beat in summary_sections(rows, self.reading):
            yield beat, [waiting.pop(row.entry) for row in beat.rows]

    def played(self, session: GameSession) -> str:
        return self.reading.played_on(session)

    def counted(self, entries: Iterable[T]) -> Iterator[T]:
        for entry in entries:
            self.written += 1
            if self._done and not self.written % _REPORT_EVERY:
                self._done(self.written)
            yield entry

    def session_of(self, row: Row) -> GameSession:
        position = self._filed_at(row.entry, row.event)
        return self._sessions[bisect_left(self._sessions, position, key=lambda session: session.until)]

    def remarks(self) -> Iterator[str]:
        """What a reader should know about this copy."""
        info, last = self.party.info, self.reading.entries()
        yield _("As of {time}").format(time=moment(info.now, info))
        yield _("Rules: {rules}").format(rules=info.rules.name)
        yield ngettext("{count} entry", "{count} entries", last).format(count=last)
        # Not which filter: the text that was searched for may itself be a secret.
        if self.is_filtered:
            yield _("Only some entries are shown")
        if self.reading.players:
            yield _("For the players")

    def seal(self) -> str:
        return _("Hash of entry {number}:").format(number=self.reading.entries())

    @cached_property
    def _sessions(self) -> list[GameSession]:
        return self.reading.sessions()

    @cached_property
    def _filed_at(self) -> Callable[[int, Event], Position]:
        return self.reading.splits().filed_at
