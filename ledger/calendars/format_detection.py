"""Tells other tools' calendar files apart by their content."""

from pathlib import Path

from ledger.calendars.calendar import Calendar
from ledger.calendars.calendaria import read_calendaria
from ledger.calendars.fantasy_calendar import read_fantasy_calendar
from ledger.calendars.seasons_and_stars import read_seasons_and_stars
from ledger.calendars.simple_calendar import read_simple_calendar
from ledger.errors import BadInput
from ledger.json_file import parse_json, read_json


def read_calendar(path: Path, chosen_name: str = "") -> Calendar:
    """Reads another tool's calendar file.

    `chosen_name` picks one of the several that a Simple Calendar file may hold.
    """
    document = read_json(path)
    try:
        return _calendar_in(document, chosen_name, path)
    except ValueError as error:
        raise BadInput(
            "calendar_invalid",
            "The calendar in {path} cannot be used: {reason}. Correct it and export it again.",
            path=str(path),
            reason=str(error)[:200],
        ) from error


def _calendar_in(document: object, chosen_name: str, path: Path) -> Calendar:
    match document:
        # Foundry stores a setting's value as JSON in a string.
        case {"key": str(), "value": str(text)} if text.startswith("["):
            return _calendar_in(parse_json(text.encode(errors="replace"), path), chosen_name, path)
        case {"static_data": _}:
            return read_fantasy_calendar(document, path)
        case {"calendarData": definition}:
            return read_calendaria(definition, path, from_settings=True)
        case {"months": {"values": _}}:
            return read_calendaria(document, path)
        case {"months": [{"days": _}, *_]}:
            return read_seasons_and_stars(document, path)
        case {"baseCalendar": str(), "variants": _}:
            raise BadInput(
                "calendar_variants",
                "{path} has only variants of a Seasons & Stars calendar. Use the file of the calendar itself.",
                path=str(path),
            )
        case {"calendars": [_, *_] as listed} | ([{"months": _}, *_] as listed):
            return read_simple_calendar(listed, chosen_name, path)
        case {"calendar": definition} | ({"months": _} as definition):
            return read_simple_calendar([definition], chosen_name, path)
    raise BadInput(
        "calendar_foreign",
        "{path} is not a calendar from Simple Calendar 2, Calendaria, Seasons & Stars or Fantasy-Calendar. "
        "Export one from there as JSON.",
        path=str(path),
    )
