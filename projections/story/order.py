"""Story order: the order in which the entries would be typed to give the ledger as it stands.

Mostly that is game order. It differs where an entry went behind the clock as it was typed: a wake sits at the start
of its camp, a save where it fell due, and someone's own span where they had got to. Their `order` texts still say
when they were typed.
"""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

from ledger import events, game_order
from ledger.corrections import CorrectedEntry

_SPLIT_OR_REGROUP = (events.Split, events.Regroup)


def story_key(number: int, event: events.Event) -> str:
    """The text by which an entry sorts among those typed around it."""
    if isinstance(event, events.Rest) and event.camp:
        return event.woke or game_order.as_recorded(number)
    return event.order


def shares_anyone(one: events.Event, other: events.Event) -> bool:
    """Whether two entries name a character in common. One that names nobody is about everyone."""
    return not one.who or not other.who or not set(one.who).isdisjoint(other.who)


def in_story_order(items: Iterable[CorrectedEntry], *, is_split: bool = False) -> Iterator[CorrectedEntry]:
    """Sorts entries that come in game order. Undone ones and corrections stay near their neighbours.

    `is_split` says whether the party is split where they begin.
    """
    return iter(StoryOrder(items, is_split=is_split))


class StoryOrder:
    """Iterates in story order over entries that come in game order.

    Holds back each entry that may have been typed later than its place in game order, until its turn.
    """

    def __init__(self, items: Iterable[CorrectedEntry], *, is_split: bool = False) -> None:
        self._items, self._is_split = items, is_split
        # How many entries have been read, and not yet given out.
        self.waiting = 0
        self._held: list[tuple[str, int, CorrectedEntry]] = []
        self._turns = count()
        # The latest end so far. An entry that starts before it was not typed at the present.
        self._reached = -1
        self._latest_key = ""
        self._keys: dict[int, str] = {}
        self._keys_by_character: dict[str, str] = {}
        # The wakes whose camps are still going on.
        self._wakes: dict[int, events.Rest] = {}

    def __iter__(self) -> Iterator[CorrectedEntry]:
        for item in self._items:
            number, event, undone = item
            self.waiting += 1
            if self._wakes:
                self._pass_wakes(event)
            if undone or isinstance(event, events.Correction):
                is_held = bool(self._held) or event.at < self._reached
                key = self._own_key(event)
            elif isinstance(event, events.Spend):
                is_held = event.rest in self._keys
                key = self._keys.get(event.rest, "")
            elif isinstance(event, events.Save):
                is_held, key = True, event.order
            elif isinstance(event, events.Rest) and event.camp:
                is_held, key = True, self._after_their_last(event, story_key(number, event))
                self._wakes[number] = event
            else:
                is_held = event.at < self._reached or bool(self._wakes) or self._may_lag(event)
                key = self._key_of_fact(event) if is_held or self._held else event.order
                self._remember(event, key, is_held)
                if type(event) in _SPLIT_OR_REGROUP:
                    self._is_split = isinstance(event, events.Split)
            if is_held:
                self._hold(item, key)
                continue
            if self._held:
                yield from self._release(key)
            self.waiting -= 1
            yield item
        yield from self._release(game_order.CLOSING)

    def _may_lag(self, event: events.Event) -> bool:
        """Whether it may go by a clock of its own, while others wait for a later time."""
        is_apart = self._held or self._is_split or isinstance(event, events.Span)
        if not is_apart or event.stated is not None or event.estimated:
            return False
        return bool(event.who) and not (isinstance(event, events.Routine) and event.party)

    def _own_key(self, event: events.Event) -> str:
        """An entry's sort key, before its neighbours are considered.

        The order of one that was placed by the clock says when it was recorded, which may be much later.
        """
        return min(event.order, self._latest_key) if event.stated is not None or event.estimated else event.order

    def _key_of_fact(self, event: events.Event) -> str:
        key = self._own_key(event)
        for number, wake in self._wakes.items():
            if event.at < wake.end and event.who and shares_anyone(event, wake) and key >= self._keys[number]:
                # It was put into the night afterwards.
                key = self._keys[number][:-1]
        return self._after_their_last(event, key)

    def _after_their_last(self, event: events.Event, key: str) -> str:
        """The key, raised if need be so that each character's entries keep their game order."""
        return max([key, *(self._keys_by_character.get(who, "") for who in event.who)])

    def _remember(self, event: events.Event, key: str, is_held: bool) -> None:
        if (end := event.end) > self._reached:
            self._reached = end
        if key > self._latest_key and event.stated is None:
            self._latest_key = key
        if is_held:
            self._keys_by_character |= dict.fromkeys(event.who, key)

    def _pass_wakes(self, event: events.Event) -> None:
        """Stops tracking the wakes whose camps end before this event. From then on they count like any other span.

        What was typed in the camp may run past a length that the wake gave, and still comes before the wake.
        """
        for number, wake in list(self._wakes.items()):
            was_typed_in_camp = event.stated is None and event.order < self._keys[number]
            if event.position > (wake.end, self._keys[number]) and not was_typed_in_camp:
                self._remember(self._wakes.pop(number), self._keys[number], is_held=True)

    def _hold(self, item: CorrectedEntry, key: str) -> None:
        heappush(self._held, (key, next(self._turns), item))
        self._keys[item.number] = key

    def _release(self, last_key: str) -> Iterator[CorrectedEntry]:
        while self._held and self._held[0][0] <= last_key:
            item = heappop(self._held)[2]
            del self._keys[item.number]
            self._wakes.pop(item.number, None)
            self.waiting -= 1
            yield item
        if not self._held:
            self._keys_by_character.clear()
