"""Time that passes for the dying, and items that are mentioned as the dice are rolled."""

import pytest

from ledger import events

SPANS = {
    "wait": "wait 1h",
    "exert": "exert 1h --march",
    "sleep": "sleep 1h",
    "awake": "awake 1h",
    "rest": "rest short",
    "camp": "camp",
    "downtime": "downtime 1d",
}
PERIAPT = "effect Mira periapt-of-wound-closure"


def test_every_kind_of_span_is_listed():
    assert SPANS.keys() == {events.EVENT_TYPES[topic].kind for topic in events.topics_of(events.Timed)}


@pytest.mark.parametrize("span", SPANS.values())
def test_the_dying_are_stable_from_the_start_of_a_span(play, span):
    play(
        "5e-2014",
        f"""
        damage Mira 38; deathsave Mira 5; {span}; > was still dying, so is stable from now on, and wakes at day 1 12:00
        = Mira.life=stable --at 'day 1 08:00'
        undo; = Mira.life=dying Mira.death_saves.failed=1
        """,
    )


@pytest.mark.parametrize("line", ["exert 1m --fight", "wait Bran 1h", "meal", "leave Mira; rest short Mira,Bran"])
def test_a_fight_or_the_time_of_others_leaves_them_dying(play, line):
    play("5e-2014", f"damage Mira 38; {line}; = Mira.life=dying")


def test_a_night_that_outlasts_their_waking_counts(play):
    play("5e-2014", "damage Mira 38; rest long Mira --for 12h; = Mira.hp=38")


def test_saves_that_are_put_before_the_span_count(play):
    play("5e-2014", "damage Mira 38; wait 1h; deathsave Mira 20 --before 5; = Mira.life=up; = audit")


@pytest.mark.parametrize(
    ("feature", "hp"),
    [
        (PERIAPT, 8 + 3 + 14 + 8),
        ("sheet Mira --die-bonus 1", 8 + 3 + 8 + 5),
        ("effect Mira amulet-of-health", 8 + 3 + 10 + 9 + 6),
        (f"{PERIAPT} --for 1h", 8 + 3 + 7 + 4),
        ("effect Bran periapt-of-wound-closure", 8 + 3 + 7 + 4),
    ],
)
def test_a_standing_feature_counts_for_the_dice_after_it_and_not_for_those_before(play, feature, hp):
    script = f"damage Mira 30; rest short; spend Mira 1; {feature}; spend Mira 5; spend Mira 2; = Mira.hp={hp}; verify"
    play("5e-2014", script)


def test_a_feature_that_comes_after_time_has_passed_does_not(play):
    play("5e-2014", f"damage Mira 30; rest short; wait 1m; {PERIAPT}; spend Mira 5 --rest 5; = Mira.hp=15")


def test_dice_that_are_added_to_a_rest_after_a_hit_still_count(play):
    play(
        "5e-2014", f"damage Mira 30; rest short; damage Mira 1; {PERIAPT}; spend Mira 5 --rest 5; = Mira.hd=4; = audit"
    )


@pytest.mark.parametrize(
    ("correction", "hp"),
    [
        ("undo 6", 15),
        ("undo 5", 8),
        ("amend 5 --for 2h", 22),
        ("amend 7 spend Mira 6", 24),
        ("wait 3h --before 4", 22),
        ("wait 3h --before 5", 22),
        ("wait 3h --after 5", 15),
        ("rest short --before 8", 22),
    ],
)
def test_such_dice_follow_corrections(play, correction, hp):
    story = f"damage Mira 30; rest short; {PERIAPT}; spend Mira 5; wait 1h"
    play("5e-2014", f"{story}; {correction}; = Mira.hp={hp}; = audit; verify; undo 9; = Mira.hp=22")
