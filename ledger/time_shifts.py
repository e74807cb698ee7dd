"""Shifts: how an entry that changes the past moves the times of earlier entries.

They are worked out once, when it is recorded, and stored with it. They are never undone: whatever takes that entry
back has shifts of its own.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain, pairwise, repeat
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from ledger.clock import LAST_MINUTE, LONGEST_MINUTES
from ledger.events import ORDER_PATTERN, Event, Span


class Shifts(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """How one entry moves the times of earlier ones.

    `minutes` are (first, last, minutes): the entries with those numbers happen that much later, or earlier.

    `lengths` and `orders` give single entries a new length, or a new place in their minute. With nothing in them,
    they still say that later times would have followed, had there been any to move.
    """

    minutes: tuple[tuple[int, int, Annotated[int, Meta(ge=-LAST_MINUTE, le=LAST_MINUTE)]], ...] = ()
    lengths: tuple[tuple[int, Annotated[int, Meta(ge=0, le=LONGEST_MINUTES)]], ...] = ()
    orders: tuple[tuple[int, Annotated[str, Meta(pattern=ORDER_PATTERN)]], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.minutes or self.lengths or self.orders)

    @property
    def ranges(self) -> list[tuple[int, int]]:
        """The first and the last number of each run of entries that it changes. They may overlap."""
        singles = (*self.lengths, *self.orders)
        return [(first, last) for first, last, _ in self.minutes] + [(number, number) for number, _ in singles]

    def fit_before(self, number: int) -> bool:
        """Whether the entry with this number could have made them."""
        are_apart = all(one[1] < other[0] for one, other in pairwise(self.minutes))
        return are_apart and all(1 < first <= last < number for first, last in self.ranges)

    def minutes_of(self, number: int) -> int:
        index = bisect_right(self.minutes, number, key=lambda each: each[0]) - 1
        return self.minutes[index][2] if index >= 0 and number <= self.minutes[index][1] else 0


def shifts_between(before: Mapping[int, Event], after: Mapping[int, Event]) -> Shifts:
    """The shifts that give each entry of `before` the time that it has in `after`."""
    runs: list[list[int]] = []
    lengths, orders = [], []
    for number in sorted(before):
        old, new = before[number], after[number]
        if minutes := new.at - old.at:
            if runs and runs[-1][1:] == [number - 1, minutes]:
                runs[-1][1] = number
            else:
                runs.append([number, number, minutes])
        if new.end - old.end != minutes:
            lengths.append((number, new.end - new.at))
        if new.order != old.order:
            orders.append((number, new.order))
    return Shifts(tuple((first, last, minutes) for first, last, minutes in runs), tuple(lengths), tuple(orders))


class AllShifts:
    """The shifts of several entries, added up. Each comes with the number of the entry that made it."""

    def __init__(self, made: Iterable[tuple[int, Shifts]] = ()) -> None:
        self._made = sorted(made, key=lambda each: each[0])
        self._lengths = {number: (by, length) for by, shifts in self._made for number, length in shifts.lengths}
        self._orders = {number: (by, order) for by, shifts in self._made for number, order in shifts.orders}
        steps = Counter({0: 0})
        for _, shifts in self._made:
            for first, last, minutes in shifts.minutes:
                steps[first] += minutes
                steps[last + 1] -= minutes
        self._firsts = sorted(steps)
        self._totals = list(accumulate(steps[first] for first in self._firsts))

    def __bool__(self) -> bool:
        return bool(self._made)

    @property
    def singled_out(self) -> set[int]:
        """The entries that have a new length or order."""
        return self._lengths.keys() | self._orders.keys()

    def runs(self) -> Iterator[tuple[int, int, int]]:
        """The first and last number of each run of entries that has moved, and by how many minutes."""
        for (first, following), minutes in zip(pairwise(self._firsts), self._totals, strict=False):
            if minutes:
                yield first, following - 1, minutes

    def minutes_of(self, number: int) -> int:
        return self._totals[bisect_right(self._firsts, number) - 1]

    def minutes_from(self, number: int) -> Iterator[int]:
        """`minutes_of` this entry and of each one after it, without end."""
        index = bisect_right(self._firsts, number) - 1
        counts = (following - first for first, following in pairwise([number, *self._firsts[index + 1 :]]))
        return chain(chain.from_iterable(map(repeat, self._totals[index:], counts)), repeat(0))

    def applied(self, number: int, event: Event, placed_by: int = 0, retyped_by: int = 0) -> Event:
        """The event after its shifts. Those before the corrections that last placed or retyped it are superseded."""
        if placed_by:
            minutes = sum(shifts.minutes_of(number) for by, shifts in self._made if by >= placed_by)
        else:
            minutes = self.minutes_of(number)
        if minutes:
            event = replace(event, at=event.at + minutes)
        if (order := self._orders.get(number)) and order[0] >= placed_by:
            event = replace(event, order=order[1])
        length = self._lengths.get(number)
        if length and length[0] >= retyped_by and isinstance(event, Span) and event.has_length_from_clock:
            event = replace(event, minutes=length[1])
        return event
