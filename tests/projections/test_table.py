"""Camps, supplies, traits, plans and statistics."""

import pytest

from tests.properties.histories import Author


def test_a_broken_camp_is_recorded_and_says_how_to_start_again(gm, play):
    play("5e-2014", "damage Mira 9; camp; wait 2h; exert 1h --fight; status; > Camp")
    command = gm("wake").out.partition("It would count")[2].splitlines()[0].partition("restledger ")[2]
    assert gm.character("Mira")["hp"] == 29
    gm(command)
    assert gm.character("Mira")["hp"] == 38


def test_the_short_rest_offered_for_a_failed_night_can_be_taken(gm, play):
    play("e5e", "damage Mira 9")
    gm(gm("rest long --watch Mira=3h").out.partition("instead: restledger ")[2].splitlines()[0])
    gm("spend Mira 3")
    assert (gm.character("Mira")["hp"], gm.json("status")["now"]) == (34, "day 1 16:00")


def test_supplies_are_drawn_on_and_counted_in_days(play):
    play(
        "e5e",
        """
        set party hd=0; stock --food 5 --water 48 --kits 1; = days_left.food=2 days_left.water=3
        !1 rest long --tended party; rest long --tended Mira; = supplies.food=3 supplies.water=32 supplies.kits=0
        !1 downtime 2d; downtime 2d --food 0
        """,
    )


def test_someone_who_needs_no_food_water_or_sleep(play):
    play(
        "zhmykh",
        """
        sheet Mira --needs-no food,water,sleep; stock --food 1; = days_left.food=1
        awake 72h --food 0 --water 0; = Mira.exhaustion=0 Mira.saves_due=[] Bran.exhaustion=3 Bran.saves_due=[10]
        """,
    )


def test_a_bonus_to_each_hit_die(play):
    play("e5e", "sheet Mira --die-bonus 3; damage Mira 30; rest short; spend Mira 1 2; = Mira.hp=21")


@pytest.mark.parametrize(
    ("trait", "hit", "hp"),
    [
        ("--resist fire", "9 --type огонь", 34),
        ("--resist fire", "9 --type cold", 29),
        ("--resist fire", "9 --type fire --half Mira", 36),
        ("--immune poison", "9 --type Poison", 38),
        ("--vulnerable silver", "9 --type silver", 20),
    ],
)
def test_defences_follow_the_type(play, trait, hit, hp):
    play("e5e", f"sheet Mira {trait}; damage Mira {hit}; = Mira.hp={hp}")


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024", "e5e", "zhmykh"])
@pytest.mark.parametrize("seed", range(3))
def test_following_the_plan_leaves_everyone_fit_in_the_time_that_it_gives(gm, play, rules, seed):
    author = Author(seed)
    play(rules, f"rest long; damage Mira {author.number(37)}; set Bran hp=9 hd=1 exhaustion={author.number(3)}")
    series = gm.json("plan")["to_fitness"]
    assert "average" in gm("plan").out
    gm("\n".join(command for step in series["steps"] for command in step["commands"]))
    status = gm.json("status")
    assert status["now"] == series["end"]
    assert [(c["max_hp"] - c["hp"], c["exhaustion"]) for c in status["characters"].values()] == [(0, 0)] * 2


def test_stats_and_the_recap(gm, play):
    play(
        "zhmykh",
        """
        session One; damage Mira 40 --source ogre --type bludgeoning; heal Mira 5; damage party 2 --source Ogre
        damage Bran 50; undo; note "a spy" --secret; rest short; rest long --food 0
        """,
    )
    stats = gm.json("stats")
    mira = stats["characters"]["Mira"]
    assert (mira["dropped"], mira["nights_hungry"], mira["rests"]) == (1, 1, {"short": 1, "long": 1})
    assert list(stats["damage_by_source"]) == ["ogre"]
    recap = gm("session Two").out
    assert "One" in recap and "spy" not in recap
