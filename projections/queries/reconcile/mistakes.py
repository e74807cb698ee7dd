"""A mistake that may have been made in the ledger, and the kinds of them."""

from enum import StrEnum

from msgspec import Struct

from ledger import events
from ledger.timeline import Fact
from projections.queries.what_if import without
from projections.story.changes import Changes


class MistakeKind(StrEnum):
    TWICE = "twice"
    NEVER_RESTED = "never_rested"
    WRONG_REST = "wrong_rest"
    MISSING_REST = "missing_rest"
    DICE_AT_MISSING_REST = "dice_at_missing_rest"
    NEVER_HAPPENED = "never_happened"
    NOT_THERE = "not_there"
    LEFT_OUT = "left_out"
    WRONG_CHARACTER = "wrong_character"
    RESISTED = "resisted"
    NOT_HALVED = "not_halved"
    HALVED = "halved"
    TRANSPOSED = "transposed"
    CAME_BEFORE = "came_before"
    CAME_AFTER = "came_after"
    WRONG_ABILITY = "wrong_ability"
    WRONG_PLACE = "wrong_place"
    MISSING_PLACE = "missing_place"
    MISSING_HIT = "missing_hit"
    MISSING_HEALING = "missing_healing"
    MISSING_DICE = "missing_dice"
    MISSING_ENTRY = "missing_entry"
    EFFECT_FORGOTTEN = "effect_forgotten"
    EFFECT_LEFT_ON = "effect_left_on"


class Mistake(Struct, eq=False, gc=False):
    """One possible mistake: entry `entry` reads `was`, and should read `truth`, or not be there at all.

    `who` are the characters whom that concerns, and `other` is the entry that it repeats or belongs next to.
    `along` are the entries that are undone with it: a rest's hit dice, and its camp.
    An entry that was never made has no `was`, and a number that no entry has yet. It fits `between` two entries,
    and `versions` are the likeliest of its places there, itself among them, which share its odds. With `or_more`, a
    larger amount would fit as well. With `keeps_times`, an entry that took time is undone, and the time still passes.
    """

    kind: MistakeKind
    odds: float
    entry: int
    was: events.Event | None
    truth: events.Event | None = None
    who: tuple[str, ...] = ()
    other: int = 0
    along: tuple[Fact, ...] = ()
    between: tuple[int, int] | None = None
    or_more: bool = False
    keeps_times: bool = False
    versions: tuple["Mistake", ...] = ()

    @property
    def touched(self) -> list[events.Event]:
        """Every version of every entry that it changes."""
        return [event for event in (self.was, self.truth, *dict(self.along).values()) if event]

    @property
    def event(self) -> events.Event:
        """The entry as it reads, or the one that is missing."""
        return self.touched[0]

    @property
    def concerns(self) -> tuple[str, ...]:
        return self.who or self.event.who

    @property
    def moves(self) -> bool:
        return self.kind in (MistakeKind.CAME_BEFORE, MistakeKind.CAME_AFTER)

    def goes_with(self, other: "Mistake") -> bool:
        """Whether both can be corrected: neither changes an entry that the other changes or is placed by."""
        return not self._conflicts_with(other) and not other._conflicts_with(self)

    def _conflicts_with(self, other: "Mistake") -> bool:
        # An entry that is undone or retyped still marks its place for a missing one.
        minds_other = other.was or self.moves or other.kind is MistakeKind.MISSING_DICE
        needed = {other.entry, *dict(other.along), other.other if minds_other else 0}
        return not needed.isdisjoint([self.entry, *dict(self.along)])

    @property
    def changes(self) -> Changes:
        changes = {self.entry: self.truth}
        for number, event in self.along:
            changes[number] = without(event, self.who) if self.truth else None
        return changes


def character_sets(named: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The sets of characters whom a mistake is tried for: each alone, and all of them at once."""
    alone: list[tuple[str, ...]] = [(key,) for key in named]
    return [*alone, named] if len(named) > 1 else alone
