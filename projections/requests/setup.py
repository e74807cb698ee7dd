"""Requests about the campaign as a whole."""

from pathlib import Path
from typing import Any

import msgspec

from ledger import events, order
from ledger.clock import DAY, DEFAULT_START, day_number, parse_time, split_time
from ledger.errors import BadInput
from ledger.text import bounded, name_from
from projections.requests.base import Request, Time
from projections.requests.drafting import Drafting


class New(Request):
    """`rules` and `calendar` are bundled names or files."""

    command = "new"
    name: str
    rules: str | Path
    options: tuple[str, ...] = ()
    start: Time | None = None
    calendar: str | None = None

    def event(self, draft: Drafting) -> events.Event:
        if draft.number != 1:
            raise BadInput("already_started", "The campaign has already begun. To change its rules, use: rules use.")
        start, calendar = self._start()
        return events.New(
            **draft.common_at(self, (start, order.as_recorded(1))),
            format=events.FORMAT_VERSION,
            name=name_from(self.name),
            rules=_resolved(self.rules, self.options),
            calendar=calendar,
        )

    def _start(self) -> tuple[int, dict[str, Any] | None]:
        start = DEFAULT_START if self.start is None else self.start
        date, of_day = split_time(start) if isinstance(start, str) else ("", None)
        calendar = None
        if self.calendar is not None:
            from ledger.calendars.loading import load_calendar

            calendar = load_calendar(self.calendar)
            if date and day_number(date) is None:
                calendar, start = calendar.starting_on(date), DEFAULT_START if of_day is None else of_day
        return parse_time(start, DAY - 1), msgspec.json.decode(msgspec.json.encode(calendar))


class RulesUse(Request):
    command = "rules use"
    rules: str | Path
    options: tuple[str, ...] = ()

    def event(self, draft: Drafting) -> events.Event:
        return events.RulesUse(**draft.common(self, None), rules=_resolved(self.rules, self.options))


class Note(Request):
    command = "note"
    text: str

    def event(self, draft: Drafting) -> events.Event:
        if not self.text.strip():
            raise BadInput("empty_note", "The note is empty. Give its text.")
        return events.Note(**draft.common(self, None), text=bounded(self.text))


class Session(Request):
    command = "session"
    title: str = ""

    def event(self, draft: Drafting) -> events.Event:
        return events.Session(**draft.common(self, None), title=bounded(self.title))


def _resolved(source: str | Path, options: tuple[str, ...]) -> dict[str, Any]:
    from projections.engine.rules.loading import load_rules

    resolved: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(load_rules(source, options)))
    return resolved
