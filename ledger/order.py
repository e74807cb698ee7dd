"""Game order. Entries sort by (minute, order), where `order` is text compared byte by byte.

An entry's own order is its number, so entries of one minute stay as recorded. Placing one next to another
extends that one's text, which always leaves room and never renumbers a neighbour.
"""

from ledger import limits

Position = tuple[int, str]

# What time itself does in a minute (rests end, saves fall due) comes before any entry of that minute.
OPENING = ""
CLOSING = "~"
BEGINNING: Position = (-1, OPENING)
END: Position = (2**62, CLOSING)

_LONGEST_ANCHOR = 100


def as_recorded(number: int) -> str:
    return f"{number:08}m"


def with_its_rest(number: int) -> str:
    """Hit dice are spent as their rest ends, ahead of the minute's other entries."""
    return f"-{number:08}m"


def right_before(order: str, number: int) -> str:
    return f"{order[:-1]}l{number:08}m"


def right_after(order: str, number: int) -> str:
    # Counting down puts the newest placement nearest to its anchor.
    return f"{order[:-1]}n{limits.ENTRIES - number:08}m"


def beside(order: str, number: int) -> str:
    """For a correction: straight after what it corrects, and after its earlier corrections."""
    return f"{order[:_LONGEST_ANCHOR]}{number:08}m"


def first_in_minute(number: int) -> str:
    return right_after(as_recorded(0), number)
