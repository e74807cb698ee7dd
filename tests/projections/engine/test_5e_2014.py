"""The two rests of the 2014 rules."""

import pytest


def test_a_short_rest_takes_an_hour_has_no_limit_and_spends_any_dice(play):
    play(
        "5e-2014",
        """
        !1 rest short --for 59m; set Mira hp=1; rest short; rest short; rest short; = Mira.hp=1
        spend Mira 1 1 1 1 1; = Mira.hp=16 Mira.hd=0 now="day 1 11:00"
        """,
    )


def test_a_short_rest_needs_no_hp(play):
    play("5e-2014", "set Mira hp=0; rest short Mira; spend Mira 3; = Mira.hp=5 Mira.life=up")


def test_a_long_rest_takes_eight_hours_once_a_day_and_may_be_unsafe(play):
    play("5e-2014", '!1 rest long --for 7h59m; rest long --unsafe; = now="day 1 16:00"; = notes; !1 rest long')


@pytest.mark.parametrize(("level", "dice"), [(1, 1), (3, 1), (4, 2), (9, 4)])
def test_a_long_rest_gives_all_hp_and_half_the_dice_but_at_least_one(play, level, dice):
    play(
        "5e-2014",
        f"""
        sheet Mira --hd {level}d8; set Mira hp=1 hd=0 exhaustion=2; rest long
        = Mira.hp=38 Mira.hd={dice} Mira.exhaustion=1
        """,
    )
