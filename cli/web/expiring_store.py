"""What the server remembers between requests."""

import secrets
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class _Slot(Generic[T]):
    def __init__(self) -> None:
        self.lock = Lock()
        self.value: T | None = None


class Memory(Generic[T]):
    """Keeps the `size` values used last."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[Hashable, _Slot[T]] = OrderedDict()
        self._lock = Lock()

    def once(self, key: Hashable, make: Callable[[], T], *, keep: Callable[[T], bool] = lambda _value: True) -> T:
        """Of several threads that ask at once, one makes the value and the others wait for it."""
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
        """Returns the ticket that gets it back."""
        ticket = secrets.token_hex(12)
        self.once(ticket, lambda: value)
        return ticket

    def get(self, ticket: str) -> T | None:
        with self._lock:
            slot = self._slots.get(ticket)
        return slot.value if slot else None
