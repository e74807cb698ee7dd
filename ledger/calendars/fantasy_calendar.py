"""Reads an export of the site Fantasy-Calendar."""

from pathlib import Path

import msgspec

from ledger.calendars.calendar import Calendar, Date
from ledger.calendars.reader_helpers import (
    Few,
    LeapRule,
    ListedMonth,
    Name,
    Time,
    calendar_of,
    leap_rule,
    tidy,
    unsupported_leap_rule,
)
from ledger.errors import BadInput
from ledger.name_matching import shortened


class _Recurring(msgspec.Struct, frozen=True):
    name: Name = ""
    interval: int | str = 1
    offset: int | None = None
    cyclic_interval: bool = False

    def rule(self, path: Path) -> LeapRule | None:
        """The rule for the years in which this occurs; None for every year."""
        if self.cyclic_interval:
            raise unsupported_leap_rule(f"{self.name}: {self.interval} / {self.offset}", path)
        rule = leap_rule(str(self.interval), self.offset or 0, path)
        return None if rule.years == 1 else rule


class _Timespan(_Recurring, frozen=True):
    type: str = "month"
    length: int = 0


class _LeapDay(_Recurring, frozen=True):
    timespan: int = 0
    intercalary: bool = False
    # The day of the month that an intercalary one follows.
    day: int | None = None


class _YearData(msgspec.Struct, frozen=True):
    timespans: Few[_Timespan]
    leap_days: Few[_LeapDay] = []


class _Clock(msgspec.Struct, frozen=True):
    enabled: bool = False
    hours: int = 24
    minutes: int = 60


class _EraSettings(msgspec.Struct, frozen=True):
    ends_year: bool = False
    restart: bool = False
    starting_era: bool = False


class _Era(msgspec.Struct, frozen=True):
    name: str = ""
    settings: _EraSettings = _EraSettings()


class _Settings(msgspec.Struct, frozen=True):
    year_zero_exists: bool = False


class _StaticData(msgspec.Struct, frozen=True):
    year_data: _YearData
    clock: _Clock = _Clock()
    eras: list[_Era] = []
    settings: _Settings = _Settings()


class _Today(msgspec.Struct, frozen=True):
    year: int = 1
    timespan: int = 0
    day: int = 1


class _Definition(msgspec.Struct, frozen=True):
    static_data: _StaticData
    dynamic_data: _Today = _Today()
    name: str = ""


def read_fantasy_calendar(document: object, path: Path) -> Calendar:
    definition = msgspec.convert(document, _Definition, strict=False)
    static, today = definition.static_data, definition.dynamic_data
    _check_years(static, today, path)
    leap = _only_rule(static.year_data, path)
    months: list[ListedMonth] = []
    start, day_index = None, today.day - 1
    for index, timespan in enumerate(static.year_data.timespans):
        leap_days = [day for day in static.year_data.leap_days if day.timespan == index]
        for month in _with_leap_days(timespan, leap_days, path):
            # The site counts intercalary days among the days of their month.
            if index == today.timespan and start is None:
                length = (month.leap_year_days or 0) if leap.holds_in(today.year) else month.days
                start = Date(today.year, len(months), day_index) if day_index < length else None
                day_index -= length
            months.append(month)
    if start is None:
        raise ValueError("the start is not a date of this calendar")
    time = Time(static.clock.hours, static.clock.minutes) if static.clock.enabled else Time()
    return calendar_of(path, definition.name[:80], months, start, leap, [], time)


def _check_years(static: _StaticData, today: _Today, path: Path) -> None:
    for era in static.eras:
        if (era.settings.ends_year or era.settings.restart) and not era.settings.starting_era:
            raise BadInput(
                "calendar_era",
                'In {path} the era "{era}" cuts a year short or restarts the count of years, which cannot be kept. '
                "Remove the era from a copy of the calendar.",
                path=str(path),
                era=shortened(tidy(era.name)),
            )
    if today.year < 0 and not static.settings.year_zero_exists:
        raise BadInput(
            "calendar_no_year_zero",
            "The calendar in {path} is set to a date before year 1, and has no year 0. That is not supported."
            " In a copy of the calendar, add a year 0 or change the date.",
            path=str(path),
        )


def _only_rule(year: _YearData, path: Path) -> LeapRule:
    rules = {rule: each.name for each in [*year.timespans, *year.leap_days] if (rule := each.rule(path))}
    # A leap day counts the times that its month has come, so in a leap month it follows a rule of its own.
    nested = [
        [month.name, day.name]
        for index, month in enumerate(year.timespans)
        if month.rule(path)
        for day in year.leap_days
        if day.timespan == index and day.rule(path)
    ]
    if len(rules) > 1 or nested:
        raise BadInput(
            "calendar_leap_rules",
            "In {path} these come in different years: {names}. Only one leap rule can be kept. "
            "Give them the same one in a copy of the calendar.",
            path=str(path),
            names=shortened(tidy(", ".join(nested[0] if nested else rules.values()))),
        )
    return next(iter(rules), LeapRule())


def _with_leap_days(timespan: _Timespan, leap_days: list[_LeapDay], path: Path) -> list[ListedMonth]:
    is_festival, every_year = timespan.type == "intercalary", not timespan.rule(path)
    days = leap_year_days = timespan.length
    before: list[ListedMonth] = []
    after: list[ListedMonth] = []
    for leap_day in leap_days:
        in_common_year = int(every_year and not leap_day.rule(path))
        if is_festival or not leap_day.intercalary:
            days, leap_year_days = days + in_common_year, leap_year_days + 1
        elif 0 < (leap_day.day or 0) < timespan.length:
            raise BadInput(
                "calendar_day_inside_month",
                'In {path} the intercalary day "{day}" falls inside {month}, but can be kept only between months. '
                "Move it, or make it an ordinary leap day, in a copy of the calendar.",
                path=str(path),
                day=tidy(leap_day.name),
                month=tidy(timespan.name),
            )
        else:
            (after if leap_day.day else before).append(ListedMonth(leap_day.name, in_common_year, 1, festival=True))
    return [*before, ListedMonth(timespan.name, days * every_year, leap_year_days, is_festival), *after]
