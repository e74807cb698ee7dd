"""A campaign's sessions, each read only when it is asked for: there may be thousands, and most views show a few."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import overload

from ledger import events, game_order, limits
from ledger.game_order import BEGINNING, END, Position
from ledger.store.read_model import DamagedReadModel
from ledger.store.timeline_rows import Mark
from ledger.timeline import Timeline
from projections.episodes import GameSession


class Sessions(Sequence[GameSession]):
    """The sessions that these `session` entries open.

    Play before the first of them is session 1; mere setting-up belongs to the first one named.
    """

    def __init__(self, timeline: Timeline, marks: list[Mark], has_play_before: Callable[[Position], object]) -> None:
        self._timeline = timeline
        self._marks: list[Mark | None] = [*marks]
        if not marks or has_play_before(_boundary(marks[0])):
            self._marks.insert(0, None)

    def __len__(self) -> int:
        return len(self._marks)

    @overload
    def __getitem__(self, index: int) -> GameSession: ...
    @overload
    def __getitem__(self, index: slice) -> list[GameSession]: ...
    def __getitem__(self, index: int | slice) -> GameSession | list[GameSession]:
        found = range(len(self))[index]
        return self._read([found])[0] if isinstance(found, int) else self._read(found)

    def __iter__(self) -> Iterator[GameSession]:
        return iter(self[:])

    def index_at(self, position: Position) -> int:
        """The index of the session that holds this position."""
        return bisect_left(self._marks, position, lo=1, key=_boundary) - 1

    def begun_by(self, position: Position) -> int:
        """How many have begun by this position, counting one whose entries come straight after it."""
        return bisect_right(self._marks, position, lo=1, key=_boundary)

    def _read(self, indexes: Sequence[int]) -> list[GameSession]:
        items = iter(self._timeline.several([mark[2] for index in indexes if (mark := self._marks[index])]))
        sessions = []
        for index in indexes:
            mark, following = [*self._marks[index : index + 2], None][:2]
            session = GameSession(index + 1, "", None, _boundary(mark) if index else BEGINNING)
            session.until = _boundary(following) if following else END
            if mark:
                number, event, _ = next(items)
                if not isinstance(event, events.Session) or event.position != mark[:2]:
                    raise DamagedReadModel
                session.entry, session.title = number, event.title
            sessions.append(session)
        return sessions


def _boundary(mark: Mark | None) -> Position:
    return (mark[0], game_order.right_before(mark[1], limits.ENTRIES)) if mark else BEGINNING
