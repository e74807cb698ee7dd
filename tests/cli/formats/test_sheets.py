import copy
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from cli.formats.sheets import SheetReading, sheets_in
from cli.formats.sheets.formulas import evaluate
from ledger.errors import BadInput
from ledger.json_file import read_json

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
    return any(words in remark.text for remark in sheet.remarks)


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
    assert read(foundry()) == SheetReading("Foundry VTT", "Mira", {6: 3}, {6: 2}, 14, 17, 0, 9, 0, 0, False, ())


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
        ({"tempmax": 5, "value": 22}, (22, 0, 22)),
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
    expected = SheetReading("Long Story Short", "Илья", {8: 4}, {8: 3}, 15, 30, 0, 12, 0, 1, False, ())
    assert read(inner) == read(outer) == read([outer]) == expected


def test_story_pools(read: Read) -> None:
    pools = {"d6": {"max": 1, "current": 0}, "d10": {"max": "3"}, "d12": {"max": 0}}
    document = story(vitality={"hit-die": "multiclass"})
    document["vitality"]["hp-dice-multi"] = pools
    sheet = read(document)
    assert (sheet.dice, sheet.dice_left) == ({10: 3, 6: 1}, {10: 3, 6: 0})
    assert read(story(vitality={"hit-die": "3к10 + 1к6"})).dice_left == {10: 2, 6: 1}


def test_story_classes_in_text_give_their_dice(read: Read) -> None:
    assert read(story("Жрец 3 / Воин 1 (Чемпион)")).dice == {10: 1, 8: 3}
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
    ("sheet_not_a_character", lambda: foundry() | {"type": "npc"}),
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
    with pytest.raises(BadInput, match="Cannot read"):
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


@pytest.mark.parametrize("original", FUZZ_SEEDS, ids=["foundry", "beyond", "story"])
def test_damaged_sheets_are_refused_or_stay_in_range(read: Read, original: Json) -> None:
    chance = random.Random(1492)
    for _ in range(500):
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
