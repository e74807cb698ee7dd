"""plan with effects, forms and slots, and on the road."""

import pytest

from cli.lines import Suggested
from cli.presentation.plan import plan_lines
from projections.campaign import Campaign

PARTY = """join Oda --class "cleric 7" --con 14 --hp 52
join Kira --class "druid 7" --con 14 --hp 50
"""


def begin(gm, rules, script):
    gm(f"new Test --rules {rules}\n{PARTY}" + script.replace("; ", "\n"))


def commands(series):
    return [command for step in series["steps"] for command in step["commands"]]


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024", "e5e", "zhmykh"])
@pytest.mark.parametrize(
    "script",
    [
        "effect party aid; damage Oda 3",
        "effect Oda heroes-feast 12; damage Oda 20",
        "effect Oda curse --max -9 --for 3h",
        "use Oda s3; use Kira wild-shape",
        "damage Kira 9; effect Kira true-polymorph 30 --for 3d; damage Kira 4",
        "damage Kira 9; rest short; effect Kira wild-shape 30",
        "damage Oda 9; effect Oda chill-touch --for 10h",
        "place safe --watch Oda=3h; use Oda s1",
        "join Mule --companion --hp 11; damage Mule,Oda 5",
    ],
)
def test_following_it_leaves_everyone_fit_when_it_says(gm, rules, script):
    begin(gm, rules, script)
    series = gm.json("plan")["to_fitness"]
    assert gm.attempt("plan", "ru").status == 0 and not series["remaining"]
    gm("\n".join([*commands(series), "audit"]))
    status = gm.json("status")
    assert status["now"] == series["end"]
    oda, kira = status["characters"]["Oda"], status["characters"]["Kira"]
    assert (oda["hp"], kira["hp"]) == (oda["max_hp"], kira["max_hp"]) and oda["max_hp"] >= 52
    assert (oda["abilities"]["slot1"], oda["abilities"]["slot3"]) == (4, 3)


def test_a_bonus_to_the_maximum_is_no_need(gm):
    begin(gm, "5e-2014", "effect party aid; ability Oda Wand --uses 3 --per dawn; use Oda wand")
    assert "Everyone is fit already" in gm("plan").out


def test_a_rest_shows_what_comes_back_what_ends_and_what_a_form_gains(gm):
    begin(gm, "5e-2014", "use Oda s1; use Oda s2; effect Oda aid; effect Kira wild-shape 30; damage Kira 6")
    short, long = gm("plan").out.split("long rest")[:2]
    assert "1 die heals to 30 on average (form's HP); Wild Shape 1 -> 2" in short
    assert "2 spell slots back; over by then: aid" in long


def test_a_form_is_dropped_only_if_it_would_take_the_healing(gm):
    begin(gm, "5e-2014", "damage Kira 5; effect Kira wild-shape 30")
    plan = gm.json("plan")
    assert commands(plan["to_fitness"]) == ["rest long"]
    assert commands(plan["to_full_hp"])[:2] == ["end Kira wild-shape", "rest short"]


def test_an_effect_that_no_rest_lifts_has_to_be_ended(gm):
    begin(gm, "5e-2014", "effect Oda curse --max -9 --until ended")
    assert "Resting does not remove this. To cure it: restledger end Oda curse" in gm("plan").out


def test_safety_comes_from_the_place(gm):
    begin(gm, "e5e", "place wild; afflict Oda exhaustion")
    assert gm.json("plan")["to_fitness"]["remaining"]["Oda"]["exhaustion"] == 1
    assert "everyone would be fit in 8h. Once they are there: restledger place safe" in gm("plan").out
    gm("place safe")
    assert commands(gm.json("plan")["to_fitness"]) == ["rest long"]


@pytest.mark.parametrize("rules", ["5e-2014", "e5e", "zhmykh"])
@pytest.mark.parametrize("place", ["place safe", "wait 1m", "place safe Oda; place wild Kira"])
def test_nobody_goes_thirsty_in_a_safe_place(gm, rules, place):
    begin(gm, rules, f"{place}; stock --food 9 --water 0; use Oda s1")
    text = gm("plan").out
    assert "without" not in text and "--water 0" not in text and "Once they have it: restledger stock --water" in text


def test_in_the_wild_they_may_have_to_and_with_board_they_need_nothing(gm):
    begin(gm, "zhmykh", "place wild; stock --food 9 --water 0; use Oda s1")
    assert "without pints of water" in gm("plan").out
    gm("place safe --board")
    series = gm.json("plan")["to_fitness"]
    assert not series["shortfall"] and not any(series["supplies"].values())


def test_each_group_is_planned_at_its_own_time_and_place(gm):
    begin(gm, "e5e", "damage party 9; split scouts Kira; place wild scouts; exert scouts 5h")
    others, scouts = plans = gm.json("plan")["groups"]
    assert (others["now"], scouts["now"]) == ("day 1 08:00", "day 1 13:00") and scouts == gm.json("plan scouts")
    assert commands(others["to_fitness"]) == ["rest long Oda"]
    gm("\n".join([*(command for plan in plans for command in commands(plan["to_fitness"])), "audit"]))
    assert (gm.character("Oda")["hp"], gm.character("Kira")["hp"]) == (52, 50)


@pytest.mark.parametrize("script", ["damage Oda 60; damage Kira 3", "camp", "place wild; afflict Oda exhaustion"])
def test_every_command_can_be_a_button(gm, script):
    begin(gm, "e5e", script)
    lines = plan_lines(Campaign("Test.campaign").seen().plan(), "$")
    offered = [piece for line in lines for piece in ([line] if isinstance(line, str) else line) if "$" in piece]
    assert offered and all(isinstance(piece, Suggested) for piece in offered)


def test_players_learn_no_secret_name(gm):
    begin(gm, "5e-2014", "ability Oda Hexcraft --uses 2 --per long --secret; use Oda Hexcraft")
    gm("effect Kira Hexmark --max -5 --until ended --secret\neffect Kira Hexveil --for 1h --secret")
    assert all(name in gm("plan").out for name in ["Hexcraft", "Hexmark", "Hexveil"])
    assert "Hex" not in repr(Campaign("Test.campaign").seen(players=True).plan())
