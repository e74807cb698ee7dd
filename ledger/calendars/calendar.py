"""A calendar, and the arithmetic between its dates and the campaign's day numbers."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Literal

import msgspec

from ledger.calendars.date_parsing import DateReader, could_be_day, language_of
from ledger.calendars.months import Month, words_of
from ledger.errors import BadInput

MAX_MONTHS = 400
MAX_YEAR = 999_999_999
GREGORIAN_CYCLE_YEARS = 400


class Date(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A date in a calendar. Both indexes count from 0, and festivals count as months."""

    year: int
    month_index: int
    day_index: int


class Calendar(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """A calendar's months and leap years, and the date of the campaign's day 1.

    Plain data, complete in itself: a campaign keeps a copy, which no later release can change.

    `start` is the campaign's day 1. `leap_years` is a rule's name, or N for years divisible by N;
    either is applied to the year less `leap_origin`.
    `eras` are the words that may be typed beside a year.
    """

    name: str
    months: tuple[Month, ...]
    start: Date
    leap_years: Literal["none", "gregorian"] | int = "none"
    eras: tuple[str, ...] = ()
    leap_origin: int = 0

    def __post_init__(self) -> None:
        if not 1 <= len(self.months) <= MAX_MONTHS:
            raise ValueError(f"a calendar has 1 to {MAX_MONTHS} months")
        names = {words_of(month.name) for month in self.months}
        if () in names or len(names) < len(self.months):
            raise ValueError("every month needs a name of its own")
        if isinstance(self.leap_years, int) and not 1 <= self.leap_years <= MAX_YEAR:
            raise ValueError(f"the interval between leap years must be from 1 to {MAX_YEAR}")
        if abs(self.leap_origin) > MAX_YEAR:
            raise ValueError(f"the year that leap years count from must be within {MAX_YEAR} of year 0")
        if not self._month_starts[False][-1] or not (self.leap_years == "none" or self._month_starts[True][-1]):
            raise ValueError("a year needs at least one day")
        if abs(self.start.year) > MAX_YEAR or not self._exists(self.start):
            raise ValueError("the start is not a date of this calendar")

    def starting_on(self, date_text: str) -> "Calendar":
        """The same calendar with that date as the campaign's day 1."""
        start = self._date_of(self.day_of(date_text, near_day=1))
        return msgspec.structs.replace(self, start=start)

    def day_of(self, date_text: str, near_day: int) -> int:
        """The campaign's day number. Without a year: the occurrence nearest `near_day`, later on a tie."""
        typed = self._reader.read(date_text, example=self.date_text(near_day, language_of(date_text)))
        month = self.months[typed.month_index]
        if typed.day is None and month.most_days > 1:
            first_day = Date(self._date_of(near_day).year, typed.month_index, 0)
            raise BadInput(
                "date_needs_day",
                '"{text}" needs a day of the month, as in {example}.',
                text=date_text,
                example=self._text_of(first_day, language_of(date_text)),
            )
        day_index = 0 if typed.day is None else int(typed.day) - month.first_day_number
        years = self._years_around(near_day) if typed.year is None else {self._year(typed.year, date_text)}
        dates = (Date(year, typed.month_index, day_index) for year in years)
        days = [self._day_number(date) for date in dates if self._exists(date)]
        if not days:
            raise self._no_such_day(date_text, month, max(self._length(month, year) for year in years))
        return min(days, key=lambda day: (abs(day - near_day), -day))

    def date_text(self, day: int, language: str) -> str:
        """`30 Flamerule 1492`, or `Midsummer 1492`. `day_of` reads it back."""
        return self._text_of(self._date_of(day), language)

    def _text_of(self, date: Date, language: str) -> str:
        month = self.months[date.month_index]
        in_russian = language == "ru"
        year = str(date.year)
        # Leading zeros mark a small year that would be read back as a day or as an abbreviation.
        if self._looks_abbreviated(year) or (month.is_one_day_festival and could_be_day(year, month)):
            year = "00" + year.zfill(2)
        if month.is_one_day_festival:
            return f"{(in_russian and month.russian) or month.name} {year}"
        name = (in_russian and month.russian_genitive) or month.name
        return f"{date.day_index + month.first_day_number} {name} {year}"

    def _looks_abbreviated(self, year: str) -> bool:
        return self.start.year >= 1000 and len(year) <= 2 and year.isdigit()

    def _year(self, year: str, text: str) -> int:
        if self._looks_abbreviated(year):
            raise BadInput(
                "date_short_year",
                'Write the year in "{text}" in full. If it really is the year {year}, write {padded}.',
                text=text,
                year=int(year),
                padded=year.zfill(4),
            )
        if abs(int(year)) > MAX_YEAR:
            raise BadInput("date_far_year", 'The year in "{text}" is beyond {limit}.', text=text, limit=MAX_YEAR)
        return int(year)

    def _no_such_day(self, text: str, month: Month, length: int) -> BadInput:
        name = (language_of(text) == "ru" and month.russian) or month.name
        if not length:
            return BadInput(
                "date_not_that_year",
                'There is no "{text}": {month} does not fall in that year.',
                text=text,
                month=name,
            )
        return BadInput(
            "date_no_such_day",
            'There is no "{text}": the days of {month} run from {first} to {last}.',
            text=text,
            month=name,
            first=month.first_day_number,
            last=month.first_day_number + length - 1,
        )

    def _years_around(self, day: int) -> set[int]:
        """Enough years to hold the nearest common and leap year on each side."""
        year = self._date_of(day).year
        # Gregorian leap years can be eight years apart.
        years = set(range(year - 8, year + 9))
        if isinstance(self.leap_years, int):
            last_leap_year = year - (year - self.leap_origin) % self.leap_years
            years |= {last_leap_year, last_leap_year + self.leap_years}
        return years

    def _leap_years_before(self, year: int) -> int:
        """How many leap years come before this one. Counted from year 0, and so negative before it."""
        return self._leap_years_in(year - self.leap_origin) - self._leap_years_in(-self.leap_origin)

    def _leap_years_in(self, years: int) -> int:
        """How many leap years there are in that many years from `leap_origin` on."""
        if self.leap_years == "none":
            return 0
        if self.leap_years == "gregorian":
            return (years + 3) // 4 - (years + 99) // 100 + (years + 399) // 400
        return (years + self.leap_years - 1) // self.leap_years

    def _is_leap(self, year: int) -> bool:
        return self._leap_years_before(year + 1) > self._leap_years_before(year)

    def _length(self, month: Month, year: int) -> int:
        return month.leap_year_days if self._is_leap(year) else month.days

    def _exists(self, date: Date) -> bool:
        return 0 <= date.month_index < len(self.months) and (
            0 <= date.day_index < self._length(self.months[date.month_index], date.year)
        )

    def _days_before_year(self, year: int) -> int:
        leap_years = self._leap_years_before(year)
        return (year - leap_years) * self._month_starts[False][-1] + leap_years * self._month_starts[True][-1]

    def _days_before(self, date: Date) -> int:
        month_start = self._month_starts[self._is_leap(date.year)][date.month_index]
        return self._days_before_year(date.year) + month_start + date.day_index

    def _day_number(self, date: Date) -> int:
        return self._days_before(date) - self._days_before(self.start) + 1

    def _date_of(self, day: int) -> Date:
        # Every leap rule repeats, so only one cycle is searched however far off the day is.
        cycle_years = self.leap_years if isinstance(self.leap_years, int) else GREGORIAN_CYCLE_YEARS
        days_since_year_zero = self._days_before(self.start) + day - 1
        cycles, day_in_cycle = divmod(days_since_year_zero, self._days_before_year(cycle_years))
        year = bisect_right(range(cycle_years), day_in_cycle, key=self._days_before_year) - 1
        day_in_year = day_in_cycle - self._days_before_year(year)
        month_starts = self._month_starts[self._is_leap(year)]
        month_index = bisect_right(month_starts, day_in_year) - 1
        return Date(cycles * cycle_years + year, month_index, day_in_year - month_starts[month_index])

    @cached_property
    def _month_starts(self) -> dict[bool, list[int]]:
        """Days before each month and then the year's length, by whether it is a leap year."""
        return {
            False: list(accumulate((month.days for month in self.months), initial=0)),
            True: list(accumulate((month.leap_year_days for month in self.months), initial=0)),
        }

    @cached_property
    def _reader(self) -> DateReader:
        return DateReader(self.months, self.eras)
