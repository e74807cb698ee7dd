"""Which session and scene an entry belongs to while the party is split.

A `session` or `scene` entry sits at the latest group's time. What a group that lags goes on to do is earlier by the
clock, and still belongs after it. Such an entry is filed at another position than its own.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeVar

from ledger import events
from ledger.game_order import END, LOWEST_TYPED, Position
from ledger.name_matching import caseless
from ledger.timeline import Fact, Timeline

T = TypeVar("T")

_PARTINGS = events.topics_of(events.Split, events.Regroup)
_MARKS = events.topics_of(events.Session, events.Scene)
_SPANS = events.topics_of(events.Span)


class Separation(NamedTuple):
    """A stretch in which groups keep their own times, with after < position < until.

    It ends at `regroup`, or at a span that the whole party shares. `partings` are the splits that hold in it, and
    `filed` has each entry that is filed elsewhere, with its own position and that one.
    """

    after: Position
    until: Position
    partings: list[events.Split]
    filed: dict[int, tuple[Position, Position]]

    def groups_in(self, event: events.Event) -> set[str]:
        """The groups of those whom an entry names; all of them if it names nobody."""
        made = (each for each in self.partings if each.position < event.position or each.order < event.order)
        groups = {key: caseless(each.name) for each in made for key in each.who}
        return {groups.get(key, "") for key in event.who} or {"", *groups.values()}


class Extent(NamedTuple):
    """The entries that are filed in a range. All have after < position <= until."""

    after: Position
    until: Position
    filed_range: tuple[Position, Position]
    filed: dict[int, Position]
    excluded: Collection[int]

    def holds(self, number: int, event: events.Event) -> bool:
        after, until = self.filed_range
        return after < self.filed.get(number, event.position) <= until and number not in self.excluded


class Splits:
    """Files a split party's entries under their sessions and scenes.

    `visible` is `Outline.visible`: a secret split, scene or span files nothing for the players.
    """

    def __init__(self, timeline: Timeline, visible: Callable[..., Iterator[Fact]]) -> None:
        self._timeline, self._visible = timeline, visible
        self._known: list[Separation] = []

    def separation_at(self, position: Position) -> Separation | None:
        index = bisect_left(self._periods, position, key=lambda period: period[0][0].position) - 1
        if index < 0 or position >= self._periods[index][1]:
            return None
        for known in self._known:
            if known.after < position < known.until:
                return known
        partings, regrouped = self._periods[index]
        after = self._shared_span(partings[0].position, position, backwards=True) or partings[0].position
        if after == position:
            return None
        until = self._shared_span(position, regrouped, backwards=False) or regrouped
        self._known = [Separation(after, until, partings, self._filed_elsewhere(after, until)), *self._known[:3]]
        return self._known[0]

    def filed_at(self, number: int, event: events.Event) -> Position:
        separation = self.separation_at(event.position)
        return separation.filed[number][1] if separation and number in separation.filed else event.position

    def extent(self, after: Position, until: Position, excluded: Collection[int] = ()) -> Extent:
        edges = filter(None, map(self.separation_at, (after, until)))
        moved = {number: places for separation in edges for number, places in separation.filed.items()}
        taken_in = [own for own, filed in moved.values() if after < filed <= until]
        # A position that is only a prefix of an entry's comes just before it.
        first = min([after, *((minute, place[:-1]) for minute, place in taken_in)])
        filed = {number: places[1] for number, places in moved.items()}
        return Extent(first, max([until, *taken_in]), (after, until), filed, excluded)

    def in_filed_order(
        self, items: Iterable[T], fact_of: Callable[[T], Fact], *, backwards: bool = False
    ) -> Iterable[T]:
        """Sorts what comes in game order."""
        return self._sorted(items, fact_of, backwards) if self._periods else items

    def _sorted(self, items: Iterable[T], fact_of: Callable[[T], Fact], backwards: bool) -> Iterator[T]:
        for separation, run in groupby(items, lambda item: self.separation_at(fact_of(item)[1].position)):
            if separation and separation.filed:
                yield from sorted(run, key=lambda item: self.filed_at(*fact_of(item)), reverse=backwards)
            else:
                yield from run

    @cached_property
    def _periods(self) -> list[tuple[list[events.Split], Position]]:
        """Each time that the party was apart: its splits, and where it regrouped."""
        periods: list[tuple[list[events.Split], Position]] = []
        for _, event in self._visible(topics=_PARTINGS):
            is_apart = bool(periods) and periods[-1][1] == END
            if not isinstance(event, events.Split):
                periods[-1:] = [(periods[-1][0], event.position)] if is_apart else periods[-1:]
            elif is_apart:
                periods[-1][0].append(event)
            else:
                periods.append(([event], END))
        return periods

    def _shared_span(self, after: Position, until: Position, *, backwards: bool) -> Position | None:
        spans = self._visible(after, until, backwards=backwards, topics=_SPANS)
        return next((span.position for _, span in spans if _is_for_party(span)), None)

    def _filed_elsewhere(self, after: Position, until: Position) -> dict[int, tuple[Position, Position]]:
        marks: list[events.Event] = []
        for _, mark in self._visible(after, until, topics=_MARKS):
            if _keeps_typed_order(mark) and (not marks or mark.order > marks[-1].order):
                marks.append(mark)
        filed: dict[int, tuple[Position, Position]] = {}
        for number, event, _ in self._timeline.in_order(after, until) if marks else ():
            if isinstance(event, events.Correction | events.Spend):
                leader = filed.get(event.rest if isinstance(event, events.Spend) else event.targets[0])
                if leader:
                    filed[number] = event.position, (leader[1][0], leader[1][1] + event.order)
                continue
            if not _keeps_typed_order(event) or event.topic in _MARKS or event.position == until:
                continue
            later = bisect_right(marks, event.order, key=lambda mark: mark.order)
            if later and event.position < marks[later - 1].position:
                filed[number] = event.position, (marks[later - 1].at, event.order)
            elif later < len(marks) and event.position > marks[later].position:
                filed[number] = event.position, (marks[later].at, event.order)
        return filed


def _is_for_party(event: events.Event) -> bool:
    return isinstance(event, events.Routine) and bool(event.party)


def is_typed_after(event: events.Event, position: Position) -> bool:
    return _keeps_typed_order(event) and event.order > position[1]


def _keeps_typed_order(event: events.Event) -> bool:
    """Whether its place follows from when it was typed.

    One that was given a time, and a save, go where the clock puts them, however late they were typed.
    """
    is_by_clock = event.stated is not None or event.estimated or isinstance(event, events.Save)
    return not is_by_clock and event.order >= LOWEST_TYPED
