"""Where an entry goes that is placed right after another, or right before one: as if it had been typed there."""

from collections.abc import Container
from typing import NamedTuple

from ledger import events, game_order
from ledger.corrections import CorrectedEntry
from projections.snapshots.history import History
from projections.story.changes import Slot
from projections.story.character_clocks import CharacterClocks
from projections.story.enclosing_spans import RetimedSpan, SpansUnderWay
from projections.story.order import in_story_order, story_key
from projections.story.start_point import state_and_entries_from

_KINDS_WITHOUT_CHARACTERS = (events.Note, events.Scene, events.Session, events.Stock, events.RulesUse)


class Placement(NamedTuple):
    """Where a placed entry goes, and at what minute.

    `minute` is before any later times have followed. One that is `inside` a span keeps its time as if stated.
    """

    minute: int
    slot: Slot
    inside: bool = False
    inside_night: bool = False


class AnchorPlacer:
    """Places entries right before or right after one anchor.

    It reads the story up to there once, however many entries are then tried. `moving` are the entries that are to come
    here from elsewhere.
    """

    def __init__(self, history: History, anchor: CorrectedEntry, *, is_before: bool, moving: Container[int]) -> None:
        self._anchor, self._is_before = anchor, is_before
        self.slot = Slot(anchor.number, is_before)
        start, items = state_and_entries_from(history, anchor.event.position)
        self.clocks, spans = CharacterClocks(start.state), SpansUnderWay()
        for number, event, undone in in_story_order(items, is_split=start.state.split_at is not None):
            if number == anchor.number:
                break
            if not undone and number not in moving and not isinstance(event, events.Correction):
                self.clocks.advance(event)
                if isinstance(event, events.Span | events.Camp):
                    spans.add(RetimedSpan(number, event, event.at, event.end))
        event = anchor.event
        has_no_gap = _has_derived_start(event) or (anchor.undone and event.stated is None)
        # How long after the entry before it the anchor starts. It is negative for one inside a span.
        self._gap = 0 if has_no_gap else event.at - self.clocks.start_of(event)
        self._around = spans.around(anchor.number, event)
        if not is_before and not anchor.undone:
            self.clocks.advance(event)

    def order_for(self, number: int) -> str:
        """The order text that puts the entry with this number beside the anchor."""
        key = self._anchor.event.order if self._anchor.undone else story_key(*self._anchor[:2])
        return game_order.right_before(key, number) if self._is_before else game_order.right_after(key, number)

    def placement(self, event: events.Event) -> Placement:
        """Where this event would go. Only its kind, whom it names and its length are looked at."""
        (_, anchor, undone), around = self._anchor, self._around
        edge = anchor.at if self._is_before or undone else anchor.end
        slot = self.slot._replace(follows=False)
        if self._gap < 0 and around.in_span is not None:
            start = max(edge - (event.end - event.at), around.old_earliest) if self._is_before else edge
            return Placement(start, slot, inside=True, inside_night=around.in_span_is_night)
        ready = self.clocks.start_of(event)
        if undone and not self._is_before and isinstance(anchor, events.Span) and isinstance(event, events.Span):
            return Placement(ready, self.slot._replace(in_place=True))
        # What comes just before a time that was given is at that time too. A span takes the room before it.
        keeps_to_anchor = not (self._is_before and isinstance(event, events.Span | events.Camp))
        has_own_time = anchor.stated is not None or anchor.estimated or (self._is_before and self._gap > 0)
        if self._is_before and isinstance(event, _KINDS_WITHOUT_CHARACTERS) and ready > edge:
            # Nobody waits for it, so at the time of a group that is ahead it would not come before at all.
            return Placement(edge, slot)
        if keeps_to_anchor and has_own_time and edge > ready:
            return Placement(edge, slot, inside=self._is_before and anchor.stated is not None)
        return Placement(ready, self.slot)


def _has_derived_start(event: events.Event) -> bool:
    """Whether its time was worked out from something other than what it followed."""
    is_wake = isinstance(event, events.Rest) and bool(event.camp)
    return is_wake or isinstance(event, events.Save) or getattr(event, "when_ready", False)
