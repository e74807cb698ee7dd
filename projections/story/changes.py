"""What corrections change in a story, before any later times have followed."""

from typing import NamedTuple

from ledger import events

Changes = dict[int, events.Event | None]
"""How each entry would read; None for one that is undone."""


class Slot(NamedTuple):
    """Where in the story an entry arrives: right after the entry `anchor`, or right before it.

    One that `follows` starts when it would if it were typed there. Any other keeps its distance from what is before
    it. With `in_place`, the anchor is an undone span, and what happened inside that is inside the new one.
    """

    anchor: int
    is_before: bool = False
    follows: bool = True
    in_place: bool = False


Slots = dict[int, Slot]


class Rearrangement(NamedTuple):
    """Changes, sorted by what they do. An entry that moves is both `standing` today and `arriving` somewhere."""

    readings: Changes
    standing: set[int]
    arriving: dict[int, events.Event]
    slots: Slots
    restored: set[int]
