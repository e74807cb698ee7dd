"""What the players see of a spell, a drain or a lapse that is secret."""

import pytest

from projections.campaign import Campaign
from projections.log import Filter


@pytest.fixture
def players(gm):
    gm('new T --rules 5e-2014\njoin Oda --class "cleric 7" --con 14\njoin Edric --class "fighter 7" --con 16')
    return lambda: Campaign("T.campaign").seen(players=True)


def everything(reading):
    return repr([reading.status(), list(reading.chronicle(Filter())), reading.spells_cast()])


@pytest.mark.parametrize(("spell", "hp"), [("suggestion", 47), ("warding-bond", 42)])
def test_a_secret_spell_shows_only_in_the_numbers(gm, players, spell, hp):
    gm(f"cast Oda {spell} --on Edric --secret\ndamage Oda 5\ndamage Edric 10")
    oda = players().status().characters["Oda"]
    assert (oda.hp, oda.abilities["slot2"].left, oda.concentrating) == (hp, 2, None)
    assert spell not in everything(players())


def test_a_spell_that_was_ended_in_secret_seems_to_go_on(gm, players):
    gm("cast Oda suggestion --on Edric\neffect Oda stunned --secret")
    assert gm.character("Oda")["concentrating"] is None
    assert players().status().characters["Oda"].concentrating == "suggestion"


def test_the_drain_of_a_secret_hit_lowers_the_maximum_with_no_cause(gm, players):
    gm("damage Edric 10 necrotic --drain --secret")
    edric = players().status().characters["Edric"]
    assert (edric.max_hp, edric.drained) == (57, 0)
