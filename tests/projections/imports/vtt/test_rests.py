"""Rests in a game's log: how they are recognised, how many they are, and who takes them."""

from itertools import product

import pytest

from tests.games import Chat, actor, entries, write_world
from tests.projections.imports.vtt.test_fantasy_grounds import imported

TWO_HEROES = "new T --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 40\njoin Bran --hd 5d10 --con 14 --hp 44"
NIGHT = "2021-05-01\nDamage [7] -> [to Mira]\nGM: Party taking long rest.\n"


def die(who):
    return f"{who}: [RECOVERY] [1d8+1 = 4]\nRecovery [4][HD-1] -> [to {who}]\n"


def rests(gm):
    return [sorted(row["who"]) for row in gm.json("log") if row["kind"] == "rest" and not row["undone"]]


@pytest.mark.parametrize("kind", ["long", "short"])
@pytest.mark.parametrize("pause", [0, 200], ids=["at once", "long after the dice"])
def test_one_party_rest_is_one_rest_whoever_rolled_hit_dice_before_it(gm, kind, pause):
    party, log = ["Alba", "Corin", "Dessa"], "2021-05-01\n"
    for rolled in product([False, True], repeat=3):
        log += "".join(
            f"Damage [1] -> [to {who}]\n" + die(who) * rolls for who, rolls in zip(party, rolled, strict=True)
        )
        log += "GM: Time passes.\n" * pause + f"GM: Party taking {kind} rest.\n"
    imported(gm, log)
    assert rests(gm) == [party] * 8


def test_own_long_rests_are_one_night_after_hit_dice_too(gm):
    own = "Alba: Taking long rest.\nCorin: Taking long rest.\n"
    imported(gm, "2021-05-01\n" + (die("Alba") + die("Corin") + own) * 2)
    assert rests(gm) == [["Alba", "Corin"]] * 2


def test_a_second_click_on_the_party_rest_is_no_second_night(gm):
    gm(TWO_HEROES)
    imported(gm, NIGHT + "GM: Party taking long rest.\n")
    assert rests(gm) == [["Bran", "Mira"]]


@pytest.mark.parametrize("log", [NIGHT, "2021-05-01\nGM: Party taking long rest.\n"], ids=["one named", "none named"])
def test_a_party_rest_includes_those_whom_the_chat_has_not_named(gm, log):
    gm(f"{TWO_HEROES}\ndamage Bran 20")
    imported(gm, log)
    assert gm.character("Bran")["hp"] == 44
    assert "Nothing new" in imported(gm, log).out
    gm("sheet Bran --name Brandon")
    imported(gm, log + "Damage [3] -> [to Bran]")
    assert ([len(who) for who in rests(gm)], gm.character("Brandon")["hp"]) == ([2], 41)


def test_a_party_rest_brings_back_nobody_who_died_or_left(gm):
    gm(f"{TWO_HEROES}\njoin Odo --hd 1d8 --con 10 --hp 8\nleave Odo")
    log = NIGHT.replace("GM:", "Damage [99] -> [to Bran] [DAMAGE EXCEEDS HIT POINTS BY 55] [STATUS: Dead]\nGM:")
    imported(gm, log)
    assert (rests(gm), gm.character("Bran")["life"]) == ([["Mira"]], "dead")
    assert "Nothing new" in imported(gm, log).out


@pytest.mark.parametrize("later", ["Damage [3] -> [to Bran]\n", die("Newcomer")], ids=["member", "newcomer"])
def test_a_party_rest_that_was_undone_comes_back_for_nobody(gm, later):
    gm(TWO_HEROES)
    imported(gm, NIGHT)
    gm(f"undo {entries(gm, 'rest')[0]['entry']} --yes")
    imported(gm, NIGHT + later)
    assert "Nothing new" in imported(gm, NIGHT + later).out
    assert (rests(gm), gm.character("Mira")["hp"]) == ([], 33)


# Made-up sentences around each translation's terms: two headings, and 9 HP with 2 dice.
CARDS = [
    ("Kurze Rast (1 Std.)", "Lange Rast (8 Std.)", "2 TW, 9 TP"),
    ("Kurze Rast (1 Std.)", "Lange Rast (8 Std.)", "2 Trefferpunktewürfel, 9 Trefferpunkte"),
    ("Repos court (1 heure)", "Repos Long (8 heures)", "9 Points de Vie, 2 Dés de Vie"),
    ("Descanso Corto (1 hora)", "Descanso Largo (8 horas)", "9 Punto(s) de Golpe, 2 Dado(s) de Golpe"),
    ("Descanso Curto (1 hora)", "Descanso Longo (8 horas)", "9 Pontos de Vida, 2 Dados de Vida"),
    ("Riposo Breve (1 ora)", "Riposo Lungo (8 ore)", "9 Punti Ferita, 2 Dadi Vita"),
    ("Krótki Odpoczynek (1 godzina)", "Długi Odpoczynek (8 godzin)", "9 Punktów, 2 Kości"),
    ("小休憩 (1時間)", "大休憩 (8時間)", "9 HP, 2 ヒットダイス"),
    ("짧은 휴식 (1 시간)", "긴 휴식 (8 시간)", "히트 다이스 2 개, 9 점"),
    ("短休 (1小时)", "长休 (8小时)", "9 HP, 2 个生命骰"),
]


@pytest.mark.parametrize(("short", "long", "figures"), CARDS)
def test_a_rest_card_is_read_in_its_language(gm, short, long, figures):
    chat = Chat()
    for heading in short, long:
        chat.say("Mira 7", f"<p>Mira 7: {heading.partition(' (')[0].lower()}, {figures}.</p>", flavor=heading)
    write_world(chat, [actor("Mira 7")])
    assert "look like rests" not in gm("import world").out
    read = [(row["event"]["rest"], row["event"]["note"]) for row in entries(gm, "rest")]
    assert read == [(kind, "By the log, Mira 7: 9 HP, 2 hit dice") for kind in ("short", "long")]


def test_talk_of_a_rest_is_none(gm):
    chat = Chat().card("Mira", 24, 20).say("Mira", "Mira braucht eine lange Rast.")
    chat.say("Mira", "Mira's amulet works once per long rest.", flavor="Amulet")
    chat.say("Mira", "7", flavor="Long rest: who keeps watch?", rolls=["{}"])
    write_world(chat, [actor("Mira", hp=20)])
    assert "look like rests" not in gm("import world").out
    assert rests(gm) == []


@pytest.mark.parametrize(
    "message", [{"flavor": "Pitkä lepo (8 tuntia)"}, {"flavor": "Pitkä lepo", "type": "rest", "system": {"type": "x"}}]
)
def test_what_looks_like_a_rest_and_is_not_read_is_reported(gm, message):
    write_world(Chat().say("Mira", "Mira lepää.", **message).say("Ogre", "Ogre lepää.", **message), [actor("Mira")])
    assert '(1), such as "Pitkä lepo' in gm("import world").out
    assert (gm.json("import world")["games"][0]["unread_rests"], rests(gm)) == (1, [])


def test_a_log_with_no_hits_says_so_to_a_campaign_that_has_its_party(gm):
    gm(TWO_HEROES)
    report = imported(gm, "2021-05-01\nMira: Taking short rest.\nGM: Party taking extended rest.").out
    assert "has no hits on the party" in report
    assert '(1), such as "Party taking extended rest"' in report
    write_world(Chat().rest("Bran", "long"), [actor("Bran")])
    assert "does not say who took damage" in gm("import world").out
