"""A bounded store for what the server keeps between requests."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class _Slot(Generic[T]):
    """One value, and the lock of the thread that is making it."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.value: T | None = None


class LruStore(Generic[T]):
    """A thread-safe store in memory, which keeps the `size` values used last."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[Hashable, _Slot[T]] = OrderedDict()
        self._lock = Lock()

    def get_or_make(
        self, key: Hashable, make: Callable[[], T], *, keep: Callable[[T], bool] = lambda _value: True
    ) -> T:
        """The value under this key, made if there is none, and stored if `keep` accepts it.

        Of several threads that ask at once, one makes the value and the others wait for it.
        """
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > self._size:
                self._slots.popitem(last=False)
        with slot.lock:
            if slot.value is not None:
                return slot.value
            value = make()
            slot.value = value if keep(value) else None
            return value

    def put(self, value: T) -> str:
        """Stores a value, and returns the random ticket that gets it back."""
        ticket = secrets.token_hex(12)
        self.get_or_make(ticket, lambda: value)
        return ticket

    def get(self, ticket: str) -> T | None:
        with self._lock:
            slot = self._slots.get(ticket)
        return slot.value if slot else None
