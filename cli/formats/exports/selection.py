"""What goes into an export, whatever its format."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

from cli.language import _, ngettext
from cli.presentation.words.units import moment
from ledger.corrections import CorrectedEntry
from ledger.order import END, Position
from projections.engine.names import PARTY, keys_named
from projections.log import Filter, selected
from projections.queries.sessions import GameSession, sessions_of
from projections.snapshots.history import History

T = TypeVar("T")

_REPORT_EVERY = 500


class Selection:
    """It counts the entries that are `written`, and the `rows` of a format that has only one table."""

    def __init__(self, history: History, wanted: Filter, done: Callable[[int], object] | None) -> None:
        self.history = history
        self.wanted = wanted
        self.written = 0
        self.rows = 0
        self._done = done
        self._session = 0

    @cached_property
    def characters(self) -> tuple[str, ...]:
        """The keys of those asked for by name; none for the whole party."""
        return keys_named(self.wanted.who, self.history.latest.state) or ()

    @cached_property
    def is_filtered(self) -> bool:
        return bool(self.characters) or replace(self.wanted, who=PARTY, everything=False) != Filter()

    @property
    def is_whole(self) -> bool:
        return not self.is_filtered and self.history.until == END

    @cached_property
    def head_hash(self) -> str:
        return self.history.entry(self.history.timeline.last).hash

    def items(self, *, everything: bool = False) -> Iterator[CorrectedEntry]:
        wanted = replace(self.wanted, everything=True) if everything else self.wanted
        return self.counted(selected(self.history, wanted))

    def counted(self, entries: Iterable[T]) -> Iterator[T]:
        for entry in entries:
            self.written += 1
            if self._done and not self.written % _REPORT_EVERY:
                self._done(self.written)
            yield entry

    def session_at(self, position: Position) -> GameSession:
        """Must be asked in game order."""
        while position > self._sessions[self._session].until:
            self._session += 1
        return self._sessions[self._session]

    def remarks(self) -> Iterator[str]:
        """What a reader should know about this copy."""
        history, last = self.history, self.history.timeline.last
        yield _("As of {time}").format(time=moment(history.now, history.info))
        yield _("Rules: {rules}").format(rules=history.info.rules.name)
        yield ngettext("{count} entry", "{count} entries", last).format(count=last)
        # Not which filter: the text that was searched for may itself be a secret.
        if self.is_filtered:
            yield _("Only some entries are shown")
        if history.players:
            yield _("For the players")

    def seal(self) -> str:
        return _("Hash of entry {number}:").format(number=self.history.timeline.last)

    @cached_property
    def _sessions(self) -> list[GameSession]:
        return sessions_of(self.history)
