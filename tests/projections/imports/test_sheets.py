import copy
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from ledger.errors import BadInput
from ledger.json_file import read_json
from projections.imports.sheets import SheetReading, sheets_in
from projections.imports.sheets.formulas import evaluate

Json = dict[str, Any]
Read = Callable[[object], SheetReading]


@pytest.fixture
def read(tmp_path: Path) -> Read:
    def read_document(document: object) -> SheetReading:
        path = tmp_path / "sheet.json"
        path.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
        return sheets_in(read_json(path), path)[0]

    return read_document


def remarked(sheet: SheetReading, words: str) -> bool:
    return any(words in str(remark.message) for remark in sheet.remarks)


def effect(key: str, mode: int, value: object, **more: object) -> Json:
    change = {"key": f"system.{key}", "mode": mode, "value": value, "priority": None}
    return {"name": "Boon", "transfer": True, "disabled": False, "changes": [change], **more}


def amulet(**state: object) -> Json:
    effects = [effect("abilities.con.value", 4, "19")]
    return {"_id": "amulet", "name": "Amulet", "type": "equipment", "system": state, "effects": effects}


def foundry(*items: Json, effects: tuple[Json, ...] = (), **hp: object) -> Json:
    """Constitution 14; 6 + 4 + 1 from the dice, so 17 HP."""
    rolls = {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 1}}
    levels = {"levels": 3, "hd": {"denomination": "d6", "spent": 1}, "advancement": {"a": rolls}}
    return {
        "name": "Mira",
        "type": "character",
        "system": {
            "abilities": {"con": {"value": 14}},
            "attributes": {"hp": {"value": 9, "max": None, "temp": None, **hp}, "exhaustion": 0},
        },
        "items": [{"name": "Sorcerer", "type": "class", "system": levels}, *items],
        "effects": list(effects),
    }


def modifier(sub_type: str, value: int, **more: object) -> Json:
    return {"type": "bonus", "subType": sub_type, "value": value, "restriction": "", **more}


def beyond(**fields: object) -> Json:
    """Constitution 14 at level 5, so 40 HP."""
    features = [{"definition": {"id": 1, "requiredLevel": 1}}, {"definition": {"id": 4, "requiredLevel": 4}}]
    return {
        "name": "Bran",
        "baseHitPoints": 30,
        "bonusHitPoints": None,
        "removedHitPoints": 4,
        "stats": [{"id": 1, "value": 8}, {"id": 3, "value": 14}],
        "classes": [
            {"level": 2, "definition": {"hitDice": 6}, "hitDiceUsed": 1, "classFeatures": features},
            {"level": 3, "definition": {"hitDice": 10}, "isStartingClass": True, "subclassDefinition": None},
        ],
        **fields,
    }


def story(classes: str = "Жрец", vitality: Json | None = None, **fields: object) -> Json:
    values = {"hp-max": "30", "hp-current": 12, "hit-die": "1к8", "hp-dice-current": 3} | (vitality or {})
    return {
        "jsonType": "character",
        "name": {"value": "Илья"},
        "info": {"level": {"value": "4"}, "charClass": {"value": classes}, "race": {"name": "race"}},
        "stats": {"con": {"score": 15, "modifier": -5}},
        "vitality": {"hp-temp": {}} | {key: {"value": value} for key, value in values.items()},
        **fields,
    }


def test_foundry_maximum_comes_from_advancement(read: Read) -> None:
    assert read(foundry()) == SheetReading(
        "Foundry VTT", "Mira", {6: 3}, {6: 2}, 14, 17, 0, 9, 0, 0, False, (), classes={"sorcerer": 3}
    )


def test_foundry_first_layout(read: Read) -> None:
    tough = {"label": "Tough", "changes": [{"key": "data.attributes.hp.max", "value": "2*@details.level"}]}
    attributes = {"hp": {"value": "20", "max": 25}, "exhaustion": 2}
    sheet = read(
        {
            "name": "Old",
            "type": "character",
            "data": {"abilities": {"con": {"value": 12}}, "attributes": attributes},
            "items": [{"type": "class", "data": {"levels": 3, "hitDice": "d10", "hitDiceUsed": 2}}],
            "effects": [tough],
        }
    )
    assert (sheet.dice_left, sheet.max_hp, sheet.hp, sheet.exhaustion) == ({10: 1}, 31, 20, 2)


@pytest.mark.parametrize(
    ("hp", "expected"),
    [
        ({"bonuses": {"level": "+1", "overall": "@classes.sorcerer.levels"}}, (23, 0, 9)),
        ({"max": 40, "bonuses": {"level": "8"}}, (40, 0, 9)),
        ({"tempmax": -10}, (17, 10, 7)),
        ({"tempmax": 5, "value": 22}, (17, 0, 17)),
    ],
)
def test_foundry_hit_points(read: Read, hp: Json, expected: tuple[int, int, int]) -> None:
    sheet = read(foundry(**hp))
    assert (sheet.max_hp, sheet.drain, sheet.hp) == expected


@pytest.mark.parametrize(
    ("state", "con"),
    [
        ({"equipped": True, "attunement": "required", "attuned": True}, 19),
        ({"equipped": True, "attunement": "required", "attuned": False}, 14),
        ({"equipped": False, "attunement": "required", "attuned": True}, 14),
        ({"equipped": True, "attunement": 2}, 19),
        ({"equipped": True, "attunement": 1}, 14),
    ],
)
def test_foundry_item_must_be_in_use(read: Read, state: Json, con: int) -> None:
    assert read(foundry(amulet(**state))).con == con
    copied = effect("abilities.con.value", 4, "19", origin="Actor.a.Item.amulet")
    assert read(foundry(amulet(**state), effects=(copied,))).con == con


def test_foundry_copied_effect_counts_once(read: Read) -> None:
    tough = effect("attributes.hp.bonuses.level", 2, "2")
    feat = {"_id": "tough", "type": "feat", "effects": [tough]}
    assert read(foundry(feat)).max_hp == 23
    assert read(foundry(feat, effects=(tough | {"origin": "Actor.a.Item.tough"},))).max_hp == 23
    assert read(foundry(feat, effects=(tough | {"origin": "Item.tough", "disabled": True},))).max_hp == 17


def test_foundry_changes_apply_by_priority_in_either_layout(read: Read) -> None:
    change = {"key": "system.abilities.con.value", "type": "add", "value": 2}
    effects = (effect("abilities.con.value", 4, "19"), {"name": "Stone", "system": {"changes": [change]}})
    assert read(foundry(effects=effects)).con == 19
    assert read(foundry(effects=effects[1:])).con == 16


def test_foundry_effect_that_lowers_the_maximum_is_a_drain(read: Read) -> None:
    sheet = read(foundry(effects=(effect("attributes.hp.max", 2, -6),), max=30))
    assert (sheet.max_hp, sheet.drain) == (30, 6)


def test_foundry_exhaustion_and_trance(read: Read) -> None:
    tired = {"_id": "dnd5eexhaustion0", "flags": {"dnd5e": {"exhaustionLevel": 3}}}
    sheet = read(foundry({"name": "Транс / Trance", "type": "feat"}, effects=(tired,)))
    assert (sheet.exhaustion, sheet.trance) == (3, True)
    assert not read(foundry({"name": "Trance of Order", "type": "feat"})).trance


def test_a_formula_that_cannot_be_worked_out_is_named(read: Read) -> None:
    sheet = read(foundry(bonuses={"overall": "@scale.monk.die"}))
    assert sheet.max_hp == 17
    assert remarked(sheet, "@scale.monk.die")


@pytest.mark.parametrize(
    "formula",
    ["9**9**9", "1/0", "1d6", "'a'*99", "max()", "(1)(2)", "max", "1,2", "...", "(" * 99, "9" * 150],
)
def test_formulas_are_bounded_arithmetic(formula: str) -> None:
    assert evaluate(formula, {}) is None


def test_formula_references_and_captions() -> None:
    assert evaluate("round(@a.blood-hunter.levels/2)+2[Tough]-[LVL]", {"@a.blood-hunter.levels": 5, "[LVL]": 1}) == 4


@pytest.mark.parametrize("wrapper", ["", "data", "character"])
def test_beyond_bare_or_wrapped(read: Read, wrapper: str) -> None:
    character = beyond(conditions=[{"id": 1, "level": None}, {"id": 4, "level": 2}], temporaryHitPoints=5)
    assert read({wrapper: character} if wrapper else character) == SheetReading(
        "D&D Beyond", "Bran", {10: 3, 6: 2}, {10: 3, 6: 1}, 14, 40, 0, 36, 5, 2, False, ()
    )


CON = "constitution-score"
BELT = {"canEquip": True, "canAttune": True, "grantedModifiers": [modifier(CON, 19, type="set")]}
BACKGROUND = {"definition": {"grantedFeats": [{"name": "Ability Scores"}]}}


@pytest.mark.parametrize(
    ("fields", "con"),
    [
        ({"modifiers": {"race": [modifier(CON, 2)], "feat": [modifier(CON, 1)]}}, 17),
        (
            {"modifiers": {"race": [modifier(CON, 2)], "feat": [modifier(CON, 1)]}, "background": BACKGROUND},
            15,
        ),
        ({"modifiers": {"class": [modifier(CON, 2, componentId=4)]}}, 14),
        ({"modifiers": {"feat": [modifier(CON, 9)]}, "bonusStats": [{"id": 3, "value": 1}]}, 21),
        ({"modifiers": {"feat": [modifier(CON, 9), modifier("ability-score-maximum", 2, statId=3)]}}, 22),
        ({"modifiers": {"feat": [modifier(CON, 9, restriction="+4 to score maximum")]}}, 23),
        ({"inventory": [{"definition": BELT, "equipped": True, "isAttuned": True}]}, 19),
        ({"inventory": [{"definition": BELT, "equipped": True, "isAttuned": False}]}, 14),
        ({"overrideStats": [{"id": 3, "value": 7}], "modifiers": {"race": [modifier(CON, 2)]}}, 7),
    ],
)
def test_beyond_constitution(read: Read, fields: Json, con: int) -> None:
    assert read(beyond(**fields)).con == con


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"modifiers": {"feat": [modifier("hit-points-per-level", 2)]}}, (50, 0, 46)),
        ({"modifiers": {"class": [modifier("hit-points-per-level", 1, componentId=1)]}}, (42, 0, 38)),
        ({"modifiers": {"feat": [modifier("hit-points", 40)]}}, (80, 0, 76)),
        ({"overrideHitPoints": 33, "bonusHitPoints": -6}, (33, 6, 23)),
        ({"removedHitPoints": 99}, (40, 0, 0)),
    ],
)
def test_beyond_hit_points(read: Read, fields: Json, expected: tuple[int, int, int]) -> None:
    sheet = read(beyond(**fields))
    assert (sheet.max_hp, sheet.drain, sheet.hp) == expected


def test_beyond_stale_base_yields_to_the_class_table(read: Read) -> None:
    sheet = read(beyond(baseHitPoints=10, preferences={"hitPointType": 1}))
    assert sheet.max_hp == 40
    assert remarked(sheet, "stored base of 10")


def test_story_in_each_wrapping(read: Read) -> None:
    inner = story(exhaustion="1")
    outer = {"jsonType": "character", "data": json.dumps(inner)}
    expected = SheetReading(
        "Long Story Short", "Илья", {8: 4}, {8: 3}, 15, 30, 0, 12, 0, 1, False, (), classes={"cleric": 4}
    )
    assert read(inner) == read(outer) == read([outer]) == expected


def test_story_pools(read: Read) -> None:
    pools = {"d6": {"max": 1, "current": 0}, "d10": {"max": "3"}, "d12": {"max": 0}}
    document = story(vitality={"hit-die": "multiclass"})
    document["vitality"]["hp-dice-multi"] = pools
    sheet = read(document)
    assert (sheet.dice, sheet.dice_left) == ({10: 3, 6: 1}, {10: 3, 6: 0})
    assert read(story(vitality={"hit-die": "3к10 + 1к6"})).dice_left == {10: 2, 6: 1}


def test_story_classes_in_text_give_their_dice(read: Read) -> None:
    for classes in ("Жрец 3 / Воин 1 (Чемпион)", "3 жрец, 1 воин", "Cleric of Life 3 + Fighter 1"):
        assert read(story(classes)).dice == {10: 1, 8: 3}
    unsure = read(story("Жрец 3 / Воин 2"))
    assert (unsure.dice, unsure.assumed) == ({8: 4}, {"dice"})
    assert remarked(unsure, "do not add up")
    assert not read(story("Жрец 3 / Плут 1")).remarks


def test_story_counts_only_active_bonuses(read: Read) -> None:
    bonuses = [
        {"target": "hp.max", "expr": "2*[LVL]"},
        {"target": "hp.max", "value": -3},
        {"target": "hp.max", "value": 50, "disabled": True},
        {"target": "hp.max", "value": 50, "source": {"kind": "effect", "refId": "aid"}},
        {"target": "stat.con.score", "mode": "upgrade", "value": 19},
        {
            "target": "stat.con.score",
            "mode": "set",
            "value": 3,
            "source": {"kind": "attunement", "refId": "a"},
        },
    ]
    switches = {"effects": [{"id": "aid", "disabled": True}], "attunementsList": [{"id": "a"}]}
    sheet = read(story("Жрец", {"hp-max-bonus": 2}, bonuses=bonuses, **switches))
    assert (sheet.con, sheet.max_hp, sheet.drain) == (19, 40, 3)


def test_story_says_what_it_assumes(read: Read) -> None:
    sheet = read(story("Варвар", {"hit-die": "", "hp-current": None, "hp-dice-current": ""}, stats={}))
    assert (sheet.dice_left, sheet.con, sheet.hp, len(sheet.remarks)) == ({12: 4}, 10, 30, 4)


@pytest.mark.parametrize(("race", "trance"), [("Лесной эльф", True), ("Полуэльф", False), ("Half-Elf", False)])
def test_trance_from_race(read: Read, race: str, trance: bool) -> None:
    assert read(story(info={"level": {"value": 4}, "race": {"value": race}})).trance is trance


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(read: Read, encoding: str) -> None:
    assert read(json.dumps(story(), ensure_ascii=False).encode(encoding)).name == "Илья"


def test_names_lose_control_characters(read: Read) -> None:
    assert read(beyond(name="Bran\x1b\n the Bold")).name == "Bran the Bold"


def resisting(value: object, mode: int = 2, **more: object) -> Json:
    return effect("traits.dr.value", mode, value, **more)


def defended(resistances: Json, *items: Json, effects: tuple[Json, ...] = ()) -> Json:
    actor = foundry(*items, effects=effects)
    actor["system"]["traits"] = {"dr": resistances}
    return actor


def defence(sub_type: str, kind: str = "resistance", **more: object) -> Json:
    return {"type": kind, "subType": sub_type, "restriction": "", **more}


def boxes(*paragraphs: list[str]) -> Json:
    content = [{"type": "paragraph", "content": [{"text": run} for run in runs]} for runs in paragraphs]
    return {"traits": {"value": {"data": {"type": "doc", "content": content}}}}


NONMAGICAL = ("nonmagical bludgeoning", "nonmagical piercing", "nonmagical slashing")
RAGING = {"duration": {"rounds": 10}}
DWARF = {"type": "race", "system": {"advancement": [{"type": "Trait", "value": {"chosen": ["dr:poison", "tool:a"]}}]}}


@pytest.mark.parametrize(
    ("trait", "types"),
    [
        ({"value": ["fire", "cold", "fire"]}, ("fire", "cold")),
        ({"value": ["ALL"]}, ("all",)),
        ({"value": ["physical"]}, NONMAGICAL),
        ({"value": ["fire", "slashing"], "bypasses": ["mgc"]}, ("fire", "nonmagical slashing")),
        ({"value": ["slashing"], "bypasses": ["sil", "mgc"]}, ("nonmagical unsilvered slashing",)),
        ({"custom": "Огонь; Cold damage, void"}, ("fire", "cold", "void")),
        ({"custom": "cold, bludgeoning, piercing, and slashing from non-magical attacks"}, ("cold", *NONMAGICAL)),
    ],
)
def test_foundry_ticked_defences(read: Read, trait: Json, types: tuple[str, ...]) -> None:
    assert read(defended(trait)).resist == types


@pytest.mark.parametrize(
    "wording",
    ["fire, cold while raging", "piercing, slashing from magic weapons", "slashing from weapons", "necro", "healing"],
)
def test_what_is_no_lasting_type_is_quoted(read: Read, wording: str) -> None:
    sheet = read(defended({"custom": wording}))
    assert not sheet.resist
    assert remarked(sheet, wording)


def test_foundry_defences_in_the_first_layout(read: Read) -> None:
    actor = foundry(effects=({"label": "Ring", "changes": [{"key": "data.traits.di.value", "value": "cold"}]},))
    actor["data"] = actor.pop("system") | {"traits": {"di": {"value": ["poison"]}, "dv": {"value": ["fire"]}}}
    sheet = read(actor)
    assert (sheet.resist, sheet.immune, sheet.vulnerable) == ((), ("poison", "cold"), ("fire",))


@pytest.mark.parametrize(
    ("change", "types"),
    [
        (resisting("cold"), ("fire", "cold")),
        (resisting("cold", mode=0), ("fire", "cold")),
        (resisting(["cold", "acid"]), ("fire", "cold", "acid")),
        (resisting('["cold"]', mode=5), ("cold",)),
        (resisting("-fire"), ()),
        (resisting("cold", disabled=True), ("fire",)),
        (resisting("-fire", **RAGING), ("fire",)),
    ],
)
def test_foundry_effects_on_defences(read: Read, change: Json, types: tuple[str, ...]) -> None:
    assert read(defended({"value": ["fire"]}, effects=(change,))).resist == types


def test_foundry_defences_from_race_and_items_in_use(read: Read) -> None:
    ring = {"type": "equipment", "effects": [resisting("cold")]}
    assert read(foundry(DWARF, ring | {"system": {"equipped": True}})).resist == ("cold", "poison")
    assert not read(foundry(ring | {"system": {"equipped": False}})).resist


@pytest.mark.parametrize(
    ("item", "applied"),
    [
        ({"type": "feat", "effects": [resisting("slashing", **RAGING)]}, False),
        ({"type": "feat", "name": "Ярость", "effects": [resisting("slashing")]}, False),
        ({"type": "feat", "effects": [resisting("slashing", transfer=False)]}, True),
        ({"type": "spell"}, True),
        ({"type": "consumable"}, True),
        ({"type": "feat", "_id": "not the origin"}, True),
    ],
)
def test_foundry_passing_defences_are_left_out(read: Read, item: Json, applied: bool) -> None:
    effects = (resisting("slashing", origin="Actor.a.Item.b"),) if applied else ()
    sheet = read(foundry({"_id": "b"} | item, effects=effects))
    assert not sheet.resist
    assert remarked(sheet, "Resistance (slashing) applies only some of the time, so it is left out: Boon.")


@pytest.mark.parametrize(
    ("hp", "saves", "status", "expected", "remarks"),
    [
        (0, (1, 2), "prone", (1, 2, False, False), 0),
        (0, (3, 1), "prone", (0, 0, True, False), 0),
        (0, (1, 3), "prone", (0, 0, False, True), 0),
        (0, (0, 0), "stable", (0, 0, True, False), 0),
        (0, (0, 0), "Convenient Effect: Dead", (0, 0, False, True), 1),
        (0, (1, 0), "dead", (1, 0, False, False), 1),
        (5, (0, 3), "dead", (0, 0, False, False), 1),
    ],
)
def test_life(read, hp, saves, status, expected, remarks):
    actor = foundry(effects=({"name": "Mark", "statuses": [status]},), value=hp)
    actor["system"]["attributes"]["death"] = {"success": saves[0], "failure": saves[1]}
    sheet = read(actor)
    assert (sheet.death_successes, sheet.death_failures, sheet.stable, sheet.dead) == expected
    assert len(sheet.remarks) == remarks


def test_death_saves_in_the_other_formats(read: Read) -> None:
    sheet = read(beyond(removedHitPoints=40, deathSaves={"failCount": 2, "successCount": None}))
    assert (sheet.death_successes, sheet.death_failures) == (0, 2)
    assert read(beyond(removedHitPoints=40, deathSaves={"failCount": 2, "isStabilized": True})).stable
    sheet = read(story(vitality={"hp-current": None, "isDying": True, "deathFails": 1, "deathSuccesses": 2}))
    assert (sheet.hp, sheet.death_successes, sheet.death_failures) == (0, 2, 1)


def test_poison_and_disease(read: Read) -> None:
    effects = ({"name": "Fever", "statuses": ["diseased"]}, {"name": "Sting", "statuses": ["poisoned"], **RAGING})
    sheet = read(foundry(effects=effects))
    assert sheet.afflictions == (("disease", "Fever"),)
    assert remarked(sheet, "Sting")
    for document in (beyond(conditions=[{"id": 11}]), story(conditions=["prone", "poisoned"])):
        assert read(document).afflictions == (("poison", "Poisoned"),)


def test_beyond_defences(read: Read) -> None:
    ring = {"canAttune": True, "grantedModifiers": [defence("cold")]}
    modifiers = {
        "race": [defence("poison"), defence("magical-sleep", "immunity"), defence("poisoned", "immunity")],
        "feat": [defence("slashing", restriction="From nonmagical attacks"), defence("radiant", "vulnerability")],
        "class": [defence("psychic", componentId=1), defence("acid", componentId=4)],
    }
    added = [{"type": 2, "adjustmentId": 25}, {"type": 1, "adjustmentId": 2}, {"type": 2, "adjustmentId": 900}]
    inventory = [{"definition": ring, "equipped": True, "isAttuned": False}]
    sheet = read(beyond(modifiers=modifiers, inventory=inventory, customDefenseAdjustments=added))
    assert sheet.resist == ("psychic", "poison", "nonmagical slashing")
    assert (sheet.immune, sheet.vulnerable) == (("fire",), ("radiant",))
    assert remarked(sheet, "number 900")
    assert read(beyond(inventory=[inventory[0] | {"isAttuned": True}])).resist == ("cold",)


def test_beyond_passing_defences_are_left_out(read: Read) -> None:
    potion = {"name": "Draught", "isConsumable": True, "grantedModifiers": [defence("cold")]}
    modifiers = {"class": [defence("slashing", componentId=1)], "race": [defence("fire", restriction="In sunlight")]}
    document = beyond(modifiers=modifiers, inventory=[{"definition": potion, "equipped": True}])
    document["classes"][0]["classFeatures"][0]["definition"]["name"] = "Rage"
    sheet = read(document)
    assert not sheet.resist
    assert all(remarked(sheet, reason) for reason in ("Rage", "In sunlight", "Draught"))


def test_story_reads_lists_of_defences_and_quotes_prose(read: Read) -> None:
    text = boxes(
        ["Сопротивление урону: ", "огонь, холод"],
        ["Иммунитет: яд."],
        ["Сопротивление: дробящий, колющий"],
        ["Ярость. Даёт сопротивление урону кислотой на минуту."],
    )
    sheet = read(story(text=text))
    assert (sheet.resist, sheet.immune) == (("fire", "cold"), ("poison",))
    assert remarked(sheet, "дробящий") and remarked(sheet, "кислотой на минуту")


@pytest.mark.parametrize(
    ("document", "needs"),
    [
        (beyond(race={"fullName": "Warforged"}), ("food", "water", "sleep")),
        (story(info={"race": {"value": "Кованый"}}), ("food", "water", "sleep")),
        (foundry({"name": "Аспект луны / Aspect of the Moon", "type": "feat"}), ("sleep",)),
        (story("Monk", text=boxes(["Timeless Body.", " You do not age."])), ("food", "water")),
        (story("Druid", text=boxes(["Timeless Body"])), ()),
        (foundry(amulet(equipped=True) | {"name": "Ioun Stone of Sustenance"}), ("food", "water")),
        (foundry(amulet(equipped=False) | {"name": "Ioun Stone of Sustenance"}), ()),
    ],
)
def test_needs(read: Read, document: Json, needs: tuple[str, ...]) -> None:
    assert read(document).needs_no == needs


REFUSED: list[tuple[str, Callable[[], object]]] = [
    ("json_malformed", lambda: json.dumps(beyond()).encode()[:-9]),
    ("json_malformed", lambda: {"jsonType": "character", "data": '{"name":'}),
    ("json_not_text", lambda: b"%PDF-1.7\n\xe2\xe3\xcf"),
    ("json_too_deep", lambda: b"[" * 200_000),
    ("json_too_large", lambda: b" " * (20 * 2**20 + 1)),
    ("json_too_large", lambda: b"[" + b"{}," * 400_000),
    ("sheet_too_many", lambda: [beyond()] * 101),
    ("sheet_unrecognised", lambda: {"name": "package", "version": "1"}),
    ("sheet_unrecognised", list),
    ("sheet_not_a_character", lambda: foundry() | {"type": "vehicle"}),
    ("sheet_other_system", lambda: foundry() | {"_stats": {"systemId": "pf2e"}}),
    ("sheet_error_reply", lambda: {"success": False, "data": {}}),
    ("sheet_no_class", lambda: foundry() | {"items": []}),
    ("sheet_no_name", lambda: beyond(name=" ")),
    ("sheet_missing_field", lambda: beyond(stats=None)),
    ("sheet_wrong_field", lambda: foundry(value="plenty")),
    ("sheet_wrong_field", lambda: beyond(baseHitPoints=True)),
    ("sheet_impossible", lambda: beyond(overrideStats=[{"id": 3, "value": 99}])),
]


@pytest.mark.parametrize(("code", "make"), REFUSED)
def test_refusals(read: Read, code: str, make: Callable[[], object]) -> None:
    with pytest.raises(BadInput) as refusal:
        read(make())
    assert refusal.value.code == code
    assert str(refusal.value)


def test_a_folder_is_refused(tmp_path: Path) -> None:
    with pytest.raises(BadInput, match=r"(?i)cannot (be )?read"):
        read_json(tmp_path)


JUNK: list[object] = [
    None,
    True,
    -1,
    0,
    2.5,
    10**30,
    float("nan"),
    "",
    "d0",
    "²",
    "\ud800",
    "@x",
    [],
    [[1]],
    {},
    {"a": []},
]
FUZZ_SEEDS = [
    foundry(amulet(equipped=True), effects=(effect("attributes.hp.tempmax", 2, "-3"),), bonuses={"level": "1"}),
    defended({"value": ["fire"], "bypasses": ["mgc"], "custom": "cold"}, DWARF, effects=(resisting("acid", **RAGING),)),
    beyond(
        modifiers={"race": [defence("fire", duration={"durationInterval": 1})]},
        customDefenseAdjustments=[{"type": 2, "adjustmentId": 9, "source": "Boon"}],
        deathSaves={"failCount": 1},
    ),
    story(vitality={"deathFails": 1}, conditions=["poisoned"], text=boxes(["Immunity: ", "fire"])),
    beyond(
        modifiers={"class": [modifier(CON, 2, componentId=1)]},
        inventory=[{"definition": BELT, "equipped": True, "isAttuned": True}],
        preferences={"hitPointType": 1},
        background=BACKGROUND,
    ),
    story("Жрец 3 / Воин 1", {"hp-dice-multi": {"d8": {"max": 4}}}, bonuses=[{"target": "hp.max", "expr": "1"}]),
]


def slots_of(node: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from slots_of(node[key])


@pytest.mark.parametrize(
    "original", FUZZ_SEEDS, ids=["foundry", "foundry defences", "beyond defences", "story text", "beyond", "story"]
)
@pytest.mark.slow
def test_damaged_sheets_are_refused_or_stay_in_range(read: Read, original: Json) -> None:
    chance = random.Random(1492)
    for _ in range(300):
        document = copy.deepcopy(original)
        for parent, key in chance.sample(list(slots_of(document)), chance.randint(1, 2)):
            parent[key] = chance.choice(JUNK)
        try:
            sheet = read(document)
        except BadInput as refusal:
            assert str(refusal).isprintable()
            continue
        assert sheet.name and sheet.name.isprintable()
        assert 0 <= sheet.hp <= sheet.max_hp - sheet.drain
        assert all(0 <= sheet.dice_left[size] <= count for size, count in sheet.dice.items())
