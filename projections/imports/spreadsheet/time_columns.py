"""When each row of a log happened."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from ledger.clock import DAY, clock_text, parse_time, split_time
from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.imports.spreadsheet.rows import Row

if TYPE_CHECKING:
    from ledger.calendars.calendar import Calendar

_LOOSE_CLOCK = re.compile(r"(?:^|(?<=[\s,]))(\d{1,2})[.h-](\d\d)(\s*[ap]m)?$|^(\d\d)(\d\d)$", re.IGNORECASE)
_SECONDS = re.compile(r"(?<=\d:\d\d):\d\d(?:[.,]\d+)?")
_FRACTION_OF_DAY = re.compile(r"0[.,]\d{3,20}")


class RowClock:
    """Reads rows in the file's order, since a blank day or time means that of the row above."""

    def __init__(self, now: int, calendar: "Calendar | None") -> None:
        self._now, self._calendar = now, calendar
        self._date = ""
        self._minute: int | None = None

    def minute_of(self, row: Row) -> int:
        date, of_day = date_and_time(row)
        if date and date != self._date:
            # If this row is bad, those below must not inherit the day before it.
            self._date, self._minute = "", None
        if of_day is None:
            if self._minute is None:
                self._date = date or self._date
                raise _no_time()
            return self._minute
        if not (date or self._date):
            raise _no_time()
        minute = parse_time(f"{date or self._date} {clock_text(of_day)}", self._now, self._calendar)
        if not date and self._minute is not None and minute < self._minute:
            raise BadInput(
                "day_unclear",
                "{time} is earlier than the row above, so it may be that day or the next. Give its day.",
                time=clock_text(of_day),
            )
        self._date, self._minute, self._now = date or self._date, minute, minute
        return minute


def date_and_time(row: Row) -> tuple[str, int | None]:
    day, time = row.day or (row.when if row.time else ""), row.time or row.when
    date, of_day = _split(time) if time else ("", None)
    if day:
        if date:
            raise BadInput("bad_clock", '"{typed}" is not a time of day. Write it like 14:05.', typed=shortened(time))
        date, own = split_time(_SECONDS.sub("", day))
        of_day = own if of_day is None else of_day
    return f"day {number[1]}" if (number := re.fullmatch(r"(\d+)(?:[.,]0+)?", date)) else date, of_day


@lru_cache(maxsize=2048)
def _split(text: str) -> tuple[str, int | None]:
    if _FRACTION_OF_DAY.fullmatch(text):
        # A time cell that has lost its format.
        return "", round(float(text.replace(",", ".")) * DAY) % DAY
    text = re.sub(r"(?<=\d)T(?=\d)", " ", _SECONDS.sub("", text))
    return split_time(
        _LOOSE_CLOCK.sub(lambda found: f"{found[1] or found[4]}:{found[2] or found[5]}{found[3] or ''}", text)
    )


def _no_time() -> BadInput:
    return BadInput("no_time", 'The day or the time is missing. Write them like "day 3 14:05".')
