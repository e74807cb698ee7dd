import pytest

from ledger.clock import DAY, duration_text, parse_duration, parse_time, time_text
from ledger.errors import BadInput

NOW = DAY + 10 * 60


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("day 3 14:05", "day 3 14:05"),
        ("D3 14:05", "day 3 14:05"),
        ("День 3, 9:05", "day 3 09:05"),
        ("day 3 2:05 pm", "day 3 14:05"),
        ("day 3 12:30am", "day 3 00:30"),
        ("10:00", "day 2 10:00"),
        ("10:01", "day 1 10:01"),
        ("now", "day 2 10:00"),
    ],
)
def test_times(typed, meant):
    assert time_text(parse_time(typed, NOW)) == meant


def test_a_time_to_wait_for_is_the_next_one():
    assert time_text(parse_time("09:59", NOW, ahead=True)) == "day 3 09:59"
    assert time_text(parse_time("10:01", NOW, ahead=True)) == "day 2 10:01"


@pytest.mark.parametrize("typed", ["", "day 3", "24:00", "day 0 10:00", "10:60", "13:00 pm", "day 9999999 10:00"])
def test_what_is_no_time(typed):
    with pytest.raises(BadInput):
        parse_time(typed, NOW)


@pytest.mark.parametrize(
    ("typed", "minutes"), [("90m", 90), ("1h30m", 90), ("1 h 30 min", 90), ("1,5ч", 90), ("3D", 3 * DAY)]
)
def test_durations(typed, minutes):
    assert parse_duration(typed) == minutes == parse_duration(duration_text(minutes))


@pytest.mark.parametrize("typed", ["", "8", "h", "0m", "-1h", "0.5m", "1h30", "2 weeks", "99999999d"])
def test_what_is_no_duration(typed):
    with pytest.raises(BadInput):
        parse_duration(typed)
