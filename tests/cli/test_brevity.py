"""What is said at the table is only what is news, while `show`, `why` and the JSON tell everything."""

import pytest

from cli.lines import Suggested
from cli.presentation.status import status_lines
from cli.presentation.words.formulas import worked_formula
from projections import requests
from projections.campaign import Campaign
from projections.engine.rules.formulas import Values

PARTY = """
    join Mira --class cleric=6 --con 14 --hp 45
    join Bran --class fighter=6 --con 16 --hp 58
    join Ilya --class wizard=6 --con 8 --hp 20
    join Dobbin --companion --hp 11"""


@pytest.fixture
def party(gm):
    gm(f"new T --rules zhmykh{PARTY}")


def told(gm, script):
    return [line.strip() for line in gm(script).out.splitlines()]


def test_an_ordinary_night_is_two_lines(gm, party):
    assert told(gm, "stock --food 9 --water 30\nplace wild\nwait 22:00\nrest long") == [
        "#9 day 1 22:00 - day 2 06:00  the party: long rest, 8h",
        "rations: 9 -> 6; pints of water: 30 -> 24",
    ]
    assert gm("show 9").out.count("time awake 14h -> 0h (slept 8h)") == 4


def test_sleep_is_no_time_awake(gm, party):
    gm("place safe\nwait 8h\nrest full")
    assert "time awake 8h -> 0h" in gm("why Mira sleep").out


def test_sleep_is_news_after_a_night_without_it(gm, party):
    assert "the party: time awake 30h -> 0h (slept 8h)" in told(gm, "place safe\nawake 30h\nrest long")


def test_a_sleep_save_is_news_only_when_it_is_near(gm, party):
    assert "DC 10" not in gm("wait 16h\nstatus").out
    assert "the party: a DC 10 save at day 3 08:01" in gm("wait 17h\nstatus").out


def test_the_saves_of_a_march_are_one_line(gm, party):
    due = "the party: 3 Constitution saves against a forced march are due: DC 11, 12, 13"
    assert told(gm, "exert 11h --march")[1:] == [due]
    assert gm("status").out.count("DC 11, 12, 13 (a forced march)") == 1
    assert told(gm, "save party 15")[1:] == ["the party: passed a DC 11 save against a forced march"]
    assert [step["rule"] for step in gm.json("show 6")["steps"]].count("save_due") == 12


@pytest.mark.parametrize(
    ("script", "who"),
    [
        ("damage party 1", "the party"),
        ("damage Mira,Bran,Ilya,Dobbin 1", "the party, Dobbin"),
        ("damage Mira,Bran,Dobbin 1", "Mira, Bran, Dobbin"),
        ("join Oda --hd 1d8 --con 10 --hp 8\nleave Oda\nwait 1h\ndamage party 1", "the party"),
        ("join Oda --hd 1d8 --con 10 --hp 8\ndamage Mira,Bran,Ilya 1\nwait 1h\nleave Oda", "Mira, Bran, Ilya"),
    ],
)
def test_the_party_is_everyone_who_was_in_it(gm, party, script, who):
    assert f"  {who}: damage 1" in gm(f"{script}\nlog").out


def test_hit_points_stay_beside_each_name(gm, party):
    gm("set Mira,Bran,Ilya hp=10")
    assert gm("damage party 4").out.count("HP 10 - 4 = 6") == 3


def test_what_a_night_restores_is_one_line_for_each(gm, party):
    gm("place wild\nuse Mira slot1\nuse Mira slot3\nwait 22:00")
    assert "Mira  restored: level 1 slots 4, level 3 slots 3" in told(gm, "rest long")


@pytest.mark.parametrize(
    ("line", "text"),
    [('session "Session 41"', "Session 41"), ("session Fog", "new session: Fog"), ('scene "Scene 2"', "Scene 2")],
)
def test_a_title_does_not_stutter(gm, party, line, text):
    assert told(gm, line)[0] == f"#6 day 1 08:00  {text}"


@pytest.mark.parametrize(
    ("formula", "level", "con", "text"),
    [
        ("max(level + con, ceil(level / 2))", 6, -1, "level 6 + Con -1 = 5"),
        ("max(level + con, ceil(level / 2))", 3, -3, "level 3 / 2 = 2, rounded up"),
        ("max(level // 2, 1)", 7, 0, "level 7 / 2 = 3, rounded down"),
        ("max(level // 2, 1)", 1, 0, "at least 1"),
        ("min(level, 4)", 9, 0, "at most 4"),
        ("max(con, -2) + level", 5, -1, "Con -1 + level 5 = 4"),
        ("level if safe else 0", 5, 0, "level 5"),
        ("1 if level >= 5 else 0", 5, 0, ""),
    ],
)
def test_arithmetic_reads_aloud(formula, level, con, text):
    assert worked_formula(formula, Values(level, con, 10 + 2 * con, 20, 0, 0, 0, 0)) == text


def test_the_status_keeps_its_suggestions_whole(gm):
    gm(f"new T --rules e5e{PARTY}")
    pieces = [piece for line in status_lines(Campaign("T.campaign").status(), "restledger ") for piece in line]
    commands = [piece.command for piece in pieces if isinstance(piece, Suggested)]
    assert commands == [requests.Place("safe"), requests.Place("wild")]
