"""A Fantasy Grounds chat log becomes a campaign."""

from pathlib import Path

import pytest

from tests.games import chat_log, entries, problems

OLD = """
2021-05-01
5E ruleset v3.3.3 for Fantasy Grounds
Maximum hit points for first Cleric level added to 'Mira'. (8+2)
Average hit points for additional Cleric level added to 'Mira'. (5+2)
Wolf 2: [DAMAGE (M)] Bite [TYPE: piercing (2d4+2=7)] [2d4+2 = 7]
Damage [7] -> [to Mira] [STATUS: Wounded]
Damage [9] -> [to Wolf 2] [STATUS: Heavy]
Mira: Damage [21] -> [to Mira]
Damage [12] -> [to Mira] [DAMAGE EXCEEDS HIT POINTS BY 2] [STATUS: Dying]
Mira: [DEATH] [EFFECTS 1d4] [SUCCESS] [1d20+1p4 = 20]
Heal [4] -> [to Mira] [STATUS: Heavy]
GM: Party taking short rest.
Mira: [RECOVERY] [1d8+2 = 6]
Recovery [6][HD-1] -> [to Mira] [STATUS: Wounded]
Mira: [RECOVERY] [1d8+2 = 9]
Recovery [9] -> [to Mira] [INSUFFICIENT HIT DICE FOR THIS CLASS]
Temporary hit points [5] -> [to Mira]
Damage [3] -> [to Mira] [PARTIALLY ABSORBED] [STATUS: Heavy]
"""
NEW = OLD.replace("\nDamage [", "\n[Damage (M)] Bite [").replace("\nHeal [", "\n[Heal] [").replace("[HD-1]", "")
NEW = NEW.replace("\nRecovery", "\n[Recovery]").replace("Temporary hit points", "[Temporary hit points]")
SHEETS = """<?xml version="1.0" encoding="iso-8859-1"?>
<root version="4"><charsheet><id-00001><name type="string">Mira</name><race>Elf</race>
<abilities><constitution><score>15</score></constitution></abilities>
<classes><id-00001><hddie type="dice">d8</hddie><hdused>1</hdused><level>2</level></id-00001></classes>
<hp><total>17</total><wounds>8</wounds><temporary>0</temporary></hp></id-00001></charsheet></root>"""


def imported(gm, text, options=""):
    Path("chatlog.html").write_text(chat_log(text), encoding="utf-8")
    return gm(f"import chatlog.html {options}")


@pytest.mark.parametrize("text", [OLD, NEW.replace("[1d", "[d")], ids=["old", "new"])
def test_both_wordings_tell_the_same_game(gm, text):
    report = imported(gm, text).out
    hits = [row["event"] for row in entries(gm, "damage")]
    assert [hit["amount"] for hit in hits] == [7, 12, 3]
    assert (hits[0]["source"], hits[0]["type"]) == ("Wolf 2, Bite", "piercing")
    assert [row["event"]["dice"] for row in entries(gm, "spend")] == [[[8, 4]]]
    assert list(gm.json("status")["characters"]) == ["Mira"]
    assert [gm.character("Mira")[value] for value in ("hp", "max_hp", "temp_hp")] == [7, 17, 0]
    assert problems(gm) == []
    assert "No sheet was found for Mira" in report


def test_the_sheets_beside_the_log_are_the_last_state(gm):
    Path("db.xml").write_text(SHEETS)
    imported(gm, OLD)
    assert entries(gm, "join")[0]["event"]["con"] == 15
    assert (gm.character("Mira")["hp"], problems(gm)) == (9, [("Mira", "unexplained")])


@pytest.mark.parametrize(
    "defence", ["effect Mira warding-bond", "sheet Mira --immune fire", "sheet Mira --vulnerable all"]
)
def test_an_amount_is_final_under_any_defence_and_keeps_its_type(gm, defence):
    gm(f"new T --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 40\n{defence}")
    rolls = ["[TYPE: fire (9)]", "[TYPE: fire (4)] [TYPE: cold (5)]", "[TYPE: untyped (9)]", "[TYPE: fyre (9)]"]
    imported(gm, "2021-05-01\n" + "".join(f"Imp: [DAMAGE] {roll}\nDamage [4] -> [to Mira]\n" for roll in rolls))
    assert (gm.character("Mira")["hp"], problems(gm)) == (24, [])
    hits = entries(gm, "damage")
    told = [(row["event"].get("type"), row["event"].get("note")) for row in hits]
    assert told == [("fire", None), (None, "fire, cold"), (None, None), (None, "fyre")]
    assert "final" not in gm("log").out
    assert "--final" in gm(f"show {hits[0]['entry']}").out


def test_a_character_whom_the_gm_has_typed_keeps_their_sheet(gm):
    gm("new T --rules 5e-2014\njoin Bran --hd 5d10 --con 14 --hp 44")
    imported(gm, "2021-05-01\nDamage [7] -> [to Bran]\nDamage [3] -> [to Rat]")
    assert (gm.character("Bran")["hp"], entries(gm, "sheet")) == (37, [])


def test_party_chooses_and_is_remembered(gm):
    imported(gm, OLD, "--party wolf")
    imported(gm, OLD + "Damage [1] -> [to Wolf 2]\nDamage [1] -> [to Mira]")
    assert [(*row["event"]["who"], row["event"]["amount"]) for row in entries(gm, "damage")] == [
        ("Wolf 2", 9),
        ("Wolf 2", 1),
    ]
    assert "Did you mean Mira?" in gm("import chatlog.html --party Myra", 2).err


def test_someone_added_later_takes_their_place_in_the_past(gm):
    imported(gm, OLD)
    gm("import chatlog.html --party 'Mira,Wolf 2'")
    first, _second, _third, added = (row["event"] for row in entries(gm, "damage"))
    assert (added["who"], added["at"]) == (["Wolf 2"], first["at"])


def test_healing_that_the_log_lacks_is_a_gap_and_no_heal(gm):
    imported(gm, OLD + "Damage [20] -> [to Mira] [DAMAGE EXCEEDS HIT POINTS BY 5] [STATUS: Dying]")
    assert [row["event"]["values"] for row in entries(gm, "observed")] == [{"hp": 15}]
    assert len(entries(gm, "heal")) == 1


def test_one_who_stops_coming_leaves_the_party(gm):
    evenings = "".join(
        f"2021-06-0{day}\nBran: Taking short rest.\nGM: Party taking long rest.\n" for day in range(1, 7)
    )
    imported(gm, OLD + evenings)
    assert [row["event"]["who"] for row in entries(gm, "leave")] == [["Mira"]]
    assert entries(gm, "rest")[-1]["event"]["who"] == ["Bran"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_names_in_any_script(gm, encoding):
    Path("old log.html").write_bytes(chat_log(OLD.replace("Mira", "Василиса Премудрая")).encode(encoding))
    gm("import 'old log.html'")
    assert gm.character("Василиса Премудрая")["hp"] == 7
