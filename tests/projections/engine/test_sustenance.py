"""Food and water: what a night has, and what going short costs under the 2014 rules."""

import pytest


def test_silence_about_food_harms_nobody(play):
    play("5e-2014", "meal --food 0.1; rest long; awake 10d; = Mira.exhaustion=0 Mira.hungry_days=0")


def test_meals_and_the_rest_s_own_food_add_up(play):
    play(
        "5e-2014",
        """
        meal --food 0.25 --water 3; meal Mira --food 0.25 --water 1; rest long --food 0.5 --water 4
        = Mira.hungry_days=0 Mira.saves_due=[] Bran.hungry_days=0.5 Bran.saves_due=[15]
        """,
    )


@pytest.mark.parametrize(("wait", "hungry"), [("16h", 0), ("16h1m", 1)])
def test_a_meal_counts_for_a_day_exactly(play, wait, hungry):
    play("5e-2014", f"meal; wait {wait}; rest long --food 0; = Mira.hungry_days={hungry}")


def test_a_meal_feeds_one_night_only(play):
    play("5e-2014", "rest long; meal --at 16:00; downtime 2d --food 0; = Mira.hungry_days=1")


def test_a_night_that_neither_counts_nor_is_reckoned_leaves_its_meals(play):
    play("zhmykh", "meal; rest long --watch Mira=5h; rest long Mira --food 0 --water 0; = Mira.exhaustion=0")


def test_a_night_that_is_reckoned_uses_its_meals_though_it_does_not_count(play):
    play("5e-2014", "wait 8h; meal; rest long --watch Mira=5h; wait 8h; rest long Mira --food 0; = Mira.hungry_days=1")


def test_a_meal_that_states_one_thing_has_none_of_the_other(play):
    play(
        "5e-2014",
        "meal Mira --water 8; meal Bran; rest long --food 0 --water 0; = Mira.hungry_days=1 Bran.hungry_days=0",
    )


@pytest.mark.parametrize(("length", "days"), [("23h59m", 0), ("24h", 1), ("71h", 2)])
def test_each_full_day_awake_is_reckoned(play, length, days):
    play("5e-2014", f"awake {length} --food 0; = Mira.hungry_days={days}")


@pytest.mark.parametrize(("wait", "days"), [("7h59m", 1), ("8h", 2)])
def test_reckonings_are_sixteen_hours_apart(play, wait, days):
    play(
        "5e-2014",
        f"rest long --food 0 --watch Mira=3h; wait {wait}; rest long Mira --food 0; = Mira.hungry_days={days}",
    )


@pytest.mark.parametrize(
    ("before", "pints", "after", "saves"),
    [(0, 0, 1, "[]"), (0, 3.9, 1, "[]"), (1, 3.9, 3, "[]"), (0, 4, 0, "[15]"), (0, 7.9, 0, "[15]"), (0, 8, 0, "[]")],
)
def test_thirst(play, before, pints, after, saves):
    play(
        "5e-2014",
        f"""
        set Mira exhaustion={before}; rest long --water {pints}; = Mira.exhaustion={after} Mira.saves_due={saves}
        """,
    )


@pytest.mark.parametrize(("before", "total", "after"), [(0, 15, 0), (0, 14, 1), (2, 14, 3), (2, 15, 1)])
def test_a_save_against_thirst(play, before, total, after):
    play("5e-2014", f"set Mira exhaustion={before}; rest long --water 4; save Mira {total}; = Mira.exhaustion={after}")


def test_hunger_counts_days_and_a_whole_ration_clears_them(play):
    play(
        "5e-2014",
        """
        downtime 2d --food 0; downtime 3d --food 0.5; = Mira.hungry_days=3.5
        downtime 1d --food 1; = Mira.hungry_days=0
        """,
    )


@pytest.mark.parametrize(
    ("score", "days", "levels"), [(14, 5, 0), (14, 6, 1), (14, 8, 3), (10, 4, 1), (3, 1, 0), (3, 2, 1)]
)
def test_hunger_costs_a_level_a_day_past_three_and_con(play, score, days, levels):
    play("5e-2014", f"sheet Mira --con {score}; downtime {days}d --food 0; = Mira.exhaustion={levels}")


def test_thirst_is_reckoned_before_hunger(play):
    play("5e-2014", "sheet Mira --con 3; downtime 1d --food 0; downtime 1d --food 0 --water 0; = Mira.exhaustion=2")


@pytest.mark.parametrize(("provisions", "after"), [("--food 0", 2), ("--food 0.5", 1), ("--water 4", 1)])
def test_a_night_lifts_exhaustion_only_with_some_food_and_some_water(play, provisions, after):
    play("5e-2014", f"set Mira exhaustion=2; rest long {provisions}; = Mira.exhaustion={after}")


def test_after_going_short_only_a_full_day_of_both_brings_relief(play):
    play(
        "5e-2014",
        """
        downtime 1d --water 0; downtime 1d --food 0.5; = Mira.exhaustion=1
        downtime 1d --water 7; = Mira.exhaustion=1
        downtime 1d; = Mira.exhaustion=0
        """,
    )


def test_a_night_is_reckoned_before_a_day_awake_that_ends_with_it(play):
    play("5e-2014", "awake 24h --food 0; rest long --at 'day 2 00:00' --force x; = Mira.hungry_days=0")


def test_counted_supplies_feed_meals_assumed_meals_and_tending(play):
    play(
        "e5e",
        """
        set party hd=0; stock --food 5 --water 40 --kits 3; meal Mira --food 0.5; rest long --tended party
        = supplies.food=3 supplies.water=24 supplies.kits=1
        """,
    )


def test_an_overdraft_is_refused(play):
    play("5e-2014", "stock --food 1; !1 rest long; > stock; > --food 0; !1 meal; meal Mira; = supplies.food=0")


def test_an_overdraft_in_hindsight_is_a_problem_and_starves_nobody(play):
    play(
        "5e-2014",
        "stock --food 2; rest long; amend 4 stock --food 1; = audit 5; = Mira.hungry_days=0 Bran.hungry_days=0",
    )


def test_a_shortage_is_the_partys_wherever_it_is_told(play, gm):
    play(
        "5e-2014",
        "stock --food 1; camp; > counts for Mira, Bran; > not enough rations; status; > counts for Mira, Bran",
    )
    gm("stock --food 2\nwake\nundo 6")
    assert [(each["code"], each["who"]) for each in gm.json("audit", 1)["problems"]] == [("overdraft", "")]
    assert "the stock is now enough\n" in gm("redo").out
