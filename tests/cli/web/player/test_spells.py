"""A player casts on others: what helps counts at once, and the rest waits for the GM."""

import pytest

from tests.cli.web.player.test_permitted import waiting_at


@pytest.fixture
def mira(gm, site):
    gm('sheet Mira --class "paladin 2, cleric 7"\ndamage Bran 30')
    return site.gm.hand_out("Mira")


def test_help_counts_at_once_even_for_someone_renamed_in_secret(gm, mira):
    gm("sheet Bran --name Strahd --secret")
    answers = [
        mira.post("own", command="cast", name="cure", amount="8", on="Bran"),
        mira.post("own", command="cast", name="aid", on=["Mira", "Bran"], slot="slot3"),
        mira.post("own", command="use", name="Lay on Hands", count="4", on="Bran"),
        mira.post("own", command="cast", name="moonbeam", slot="slot2", concentration="yes"),
    ]
    assert [(each.status, "Strahd" in each.text) for each in answers] == [(200, False)] * 4
    assert (gm.character("Strahd")["hp"], gm.character("Mira")["concentrating"]) == (41, "moonbeam")


@pytest.mark.parametrize(
    "spell", [{"name": "polymorph", "amount": "1"}, {"name": "hold-person"}, {"name": "glass rain", "slot": "slot1"}]
)
def test_any_other_spell_on_someone_else_waits(gm, site, mira, spell):
    before = gm.json("status")
    assert mira.post("own", command="cast", on="Bran", **spell).status == 202
    assert gm.json("status") == before and f"casts {spell['name']}" in site.gm.get().text
    site.gm.post("desk/approve", waiting=waiting_at(site.gm)[0])
    assert gm.json("log")[-1]["who"] == ["Mira", "Bran"]


def test_a_condition_is_the_gms_to_end(gm, mira):
    gm("effect Mira stunned")
    assert mira.post("own", command="end", name="stunned").status == 403
