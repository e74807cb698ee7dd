"""Limits for the open internet: on each visitor's wrong keys, and on each link's share of the server."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore
from typing import NamedTuple

from cli.web.lru_store import LruStore

MOST_WRONG_KEYS = 10
WRONG_KEY_MINUTES = 10
RUNNING_FOR_A_LINK = 2
# A browser asks for all of a page's scripts at once, and a whole party may open the shared link together.
MOST_FOR_A_LINK = 64
# A request that waits for its turn holds a thread, so there are more than one link can hold.
THREADS = MOST_FOR_A_LINK + 32

_VISITORS_KEPT = 10_000


class _Tries(NamedTuple):
    """One visitor's keys, as hashes: when each wrong one was first tried, and which have opened a site."""

    wrong: dict[int, float]
    right: set[int]


class WrongKeyLimit:
    """Shuts a visitor out for a while after too many different wrong keys.

    A forgotten tab that keeps asking with a revoked key counts once. A link that the visitor has used before keeps
    working, so a neighbour on the same address cannot end their game.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._visitors: LruStore[_Tries] = LruStore(_VISITORS_KEPT)

    def allows(self, visitor: str, key: str, *, is_right: bool) -> bool:
        """Counts a try. Returns whether the visitor may be told what the key opens."""
        tries, now, tried = self._visitors.get_or_make(visitor, lambda: _Tries({}, set())), self._clock(), hash(key)
        with self._lock:
            for old in [each for each, when in tries.wrong.items() if now - when >= WRONG_KEY_MINUTES * 60]:
                del tries.wrong[old]
            if len(tries.wrong) >= MOST_WRONG_KEYS:
                return tried in tries.right
            if is_right:
                tries.right.add(tried)
            else:
                tries.wrong.setdefault(tried, now)
            return True


class LinkTurns:
    """Lets only a few of a link's requests run at once, and only so many wait, which leaves threads for other links."""

    def __init__(self) -> None:
        self._lock, self._present = Lock(), Counter[str]()
        self._running: dict[str, Semaphore] = defaultdict(lambda: Semaphore(RUNNING_FOR_A_LINK))

    @contextmanager
    def turn(self, key: str) -> Iterator[bool]:
        """Waits for the link's turn and gives True, or gives False at once if too many wait already."""
        with self._lock:
            running, has_room = self._running[key], self._present[key] < MOST_FOR_A_LINK
            self._present[key] += has_room
        if not has_room:
            yield False
            return
        try:
            with running:
                yield True
        finally:
            with self._lock:
                self._present[key] -= 1
