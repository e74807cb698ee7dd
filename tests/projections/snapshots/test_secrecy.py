"""What the players see of particular secrets, and what stays theirs to see."""

from pathlib import Path

import pytest

from ledger.errors import BadInput
from projections.campaign import Campaign
from projections.log import Filter


@pytest.fixture
def players(gm):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49")
    return lambda **clocks: Campaign("T.campaign").seen(players=True, **clocks)


def afflictions(reading, name):
    return [each.name for each in reading.status().characters[name].afflictions]


def chronicle(gm):
    gm("export out.md --players --all --overwrite")
    return Path("out.md").read_text(encoding="utf-8")


def test_a_name_is_secret_only_for_the_character_who_has_it_in_secret(gm, players):
    gm("afflict Mira disease fever\nafflict Bran disease fever --secret")
    assert (afflictions(players(), "Mira"), afflictions(players(), "Bran")) == (["fever"], ["…"])
    assert [each.secret_names for each in Campaign("T.campaign").status().characters.values()] == [[], ["fever"]]


def test_a_disease_made_secret_is_hidden_before_that_and_in_its_cure(gm, players):
    gm("afflict Bran disease lycanthropy\ncure Bran disease lycanthropy")
    gm("amend 4 afflict Bran disease lycanthropy --secret")
    assert afflictions(players(known_at=4), "Bran") == ["…"]
    assert "lycanthropy" not in chronicle(gm)
    assert [row["secret"] for row in gm.json("log --kind afflict,cure")] == [True, True]


def test_undoing_what_made_it_secret_makes_it_public_again(gm, players):
    gm("afflict Bran disease fever\namend 4 afflict Bran disease fever --secret\nundo")
    assert afflictions(players(), "Bran") == ["fever"]
    assert afflictions(players(known_at=5), "Bran") == ["…"]


def test_a_secret_that_was_undone_may_be_recorded_in_public(gm, players):
    gm("afflict Bran disease fever --secret\nundo\nafflict Bran disease fever")
    assert afflictions(players(), "Bran") == ["fever"]


def test_a_secret_use_leaves_the_ability_on_the_card(gm, players):
    gm("ability Bran Rage --uses 3 --per long\nuse Bran Rage --secret")
    assert players().status().characters["Bran"].abilities["Rage"].left == 2
    assert players().entry(5).event.name == "…"


def test_a_secret_ability_stays_secret_when_it_is_redefined(gm, players):
    gm("ability Bran Bite --uses 3 --per long --secret\nability Bran bite --uses 4 --per long")
    assert players().status().characters["Bran"].abilities == {}
    assert players().diff(3).differences == []


def test_a_hit_does_not_say_that_it_met_a_secret_defence(gm, players):
    gm("sheet Mira --resist fire\nsheet Bran --vulnerable fire --secret\ndamage party 4 --type fire")
    assert [step.data["factors"] for step in players().show(6).row.steps] == [("resist",), ()]


def test_a_character_renamed_in_secret_keeps_the_name_that_the_players_know(gm, players):
    gm("sheet Bran --name Brandon\nsheet Brandon --name Strahd --secret")
    assert list(players().status().characters) == ["Mira", "Brandon"]
    assert players().why("Brandon").who == "Bran"
    with pytest.raises(BadInput):
        players().why("Strahd")


def test_secret_rules_lose_their_name_and_keep_their_numbers(gm, players):
    gm("rules use 5e-2014 --secret")
    assert (players().rules().name, players().rules().rests["long"].minutes) == ("…", 480)
    assert players(known_at=3).rules().name == "zhmykh"
    gm("undo")
    assert [(each.before, each.after) for each in players().diff(4).differences if each.value == "rules"] == [
        ("…", "zhmykh")
    ]


def test_public_text_stays_beside_secrets(gm, players):
    gm("damage Bran 3 --source spy --secret\ndamage Bran 4 --source wolves --note howling\nundo --note misheard")
    assert [word in chronicle(gm) for word in ("spy", "wolves", "howling", "misheard")] == [False, True, True, True]
    assert [row.entry for row in players().log(Filter(grep="wolves", everything=True)).rows] == [5]
