"""reconcile for rests that were forgotten, never taken, of another kind or in another place."""

import pytest

from tests.projections.queries.test_reconcile import begin, commands

GHOULS, OGRE = "damage party 20 --source ghouls", "damage party 5 --source ogre"
CASES = {
    "a short rest with its hit dice": (
        f"{GHOULS}; {OGRE}; claim Oda hp=42 hd=5; claim Grog hp=60 hd=6; claim Kira hp=25 hd=7",
        ["rest short --before 7", "spend Oda d8:6 d8:5", "spend Grog d12:7"],
        "A rest was never entered (",
        "Не записан отдых (",
    ),
    "a night": (
        f"{GHOULS}; {OGRE}; claim Oda hp=47; claim Grog hp=70",
        ["rest long --before 6"],
        "right before #6.",
        "прямо перед #6.",
    ),
    "a night in one of several places": (
        f"{GHOULS}; exert 2h; scene Bridge; {OGRE}; claim Oda hp=47; claim Grog hp=70",
        ["rest long --before 8"],
        "some time between #5 and #8.",
        "между #5 и #8.",
    ),
    "a night of one group": (
        f"{GHOULS}; split scouts Oda,Kira; {OGRE}; claim Oda hp=47; claim Kira hp=45; claim Grog hp=50",
        ["rest long Oda,Kira --before 7"],
        "A rest was never entered (",
        "Не записан отдых (",
    ),
    "a rest that only shows in an Aid running out": (
        "effect party aid; wait 7h; rest short; wait 10m; claim Oda hp=57 max_hp=57; claim Grog hp=80 max_hp=80",
        ["undo 7"],
        "is a rest that was never taken.",
        "#7",
    ),
    "an hour that passed without a rest": (
        "effect Oda aid; use Kira wild-shape; wait 7h; rest short; claim Oda max_hp=52; claim Kira wild-shape=1",
        ["undo 8 --keep-times"],
        "The time passed all the same.",
        "Время при этом всё равно прошло.",
    ),
    "another kind": (
        f"{GHOULS}; rest short; {OGRE}; claim Oda hp=47; claim Grog hp=70",
        ["amend 6 rest long"],
        "was another kind of rest",
        "это был другой отдых",
    ),
    "before the fight": (
        f"{GHOULS}; {OGRE}; damage Oda 3; rest long; claim Oda hp=44; claim Grog hp=70",
        ["move 8 --before 6"],
        "it came before #6.",
        "#6",
    ),
    "after the fight": (
        f"{GHOULS}; rest long; {OGRE}; damage Oda 3; scene Bridge; damage party 2; claim Oda hp=50; claim Grog hp=73",
        ["move 6 --after 8"],
        "it came after #8.",
        "#8",
    ),
}


@pytest.mark.parametrize(("script", "first", "english", "russian"), CASES.values(), ids=CASES)
@pytest.mark.slow
def test_the_rest_is_found_and_typing_it_leaves_no_problem(gm, script, first, english, russian):
    begin(gm, script)
    assert commands(gm)[0] == first, commands(gm)
    assert english in gm.json("reconcile")[0]["text"]
    assert russian in gm("--lang ru reconcile").out
    gm("\n".join([*first, "audit"]))


def test_an_undo_that_would_bring_an_aid_back_keeps_the_time(gm):
    begin(gm, "effect Oda aid; damage Grog 9; rest long; claim Oda max_hp=52; claim Grog hp=66")
    assert ["undo 7"] not in commands(gm) and ["undo 7 --keep-times"] in commands(gm)


def test_a_rest_that_only_shows_in_a_save_falling_due_is_found(gm):
    begin(gm, "wait 23h30m; rest short; save Oda fail; claim Oda exhaustion=0")
    assert commands(gm)[0] == ["undo 6"]
    gm("undo 6")
    assert gm.character("Oda")["exhaustion"] == 0


def test_a_suggestion_names_the_night_that_would_then_come_too_soon(gm):
    begin(gm, "damage Oda 9; rest long; wait 15h; use Kira wild-shape; rest short; claim Kira wild-shape=1")
    gm("rest long --for 8h")
    first, *_ = gm.json("reconcile")
    assert first["commands"] == ["undo 9"] and "a problem with #11" in first["text"]
    gm("undo 9")
    assert {each["entry"] for each in gm.json("audit", 1)["problems"]} == {11}
