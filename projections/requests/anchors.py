"""Placing an entry beside another, or beside a session, a scene, a fight or a rest."""

from collections.abc import Collection
from itertools import takewhile
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from ledger import events, game_order
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.game_order import Position
from projections.campaign_info import CampaignInfo
from projections.engine.fold import Fold
from projections.requests.common_fields import SharedFields, Whole
from projections.snapshots.history import History, info_of

if TYPE_CHECKING:
    from projections.story.anchor_placement import AnchorPlacer

R = TypeVar("R", bound=SharedFields)


class Anchors:
    """Finds the place that `after` or `before` names for the entry `number`, which may amend the entry `replacing`."""

    def __init__(self, history: History, number: int, replacing: int | None) -> None:
        self._history, self._number, self._replacing = history, number, replacing

    def of(self, request: SharedFields) -> tuple[CorrectedEntry, bool]:
        """The entry that a request's `after` or `before` names, and whether it is to go before that one.

        With both, it goes in the first of the places between.
        """
        is_before = request.after is None
        typed = (request.before or 0) if request.after is None else request.after
        if self._history.episode(typed).edge:
            is_before = self._history.episode(typed).edge == "start"
        return (self.first_of if is_before else self.last_of)(typed), is_before

    def as_anchored(self, request: R) -> R:
        """A request whose `at` is a reference, with the `after` or `before` that this stands for."""
        anchor = self._history.anchor(request.at) if request.at and self._history.stands_for_time(request.at) else None
        if anchor is None:
            return request
        return replace(request, at=None, keep_times=True, **{"before" if anchor.is_before else "after": anchor.entry})

    def in_story(self, request: SharedFields, moving: Collection[int], *, takes_time: bool) -> "AnchorPlacer":
        """Its place for when later times follow."""
        from projections.story.anchor_placement import AnchorPlacer

        anchor, is_before = self.of(request)
        event = anchor.event
        if isinstance(event, events.Spend):
            anchor = self._last_rest_before(anchor.number, self._checked_dice(event, is_before))
        elif isinstance(event, events.Rest) and event.camp and is_before and not takes_time:
            # A night is listed where it began, so that is where the GM looks for what came before it.
            anchor = self._history.corrected(event.camp)
        return AnchorPlacer(self._history, anchor, is_before=is_before, moving={*moving, self._replacing or 0})

    def by_clock(self, request: SharedFields, minutes: int | None) -> Position:
        """Its place for when nothing else moves. A span that goes before an entry ends there."""
        anchor, is_before = self.of(request)
        if not is_before:
            return self.right_after(anchor.event)
        at, placed = self.right_before(anchor.event)
        return (at - minutes, game_order.as_recorded(self._replacing or self._number)) if minutes else (at, placed)

    def first_of(self, typed: Whole) -> CorrectedEntry:
        return self._anchor(self._history.episode(typed).first)

    def last_of(self, typed: Whole) -> CorrectedEntry:
        return self._anchor(self._history.episode(typed).last)

    def info(self, now: Fold) -> CampaignInfo:
        """The names and the calendar, for a refusal that tells of entries."""
        return info_of(self._history.beginning, self._history.calendar, now.state, now, now.state.now)

    def right_after(self, anchor: events.Event) -> Position:
        if isinstance(anchor, events.Span | events.Spend):
            return anchor.end, game_order.first_in_minute(self._number)
        return anchor.at, game_order.right_after(anchor.order, self._number)

    def right_before(self, anchor: events.Event) -> Position:
        if isinstance(anchor, events.Spend):
            self._checked_dice(anchor, is_before=True)
        return anchor.at, game_order.right_before(anchor.order, self._number)

    def _anchor(self, number: int) -> CorrectedEntry:
        item = self._history.corrected(number)
        if isinstance(item.event, events.Correction) or item.number == self._replacing:
            raise BadInput(
                "bad_anchor",
                "Nothing can be placed next to entry {number}: it is a correction, or the entry itself."
                " Name another, or use {field.at}.",
                number=item.number,
            )
        return item

    def _checked_dice(self, dice: events.Spend, is_before: bool) -> events.Spend:
        if is_before:
            raise BadInput(
                "before_spend",
                "Hit dice are spent as their rest ends, so nothing fits between. Place it next to entry {rest}.",
                rest=dice.rest,
            )
        return dice

    def _last_rest_before(self, number: int, dice: events.Spend) -> CorrectedEntry:
        """What comes after hit dice comes after their rest, and after any that others took beside it."""
        rest = self._history.corrected(dice.rest)
        later = takewhile(lambda fact: fact[1].at < dice.at, self._history.timeline.facts(rest.event.position))
        beside = (
            CorrectedEntry(entry, event)
            for entry, event in later
            if isinstance(event, events.Rest) and rest.number < entry < number and event.stated is None
        )
        return max(beside, default=rest, key=lambda item: item.event.order)


def two_places() -> BadInput:
    return BadInput("two_places", "Give only one of {field.at}, {field.after}, {field.before} and {field.meanwhile}.")
