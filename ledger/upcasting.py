"""Reads an event of format 1 or 2 as today's.

Those did not say how they got their time, so that is taken from the line that was typed.
"""

import re

from msgspec.structs import replace

from ledger.clock import DAY, HOUR
from ledger.events import Camp, Correction, Event, Rest, Save, Spend, Wait

FIRST_FORMAT_WITH_TIMING = 3

# These are the spellings that those releases took, so they never change.
_AT = re.compile(r"(?i)\s--(at|в)[\s=]")
_AT_WITH_TIME = re.compile(rf"{_AT.pattern}[^:]*:\d\d")
_MEANWHILE = re.compile(r"(?i)\s--(meanwhile|тем-временем)\b")
_WHEN_READY = re.compile(r"(?i)\s(--when-ready|--когда-можно|-w)\b")
_FIXED_LENGTH = re.compile(r"(?i)\s(--(for|на|length|длительность|продолжительность|before|до)[\s=]|\d+[dhmдчм])")
_CLOCK = re.compile(r"(\d\d?):(\d\d)")
_NIGHT_MINUTES = range(8 * HOUR, DAY)


def with_timing(event: Event, typed: str, *, is_imported: bool) -> Event:
    """The event with the fields that say how it got its time, worked out from the typed line.

    An entry that was recorded from Python has no typed line. Its length then counts as given.
    """
    if isinstance(event, Correction | Save | Spend):
        return event
    has_at = bool(_AT.search(typed))
    if isinstance(event, Rest) and event.camp:
        if has_at and event.minutes <= DAY:
            return replace(event, until=event.end % DAY)
        return replace(event, usual_length=bool(typed) and not (has_at or _FIXED_LENGTH.search(typed)))
    if (has_at or is_imported) and not event.estimated:
        event = replace(event, stated=event.at)
    elif "--" in typed and _MEANWHILE.search(typed):
        event = replace(event, meanwhile=True)
    if isinstance(event, Wait):
        hours = ((int(hour) * HOUR + int(minute)) for hour, minute in _CLOCK.findall(_AT_WITH_TIME.sub("", typed)))
        if any((event.end - each) % (12 * HOUR) == 0 for each in hours):
            return event.ending_at_its_hour()
    elif isinstance(event, Rest | Camp) and _WHEN_READY.search(typed):
        return replace(event, when_ready=True)
    elif isinstance(event, Rest) and typed and event.minutes in _NIGHT_MINUTES:
        return replace(event, usual_length=not (event.force or event.estimated or _FIXED_LENGTH.search(typed)))
    return event
