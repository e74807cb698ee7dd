"""A campaign's sessions, each read only when it is asked for: there may be thousands, and most views show a few."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import overload

from ledger import events
from ledger.game_order import BEGINNING, END, Position
from ledger.store.read_model import DamagedReadModel
from ledger.timeline import Timeline
from projections.episodes import GameSession, just_before


class Sessions(Sequence[GameSession]):
    """The sessions that the `session` entries with these `numbers` open.

    Play before the first of them is session 1; mere setting-up belongs to the first one named.
    """

    def __init__(self, timeline: Timeline, numbers: list[int], has_play_before: Callable[[Position], object]) -> None:
        self._timeline = timeline
        # A list of scenes looks for the session of each.
        self._start = cache(self._find_start)
        # 0 stands for the session that no entry opens.
        self._numbers = numbers if numbers and not has_play_before(self._start(numbers[0])) else [0, *numbers]

    def __len__(self) -> int:
        return len(self._numbers)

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
        return bisect_left(self._numbers, position, lo=1, key=self._start) - 1

    def begun_by(self, position: Position) -> int:
        """How many have begun by this position, counting one whose entries come straight after it."""
        return bisect_right(self._numbers, position, lo=1, key=self._start)

    def _read(self, indexes: Sequence[int]) -> list[GameSession]:
        openings = self._openings([number for index in indexes for number in self._numbers[index : index + 2]])
        sessions = []
        for index in indexes:
            number, following = [*self._numbers[index : index + 2], 0][:2]
            after = just_before(openings[number]) if index else BEGINNING
            until = just_before(openings[following]) if following else END
            title = openings[number].title if number else ""
            sessions.append(GameSession(index + 1, title, number or None, after, until))
        return sessions

    def _find_start(self, number: int) -> Position:
        return just_before(self._openings([number])[number])

    def _openings(self, numbers: list[int]) -> dict[int, events.Session]:
        found = {}
        for number, event, undone in self._timeline.several([*set(numbers)]):
            if undone or not isinstance(event, events.Session):
                raise DamagedReadModel
            found[number] = event
        return found
