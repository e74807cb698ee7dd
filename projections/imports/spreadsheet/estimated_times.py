"""Estimated times for a log that has days, sessions or real dates, but no clock."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from ledger.clock import DAY, HOUR, parse_time
from ledger.errors import BadInput
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.imports.log_rows import RowLocation, TimedRow
from projections.imports.messages import translated
from projections.imports.spreadsheet.rows import Row
from projections.imports.spreadsheet.time_columns import date_and_time
from projections.requests.rest_kinds import rest_kind

_MORNING = 8 * HOUR
_REAL_DATE = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d\d?)\.(\d\d?)\.(\d{4})|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    # With a month's name; or a spreadsheet's count of days, from a cell that has lost its format.
    r"|(?!day |день ).*\b20\d\d\b.*|day [3-5]\d{4}"
)


def lacks_clock(rows: Iterable[Row]) -> bool:
    """Whether no row has a time of day. A spreadsheet stores a date alone as its midnight."""
    for row in rows:
        with suppress(BadInput):
            day, of_day = date_and_time(row)
            if of_day or (of_day == 0 and not _REAL_DATE.fullmatch(day)):
                return False
    return True


def has_game_days(rows: Iterable[Row], info: CampaignInfo) -> bool:
    """Whether a log's dates are days of the game, and not of the real world.

    Dates are the table's own, unless the first of them is near the campaign's present.
    """
    first = next((day for row in rows if (row.what or row.note) and (day := _day_of(row))), "")
    if not _REAL_DATE.fullmatch(first):
        return bool(first)
    with suppress(BadInput):
        return _morning_of(first, info) < info.now + 366 * DAY
    return False


class TimeEstimator:
    """Gives game times to rows that have none.

    Takes rows in the file's order. Each starts where the span before it ended.

    Without game days, the minutes count from 0, and only rests and other spans move them on.
    """

    def __init__(self, info: CampaignInfo, *, has_game_days: bool) -> None:
        self._info, self._has_game_days = info, has_game_days
        self._day = self._session = self._begun = ""
        self._rows: list[TimedRow] = []

    def minute_of(self, row: Row) -> int:
        """The morning of its game day. A blank day or session is that of the row above."""
        self._day, self._session = _day_of(row) or self._day, row.session or self._session
        if not self._has_game_days:
            return 0
        if not self._day:
            raise BadInput("no_day", 'The day is missing. Write it like "day 3".')
        return _morning_of(self._day, self._info)

    def add(self, timed: TimedRow) -> None:
        """Takes the row that `minute_of` was last asked about."""
        recorded = "" if self._has_game_days else _recorded(self._day)
        session = self._session or ("" if self._has_game_days else self._day)
        if session != self._begun and not isinstance(timed.request, requests.Session):
            title = translated("Session {number}").format(number=session) if session.isdecimal() else session
            self._rows.append(TimedRow(timed.minute, requests.Session(title, recorded=recorded), timed.place))
        self._begun = session
        self._rows.append(timed._replace(request=replace(timed.request, recorded=recorded)))

    def dated(self) -> Iterator[TimedRow]:
        minute, slept_until = 0, None
        for morning, group in groupby(sorted(self._rows, key=attrgetter("minute")), attrgetter("minute")):
            rows = list(group)
            if slept_until is not None:
                yield from self._routine(minute, slept_until, morning, rows[0].place)
            minute, slept_until = max(minute, morning), morning
            if self._has_game_days and morning // DAY == self._info.began // DAY:
                minute = max(minute, self._info.began)
            for row, start, end in self._in_turn(rows, minute):
                request = replace(row.request, estimated=True)
                yield row._replace(minute=start, request=request, floats=not self._has_game_days)
                minute = end
                if self._is_night(row.request):
                    slept_until = morning + DAY

    def _in_turn(self, rows: Sequence[TimedRow], minute: int) -> Iterator[tuple[TimedRow, int, int]]:
        """Lays one day's rows out, one after another.

        With its start, and the minute that it leaves. Like spans of different characters run side by side.
        """
        start, together = minute, dict[tuple[object, ...], set[object]]()
        for row in rows:
            request, who = row.request, getattr(row.request, "who", "")
            if not (length := row.length(self._info.rules)):
                if not isinstance(request, requests.Spend):
                    together.clear()
                yield row, minute, minute
                continue
            span = (request.command, getattr(request, "kind", ""), length)
            if who in together.get(span, {who}) or not isinstance(request, requests.Rest | requests.Sleep):
                start, together = minute, {}
            together.setdefault(span, set()).add(who)
            minute = start + length
            yield row, start, minute

    def _routine(self, free_from: int, slept_until: int, morning: int, place: RowLocation) -> Iterator[TimedRow]:
        """The nights that the log passes over."""
        if days := (morning - max(free_from, slept_until)) // DAY:
            yield TimedRow(morning - days * DAY, requests.Downtime(days * DAY, estimated=True), place)
        night = rest_kind("", self._info.rules)
        evening = morning - days * DAY - night.minutes
        if slept_until < morning - days * DAY and free_from <= evening:
            yield TimedRow(evening, requests.Rest(night.name, estimated=True), place)

    def _is_night(self, request: requests.Request) -> bool:
        with suppress(BadInput):
            return isinstance(request, requests.Rest) and rest_kind(request.kind, self._info.rules).overnight
        return False


def _day_of(row: Row) -> str:
    with suppress(BadInput):
        return date_and_time(row)[0]
    return row.day or row.when or row.time


def _morning_of(day: str, info: CampaignInfo) -> int:
    return parse_time(f"{day} 0:00", info.now, info.calendar) + _MORNING


def _recorded(day: str) -> str:
    """The real date that a cell gives, as an entry stores it.

    Nothing for 3/4/2026, which may be in March or in April.
    """
    if found := _REAL_DATE.fullmatch(day):
        parts = found.group(1, 2, 3) if found[1] else found.group(6, 5, 4)
        with suppress(TypeError, ValueError):
            return f"{date(*map(int, parts))}T12:00:00Z"
    return ""
