"""Reads the presets, exports and settings of Simple Calendar, a module for Foundry VTT."""

from pathlib import Path
from typing import Literal

import msgspec

from ledger.calendars.calendar import Calendar, Date
from ledger.calendars.reader_helpers import (
    Few,
    LeapRule,
    ListedMonth,
    Name,
    PartialExport,
    Time,
    calendar_of,
    first_day,
    tidy,
)
from ledger.errors import BadInput


class _Month(PartialExport, frozen=True):
    name: Name
    number_of_days: int
    number_of_leap_year_days: int | None = None
    numeric_representation_offset: int | None = None
    intercalary: bool = False


class _LeapYear(PartialExport, frozen=True):
    rule: Literal["none", "gregorian", "custom"] = "none"
    custom_mod: int | None = None
    starting_year: int | None = None


class _CurrentDate(PartialExport, frozen=True):
    year: int
    month: int
    day: int


class _Year(PartialExport, frozen=True):
    numeric_representation: int = 1
    prefix: Name = ""
    postfix: Name = ""


class _Definition(PartialExport, frozen=True):
    months: Few[_Month]
    name: Name = ""
    leap_year: _LeapYear = _LeapYear()
    current_date: _CurrentDate | None = None
    year: _Year = _Year()
    time: Time = Time()


def read_simple_calendar(listed: object, chosen_name: str, path: Path) -> Calendar:
    definition = _choose(msgspec.convert(listed, list[_Definition], strict=False), chosen_name, path)
    months = [
        ListedMonth(
            month.name,
            month.number_of_days,
            month.number_of_leap_year_days,
            month.intercalary,
            1 + (month.numeric_representation_offset or 0),
        )
        for month in definition.months
    ]
    rule, year, now = definition.leap_year, definition.year, definition.current_date
    years = (max(rule.custom_mod or 0, 0) or "none") if rule.rule == "custom" else rule.rule
    leap = LeapRule(years, rule.starting_year or 0)
    start = Date(now.year, now.month, now.day) if now else first_day(year.numeric_representation, months, leap)
    return calendar_of(path, definition.name, months, start, leap, [year.prefix, year.postfix], definition.time)


def _choose(definitions: list[_Definition], name: str, path: Path) -> _Definition:
    chosen = [each for each in definitions if not name or each.name.casefold() == name.casefold()]
    if len(chosen) != 1:
        raise BadInput(
            "calendar_which",
            'Choose one calendar from the file, as in "{path}#{first}". It has: {names}.',
            path=str(path),
            first=tidy(definitions[0].name),
            names=", ".join(tidy(each.name) for each in definitions[:20]),
        )
    return chosen[0]
