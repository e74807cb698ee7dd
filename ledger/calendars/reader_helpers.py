"""What the readers of other tools' calendars share: names, leap rules, and what no calendar here can express."""

import re
from calendar import isleap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Literal, NamedTuple, TypeVar

import msgspec

from ledger.calendars.bundled import GREGORIAN_MONTHS, HARPTOS_MONTHS
from ledger.calendars.calendar import MAX_MONTHS, Calendar, Date
from ledger.calendars.months import MAX_NAME_LENGTH, Month, Words, words_of
from ledger.errors import BadInput
from ledger.name_matching import shortened

T = TypeVar("T")
Name = Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH)]
Few = Annotated[list[T], msgspec.Meta(max_length=MAX_MONTHS)]


class PartialExport(msgspec.Struct, frozen=True, rename="camel"):
    """The base of the structs that read a few fields out of another tool's large export."""


class Time(PartialExport, frozen=True):
    hours_in_day: int = 24
    minutes_in_hour: int = 60


class ListedMonth(NamedTuple):
    """A month as a file gives it, whose name may be empty or repeated."""

    name: str
    days: int
    leap_year_days: int | None = None
    festival: bool = False
    first_day_number: int = 1


class LeapRule(NamedTuple):
    years: Literal["none", "gregorian"] | int = "none"
    origin: int = 0

    def holds_in(self, year: int) -> bool:
        if isinstance(self.years, int):
            return (year - self.origin) % self.years == 0
        return self.years == "gregorian" and isleap(year - self.origin)


def calendar_of(
    path: Path, name: str, months: Sequence[ListedMonth], start: Date, leap: LeapRule, eras: Iterable[str], time: Time
) -> Calendar:
    if time != Time():
        raise BadInput(
            "calendar_day_length",
            "A day in {path} has {hours} hours of {minutes} minutes, but the rules of rest need 24 of 60. "
            "Change the length of the day in a copy of the file.",
            path=str(path),
            hours=time.hours_in_day,
            minutes=time.minutes_in_hour,
        )
    return Calendar(
        name=tidy(name or path.stem),
        months=_months(months),
        start=start,
        leap_years=leap.years,
        leap_origin=leap.origin,
        eras=tuple(filter(None, map(tidy, eras))),
    )


def leap_rule(pattern: str, offset: int, path: Path) -> LeapRule:
    """Reads a leap rule in the notation of Fantasy-Calendar and Calendaria.

    In that, `!` takes years out, and `+` ignores the offset.
    """
    terms = sorted(pattern.replace(" ", "").split(","))
    plain = [term.replace("+", "") for term in terms]
    origins = {0 if "+" in term else offset for term in terms}
    if len(terms) == 1 and re.fullmatch("[0-9]+", plain[0]) and (interval := int(plain[0])):
        return LeapRule(interval, origins.pop() % interval)
    if sorted(plain) == ["!100", "4", "400"] and len(origins) == 1:
        return LeapRule("gregorian", origins.pop())
    raise unsupported_leap_rule(pattern, path)


def unsupported_leap_rule(rule: str, path: Path) -> BadInput:
    return BadInput(
        "calendar_leap_rule",
        'The calendar in {path} has the leap rule "{rule}". Only every Nth year and the Gregorian rule can be kept. '
        "Simplify it in a copy of the calendar.",
        path=str(path),
        rule=shortened(tidy(rule)),
    )


def tidy(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _months(listed: Sequence[ListedMonth]) -> tuple[Month, ...]:
    if len(listed) > MAX_MONTHS:
        raise ValueError(f"a calendar has 1 to {MAX_MONTHS} months")
    bundled = {words_of(name): month for month in HARPTOS_MONTHS + GREGORIAN_MONTHS for name in month.names}
    namesakes = Counter(bundled.get(words_of(entry.name)) for entry in listed)
    months: dict[Words, Month] = {}
    for entry in listed:
        name = next(name for name in _names_for(entry) if words_of(name) and words_of(name) not in months)
        leap_year_days = entry.days if entry.leap_year_days is None else entry.leap_year_days
        month = Month(name, entry.days, leap_year_days, entry.festival, entry.first_day_number)
        known = bundled.get(words_of(name))
        if known and namesakes[known] == 1:
            month = msgspec.structs.replace(
                month,
                russian=known.russian,
                russian_genitive=known.russian_genitive,
                aliases=(known.name, *known.aliases),
            )
        months[words_of(name)] = month
    return tuple(months.values())


def _names_for(entry: ListedMonth) -> Iterator[str]:
    """Names that a typed date can tell apart.

    A repeated name gets a letter, since a number would pass for a year.
    """
    name = tidy(entry.name)
    yield name
    for length in count(1):
        for letters in product(ascii_uppercase[1:], repeat=length):
            yield f"{name} ({''.join(letters)})".strip()


def first_day(year: int, months: Sequence[ListedMonth], leap: LeapRule) -> Date:
    """The first day of the year. A year may begin with a festival that it does not always have."""
    is_leap = leap.holds_in(year)
    lengths = (each.leap_year_days if is_leap and each.leap_year_days is not None else each.days for each in months)
    return Date(year, next((index for index, days in enumerate(lengths) if days), 0), 0)
