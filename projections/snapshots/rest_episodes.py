"""The rests of a campaign as episodes. Those that characters take side by side are one, with their camps."""

from collections.abc import Callable, Iterator
from functools import cached_property
from heapq import merge

from ledger import events
from ledger.clock import DAY
from ledger.game_order import BEGINNING, END, Position
from ledger.timeline import Fact, position_of
from projections.engine.rules.model import OVERNIGHT_MINUTES, RestKind
from projections.episodes import DOWNTIME, Episode
from projections.snapshots.checkpoints import rules_adopted_by
from projections.snapshots.outline import Outline, episode_of, just_after

Resting = events.Rest | events.Camp | events.Downtime
Group = list[tuple[int, Resting]]
"""Rests that are taken together, in game order. A camp is among them only while it is open."""

_NIGHT = "night"
_TOPICS = events.topics_of(events.Rest, events.Camp, events.Downtime)


def kind_of(rest: Resting) -> str:
    return DOWNTIME if isinstance(rest, events.Downtime) else rest.rest


def is_open(group: Group) -> bool:
    """Whether some of them are still in camp."""
    return any(isinstance(rest, events.Camp) for _, rest in group)


class Rests:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline

    @cached_property
    def kinds(self) -> list[RestKind]:
        """The kinds of rest in every rule set that the campaign has used and the reader may see, the latest first."""
        adoptions = self._outline.visible(backwards=True, topics=events.topics_of(events.Adoption))
        sets = (rules_adopted_by(self._outline.timeline, number) for number, _ in adoptions)
        return [kind for rules in sets for kind in rules.rests.values()]

    def is_night(self, rest: Resting) -> bool:
        if isinstance(rest, events.Downtime):
            return False
        return rest.rest == "long" or self._minutes(rest) >= OVERNIGHT_MINUTES

    def groups(
        self, after: Position = BEGINNING, until: Position = END, wanted: Callable[[Resting], bool] = lambda _: True
    ) -> Iterator[Group]:
        """The wanted rests, the latest first. Nights that overlap are one group, and so are other rests of one kind.

        They must also begin within a day of each other, so one character's week in bed does not join up all the
        nights of the others. That is also why a group is complete once the day before it has been read.
        """
        waiting: list[Group] = []
        for number, rest in self._backwards(after, until):
            while waiting and waiting[0][0][1].at >= rest.at + DAY:
                yield waiting.pop(0)
            if wanted(rest):
                joined = [group for group in waiting if self._overlaps(rest, group[0][1])]
                waiting = [group for group in waiting if group not in joined]
                waiting.append(sorted([(number, rest), *(each for group in joined for each in group)], key=position_of))
        yield from waiting

    def episode(self, group: Group) -> Episode:
        """A rest as an episode, from its camp to the last of its hit dice. An open camp runs on to the latest entry."""
        camps = (rest.camp for _, rest in group if isinstance(rest, events.Rest) and rest.camp)
        facts: list[Fact] = sorted([*self._outline.visible_numbered(camps), *group], key=position_of)
        ends = [*facts, next(self._outline.visible(backwards=True))] if is_open(group) else facts
        last = self._outline.last_to_end(ends)
        episode = episode_of("rest", [facts[0], last])
        episode.until = END if is_open(group) else just_after(last[1])
        episode.entries = [number for number, _ in facts]
        episode.rests = [*dict.fromkeys(kind_of(rest) for _, rest in group)]
        episode.sources, episode.who = [], [*dict.fromkeys(key for _, rest in group for key in rest.who)]
        return episode

    def _backwards(self, after: Position, until: Position) -> Iterator[tuple[int, Resting]]:
        # The rest that ends a camp sits right after it, so it is met first.
        ended_camps = set()
        for number, rest in self._outline.visible(after, until, backwards=True, topics=_TOPICS):
            assert isinstance(rest, Resting)
            if isinstance(rest, events.Rest):
                ended_camps.add(rest.camp)
            if number not in ended_camps:
                yield number, rest

    def _overlaps(self, earlier: Resting, later: Resting) -> bool:
        if later.at >= earlier.at + self._minutes(earlier):
            return False
        return len({_NIGHT if self.is_night(rest) else kind_of(rest) for rest in (earlier, later)}) == 1

    def _minutes(self, rest: Resting) -> int:
        """Its length, or for an open camp the length that it is meant to have."""
        if not isinstance(rest, events.Camp):
            return rest.minutes
        usual = (kind.minutes for kind in self.kinds if kind.name == rest.rest)
        return rest.planned_minutes or next(usual, OVERNIGHT_MINUTES)


def scenes_and_rests(outline: Outline, after: Position = BEGINNING, until: Position = END) -> Iterator[Episode]:
    """The scenes, the fights that are in none, and the rests, latest first."""
    rests = Rests(outline)
    extent = outline.splits.extent(after, until)
    groups = (group for group in rests.groups(extent.after, extent.until) if extent.holds(*group[0]))
    both = outline.backwards(after, until), map(rests.episode, groups)
    return merge(*both, key=lambda episode: episode.after, reverse=True)
