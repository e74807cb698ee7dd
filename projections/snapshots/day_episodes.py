"""Whole game days as episodes, and their names: `day 2`, `the second day`, `yesterday`, `3 days ago`."""

from itertools import dropwhile

from ledger import events, limits
from ledger.clock import DAY, LAST_MINUTE, day_number, days_from_today
from ledger.errors import BadInput
from ledger.game_order import CLOSING, OPENING
from projections.episodes import Episode, just_before
from projections.snapshots.outline import Outline
from projections.word_forms import is_among, ordinal

_DAY = ("day", "d", "день", "дня", "дню", "днем", "дне", "д")
_ADJECTIVES = {"сегодняшний": 0, "вчерашний": -1, "позавчерашний": -2, "today's": 0, "yesterday's": -1}
_LONGEST_NAME = 30
_SETTING_UP = (events.New, events.Sheet, events.Ability, events.Stock)


def day_in(words: list[str], outline: Outline) -> tuple[int | None, list[str]]:
    """The number of the day that some of the words name, and the other words."""
    for count in (3, 2, 1):
        for at in range(len(words) - count + 1):
            if (day := _day_called(words[at : at + count], outline)) is not None:
                return day, words[:at] + words[at + count :]
    return None, words


def _day_called(words: list[str], outline: Outline) -> int | None:
    text = " ".join(words)
    if len(text) > _LONGEST_NAME:
        return None
    offset = days_from_today(text)
    if offset is None and len(words) == 1:
        offset = next((days for word, days in _ADJECTIVES.items() if is_among(text, [word])), None)
    if offset is not None:
        return outline.now // DAY + 1 + offset
    if len(words) == 2 and words[0] in _DAY:
        return int(words[1]) if words[1].isdecimal() else ordinal(words[1])
    if len(words) == 2 and words[1] in _DAY:
        return ordinal(words[0])
    return day_number(text)


def day_episode(outline: Outline, day: int) -> Episode:
    """The entries that begin on that day. If there are none, its `first` and `last` are 0.

    Setting the campaign up is no part of its first day, and hit dice belong to the day on which their rest began.
    """
    beginning = outline.timeline.corrected(1)
    assert beginning is not None
    began = beginning.event.at
    start, end = max((day - 1) * DAY, began), day * DAY - 1
    if start > LAST_MINUTE:
        raise BadInput("day_out_of_range", "No campaign goes past day {last}.", last=limits.LAST_DAY)
    if end < began:
        raise BadInput(
            "day_before_start", "That is before the campaign starts, on day {first}.", first=began // DAY + 1
        )
    episode = Episode("day", 0, 0, start, end, (start, OPENING), (end, CLOSING))
    facts = [fact for fact in outline.visible(episode.after, episode.until) if not isinstance(fact[1], events.Spend)]
    if start == began:
        facts = list(dropwhile(lambda fact: isinstance(fact[1], _SETTING_UP), facts))
        episode.after = min(just_before(facts[0][1]), (start, CLOSING)) if facts else (start, CLOSING)
    if facts:
        episode.first, episode.last = facts[0][0], outline.last_to_end(facts)[0]
        episode.entries = [number for number, _ in facts]
    return episode
