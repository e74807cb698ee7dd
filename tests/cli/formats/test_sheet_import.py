"""Character sheets, from the file to the campaign."""

import json
from pathlib import Path

import pytest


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
