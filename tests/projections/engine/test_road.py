"""Places, split parties, companions, supplies, marches and weather, and routine for the party."""

import pytest

from projections import requests
from projections.campaign import Campaign
from tests import scenario

MULE = "join Mule --hp 11 --companion"


def offered(gm, line, label):
    """The command that a refusal offers under this label."""
    return gm(line, 1).err.partition(label)[2].splitlines()[0].partition("restledger ")[2]


def status(**seen):
    return Campaign("Test.campaign").seen(**seen).status()


@pytest.mark.parametrize(
    ("script", "healed"),
    [
        ("rest long", 7),
        ("place wild; rest long", 3),
        ("place wild; rest long --safe", 7),
        ("place safe; rest long --unsafe", 3),
        ("place wild Bran; rest long", 7),
        ("place wild; place safe Mira; rest long", 7),
        ("place safe Mira; place wild; rest long", 3),
        ("place wild; rest long; amend 5 place safe", 7),
        ("place wild; rest long; undo 5 --only Mira", 7),
        ("rest long; place wild --before 5", 3),
        ("rest long; place wild --at 09:00", 7),
        ("place wild; camp; wake --safe", 7),
        ("place wild; camp --safe; wake --unsafe", 3),
        ("leave Mira; place wild; join Mira; rest long", 3),
        ("place wild --watch Mira=3h; rest long", 0),
        ("place wild --watch Mira=3h; rest long --watch Bran=1h", 0),
        ("place wild --watch Mira=3h; rest long --watch Mira=0m", 3),
        ("place wild --watch Mira=3h; place wild; rest long", 3),
    ],
)
def test_a_rest_takes_from_the_place_what_it_does_not_state(play, script, healed):
    play("e5e", f"damage Mira 30; {script}; = Mira.hp={8 + healed}")


def test_armour_that_a_place_names_is_worn_every_night(play):
    script = "afflict party exhaustion 3; place wild --in-armor Bran; downtime 2d"
    play("zhmykh", f"{script}; = Mira.exhaustion=1 Bran.exhaustion=3")


def test_a_newcomer_is_where_the_party_is(play):
    play("e5e", f"place safe; place wild Mira,Bran; {MULE}; = Mule.place=wild")


@pytest.mark.parametrize(
    ("rules", "script", "is_said"),
    [
        ("e5e", "rest long", True),
        ("e5e", "camp", True),
        ("e5e", "rest short --for 8h", True),
        ("e5e", "place wild Mira; downtime 1d", True),
        ("e5e", "rest short", False),
        ("e5e", "rest long --safe", False),
        ("e5e", "place safe; rest long", False),
        ("zhmykh", "downtime 1d", True),
        ("zhmykh", "rest long", False),
        ("5e-2014", "rest long", False),
    ],
)
def test_a_command_says_when_it_assumes_safety(gm, play, rules, script, is_said):
    play(rules, "")
    assert ("counts as safe" in gm(script.replace("; ", "\n")).out) == is_said


@pytest.mark.parametrize(
    ("rules", "script", "asks"), [("e5e", "", True), ("e5e", "place wild", False), ("5e-2014", "", False)]
)
def test_the_status_asks_for_a_place_only_where_it_matters(play, rules, script, asks):
    play(rules, script)
    assert status().needs_place == asks


def test_the_players_see_no_secret_name_of_a_place_or_group(play):
    play(
        "e5e", f"place wild --name Barrow --secret; split traitors Mira --secret; {MULE}; status; > Barrow; > traitors"
    )
    shown = status(players=True)
    assert shown.places == [] and shown.groups == [] and "traitors" not in repr(shown)


def test_each_group_keeps_its_own_time(play):
    play(
        "5e-2014",
        f"""
        {MULE}; wait Bran 1h; split scouts Mira; exert scouts 3h; damage Bran 1; > 09:00; wait Mule 2h; > 09:00-11:00
        damage others 1; > 11:00; = Mule.hp=11 Bran.hp=88; damage sc 1; > 12:00; damage Mira,Bran 1; > 12:00
        regroup; > regroups; wait Bran 1m; > 12:00-12:01; !2 wait scouts 1m; = groups=[]
        """,
    )


def test_a_group_wakes_at_its_own_time(play):
    play("5e-2014", "split scouts Mira; camp others; awake scouts 20h; wake; > 08:00-16:00")


def test_a_group_spoils_no_short_form_of_a_name(play):
    play("5e-2014", "split band Mira; damage b 5; damage ban 1; = Bran.hp=85 Mira.hp=37")


@pytest.mark.parametrize("name", ["mira", "party", "others", "Mira,Bran"])
def test_a_group_needs_a_name_of_its_own(play, name):
    play("5e-2014", f"!2 split {name} Bran")


def test_a_companion_shares_only_rests_meals_and_time(play):
    play(
        "5e-2014",
        f"""
        {MULE}; stock --food 9; damage Mule 5; damage all 9; heal party 2; temp party 3; = Mule.hp=6 Mule.temp_hp=0
        meal; rest long; = Mule.hp=11 supplies.food=7 days_left.food=3
        sheet Mule --no-companion; damage all 1; = Mule.hp=10; !2 join Owl --companion
        """,
    )


def test_supplies_go_up_down_and_off(play):
    play(
        "5e-2014",
        """
        stock --food +6 --kits +2; stock --food -1/2 --water 3; = supplies.food=5.5 supplies.kits=2 supplies.water=3
        !1 stock --food -6; > 6 needed, 5.5 left; stock --water none --kits -2; = supplies.water=null supplies.kits=0
        !1 stock --water -1; !2 stock --kits +0.5; amend 4 stock --food +7 --kits +2; = supplies.food=6.5
        !2 stock --food +; > "+" cannot be used
        """,
    )


def test_board_and_free_meals_draw_nothing(play):
    play(
        "5e-2014",
        """
        stock --food 3; meal --free; place safe Mira --board; meal; = supplies.food=2
        place safe --board; downtime 14d; awake 1d; rest short --food 1; = supplies.food=2 Mira.hungry_days=0
        """,
    )


def test_a_shortfall_is_stated_once_for_the_whole_span_and_can_be_shared_out(gm, play):
    play("5e-2014", "stock --food 13")
    assert gm("downtime 13d", 1).err.count("26 needed, 13 left") == 1
    gm(offered(gm, "downtime 13d", "share out"))
    scenario.play(gm, "= supplies.food=0 Mira.hungry_days=6.5; = audit")


def test_a_meal_that_is_shared_out_keeps_its_water(gm, play):
    play("5e-2014", "stock --food 1")
    assert offered(gm, "meal", "share out") == "meal --food 0.5 --water 8"


@pytest.mark.parametrize(
    ("script", "saves"),
    [
        ("exert 8h59m --march", []),
        ("exert 12h", []),
        ("exert 11h --march", [11, 12, 13]),
        ("exert 4h30m --march; rest short; exert 4h30m --march; exert 1h --march", [11, 12]),
        ("exert 8h --march; rest long; exert 8h --march", []),
        ("exert 8h --march; sleep 6h; exert 8h --march", []),
        ("exert 8h --march; sleep 2h; exert 1h --march", [11]),
        ("wait 2h59m --exposed cold", [10, 10]),
        ("exert 3h --exposed heat", [5, 6, 7]),
        ("wait 90m --exposed heat; exert 30m --exposed heat", [5, 6]),
        ("wait 1h --exposed heat; wait 1h; wait 1h --exposed heat", [5, 5]),
        ("sheet Mira --resist fire; wait 1h --exposed heat; wait 1h --exposed cold", [10]),
        ("sheet Mira --immune cold; wait 1h --exposed cold", []),
        ("effect Mira furs --resist cold --for 90m; wait 3h --exposed cold", [10, 10]),
    ],
)
def test_marches_and_weather_make_saves_due(play, script, saves):
    play("5e-2014", f"{script}; = 'Mira.saves_due={saves}'")


def test_a_failed_march_costs_one_level_from_its_own_hour(play):
    play(
        "zhmykh",
        """
        afflict Mira exhaustion; exert 10h --march; save Mira 10; save Mira 12; = Mira.exhaustion=2 Mira.saves_due=[]
        = Mira.exhaustion=1 --at 16:59; = Mira.exhaustion=2 --at 17:00
        """,
    )


@pytest.mark.parametrize(
    ("script", "dice"),
    [
        ("downtime 5d --unsafe", 10),
        ("set Mira hd=2; downtime 5d --unsafe", 7),
        ("downtime 3d --unsafe; damage Mira 1 --at 'day 2 09:00'", 6),
        ("downtime 3d --unsafe; exert Mira 2h --at 'day 4 02:00'", 4),
    ],
)
def test_the_spare_dice_of_every_night_are_kept(play, script, dice):
    play("zhmykh", f"damage Mira 30; {script}; = Mira.may_spend={dice}")


def test_all_rolls_dice_while_one_would_help(gm, play):
    play("zhmykh", "damage Mira 30; afflict Mira wound; downtime 9d --unsafe; !1 spend Bran all; spend Mira all")
    mira = gm.character("Mira")
    assert (mira["hp"], mira["wounds"], mira["hd"]) == (38, 0, 5)
    assert 18 - 10 - 1 <= mira["may_spend"] <= 18 - 3 - 1


@pytest.mark.parametrize(
    ("rules", "script"),
    [
        ("zhmykh", "damage Bran 89; rest short; spend Bran all; = Bran.hd=5; !1 spend Bran all"),
        ("e5e --option bloodied-short", "damage Mira 20; rest short; spend Mira all; = Mira.hp=19 Mira.hd=4"),
        ("5e-2014", "damage Mira 1; spend Mira all --no-rest; = Mira.hp=38 Mira.hd=4"),
        ("5e-2014", "damage Mira 9; afflict Mira no-healing rot; rest short; !1 spend Mira all"),
    ],
)
def test_all_keeps_to_the_rules(play, rules, script):
    play(rules, script)


@pytest.mark.parametrize(
    ("script", "used"),
    [
        ("rest long --tended party", 0),
        ("damage Mira 5; rest long --tended party", 0),
        ("damage Mira 20; rest long --tended party", 1),
        ("set Mira hd=4; rest long --tended party", 0),
        ("set party hd=0; rest long --healer Mira", 2),
        ("set party hd=0; camp --tended Bran; wake --healer Mira", 1),
        ("set Mira hd=0; downtime 5d --tended Mira", 2),
    ],
)
def test_a_kit_goes_only_to_someone_who_gains(play, script, used):
    play("e5e", f"stock --kits 9; {script}; = supplies.kits={9 - used}")


def test_the_healer_is_recorded(play):
    play("e5e", "rest long Mira --healer Bran; log; > tended: Mira; > healer: Bran")


def test_a_hit_in_camp_offers_that_everyone_fought(gm, play):
    play("e5e", "damage party 20; camp; wait 2h; damage Mira 1")
    (offer,) = status().offers
    Campaign("Test.campaign").record(offer.request)
    assert (offer.code, status().offers) == ("everyone_fought", [])
    scenario.play(gm, "wake; = Bran.hp=75")


def test_only_the_first_short_rest_offers_its_five_minutes(gm, play):
    play("e5e --option quick-short", "rest short")
    (offer,) = status().offers
    assert offer.request == requests.Amend(4, requests.Rest("short", duration=5))
    Campaign("Test.campaign").record(offer.request)
    scenario.play(gm, '= now="day 1 08:05"; rest short')
    assert status().offers == []


@pytest.mark.parametrize("routine", ["downtime 3d", "rest long", "camp; wake"])
def test_the_partys_rest_takes_in_someone_who_never_died(play, routine):
    play("5e-2014", f"damage Mira 110; {routine}; amend 4 damage Mira 11; = Mira.hp=38 Mira.saves_due=[]; = audit")


def test_someone_taken_into_a_rest_may_spend_its_dice(play):
    play("5e-2014", "damage Mira 110; rest short; amend 4 damage Mira 11; spend Mira 4; = Mira.hp=33")


@pytest.mark.parametrize(
    ("script", "check"),
    [
        ("meal; leave Mira --before 6", "= supplies.food=8; = audit"),
        ("meal Mira,Bran; leave Mira --before 6", "= supplies.food=8; = audit 6"),
        ("meal; join Cora --hd 1d8 --con 10 --hp 8 --before 6", "= supplies.food=6"),
        ("rest long; undo 6 --only Mira", "= Mira.hp=33 Bran.hp=90"),
        ("heal party 1; join Cora --hd 1d8 --con 10 --hp 8 --before 5", "= Cora.hp=8"),
    ],
)
def test_routine_for_the_party_follows_corrections(play, script, check):
    play("5e-2014", f"stock --food 9; damage party 5; {script}; {check}")
