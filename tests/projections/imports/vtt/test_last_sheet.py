"""A sheet gives the same character whether it comes alone or inside a game."""

import json
from pathlib import Path

import pytest

from tests.games import Chat, chat_log, entries, problems, write_world
from tests.projections.imports.test_sheet_abilities import BARBARIAN, actor, effect, item, recovering, taken

CLERIC = taken("Cleric", 5, "full", identifier="cleric")
WAND = item("Wand", uses=recovering(3, "lr", spent=2))
SLOTS = {"spell1": {"value": 1}, "spell2": {"value": 3}, "spell3": {"value": 0}}
POISONED = {"name": "Poisoned", "statuses": ["poisoned"]}
ENDURANCE = item("Relentless Endurance", uses=recovering(1, "lr"))


def mira(*items, death=None, exhaustion=0, **more):
    sheet = actor(*items, **more) | {"_id": "idMira"}
    sheet["system"]["attributes"] |= {"death": death or {}, "exhaustion": exhaustion}
    return sheet


SHEETS = {
    "slots and uses": mira(CLERIC, WAND, spells=SLOTS),
    "pact slots": mira(taken("Warlock", 3, "pact"), spells={"pact": {"value": 1}}),
    "a class from outside the SRD": mira(taken("Artificer", 3, "artificer"), WAND, spells={"spell1": {"value": 2}}),
    "extra HP a level": mira(CLERIC, taken("Sorcerer", 2, "full"), item("Tough"), item("Draconic Resilience")),
    "a free spell": mira(taken("Paladin", 2, "half"), item("Divine Smite", "spell", uses=recovering(1, "lr", spent=1))),
    "aid": mira(CLERIC, effects=[effect("Aid")]),
    "aid above the maximum": mira(CLERIC, hp={"value": 33}, effects=[effect("Aid")]),
    "a drain": mira(CLERIC, hp={"tempmax": -4}),
    "a rage": mira(
        BARBARIAN,
        item("Rage", uses=recovering(3, "lr", spent=1)),
        effects=[effect("Rage", "traits.dr.value", "slashing", seconds=60)],
    ),
    "traits": mira(CLERIC, ENDURANCE, item("Trance"), traits={"dr": {"value": ["fire"]}}, hp={"temp": 4}),
    "ailments": mira(CLERIC, effects=[POISONED], exhaustion=2),
    "dying": mira(CLERIC, WAND, ENDURANCE, hp={"value": 0}, death={"success": 1, "failure": 2}),
    "stable": mira(CLERIC, hp={"value": 0}, death={"success": 3}),
    "dead": mira(CLERIC, WAND, hp={"value": 0}, death={"failure": 3}),
}


def talk(sheet):
    return Chat().roll("Mira", "hitDie", 8, 4, 6)


def a_hit(sheet):
    return Chat().card("Mira", 30, min(sheet["system"]["attributes"]["hp"]["value"], 29))


@pytest.mark.parametrize("log", [talk, a_hit])
@pytest.mark.parametrize("sheet", SHEETS.values(), ids=SHEETS)
def test_a_sheet_in_a_world_gives_what_it_gives_alone(gm, sheet, log):
    Path("mira.json").write_text(json.dumps(sheet))
    write_world(log(sheet), [sheet])
    seen = []
    for source in ("mira.json", "world"):
        gm("new T --rules 5e-2024")
        gm(f"import {source}")
        now = gm.character("Mira")
        gm("sheet Mira --class 'cleric 6, sorcerer 3'")
        seen.append([now, gm.character("Mira")])
        for file in Path().glob("T.campaign*"):
            file.unlink()
    assert seen[0] == seen[1]


def imported(gm, chat, sheet):
    write_world(chat, [sheet])
    return gm("import world").out


def test_an_effect_on_the_sheet_is_no_gap_in_the_log(gm):
    imported(gm, Chat().card("Mira", 30, 20), SHEETS["aid"])
    assert (gm.character("Mira")["hp"], gm.character("Mira")["max_hp"], problems(gm)) == (20, 35, [])


@pytest.mark.parametrize("spells", [SLOTS, {"spell1": {"value": 4}}])
def test_the_same_world_again_leaves_the_gms_changes(gm, spells):
    chat, sheet = Chat().card("Mira", 30, 20), mira(CLERIC, spells=spells, effects=[effect("Aid"), POISONED])
    imported(gm, chat, sheet)
    for line in ["use Mira slot1", "end Mira aid", "cure Mira poison", "sheet Mira --slots 4/3"]:
        gm(line)
    count = len(entries(gm))
    imported(gm, chat, sheet)
    assert len(entries(gm)) == count


def test_a_later_sheet_is_followed_and_ends_only_what_it_began(gm):
    chat = Chat().card("Mira", 30, 20)
    imported(gm, chat, mira(CLERIC, spells=SLOTS, hp={"tempmax": -4}, effects=[effect("Aid"), POISONED]))
    gm("effect Mira stoneskin")
    imported(gm, chat, mira(CLERIC, WAND, spells=SLOTS | {"spell2": {"value": 1}}))
    now = gm.character("Mira")
    assert (now["max_hp"], now["hp"], list(now["effects"]), now["afflictions"]) == (30, 20, ["stoneskin"], [])
    assert (now["abilities"]["slot2"], now["abilities"]["Wand"]) == (1, 1)


def test_slots_used_again_after_a_rest_in_the_log_are_used(gm):
    chat = Chat().card("Mira", 30, 20)
    imported(gm, chat, SHEETS["slots and uses"])
    imported(gm, chat.rest("Mira", "long").card("Mira", 30, 20), SHEETS["slots and uses"])
    assert (gm.character("Mira")["abilities"]["slot1"], problems(gm)) == (1, [])


FANTASY_GROUNDS = """<root version="4"><charsheet><a><name>Mira</name><race>Hill Dwarf</race>
<abilities><constitution><score>14</score></constitution></abilities><hp><total>30</total><wounds>5</wounds></hp>
<classes><a><name>Druid</name><hddie>d8</hddie><level>3</level></a>
<b><name>Warlock</name><hddie>d8</hddie><level>1</level></b></classes>
<powermeta><spellslots1><max>4</max><used>3</used></spellslots1><spellslots2><max>2</max></spellslots2>
<pactmagicslots1><max>1</max><used>1</used></pactmagicslots1></powermeta>
<powergroup><a><name>Spells</name><castertype>memorization</castertype></a></powergroup><powers>
<a><name>Druid: Wild Shape (A)</name><prepared>2</prepared><cast>1</cast><usesperiod>enc</usesperiod></a>
<b><name>Entangle</name><group>Spells</group><prepared>1</prepared></b>
<c><name>Antitoxin</name><prepared>2</prepared><usesperiod>once</usesperiod></c>
<d><name>Horn</name><prepared>3</prepared></d></powers></a></charsheet></root>"""


def test_a_fantasy_grounds_sheet_brings_its_classes_slots_and_uses(gm):
    Path("chatlog.html").write_text(chat_log("2022-04-19\nDamage [5] -> [to Mira]"))
    Path("db.xml").write_text(FANTASY_GROUNDS)
    gm("import chatlog.html")
    assert gm.character("Mira")["abilities"] == {"slot1": 1, "slot2": 2, "pact": 0, "Wild Shape": 1, "Horn": 3}
    gm("sheet Mira --class 'druid 4, warlock 1'")
    assert gm.character("Mira")["max_hp"] == 30 + 5 + 2 + 1
