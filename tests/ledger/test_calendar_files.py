"""Calendars from Calendaria, Seasons & Stars, Fantasy-Calendar and Simple Calendar's settings."""

import copy
import json
import random

import pytest

from ledger.calendars.loading import load_calendar
from ledger.errors import BadInput


@pytest.fixture
def load(tmp_path):
    def load_document(document, suffix=""):
        path = tmp_path / "calendar.json"
        path.write_text(json.dumps(document))
        return load_calendar(f"{path}{suffix}")

    return load_document


def dates(calendar, count):
    return ", ".join(calendar.date_text(day, "en") for day in range(1, count + 1))


def calendaria(**fields):
    months = {
        "z": {"name": "Sow", "days": 1, "leapDays": None},
        "a": {"name": "CALENDARIA.Calendar.Fen.Month.Fair", "days": 0, "leapDays": 1, "type": "intercalary"},
    }
    years = {"yearZero": 501, "leapYear": {"leapStart": 0, "leapInterval": 2}}
    return {"name": "CALENDARIA.Calendar.Fen.Name", "months": {"values": months}, "years": years, **fields}


def seasons(**fields):
    return {
        "translations": {"en": {"label": "Fen"}},
        "year": {"currentYear": 500, "suffix": " AF"},
        "leapYear": {"rule": "custom", "interval": 2, "offset": 1, "month": "Sow", "extraDays": -1},
        "months": [{"name": "Sow", "days": 2}],
        "intercalary": [{"name": "Fair", "after": "Sow"}, {"name": "Eve", "before": "Sow", "leapYearOnly": True}],
        **fields,
    }


def fantasy(*leap_days, today=(500, 0, 1), reap=None, **static):
    timespans = [{"name": "Sow", "type": "month", "length": 2}, {"name": "Reap", "length": "1", **(reap or {})}]
    return {
        "dynamic_data": dict(zip(["year", "timespan", "day"], today, strict=True)),
        "static_data": {"year_data": {"timespans": timespans, "leap_days": list(leap_days)}, **static},
    }


def fair(**fields):
    return {"name": "Fair", "timespan": 0, "interval": "2", "offset": 0, "intercalary": True, "day": 2, **fields}


SETTINGS = [{"name": name, "months": [{"name": name, "numberOfDays": 2}]} for name in ["North", "South"]]
TODAY = {"year": 10, "month": 0, "dayOfMonth": 0}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (calendaria(), "1 Sow 501, 1 Sow 502, Fair 502, 1 Sow 503"),
        (calendaria(leapYearConfig={"rule": "none"}), "1 Sow 501, 1 Sow 502, Fair 502"),
        (calendaria(leapYearConfig={"rule": "simple", "interval": 4, "start": 1}), "1 Sow 501, Fair 501, 1 Sow 502"),
        (calendaria(leapYearConfig={"rule": "custom", "pattern": "+3", "start": 1}), "1 Sow 501, Fair 501"),
        (calendaria(leapYearConfig={"rule": "gregorian"}, years={"yearZero": 500}), "1 Sow 500, 1 Sow 501"),
        (calendaria(currentDate=TODAY), "1 Sow 10"),
        ({"settings": {}, "calendarData": calendaria(currentDate=TODAY)}, "1 Sow 511"),
        (calendaria(months={"values": [{"name": "Sow", "days": 9}]}), "1 Sow 501, 2 Sow 501"),
        (seasons(), "1 Sow 500, 2 Sow 500, Fair 500, Eve 501, 1 Sow 501, Fair 501, 1 Sow 502"),
        (seasons(leapYear={"rule": "gregorian", "offset": 1}, year={"currentYear": 400}), "Eve 400, 1 Sow 400"),
        (fantasy(fair()), "1 Sow 500, 2 Sow 500, Fair 500, 1 Reap 500, 1 Sow 501, 2 Sow 501, 1 Reap 501"),
        (fantasy(fair(), today=(500, 0, 3)), "Fair 500, 1 Reap 500"),
        (fantasy(fair(day=0), today=(501, 0, 2)), "2 Sow 501, 1 Reap 501, Fair 502"),
        (fantasy(fair(interval="1"), today=(501, 0, 2)), "2 Sow 501, Fair 501"),
        (fantasy(fair(intercalary=False, offset=1), today=(501, 0, 2)), "2 Sow 501, 3 Sow 501, 1 Reap 501"),
        (fantasy(fair(interval="400,!100,4"), today=(500, 0, 2)), "2 Sow 500, 1 Reap 500"),
        (fantasy(reap={"interval": 2, "offset": 1}), "1 Sow 500, 2 Sow 500, 1 Sow 501, 2 Sow 501, 1 Reap 501"),
        (fantasy(clock={"enabled": False, "hours": 30}), "1 Sow 500"),
        (SETTINGS[:1], "1 North 1, 2 North 1, 1 North 2"),
    ],
)
def test_dates(load, document, expected):
    assert dates(load(document), expected.count(",") + 1) == expected


def test_names_and_eras(load):
    assert load(calendaria()).name == load(seasons()).name == "Fen"
    assert load(seasons()).day_of("Fair 500 AF", 1) == 3
    assert load(calendaria(eras={"a": {"abbreviation": "AF"}})).day_of("1 Sow 502 AF", 1) == 2


def test_one_calendar_of_a_stored_setting(load):
    setting = {"key": "foundryvtt-simple-calendar.calendar-configuration", "value": json.dumps(SETTINGS)}
    assert load(setting, "#south").name == load(SETTINGS, "#south").name == "South"


@pytest.mark.parametrize(
    ("document", "code", "named"),
    [
        (calendaria(leapYearConfig={"rule": "custom", "pattern": "!50,5"}), "calendar_leap_rule", "!50,5"),
        (calendaria(days={"hoursPerDay": 20}), "calendar_day_length", "20 hours"),
        (calendaria(months={"values": {}}), "calendar_monthless", "no months"),
        (seasons(time={"minutesInHour": 50}), "calendar_day_length", "50 minutes"),
        ({"baseCalendar": "fen", "variants": {}}, "calendar_variants", "variants"),
        (fantasy(fair(day=1)), "calendar_day_inside_month", "Fair"),
        (fantasy(fair(), fair(name="Moot", interval="3")), "calendar_leap_rules", "Fair, Moot"),
        (fantasy(fair(timespan=1), reap={"interval": 2}), "calendar_leap_rules", "Reap, Fair"),
        (fantasy(fair(cyclic_interval=True)), "calendar_leap_rule", "Fair"),
        (fantasy(eras=[{"name": "Ruin", "settings": {"restart": True}}]), "calendar_era", "Ruin"),
        (fantasy(today=(-5, 0, 1)), "calendar_no_year_zero", "year 0"),
        (fantasy(today=(500, 0, 9)), "calendar_invalid", "start"),
        (fantasy(clock={"enabled": True, "hours": 30}), "calendar_day_length", "30 hours"),
        (SETTINGS, "calendar_which", "North, South"),
        ([], "calendar_foreign", "Calendaria"),
    ],
)
def test_what_cannot_be_kept_is_named(load, document, code, named):
    with pytest.raises(BadInput, match=named) as refusal:
        load(document)
    assert refusal.value.code == code


def places(node):
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


@pytest.mark.parametrize("original", [calendaria(currentDate=TODAY), seasons(), fantasy(fair()), SETTINGS[:1]])
def test_a_damaged_file_is_refused_or_gives_dates_that_read_back(load, original):
    chance = random.Random(500)
    for _ in range(300):
        document = copy.deepcopy(original)
        parent, key = chance.choice(list(places(document)))
        parent[key] = chance.choice([None, True, -1, 0, 2.5, 10**30, "", "!", "\ud800", [], [[1]], {}])
        try:
            calendar = load(document)
        except BadInput as refusal:
            assert str(refusal).isprintable()
        else:
            assert calendar.day_of(calendar.date_text(9, "en"), 1) == 9
