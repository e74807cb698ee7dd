"""Reads a calendar of Calendaria, a module for Foundry VTT."""

import re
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
    leap_rule,
)
from ledger.errors import BadInput


class _Month(PartialExport, frozen=True):
    days: int
    name: Name = ""
    leap_days: int | None = None
    type: str | None = None


class _Months(PartialExport, frozen=True):
    values: dict[str, _Month] | Few[_Month] = msgspec.field(default_factory=list)


class _LeapYear(PartialExport, frozen=True):
    leap_start: int | None = None
    leap_interval: int | None = None


class _Years(PartialExport, frozen=True):
    year_zero: int = 0
    leap_year: _LeapYear | None = None


class _LeapYearConfig(PartialExport, frozen=True):
    rule: Literal["", "none", "simple", "gregorian", "custom"] = "none"
    interval: int | None = None
    start: int | None = None
    pattern: str | None = None


class _Days(PartialExport, frozen=True):
    hours_per_day: int = 24
    minutes_per_hour: int = 60


class _Era(PartialExport, frozen=True):
    abbreviation: Name = ""


class _CurrentDate(PartialExport, frozen=True):
    year: int
    month: int
    day_of_month: int | None = None
    # Earlier exports have only this, which counts from 1.
    day: int = 1


class _Definition(PartialExport, frozen=True):
    months: _Months
    name: Name = ""
    years: _Years = _Years()
    days: _Days = _Days()
    leap_year_config: _LeapYearConfig | None = None
    eras: dict[str, _Era] | Few[_Era] = msgspec.field(default_factory=list)
    current_date: _CurrentDate | None = None


def read_calendaria(document: object, path: Path, *, from_settings: bool = False) -> Calendar:
    """Converts a Calendaria file to a calendar.

    An export of the module's settings counts the current year from `yearZero`; one of a calendar does not.
    """
    definition = msgspec.convert(document, _Definition, strict=False)
    listed, eras = definition.months.values, definition.eras
    months = [
        ListedMonth(_shown(month.name), month.days, month.leap_days, month.type == "intercalary")
        for month in (listed.values() if isinstance(listed, dict) else listed)
    ]
    if not any(month.name for month in months):
        raise BadInput(
            "calendar_monthless",
            "The calendar in {path} has no months. Leave the calendar out, and days are counted by number.",
            path=str(path),
        )
    leap, year_zero = _leap_rule(definition, path), definition.years.year_zero
    if now := definition.current_date:
        day_index = now.day - 1 if now.day_of_month is None else now.day_of_month
        start = Date(now.year + (year_zero if from_settings else 0), now.month, day_index)
    else:
        start = first_day(year_zero, months, leap)
    words = [_shown(era.abbreviation) for era in (eras.values() if isinstance(eras, dict) else eras)]
    time = Time(definition.days.hours_per_day, definition.days.minutes_per_hour)
    return calendar_of(path, _shown(definition.name), months, start, leap, words, time)


def _leap_rule(definition: _Definition, path: Path) -> LeapRule:
    config, plain = definition.leap_year_config or _LeapYearConfig(), definition.years.leap_year or _LeapYear()
    pattern, start = {
        "simple": (config.interval, config.start),
        "gregorian": ("400,!100,4", config.start),
        "custom": (config.pattern, config.start),
    }.get(config.rule, (plain.leap_interval, plain.leap_start))
    return leap_rule(str(pattern), start or 0, path) if pattern else LeapRule()


def _shown(name: str) -> str:
    """A name as it should be shown.

    A bundled calendar may hold a key of the module's translations, such as `CALENDARIA.Calendar.Harptos.Name`.
    """
    is_key = re.fullmatch(r"[A-Z0-9]{2,}(?:\.\w+){2,}", name)
    return name.removesuffix(".Name").rpartition(".")[2] if is_key else name
