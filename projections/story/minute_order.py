"""Keeps the story's order inside a minute, where shifts bring together entries whose order texts disagree with it."""

from bisect import bisect_left
from collections.abc import Iterator

from ledger import events, game_order

_Placed = tuple[int, events.Event, int | None]


class MinuteOrder:
    """Finds the minutes in which order texts disagree with the story, and gives their entries new ones."""

    def __init__(self) -> None:
        self._minutes: dict[int, list[_Placed]] = {}
        self._out_of_order: set[int] = set()

    def add(self, number: int, event: events.Event, old_minute: int | None) -> None:
        """Takes the next entry in story order, at its new time.

        `old_minute` is None for one that has only now come to this place.
        """
        placed = self._minutes.get(event.at)
        if placed is None:
            self._minutes[event.at] = [(number, event, old_minute)]
            return
        index = len(placed)
        if isinstance(event, events.Rest) and event.camp:
            index = next((at + 1 for at, (camp, _, _) in enumerate(placed) if camp == event.camp), index)
        placed.insert(index, (number, event, old_minute))
        sorts_before_previous = event.order < placed[index - 1][1].order
        sorts_after_next = index + 1 < len(placed) and event.order > placed[index + 1][1].order
        if sorts_before_previous or sorts_after_next:
            self._out_of_order.add(event.at)

    def reordered(self, number: int, first_index: int) -> Iterator[tuple[int, events.Event, str]]:
        """New orders for as few entries as will do. `number` is the entry being recorded.

        `first_index` sets these apart from other orders that it gives out.
        """
        for minute in sorted(self._out_of_order):
            placed = self._minutes[minute]
            # Those that were together already stay as they were.
            if len({old_minute for _, _, old_minute in placed}) == 1 and placed[0][2] is not None:
                continue
            kept = _longest_increasing([event.order for _, event, _ in placed])
            beside = game_order.right_before(placed[min(kept)][1].order, number)
            for index, (entry, event, _) in enumerate(placed):
                if index in kept:
                    beside = game_order.right_after(event.order, number)
                else:
                    yield entry, event, game_order.in_run(beside, first_index + index)


def _longest_increasing(keys: list[str]) -> set[int]:
    """The indices of the longest selection of them that is in order."""
    ends: list[int] = []
    preceding: list[int | None] = []
    for index, key in enumerate(keys):
        if index and key < game_order.LOWEST_TYPED:
            preceding.append(None)
            continue
        length = bisect_left(ends, key, key=keys.__getitem__)
        preceding.append(ends[length - 1] if length else None)
        ends[length : length + 1] = [index]
    kept: set[int] = set()
    last: int | None = ends[-1]
    while last is not None:
        kept.add(last)
        last = preceding[last]
    return kept
