"""Requests about the campaign as a whole."""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from ledger import events, game_order
from ledger.clock import DAY, DEFAULT_START, day_number, parse_time, split_time
from ledger.errors import BadInput
from ledger.name_matching import bounded, name_from
from projections.command_fields import RULE_OPTIONS, RULES, STARTING, STORY, About, Field
from projections.requests.base import Request
from projections.requests.common_fields import PLACING, Time
from projections.requests.event_builder import EventBuilder

Rules = Annotated[str | Path, RULES]
Options = Annotated[tuple[str, ...], RULE_OPTIONS]


class New(Request):
    """Starts a campaign. `rules` and `calendar` are bundled names or files."""

    command = "new"
    about = About(
        STARTING,
        "New campaign",
        "новая",
        "Start a campaign in NAME.campaign.",
        arguments=("name",),
        example={"name": "Cormyr", "rules": "e5e", "options": ("quick-short",)},
        omits=(*PLACING, "keep_times"),
    )
    name: Annotated[str, Field("text", "Campaign name", shape="NAME")]
    rules: Rules
    options: Options = ()
    start: Annotated[Time | None, Field("time", "Start", "When it starts. Default: day 1 08:00.", "начало")] = None
    calendar: Annotated[
        str | None,
        Field(
            "file",
            "Calendar",
            "harptos, gregorian, or a Simple Calendar export.",
            "календарь",
            shape="NAME|FILE",
            among="calendars",
        ),
    ] = None

    def event(self, draft: EventBuilder) -> events.Event:
        if draft.number != 1:
            raise BadInput(
                "already_started",
                "The campaign has already begun. Its rules can still be changed.",
                remedies=[RulesUse(self.rules, self.options)],
            )
        start, calendar = self._start()
        return events.New(
            **draft.common_at(self, (start, game_order.as_recorded(1))),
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
    about = About(
        STARTING,
        "Change the rules",
        "правила принять",
        "Play by other rules from this time on.",
        "The past stays as it was played.",
        arguments=("rules",),
    )
    rules: Rules
    options: Options = ()

    def event(self, draft: EventBuilder) -> events.Event:
        return events.RulesUse(**draft.common(self, None), rules=_resolved(self.rules, self.options))


class Note(Request):
    command = "note"
    about = About(STORY, "Note", "заметка", "Write a line in the chronicle.", arguments=("text",))
    text: Annotated[str, Field("text", "Text")]

    def event(self, draft: EventBuilder) -> events.Event:
        if not self.text.strip():
            raise BadInput("empty_note", "The note is empty. Give its text.")
        return events.Note(**draft.common(self, None), text=bounded(self.text))


class Session(Request):
    command = "session"
    about = About(
        STORY, "New session", "сессия", "Start the next game session, with a recap of the last.", arguments=("title",)
    )
    title: Annotated[str, Field("text", "Title", shape="TITLE")] = ""

    def event(self, draft: EventBuilder) -> events.Event:
        return events.Session(**draft.common(self, None), title=bounded(self.title))


class Scene(Request):
    command = "scene"
    about = About(
        STORY,
        "New scene",
        "сцена",
        "Name what happens next, so that it can be found by its title.",
        "It lasts until the next scene, session, rest or wait.",
        arguments=("title",),
    )
    title: Annotated[str, Field("text", "Title", shape="TITLE")]

    def event(self, draft: EventBuilder) -> events.Event:
        if not self.title.strip():
            raise BadInput("empty_title", "The scene has no title. Give one.")
        return events.Scene(**draft.common(self, None), title=bounded(self.title))


def _resolved(source: str | Path, options: tuple[str, ...]) -> dict[str, Any]:
    from projections.engine.rules.loading import load_rules

    resolved: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(load_rules(source, options)))
    return resolved
