"""Classes, slots, limited uses and effects on sheets; wrappers, `actors.db` and NPCs."""

import copy
import json
import random
from pathlib import Path

import pytest

from ledger.errors import BadInput
from projections.imports.sheets import LimitedUse, SheetEffect, Slots, player_characters, read_actor, sheets_in_file

PATH = Path("sheet.json")


def read_all(document):
    return sheets_in_file(json.dumps(document).encode(), PATH)


def read(document):
    (reading,) = read_all(document)
    return reading


def remarks(sheet):
    return " ".join(str(remark.message) for remark in sheet.remarks)


def item(name, kind="feat", **system):
    return {"_id": name, "name": name, "type": kind, "system": system}


def taken(name, levels, progression="none", **system):
    return item(name, "class", levels=levels, hitDice="d8", spellcasting={"progression": progression}, **system)


def actor(*items, hp=None, effects=(), name="Mira", kind="character", **system):
    attributes = {"hp": {"value": 20, "max": 30, **(hp or {})}}
    abilities = {"con": {"value": 14}, "cha": {"value": 16}}
    system = {"abilities": abilities, "attributes": attributes, **system}
    return {"_id": name, "name": name, "type": kind, "system": system, "items": list(items), "effects": list(effects)}


def effect(name, key="attributes.hp.tempmax", value="5", **duration):
    return {"name": name, "changes": [{"key": f"system.{key}", "mode": 2, "value": value}], "duration": duration}


def recovering(maximum, *periods, spent=0):
    recovery = [{"period": each, "type": "recoverAll"} if isinstance(each, str) else each for each in periods]
    return {"max": maximum, "spent": spent, "recovery": recovery}


RAGES = {"type": "ScaleValue", "title": "Rages", "configuration": {"scale": {"1": {"value": 2}, "3": {"value": 3}}}}
BARBARIAN = taken("Варвар", 5, identifier="barbarian", advancement=[RAGES])
ONE_AT_A_SHORT_REST = {"period": "sr", "type": "formula", "formula": "1"}
KNIGHT = item("Knight", "subclass", classIdentifier="fighter", spellcasting={"progression": "third"})


def test_foundry_classes_begin_with_the_first_taken():
    sheet = read(actor(taken("Blood Hunter", 1), BARBARIAN, details={"originalClass": "Варвар"}))
    assert list(sheet.classes.items()) == [("barbarian", 5), ("Blood Hunter", 1)]


@pytest.mark.parametrize(
    ("items", "total", "pact"),
    [
        ([taken("Cleric", 5, "full"), taken("Warlock", 2, "pact")], (4, 3, 2), 2),
        ([taken("Paladin", 1, "half")], (), 0),
        ([taken("Paladin", 1, "half", source={"rules": "2024"})], (2,), 0),
        ([taken("Artificer", 3, "artificer"), taken("Wizard", 1, "full")], (4, 2), 0),
        ([taken("Fighter", 7), KNIGHT], (4, 2), 0),
        ([taken("Fighter", 7), KNIGHT, taken("Wizard", 2, "full")], (4, 3), 0),
    ],
)
def test_foundry_slots_come_from_the_classes(items, total, pact):
    assert read(actor(*items)).slots == Slots(total, total, pact, pact)


def test_foundry_slots_left_and_overridden():
    classes = [taken("Cleric", 3, "full"), taken("Warlock", 2, "pact")]
    spells = {
        "spell1": {"value": 1},
        "spell2": {"value": 9},
        "spell3": {"value": 0, "override": 1},
        "pact": {"value": 1},
    }
    sheet = read(actor(*classes, spells=spells))
    assert (sheet.slots, sheet.assumed) == (Slots((4, 2, 1), (1, 2, 0), 2, 1), set())
    assert read(actor(*classes)).assumed == {"slots_left"}


@pytest.mark.parametrize(
    ("feature", "expected"),
    [
        (
            item("Ярость / Rage", uses=recovering("@scale.barbarian.rages", "lr", ONE_AT_A_SHORT_REST, spent=1)),
            ("Rage", 3, 2, "long", 1),
        ),
        (item("Ki Points", uses=recovering("@prof", "lr", "sr")), ("Ki", 3, 3, "short")),
        (item("Luck", uses={"max": "max(1, @abilities.cha.mod)", "value": 1, "per": "lr"}), ("Luck", 3, 1, "long")),
        (item("Howl", uses={"max": "@details.level > 4 ? 2 : 1", "value": 7, "per": "sr"}), ("Howl", 2, 2, "short")),
        (item("Blink", "spell", uses=recovering("1", "day")), ("Blink", 1, 1, "dawn", 0, True)),
        (
            item(
                "Wand",
                "consumable",
                consumableType="wand",
                uses={"max": 7, "value": 4, "per": "charges", "recovery": "1d6"},
            ),
            ("Wand", 7, 4, "dawn", 0, False, 0, "1d6"),
        ),
        (item("Gem", "equipment", uses=recovering("50", spent=8)), ("Gem", 50, 42, "never")),
        (
            item("Cape", "equipment", activities={"a": {"type": "cast", "uses": recovering("1", "dawn")}}),
            ("Cape", 1, 1, "dawn", 0, True),
        ),
        (item("Waterskin", "consumable", uses=recovering("4")), None),
        (item("Lamp", "equipment", uses=recovering("1")), None),
        (item("Sneak Attack", uses=recovering("2", "turn")), None),
        (item("Staff", "weapon", attunement="required", uses=recovering("10", "dawn")), None),
        (item("Dash", uses={"max": 0, "value": 0, "per": "lr"}), None),
    ],
)
def test_foundry_limited_uses(feature, expected):
    assert read(actor(BARBARIAN, feature)).abilities == ((LimitedUse(*expected),) if expected else ())


def test_foundry_uses_that_are_not_kept_exactly_are_named():
    wand = item("Wand", "equipment", uses=recovering("7", {"period": "dawn", "type": "formula", "formula": "1d6 - 1"}))
    sheet = read(actor(BARBARIAN, wand, item("Omen", uses=recovering("@flags.omen", "lr"))))
    assert "Wand regains 1d6 - 1" in remarks(sheet)
    assert "uses of Omen" in remarks(sheet)


def test_a_counter_wins_over_its_feature():
    counters = {"primary": {"label": "rage", "max": 3, "value": 1, "lr": True}, "secondary": {"max": None}}
    sheet = read(actor(BARBARIAN, item("Rage", uses=recovering("3", "lr")), resources=counters))
    assert sheet.abilities == (LimitedUse("Rage", 3, 1, "long"),)


@pytest.mark.parametrize(
    ("effects", "tempmax", "expected", "drain"),
    [
        ([], 5, [("Bonus HP", 5, None, False)], 0),
        ([effect("Aid: +5 Max HP", seconds=28_800)], 0, [("aid", 5, 480)], 0),
        ([effect("Подмога", "attributes.hp.max")], -3, [("aid", 5)], 3),
        ([{"name": "Aid"}], 5, [("aid", 5)], 0),
        ([effect("Troll Blood", "attributes.hp.max", value=5, rounds=11)], 0, [("Troll Blood", 5, 2, False)], 0),
        ([effect("Aid", value="2"), effect("Heroes’ Feast", value="3")], 0, [("aid", 2), ("heroes-feast", 3)], 0),
    ],
)
def test_a_passing_bonus_is_an_effect_and_the_sheets_totals_stand(effects, tempmax, expected, drain):
    sheet = read(actor(BARBARIAN, effects=effects, hp={"value": 32, "tempmax": tempmax}))
    assert sheet.effects == tuple(SheetEffect(*each) for each in expected)
    assert (sheet.max_hp, sheet.drain, sheet.max_hp_bonus) == (30, drain, 5)
    assert (sheet.hp, sheet.hp + sheet.hp_over) == (30 - drain, 32)


def test_a_lasting_bonus_stays_in_the_maximum_and_an_idle_effect_is_left_out():
    idle = [{"name": "Aid"}, {"name": "Death Ward", "disabled": True}, {"name": "Bless"}]
    sheet = read(actor(BARBARIAN, effects=[effect("Tough", "attributes.hp.max"), *idle]))
    assert (sheet.max_hp, sheet.effects) == (35, ())


def test_a_rage_is_an_effect_and_no_lasting_resistance():
    sheet = read(actor(BARBARIAN, effects=[effect("Rage", "traits.dr.value", "slashing", seconds=60)]))
    assert (sheet.effects, sheet.resist, sheet.remarks) == ((SheetEffect("rage", None, 1),), (), ())


@pytest.mark.parametrize(("world_time", "minutes"), [(None, 480), (1_000 + 3_600, 420), (10**6, 1)])
def test_minutes_left(world_time, minutes):
    document = actor(BARBARIAN, effects=[{"name": "Death Ward", "duration": {"seconds": 28_800, "startTime": 1_000}}])
    assert read_actor(document, PATH, world_time).effects == (SheetEffect("death-ward", None, minutes),)


def test_a_class_with_its_edition_in_its_name_is_the_class_and_keeps_its_scales():
    rage = item("Rage", uses=recovering("@scale.barbarian-55.rages", "lr"))
    sheet = read(actor(taken("Barbarian 5.5", 5, advancement=[RAGES]), taken("Rogue (Legacy)", 1), rage))
    assert (sheet.classes, sheet.abilities) == ({"barbarian": 5, "rogue": 1}, (LimitedUse("Rage", 3, 3, "long"),))


def test_a_counter_named_with_its_die_is_its_feature():
    counter = {"primary": {"label": "Bardic Inspiration (d8)", "max": 5, "value": 1, "sr": True}}
    sheet = read(actor(BARBARIAN, item("Bardic Inspiration", uses=recovering(5, "sr")), resources=counter))
    assert sheet.abilities == (LimitedUse("Bardic Inspiration", 5, 1, "short"),)


def test_standing_features():
    endurance = item("Relentless Endurance", uses=recovering("1", "lr", spent=1))
    for worn, periapt in [(True, [SheetEffect("periapt-of-wound-closure")]), (False, [])]:
        sheet = read(actor(BARBARIAN, endurance, item("Periapt of Wound Closure", "equipment", equipped=worn)))
        assert sheet.effects == (SheetEffect("relentless-endurance", spent=True), *periapt)
        assert sheet.abilities == ()


BEYOND = {
    "name": "Bran",
    "baseHitPoints": 30,
    "bonusHitPoints": 5,
    "stats": [{"id": 3, "value": 10}, {"id": 6, "value": 14}],
    "modifiers": {"race": [{"type": "bonus", "subType": "charisma-score", "value": 2}]},
    "race": {"racialTraits": [{"definition": {"name": "Relentless Endurance"}}]},
    "classes": [
        {"level": 2, "definition": {"name": "Warlock", "hitDice": 8, "canCastSpells": True}},
        {"level": 5, "isStartingClass": True, "definition": {"name": "Paladin", "hitDice": 10, "canCastSpells": True}},
    ],
    "spellSlots": [{"level": 1, "used": 3}],
    "pactMagic": [{"level": 1, "used": 1}],
    "actions": {
        "class": [
            {"name": "Divine Sense", "limitedUse": {"maxUses": 1, "statModifierUsesId": 6, "resetType": 2}},
            {"name": "Lay on Hands Pool", "limitedUse": {"maxUses": 25, "numberUsed": 6, "resetType": 2}},
            {"name": "Smite", "limitedUse": None},
        ],
        "feat": [{"name": "Grit", "limitedUse": {"maxUses": -1, "useProficiencyBonus": True, "resetType": 1}}],
    },
    "spells": {"race": [{"definition": {"name": "Darkness"}, "limitedUse": {"maxUses": 1, "resetType": 2}}]},
    "inventory": [
        {"definition": {"name": "Horn"}, "limitedUse": {"maxUses": 4, "numberUsed": 1, "resetType": "Dawn"}},
        {"definition": {"name": "Beads", "isConsumable": True}, "limitedUse": {"maxUses": 3}},
    ],
}
STORY = {
    "jsonType": "character",
    "name": {"value": "Илья"},
    "info": {"level": {"value": 4}, "charClass": {"value": "Волшебница 3 / Колдун 1"}},
    "stats": {"con": {"score": 10}},
    "vitality": {"hp-max": {"value": 20}},
    "spells": {"slots-1": {"value": 4, "filled": 3}, "slots-2": {"value": "2"}, "slots-3": {"value": ""}},
    "spellsPact": {"slots-1": {"value": 1, "filled": 1}},
    "resources": {"a": {"name": "✨ Магическое восстановление", "max": 1, "current": 0, "isLongRest": True}},
    "text": {"traits": {"data": "Непоколебимая стойкость. Раз в день остаётся на ногах."}},
}


def test_dnd_beyond():
    sheet = read(BEYOND)
    assert list(sheet.classes.items()) == [("paladin", 5), ("warlock", 2)]
    assert sheet.slots == Slots((4, 2), (1, 2), 2, 1)
    assert sheet.abilities == (
        LimitedUse("Divine Sense", 4, 4, "long"),
        LimitedUse("Lay on Hands", 25, 19, "long"),
        LimitedUse("Grit", 3, 3, "short"),
        LimitedUse("Darkness", 1, 1, "long", spell=True),
        LimitedUse("Horn", 4, 3, "dawn"),
    )
    assert sheet.effects == (SheetEffect("Bonus HP", 5, known=False), SheetEffect("relentless-endurance"))
    assert (sheet.max_hp, sheet.hp, sheet.hp_over) == (30, 30, 5)


def test_long_story_short():
    sheet = read(STORY)
    assert sheet.classes == {"wizard": 3, "warlock": 1}
    assert sheet.slots == Slots((4, 2), (1, 2), 1, 0)
    assert sheet.abilities == (LimitedUse("Arcane Recovery", 1, 0, "long"),)
    assert sheet.effects == (SheetEffect("relentless-endurance"),)


@pytest.mark.parametrize(
    ("items", "hp", "dice", "assumed"),
    [([BARBARIAN], {}, {8: 5}, set()), ([], {"formula": "4d10 + 8"}, {10: 4}, set()), ([], {}, {8: 5}, {"dice"})],
)
def test_an_npc_is_a_companion(items, hp, dice, assumed):
    sheet = read(actor(*items, hp=hp, kind="npc"))
    assert (sheet.companion, sheet.dice, sheet.max_hp, sheet.assumed) == (True, dice, 30, assumed)


def test_an_npc_casts_by_its_level():
    assert read(actor(kind="npc", details={"spellLevel": 3})).slots.total == (4, 2)


MIRA, WOLF = actor(BARBARIAN), actor(name="Wolf", kind="npc")


@pytest.mark.parametrize(
    "wrapped", [{"systemId": "dnd5e", "actor": MIRA}, {"data": {"actors": [MIRA]}}, [{"actor": MIRA}]]
)
def test_wrappers(wrapped):
    assert read(wrapped) == read(MIRA)


def test_monsters_beside_characters_are_left_out():
    sheet = read({"actors": [WOLF] * 200 + [MIRA]})
    assert (sheet.name, sheet.companion) == ("Mira", False)
    assert "Wolf" in remarks(sheet)


def store(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents).encode()


BEAR = actor(BARBARIAN, name="Mira (Bear)") | {"flags": {"dnd5e": {"isPolymorphed": True}}}


@pytest.mark.parametrize("name", ["actors.db", "actors.json"])
def test_a_store_is_a_journal(name):
    gone, later = actor(BARBARIAN, name="Gone"), actor(BARBARIAN, hp={"value": 3})
    content = store(MIRA, gone, WOLF, BEAR, actor(name="Map"), later, {"_id": "Gone", "$$deleted": True})
    (sheet,) = sheets_in_file(content, Path(name))
    assert (sheet.actor_id, sheet.hp) == ("Mira", 3)
    assert "left out: Map" in remarks(sheet)


def test_the_unread_of_a_world_come_with_their_reasons():
    readings, unread = player_characters([MIRA, WOLF, actor(name="Map"), None], PATH)
    assert [each.name for each in readings] == ["Mira"]
    assert {name: error.code for name, error in unread.items()} == {"Map": "sheet_no_class"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (store(MIRA, WOLF)[:-20], "line 2"),
        (store(WOLF), "no player characters"),
        (store(actor(name="Map")), "no class levels"),
        (store(MIRA) + b"\n" * 50_000, "50000 lines"),
        (json.dumps(BEAR, indent=1).encode(), "another shape"),
        (json.dumps({"systemId": "pf2e", "actor": MIRA}, indent=1).encode(), "pf2e"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, said):
    with pytest.raises(BadInput, match=said):
        sheets_in_file(content, Path("actors.db"))


def places(node):
    if isinstance(node, dict | list):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


RICH = actor(
    BARBARIAN,
    taken("Cleric", 2, "full"),
    item("Rage", uses=recovering("@scale.barbarian.rages", "lr", ONE_AT_A_SHORT_REST)),
    effects=[effect("Aid", seconds=60, startTime=0)],
    spells={"spell1": {"value": 1, "override": 2}},
    resources={"primary": {"label": "Grit", "max": 3, "value": 1}},
)
NPC = actor(kind="npc", hp={"formula": "2d8"}, details={"cr": 0.5, "spellLevel": 1}, traits={"size": "lg"})


@pytest.mark.parametrize(
    "original", [{"actors": [RICH]}, NPC, BEYOND, STORY], ids=["foundry", "npc", "beyond", "story"]
)
def test_damaged_sheets_are_refused_or_stay_in_range(original):
    chance = random.Random(12)
    for _ in range(400):
        document = copy.deepcopy(original)
        parent, key = chance.choice(list(places(document)))
        parent[key] = chance.choice([None, True, -1, 0, 2.5, 10**30, float("nan"), "", "²", "\ud800", [], [[1]], {}])
        try:
            sheet = read(document)
        except BadInput as refusal:
            assert str(refusal).isprintable()
            continue
        assert all(0 <= each.left <= each.uses and each.name.isprintable() for each in sheet.abilities)
        assert all(0 <= left <= total for left, total in zip(sheet.slots.left, sheet.slots.total, strict=True))
        assert 0 <= sheet.hp_over <= sheet.max_hp_bonus
