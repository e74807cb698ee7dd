"""Character sheets, from the file to the campaign."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from cli.formats.importing import brought_in, import_into
from projections.campaign import Campaign


def save(file, name="Липа", level=3, hp=20, max_hp=24):
    vitality = {"hp-max": max_hp, "hp-current": hp, "hit-die": "d8", "hp-dice-current": 2}
    sheet = {
        "name": {"value": name},
        "info": {"level": {"value": level}},
        "stats": {"con": {"score": 14}},
        "vitality": {key: {"value": value} for key, value in vitality.items()},
    }
    Path(file).write_text(json.dumps({"jsonType": "character", "data": json.dumps(sheet)}))


@pytest.fixture(autouse=True)
def campaign(gm):
    gm("new T --rules e5e")
    save("a.json")


def test_sheets_and_a_log_come_in_together_and_one_undo_takes_them_back(gm):
    save("b.txt", name="Клён")
    Path("log.csv").write_text("when,who,what,amount\nday 1 09:00,клен,damage,5\n", encoding="utf-8")
    assert "Long Story Short" in gm("import log.csv a.json b.txt").out
    assert [(each["hp"], each["hd"]) for each in gm.json("status")["characters"].values()] == [(20, 2), (15, 2)]
    gm("undo")
    assert gm.json("status")["characters"] == {}


def test_a_known_character_gets_a_change_of_sheet_and_a_claim(gm):
    gm("import a.json")
    save("a.json", level=4, hp=9, max_hp=31)
    gm("import a.json")
    assert [row["kind"] for row in gm.json("log")][-2:] == ["sheet", "claim"]
    assert (gm.character("Липа")["level"], gm.character("Липа")["hp"]) == (4, 27)
    assert {problem["code"] for problem in gm.json("audit", 1)["problems"]} == {"claim_fails"}


def test_one_bad_file_keeps_all_of_them_out(gm):
    Path("b.json").write_text(Path("a.json").read_text()[:50])
    assert "b.json" in gm("import a.json b.json", 2).err
    assert gm.json("status")["entries"] == 1


def bring(**fields):
    [reading] = brought_in(Path("a.json").read_bytes(), Path("a.json"))
    return import_into(Campaign("T.campaign"), [replace(reading, **fields)])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"death_successes": 1, "death_failures": 2}, ("dying", 1, 2)),
        ({"stable": True}, ("stable", 0, 0)),
        ({"dead": True}, ("dead",)),
        ({"dead": True, "exhaustion": 6}, ("dead",)),
        ({"dead": True, "temp_hp": 5, "afflictions": (("poison", "venom"),)}, ("dead",)),
    ],
)
def test_someone_at_0_hp_arrives_as_the_sheet_has_them(gm, fields, expected):
    bring(hp=0, **fields)
    character = Campaign("T.campaign").status().characters["Липа"]
    assert (character.life, character.death_successes, character.death_failures)[: len(expected)] == expected
    gm("audit")


def test_traits_and_afflictions_come_once_and_clear_nothing_typed(gm):
    bring(resist=("fire",), afflictions=(("poison", "poisoned"),))
    gm("sheet Липа --resist fire,cold --immune acid")
    bring(resist=("fire", "thunder"), vulnerable=("radiant",), afflictions=(("poison", "отравлен"),))
    for kind in "fire", "cold", "thunder", "acid", "radiant":
        gm(f"damage Липа 2 --type {kind}")
    assert (gm.character("Липа")["hp"], len(gm.character("Липа")["afflictions"])) == (13, 1)


def test_a_new_constitution_ends_with_the_sheet_s_maximum(gm):
    bring()
    bring(con=18)
    assert gm.character("Липа")["max_hp"] == 24


def test_a_sheet_finds_its_character_under_any_earlier_name(gm):
    gm("join Ива --hd 3d8 --con 14 --hp 24\nsheet Ива --name Липа\nsheet Липа --name Осина")
    bring()
    assert list(gm.json("status")["characters"]) == ["Осина"]
