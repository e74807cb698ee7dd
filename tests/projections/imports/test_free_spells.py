"""A class feature and the spell that it casts for free are one resource."""

import json
from pathlib import Path

import pytest

from tests.projections.imports.test_sheet_abilities import actor, item, recovering, taken
from tests.projections.imports.test_sheets import beyond


def spell(name, uses=1, spent=1, period="lr", **system):
    return item(name, "spell", uses=recovering(uses, period, spent=spent), **system)


def on_beyond(name, uses):
    return {"name": name, "limitedUse": {"maxUses": uses, "numberUsed": 1, "resetType": 2}}


PALADIN, RANGER = taken("Paladin", 2), taken("Ranger", 1)
FAVORED = item("Favored Enemy", uses=recovering(2, "lr"))
BEYOND_RANGER = beyond(
    classes=[{"level": 1, "definition": {"name": "Ranger", "hitDice": 10}}],
    actions={"class": [on_beyond("Favored Enemy: Hunter’s Mark", 2)]},
    spells={"class": [on_beyond("Hunter's Mark", 2)]},
)


def abilities(gm, document, rules="5e-2024"):
    gm(f"new T --rules {rules}")
    Path("a.json").write_text(json.dumps(document))
    gm("import a.json")
    first = gm.character("Mira" if "items" in document else "Bran")["abilities"]
    gm("import a.json")
    assert gm.json("audit")["problems"] == []
    return {name: left for name, left in first.items() if not name.startswith(("slot", "pact", "Lay on"))}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (actor(PALADIN, spell("Divine Smite")), {"Paladin's Smite": 0}),
        (actor(PALADIN, spell("Göttliches Niederstrecken", identifier="divine-smite")), {"Paladin's Smite": 0}),
        (actor(PALADIN, spell("Find Steed")), {"Paladin's Smite": 1, "Find Steed": 0}),
        (actor(RANGER, FAVORED, spell("Метка охотника / Hunter's Mark", 2)), {"Favored Enemy": 1}),
        (actor(RANGER, FAVORED, spell("Hunter's Mark")), {"Favored Enemy": 2, "Hunter's Mark": 0}),
        (actor(taken("Rogue", 1), spell("Hunter's Mark")), {"Hunter's Mark": 0}),
        (BEYOND_RANGER, {"Favored Enemy": 1}),
        (
            actor(taken("Warlock", 11), spell("Contact Other Plane", level=5), spell("Eyebite", level=6)),
            {"Magical Cunning": 1, "Contact Patron": 0, "Mystic Arcanum 6": 0},
        ),
        (
            actor(taken("Wizard", 20), spell("Fly", 1, 1, "sr", level=3), spell("Haste", 1, 0, "sr", level=3)),
            {"Arcane Recovery": 1, "Signature Spells": 1},
        ),
        (
            actor(taken("Fighter", 1), item("Durchschnaufen", identifier="second-wind", uses=recovering(2, "lr"))),
            {"Second Wind": 2},
        ),
    ],
)
def test_a_feature_is_counted_once(gm, document, expected):
    assert abilities(gm, document) == expected


def test_rules_without_the_feature_keep_the_spell(gm):
    assert abilities(gm, actor(RANGER, spell("Hunter's Mark", 2)), "5e-2014") == {"Hunter's Mark": 1}
