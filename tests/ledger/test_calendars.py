import calendar as standard_calendar
import datetime
import json
import random
from pathlib import Path
from typing import Any

import msgspec
import pytest

from ledger.calendars.calendar import Calendar
from ledger.calendars.loading import load_calendar
from ledger.errors import BadInput

HARPTOS = load_calendar("harptos").starting_on("30 Flamerule 1492")
GREGORIAN = load_calendar("gregorian").starting_on("2026-12-31")


def definition(**fields: object) -> dict[str, Any]:
    return {
        "months": [
            {"name": "Holiday", "numberOfDays": 1, "numberOfLeapYearDays": 1, "intercalary": True},
            {
                "name": "Year",
                "numberOfDays": 20,
                "numberOfLeapYearDays": 19,
                "numericRepresentationOffset": 1,
            },
            {"name": "Long Feast", "numberOfDays": 7, "intercalary": True},
            {"name": "Moon 2", "numberOfDays": "10", "numberOfLeapYearDays": 13},
            {"name": "Holiday", "numberOfDays": 0, "numberOfLeapYearDays": 1, "intercalary": True},
            {"name": "Ready'reat", "numberOfDays": 5},
        ],
        "leapYear": {"rule": "custom", "customMod": 25},
        "currentDate": {"year": 3, "month": 2, "day": 1},
        "year": {"postfix": " cy"},
        **fields,
    }


def load(folder: Path, document: object, suffix: str = "") -> Calendar:
    path = folder / "world.json"
    path.write_text(json.dumps(document))
    return load_calendar(f"{path}{suffix}")


def test_default_starts() -> None:
    assert load_calendar("Харптос").date_text(1, "en") == "1 Hammer 1492"
    today = datetime.date.today().isoformat()
    assert load_calendar("GREGORIAN").day_of(today, 1) in (0, 1)


def test_festivals_and_the_leap_day() -> None:
    assert [HARPTOS.date_text(day, "en") for day in (2, 3, 4, 369)] == [
        "Midsummer 1492",
        "Shieldmeet 1492",
        "1 Eleasis 1492",
        "1 Eleasis 1493",
    ]
    assert [HARPTOS.date_text(day, "ru") for day in (1, 2)] == ["30 Флеймрула 1492", "Середина лета 1492"]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("30 FLAMERULE 1492 DR", 1),
        ("the 30th of Flamerule, 1492 D.R.", 1),
        ("Flamerule 30, 1492", 1),
        ("1492 Flamerule 30", 1),
        ("30-fla-1492", 1),
        ("flame 29", 0),
        ("30-го флеймрула 1492 г. ЛД", 1),
        ("30 Фламэруле 1492 года", 1),
        ("1492-08-01", 4),
        ("1.8.1492", 4),
        ("Midsummer", 2),
        ("1 Midsummer 1492", 2),
        ("Midsummer 1", 2),
        ("солнцеворот", 2),
        ("щитового схода", 3),
        ("Зелёнотравье 1492", -89),
        ("feast of moon", 125),
    ],
)
def test_harptos_as_typed(text: str, day: int) -> None:
    assert HARPTOS.day_of(text, near_day=1) == day


@pytest.mark.parametrize(
    "text",
    ["2026-12-31", "2026/12/31", "31.12.2026 г.", "31/12/2026", "12/31/2026", "31.12", "Dec 31st", "31 дек."],
)
def test_gregorian_as_typed(text: str) -> None:
    assert GREGORIAN.day_of(text, near_day=1) == 1


def test_a_missing_year_means_the_nearest() -> None:
    assert GREGORIAN.day_of("2 January", 1) == 3
    assert GREGORIAN.day_of("2 January", 300) == 368
    assert GREGORIAN.date_text(GREGORIAN.day_of("29 feb", 1), "en") == "29 February 2028"
    assert HARPTOS.date_text(HARPTOS.day_of("Shieldmeet", 800), "en") == "Shieldmeet 1496"


@pytest.mark.parametrize(
    ("calendar", "text", "code", "hint"),
    [
        (GREGORIAN, "01/02/2026", "date_ambiguous", "which number is the day"),
        (GREGORIAN, "29 February 2100", "date_no_such_day", "1 to 28"),
        (GREGORIAN, "31.12.26", "date_short_year", "in full"),
        (GREGORIAN, "12.31.2026", "date_no_such_month", "1 to 12"),
        (GREGORIAN, "1 ма", "date_ambiguous_month", "март, май"),
        (HARPTOS, "1 Ele", "date_ambiguous_month", "Eleasis, Eleint"),
        (HARPTOS, "3 Flamrule", "date_unknown_month", "Try: Flamerule"),
        (HARPTOS, "31 Hammer", "date_no_such_day", "1 to 30"),
        (HARPTOS, "Shieldmeet 1493", "date_not_that_year", "Shieldmeet"),
        (HARPTOS, "Hammer 1492", "date_needs_day", "1 Hammer 1492"),
        (HARPTOS, "1 Hammer " + "9" * 30, "date_far_year", "beyond"),
        (HARPTOS, "", "date_unreadable", "30 Flamerule 1492"),
        (HARPTOS, "9" * 5000, "date_unreadable", "30 Flamerule 1492"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else value.name,
)
def test_bad_dates(calendar: Calendar, text: str, code: str, hint: str) -> None:
    with pytest.raises(BadInput) as refusal:
        calendar.day_of(text, 1)
    assert refusal.value.code == code
    assert hint in str(refusal.value)


def test_gregorian_agrees_with_the_standard_library() -> None:
    for day in random.Random(1).sample(range(-739_000, 2_900_000), 1000):
        date = datetime.date(2026, 12, 31) + datetime.timedelta(day - 1)
        assert GREGORIAN.day_of(date.isoformat(), 1) == day
        assert GREGORIAN.date_text(day, "en").startswith(f"{date.day} ")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_date_reads_back(tmp_path: Path, language: str) -> None:
    for calendar in (HARPTOS, GREGORIAN, load(tmp_path, definition())):
        for day in (*range(-400, 400), -544_700, -(10**10), 10**10):
            assert calendar.day_of(calendar.date_text(day, language), near_day=1) == day


def test_a_calendar_survives_storage(tmp_path: Path) -> None:
    for calendar in (HARPTOS, GREGORIAN, load(tmp_path, definition())):
        stored = json.loads(json.dumps(msgspec.to_builtins(calendar)))
        assert msgspec.convert(stored, Calendar) == calendar


@pytest.mark.parametrize(
    "damage",
    [{"months": []}, {"leap_years": 0}, {"start": {"year": 1493, "month_index": 10, "day_index": 0}}],
)
def test_a_stored_calendar_is_validated(damage: dict[str, object]) -> None:
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(msgspec.to_builtins(HARPTOS) | damage, Calendar)


def test_simple_calendar(tmp_path: Path) -> None:
    calendar = load(tmp_path, {"calendar": definition()})
    assert [calendar.date_text(day, "en") for day in (1, -1)] == ["2 Long Feast 3", "21 Year 3"]
    assert calendar.day_of("1 readyreat 3 CY", 1) == 17
    assert calendar.date_text(calendar.day_of("Holiday (B)", 600), "en") == "Holiday (B) 25"


@pytest.mark.parametrize("origin", [0, 1, -7, 1493])
@pytest.mark.parametrize("rule", ["custom", "gregorian"])
def test_leap_years_count_from_the_starting_year(tmp_path: Path, rule: str, origin: int) -> None:
    months = [{"name": "Thaw", "numberOfDays": 2, "numberOfLeapYearDays": 3}]
    leap = {"rule": rule, "customMod": 25, "startingYear": origin}
    calendar = load(tmp_path, {"months": months, "leapYear": leap, "year": {"numericRepresentation": -420}})
    is_leap = standard_calendar.isleap if rule == "gregorian" else lambda year: year % 25 == 0
    dates = [f"{day} Thaw {year}" for year in range(-420, 420) for day in range(1, 3 + is_leap(year - origin))]
    assert [calendar.date_text(day, "en") for day in range(1, len(dates) + 1)] == dates
    leap_day = next(date for date in dates if date.startswith("3 "))
    assert calendar.day_of("3 Thaw", dates.index(leap_day) + 2) == dates.index(leap_day) + 1


def test_a_calendar_stored_without_an_origin_counts_from_year_0() -> None:
    stored = msgspec.to_builtins(HARPTOS)
    del stored["leap_origin"]
    assert msgspec.convert(stored, Calendar).date_text(3, "en") == "Shieldmeet 1492"


def test_known_months_get_their_russian_names(tmp_path: Path) -> None:
    calendar = load(tmp_path, {"months": [{"name": "Hammer", "numberOfDays": 30}]})
    assert calendar.date_text(2, "ru") == "2 Хаммера 1"


def test_one_of_several_calendars(tmp_path: Path) -> None:
    export = {"exportVersion": 2, "calendars": [definition(name="North"), definition(name="South")]}
    assert load(tmp_path, export, "#south").name == "South"
    with pytest.raises(BadInput, match="North, South"):
        load(tmp_path, export)


@pytest.mark.parametrize(
    ("document", "code"),
    [
        ({"name": "Mira"}, "calendar_foreign"),
        (definition(months=[{"name": "Void", "numberOfDays": 0}]), "calendar_invalid"),
        (definition(currentDate={"year": 1, "month": 9, "day": 0}), "calendar_invalid"),
        (definition(time={"hoursInDay": 30}), "calendar_day_length"),
    ],
)
def test_bad_files(tmp_path: Path, document: object, code: str) -> None:
    with pytest.raises(BadInput) as refusal:
        load(tmp_path, document)
    assert refusal.value.code == code


@pytest.mark.parametrize("name", ["harptoss", "", "x" * 5000], ids=["typo", "empty", "long"])
def test_unknown_calendar(name: str) -> None:
    with pytest.raises(BadInput, match="Use harptos, gregorian"):
        load_calendar(name)


def test_damaged_files_are_refused_or_read_back(tmp_path: Path) -> None:
    junk: list[object] = [
        None,
        True,
        -1,
        0,
        1,
        9999,
        2.5,
        10**30,
        "",
        "7",
        "-5",
        "of",
        "\ud800",
        "\x1b",
        "Year",
        [],
        {},
    ]
    chance = random.Random(591)
    for _ in range(500):
        document = definition()
        part = chance.choice([document, document["leapYear"], document["currentDate"], *document["months"]])
        part[chance.choice(list(part))] = chance.choice(junk)
        try:
            calendar = load(tmp_path, document)
        except BadInput as refusal:
            assert str(refusal).isprintable()
            continue
        for day in chance.sample(range(-300, 300), 10):
            assert calendar.day_of(calendar.date_text(day, "en"), 1) == day


def test_any_text_is_read_or_refused() -> None:
    pieces = ["1", "30", "0", "1492", "-", ".", "/", " ", " ", ",", "th", "mid", "Ches", "DR", "ё", "²", "٣"]
    chance = random.Random(30)
    for _ in range(2000):
        try:
            HARPTOS.day_of("".join(chance.choices(pieces, k=chance.randint(1, 7))), 1)
        except BadInput as refusal:
            assert str(refusal)
