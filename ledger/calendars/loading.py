"""Finds the calendar that a new campaign asks for."""

import os
from pathlib import Path

from ledger.calendars.bundled import gregorian, harptos
from ledger.calendars.calendar import Calendar
from ledger.calendars.format_detection import read_calendar
from ledger.errors import BadInput

BUNDLED = {
    "harptos": harptos,
    "харптос": harptos,
    "харптоса": harptos,
    "gregorian": gregorian,
    "григорианский": gregorian,
}


def load_calendar(name_or_path: str) -> Calendar:
    """A bundled calendar, another tool's file, or `FILE#NAME` for one of several in a file."""
    if make := BUNDLED.get(name_or_path.strip().casefold()):
        return make()
    file_name, _, calendar_name = name_or_path.rpartition("#")
    for path, name in ((name_or_path, ""), (file_name, calendar_name)):
        # Path.exists raises on a name that is too long.
        if os.path.exists(path):  # noqa: PTH110
            return read_calendar(Path(path), name)
    raise BadInput(
        "calendar_unknown",
        'There is no calendar or file called "{name}". Use harptos, gregorian or a calendar file.',
        name=name_or_path,
    )
