"""What Foundry 14 and dnd5e 6 have moved or renamed on a sheet."""

import pytest

from tests.projections.imports.test_sheet_abilities import (
    BARBARIAN,
    RAGES,
    actor,
    effect,
    item,
    read,
    recovering,
    taken,
)

FIRE = effect("Ward", "traits.dr.value", "fire")


@pytest.mark.parametrize("is_on_an_item", [False, True])
@pytest.mark.parametrize("expired", [False, True])
def test_a_lapsed_effect_gives_nothing(expired, is_on_an_item):
    duration = {"value": 1, "units": "hours", "expired": expired}
    effects = [each | {"duration": duration} for each in (effect("Aid"), effect("Might", "abilities.con.value", "4"))]
    charm = item("Charm") | {"effects": [each | {"transfer": True} for each in effects]}
    sheet = read(actor(BARBARIAN, charm) if is_on_an_item else actor(BARBARIAN, effects=effects))
    assert (sheet.max_hp_bonus, sheet.con) == ((0, 14) if expired else (5, 18))


@pytest.mark.parametrize(
    ("fields", "level"),
    [
        ({"system": {"type": "exhaustion", "level": 3}}, 3),
        ({"system": {"level": 3}, "statuses": ["exhaustion"]}, 3),
        ({"system": {"type": "exhaustion", "level": None}}, 1),
        ({"system": {"type": "exhaustion"}, "flags": {"dnd5e": {"exhaustionLevel": 2}}}, 2),
        ({"system": {"type": "contamination", "level": 3}}, 0),
        ({"system": {"type": "exhaustion", "level": 3}, "duration": {"expired": True}}, 0),
    ],
)
def test_exhaustion_is_a_condition_with_a_level(fields, level):
    assert read(actor(BARBARIAN, effects=[{"name": "Tired", "type": "condition", **fields}])).exhaustion == level


@pytest.mark.parametrize("key", ["title", "name"])
def test_a_scale_is_found_by_its_advancements_name(key):
    rages = {"type": "ScaleValue", key: "Rages", "configuration": RAGES["configuration"]}
    rage = item("Rage", uses=recovering("@scale.barbarian.rages", "lr"))
    assert read(actor(taken("Barbarian", 5, advancement={"a": rages}), rage)).abilities[0].uses == 3


@pytest.mark.parametrize(
    ("fields", "lasts"),
    [
        ({"system": {"conditions": "{}", "origin": {"item": None}}, "duration": {"expiry": None}}, True),
        ({"duration": {"value": None, "expiry": "longRest"}}, False),
        ({"origin": None, "system": {"origin": {"activity": "Actor.a.Item.spell.Activity.b"}}}, False),
        ({"system": {"conditions": '{"k": "attributes.hp.pct", "o": "lt", "v": 50}'}}, False),
    ],
)
def test_a_resistance_that_will_end_is_not_put_on_the_sheet(fields, lasts):
    assert read(actor(BARBARIAN, effects=[FIRE | fields])).resist == (("fire",) if lasts else ())
