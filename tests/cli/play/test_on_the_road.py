"""The prompt's questions about places, camps and dice, in a real pseudo-terminal."""

import pytest

from cli.parsing.completion import names
from cli.parsing.shorthand import full_words
from projections.campaign import Campaign
from tests.terminal import Terminal

PARTY = "join Bran --hd 6d10 --con 14 --hp 52\njoin Mira --hd 6d8 --con 14 --hp 38"
SAFE, RECORD = "Is this place safe? y/n", "Record it? y/N"


def kinds(gm):
    return [row["kind"] for row in gm.json("log")][3:]


@pytest.mark.parametrize("night", ["lr", "camp long"])
def test_the_place_is_asked_for_before_the_first_night(gm, night):
    gm(f"new T --rules e5e\n{PARTY}")
    with Terminal() as terminal:
        terminal.shows("no place given")
        terminal.enter("sr")
        terminal.enter(night, then=SAFE)
        terminal.enter("what", then=SAFE)
        terminal.enter("n")
        terminal.shows("· in the wild ·", "counts as: medium rest")
    assert kinds(gm)[:2] == ["rest", "place"]


def test_a_place_left_unsaid_is_not_asked_for_again(gm):
    gm(f"new T --rules e5e\n{PARTY}")
    with Terminal() as terminal:
        terminal.enter("lr", then=SAFE)
        for line in ("", "+16h", "lr"):
            terminal.enter(line)
        terminal.shows("#6 day 2")
    assert kinds(gm) == ["rest", "wait", "rest"]


def test_a_hit_in_camp_offers_a_fight_for_all(gm):
    gm(f"new T --rules e5e\n{PARTY}\nplace safe\ncamp long\nwait 4h")
    with Terminal() as terminal:
        terminal.enter("b 5", then=RECORD)
        terminal.shows("If everyone fought")
        terminal.enter("y")
        terminal.enter("b 1")
    assert "Mira: counts as: medium rest" in gm("wake").out


@pytest.mark.parametrize(("before", "night"), [("camp long\nwait 4h\nexert 2h", "wake"), ("rest long", "lr 2h")])
def test_a_failed_night_offers_a_short_rest_and_all_its_dice(gm, before, night):
    gm(f"new T --rules 5e-2014\n{PARTY}\n{before}\ndamage Bran 2")
    with Terminal() as terminal:
        terminal.enter(night, then=RECORD)
        terminal.shows("For a short rest instead")
        terminal.enter("y", then="Bran 50/52, d10")
        terminal.enter("a")
    assert (gm.character("Bran")["hp"], gm.character("Bran")["hd"]) == (52, 5)


def test_a_night_that_is_only_early_offers_to_wait_for_it(gm):
    gm(f"new T --rules e5e\n{PARTY}\nplace wild\nrest long\nexert 8h --march")
    with Terminal() as terminal:
        terminal.enter("lr", then=RECORD)
        terminal.enter("y")
        terminal.shows("day 2 16:00 ·")


def test_the_quick_rest_is_offered(gm):
    gm(f"new T --rules e5e --option quick-short\n{PARTY}")
    with Terminal() as terminal:
        terminal.enter("sr", then=RECORD)
        terminal.enter("y")
        terminal.shows("day 1 08:05 ·")


def test_dice_passed_over_stay_so_while_the_others_go_on(gm, party):
    gm("split scouts Mira\ndamage Mira 9")
    with Terminal() as terminal:
        terminal.shows("scouts (Mira)")
        terminal.enter("sr scouts", then="Mira 29/38, d8")
        for line in ("", "sr others", "sr others", "note onwards"):
            terminal.enter(line)
        terminal.shows("#9 day 1")


def test_the_saves_of_a_march_are_asked_for_in_turn(gm, party):
    with Terminal() as terminal:
        terminal.enter("exert 10h --march", then="Bran, DC 11")
        for answer, then in [("15", "Bran, DC 12"), ("f", "Mira, DC 11"), ("p", "Mira, DC 12"), ("12", "")]:
            terminal.enter(answer, then=then)
    assert [each["exhaustion"] for each in gm.json("status")["characters"].values()] == [1, 0]


@pytest.mark.parametrize(
    ("line", "full"),
    [
        ("scouts 4", "damage scouts 4"),
        ("oth +2", "heal others 2"),
        ("scouts aid 5", "effect scouts aid 5"),
        ("others", "status others"),
        ("b 4", "damage Bran 4"),
    ],
)
def test_a_group_is_a_name_in_terse_lines(gm, party, line, full):
    gm("split scouts Mira")
    assert " ".join(full_words(line, Campaign("T.campaign").status())) == full
    gm(full)


def test_tab_knows_the_groups(gm, party):
    gm("split scouts Mira")
    status = Campaign("T.campaign").status()
    assert [found.word for begun in ("sc", "Bran,ot") for found in names(begun, status)] == ["scouts", "Bran,others"]
