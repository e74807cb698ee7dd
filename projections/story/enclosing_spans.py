"""The spans around an entry whose time does not simply follow: which it is inside, and how early it can be."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from projections.story.order import shares_anyone, story_key

_NIGHTS = (events.Rest, events.Downtime, events.Sleep, events.Camp)
_OPEN = 2**61


class RetimedSpan(Struct, gc=False):
    """A span or a camp, as it `was`, and its `start` and `end` in the corrected story.

    One that has only now arrived took no time before. It holds nothing, but for those that arrive with it, those
    typed before the order `holds_before`, and those given a time in it after the entry `holds_after`.
    """

    number: int
    was: events.Event
    start: int
    end: int
    arrived_at: int | None = None
    holds_before: str = ""
    holds_after: int | None = None

    def take_place_of(self, number: int, undone: events.Event) -> None:
        """Has one that arrives hold whatever was inside an undone span, which may be itself."""
        self.was = replace(self.was, at=undone.at)
        self.holds_before, self.holds_after = story_key(number, undone), number

    def old_times(self, number: int, other: events.Event, *, arrives: bool) -> tuple[int, int]:
        """Its start and end, as that other entry knew them."""
        was = self.was
        end = _OPEN if isinstance(was, events.Camp) else was.end
        if self.arrived_at is None or arrives:
            return was.at, end
        was_put_in = other.stated is not None and self.holds_after is not None and number > self.holds_after
        if was.at <= other.at < end and (was_put_in or other.order < self.holds_before):
            return was.at, end
        return self.arrived_at, self.arrived_at


class EnclosingSpans(NamedTuple):
    """What the spans around an entry mean for its time.

    `old_earliest` and `earliest` are the earliest that it could be, before and after the correction. `in_span` is the
    time that keeps its place in the innermost span that it is inside, and `in_night` in the innermost rest, sleep,
    downtime or camp.
    """

    old_earliest: int
    earliest: int
    in_span: int | None
    in_night: int | None
    in_span_is_night: bool


class SpansUnderWay:
    """The spans that an entry further on in the story may be inside."""

    def __init__(self) -> None:
        self._spans: list[RetimedSpan] = []
        self._camps: dict[int, RetimedSpan] = {}
        # Entries before this minute may be inside a span that has only now arrived.
        self.arrivals_until = -1

    def add(self, span: RetimedSpan) -> None:
        if isinstance(span.was, events.Camp):
            self._camps[span.number] = span
            return
        self._spans.append(span)
        if isinstance(span.was, events.Rest):
            self._camps.pop(span.was.camp or 0, None)
        if span.holds_before or span.holds_after:
            self.arrivals_until = max(self.arrivals_until, span.was.end)

    def pass_all(self, minute: int) -> None:
        """Forgets the spans so far, at a minute that every character has reached."""
        if self._spans and minute >= self.arrivals_until:
            self._spans.clear()

    def around(self, number: int, was: events.Event, *, arrives: bool = False) -> EnclosingSpans:
        old_earliest = earliest = -1
        in_span = in_night = None
        in_span_is_night = False
        for span in (*self._camps.values(), *self._spans):
            old_start, old_end = span.old_times(number, was, arrives=arrives)
            if old_start > was.at or not shares_anyone(span.was, was):
                continue
            if old_end <= was.at:
                took_time = old_end > old_start
                old_earliest, earliest = max(old_earliest, old_end if took_time else 0), max(earliest, span.end)
                continue
            old_earliest, earliest = max(old_earliest, old_start), max(earliest, span.start)
            same_place = span.start + was.at - old_start
            in_night = same_place if isinstance(span.was, _NIGHTS) else in_night
            if not isinstance(span.was, events.Camp):
                in_span, in_span_is_night = same_place, isinstance(span.was, _NIGHTS)
        return EnclosingSpans(old_earliest, earliest, in_span, in_night, in_span_is_night)
