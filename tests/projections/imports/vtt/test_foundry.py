"""A Foundry world becomes a campaign."""

import json
import shutil
from pathlib import Path

import pytest

from tests.games import FIXTURE, Chat, actor, entries, problems, saltmarsh, write_world


def imported(gm, chat, *actors):
    write_world(chat, actors)
    return gm("import world")


def amounts(gm, kind):
    return [(*row["event"]["who"], row["event"]["amount"]) for row in entries(gm, kind)]


def sizes(gm, *kinds):
    """The sheets that are worked out from the log. The one with the classes is the last saved."""
    return [row["event"] for row in entries(gm, *kinds) if "classes" not in row["event"]]


@pytest.mark.parametrize("form", ["leveldb", "lines", "zip", "one file of it", "the folder above"])
def test_a_world_arrives_whole_in_one_command_and_only_once(gm, form):
    path = {"zip": "world.zip", "one file of it": "worlds/one/world.json", "the folder above": "worlds"}.get(form)
    if form == "lines":
        write_world(*saltmarsh(), root="worlds/one")
    else:
        shutil.copytree(FIXTURE, "worlds/one")
    shutil.make_archive("world", "zip", "worlds")
    before = {file: file.read_bytes() for file in Path("worlds").rglob("*") if file.is_file()}
    report = gm(f"import {path or 'worlds/one'}").out

    assert Path("Saltmarsh.campaign").exists()
    assert {name: each["hp"] for name, each in gm.json("status")["characters"].items()} == {"Mira": 19, "Bran": 27}
    # Bran resists fire, and the last amount is already halved.
    assert amounts(gm, "damage") == [("Mira", 8), ("Bran", 11), ("Bran", 14), ("Mira", 5), ("Bran", 4)]
    rests = [(row["event"]["rest"], row["event"]["who"]) for row in entries(gm, "rest")]
    assert rests == [(kind, ["Mira", "Bran"]) for kind in ("long", "short", "long")]
    assert [row["event"]["dice"] for row in entries(gm, "spend")] == [[[8, 4]]]
    assert len(entries(gm, "session")) == 2
    assert problems(gm) == [("Bran", "unexplained")]
    assert [row["recorded"] for row in entries(gm, "observed")] == ["2024-03-07T12:06:00Z"]
    assert "hits on others, such as Ogre" in report
    assert "do not say they were applied (1)" in report

    count = len(entries(gm))
    assert "Nothing new" in gm(f"import {path or 'worlds/one'}").out
    assert len(entries(gm)) == count
    assert before == {file: file.read_bytes() for file in Path("worlds").rglob("*") if file.is_file()}


def test_an_earlier_level_is_worked_out_and_is_no_gap(gm):
    gm(f"import '{FIXTURE}'")
    sheets = [each for each in sizes(gm, "join", "sheet") if each["who"] == ["Mira"]]
    assert [(each["max_hp"], each["dice"]) for each in sheets] == [(17, [[2, 8]]), (24, [[3, 8]])]


def test_a_dry_run_starts_no_campaign(gm):
    assert "Dry run" in gm(f"import '{FIXTURE}' --dry-run").out
    assert list(Path().iterdir()) == []


def test_a_hand_edit_after_a_rest_is_a_gap_and_no_level(gm):
    chat = Chat().card("Mira", 24, 20).rest("Mira", "long").card("Mira", 21, 15).rest("Mira", "long")
    imported(gm, chat.card("Mira", 24, 23), actor("Mira", hp=23))
    assert sizes(gm, "sheet") == []
    assert problems(gm) == [("Mira", "unexplained")]


def test_a_log_that_begins_with_someone_hurt_has_no_gap(gm):
    imported(gm, Chat().card("Mira", 11, 6), actor("Mira", hp=6))
    assert (gm.character("Mira")["hp"], problems(gm)) == (6, [])


@pytest.mark.parametrize("heading", ["HP Not Updated", "NPC HP Updated", "Unbekannt", ""])
def test_a_proposal_is_no_hit(gm, heading):
    imported(gm, Chat().rest("Mira", "long").card("Mira", 24, 9, heading=heading), actor("Mira"))
    assert (amounts(gm, "damage"), gm.character("Mira")["hp"]) == ([], 24)


def test_a_token_with_hit_points_of_its_own_is_not_the_character(gm):
    chat = Chat().rest("Mira", "long").card("Mira", 24, 9, uuid="Scene.a.Token.b.Actor.idMira")
    imported(gm, chat, actor("Mira"))
    assert amounts(gm, "damage") == []


def test_whispered_text_is_kept_from_the_players(gm):
    imported(gm, Chat().card("Mira", 24, 20, kind="psychic", whisper=["gm"]).card("Mira", 20, 19), actor("Mira", hp=19))
    gm("export shown.csv --players")
    shown = Path("shown.csv").read_text(encoding="utf-8")
    assert "psychic" in gm("log").out
    assert "psychic" not in shown
    assert "fire" in shown


def test_damage_logs_whispers_are_no_secrets(gm):
    chat = Chat().logged("Mira", 24, 20, whisper=["gm"]).logged("Mira", 20, 23, whisper=["gm"])
    chat.logged("Mira", 23, 13, whisper=["gm"]).card("Mira", 23, 13, after=1)
    imported(gm, chat, actor("Mira", hp=13))
    assert [row["event"].get("secret") for row in entries(gm, "damage", "heal")] == [None] * 3


@pytest.mark.parametrize("kind", ["None", "none", "midi-none", "", None])
def test_a_hit_of_no_type_names_none(gm, kind):
    imported(gm, Chat().card("Mira", 24, 12, kind=kind), actor("Mira", hp=12))
    assert gm.json("log --kind damage")[-1]["text"].endswith("damage 12")


def card_of_midi_14(chat, old, new, dealt, *, renamed, **system):
    """Of a critical hit by the ogre, which rolled twice what it `dealt`."""
    options = {"midi": {"isCritical": True, "sourceActorUuid": "Scene.a.Token.b.Actor.idOgre"}}
    row = {"actorUuid": "Actor.idMira", "oldHP": old, "newHP": new, "oldTempHP": 0, "newTempHP": 0}
    if renamed:
        row |= {"calculatedDamages": [{"type": "fire", "value": dealt / 2}] * 2, "options": options, "rawIndex": 0}
    else:
        row |= {"damageDetail": [{"type": "fire", "value": 2 * dealt}], "totalDamage": dealt}
        row |= {"calcDamageOptions": options}
    system = {"doHits": True, "autoApplyDamage": "yesCard", "forceApply": False} | system
    return chat.say("", "", {"midi-qol": {"undoDamage": [row]}}, type="midi-qol.damage", system=system)


@pytest.mark.parametrize("renamed", [False, True], ids=["14.0", "14.7"])
def test_midi_qol_14s_cards_say_in_their_data_whether_they_were_applied(gm, renamed):
    chat = card_of_midi_14(Chat(), 24, 19, 5, renamed=renamed)
    for unapplied in (
        {"autoApplyDamage": "noCard"},
        {"autoApplyDamage": "yesCardNPC", "forceApply": True},
        {"autoApplyDamage": "yesCardMisses", "doHits": False},
    ):
        card_of_midi_14(chat, 19, 1, 18, renamed=renamed, **unapplied)
    card_of_midi_14(chat, 19, 0, 23, renamed=renamed, autoApplyDamage="noCard", forceApply=True)
    report = imported(gm, chat, actor("Mira", hp=0), actor("Ogre", kind="npc")).out
    hits = [[row["event"][key] for key in ("amount", "type", "source", "crit")] for row in entries(gm, "damage")]
    assert hits == [[5, "fire", "Ogre", True], [23, "fire", "Ogre", True]]
    assert "were applied (3)" in report


def test_damage_log_counts_once_beside_cards_dice_and_rests(gm):
    chat = Chat().logged("Mira", 0, 5, value="temp").logged("Mira", 5, 0, value="temp")
    chat.logged("Mira", 24, 10).card("Mira", 24, 10, after=1).logged("Mira", 10, 3, revert=True)
    chat.card("Mira", 10, 8, heading="HP Not Updated").logged("Mira", 10, 8, after=3)
    chat.roll("Mira", "hitDie", 8, 4, 6).logged("Mira", 8, 14, after=1).rest("Mira", "short").logged("Mira", 14, 17)
    chat.logged("Mira", 17, 24).rest("Mira", "long", " and recovers 7 Hit Points and 1 Hit Dice", after=0)
    imported(gm, chat, actor("Mira"))
    assert amounts(gm, "damage") == [("Mira", 5), ("Mira", 14), ("Mira", 2)]
    assert (amounts(gm, "heal"), amounts(gm, "temp"), problems(gm)) == ([("Mira", 3)], [("Mira", 5)], [])


def test_rests_are_known_by_marker_or_sentence_and_not_by_chatter(gm):
    chat = Chat().say("Mira", "Mira takes a long rest.")
    chat.say("Mira", "<p>Mira совершает короткий отдых.</p>", flavor="Короткий отдых (1 час)")
    chat.say("Mira", "Mira macht eine lange Rast.", {"dnd5e": {"rest": {"type": "long"}}}, after=3600)
    chat.say("Mira", type="request", system={"handler": "rest"}, after=3600)
    chat.say("Mira", type="rest", system={"type": "short"}).say("Mira", type="rest", system={"type": "short"}, after=5)
    imported(gm, chat, actor("Mira"))
    assert [row["event"]["rest"] for row in entries(gm, "rest")] == ["short", "long", "short"]


def test_guessed_times_raise_no_limit_hunger_or_sleep_save(gm):
    gm("new T --rules 5e-2014\nstock --food 1")
    chat = Chat()
    for _ in range(30):
        chat.rest("Mira", "short", after=3600)
    chat.rest("Mira", "long").rest("Mira", "long", after=600)
    imported(gm, chat, actor("Mira"))
    audit = gm.json("audit")
    assert (audit["problems"], audit["notes"]) == ([], [])
    assert [row["event"].get("estimated") for row in entries(gm, "rest")] == [True] * 32


def test_a_calendar_that_runs_gives_the_days(gm):
    chat, hp = Chat(), 24
    for day in (100, 101, 111):
        chat.game_minute = day * 1440
        chat.rest("Mira", "long", after=600)
        chat.game_minute += 600
        chat.card("Mira", hp, 20)
    # A calendar that steps back takes no time with it.
    chat.game_minute -= 300
    imported(gm, chat.card("Mira", 20, 19), actor("Mira", hp=19))
    times = [row["event"]["at"] for row in entries(gm, "damage")]
    assert [minute - times[0] for minute in times] == [0, 1440, 11 * 1440, 11 * 1440]
    assert gm.json("audit")["notes"] == []


def test_one_who_misses_the_nights_of_a_running_calendar_owes_no_sleep_save(gm):
    chat = Chat().card("Bran", 24, 20)
    for day in range(4):
        chat.game_minute = day * 1440
        chat.rest("Mira", "long", after=600)
        chat.game_minute += 600
        chat.card("Mira", 24, 20)
    imported(gm, chat, actor("Mira", hp=20), actor("Bran", hp=20))
    assert gm.json("audit")["notes"] == []


def test_a_card_without_its_figures_is_left_out_and_counted(gm):
    chat = Chat().card("Mira", 24, 20).card("Mira", 20, 15)
    chat.messages[1]["flags"]["midiqol"]["undoDamage"][0]["oldHP"] = None
    assert "cannot be read (1)" in imported(gm, chat, actor("Mira", hp=15)).out


@pytest.mark.parametrize("flags", [{"isPolymorphed": True}, {"originalActor": "idMira"}], ids=["worn", "reverted"])
def test_a_wild_shape_is_apart_from_its_druid_and_gone_when_it_drops(gm, flags):
    chat = Chat().card("Bear", 19, 0).card("Mira", 24, 20, after=1).card("Bear", 19, 12, after=600)
    # The 4 that the bear could not take are the druid's.
    chat.messages[0]["flags"]["midiqol"]["undoDamage"][0]["damageItem"]["appliedDamage"] = 23
    bear = actor("Bear", maximum=19, hp=12, flags={"dnd5e": flags})
    imported(gm, chat, actor("Mira", hp=20), bear)
    assert (amounts(gm, "damage"), problems(gm)) == ([("Bear", 19), ("Mira", 4), ("Bear", 7)], [])
    assert len(entries(gm, "leave")) == 2


def test_a_level_that_damage_log_tells_as_healing_is_a_level(gm):
    chat = Chat().rest("Mira", "long").logged("Mira", 17, 10).rest("Mira", "long", " and recovers 7 Hit Points")
    imported(gm, chat.logged("Mira", 17, 24).logged("Mira", 24, 20), actor("Mira", hp=20))
    assert (amounts(gm, "heal"), len(sizes(gm, "sheet")), problems(gm)) == ([], 1, [])


def test_a_hit_die_with_no_rest_invents_none(gm):
    imported(gm, Chat().card("Mira", 24, 4).roll("Mira", "hitDie", 8, 5, 7), actor("Mira", hp=11, used=1))
    assert (entries(gm, "rest"), problems(gm), gm.character("Mira")["hp"]) == ([], [], 11)


def test_the_dead_who_play_on_are_alive(gm):
    chat = Chat().card("Mira", 24, 0).roll("Mira", "death", 20, 1, 1).roll("Mira", "death", 20, 2, 2)
    imported(gm, chat.card("Mira", 10, 7), actor("Mira", hp=7))
    assert (gm.character("Mira")["hp"], problems(gm)) == (7, [("Mira", "unexplained")])


@pytest.mark.parametrize(("setting", "rules"), [("legacy", "5e-2014"), ("modern", "5e-2024"), (None, "5e-2024")])
def test_a_new_campaign_takes_the_worlds_edition(gm, setting, rules):
    root = write_world(*saltmarsh(), version="4.1.2")
    document = {"_id": "a", "key": "dnd5e.rulesVersion", "value": json.dumps(setting)}
    (root / "data" / "settings.db").write_text(json.dumps(document) + "\n")
    gm("import world")
    assert entries(gm, "new")[0]["event"]["rules"]["name"] == rules


@pytest.mark.parametrize("rules", ["5e-2014 --option gritty-realism", "5e-2024", "e5e", "zhmykh"])
def test_any_rules_take_the_logs_word(gm, rules):
    gm(f"new T --rules {rules}\nimport '{FIXTURE}'")
    assert (gm.character("Mira")["hp"], len(entries(gm, "rest"))) == (19, 3)
    assert {code for _who, code in problems(gm)} == {"unexplained"}


def test_later_lines_replace_and_delete_earlier_ones(gm):
    chat = Chat().card("Mira", 24, 1).card("Mira", 24, 2).card("Mira", 24, 20)
    first, second, third = chat.messages
    chat.messages = [first, second, third | {"_id": first["_id"]}, {"_id": second["_id"], "$$deleted": True}]
    imported(gm, chat, actor("Mira", hp=20))
    assert amounts(gm, "damage") == [("Mira", 4)]
