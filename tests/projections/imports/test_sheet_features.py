"""A sheet's classes, slots, limited uses and effects, in the campaign."""

import json
from pathlib import Path

import pytest

from tests.projections.imports.test_sheet_abilities import BARBARIAN, actor, effect, item, recovering, store, taken

CLERIC = taken("Cleric", 5, "full", identifier="cleric")
SLOTS_LEFT = {"spell1": {"value": 1}, "spell2": {"value": 3}, "spell3": {"value": 0}}


@pytest.fixture
def bring(gm):
    def imported(document):
        Path("a.json").write_text(json.dumps(document))
        return gm("import a.json")

    gm("new T --rules 5e-2014")
    return imported


def left(gm):
    return gm.character("Mira")["abilities"]


def test_classes_slots_and_uses_arrive_and_a_rest_restores_them(gm, bring):
    bring(actor(CLERIC, item("Wand", uses=recovering(3, "lr", spent=2)), spells=SLOTS_LEFT))
    assert (gm.character("Mira")["classes"], gm.character("Mira")["max_hp"]) == ({"cleric": 5}, 30)
    assert left(gm) == {"slot1": 1, "slot2": 3, "slot3": 0, "Channel Divinity": 1, "Wand": 1}
    gm("rest long")
    assert left(gm) == {"slot1": 4, "slot2": 3, "slot3": 2, "Channel Divinity": 1, "Wand": 3}


@pytest.mark.parametrize("running", [{"effects": [effect("Aid")]}, {"hp": {"tempmax": 5}}])
@pytest.mark.parametrize("is_known", [False, True])
def test_a_passing_bonus_to_the_maximum_ends(gm, bring, running, is_known):
    if is_known:
        bring(actor(CLERIC, hp={"value": 28}))
    bring(actor(CLERIC, hp={"value": 33, **running.get("hp", {})}, effects=running.get("effects", ())))
    assert (gm.character("Mira")["hp"], gm.character("Mira")["max_hp"]) == (33, 35)
    assert gm.json("audit")["problems"] == []
    gm("rest long")
    assert (gm.character("Mira")["hp"], gm.character("Mira")["max_hp"]) == (30, 30)


def test_a_running_rage_is_not_paid_for_twice(gm, bring):
    rage = effect("Rage", "traits.dr.value", "slashing", seconds=60)
    bring(actor(BARBARIAN, item("Rage", uses=recovering(3, "lr", spent=1)), effects=[rage]))
    assert (left(gm)["Rage"], list(gm.character("Mira")["effects"])) == (2, ["rage"])


def test_the_same_sheet_again_only_claims(gm, bring):
    sheet = actor(CLERIC, item("Wand", uses=recovering(3, "lr", spent=2)), spells=SLOTS_LEFT, effects=[effect("Aid")])
    bring(sheet)
    before = gm.json("status")["entries"]
    bring(sheet)
    assert (gm.json("status")["entries"], gm.json("audit")["problems"]) == (before + 1, [])
    gm("use Mira slot1")
    bring(sheet)
    assert [problem["code"] for problem in gm.json("audit", 1)["problems"]] == ["claim_fails"]


def test_someone_typed_in_gains_their_class_and_keeps_their_maximum(gm, bring):
    gm("join Mira --hd 5d8 --con 14 --hp 30")
    bring(actor(CLERIC, hp={"value": 30}, spells=SLOTS_LEFT))
    assert (gm.character("Mira")["max_hp"], left(gm)["slot1"], gm.json("audit")["problems"]) == (30, 1, [])


def test_a_class_from_outside_the_srd_keeps_its_dice(gm, bring):
    bring(actor(taken("Blood Hunter", 3)))
    assert (gm.character("Mira")["classes"], gm.character("Mira")["level"]) == ({}, 3)


def test_a_whole_actors_db(gm, bring):
    Path("actors.db").write_bytes(store(actor(CLERIC), actor(BARBARIAN, name="Grog")))
    gm("import actors.db")
    assert list(gm.json("status")["characters"]) == ["Mira", "Grog"]


def test_an_npc_is_a_companion_whom_a_hit_on_the_party_spares(gm, bring):
    bring(actor(CLERIC))
    bring(actor(name="Mule", kind="npc", hp={"value": 11, "max": 11, "formula": "2d8+2"}))
    gm("damage all 5")
    assert (gm.character("Mira")["hp"], gm.character("Mule")["hp"]) == (15, 11)


def test_an_eldritch_knight_gains_slots_with_the_next_level(gm, bring):
    knight = item("Рыцарь", "subclass", identifier="eldritch-knight", classIdentifier="fighter")
    bring(actor(taken("Fighter", 6), knight))
    assert gm.character("Mira")["classes"] == {"eldritch knight": 6}
    bring(actor(taken("Fighter", 7)))
    assert (gm.character("Mira")["classes"], left(gm)["slot2"]) == ({"eldritch knight": 7}, 2)


def test_an_artificer_arrives_with_their_class(gm, bring):
    bring(actor(taken("Изобретатель", 5, "artificer")))
    assert (gm.character("Mira")["classes"], left(gm)) == ({"artificer": 5}, {"slot1": 4, "slot2": 2})


def test_the_catalogues_features_arrive_once_and_what_the_numbers_hold_does_not(gm, bring):
    feats = map(item, ["Durable", "Heavy Armor Master", "Song of Rest", "Tough", "Ring of Warmth", "Шеф-повар"])
    wand = item("Wand", uses=recovering("7", {"period": "dawn", "type": "formula", "formula": "1d6 + 1"}, spent=3))
    sheet = actor(taken("Bard", 5, "full", identifier="bard"), wand, *feats)
    bring(sheet)
    mira = gm.character("Mira")
    assert (sorted(mira["effects"]), mira["max_hp"]) == (["chef", "durable", "heavy-armor-master", "song-of-rest"], 30)
    bring(sheet)
    assert [row["kind"] for row in gm.json("log")].count("effect") == 3
    gm("wait 06:00")
    assert gm.character("Mira")["rolls_due"] == {"Wand": ["1d6+1"]}


@pytest.mark.parametrize(("edition", "effects"), [("2014", []), ("2024", ["warforged"])])
def test_a_feature_comes_as_the_campaigns_edition_has_it(gm, bring, edition, effects):
    gm(f"rules use 5e-{edition}")
    bring(actor(CLERIC, item("Warforged", "race")))
    assert list(gm.character("Mira")["effects"]) == effects
