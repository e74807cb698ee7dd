"""A change to the past tells what it did at the time, and where that ends."""

from datetime import UTC, datetime

from projections.campaign import Campaign
from projections.queries import correction_impact
from projections.requests import Observed

FIGHT = "damage Mira 23 --source troll; damage Mira 20 --source troll; heal Mira 3"


def test_a_correction_that_a_rest_washes_out_still_tells_its_story(play, gm):
    play("5e-2014", f"{FIGHT}; rest long; wait 1h")
    assert gm("undo 4").out.splitlines()[2:] == [
        "Nothing differs today.",
        "At the time:",
        "  Mira  now stays up at #5, damage 20 (troll)",
    ]
    told = gm.json("redo")
    gap = {"who": "Mira", "value": "hp", "before": 38, "after": 15, "entry": 4, "same_from": 7, "hidden": False}
    assert (told["at_the_time"][0], told["turns"]) == (gap, [{"who": "Mira", "fate": "drops", "entry": 5}])


def test_so_do_a_backdated_entry_an_amendment_and_a_move(play):
    play(
        "5e-2014",
        f"""{FIGHT}; rest long
        heal Mira 9 --after 4; > now stays up at #5
        amend 4 damage Mira 28; > now drops at #5
        move 6 --before 5; > now stays up at #5""",
    )


def test_a_death_in_hindsight_says_where(play, gm):
    play("5e-2014", "damage Mira 10; damage Mira 60; heal Mira 5")
    assert "now dies at #5, damage 60" in gm("amend 4 damage Mira 20", 1).err
    gm("amend 4 damage Mira 20 --yes")
    assert "now survives #5, damage 60" in gm("undo").out


def test_what_today_says_is_not_said_twice(play, gm):
    play("5e-2014", "damage Mira 5; damage Bran 99")
    assert "At the time" not in gm("undo").out + gm("undo 4").out


def test_a_difference_that_changed_nobodys_fate_is_left_out_of_the_reply(play, gm):
    play("5e-2014", "damage Mira 9; rest long")
    assert gm("undo 4").out.splitlines()[2:] == ["Nothing differs today."]


def test_a_fall_is_not_told_just_because_it_has_moved(play, gm):
    play("5e-2014", "damage Bran 3; damage Mira 40; heal Mira 5; wait 1h; damage Mira 6")
    assert gm.json("wait 2h --after 4")["turns"] == []
    assert gm.json("rest long --after 6")["turns"] == [{"who": "Mira", "fate": "stays_up", "entry": 8}]


def test_a_difference_that_follows_from_a_broken_rest_names_the_rest(play, gm):
    play("5e-2014", "damage Mira 9; rest long; damage Mira 1")
    assert "HP 38 -> 29 at #5" in gm("""compare --if "exert 2h --fight --at 'day 1 12:00'" """).out


def test_a_set_that_hides_a_correction_is_named_and_the_audit_notes_it(play):
    play(
        "5e-2014",
        """damage Mira 23; wait 1h; set Mira hp=20; set Bran hp=50; damage Mira 1; = notes
        amend 4 damage Mira 3; > HP 15 -> 35 at #4; > until #6, where you set; > Nothing differs today
        = notes 6; = audit; audit; > just before it, HP was 15, and is now 35
        undo; = notes
        heal Bran 1 --after 4; = notes
        damage Bran 4 --after 4; = notes 7
        amend 7 set Bran hp=46; = notes""",
    )


def test_a_long_story_is_cut_and_says_so(play, monkeypatch):
    monkeypatch.setattr(correction_impact, "MOST_ENTRIES_FOLLOWED", 2)
    story = "damage Mira 9; note a; note b; note c; rest long"
    play("5e-2014", f"{story}; compare --if 'undo 4'; > HP 29 -> 38 at #4; > still differs")


def test_the_audit_mends_a_claim_about_resources(play, gm):
    play("5e-2014", "ability Mira Ki --uses 5 --per short; ability Mira Luck --uses 3 --per long")
    gm("claim Mira Ki=2 Luck=1")
    commands = {problem["command"] for problem in gm.json("audit", 1)["problems"]}
    assert commands == {"set Mira Ki=2 Luck=1 --before 6"}
    gm(f"{commands.pop()}\naudit")


def test_a_gap_in_a_log_has_its_real_time_and_a_mend_that_keeps_the_number(play, gm):
    play("5e-2014", "")
    Campaign("Test.campaign").record(Observed("Mira", {"hp": 30}, recorded="2026-03-14T19:05:00Z"))
    assert f"({datetime(2026, 3, 14, 19, 5, tzinfo=UTC).astimezone():%Y-%m-%d %H:%M:%S})" in gm("audit", 1).out
    (problem,) = gm.json("audit", 1)["problems"]
    gm(f"{problem['command']}\naudit")
    assert (problem["recorded"], gm.character("Mira")["hp"]) == ("2026-03-14T19:05:00Z", 30)


def test_a_second_camp_is_told_how_to_end_itself(play):
    play("5e-2014", "camp long Mira; > then: restledger wake; camp long Bran; > then: restledger wake Bran")
