"""Regaining and spending hit dice."""

import pytest


def test_dice_are_spent_and_come_back_largest_first(play):
    play(
        "5e-2014",
        """
        sheet Mira --hd 2d6+3d10; rest short; spend Mira 1 1 1 1
        = Mira.hit_dice.d10=0 Mira.hit_dice.d6=1
        rest long; = Mira.hit_dice.d10=2 Mira.hit_dice.d6=1
        """,
    )


def test_a_size_can_be_chosen_while_its_pool_lasts(play):
    play(
        "5e-2014",
        """
        sheet Mira --hd 1d6+3d10; rest short; spend Mira d6:4; !1 spend Mira d6:4
        = Mira.hit_dice.d10=3 Mira.hit_dice.d6=0
        """,
    )


@pytest.mark.parametrize(("score", "roll", "hp"), [(14, 5, 17), (11, 5, 15), (9, 5, 14), (3, 4, 10), (3, 1, 10)])
def test_a_die_heals_its_roll_and_con_but_never_hurts(play, score, roll, hp):
    play(
        "5e-2014",
        f"sheet Mira --con {score} --hp 38; set Mira hp=10; rest short; spend Mira {roll}; = Mira.hp={hp} Mira.hd=4",
    )


def test_a_die_closes_a_wound_instead_of_healing(play):
    play(
        "5e-2014",
        """
        damage Mira 9; afflict Mira wound; rest short; spend Mira wound; !1 spend Mira wound
        = Mira.hp=29 Mira.wounds=0 Mira.hd=4
        """,
    )


def test_dice_need_a_rest_that_counted_for_that_character(play):
    play("5e-2014", "!1 spend Mira 3; rest short; damage Mira 5 --at 08:30; !1 spend Mira 3 --rest 4; spend Bran 3")


def test_a_die_too_many_refuses_the_whole_entry(play):
    play("5e-2014", "set Mira hp=1 hd=2; rest short; !1 spend Mira 3 3 3; spend Mira 3 3; = Mira.hp=11 Mira.hd=0")


def test_spare_dice_go_first_and_cost_nothing(play):
    play(
        "e5e",
        """
        set Bran hp=1 hd=8; rest long; = Bran.hd=9
        spend Bran 1; = Bran.hd=9 Bran.hp=17
        spend Bran 1; = Bran.hd=8 Bran.hp=21
        """,
    )


def test_spare_dice_are_lost_with_the_rest(play):
    play("e5e", "rest long; rest short; spend Bran 1; = Bran.hd=8")


def test_spare_dice_are_no_use_where_a_rest_lets_none_be_spent(play):
    play("5e-2014", "afflict Mira wound; rest long; !1 spend Mira wound")


def test_two_rests_that_end_together_each_keep_their_dice(play):
    play(
        "5e-2014",
        """
        set Mira hp=1; rest short --for 2h; spend Mira 3; rest short --at 09:00 --force x; spend Mira 3
        = Mira.hp=11 Mira.hd=3; = audit
        """,
    )
