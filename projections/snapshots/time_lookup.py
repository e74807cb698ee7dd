"""From a typed time or reference to the entries and positions that it stands for."""

import re
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from ledger import events
from ledger.clock import DAY, minutes_ago, parse_time
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.game_order import CLOSING, Position, as_recorded
from ledger.name_matching import shortened
from ledger.number_parsing import entry_number, is_in_words
from ledger.timeline import Timeline, position_of
from projections.campaign_info import CampaignInfo
from projections.engine.fold import Fold

if TYPE_CHECKING:
    from ledger.calendars.calendar import Calendar
    from projections.episodes import Episode
    from projections.snapshots.outline import Outline


Reference = str | int
"""An entry's number, a range such as `5..9`, or words that name a session, scene, fight, rest or day."""


class Anchor(NamedTuple):
    """The place right before an entry, or right after it."""

    entry: int
    is_before: bool


class TimeLookup(ABC):
    """The part of `History` that reads times and references. The abstract members are all that it needs of it."""

    timeline: Timeline
    # One command asks for the same reference several times.
    _named: "tuple[tuple[Reference, int], Episode] | None" = None

    @property
    @abstractmethod
    def outline(self) -> "Outline": ...

    @property
    @abstractmethod
    def calendar(self) -> "Calendar | None": ...

    @property
    @abstractmethod
    def latest(self) -> Fold: ...

    @abstractmethod
    def corrected(self, number: int) -> CorrectedEntry: ...

    @abstractmethod
    def _names_and_calendar(self) -> CampaignInfo: ...

    def time(self, typed: str | int) -> int:
        return self.reach(typed)[1][0]

    def reach(self, typed: str | int) -> tuple[Position, Position]:
        """The positions just before and just after a time, or a reference that is given in place of one."""
        if self.stands_for_time(typed):
            return self.limits(typed)
        minute = self.by_the_clock(typed, self.latest.state.now)
        return (minute - 1, CLOSING), (minute, CLOSING)

    def by_the_clock(self, typed: str | int, now: int, *, ahead: bool = False) -> int:
        """The minute of a time that stands for no reference."""
        try:
            return parse_time(typed, now, self.calendar, ahead=ahead, relative=True)
        except BadInput as error:
            if error.code != "bad_time" or re.search(r"\d", str(typed)):
                raise
            raise BadInput(
                "bad_time",
                '"{typed}" is not a time, and no scene, fight or rest is called that. Write a time like "day 3 14:05"'
                ' or "yesterday 19:00", a rest like "last night", or words from a title or from the source of a hit.',
                typed=shortened(typed),
            ) from None

    def stands_for_time(self, typed: str | int) -> bool:
        """Whether it is a reference. A bare 14 is none: it may be meant as an hour."""
        if isinstance(typed, int) or re.search(r"(?i)\d:\d|^\s*(now|сейчас)\s*$", typed):
            return False
        if minutes_ago(typed) is not None:
            return False
        if is_in_words(typed):
            try:
                self.period(typed)
            except BadInput as error:
                # It is then refused as a time.
                return error.code != "no_such_scene"
        return is_in_words(typed) or typed.startswith(("#", "№"))

    def episode(self, reference: Reference) -> "Episode":
        """What a reference names. Raises BadInput unless that is one thing, with at least one entry."""
        episode = self.period(reference)
        if not episode.first:
            raise BadInput("empty_day", "Nothing is recorded on day {day}.", day=episode.start // DAY + 1)
        return episode

    def period(self, reference: Reference) -> "Episode":
        """Like `episode`, but it may be a day on which nothing is recorded."""
        from projections.snapshots.outline import episode_of

        if not is_in_words(reference):
            # A save, or a group that lags, may be earlier in the game than entries with lower numbers.
            items = list(map(self.corrected, self.numbers_in(reference)))
            facts = [item[:2] for item in items if not item.undone and not isinstance(item.event, events.Correction)]
            ends = facts or [item[:2] for item in items]
            episode = episode_of("entries", [min(ends, key=position_of), max(ends, key=position_of)])
            episode.sources, episode.who = [], []
            return episode
        key = reference, self.timeline.last
        if self._named is None or self._named[0] != key:
            from projections.snapshots.references import episode_named

            try:
                self._named = key, episode_named(self.outline, str(reference), self.period)
            except BadInput as error:
                if error.code == "several_scenes":
                    error.data["info"] = self._names_and_calendar()
                raise
        return self._named[1]

    def numbers_in(self, reference: Reference) -> range:
        """Those of a range such as `5..9`, written either way round; or the one that is given."""
        ends = [self.corrected(entry_number(each)).number for each in str(reference).split("..", 1)]
        return range(min(ends), max(ends) + 1)

    def around(self, reference: Reference) -> tuple[Position, Position]:
        """The positions just before a reference's first entry, and just after its last."""
        from projections.episodes import just_before
        from projections.snapshots.outline import just_after

        episode = self.period(reference)
        if episode.edge or not episode.first:
            return episode.after, episode.until
        if self.outline.extent_of(episode).filed:
            inside = [event for _, event in self.outline.facts_in(episode)]
            latest = max(each.end for each in inside), max(each.order for each in inside) + CLOSING
            return episode.after, latest
        return just_before(self.corrected(episode.first).event), just_after(self.corrected(episode.last).event)

    def limits(self, reference: Reference) -> tuple[Position, Position]:
        """Like `around`, but a day goes by the clock: from midnight to midnight, or up to now."""
        episode = self.period(reference)
        if episode.kind != "day" or episode.edge:
            return self.around(reference)
        if episode.start > (now := self.outline.now):
            raise BadInput(
                "day_to_come",
                'Day {day} has not begun. Give the hour too, like "day {day} 08:00".',
                day=episode.start // DAY + 1,
            )
        return episode.after, min(episode.until, (now, CLOSING))

    def anchor(self, reference: Reference) -> Anchor | None:
        """Where an entry goes that is placed at this reference, as at a time.

        `start of` a thing is before its first entry, and anything else is after its last. A day begins and ends by the
        clock, so unless one of its entries does so in that very minute it has no anchor, and `time` gives the minute.
        """
        episode = self.period(reference)
        anchor = Anchor(episode.first, True) if episode.edge == "start" else Anchor(episode.last, False)
        if episode.kind != "day":
            return anchor
        if not anchor.entry:
            return None
        event = self.corrected(anchor.entry).event
        return anchor if (event.at if anchor.is_before else event.end) == self.time(reference) else None

    def last_recorded(self, reference: Reference) -> int:
        """The entry after which the ledger held all of it, but for what was put into it in hindsight."""
        if not is_in_words(reference):
            return entry_number(reference)
        episode = self.episode(reference)
        if episode.edge:
            return max(episode.first - (episode.edge == "start"), 1)
        facts = self.outline.facts_in(episode)
        in_turn = (n for n, event in facts if event.order == as_recorded(n) or getattr(event, "camp", None))
        last = max(in_turn, default=0) or max(n for n, _ in facts)
        # Hit dice count if they were spent before play went on.
        later = self.timeline.in_order(episode.until, topics=events.topics_of(events.Span, events.Damage))
        dice = [n for n, _ in self.outline.hit_dice_of(episode.entries)]
        resumed = next((item.number for item in later if item.number > last), self.timeline.last + 1) if dice else 0
        return max([last, *(n for n in dice if n < resumed)])
