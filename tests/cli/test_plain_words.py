"""Replies that a GM must understand at first reading."""

import re

import pytest

BRAN = "join Bran --hd 8d10 --con 16 --hp 76"


def reply_to(gm, rules, *lines):
    gm(f"new Marsh --rules {rules}")
    return [gm(line) for line in (BRAN, *lines)][-1].text


@pytest.mark.parametrize(
    ("rules", "before", "rest", "said"),
    [
        ("zhmykh", "exhaustion=1", "long --in-armor Bran", "keeps 1 level of exhaustion, because they slept in heavy"),
        ("5e-2014", "exhaustion=1", "long --food 0", "keeps 1 level of exhaustion, because they had too little food"),
        ("5e-2014 --option sleep-in-armor", "hd=0", "long --in-armor Bran", "misses out on 2 hit dice, because they"),
        ("e5e", "hd=0", "long --tended Bran", "gets 2 hit dice back only because a healer tended them"),
    ],
)
def test_a_rest_says_why_someone_gained_or_missed_something(gm, rules, before, rest, said):
    assert said in reply_to(gm, rules, f"set Bran {before}", f"rest {rest}")


def test_a_circumstance_that_costs_nothing_is_not_blamed(gm):
    assert "because" not in reply_to(gm, "zhmykh", "rest long --in-armor Bran")


def test_a_roll_is_not_taken_for_a_count_of_dice(gm):
    reply = reply_to(gm, "5e-2014", "damage Bran 30", "rest short", "spend Bran 2")
    assert "Bran: spends 1 hit die: rolled 2 on a d10" in reply


@pytest.mark.parametrize("rules", ["5e-2014", "5e-2024", "e5e", "zhmykh"])
def test_the_handout_has_no_formula_and_no_setting(gm, rules):
    handout = reply_to(gm, rules, "rules")
    assert "You regain" in handout
    assert re.findall(r"\w_\w|rests\.\w|--\w|house rule|the option| [-+*/=<>] ", handout) == []
    assert "set rests.long.ends_drains in a house rule" in " ".join(gm("rules --settings").text.split())


def test_new_with_no_rules_lists_them(gm):
    reply = gm("new Marsh", 2).text
    assert re.search(r"zhmykh +Zhmykh: breathers and full rests", reply)
    assert "restledger new Marsh --rules 5e-2014" in reply


@pytest.mark.parametrize(("typed", "meant"), [("hit Bran 3", "damage"), ("history", "log"), ("удалить 3", "undo")])
def test_another_word_for_a_command_suggests_it(gm, typed, meant):
    assert f"Did you mean {meant}?" in gm(typed, 2).text
