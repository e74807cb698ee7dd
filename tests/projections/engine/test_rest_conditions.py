"""Whether a rest counts, under every rule set."""

import pytest


def test_each_character_is_judged_alone(play):
    play("5e-2014", "set party hp=5; rest long --watch Mira=3h; > Mira; = Mira.hp=5 Bran.hp=90; = audit 5")


def test_a_rest_that_does_not_count_gives_its_sleep_and_uses_no_limit(play):
    play(
        "5e-2014",
        """
        set Mira hp=0 hd=0 exhaustion=1; rest long
        = Mira.hd=0 Mira.exhaustion=1 Mira.awake_minutes=0 Mira.rests.long.left=1
        """,
    )


@pytest.mark.parametrize(("start", "hp"), [("10:00", 38), ("10:59", 38), ("11:00", 5)])
def test_only_the_last_stretch_of_a_rest_matters(play, start, hp):
    play("5e-2014", f"set Mira hp=5; rest long --for 11h; exert Mira 1h --at {start}; = Mira.hp={hp}")


@pytest.mark.parametrize(("start", "hp"), [("08:00", 38), ("08:01", 5)])
def test_a_window_may_not_overlap_a_rest_that_counted(play, start, hp):
    play("5e-2014", f"set Mira hp=5; rest long --for 9h; rest short --at {start}; = Mira.hp={hp}")


@pytest.mark.parametrize(("healed", "hp"), [("09:00", 38), ("10:00", 38), ("10:01", 1)])
def test_one_hp_is_needed_as_the_window_opens(play, healed, hp):
    play("5e-2014", f"set Mira hp=0; rest long --for 10h; heal Mira 1 --at {healed}; = Mira.hp={hp}")


def test_waking_by_itself_before_the_window_opens_is_enough(play):
    play(
        "5e-2014",
        "set Mira hp=0; stabilize Mira; !1 rest long Mira --for 11h59m; rest long Mira --for 12h; = Mira.hp=38",
    )


def test_dropping_after_the_window_opens_does_not_spoil_it(play):
    play("5e-2014", "rest long; damage Mira 38 --at 12:00; = Mira.hp=38 Mira.life=up")


def test_a_rest_counts_for_someone_who_is_back_by_its_end(play):
    play(
        "5e-2014", "set Mira hp=0; damage Mira 99; rest long Mira,Bran --for 10h; revive Mira --at 09:00; = Mira.hp=38"
    )


@pytest.mark.parametrize(("second", "hp"), [("29m", 38), ("30m", 5)])
def test_minutes_of_exertion_add_up(play, second, hp):
    play(
        "5e-2014",
        f"set Mira hp=5; rest long; exert 30m --at 09:00; exert Mira {second} --fight --at 12:00; = Mira.hp={hp}",
    )


@pytest.mark.parametrize(("at", "problems"), [("08:00", ""), ("08:01", "4"), ("08:59", "4"), ("09:00", "")])
def test_damage_breaks_a_short_rest_only_between_its_first_and_last_minutes(play, at, problems):
    play("5e-2014", f"rest short; damage Mira 1 --at {at}; = audit {problems}")


@pytest.mark.parametrize(
    ("kind", "strain"), [("breather", "exert 1m"), ("breather", "damage Mira 1"), ("short", "exert Mira 1m")]
)
def test_any_strain_breaks_a_breather_or_a_short_rest(play, kind, strain):
    play("zhmykh", f"damage Bran 1; rest {kind}; = audit; {strain} --at 08:02; = audit 5")


@pytest.mark.parametrize(
    ("trance", "length", "watch", "hp"),
    [
        ("no-trance", "8h", "2h", 38),
        ("no-trance", "8h", "2h1m", 5),
        ("no-trance", "9h", "3h", 38),
        ("no-trance", "9h", "3h1m", 5),
        ("trance", "8h", "4h", 38),
        ("trance", "8h", "4h1m", 5),
        ("trance", "10h", "6h", 38),
    ],
)
def test_a_watch_may_take_two_hours_or_four_with_trance_and_any_overrun(play, trance, length, watch, hp):
    play(
        "5e-2014",
        f"sheet Mira --{trance}; set Mira hp=5; rest long --for {length} --watch Mira={watch}; = Mira.hp={hp}",
    )


def test_time_awake_inside_a_rest_adds_to_the_watch(play):
    play(
        "5e-2014",
        """
        set party hp=5; rest long --watch Mira=1h; awake 90m --at 10:00
        = Mira.hp=5 Mira.awake_minutes=480 Bran.hp=90 Bran.awake_minutes=0
        """,
    )


def test_a_limit_rolls_from_end_to_end_and_exactly_a_day_is_legal(play):
    play("5e-2014", 'rest long; wait 15h59m; !1 rest long --for 8h; rest long --for 8h1m; = now="day 2 16:00"')


def test_a_limit_is_each_character_s_own(play):
    play("5e-2014", "rest long Mira; = Mira.rests.long.left=0 Bran.rests.long.left=1")


def test_a_night_sleeps_in_by_up_to_three_hours_and_says_so(play):
    play("5e-2014", 'rest long; wait 12h59m; !1 rest long; wait 1m; rest long; > 3h; = now="day 2 16:00"')


@pytest.mark.parametrize(("length", "now", "problems"), [("9h", "day 2 17:00", ""), ("11h", "day 2 16:00", "7")])
def test_a_night_sleeps_in_for_as_many_as_it_can_help(play, length, now, problems):
    play(
        "5e-2014",
        f'rest long Mira; rest long Bran --for {length}; wait 06:00; rest long; = now="{now}"; = audit {problems}',
    )


def test_a_night_never_sleeps_in_for_a_watch_or_for_strain(play):
    play("5e-2014", "!1 rest long --watch party=3h; exert 1h; !1 rest long --at 08:00")


@pytest.mark.parametrize(
    ("rules", "line"),
    [("zhmykh", "rest full --for 30h"), ("e5e", "rest extended --for 121h"), ("5e-2014", "downtime 12h")],
)
def test_rests_of_days_take_whole_days(play, rules, line):
    play(rules, f"!2 {line}; > whole days")


def test_each_day_of_downtime_is_a_long_rest(play):
    play(
        "5e-2014",
        """
        set Bran hd=0 exhaustion=3; downtime 2d; = Bran.hd=8 Bran.exhaustion=1
        = Bran.hd=4 Bran.exhaustion=2 --at "day 2 08:00"
        """,
    )


def test_days_are_judged_one_by_one(play):
    play(
        "5e-2014",
        'set Bran exhaustion=3; downtime 3d; exert Bran 1h --at "day 3 05:00"; = Bran.exhaustion=1; = audit 5',
    )


def test_food_and_watch_are_per_day(play):
    play("zhmykh", "set party exhaustion=5; rest full --for 3d --food 1 --water 2 --watch Mira=2h; = Mira.exhaustion=2")


def test_force_waives_every_condition_and_still_uses_the_limit(play):
    play(
        "zhmykh",
        """
        set Mira hp=0; rest full --unsafe --in-armor Mira --watch Mira=9h --force "a miracle"
        = Mira.hp=38 Mira.rests.short.left=2; = audit; = notes 5
        rest long --for 1m --force again; rest long --for 1m --force "and again"; !1 rest long
        """,
    )


def test_thirst_comes_before_relief_and_relief_before_healing(play):
    play(
        "5e-2014",
        """
        set Mira exhaustion=4 hp=1; afflict Mira drain 4; rest long; = Mira.exhaustion=3 Mira.hp=38
        set Bran exhaustion=2; rest long Bran --when-ready --water 1; = Bran.exhaustion=4 Bran.hp=45
        """,
    )


@pytest.mark.parametrize(
    ("rules", "kind", "ki", "rage"),
    [
        ("zhmykh", "breather", 0, 0),
        ("zhmykh", "short", 2, 0),
        ("zhmykh", "long", 2, 1),
        ("zhmykh", "full", 2, 1),
        ("e5e", "short", 2, 0),
        ("e5e", "medium", 2, 1),
        ("e5e", "long", 2, 1),
        ("e5e", "extended", 2, 1),
        ("5e-2014", "short", 2, 0),
        ("5e-2014", "long", 2, 1),
    ],
)
def test_which_abilities_a_rest_restores(play, rules, kind, ki, rage):
    play(
        rules,
        f"""
        ability Mira Ki --uses 2 --per short; ability Mira Rage --uses 1 --per long
        use Mira Ki 2; use Mira Rage; exert 1m; rest {kind}
        = Mira.abilities.Ki={ki} Mira.abilities.Rage={rage}
        """,
    )
