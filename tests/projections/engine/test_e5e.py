"""The E5E rules: each thing that their text says, each ruling, and each option."""

import pytest


@pytest.mark.parametrize(
    ("kind", "too_short", "end"),
    [("short", "59m", "day 1 09:00"), ("medium", "7h59m", "day 1 16:00"), ("long", "1h", "day 1 16:00")],
)
def test_how_long_each_rest_takes(play, kind, too_short, end):
    play("e5e", f'!1 rest {kind} --for {too_short}; rest {kind}; = now="{end}"')


def test_a_short_rest_may_run_longer_and_gives_nothing_by_itself(play):
    play("e5e", "set Mira hp=1 hd=1 exhaustion=1; rest short --for 3h; = Mira.hp=1 Mira.hd=1 Mira.exhaustion=1")


def test_eating_does_not_break_a_short_rest_but_effort_does(play):
    play("e5e", "rest short; meal --at 08:30; = audit; exert Mira 1m --at 08:30; = audit 4")


def test_dice_are_spent_one_by_one_after_a_short_rest(play):
    play("e5e", "set Mira hp=1; rest short; spend Mira 4; = Mira.hp=7; spend Mira 1 8; = Mira.hp=20 Mira.hd=2")


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("awake 3d", 0),
        ("sleep 2h; sleep 2h", 0),
        ("sleep 3h", 2),
        ("rest medium", 2),
        ("rest long --watch Mira=5h", 2),
        ("rest long --watch Mira=5h1m", 0),
    ],
)
def test_three_hours_of_sleep_renew_the_two_short_rests(play, line, left):
    play("e5e", f"rest short; rest short; !1 rest short; {line}; = Mira.rests.short.left={left}")


def test_a_split_party_counts_its_short_rests_apart(play):
    play("e5e", "rest short Mira; rest short Mira; = Mira.rests.short.left=0 Bran.rests.short.left=2")


@pytest.mark.parametrize(
    ("terms", "hp", "left"),
    [("--for 7h59m", 1, 1), ("--for 8h", 13, 2), ("--for 8h --unsafe", 6, 2), ("--for 8h --watch Bran=6h", 1, 1)],
)
def test_a_short_rest_of_eight_hours_is_the_longest_that_qualifies(play, terms, hp, left):
    play("e5e", f"set Bran hp=1; rest short {terms}; = Bran.hp={hp} Bran.rests.short.left={left}")


def test_a_night_that_fails_for_all_offers_a_short_rest(play):
    play("e5e", "rest long; !1 rest long; > rest short; = Mira.rests.short.left=2")


def test_a_night_that_fails_for_one_offers_a_short_rest(play):
    play("e5e", "rest long --watch Mira=3h; > rest short Mira; !1 spend Mira 3; = Mira.rests.short.left=2")


@pytest.mark.parametrize("kind", ["medium", "long"])
def test_a_night_allows_two_hours_of_watch(play, kind):
    play("e5e", f"!1 rest {kind} --watch party=2h1m; rest {kind} --watch party=2h; = audit")


@pytest.mark.parametrize("kind", ["medium", "long"])
def test_a_night_needs_one_hp_at_its_start(play, kind):
    play("e5e", f"set party hp=0; !1 rest {kind}; heal party 1; rest {kind}")


@pytest.mark.parametrize(
    ("first", "second"), [("medium", "medium"), ("medium", "long"), ("long", "medium"), ("long", "long")]
)
def test_one_medium_or_long_rest_a_day(play, first, second):
    play("e5e", f'rest {first}; !1 rest {second}; rest {second} --when-ready; = now="day 2 16:00"')


@pytest.mark.parametrize(("level", "hp"), [(1, 2), (4, 3), (5, 4)])
def test_a_medium_rest_heals_half_the_level_rounded_up_anywhere(play, level, hp):
    play("e5e", f"sheet Mira --hd {level}d8; set Mira hp=1; rest medium --unsafe; = Mira.hp={hp}")


@pytest.mark.parametrize(
    ("kind", "level", "tended", "untended"),
    [
        ("medium", 1, 1, 0),
        ("medium", 4, 2, 0),
        ("medium", 5, 2, 1),
        ("medium", 20, 10, 1),
        ("long", 1, 1, 0),
        ("long", 3, 1, 0),
        ("long", 4, 2, 1),
        ("long", 11, 5, 2),
    ],
)
def test_the_dice_that_a_night_returns(play, kind, level, tended, untended):
    play(
        "e5e",
        f"""
        sheet party --hd {level}d8; set party hd=0; rest {kind} --tended Mira; = Mira.hd={tended} Bran.hd={untended}
        """,
    )


def test_tending_takes_a_use_of_a_kit_for_each_patient_and_night(play):
    play(
        "e5e",
        """
        sheet party --hd 20d8 --hp 400; set party hp=1 hd=0
        stock --kits 13; rest medium --tended party; = supplies.kits=11
        rest extended --tended party; = supplies.kits=1; !1 downtime 1d --tended party
        """,
    )


def test_a_medium_rest_lifts_no_drain_and_no_exhaustion(play):
    play("e5e", "afflict Mira drain 5; afflict Mira exhaustion; rest medium; = Mira.max_hp=33 Mira.exhaustion=1")


@pytest.mark.parametrize(("score", "hp"), [(14, 8), (10, 6), (3, 4)])
def test_a_long_rest_heals_level_and_con_but_no_less_than_a_medium_one(play, score, hp):
    play("e5e", f"sheet Mira --con {score}; set Mira hp=1 exhaustion=1; rest long; = Mira.hp={hp} Mira.exhaustion=0")


@pytest.mark.parametrize("kind", ["medium", "long", "extended"])
def test_dice_may_be_spent_after_any_night(play, kind):
    play("e5e", f"rest {kind}; spend Mira 1 1 1 1 1; = audit")


@pytest.mark.parametrize(
    ("strain", "hp"),
    [
        ("exert 59m", 13),
        ("exert 1m --fight", 6),
        ("exert 1m --spell", 6),
        ("damage Bran 1", 5),
        ("exert 59m --fight", 6),
        ("exert 1h", 1),
        ("exert 1h --fight", 1),
    ],
)
def test_what_strain_leaves_of_a_long_rest(play, strain, hp):
    play("e5e", f"set Bran hp=1; rest long; {strain} --at 12:00; = Bran.hp={hp}")


@pytest.mark.parametrize(("kind", "hp"), [("medium", 6), ("long", 13)])
def test_a_broken_night_can_start_again(play, kind, hp):
    play("e5e", f"set Bran hp=1; rest {kind} --for 11h; exert 1h --fight --at 10:00; = Bran.hp={hp}")


@pytest.mark.parametrize(("kind", "rage"), [("short", 0), ("medium", 1), ("long", 1), ("extended", 1)])
def test_a_short_rest_restores_its_own_abilities_and_any_night_all(play, kind, rage):
    play(
        "e5e",
        f"""
        ability Mira Ki --uses 1 --per short; ability Mira Rage --uses 1 --per long; use Mira Ki; use Mira Rage
        rest {kind}; = Mira.abilities.Ki=1 Mira.abilities.Rage={rage}
        """,
    )


def test_a_long_rest_lifts_a_drain(play):
    play("e5e", "afflict Mira drain 5; rest long; = Mira.max_hp=38")


def test_an_unsafe_long_rest_is_noted_as_a_medium_one(play):
    play("e5e", "set Bran hp=1; rest long --unsafe; > medium; = Bran.hp=6; = audit; = notes 5")


@pytest.mark.parametrize(
    ("score", "hp"), [(18, 1 + 5 * 9 + 25), (14, 1 + 5 * 7 + 15), (11, 1 + 5 * 5 + 11), (6, 1 + 5 * 3 + 6)]
)
def test_an_extended_rest_adds_its_own_healing_to_five_long_rests(play, score, hp):
    play("e5e", f'sheet Mira --con {score} --hp 200; set Mira hp=1; rest extended; = Mira.hp={hp} now="day 6 08:00"')


@pytest.mark.parametrize(("level", "dice"), [(1, 1), (3, 1), (7, 5), (20, 20)])
def test_an_extended_rest_returns_at_least_a_quarter_of_the_dice(play, level, dice):
    play("e5e", f"sheet Mira --hd {level}d8; set Mira hd=0; rest extended; = Mira.hd={dice}")


def test_an_extended_rest_clears_every_privation(play):
    play(
        "e5e",
        """
        awake 2d --food 0; afflict Mira drain 5 --lasting; rest extended --food 0 --water 4
        = Mira.exhaustion=0 Mira.hungry_days=0 Mira.saves_due=[] Mira.max_hp=38
        """,
    )


def test_an_extended_rest_ends_the_oldest_block_on_healing_and_then_heals(play):
    play(
        "e5e",
        """
        set party hp=1; afflict party no-healing rot; afflict Bran no-healing curse; rest extended
        = Mira.hp=16 Mira.afflictions=[] Bran.hp=1 'Bran.afflictions=["curse"]'
        """,
    )


@pytest.mark.parametrize(
    ("lines", "maximum"),
    [
        ("rest extended --for 4d", 33),
        ("rest extended --unsafe", 33),
        ("rest extended; exert 1m --at 'd2 12:00'", 33),
        ("rest extended; damage Mira 1 --at 'd2 12:00'", 33),
        ("rest extended --for 7d; exert 1m --at 'd2 12:00'", 38),
        ("rest extended --for 6d; exert 1m --at 'd2 12:00'", 33),
        ("rest extended; awake 24h --at 'd2 08:00'", 33),
        ("set Mira hp=0; rest extended", 38),
    ],
)
def test_only_strain_a_watch_or_danger_stops_the_count_of_days(play, lines, maximum):
    play("e5e", f"afflict Mira drain 5 --lasting; {lines}; = Mira.max_hp={maximum}")


def test_a_broken_extended_rest_keeps_its_nights(play):
    play(
        "e5e",
        """
        set Bran hp=1; rest extended; exert 1m --fight --at "day 2 12:00"; = Bran.hp=61
        exert 1m --fight --at "day 3 04:00"; = Bran.hp=54
        """,
    )


def test_the_sick_have_advantage_during_an_extended_rest(play):
    play("e5e", 'afflict Mira disease fever; rest extended; status --at "day 3 08:00"; > advantage')


@pytest.mark.parametrize("ailment", ["disease fever", "poison venom"])
def test_the_sick_keep_their_advantage_for_a_day(play, ailment):
    play(
        "e5e",
        f"""
        afflict Mira {ailment}; rest extended; = Mira.advantage_until="day 7 08:00" Bran.advantage_until=null
        downtime 1d; = Mira.advantage_until=null
        """,
    )


@pytest.mark.parametrize(
    ("option", "kind", "before", "after"),
    [
        ("short", "short", 19, 19),
        ("short", "short", 12, 19),
        ("short", "short", 20, 30),
        ("short", "medium", 19, 32),
        ("medium", "medium", 18, 19),
        ("medium", "medium", 20, 33),
        ("medium", "short", 19, 29),
        ("medium", "long", 19, 36),
        ("medium", "long --unsafe", 19, 19),
    ],
)
def test_the_bloodied_cannot_heal_above_half(play, option, kind, before, after):
    play(f"e5e --option bloodied-{option}", f"set Mira hp={before}; rest {kind}; spend Mira 8; = Mira.hp={after}")


def test_the_first_short_rest_in_a_day_may_be_quick(play):
    play(
        "e5e --option quick-short",
        """
        !1 rest short --for 4m; rest short --for 5m; = Mira.rests.short.left=1
        sleep 23h54m; !1 rest short --for 5m; wait 1m; rest short --for 5m
        """,
    )


def test_no_short_rest_is_quick_without_the_option(play):
    play("e5e", "!1 rest short --for 5m")


@pytest.mark.parametrize(("level", "score", "dice"), [(12, 14, 3), (5, 18, 2), (1, 14, 0), (12, 6, 0)])
def test_reduced_recovery_returns_one_and_con_dice_up_to_half(play, level, score, dice):
    play(
        "e5e --option reduced-recovery",
        f"""
        sheet party --hd {level}d8 --con {score}; set party hd=0; rest long --tended Mira
        = Mira.hd={dice} Bran.hd={dice}
        """,
    )


def test_the_table_lets_a_short_rest_spend_one_die(play):
    play("e5e --option table", "rest short; !1 spend Mira 1 1; spend Mira 1; !1 spend Mira 1")


@pytest.mark.parametrize(("kind", "dice"), [("medium", 1), ("long", 4)])
def test_the_table_s_figures_for_a_night(play, kind, dice):
    play("e5e --option table", f"set Bran hp=1 hd=0; rest {kind} --tended Bran; = Bran.hp=13 Bran.hd={dice}")


def test_full_long_heal_restores_all_hp_but_not_in_a_medium_rest(play):
    play(
        "e5e --option full-long-heal", "set party hp=1; rest long Mira; rest long Bran --unsafe; = Mira.hp=38 Bran.hp=6"
    )


@pytest.mark.parametrize(
    ("lines", "is_tended"),
    [
        ("rest long --healer Mira", True),
        ("rest long Bran --healer Mira", True),
        ("damage Mira 99; rest long --healer Mira", False),
        ("damage Mira 99; rest long Bran --healer Mira,Bran", True),
        ("damage Mira 99; rest long --tended Bran", True),
        ("leave Mira; rest long --healer Mira", False),
        ("damage Mira 38; rest long --healer Mira", False),
        ("damage Mira 38; stabilize Mira; rest long Bran --healer Mira", False),
        ("split scouts Mira; rest long others --healer Mira", False),
        ("camp --healer Mira; damage Mira 99 --at 'd1 10:00'; wake", False),
    ],
)
def test_a_healer_tends_only_while_up_and_present(play, lines, is_tended):
    told = (
        "= Bran.hd=4 supplies.kits=4" if is_tended else "> no healer is up and with them; = Bran.hd=2 supplies.kits=5"
    )
    play("e5e", f"set Bran hd=0; stock --kits 5; {lines}; {told}")


def test_a_healer_is_looked_for_each_night(play):
    play("e5e", "set Bran hd=0; downtime 2d --healer Mira; = Bran.hd=8; leave Mira --at 'd2 12:00'; = Bran.hd=6")


def test_a_watch_stops_only_the_watchers_count_of_days(play):
    play(
        "e5e",
        """
        afflict party drain 5 --lasting; set Mira hd=0; rest extended --watch Mira=1h; > is bed rest
        = Mira.max_hp=33 Mira.hd=5 Bran.max_hp=90
        amend 6 --force blessed; = Mira.max_hp=38
        """,
    )


def test_a_long_rest_of_a_week_is_no_bed_rest(play):
    play("5e-2014 --option gritty-realism", "damage Mira 9; rest long --watch Mira=1h; = Mira.hp=38")
