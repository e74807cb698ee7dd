"""Damage, healing, dying and the maximum, which every rule set shares."""

import pytest


@pytest.mark.parametrize(("amount", "temp_hp", "hp"), [(4, 1, 38), (5, 0, 38), (6, 0, 37), (60, 0, 0)])
def test_damage_takes_temporary_hp_first_and_stops_at_zero(play, amount, temp_hp, hp):
    play("5e-2014", f"temp Mira 5; damage Mira {amount}; = Mira.temp_hp={temp_hp} Mira.hp={hp}")


def test_healing_stops_at_the_maximum(play):
    play("5e-2014", "damage Mira 5; heal Mira 4; = Mira.hp=37; heal Mira 4; = Mira.hp=38")


def test_half_damage_rounds_down(play):
    play("5e-2014", "damage party 7 --half Mira; = Mira.hp=35 Bran.hp=83")


def test_the_higher_temporary_hp_stay_unless_replaced(play):
    play(
        "5e-2014",
        """
        temp Mira 5; temp Mira 3; = Mira.temp_hp=5
        temp Mira 7; = Mira.temp_hp=7
        temp Mira 2 --replace; = Mira.temp_hp=2
        """,
    )


@pytest.mark.parametrize(("rest", "left"), [("short", 5), ("medium", 0), ("long", 0), ("long --watch Mira=3h", 5)])
def test_temporary_hp_end_only_with_a_night_that_counts(play, rest, left):
    play("e5e", f"temp Mira 5; rest {rest}; sleep 8h; = Mira.temp_hp={left}")


def test_temporary_hp_do_not_wake_the_dying(play):
    play("5e-2014", "damage Mira 38; temp Mira 5; = Mira.life=dying Mira.hp=0")


@pytest.mark.parametrize(
    ("before", "amount", "life"),
    [
        ("note fresh", 38, "dying"),
        ("note fresh", 75, "dying"),
        ("note fresh", 76, "dead"),
        ("temp Mira 1", 76, "dying"),
        ("damage Mira 38", 37, "dying"),
        ("damage Mira 38", 38, "dead"),
        ("afflict Mira drain 8", 60, "dead"),
        ("afflict Mira exhaustion 4", 38, "dead"),
    ],
)
def test_damage_left_over_kills_from_the_maximum_up(play, before, amount, life):
    play("5e-2014", f"{before}; damage Mira {amount}; = Mira.life={life}")


@pytest.mark.parametrize(("hit", "failed"), [("2", 0), ("2 --crit", 0), ("3", 1), ("3 --crit", 2)])
def test_a_hit_at_zero_is_a_failed_death_save(play, hit, failed):
    play("5e-2014", f"damage Mira 38; temp Mira 2; damage Mira {hit}; = Mira.death_saves.failed={failed}")


def test_a_hit_ends_being_stable_and_the_wait_to_wake(play):
    play(
        "5e-2014",
        """
        damage Mira 38; stabilize Mira; wait 3h; damage Mira 1; exert 2h --fight
        = Mira.life=dying Mira.death_saves.failed=1
        """,
    )


@pytest.mark.parametrize(
    ("rolls", "life", "hp"),
    [
        ("10 10", "dying", 0),
        ("10 9 19 2 10", "stable", 0),
        ("9 9 10 10 9", "dead", 0),
        ("1", "dying", 0),
        ("1 9", "dead", 0),
        ("9 9 20", "up", 1),
    ],
)
def test_death_saves(play, rolls, life, hp):
    play(
        "5e-2014",
        f"""
        damage Mira 38; deathsave Mira {rolls.replace(" ", "; deathsave Mira ")}
        = Mira.life={life} Mira.hp={hp}
        """,
    )


def test_only_the_dying_make_death_saves(play):
    play("5e-2014", "!1 deathsave Mira 5; damage Mira 38; stabilize Mira; !1 deathsave Mira 5")


def test_healing_wakes_and_clears_the_death_saves(play):
    play(
        "5e-2014",
        """
        damage Mira 38; deathsave Mira 1; deathsave Mira 12; heal Mira 1; = Mira.life=up
        damage Mira 1; = Mira.death_saves.failed=0 Mira.death_saves.passed=0
        """,
    )


def test_the_stable_wake_after_four_hours(play):
    play(
        "5e-2014",
        """
        damage Mira 38; stabilize Mira; wait 3h59m; = Mira.life=stable Mira.hp=0
        wait 1m; = Mira.life=up Mira.hp=1
        """,
    )


@pytest.mark.parametrize(
    "line",
    [
        "heal Mira 5",
        "damage Mira 5",
        "temp Mira 5",
        "set Mira hp=5",
        "stabilize Mira",
        "rest long Mira --force x",
        "cure Mira exhaustion",
        "afflict Mira wound",
        "meal Mira",
    ],
)
def test_only_revive_affects_the_dead(play, line):
    play("5e-2014", f"damage Mira 100; !1 {line}; > revive Mira")


@pytest.mark.parametrize(("option", "hp"), [("", 1), ("--hp 12", 12), ("--hp 99", 19)])
def test_revive_lifts_a_level_and_starts_the_awake_clock_afresh(play, option, hp):
    play(
        "5e-2014",
        f"""
        wait 10h; afflict Mira exhaustion 6; wait 5h; revive Mira {option}; wait 1h
        = Mira.life=up Mira.hp={hp} Mira.exhaustion=5 Mira.awake_minutes=60
        """,
    )


def test_the_maximum_is_drained_and_then_halved(play):
    play(
        "5e-2014",
        """
        afflict Mira drain 5; afflict Mira exhaustion 3; = Mira.max_hp=33 Mira.hp=33
        afflict Mira exhaustion; = Mira.max_hp=16 Mira.hp=16
        """,
    )


def test_lifting_a_drain_or_exhaustion_heals_nothing(play):
    play(
        "5e-2014",
        """
        afflict Mira drain 5; afflict Mira exhaustion 4; cure Mira drain; cure Mira exhaustion
        = Mira.max_hp=38 Mira.hp=16
        """,
    )


@pytest.mark.parametrize(
    ("affliction", "life"), [("drain 37", "up"), ("drain 38", "dead"), ("exhaustion 5", "up"), ("exhaustion 6", "dead")]
)
def test_no_maximum_or_a_sixth_level_kills(play, affliction, life):
    play("5e-2014", f"afflict Mira {affliction}; = Mira.life={life}")


@pytest.mark.parametrize(
    ("rules", "line", "maximum"),
    [
        ("5e-2014", "rest short", 30),
        ("5e-2014", "rest long", 33),
        ("5e-2014", "downtime 9d", 33),
        ("5e-2014", "cure Mira drain", 38),
        ("zhmykh", "rest long", 33),
        ("zhmykh", "rest full", 33),
        ("e5e", "rest medium", 30),
        ("e5e", "rest long", 33),
        ("e5e", "rest extended", 38),
    ],
)
def test_what_ends_an_ordinary_and_a_lasting_drain(play, rules, line, maximum):
    play(rules, f"afflict Mira drain 3; afflict Mira drain 5 --lasting; {line}; = Mira.max_hp={maximum}")


@pytest.mark.parametrize(
    ("line", "hp"),
    [
        ("heal Mira 5", 8),
        ("rest long", 8),
        ("rest short; spend Mira 5", 8),
        ("set Mira hp=0; stabilize Mira; wait 5h", 0),
        ("set Mira hp=0; deathsave Mira 20", 0),
        ("set Mira hp=20", 20),
        ("damage Mira 99; revive Mira --hp 4", 4),
        ("sheet Mira --hp 41", 11),
        ("cure Mira no-healing rot; heal Mira 5", 13),
    ],
)
def test_what_passes_a_block_on_healing(play, line, hp):
    play("5e-2014", f"damage Mira 30; afflict Mira no-healing rot; {line}; = Mira.hp={hp}")


def test_a_sheet_applies_from_its_own_time(play):
    play(
        "5e-2014",
        """
        set Mira hp=10 hd=2; rest short; spend Mira 1; wait 1h; sheet Mira --hd 6d8+1d6 --con 20 --hp 50
        = Mira.hp=25 Mira.hd=3 Mira.level=7 Mira.hit_dice.d6=1
        = Mira.hp=13 Mira.hd=1 Mira.level=5 Mira.con=14 --at 09:30
        """,
    )


def test_a_higher_maximum_raises_nobody_who_is_down_and_a_lower_one_only_caps(play):
    play(
        "5e-2014",
        """
        damage Mira 38; sheet Mira --hp 50; = Mira.hp=0 Mira.life=dying
        damage Bran 20; sheet Bran --hp 80; = Bran.hp=70; sheet Bran --hp 60; = Bran.hp=60
        """,
    )
