"""What a reference names: an entry by its number, or a session, scene or fight in the table's own words."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import chain, islice

from ledger import events
from ledger.errors import BadInput
from ledger.order import BEGINNING, END, Position
from ledger.text import bounded, caseless, shortened
from projections.episodes import Episode, GameSession
from projections.snapshots.outline import Outline
from projections.words import LAST, is_among, may_fit, starts_one_of, telling_words

Fits = Callable[[str, Iterable[str]], bool]

SESSION = ("session", "сессия")
_THIS = ("this", "current", "эта", "эту", "этой", "текущий")
_FIRST = ("first", "первый")
_FIGHT = ("fight", "battle", "бой", "боя", "бою", "боем", "битва", "драка", "схватка")
_SCENE = ("scene", "сцена")
_TEXTS = {"source": events.topics_of(events.Damage), "title": events.topics_of(events.Scene)}
_MOST_CANDIDATES = 10
_LONGEST_EVENING = timedelta(hours=18)


def episode_named(outline: Outline, typed: str) -> Episode:
    """Every word must fit. One that is a title's own word wins over one that only starts a word."""
    found = _Search(outline, bounded(typed)).candidates()
    if len(found) == 1:
        return found[0]
    if not found:
        raise BadInput(
            "no_such_scene",
            'Nothing is called "{typed}". Give an entry\'s number, or words from a title or from the source of a hit.',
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


class _Search:
    def __init__(self, outline: Outline, typed: str) -> None:
        self._outline, self._typed = outline, caseless(typed)
        # `wolves #12` is the one of them that starts with that entry.
        numbered = re.fullmatch(r"(.*\S)\s+[#№](\d{1,9})", typed.strip())
        self._words = telling_words(numbered[1] if numbered else typed)
        self._first = int(numbered[2]) if numbered else None
        if self._first and len(self._words) == 1 and is_among(self._words[0], SESSION):
            self._words, self._first = [*self._words, str(self._first)], None

    def candidates(self) -> list[Episode]:
        """The latest first, and only enough to tell that there are too many."""
        words = self._words
        session, others = self._session_in(words)
        if session and not others:
            return [self._outline.session_episode(session)]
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
        return sessions[-1] if is_among(word, _THIS) else None

    def _is_tonight(self, session: GameSession) -> bool:
        """At the table, the last session is the one before. During the week, it is the latest."""
        entry = self._outline.timeline.entries.get(session.entry or 1)
        return entry is not None and entry.recorded > (datetime.now(UTC) - _LONGEST_EVENING).isoformat()

    def _fitting(
        self, words: list[str], within: GameSession | None, most: int | None = _MOST_CANDIDATES + 1
    ) -> list[Episode]:
        bounds = (within.after, within.until) if within else (BEGINNING, END)
        for fits in (is_among, starts_one_of):
            near = self._near(words, fits, *bounds)
            inside = filter(None, (_part_that_fits(episode, words, fits) for episode in near))
            titled = [
                self._outline.session_episode(session)
                for session in ([] if within else self._outline.sessions()[::-1])
                if session.title and all(fits(word, [*telling_words(session.title), *SESSION]) for word in words)
            ]
            wanted = (each for each in chain(titled, inside) if self._first in (None, each.first))
            if found := list(islice(wanted, most and most + len(titled))):
                return sorted(found, key=lambda episode: episode.after, reverse=True)
        return []

    def _near(self, words: list[str], fits: Fits, after: Position, until: Position) -> Iterator[Episode]:
        """Only the entries around the rarest word are read, however long the campaign is."""
        holding = [
            {
                number
                for text, numbers in self._texts
                if may_fit(word, text) and fits(word, telling_words(text))
                for number in numbers
            }
            for word in words
            if not is_among(word, _FIGHT + _SCENE)
        ]
        if not holding:
            return self._outline.backwards(after, until)
        timeline = self._outline.timeline
        numbers = min(holding, key=len)
        positions = {*timeline.rows.positions_of(numbers), *(p for n, p in self._as_known.items() if n in numbers)}
        return self._outline.around(sorted((each for each in positions if after < each <= until), reverse=True))

    @cached_property
    def _texts(self) -> list[tuple[str, list[int]]]:
        """Each title and source, made caseless, with the entries that have it. Secret ones are weeded out later."""
        timeline = self._outline.timeline
        texts = [each for field, topics in _TEXTS.items() for each in timeline.rows.texts(field, topics)]
        for number, event, _ in filter(None, map(timeline.corrected, self._as_known)):
            texts += [(getattr(event, field), [number]) for field, topics in _TEXTS.items() if event.topic in topics]
        return [(caseless(text), numbers) for text, numbers in texts]

    @cached_property
    def _as_known(self) -> dict[int, Position]:
        """The index has today's entries. These read differently as the ledger stood."""
        timeline = self._outline.timeline
        if timeline.last == timeline.entries.head:
            return {}
        topics = [*chain.from_iterable(_TEXTS.values())]
        return {item.number: item.event.position for item in timeline.in_order(topics=topics)}


def _part_that_fits(episode: Episode, words: list[str], fits: Fits) -> Episode | None:
    """A scene and the fights inside it are one candidate: the fight if the words fit nothing else of it."""

    def fit(texts: Iterable[str], kinds: tuple[str, ...]) -> bool:
        own = [word for text in texts for word in telling_words(text)]
        return all(fits(word, own) or is_among(word, kinds) for word in words)

    if episode.kind == "fight":
        return episode if fit(episode.sources, _FIGHT) else None
    if fit([episode.title], _SCENE):
        return episode
    fights = [fight for fight in episode.fights if fit(fight.sources, _FIGHT)]
    if len(fights) == 1:
        return fights[0]
    return episode if fit([episode.title, *episode.sources], _SCENE + _FIGHT * bool(episode.fights)) else None
