"""Placing an entry beside another, or beside a session, a scene or a fight."""

from ledger import events, order
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.order import Position
from projections.engine.fold import Fold
from projections.info import CampaignInfo
from projections.requests.shared import SharedFields, Whole
from projections.snapshots.history import History, info_of


class Anchors:
    """For the entry `number`, which may be an amendment of the entry `replacing`."""

    def __init__(self, history: History, number: int, replacing: int | None) -> None:
        self._history, self._number, self._replacing = history, number, replacing

    def place(self, request: SharedFields, minutes: int | None) -> Position:
        """Where a request that has `after` or `before` goes. With both, that is the first of the places between."""
        if request.before is None or request.after is not None:
            return self.right_after(self.last_of(request.after or 0).event)
        at, placed = self.right_before(self.first_of(request.before).event)
        return (at - minutes, order.as_recorded(self._replacing or self._number)) if minutes else (at, placed)

    def first_of(self, typed: Whole) -> CorrectedEntry:
        return self._anchor(self._history.episode(typed).first)

    def last_of(self, typed: Whole) -> CorrectedEntry:
        return self._anchor(self._history.episode(typed).last)

    def info(self, now: Fold) -> CampaignInfo:
        """For a refusal that tells of entries."""
        return info_of(self._history.beginning, self._history.calendar, now.state, now, now.state.now)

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

    def right_after(self, anchor: events.Event) -> Position:
        if isinstance(anchor, events.Span | events.Spend):
            return anchor.end, order.first_in_minute(self._number)
        return anchor.at, order.right_after(anchor.order, self._number)

    def right_before(self, anchor: events.Event) -> Position:
        if isinstance(anchor, events.Spend):
            raise BadInput(
                "before_spend",
                "Hit dice are spent as their rest ends, so nothing fits between. Place it next to entry {rest}.",
                rest=anchor.rest,
            )
        return anchor.at, order.right_before(anchor.order, self._number)


def two_places() -> BadInput:
    return BadInput("two_places", "Give only one of {field.at}, {field.after}, {field.before} and {field.meanwhile}.")
