"""Game order. Entries sort by (minute, order), where `order` is text compared byte by byte.

An entry's own order is its number, so entries of one minute stay as recorded. Placing one next to another
extends that one's text, which always leaves room and never renumbers a neighbour.

In a run of entries, each placed beside the one recorded just before it, nothing else can be near that one yet.
So the next replaces the end of its text, and a run of any length stays short.
"""

from collections.abc import Callable
from functools import lru_cache

from ledger import limits

Position = tuple[int, str]

# What time itself does in a minute (rests end, saves fall due) comes before any entry of that minute.
OPENING = ""
CLOSING = "~"
BEGINNING: Position = (-1, OPENING)
END: Position = (2**62, CLOSING)

# Lower orders only say "first in its minute", and nothing of when an entry was typed.
LOWEST_TYPED = "00000001"

_LONGEST_ANCHOR = 100


def as_recorded(number: int) -> str:
    return f"{number:08}m"


def with_its_rest(number: int) -> str:
    """The order of hit dice, which are spent as their rest ends, ahead of the minute's other entries."""
    return f"-{number:08}m"


def right_before(order: str, number: int) -> str:
    return _next_to(order, number, _before, _after)


def right_after(order: str, number: int) -> str:
    return _next_to(order, number, _after, _before)


def beside(order: str, number: int) -> str:
    """The order of a correction: straight after what it corrects, and after its earlier corrections."""
    return f"{order[:_LONGEST_ANCHOR]}{number:08}m"


def in_run(order: str, index: int) -> str:
    """One of several orders that stay together, where `order` alone would have gone."""
    return f"{order[:-1]}{index:08}m"


def first_in_minute(number: int) -> str:
    return right_after(as_recorded(0), number)


# The place before each of a thousand sessions is found with the same few numbers.
@lru_cache(maxsize=8)
def _before(number: int) -> str:
    return f"l{number:08}"


@lru_cache(maxsize=8)
def _after(number: int) -> str:
    # Counting down puts the newest placement nearest to its anchor.
    return f"n{limits.ENTRIES - number:08}"


def _next_to(order: str, number: int, side: Callable[[int], str], other_side: Callable[[int], str]) -> str:
    stem = order[:-1]
    if stem.endswith(previous := other_side(number - 1)):
        # Newer placements come nearer to their anchor: from its other side, that is the way to go.
        return f"{stem.removesuffix(previous)}{other_side(number)}m"
    if stem.endswith(side(number - 1)):
        return f"{stem}{side(number)}{other_side(number)}m"
    return f"{stem}{side(number)}m"
