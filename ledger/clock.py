"""Game time. A moment is a count of minutes since day 1 00:00."""

import re
from functools import lru_cache
from typing import Protocol

from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened

HOUR = 60
DAY = 24 * HOUR
DEFAULT_START = 8 * HOUR
LAST_MINUTE = limits.LAST_DAY * DAY - 1
LONGEST_MINUTES = limits.DURATION_DAYS * DAY

_LONGEST_TEXT = 100
_UNITS = {
    DAY: "d day days д дн день дня дней сут сутки суток",
    HOUR: "h hr hrs hour hours ч час часа часов",
    1: "m min mins minute minutes м мин минута минуты минут минуту",
}
_MINUTES_IN = {word: minutes for minutes, words in _UNITS.items() for word in words.split()}
_DURATION_PART = r"(\d+(?:[.,]\d+)?)\s*([^\W\d]+)\.?\s*"
_TIME_OF_DAY = r"(?<![\d:])(\d{1,2}):(\d\d)(?::00)?\s*([ap]m)?$"
_DAY = r"(?:day|d|день|д)\.?\s*(\d+)"
_NEAR_DAYS = {
    -2: "day before yesterday, the day before yesterday, позавчера",
    -1: "yesterday, вчера",
    0: "today, сегодня",
    1: "tomorrow, завтра",
}
_COUNTS = (
    "a an one один одну одни",
    "two два две двое",
    "three три трое",
    "four четыре четверо",
    "five пять",
    "six шесть",
    "seven семь",
    "eight восемь",
    "nine девять",
    "ten десять",
)
_WEEK_WORDS = ("week", "weeks", "неделю", "недели", "недель")


class Dates(Protocol):
    """What a time needs of a calendar."""

    def day_of(self, typed: str, today: int, /) -> int: ...


def time_text(minute: int) -> str:
    return f"day {minute // DAY + 1} {clock_text(minute)}"


def clock_text(minute: int) -> str:
    return f"{minute % DAY // HOUR:02}:{minute % HOUR:02}"


def duration_text(minutes: int) -> str:
    parts = ((minutes // DAY, "d"), (minutes % DAY // HOUR, "h"), (minutes % HOUR, "m"))
    return "".join(f"{count}{unit}" for count, unit in parts if count) or "0m"


@lru_cache(maxsize=256)
def parse_duration(typed: str | int, least: int = 1) -> int:
    """Minutes in `90m`, `1h30m`, `1.5h`, `3d` or `8ч`. An int is already minutes."""
    minutes: float
    if isinstance(typed, int):
        minutes = typed
    else:
        text = caseless(typed)
        whole = len(text) <= _LONGEST_TEXT and re.fullmatch(f"(?:{_DURATION_PART})+", text)
        parts = re.findall(_DURATION_PART, text) if whole else []
        if not parts or any(unit not in _MINUTES_IN for _, unit in parts):
            raise BadInput(
                "bad_duration",
                '"{typed}" is not a duration. Write it like 90m, 1h30m or 3d.',
                typed=shortened(typed),
            )
        minutes = round(sum(float(count.replace(",", ".")) * _MINUTES_IN[unit] for count, unit in parts), 6)
    if not least <= minutes <= LONGEST_MINUTES or minutes % 1:
        raise BadInput(
            "duration_out_of_range",
            '"{typed}" cannot be used. Give whole minutes, from {least}m to {days}d.',
            typed=shortened(typed),
            least=least,
            days=limits.DURATION_DAYS,
        )
    return int(minutes)


def split_time(typed: str) -> tuple[str, int | None]:
    """The date as text, and the minute of the day if one is given."""
    text = caseless(typed)
    if len(text) > _LONGEST_TEXT:
        raise _bad_time(typed)
    found = re.search(_TIME_OF_DAY, text)
    if not found:
        return text, None
    hour, minute = int(found[1]), int(found[2])
    if hour > (12 if found[3] else 23) or minute > 59:
        raise _bad_time(typed)
    if found[3]:
        hour = hour % 12 + (12 if found[3] == "pm" else 0)
    return text[: found.start()].rstrip(", "), hour * HOUR + minute


def day_number(date_text: str) -> int | None:
    found = re.fullmatch(_DAY, date_text)
    return int(found[1]) if found else None


def in_digits(word: str) -> str:
    """`2` for `two` or `две`, up to ten. Any other word stays as it is."""
    return next((str(number) for number, words in enumerate(_COUNTS, 1) if word in words.split()), word)


def minutes_ago(text: str) -> int | None:
    """How far back `2 days ago`, `an hour ago` or `90 минут назад` is. None for any other text."""
    found = len(text) <= _LONGEST_TEXT and re.fullmatch(r"(.+?)\s+(?:ago|(?:тому )?назад)", caseless(text))
    if not found:
        return None
    *count, unit = found[1].split()
    number = " ".join(map(in_digits, count)) or "1" * unit.isalpha()
    is_weeks = unit in _WEEK_WORDS
    try:
        return parse_duration(f"{number} {'d' if is_weeks else unit}", least=0) * (7 if is_weeks else 1)
    except BadInput as error:
        if error.code == "bad_duration":
            return None
        raise


def days_from_today(date_text: str) -> int | None:
    """-1 for `yesterday`, -3 for `3 days ago`. None for text that does not count whole days from today."""
    for days, names in _NEAR_DAYS.items():
        if date_text in names.split(", "):
            return days
    minutes = minutes_ago(date_text)
    return None if minutes is None or minutes % DAY else -minutes // DAY


def parse_time(
    typed: str | int, now: int, calendar: Dates | None = None, *, ahead: bool = False, relative: bool = False
) -> int:
    """Reads a typed time as a game minute.

    A bare `14:05` is the latest such time not after `now`; with `ahead`, the next one.

    With `relative`, it may also count from `now`, as `yesterday 19:00` and `2 days ago` do.
    """
    if isinstance(typed, int):
        minute = typed
    elif relative and (counted := _counted_from(now, typed)) is not None:
        minute = counted
    else:
        minute = _moment(typed, now, calendar, ahead)
    if not 0 <= minute <= LAST_MINUTE:
        raise BadInput(
            "time_out_of_range",
            '"{typed}" is outside the campaign. Give a time from day 1 to day {last}.',
            typed=shortened(typed),
            last=limits.LAST_DAY,
        )
    return minute


def _counted_from(now: int, typed: str) -> int | None:
    date, of_day = split_time(typed)
    if of_day is None:
        minutes = minutes_ago(date)
        return None if minutes is None else now - minutes
    days = days_from_today(date.removesuffix(" at").removesuffix(" в"))
    return None if days is None else (now // DAY + days) * DAY + of_day


def _moment(typed: str, now: int, calendar: Dates | None, ahead: bool) -> int:
    date, of_day = split_time(typed)
    if of_day is None:
        if date in ("now", "сейчас"):
            return now
        raise _bad_time(typed)
    if not date:
        return now + (of_day - now - 1) % DAY + 1 if ahead else now - (now - of_day) % DAY
    day = day_number(date)
    if day is None:
        if calendar is None:
            raise _bad_time(typed)
        day = calendar.day_of(date, now // DAY + 1)
    return (day - 1) * DAY + of_day


def _bad_time(typed: str) -> BadInput:
    return BadInput(
        "bad_time",
        '"{typed}" is not a time. Write it like "day 3 14:05", 14:05 or now.',
        typed=shortened(typed),
    )
