"""The SRD 5.2 on resting, hunger and dying, a statement to a test; and the options of both editions."""

import pytest

from tests import scenario


@pytest.fixture
def mira(gm):
    """Plays some lines, and gives the named values of Mira."""
    gm('new Test --rules 5e-2024 --start "day 1 22:00"\njoin Mira --hd 6d8 --con 14 --hp 40')

    def play(script, *values):
        gm(script.replace("; ", "\n"))
        found = [gm.character("Mira")[value] for value in values]
        return found[0] if len(found) == 1 else tuple(found)

    return play


def test_exhaustion_never_halves_the_maximum_and_kills_at_six(gm, mira):
    assert mira("afflict Mira exhaustion 5", "max_hp") == 40
    assert "-10 on d20 tests; -25 ft speed" in gm("status").out
    assert mira("afflict Mira exhaustion", "life") == "dead"
    assert mira("revive Mira", "exhaustion", "hp") == (5, 1)


@pytest.mark.parametrize("kind", ["short", "long"])
def test_a_rest_needs_a_hit_point(gm, mira, kind):
    mira("damage Mira 40; stabilize Mira")
    assert "1 HP" in gm(f"rest {kind}", status=1).err


def test_a_die_heals_at_least_one(mira):
    assert mira("sheet Mira --con 4 --hp 40; set Mira hp=10; rest short; spend Mira 1; spend Mira 8", "hp", "hd") == (
        16,
        4,
    )


@pytest.mark.parametrize("interruption", ["damage Mira 1", "exert 1m --fight", "exert 1m --spell"])
def test_an_interrupted_short_rest_gives_nothing(mira, interruption):
    mira("ability Mira Surge --uses 1 --per short; use Mira Surge")
    assert mira("rest short", "may_spend", "abilities") == (6, {"Surge": 1})
    assert mira(f"{interruption} --at 22:30", "may_spend", "abilities") == (0, {"Surge": 0})


def test_a_long_rest_restores_everything_and_lifts_one_level(mira):
    mira("set Mira hp=1 hd=0 exhaustion=2 temp_hp=5; afflict Mira drain 7")
    mira("ability Mira Rage --uses 2 --per long; use Mira Rage 2; rest short")
    assert mira("", "temp_hp", "abilities") == (5, {"Rage": 0})
    values = ("hp", "hd", "exhaustion", "temp_hp", "abilities", "may_spend")
    assert mira("rest long", *values) == (40, 6, 1, 0, {"Rage": 2}, 0)


def test_a_long_rest_allows_two_hours_of_watch(gm, mira):
    gm("rest long --watch Mira=121m", status=1)
    assert mira("damage Mira 5; rest long --watch Mira=2h", "hp") == 40


def test_sixteen_hours_pass_between_long_rests(gm, mira):
    mira("rest long; damage Mira 5; wait 15h59m")
    gm("rest long --for 8h", status=1)
    assert mira("wait 1m; rest long --for 8h", "hp") == 40


@pytest.mark.parametrize(
    ("night", "end"),
    [
        ("wait 3h; damage Mira 1", "07:00"),
        ("wait 3h; exert 1m --spell", "07:00"),
        ("wait 3h; exert 10m --fight; damage Mira 1 --at 01:02; damage Mira 1 --at 01:07", "07:00"),
        ("wait 3h; damage Mira 1; wait 2h; damage Mira 1", "08:00"),
        ("wait 3h; exert 1h", "08:00"),
    ],
)
def test_each_interruption_costs_an_hour_and_leaves_a_short_rest(gm, mira, night, end):
    mira(f"set Mira hp=10; camp; {night}")
    hour = int(end[:2])
    hp, may_spend = mira(f"wake --at 'day 2 {hour - 1}:59'", "hp", "may_spend")
    assert hp <= 10 and may_spend == 6
    assert mira(f"undo; wake --at 'day 2 {end}'", "hp") == 40


def test_under_an_hour_of_walking_is_no_interruption(mira):
    assert mira("set Mira hp=10; camp; wait 3h; exert 59m; wake", "hp") == 40


def test_an_interruption_in_the_first_hour_leaves_no_short_rest(mira):
    assert mira("set Mira hp=10; camp; wait 59m; damage Mira 1; wake", "hp", "may_spend") == (9, 0)


def test_thirst_costs_a_level_that_only_a_full_days_water_lifts(mira):
    night = "rest long --when-ready --water"
    assert mira(f"{night} 4", "exhaustion", "saves_due") == (0, [])
    assert mira(f"{night} 3.9; {night} 0", "exhaustion") == 2
    assert mira(f"{night} 7", "exhaustion") == 2
    assert mira(f"{night} 8 --food 0", "exhaustion") == 1


def test_other_exhaustion_lifts_despite_thirst(mira):
    assert mira("afflict Mira exhaustion 2; rest long --water 0 --food 0", "exhaustion") == 2


def test_under_half_the_food_calls_for_a_save(mira):
    night = "rest long --when-ready --food"
    assert mira(f"{night} 0.5", "saves_due") == []
    assert mira(f"{night} 0.25", "saves_due") == [10]
    assert mira(f"save Mira 9; {night} 0.9", "exhaustion") == 1
    assert mira(f"{night} 1 --water 4", "exhaustion") == 0


def test_the_fifth_day_without_food_and_each_after_it_cost_a_level(mira):
    assert mira("downtime 4d --food 0", "exhaustion", "saves_due") == (0, [])
    assert mira("downtime 1d --food 0", "exhaustion") == 1
    assert mira("downtime 2d --food 0", "exhaustion") == 3


@pytest.mark.parametrize(
    ("script", "life", "hp"),
    [
        ("damage Mira 79", "dying", 0),
        ("damage Mira 80", "dead", 0),
        ("afflict Mira drain 40", "dead", 0),
        ("damage Mira 40; deathsave Mira 10; deathsave Mira 9; deathsave Mira 10; deathsave Mira 19", "stable", 0),
        ("damage Mira 40; deathsave Mira 1; deathsave Mira 9", "dead", 0),
        ("damage Mira 40; deathsave Mira 20", "up", 1),
        ("damage Mira 40; deathsave Mira 1; heal Mira 1; damage Mira 1; deathsave Mira 1", "dying", 0),
        ("damage Mira 40; damage Mira 1; damage Mira 1 --crit", "dead", 0),
        ("damage Mira 40; damage Mira 40", "dead", 0),
        ("damage Mira 40; stabilize Mira; damage Mira 1", "dying", 0),
        ("damage Mira 40; stabilize Mira; wait 4h", "up", 1),
        ("damage Mira 40; temp Mira 5", "dying", 0),
        ("temp Mira 5; temp Mira 3; damage Mira 7", "up", 38),
    ],
)
def test_dropping_and_dying(mira, script, life, hp):
    assert mira(script, "life", "hp") == (life, hp)


@pytest.mark.parametrize(("edition", "dice"), [("5e-2014", 3), ("5e-2024", 6)])
def test_gritty_realism(gm, mira, edition, dice):
    mira(f"rules use {edition} --option gritty-realism; set Mira hp=10 hd=0 exhaustion=2")
    gm("rest short --for 1h", status=1)
    assert mira("camp; wake; downtime 6d", "hp", "hd", "exhaustion", "saves_due") == (10, 0, 2, [])
    assert mira("rest long", "hp", "hd", "exhaustion") == (40, dice, 1)
    assert gm.json("status")["now"] == "day 15 06:00"
    assert mira("exert 1h --at 'day 12 12:00'", "hp") == 10
    assert mira("downtime 14d", "hp", "hd", "exhaustion") == (40, 6, 0)


@pytest.mark.parametrize(("edition", "dice"), [("5e-2014", 5), ("5e-2024", 6)])
def test_sleeping_in_armour(mira, edition, dice):
    night = "rest long --when-ready --in-armor Mira"
    mira("set Mira hp=10 hd=0 exhaustion=3")
    assert mira(night, "exhaustion") == 2
    mira(f"rules use {edition} --option sleep-in-armor; set Mira hp=10 hd=0")
    assert mira(night, "hp", "hd", "exhaustion") == (40, 1, 2)
    assert mira(f"{night}; rest long --when-ready", "hd", "exhaustion") == (dice, 1)
    assert mira(f"sheet Mira --hd 12d8; set Mira hd=3; {night}", "hd") == 5


@pytest.mark.parametrize(
    ("rest", "counts"),
    [
        ("--for 4h", True),
        ("--for 3h59m", False),
        ("--for 4h --watch Mira=1m", False),
        ("--for 6h --watch Mira=2h", True),
        ("--watch Mira=4h", True),
        ("--watch Mira=4h1m", False),
    ],
)
def test_a_trance_is_a_long_rest_in_four_hours_besides_any_watch(gm, mira, rest, counts):
    mira("sheet Mira --trance; damage Mira 20")
    gm(f"rest long {rest}", status=0 if counts else 1)
    assert gm.character("Mira")["hp"] == (40 if counts else 20)


@pytest.mark.parametrize(("length", "hp"), [("4h59m", 19), ("5h", 40)])
def test_an_interrupted_trance_needs_an_hour_more(mira, length, hp):
    assert mira(f"sheet Mira --trance; damage Mira 20; rest long --for {length}; damage Mira 1 --at 01:00", "hp") == hp


def test_four_hours_do_for_nobody_else_and_in_no_other_rules(gm, mira):
    assert "With trance you finish it in 4h" in gm("rules").out
    gm("rest long --for 4h", status=1)
    gm("sheet Mira --trance")
    for rules in ("5e-2014", "5e-2024 --option gritty-realism"):
        gm(f"rules use {rules}")
        assert gm.attempt("rest long --for 4h").status
        assert "With trance you finish" not in gm("rules").out


@pytest.mark.parametrize(
    "script",
    [
        "wait 16h; rest long Fen --for 4h; = now='day 2 08:00'",
        "wait 15h59m; !1 rest long Fen --for 4h; > day 2 04:00",
        "rest long Fen --for 4h --when-ready; = now='day 2 08:00'",
        "wait 10h; rest long Fen; = now='day 2 08:00'",
        "= Fen.rests.long.ready='day 2 04:00' Fen.rests.long.left=0; wait 16h; = Fen.rests.long.left=1",
        "rules; > The next may begin 16",
    ],
)
def test_the_next_long_rest_may_begin_16_hours_after_a_trance(gm, script):
    gm("new T --rules 5e-2024\njoin Fen --hd 5d8 --con 14 --hp 38 --trance\nrest long --for 4h")
    scenario.play(gm, script)


def test_a_resumed_long_rest_cannot_reach_back_into_the_16_hours(gm):
    gm("new T --rules 5e-2024\njoin Fen --hd 5d8 --con 14 --hp 38\nrest long\nwait 15h\nrest long --for 9h")
    scenario.play(gm, "damage Fen 9 --at 'd2 12:00'; = Fen.hp=29; amend 5 --for 10h; = Fen.hp=38")
