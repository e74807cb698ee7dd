"""A draft that is put together one change at a time, while the game may go on."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ledger.number_parsing import is_in_words
from projections.command_fields import fields_of
from projections.requests import Request

Change = tuple[Request, ...]
"""Requests that are made and taken back together, such as a rest and its hit dice."""


class Draft(Struct, frozen=True):
    """Changes that are not recorded yet.

    `base` is the campaign's last entry as they were made. A higher number in a request stands for an entry of the
    draft itself: its first request makes the entry `base + 1`.
    """

    base: int = 0
    changes: tuple[Change, ...] = ()

    @property
    def requests(self) -> list[Request]:
        return [request for change in self.changes for request in change]

    @property
    def entries(self) -> list[range]:
        """The entries that each change makes."""
        firsts = list(accumulate(map(len, self.changes), initial=self.base + 1))
        return list(map(range, firsts, firsts[1:]))

    def with_change(self, requests: Iterable[Request]) -> "Draft":
        return replace(self, changes=(*self.changes, tuple(requests)))

    def rebased(self, base: int) -> "Draft":
        """The same changes, for a campaign whose last entry is now `base`."""
        return Draft(base, _renumbered_changes(self.changes, self.base, base - self.base))

    def without(self, index: int) -> "Draft":
        """Leaves out one change, and the later ones that are about its entries, such as the hit dice of its rest.

        What was only placed beside one of its entries takes that entry's place.
        """
        gone = dict(zip(self.entries[index], self.changes[index], strict=True))
        later = tuple(tuple(_placed_without(each, gone) for each in change) for change in self.changes[index + 1 :])
        for other, change in enumerate(later, index + 1):
            if any(number in gone for request in change for number in entries_named(request)):
                return self.without(other).without(index)
        return Draft(self.base, self.changes[:index] + _renumbered_changes(later, max(gone), -len(gone)))


def entries_named(request: Request) -> list[int]:
    """The entries that a request names by number."""
    found: list[int] = []

    def noted(number: int) -> int:
        found.append(number)
        return number

    _renumbered(request, noted)
    return found


def _placed_without(request: Request, gone: dict[int, Request]) -> Request:
    while anchor := next((gone[n] for n in map(_number, (request.after, request.before)) if n in gone), None):
        # Hit dice are placed by their rest.
        after = anchor.after or getattr(anchor, "rest", None)
        request = replace(request, at=anchor.at, after=after, before=anchor.before)
    return request


def _number(typed: object) -> int:
    return int(digits) if (digits := str(typed).strip("#№ ")).isdecimal() else 0


def _renumbered_changes(changes: tuple[Change, ...], above: int, by: int) -> tuple[Change, ...]:
    def moved(number: int) -> int:
        return number + by if number > above else number

    return tuple(tuple(_renumbered(request, moved) for request in change) for change in changes) if by else changes


def _renumbered(request: Request, new: Callable[[int], int]) -> Request:
    def converted(value: Any) -> Any:
        match value:
            case Request():
                return _renumbered(value, new)
            case int():
                return new(value)
            case range():
                return range(new(value[0]), new(value[-1]) + 1)
            case str() if not is_in_words(value):
                return re.sub(r"\d+", lambda digits: str(new(int(digits[0]))), value)
            case tuple() if not any(map(is_in_words, value)):
                return tuple(map(converted, value))
        return value

    fields = {
        name: converted(getattr(request, name))
        for name, field in fields_of(type(request)).items()
        if field.kind in ("entry", "request") or name == "entries" or (name == "at" and str(request.at)[0] in "#№")
    }
    return replace(request, **fields)
