"""Extra HP for each level: typed, read from each kind of sheet, and kept up as levels change."""

import json
from pathlib import Path

import pytest

from tests.games import Chat, write_world
from tests.projections.imports.test_sheet_abilities import item, read
from tests.projections.imports.test_sheets import beyond, effect, foundry, modifier, story

PER_LEVEL = effect("attributes.hp.bonuses.level", 2, "1")
DRACONIC = effect("attributes.hp.bonuses.overall", 2, "@classes.sorcerer.levels")
SORCERER = {"level": 3, "definition": {"name": "Sorcerer", "hitDice": 6}, "classFeatures": [{"definition": {"id": 1}}]}
ONE_A_LEVEL = modifier("hit-points-per-level", 1, componentId=1)


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (foundry(), (0, {})),
        (foundry(effects=(PER_LEVEL,), bonuses={"level": "2"}), (3, {})),
        (foundry(item("Hardy") | {"effects": [effect("attributes.hp.bonuses.level", 2.0, 1.0, name="")]}), (1, {})),
        (foundry(effects=(DRACONIC,)), (0, {"sorcerer": 1})),
        (foundry(bonuses={"overall": "5 + 2 * @details.level"}), (2, {})),
        (foundry(effects=(effect("attributes.hp.max", 2, "@details.level"),), max=20), (1, {})),
        (foundry(bonuses={"overall": "floor(@details.level / 2)"}), (0, {})),
        (foundry(effects=(PER_LEVEL | {"duration": {"seconds": 60}},)), (0, {})),
        (foundry(effects=(PER_LEVEL | {"disabled": True},)), (0, {})),
        (foundry(bonuses={"level": "8"}, max=27), (0, {})),
        # Foundry works this maximum out, and does not count the feat.
        (foundry(item("Tough")), (0, {})),
        (foundry(item("Крепкий / Tough"), item("Dwarf (Hill)", "race"), max=30), (3, {})),
        (foundry(item("Hill Dwarf", "race"), item("Dwarven Toughness"), effects=(PER_LEVEL,), max=30), (1, {})),
        (beyond(modifiers={"race": [ONE_A_LEVEL], "feat": [modifier("hit-points-per-level", 2)]}), (3, {})),
        (beyond(classes=[SORCERER], modifiers={"class": [ONE_A_LEVEL]}), (0, {"sorcerer": 1})),
        (story(bonuses=[{"target": "hp.max", "expr": "[LVL]*2"}], text={"a": {"data": "Крепкий."}}), (2, {})),
        (story(bonuses=[{"target": "hp.max", "expr": "5"}]), (0, {})),
        (story("Чародей", text={"a": {"data": "Драконья устойчивость. Хиты растут."}}), (0, {"sorcerer": 1})),
        (story(text={"a": {"data": "Крепкий сон"}}), (0, {})),
    ],
)
def test_sheets(document, expected):
    sheet = read(document)
    assert (sheet.hp_per_level, sheet.hp_per_class_level) == expected


def maximum_after(gm, line):
    gm(line)
    return gm.character("Mira")["max_hp"]


@pytest.mark.parametrize("was_there", [False, True])
def test_an_imported_bonus_follows_the_levels_up_and_down(gm, was_there):
    gm("new T --rules 5e-2024")
    if was_there:
        gm("join Mira --class 'sorcerer 3' --con 14 --hp 23")
    Path("a.json").write_text(json.dumps(foundry(effects=(PER_LEVEL, DRACONIC))))
    assert maximum_after(gm, "import a.json") == 17 + 3 + 3
    assert maximum_after(gm, "sheet Mira --class 'sorcerer 4'") == 23 + 6 + 2
    assert maximum_after(gm, "sheet Mira --class 'sorcerer 4, fighter 1'") == 31 + 8 + 1
    assert maximum_after(gm, "sheet Mira --class 'sorcerer 3'") == 23


def test_a_bonus_that_was_entered_as_an_effect_counts_once(gm):
    gm("new T --rules 5e-2024\njoin Mira --class 'sorcerer 3' --con 14 --hp 17")
    gm("effect Mira dwarven-toughness\neffect Mira draconic-resilience")
    Path("a.json").write_text(json.dumps(foundry(effects=(PER_LEVEL, DRACONIC))))
    assert maximum_after(gm, "import a.json") == 23
    assert maximum_after(gm, "sheet Mira --class 'sorcerer 4'") == 31


@pytest.mark.parametrize("has_hit", [False, True])
def test_such_a_bonus_counts_once_when_the_sheet_is_in_a_world(gm, has_hit):
    gm("new T --rules 5e-2024\njoin Mira --class 'sorcerer 3' --con 14 --hp 17")
    gm("effect Mira dwarven-toughness\neffect Mira draconic-resilience")
    chat = Chat().card("Mira", 23, 20) if has_hit else Chat().roll("Mira", "hitDie", 6, 4, 6)
    write_world(chat, [foundry(effects=(PER_LEVEL, DRACONIC)) | {"_id": "idMira"}])
    assert maximum_after(gm, "import world") == 23
    assert maximum_after(gm, "sheet Mira --class 'sorcerer 4'") == 31
    assert "Nothing new" in gm("import world").out


def test_a_typed_bonus_counts_for_every_level(gm):
    gm("new T --rules 5e-2014")
    assert maximum_after(gm, "join Mira --class 'rogue 4' --con 14 --hp-per-level 1") == 35
    assert maximum_after(gm, "sheet Mira --hp-per-level 3 --con 16") == 35 + 8 + 4
    assert maximum_after(gm, "sheet Mira --hp-per-level 0 --hp 40") == 40
    assert maximum_after(gm, "sheet Mira --class 'rogue 4, sorcerer 2' --hp-per-class-level 'чародей 1'") == 40 + 14 + 2
    assert maximum_after(gm, "sheet Mira --hp-per-class-level none") == 54
    assert 'such as "sorcerer 1"; or none' in gm("sheet Mira --hp-per-class-level 'sorcerer 0'", 2).err
    assert "+1 HP a level as sorcerer" in gm("log").out


def test_an_amended_entry_keeps_its_bonuses(gm):
    gm("new T --rules 5e-2014")
    gm("join Mira --class 'sorcerer 1' --con 14 --hp-per-level 2 --hp-per-class-level 'sorcerer 1'")
    gm("amend 2 --trance")
    assert maximum_after(gm, "sheet Mira --class 'sorcerer 2'") == 11 + 9
