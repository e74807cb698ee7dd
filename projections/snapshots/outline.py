"""The campaign's outline: its sessions, its scenes, and the fights that are found without being named."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.game_order import BEGINNING, CLOSING, END, OPENING, Position
from ledger.timeline import Fact, Timeline
from projections.episodes import LONGEST_LULL, SCENE_BREAKS, Episode, EpisodeKind, GameSession, just_before, sources_of
from projections.real_dates import local_date
from projections.snapshots.group_scenes import by_group, set_apart
from projections.snapshots.sessions import Sessions
from projections.snapshots.split_party_scenes import Extent, Splits

_PLAY = events.topics_of(events.Span, events.Rolled, events.Camp, events.Scene)
_SPANS = events.topics_of(events.Span)
# In a split party, the span that ends last may have begun this many spans ago.
_SPANS_SIDE_BY_SIDE = 200


def just_after(event: events.Event) -> Position:
    """A span is over only at its end."""
    return (event.end, OPENING) if event.end > event.at else _with_its_corrections(event)


def _with_its_corrections(event: events.Event) -> Position:
    return event.at, event.order + CLOSING


def episode_of(kind: EpisodeKind, facts: Sequence[Fact]) -> Episode:
    (first, opening), (last, closing) = facts[0], facts[-1]
    episode = Episode(kind, first, last, opening.at, closing.end, just_before(opening), _with_its_corrections(closing))
    hits = [event for _, event in facts if isinstance(event, events.Damage)]
    episode.sources, episode.who = sources_of(hits), [*dict.fromkeys(key for hit in hits for key in hit.who)]
    return episode


class Outline:
    """Finds a timeline's sessions, scenes and fights.

    Titles and sources are read from entries as they are `shown`, so what is hidden from a reader names nothing.
    """

    def __init__(self, timeline: Timeline, shown: Callable[[CorrectedEntry], CorrectedEntry] | None = None) -> None:
        self.timeline, self._shown, self._hides_secrets = timeline, shown or (lambda item: item), shown is not None
        self._sessions: dict[Position, Sessions] = {}
        self.splits = Splits(timeline, self.visible)

    @cached_property
    def now(self) -> int:
        """The latest end of any entry. It is read from the entries, since the stored state lags behind in a run."""
        latest = islice(self._standing(self.timeline.in_order(backwards=True)), 1)
        spans = (item[:2] for item in self.timeline.in_order(backwards=True, topics=_SPANS) if not item.undone)
        return max(event.end for _, event in chain(latest, islice(spans, _SPANS_SIDE_BY_SIDE)))

    def visible(
        self,
        after: Position = BEGINNING,
        until: Position = END,
        *,
        backwards: bool = False,
        topics: Collection[str] = (),
        who: Collection[str] = (),
    ) -> Iterator[Fact]:
        """The entries that stand, without those that are secret from the reader."""
        return self._visible(self.timeline.in_order(after, until, backwards=backwards, topics=topics, who=who))

    def visible_numbered(self, numbers: Iterable[int]) -> Iterator[Fact]:
        """Like `visible`, for these entries."""
        return self._visible(filter(None, map(self.timeline.corrected, numbers)))

    def hit_dice_of(self, numbers: Iterable[int]) -> list[Fact]:
        """The hit dice that were spent at the rests among these entries."""
        children = self.visible_numbered(self.timeline.rows.children(numbers))
        return [fact for fact in children if isinstance(fact[1], events.Spend)]

    def last_to_end(self, facts: Sequence[Fact]) -> Fact:
        """Of these entries and their hit dice, the one that is over last."""
        dice = self.hit_dice_of(number for number, _ in facts)
        return max([*facts, *dice], key=lambda fact: (just_after(fact[1]), fact[1].position))

    def sessions(self, until: Position = END) -> Sessions:
        """The sessions up to `until`."""
        if until not in self._sessions:
            numbers = self.timeline.sessions(until)
            if doubtful := self._hides_secrets and set(self.timeline.rows.possible_secrets()):
                numbers = [n for n in numbers if n not in doubtful or any(self.visible_numbered([n]))]
            self._sessions[until] = Sessions(self.timeline, numbers, self._first_play)
        return self._sessions[until]

    def session_numbered(self, number: int, until: Position = END) -> GameSession:
        sessions = self.sessions(until)
        if not 1 <= number <= len(sessions):
            raise BadInput(
                "no_such_session",
                "There is no session {number}. Give one from 1 to {last}.",
                number=number,
                last=len(sessions),
            )
        return sessions[number - 1]

    def session_episode(self, session: GameSession, until: Position = END) -> Episode:
        """A session as an episode.

        Its first entry is the one that opens it, not the setting-up before. Its last is the last to end.
        """
        bounds = session.after, min(session.until, until)
        opening = self.timeline.corrected(self._opening_of(session, bounds[1]))
        assert opening is not None
        last = next(self._latest_first(*bounds), opening[:2])
        # A night goes on after the last thing that disturbs it.
        span = next(self.visible(*bounds, backwards=True, topics=_SPANS), last)
        if last[1].end < span[1].end <= bounds[1][0]:
            last = span
        episode = episode_of("session", [opening[:2], last])
        episode.title, episode.sources, episode.who = session.title, [], []
        episode.after, episode.until = bounds
        return episode

    def backwards(self, after: Position = BEGINNING, until: Position = END) -> Iterator[Episode]:
        """The scenes, and the fights that are in none, latest first."""
        for facts, end in self._unbroken(after, until):
            yield from reversed(self._episodes_in(facts, end))

    def around(self, positions: Iterable[Position]) -> Iterator[Episode]:
        """Like `backwards`, but only those near these positions, which come latest first too."""
        reached = END
        for position in positions:
            if position >= reached:
                continue
            # An entry may be filed anywhere in the time that its group was apart.
            separation = self.splits.separation_at(position)
            first, last = (separation.after, separation.until) if separation else (position, position)
            later = self.visible((last[0], last[1][:-1]) if separation and last != END else last)
            ends = (just_before(each) for _, each in later if self._is_break(each) and not self._may_lag(each))
            for facts, end in self._unbroken(BEGINNING, next(ends, END)):
                yield from reversed(self._episodes_in(facts, end))
                reached = min([position, *(event.position for _, event in facts)])
                if not separation or end <= first or (facts and facts[0][1].position <= first):
                    reached = min(reached, first)
                    break

    def extent_of(self, part: Episode | GameSession) -> Extent:
        """The entries of a part. While the party is split, they are not simply those between its two positions."""
        if isinstance(part, Episode) and part.kind not in ("session", "scene", "fight"):
            return Extent(part.after, part.until, (part.after, part.until), {}, ())
        return self.splits.extent(part.after, part.until, part.excluded if isinstance(part, Episode) else ())

    def dated(self, episode: Episode) -> Episode:
        """Fills in its session and its real date."""
        first = self.timeline.corrected(episode.first) if episode.kind in ("rest", "entries") else None
        position = self.splits.filed_at(first.number, first.event) if first else episode.after
        episode.session = self.sessions().begun_by(position)
        episode.recorded = self._date_of(episode.first)
        return episode

    def played_on(self, session: GameSession) -> str:
        return self._date_of(self._opening_of(session, session.until))

    def facts_in(self, episode: Episode) -> list[Fact]:
        """The entries that stand in it, from its first on. Hit dice are left out of a rest or a day."""
        if episode.edge:
            raise BadInput(
                "only_a_moment",
                'A start or an end is only a time, and entries are needed here. Leave out "start of" or "end of".',
            )
        if episode.entries:
            return list(self.visible_numbered(episode.entries))
        extent = self.extent_of(episode)
        inside = (fact for fact in self.timeline.facts(extent.after, extent.until) if extent.holds(*fact))
        facts = list(self.splits.in_filed_order(inside, _itself))
        return facts[next((index for index, fact in enumerate(facts) if fact[0] == episode.first), 0) :]

    def _unbroken(self, after: Position, until: Position) -> Iterator[tuple[list[Fact], Position]]:
        """Each run of facts that one scene could hold, and where it ends; the latest first."""
        run: list[Fact] = []
        for fact in self._latest_first(after, until):
            ends = self._is_break(fact[1])
            if not ends or isinstance(fact[1], events.Scene):
                run.append(fact)
            if ends:
                yield run[::-1], until
                run, until = [], just_before(fact[1])
        yield run[::-1], until

    def _latest_first(self, after: Position, until: Position) -> Iterator[Fact]:
        extent = self.splits.extent(after, until)
        facts = self._standing(self.timeline.in_order(extent.after, extent.until, backwards=True))
        inside = (fact for fact in facts if extent.holds(*fact)) if extent.filed else facts
        return iter(self.splits.in_filed_order(inside, _itself, backwards=True))

    def _is_break(self, event: events.Event) -> bool:
        """Whether it ends a scene for everyone. One group's span ends it only for that group."""
        is_mark = isinstance(event, events.Scene | events.Session)
        return event.topic in SCENE_BREAKS and (is_mark or not self._may_lag(event))

    def _may_lag(self, event: events.Event) -> bool:
        return self.splits.separation_at(event.position) is not None

    def _episodes_in(self, facts: list[Fact], end: Position) -> list[Episode]:
        """The scene that these facts open with, if they do, and the fights outside it."""
        episodes = []
        for own in by_group(facts, self.splits):
            found = _scene_or_fights(own, end)
            if own is not facts:
                for episode in (*found, *(fight for each in found for fight in each.fights)):
                    set_apart(episode, own, facts, self.splits)
            episodes += found
        return sorted(episodes, key=lambda episode: episode.after)

    def _date_of(self, number: int) -> str:
        entry = self.timeline.entries.get(number)
        return local_date(entry.recorded) if entry else ""

    def _opening_of(self, session: GameSession, until: Position) -> int:
        return session.entry or self._first_play(until) or 1

    def _first_play(self, until: Position) -> int | None:
        return next((number for number, _ in self.visible(until=until, topics=_PLAY)), None)

    def _visible(self, items: Iterable[CorrectedEntry]) -> Iterator[Fact]:
        return (fact for fact in self._standing(items) if not (self._hides_secrets and fact[1].secret))

    def _standing(self, items: Iterable[CorrectedEntry]) -> Iterator[Fact]:
        return (self._shown(i)[:2] for i in items if not i.undone and not isinstance(i.event, events.Correction))


def _itself(fact: Fact) -> Fact:
    return fact


def _scene_or_fights(facts: list[Fact], end: Position) -> list[Episode]:
    fights: list[list[Fact]] = []
    time_passed = True
    for fact in facts:
        if isinstance(event := fact[1], events.Damage):
            if time_passed or event.at - fights[-1][-1][1].at > LONGEST_LULL:
                fights.append([])
            fights[-1].append(fact)
            time_passed = False
        elif event.end > event.at:
            time_passed = True
    found = [episode_of("fight", hits) for hits in fights]
    if not facts or not isinstance(mark := facts[0][1], events.Scene):
        return found
    scene = episode_of("scene", facts)
    scene.title, scene.fights, scene.until = mark.title, found, end
    return [scene]
