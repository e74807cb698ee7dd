"""Reads a preset or an export of Simple Calendar, a module for Foundry VTT."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Literal

import msgspec

from ledger.calendars.bundled import GREGORIAN_MONTHS, HARPTOS_MONTHS
from ledger.calendars.calendar import MAX_MONTHS, Calendar, Date
from ledger.calendars.months import MAX_NAME_LENGTH, Month, Words, words_of
from ledger.errors import BadInput
from ledger.json_file import read_json

Name = Annotated[str, msgspec.Meta(max_length=MAX_NAME_LENGTH)]


class _Part(msgspec.Struct, frozen=True, rename="camel"):
    pass


class _Month(_Part, frozen=True):
    name: Name
    number_of_days: int
    number_of_leap_year_days: int | None = None
    numeric_representation_offset: int | None = None
    intercalary: bool = False


class _LeapYear(_Part, frozen=True):
    rule: Literal["none", "gregorian", "custom"] = "none"
    custom_mod: int | None = None
    starting_year: int | None = None


class _CurrentDate(_Part, frozen=True):
    year: int
    month: int
    day: int


class _Year(_Part, frozen=True):
    numeric_representation: int = 1
    prefix: Name = ""
    postfix: Name = ""


class _Time(_Part, frozen=True):
    hours_in_day: int = 24
    minutes_in_hour: int = 60


class _Definition(_Part, frozen=True):
    months: Annotated[list[_Month], msgspec.Meta(max_length=MAX_MONTHS)]
    name: Name = ""
    leap_year: _LeapYear = _LeapYear()
    current_date: _CurrentDate | None = None
    year: _Year = _Year()
    time: _Time = _Time()


def read_simple_calendar(path: Path, chosen_name: str = "") -> Calendar:
    document = read_json(path)
    try:
        definitions = msgspec.convert(_calendars_in(document, path), list[_Definition], strict=False)
        return _calendar(_choose(definitions, chosen_name, path), path)
    except (msgspec.ValidationError, ValueError) as error:
        raise BadInput(
            "calendar_invalid",
            "The calendar in {path} cannot be used: {reason}. Correct it and export it again.",
            path=str(path),
            reason=str(error)[:200],
        ) from error


def _calendars_in(document: object, path: Path) -> list[object]:
    match document:
        case {"calendars": [first, *others]}:
            return [first, *others]
        case {"calendar": definition} | ({"months": _} as definition):
            return [definition]
    raise BadInput(
        "calendar_foreign",
        "{path} is not a Simple Calendar file: it has no months. Export one from version 2 of that module.",
        path=str(path),
    )


def _choose(definitions: list[_Definition], name: str, path: Path) -> _Definition:
    chosen = [each for each in definitions if not name or each.name.casefold() == name.casefold()]
    if len(chosen) != 1:
        raise BadInput(
            "calendar_which",
            'Choose one calendar from the file, as in "{path}#{first}". It has: {names}.',
            path=str(path),
            first=_tidy(definitions[0].name),
            names=", ".join(_tidy(each.name) for each in definitions[:20]),
        )
    return chosen[0]


def _calendar(definition: _Definition, path: Path) -> Calendar:
    if definition.time != _Time():
        raise BadInput(
            "calendar_day_length",
            "A day in {path} has {hours} hours of {minutes} minutes, but the rules of rest need 24 of 60. "
            "Change hoursInDay and minutesInHour in a copy of the file.",
            path=str(path),
            hours=definition.time.hours_in_day,
            minutes=definition.time.minutes_in_hour,
        )
    now = definition.current_date or _CurrentDate(definition.year.numeric_representation, 0, 0)
    leap = definition.leap_year
    return Calendar(
        name=_tidy(definition.name or path.stem),
        months=_months(definition.months),
        start=Date(now.year, now.month, now.day),
        leap_years=(max(leap.custom_mod or 0, 0) or "none") if leap.rule == "custom" else leap.rule,
        leap_origin=leap.starting_year or 0,
        eras=tuple(filter(None, map(_tidy, (definition.year.prefix, definition.year.postfix)))),
    )


def _months(listed: list[_Month]) -> tuple[Month, ...]:
    bundled = {words_of(name): month for month in HARPTOS_MONTHS + GREGORIAN_MONTHS for name in month.names}
    namesakes = Counter(bundled.get(words_of(entry.name)) for entry in listed)
    months: dict[Words, Month] = {}
    for entry in listed:
        name = next(name for name in _names_for(entry) if words_of(name) and words_of(name) not in months)
        leap_year_days = entry.number_of_leap_year_days
        month = Month(
            name,
            entry.number_of_days,
            entry.number_of_days if leap_year_days is None else leap_year_days,
            festival=entry.intercalary,
            first_day_number=1 + (entry.numeric_representation_offset or 0),
        )
        known = bundled.get(words_of(name))
        if known and namesakes[known] == 1:
            month = msgspec.structs.replace(
                month,
                russian=known.russian,
                russian_genitive=known.russian_genitive,
                aliases=(known.name, *known.aliases),
            )
        months[words_of(name)] = month
    return tuple(months.values())


def _names_for(entry: _Month) -> Iterator[str]:
    """A typed date has only the name to go by, so a repeat gets a letter. A number would pass for a year."""
    name = _tidy(entry.name)
    yield name
    for length in count(1):
        for letters in product(ascii_uppercase[1:], repeat=length):
            yield f"{name} ({''.join(letters)})".strip()


def _tidy(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
