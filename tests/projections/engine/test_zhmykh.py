"""The Zhmykh rules: each thing that their text says, each ruling, and each option."""

import pytest


@pytest.mark.parametrize(
    ("kind", "too_short", "end"), [("breather", "4m", "08:05"), ("short", "59m", "09:00"), ("long", "7h59m", "16:00")]
)
def test_how_long_each_rest_takes(play, kind, too_short, end):
    play("zhmykh", f'damage Mira 1; !1 rest {kind} --for {too_short}; rest {kind}; = now="day 1 {end}"')


@pytest.mark.parametrize("kind", ["breather", "short", "long"])
def test_the_shorter_rests_need_one_hp(play, kind):
    play("zhmykh", f"damage Mira 38; !1 rest {kind} Mira; heal Mira 1; rest {kind} Mira")


def test_a_breather_follows_anyone_s_strain_since_the_last_rest(play):
    play(
        "zhmykh",
        """
        !1 rest breather; damage Bran 1; rest breather Mira; !1 rest breather Mira; rest breather Bran
        exert Bran 1m; rest breather; exert 1m; rest short; !1 rest breather
        """,
    )


@pytest.mark.parametrize(("die", "hp", "wounds"), [("5", 15, 2), ("wound", 8, 1)])
def test_a_breather_s_one_die_heals_or_closes_a_wound(play, die, hp, wounds):
    play(
        "zhmykh",
        f"""
        damage Mira 30; afflict Mira wound 2; rest breather; spend Mira {die}; !1 spend Mira 1
        = Mira.hp={hp} Mira.wounds={wounds} Mira.hd=4
        """,
    )


def test_breathers_have_no_limit_and_lift_no_exhaustion(play):
    play(
        "zhmykh",
        """
        afflict Mira exhaustion; exert 1m; rest breather; exert 1m; rest breather; exert 1m; rest breather
        = Mira.exhaustion=1 Mira.rests.breather.left=null Mira.rests.short.left=2
        """,
    )


def test_what_is_eaten_in_a_breather_counts_for_the_night(play):
    play("zhmykh", "exert 1m; rest breather --food 1; rest long --food 0 --water 0; = Mira.exhaustion=0")


def test_two_short_rests_in_any_day_whatever_the_night(play):
    play("zhmykh", 'rest short; rest short; rest long; !1 rest short; rest short --when-ready; = now="day 2 09:00"')


@pytest.mark.parametrize(("score", "dice"), [(14, 3), (10, 1), (4, 1)])
def test_a_short_rest_spends_one_and_con_dice_but_at_least_one(play, score, dice):
    play(
        "zhmykh",
        f"sheet Mira --con {score}; rest short; spend Mira {'1 ' * dice}; !1 spend Mira 1; = Mira.hd={5 - dice}",
    )


def test_a_short_rest_s_dice_may_be_split_between_healing_and_wounds(play):
    play(
        "zhmykh", "set Mira hp=1; afflict Mira wound 2; rest short; spend Mira wound 6 wound; = Mira.hp=9 Mira.wounds=0"
    )


@pytest.mark.parametrize(("before", "after"), [(0, 0), (1, 0), (2, 2)])
def test_a_short_rest_lifts_only_a_lone_level_and_needs_no_food(play, before, after):
    play("zhmykh", f"set Mira exhaustion={before}; rest short --food 0 --water 0; = Mira.exhaustion={after}")


def test_a_long_rest_needs_six_hours_of_sleep(play):
    play("zhmykh", "!1 rest long --watch party=2h1m; rest long --watch party=2h")


@pytest.mark.parametrize(("strain", "dice"), [("damage Bran 5", 4), ("exert 59m --fight", 4), ("exert 1h", 0)])
def test_an_hour_of_activity_breaks_a_long_rest(play, strain, dice):
    play("zhmykh", f"set Bran hd=0; rest long; {strain} --at 12:00; = Bran.hd={dice}")


def test_a_broken_long_rest_can_start_again(play):
    play("zhmykh", "set Bran hd=0; rest long --for 11h; exert 1h --at 10:00; = Bran.hd=4")


def test_a_short_rest_is_an_hour_of_doing_nothing(play):
    play("zhmykh", "rest short; meal --at 08:30; = audit; exert Mira 1m --at 08:30; = audit 4")


def test_a_full_rest_takes_a_whole_day_and_comes_once_in_one(play):
    play("zhmykh", "!2 rest full --for 23h; rest full; !1 rest full --at 'day 1 09:00'")


def test_one_long_rest_a_day(play):
    play("zhmykh", 'rest long; !1 rest long; rest long --when-ready; = now="day 2 16:00"')


@pytest.mark.parametrize(
    ("terms", "after"),
    [
        ("", 1),
        ("--food 1 --water 0", 1),
        ("--food 0 --water 1", 1),
        ("--food 0 --water 0", 3),
        ("--food 0.9 --water 0.9", 3),
        ("--in-armor Mira", 2),
        ("--in-armor Mira --food 0 --water 0", 3),
    ],
)
def test_food_water_and_armour_decide_a_long_rest_s_exhaustion(play, terms, after):
    play("zhmykh", f"set Mira exhaustion=2; rest long {terms}; = Mira.exhaustion={after} Mira.saves_due=[]")


@pytest.mark.parametrize(
    ("terms", "levels"),
    [("47h --food 0 --water 0", 1), ("48h --food 0.5 --water 0.5", 2), ("48h --food 0", 0), ("48h --water 0", 0)],
)
def test_a_whole_day_awake_with_neither_food_nor_water_costs_a_level(play, terms, levels):
    play("zhmykh", f"awake {terms}; = Mira.exhaustion={levels}")


def test_days_without_food_alone_never_add_up(play):
    play("zhmykh", "downtime 20d --food 0; = Mira.exhaustion=0 Mira.hungry_days=0")


@pytest.mark.parametrize(("level", "dice"), [(1, 0), (5, 2), (6, 3)])
def test_a_long_rest_returns_half_the_dice_and_no_hp(play, level, dice):
    play(
        "zhmykh",
        f"sheet Mira --hd {level}d8; set Mira hp=1 hd=0; rest long; = Mira.hp=1 Mira.hd={dice}; !1 spend Mira 1",
    )


def test_dice_over_the_maximum_are_spent_at_once_or_lost(play):
    play(
        "zhmykh",
        """
        sheet Mira --hd 6d6; set Mira hp=1 hd=5; afflict Mira wound; rest long
        spend Mira 4 wound; !1 spend Mira 4; = Mira.hp=7 Mira.wounds=0 Mira.hd=6
        undo; rest short; spend Mira 4; = Mira.hd=5
        """,
    )


def test_a_full_rest_restores_everything_in_a_day(play):
    play(
        "zhmykh",
        """
        set Mira hp=0 hd=0; afflict Mira wound 3; rest full; !1 spend Mira 1
        = Mira.hp=38 Mira.hd=5 Mira.wounds=0 now="day 2 08:00"
        """,
    )


@pytest.mark.parametrize(
    "lines",
    [
        "rest full --unsafe",
        "rest full --in-armor Bran",
        "rest full --watch Bran=2h1m",
        "rest full; exert 1h --at 12:00",
        "downtime 1d --unsafe",
        "rest full; place wild --before 5",
    ],
)
def test_a_day_that_fails_as_a_full_rest_is_a_long_one(play, lines):
    play("zhmykh", f"set Bran hp=1 hd=0; {lines}; = Bran.hp=1 Bran.hd=4; = notes 5; = audit")


def test_a_day_whose_last_hours_are_broken_is_no_rest_at_all(play):
    play("zhmykh", "set Bran hp=1 hd=0; rest full; exert Bran 1h --at 04:00; = Bran.hd=0; = audit 5")


@pytest.mark.parametrize(
    ("before", "terms", "after"),
    [
        (3, "", 2),
        (2, "", 0),
        (1, "", 0),
        (2, "--water 1.9", 3),
        (2, "--water 0 --food 0", 3),
        (2, "--food 0.9", 2),
        (2, "--food 1 --water 2", 0),
    ],
)
def test_food_and_water_decide_a_full_rest_s_exhaustion(play, before, terms, after):
    play("zhmykh", f"set Mira exhaustion={before}; rest full {terms}; = Mira.exhaustion={after}")


def test_three_levels_take_two_full_days(play):
    play(
        "zhmykh",
        'set Mira exhaustion=3; rest full --for 2d; = Mira.exhaustion=0; = Mira.exhaustion=2 --at "day 2 08:00"',
    )


def test_only_full_days_count_toward_injuries(play):
    play(
        "zhmykh",
        """
        afflict Mira injury ribs --days 3; afflict Mira injury arm --days 1; rest long; = Mira.injuries.arm=1
        downtime 2d; = 'Mira.injuries={"ribs":1}'
        """,
    )


def test_long_and_full_rests_have_separate_limits(play):
    play("zhmykh", "rest full; rest long; = audit; = Mira.rests.long.left=0 Mira.rests.full.left=1")


@pytest.mark.parametrize(("length", "saves"), [("48h", "[]"), ("48h1m", "[10]"), ("72h", "[10]"), ("72h1m", "[10,15]")])
def test_sleep_saves_begin_after_two_days(play, length, saves):
    play("zhmykh", f"awake {length}; = Mira.saves_due={saves}")


@pytest.mark.parametrize(("before", "after"), [(0, 1), (1, 3), (2, 3), (3, 4)])
def test_a_failed_sleep_save_that_brings_the_second_level_brings_the_third(play, before, after):
    play("zhmykh", f"set Mira exhaustion={before}; awake 49h; save Mira fail; = Mira.exhaustion={after}")


@pytest.mark.parametrize(
    "cause", ["afflict Mira exhaustion", "rest long --food 0 --water 0", "awake 1d --food 0 --water 0"]
)
def test_no_other_cause_jumps_to_the_third_level(play, cause):
    play("zhmykh", f"set Mira exhaustion=1; {cause}; = Mira.exhaustion=2")


@pytest.mark.parametrize(
    ("terms", "after"), [("", 1), ("--food 0", 2), ("--water 0", 2), ("--food 0 --water 0", 3), ("--in-armor Mira", 2)]
)
def test_both_to_recover_needs_food_and_water(play, terms, after):
    play("zhmykh --option both-to-recover", f"set Mira exhaustion=2; rest long {terms}; = Mira.exhaustion={after}")


def test_spend_on_long_allows_any_dice_and_spare_ones_go_first(play):
    play("zhmykh --option spend-on-long", "set Mira hp=1 hd=4; rest long; spend Mira 1 1 1; = Mira.hp=10 Mira.hd=3")


def test_min_one_die_helps_at_the_first_level(play):
    play("zhmykh --option min-one-die", "sheet Mira --hd 1d8; set party hd=0; rest long; = Mira.hd=1 Bran.hd=4")


@pytest.mark.parametrize(
    ("lines", "levels"),
    [
        ("rest long --food 0 --water 0 --watch Mira=3h", 2),
        ("rest long --food 0 --watch Mira=3h", 1),
        ("rest long --watch Mira=3h", 1),
        ("meal; rest long --food 0 --water 0 --watch Mira=3h", 1),
        ("camp --food 0 --water 0; exert Mira 2h --at 'd1 10:00'; wake", 2),
        ("rest full --food 0 --water 0 --watch Mira=23h", 2),
        ("rest full --water 0 --watch Mira=23h", 1),
        ("downtime 2d --food 0 --water 0 --watch Mira=23h", 3),
    ],
)
def test_a_night_that_fails_costs_a_level_without_food_and_water_and_lifts_none(play, lines, levels):
    play("zhmykh", f"afflict Mira exhaustion; {lines}; = Mira.exhaustion={levels}")


def test_every_text_says_heavy_armour(gm):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38")
    lines = ["rules", "place safe --in-armor Mira", "status", "rest long --in-armor Mira", "rest full", "rest --help"]
    text = " ".join(" ".join(gm(line).out for line in lines).split()).replace("medium armour counts", "")
    assert text.count("armour") == text.count("heavy armour") > 5
