"""Reads a calendar of Seasons & Stars, a module for Foundry VTT."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from ledger.calendars.calendar import Calendar
from ledger.calendars.reader_helpers import (
    Few,
    LeapRule,
    ListedMonth,
    Name,
    PartialExport,
    Time,
    calendar_of,
    first_day,
)


class _Translation(PartialExport, frozen=True):
    label: Name = ""


class _Year(PartialExport, frozen=True):
    current_year: int = 1
    prefix: Name = ""
    suffix: Name = ""


class _LeapYear(PartialExport, frozen=True):
    """A file's leap rule. The module fills whatever is missing from its Gregorian calendar."""

    rule: Literal["none", "gregorian", "custom"] = "gregorian"
    interval: int | None = None
    offset: int = 0
    month: Name | None = "February"
    extra_days: int = 1


class _Month(PartialExport, frozen=True):
    name: Name
    days: int


class _Intercalary(PartialExport, frozen=True):
    name: Name
    days: int = 1
    before: Name | None = None
    after: Name | None = None
    leap_year_only: bool = False

    @property
    def month(self) -> ListedMonth:
        return ListedMonth(self.name, 0 if self.leap_year_only else self.days, self.days, festival=True)


class _Definition(PartialExport, frozen=True):
    months: Few[_Month]
    translations: dict[str, _Translation] = msgspec.field(default_factory=dict)
    year: _Year = _Year()
    leap_year: _LeapYear = _LeapYear()
    intercalary: Few[_Intercalary] = msgspec.field(default_factory=list)
    time: Time = Time()


def read_seasons_and_stars(document: object, path: Path) -> Calendar:
    definition = msgspec.convert(document, _Definition, strict=False)
    months, year, rule = list(_months(definition)), definition.year, definition.leap_year
    # The module applies the offset to a custom rule only.
    leap = LeapRule(rule.interval or "none", rule.offset) if rule.rule == "custom" else LeapRule(rule.rule)
    labels = definition.translations
    name = labels.get("en", next(iter(labels.values()), _Translation())).label
    start = first_day(year.current_year, months, leap)
    return calendar_of(path, name, months, start, leap, [year.prefix, year.suffix], definition.time)


def _months(definition: _Definition) -> Iterator[ListedMonth]:
    rule = definition.leap_year
    leap_month = next((month for month in definition.months if month.name == rule.month), None)
    for month in definition.months:
        yield from (day.month for day in definition.intercalary if day.before == month.name)
        yield ListedMonth(month.name, month.days, max(month.days + rule.extra_days, 1) if month is leap_month else None)
        yield from (day.month for day in definition.intercalary if day.after == month.name)
