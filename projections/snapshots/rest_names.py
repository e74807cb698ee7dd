"""Finding rests by what the table calls them: `last night`, `the second short rest`, `day 2 night`."""

import re
from collections.abc import Iterable
from itertools import islice

from ledger import events
from ledger.clock import DAY, HOUR, in_digits
from ledger.game_order import CLOSING, OPENING, Position
from projections.episodes import DOWNTIME, Episode
from projections.snapshots.day_episodes import day_in
from projections.snapshots.outline import Outline
from projections.snapshots.rest_episodes import Group, Resting, Rests, is_open, kind_of
from projections.word_forms import LAST, THIS, is_among, ordinal, significant_words

_NOUNS = {
    "night": ("night", "tonight", "ночь", "ночевка", "ночевок", "ночлег"),
    "camp": ("camp", "лагерь"),
    DOWNTIME: ("downtime", "простой"),
    "rest": ("rest", "отдых", "привал"),
}
# The names that need no rule set to be understood.
_USUAL_KINDS = {"short": ("short", "короткий"), "long": ("long", "долгий", "длинный")}
_BEFORE_LAST = ("позапрошлый", "предпоследний")
# A night that begins in the small hours belongs to the evening before.
_MORNING = 6 * HOUR


class RestName:
    """Some words, read as the name of a rest. They are one only if `is_understood`."""

    def __init__(self, outline: Outline, words: list[str]) -> None:
        self._outline, self._rests = outline, Rests(outline)
        self._day, words = day_in(words, outline)
        self._is_current = "tonight" in words or any(is_among(word, THIS) for word in words)
        self._index, words = _index_in([word for word in words if not is_among(word, THIS)])
        self._noun = next((noun for noun in _NOUNS if any(is_among(word, _NOUNS[noun]) for word in words)), "")
        others = [word for word in words if not is_among(word, (*_NOUNS.get(self._noun, ()), *_NOUNS["rest"]))]
        # A house rule may call a kind of rest `camp` or `forced night`.
        self._kinds = self._kinds_called([word for word in words if not is_among(word, _NOUNS["rest"])])
        if self._kinds and self._noun and (others or self._noun != "night"):
            self._noun = "rest"
        else:
            self._kinds = self._kinds_called(others)
        self.is_understood = bool(self._kinds if others else self._noun)
        self._is_narrowed = self._index is not None or self._day is not None or self._is_current

    @property
    def is_explicit(self) -> bool:
        """Whether it can only mean a rest, as `last night` does. `night` or `long` may be a word of a foe's name."""
        return self.is_understood and (self._is_narrowed or bool(self._noun and self._kinds))

    @property
    def has_noun(self) -> bool:
        return bool(self._noun)

    def episodes(self, after: Position, until: Position, most: int | None) -> list[Episode]:
        """The rests that it fits within these bounds, the latest first."""
        if self._day is None:
            return self._between(after, until, most)
        for offset in (_MORNING, 0) if self._noun in ("night", "camp") else (0,):
            start = (self._day - 1) * DAY + offset
            if found := self._between(max(after, (start, OPENING)), min(until, (start + DAY - 1, CLOSING)), most):
                return found
        return []

    def _between(self, after: Position, until: Position, most: int | None) -> list[Episode]:
        groups = self._rests.groups(after, until, self._fits)
        return [self._rests.episode(group) for group in islice(self._chosen(groups), most)]

    def _chosen(self, groups: Iterable[Group]) -> Iterable[Group]:
        if self._is_current:
            now = self._outline.now
            return [each for each in islice(groups, 1) if is_open(each) or any(rest.end >= now for _, rest in each)]
        if self._index is None:
            return groups
        if self._index >= 0:
            return list(groups)[::-1][self._index : self._index + 1]
        # To those who are in camp, last night is the one before.
        over = (group for group in groups if self._noun == "camp" or not is_open(group))
        return islice(over, -self._index - 1, -self._index)

    def _fits(self, rest: Resting) -> bool:
        if self._kinds and kind_of(rest) not in self._kinds:
            return False
        if self._noun == "night":
            return self._rests.is_night(rest)
        if self._noun == "camp":
            return isinstance(rest, events.Camp) or (isinstance(rest, events.Rest) and rest.camp is not None)
        return isinstance(rest, events.Downtime) == (self._noun == DOWNTIME)

    def _kinds_called(self, words: list[str]) -> set[str]:
        """The kinds that have a name or an alias with all these words."""
        if not words:
            return set()
        spellings = [*_USUAL_KINDS.items(), *((kind.name, (kind.name, *kind.aliases)) for kind in self._rests.kinds)]
        return {
            name
            for name, texts in spellings
            if any(all(is_among(word, significant_words(text)) for word in words) for text in texts)
        }


def _index_in(words: list[str]) -> tuple[int | None, list[str]]:
    """Which of several rests is meant, as a list's index, and the other words."""
    if words[-2:] == ["before", "last"]:
        return -2, words[:-2]
    if words[-1:] in (["ago"], ["назад"]) and re.fullmatch(r"[1-9]\d{0,8}", count := in_digits(words[0])):
        return -int(count), words[1:-1]
    for at, word in enumerate(words):
        others = words[:at] + words[at + 1 :]
        if is_among(word, LAST):
            return -1, others
        if is_among(word, _BEFORE_LAST):
            return -2, others
        if number := ordinal(word):
            return number - 1, others
    return None, words
