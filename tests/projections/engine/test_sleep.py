"""The awake clock, the saves that it calls for, and characters whose clock lags."""

import pytest


def test_the_clock_starts_on_joining(play):
    play(
        "5e-2014",
        "wait 5h; join Cora --hd 1d8 --con 10 --hp 8; wait 1h; = Cora.awake_minutes=60 Mira.awake_minutes=360",
    )


@pytest.mark.parametrize(
    ("trance", "sleep", "awake"),
    [
        ("no-trance", "sleep 6h", 0),
        ("no-trance", "sleep 5h59m", 359),
        ("no-trance", "sleep 3h; sleep 3h", 360),
        ("no-trance", "rest short --for 7h", 420),
        ("no-trance", "rest long --for 6h --force x", 0),
        ("trance", "sleep 4h", 0),
        ("trance", "sleep 3h59m", 239),
    ],
)
def test_six_hours_at_one_go_restart_the_clock_or_four_with_trance(play, trance, sleep, awake):
    play("5e-2014", f"sheet Mira --{trance}; {sleep}; = Mira.awake_minutes={awake}")


@pytest.mark.parametrize(
    ("rules", "length", "saves"),
    [
        ("5e-2014", "23h59m", "[]"),
        ("5e-2014", "24h", "[10]"),
        ("5e-2014", "72h", "[10,15,20]"),
        ("e5e", "24h", "[10]"),
        ("5e-2014 --option no-sleep-saves", "9d", "[]"),
        ("zhmykh --option no-sleep-saves", "9d", "[]"),
    ],
)
def test_saves_fall_due_daily_and_grow_harder(play, rules, length, saves):
    play(rules, f"awake {length}; = Mira.saves_due={saves} Mira.exhaustion=0")


@pytest.mark.parametrize(("answer", "levels"), [("10", 1), ("pass", 1), ("9", 2), ("-1", 2), ("fail", 2)])
def test_a_failed_save_costs_one_level(play, answer, levels):
    play(
        "5e-2014", f"set Mira exhaustion=1; awake 24h; save Mira {answer}; = Mira.exhaustion={levels} Mira.saves_due=[]"
    )


@pytest.mark.parametrize("line", ["sleep 6h", "rest long", "downtime 3d"])
def test_no_save_falls_due_in_a_sleep_that_is_long_enough(play, line):
    play("5e-2014", f"wait 23h; {line}; = Mira.saves_due=[]")


def test_a_save_held_off_by_too_short_a_sleep_falls_due_at_its_end(play):
    play("5e-2014", 'wait 23h; sleep 3h; = Mira.saves_due=[] --at "day 2 09:59"; = Mira.saves_due=[10]')


def test_a_short_rest_holds_off_no_save(play):
    play("5e-2014", 'wait 23h; rest short --for 3h; = Mira.saves_due=[10] --at "day 2 08:00"')


def test_a_save_stays_due_and_takes_effect_when_it_fell_due(play):
    play(
        "5e-2014",
        """
        awake 25h; rest long; = Mira.saves_due=[10]; = notes 4
        save Mira fail; = Mira.exhaustion=0; = Mira.exhaustion=1 --at "day 2 08:00"
        """,
    )


def test_a_save_takes_effect_after_a_rest_that_ends_in_its_minute(play):
    play("5e-2014", "rest long --water 4; wait 1h; save Mira fail; = Mira.exhaustion=1")


def test_after_a_correction_an_answer_meets_the_oldest_save_then_due(play):
    play(
        "5e-2014",
        """
        awake 48h; save Mira 12; save Mira 12; = Mira.exhaustion=1; = audit
        sleep Mira 6h --at "day 1 08:00"; = Mira.exhaustion=0 Mira.saves_due=[]; = audit 5
        """,
    )


def test_someone_left_behind_is_offered_downtime(play):
    play(
        "5e-2014",
        """
        downtime Bran 1d; = Mira.days_behind=0
        downtime Bran 2d; = Mira.days_behind=3; status; > downtime Mira 3d
        downtime Mira 3d; = Mira.days_behind=0 Mira.saves_due=[] now="day 4 08:00"
        """,
    )


def test_leaving_stops_the_clocks_and_joining_resumes_them(play):
    play(
        "5e-2014",
        """
        set Mira hp=0; stabilize Mira; wait 3h; leave Mira; downtime 9d; join Mira
        = Mira.awake_minutes=180 Mira.saves_due=[] Mira.life=stable Mira.days_behind=0
        wait 1h; = Mira.life=up
        """,
    )


@pytest.mark.parametrize("line", ["sleep 1h", "rest long --watch Mira=8h --watch Bran=3h"])
def test_someone_who_needs_no_sleep_is_not_told_that_they_slept_too_little(gm, line):
    gm("new T --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38 --needs-no sleep")
    gm("join Bran --hd 5d8 --con 14 --hp 38")
    assert [step["who"] for step in gm.json(line)["steps"] if step["rule"] == "slept_too_little"] == ["Bran"]
