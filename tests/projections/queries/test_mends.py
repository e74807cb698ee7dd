"""Advice in the situations where it is easiest to get wrong."""

import re

import pytest

from ledger import events
from projections.campaign import Campaign
from projections.requests import Undo

PARTY = """
new Test --rules zhmykh
join Mira --hd 5d8 --con 14 --hp 38
join Bran --hd 5d10 --con 16 --hp 49
damage party 20
"""


@pytest.fixture(autouse=True)
def party(gm):
    gm(PARTY)


def offered(result):
    return re.findall(r"restledger (.*)", result.text)


def mends(gm):
    return [(problem["entry"], problem["command"]) for problem in gm.json("audit", 1)["problems"]]


def in_camp():
    return [camp.who for camp in Campaign("Test.campaign").status().camps]


def test_hit_dice_are_mended_with_their_rest(gm):
    gm("rest short\nspend Mira 5\nexert Mira 10m --fight --at 08:30")
    (rest, mend), (spend, same) = mends(gm)
    assert (rest, spend, same) == (5, 6, mend)
    gm(f"{mend}\naudit")
    assert gm.character("Mira")["hp"] == 25


def test_dice_that_counted_are_kept(gm):
    gm("rest short\nspend Mira 5 4\nset Mira hd=1 --before 5")
    [(_, mend)] = mends(gm)
    hp = gm.character("Mira")["hp"]
    gm(f"{mend}\naudit")
    assert gm.character("Mira")["hp"] == hp == 25


@pytest.mark.parametrize("choice", [0, 1])
def test_an_undone_join_is_restored_or_left_out(gm, choice):
    gm("undo 2")
    commands = offered(gm("audit", 1))
    assert commands == ["redo 2", "undo 4 --only Mira"]
    gm(f"{commands[choice]}\naudit")
    assert gm.character("Bran")["hp"] == 29


def test_a_claim_above_the_maximum_is_not_set(gm):
    gm("claim Mira hp=50")
    assert mends(gm) == [(5, "undo 5")]
    assert offered(gm("reconcile 5")) == ["why Mira"]


def test_a_mend_says_what_else_it_does(gm):
    gm("claim Mira hp=1\ndamage Mira 45\nheal Mira 5")
    text = gm("audit", 1).text
    assert "set Mira hp=1 --before 5 --yes" in text
    assert "But that would cause a problem with #7. This would leave Mira dead." in text


def test_a_problem_seen_in_the_past_is_not_mended_again(gm):
    gm("claim Mira hp=1\nundo 5")
    assert "command" not in gm.json("audit --known-at 5", 1)["problems"][0]


def test_an_old_night_is_undone_and_redone_whole(gm):
    gm("camp\nwake\nwait 6h")
    before = gm.json("status")["characters"]
    for redo in ("redo", "redo 5", "redo 6"):
        gm("undo 6")
        assert in_camp() == []
        gm(redo)
        assert gm.json("status")["characters"] == before


def test_undoing_a_night_for_one_after_another_reopens_it_for_nobody(gm):
    gm("camp\nwake\nwait 6h\nundo 6 --only Mira")
    assert in_camp() == []
    gm("undo 6 --only Bran")
    assert in_camp() == []


def test_a_camp_that_an_old_undo_reopened_is_not_woken(gm):
    class UndoOfTheWakeAlone(Undo):
        def event(self, draft):
            return events.Undo(**self.common(draft, 6), targets=(6,))

    gm("camp\nwake\nwait 16h")
    Campaign("Test.campaign").record(UndoOfTheWakeAlone())
    assert offered(gm("rest long", 1)) == offered(gm("plan")) == ["undo 5"]
    gm("undo 5\nrest long")


@pytest.mark.parametrize("since", ["wait 12h\nwait 12h", "wait 10h\nrest short"])
def test_a_forgotten_camp_ends_at_its_own_length(gm, since):
    gm(f"camp\n{since}")
    assert offered(gm("rest long", 1)) == ["wake --for 8h", "undo 5"]
    assert offered(gm("plan")) == ["wake --dry-run --for 8h"]


def test_the_way_out_names_the_camp_that_is_meant(gm):
    gm("camp Mira\ncamp Bran")
    assert offered(gm("rest long Bran", 1)) == ["wake Bran", "undo 6"]


def test_a_first_step_is_offered_only_if_it_is_enough(gm):
    gm("damage Mira 99")
    assert offered(gm("heal Mira 5", 1)) == ["revive Mira"]
    assert offered(gm("deathsave Mira 12", 1)) == []
    assert offered(gm("deathsave Bran 12", 1)) == []


def test_a_made_up_reason_is_marked(gm):
    gm("rest short\nrest short")
    assert re.search(r"fill in REASON\): +restledger rest short --force REASON", gm("rest short", 1).text)


def test_supplies_reach_a_group_that_lags_behind(gm):
    gm("split scouts Mira\nwait Mira 20h\nrest long Bran\nstock --food 0 --after 4")
    [(_, mend)] = mends(gm)
    assert mend == "stock --food 1 --before 7"
    gm(f"{mend}\naudit")
