"""What a reference names: an entry by its number, or a session, scene, fight, rest or day in words."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, islice

from msgspec.structs import replace

from ledger import events
from ledger.clock import DAY
from ledger.errors import BadInput
from ledger.game_order import BEGINNING, CLOSING, END, Position
from ledger.name_matching import bounded, caseless, shortened
from projections.episodes import Episode, GameSession, just_before
from projections.snapshots.day_episodes import day_episode, day_in
from projections.snapshots.outline import Outline, just_after
from projections.snapshots.rest_names import RestName
from projections.word_forms import LAST, THIS, is_among, may_fit, significant_words, starts_one_of

Fits = Callable[[str, Iterable[str]], bool]

SESSION = ("session", "сессия")
_FIRST = ("first", "первый")
_FIGHT = ("fight", "battle", "бой", "боя", "бою", "боем", "битва", "драка", "схватка")
_SCENE = ("scene", "сцена")
_EDGE = (
    r"(?is)\s*(?:(?:at |the |в |к )*)"
    r"(?:(?P<start>(?:start|beginning) of|начал[оаеу])|end of|кон(?:ец|ц[аеу]))\s+(?P<whole>\S.*)"
)
_TEXTS = {"source": events.topics_of(events.Damage), "title": events.topics_of(events.Scene)}
_MOST_CANDIDATES = 10
_LONGEST_EVENING = timedelta(hours=18)


def episode_named(outline: Outline, typed: str, resolve: Callable[[str], Episode]) -> Episode:
    """The episode that some words name.

    Every word must fit. One that is a title's own word wins over one that only starts a word.
    `resolve` finds the whole of which a start or an end is named.
    """
    search = _Search(outline, bounded(typed))
    edge = re.fullmatch(_EDGE, typed)
    if edge and not re.fullmatch(_EDGE, edge["whole"]) and not search.titled():
        try:
            return _edge_of(outline, resolve(edge["whole"].strip()), is_start=bool(edge["start"]))
        except BadInput as error:
            # All the words together may still fit a session's title or a foe.
            if error.code != "no_such_scene":
                raise
    found = search.candidates()
    if len(found) == 1:
        return found[0]
    if not found:
        raise BadInput(
            "no_such_scene",
            'Nothing is called "{typed}". Give an entry\'s number, words from a title or from the source of a hit,'
            ' or a rest that has been taken, such as "last night" or "second short rest".',
            typed=shortened(typed),
        )
    listed = [outline.dated(each) for each in found[:_MOST_CANDIDATES]]
    raise BadInput(
        "several_scenes",
        '"{typed}" fits more than one. Add a word, first, last or a session, or its first entry: "{typed} #{entry}".',
        typed=shortened(typed),
        entry=listed[0].first,
        episodes=listed[::-1],
        has_more=len(found) > _MOST_CANDIDATES,
    )


def _edge_of(outline: Outline, whole: Episode, *, is_start: bool) -> Episode:
    """The moment at which it starts or ends. A day does so by the clock, and anything else with its entries."""
    number = whole.first if is_start else whole.last
    if whole.kind == "day":
        moment = whole.after if is_start else whole.until
    else:
        item = outline.timeline.corrected(number)
        assert item is not None
        moment = just_before(item.event) if is_start else just_after(item.event)
    point = replace(whole, first=number, last=number, start=moment[0], end=moment[0], after=moment, until=moment)
    point.edge = "start" if is_start else "end"
    return point


class _Search:
    def __init__(self, outline: Outline, typed: str) -> None:
        self._outline, self._typed = outline, caseless(typed)
        # `wolves #12` is the one of them that starts with that entry.
        numbered = re.fullmatch(r"(.*\S)\s+[#№](\d{1,9})", typed.strip())
        self._texts: dict[str, list[tuple[str, list[int]]]] = {}
        self._earlier: dict[str, dict[int, events.Event]] = {}
        self._words = significant_words(numbered[1] if numbered else typed)
        self._first = int(numbered[2]) if numbered else None
        if self._first and len(self._words) == 1 and is_among(self._words[0], SESSION):
            self._words, self._first = [*self._words, str(self._first)], None

    def candidates(self) -> list[Episode]:
        """The latest first, and only enough to tell that there are too many."""
        words = self._words
        session, others = self._session_in(words)
        if session and not others:
            return [self._outline.session_episode(session)]
        day, besides_day = day_in(words, self._outline)
        if day is not None and not besides_day:
            return self.titled() or [day_episode(self._outline, day)]
        rest = RestName(self._outline, others)
        if not rest.is_understood:
            return self._scenes(session, others)
        if rest.is_explicit:
            return self.titled() or (session and self._titled(others, session)) or self._rests(rest, session)
        if rest.has_noun:
            return self._titled(others, session) or self._rests(rest, session) or self._scenes(session, others)
        return self._scenes(session, others) or self._rests(rest, session)

    def titled(self) -> list[Episode]:
        """What wins over a rest, a day, a start or an end: scenes whose titles hold these very words.

        So does a session, but only if its title has no other words: far more would be undone by mistake.
        """
        return self._titled(self._words, None) or [
            self._outline.session_episode(session)
            for session in self._sessions_titled_so()
            if self._first in (None, session.entry)
        ]

    def _sessions_titled_so(self) -> list[GameSession]:
        def is_same(title: str) -> bool:
            return may_fit(self._words[0], caseless(title)) and significant_words(title) == self._words

        titles = self._outline.timeline.rows.texts("title", events.topics_of(events.Session))
        if not any(is_same(title) for title, _ in titles):
            return []
        return [session for session in self._outline.sessions()[::-1] if is_same(session.title)]

    def _titled(self, words: list[str], within: GameSession | None) -> list[Episode]:
        def holds_them(title: str) -> bool:
            text = caseless(title)
            return all(may_fit(word, text) and is_among(word, significant_words(text)) for word in words)

        after, until = _bounds_of(within)
        numbers = {number for text, each in self._texts_of("title") if holds_them(text) for number in each}
        scenes = (
            each
            for each in self._around(numbers, after, until, "title")
            if each.kind == "scene" and holds_them(each.title) and self._first in (None, each.first)
        )
        found = list(islice(scenes, _MOST_CANDIDATES + 1))
        return [each for each in found if caseless(each.title) == self._typed] or found

    def _rests(self, name: RestName, within: GameSession | None) -> list[Episode]:
        after, until = _bounds_of(within)
        if self._first is not None:
            if not (item := self._outline.timeline.corrected(self._first)):
                return []
            after, until = max(after, just_before(item.event)), min(until, (item.event.at + 2 * DAY, CLOSING))
        found = name.episodes(after, until, None if self._first else _MOST_CANDIDATES + 1)
        return [each for each in found if self._first in (None, each.first)]

    def _scenes(self, session: GameSession | None, others: list[str]) -> list[Episode]:
        """The sessions, scenes and fights that fit. `others` are the words that do not name the `session`."""
        words = self._words
        # A title may itself hold such words as `last` or `session`, so they are first taken as any other.
        found = self._fitting(words, None) if words else []
        if not found and session:
            found = self._fitting(others, session)
        if not found and others and (is_among(others[0], LAST) or is_among(others[0], _FIRST)):
            is_last = is_among(others[0], LAST)
            found = self._fitting(others[1:], session, most=1 if is_last else None) if others[1:] else []
            return found[:1] if is_last else found[-1:]
        return [each for each in found if caseless(each.title) == self._typed] or found

    def _session_in(self, words: list[str]) -> tuple[GameSession | None, list[str]]:
        """The session that some of the words name, and the other words."""
        for index, word in enumerate(words):
            if is_among(word, SESSION):
                for beside in (index + 1, index - 1):
                    if 0 <= beside < len(words) and (session := self._session_called(words[beside])):
                        return session, [each for at, each in enumerate(words) if at not in (index, beside)]
        return None, words

    def _session_called(self, word: str) -> GameSession | None:
        sessions = self._outline.sessions()
        if word.isdecimal() and len(word) < 10:
            return self._outline.session_numbered(int(word))
        if is_among(word, _FIRST):
            return sessions[0]
        if is_among(word, LAST):
            return sessions[-2] if len(sessions) > 1 and self._is_tonight(sessions[-1]) else sessions[-1]
        return sessions[-1] if is_among(word, THIS) else None

    def _is_tonight(self, session: GameSession) -> bool:
        """Whether this session is still being played.

        At the table, the last session is the one before. During the week, it is the latest.
        """
        entry = self._outline.timeline.entries.get(session.entry or 1)
        return entry is not None and entry.recorded > (datetime.now(UTC) - _LONGEST_EVENING).isoformat()

    def _fitting(
        self, words: list[str], within: GameSession | None, most: int | None = _MOST_CANDIDATES + 1
    ) -> list[Episode]:
        bounds = _bounds_of(within)
        for fits in (is_among, starts_one_of):
            near = self._near(words, fits, *bounds)
            inside = filter(None, (_part_that_fits(episode, words, fits) for episode in near))
            titled = [
                self._outline.session_episode(session)
                for session in ([] if within else self._outline.sessions()[::-1])
                if session.title and all(fits(word, [*significant_words(session.title), *SESSION]) for word in words)
            ]
            wanted = (each for each in chain(titled, inside) if self._first in (None, each.first))
            if found := list(islice(wanted, most and most + len(titled))):
                return sorted(found, key=lambda episode: episode.after, reverse=True)
        return []

    def _near(self, words: list[str], fits: Fits, after: Position, until: Position) -> Iterator[Episode]:
        """The episodes that may fit these words.

        Only the entries around the rarest word are read, however long the campaign is.
        """
        holding = [
            {
                number
                for text, numbers in chain.from_iterable(map(self._texts_of, _TEXTS))
                if may_fit(word, text) and fits(word, significant_words(text))
                for number in numbers
            }
            for word in words
            if not is_among(word, _FIGHT + _SCENE)
        ]
        if not holding:
            return self._outline.backwards(after, until)
        return self._around(min(holding, key=len), after, until, *_TEXTS)

    def _around(self, numbers: set[int], after: Position, until: Position, *fields: str) -> Iterator[Episode]:
        """The scenes and fights near these entries, which were found by the text in these fields."""
        earlier = (event.position for field in fields for n, event in self._as_known(field).items() if n in numbers)
        positions = {*self._outline.timeline.rows.positions_of(numbers), *earlier}
        return self._outline.around(sorted((each for each in positions if after < each <= until), reverse=True))

    def _texts_of(self, field: str) -> list[tuple[str, list[int]]]:
        """Each title or source, made caseless, with the entries that have it. Secret ones are weeded out later."""
        if field not in self._texts:
            timeline = self._outline.timeline
            texts = timeline.rows.texts(field, _TEXTS[field])
            texts += [(getattr(event, field), [number]) for number, event in self._as_known(field).items()]
            self._texts[field] = [(caseless(text), numbers) for text, numbers in texts]
        return self._texts[field]

    def _as_known(self, field: str) -> dict[int, events.Event]:
        """The index has today's entries. These, which have the field, may read differently as the ledger stood."""
        timeline = self._outline.timeline
        if field not in self._earlier:
            items = () if timeline.last == timeline.entries.head else timeline.in_order(topics=_TEXTS[field])
            self._earlier[field] = {item.number: item.event for item in items}
        return self._earlier[field]


def _bounds_of(session: GameSession | None) -> tuple[Position, Position]:
    return (session.after, session.until) if session else (BEGINNING, END)


def _part_that_fits(episode: Episode, words: list[str], fits: Fits) -> Episode | None:
    """A scene and the fights inside it are one candidate: the fight if the words fit nothing else of it."""

    def fit(texts: Iterable[str], kinds: tuple[str, ...]) -> bool:
        own = [word for text in texts for word in significant_words(text)]
        return all(fits(word, own) or is_among(word, kinds) for word in words)

    if episode.kind == "fight":
        return episode if fit(episode.sources, _FIGHT) else None
    if fit([episode.title], _SCENE):
        return episode
    fights = [fight for fight in episode.fights if fit(fight.sources, _FIGHT)]
    if len(fights) == 1:
        return fights[0]
    return episode if fit([episode.title, *episode.sources], _SCENE + _FIGHT * bool(episode.fights)) else None
