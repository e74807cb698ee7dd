"""Rosters, logs with no clock, and files that are only named."""

from pathlib import Path

import pytest
from openpyxl import Workbook

ROSTER = (
    "Name,Class,Level,Con,Max HP,HP,Hit dice left,Exhaustion\nTam,Fighter,6,16,58,40,2,1\nIo,Cleric,6,14,45,45,6,0\n"
)
BY_SESSION = """Session,Date,Who,What,Amount,Note
7,2026-05-02,Tam,damage,30,ogre
,,party,short rest,,
,,Tam,hit dice,15,two dice
8,2026-05-16,Io,damage,9,
"""


@pytest.fixture
def bring(gm):
    def imported(text, status=0, name="table.csv", options=""):
        Path(name).write_text(text, encoding="utf-8")
        return gm(f"import {name} {options}", status)

    gm("new T --rules 5e-2014")
    return imported


def values(gm, name, *keys):
    return tuple(gm.character(name)[key] for key in keys)


@pytest.mark.parametrize(
    "text",
    [
        ROSTER,
        "Our party\n\n" + ROSTER.upper().replace(",", ";").replace("TAM", "Tam") + ";;;;;;;\nTotal;;;;103;85;;\n",
        "Имя\tКласс\tТел\tХиты\tОсталось костей\tИстощение\nTam\tВоин 6\t+3\t40/58\t2/6\t1\n",
        "Character,Hit dice,Con,HP (max),HP (current),HD left,Exh\nTam,6d10,16 (+3),58,40,2,1\n",
    ],
)
def test_a_roster_however_it_is_written(gm, bring, text):
    bring(text)
    assert values(gm, "Tam", "level", "max_hp", "hp", "hd", "exhaustion") == (6, 58, 40, 2, 1)


def test_a_roster_in_a_workbook_brings_the_classes(gm, bring):
    book = Workbook()
    for line in ROSTER.splitlines():
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in line.split(",")])
    book.save("party.xlsx")
    gm("import party.xlsx")
    assert (gm.character("Io")["classes"], gm.character("Io")["abilities"]["slot3"]) == ({"cleric": 6}, 3)


def test_a_roster_of_hp_alone_says_what_it_guessed_and_overrules_nothing(gm, bring):
    gm("join Tam --hd 6d10 --con 16 --hp 58")
    said = bring("Name,Max HP,Current HP,AC\nTam,58,58,18\nWren,23,20,13\n").out
    assert "4d8 is a guess" in said and "no Constitution" in said
    assert (values(gm, "Tam", "level", "max_hp"), values(gm, "Wren", "hp", "max_hp")) == ((6, 58), (20, 23))


def test_a_bad_row_of_a_roster_is_named(gm, bring):
    assert "Row 3" in bring(ROSTER.replace("45,45", "many,45"), 2).err
    assert gm.json("status")["entries"] == 1


def test_a_log_by_session_follows_the_present_and_is_known_again(gm, bring):
    bring(ROSTER)
    gm("wait 3h")
    bring(BY_SESSION)
    assert (values(gm, "Tam", "hp", "hd"), gm.character("Io")["hp"]) == ((40 - 30 + 15 + 2 * 3, 0), 36)
    assert (gm.json("status")["now"], gm.json("audit")["problems"]) == ("day 1 12:00", [])
    assert [row["kind"] for row in gm.json("log")].count("session") == 2
    gm("wait 1h")
    entries = gm.json("status")["entries"]
    bring(BY_SESSION)
    assert gm.json("status")["entries"] == entries
    bring(BY_SESSION + "8,2026-05-16,Io,damage,1,\n")
    assert (gm.json("status")["entries"], gm.character("Io")["hp"]) == (entries + 1, 35)


def test_the_next_sessions_in_another_file_come_after(gm, bring):
    bring(ROSTER)
    bring(BY_SESSION)
    bring("Session,Who,What,Amount\n9,party,short rest,\n9,Io,damage,9\n", name="next.csv")
    assert (gm.character("Io")["hp"], gm.json("status")["now"]) == (27, "day 1 10:00")


@pytest.mark.parametrize("night", ["", "1,party,long rest,\n"])
def test_the_days_between_rows_are_routine(gm, bring, night):
    bring(ROSTER)
    bring(f"Day,Who,What,Amount\n1,Tam,damage,30\n{night}6,Tam,damage,5\n7,Io,damage,4\n7,Tam,damage,1\n")
    assert values(gm, "Tam", "hp", "exhaustion", "saves_due") == (57, 0, [])
    assert (gm.json("status")["now"], gm.json("audit")["problems"]) == ("day 7 08:00", [])


def test_a_rest_told_for_each_is_one_hour(gm, bring):
    bring(ROSTER)
    bring("Who,What,Amount\nTam,short rest,\nTam,hit dice,4\nIo,short rest,\n")
    assert (gm.json("status")["now"], gm.character("Tam")["hp"]) == ("day 1 09:00", 47)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.csv", "Time,Character,Type of Roll,Total\n0:10:00,Tam,Stealth,14\n", "log of rolls"),
        ("a.html", '<div class="message general" data-messageid="-M1"><span class="by">Tam:</span>', "Roll20"),
        ("a.txt", "Tam:\nHIT DICE (D10+3)\n9\n", "Roll20"),
        ("a.json", '{"data": [{"eventType": "dice/roll/fulfilled"}]}', "D&D Beyond"),
        ("a.csv", "When;Who;Amount\nday 1 09:00;Tam;4\n", "Add a column What"),
        ("a.csv", "What,Amount\ndamage,4\n", "Add a column Who"),
        ("a.csv", "Name,Level,AC\nTam,6,18\n", "Add a column Max HP"),
        ("a.csv", "Class,Level,Max HP\nFighter,6,58\n", "Add a column Name"),
    ],
)
def test_a_file_that_is_not_read_is_named(gm, bring, name, text, said):
    assert said in bring(text, 2, name).err
    assert gm.json("status")["entries"] == 1


@pytest.mark.parametrize(
    ("log", "was", "now"),
    [
        ("Day,Who,What,Amount\n1,Tam,damage,5\n1,party,long rest,\n3,Tam,damage,30\n", "\n3,", "\n2,"),
        ("Day,Who,What,Amount\n1,Tam,damage,5\n1,Io,damage,2\n5,Tam,damage,30\n5,party,short rest,\n", "\n5,", "\n4,"),
        ("Day,Who,What,Amount\n1,Tam,damage,20\n2,Tam,damage,7\n2,Tam,damage,3\n", "\n1,", "\n2,"),
        ("When,Who,What,Amount\nd1 9:00,Tam,damage,5\nd1 10:00,Tam,damage,7\nd1 12:00,Tam,damage,3\n", "12:", "11:"),
    ],
)
def test_a_first_or_last_row_whose_time_is_corrected_inward_moves(gm, bring, log, was, now):
    bring(ROSTER)
    gm("backup fresh")
    bring(log)
    bring(log.replace(was, now), 1)
    bring(log.replace(was, now), options="--yes")
    gm("-c fresh import table.csv")
    again, fresh = gm.json("status"), gm.json("-c fresh status")
    assert (again["now"], again["characters"]) == (fresh["now"], fresh["characters"])


def test_a_log_that_drops_its_old_rows_and_adds_like_ones_moves_nothing(gm, bring):
    bring(ROSTER)
    rows = [f"d1 {hour}:00,Tam,damage,{amount}\n" for hour, amount in [(9, 5), (10, 7), (11, 2), (23, 5)]]
    bring("When,Who,What,Amount\n" + "".join(rows[:3]))
    bring("When,Who,What,Amount\n" + "".join(rows[1:]))
    assert gm.character("Tam")["hp"] == 40 - 19


@pytest.mark.parametrize("dates", [("46144", "46158"), ("2 May 2026", "16 May 2026"), ("02.05.2026", "16.05.2026")])
def test_real_dates_in_any_spelling_are_sessions_and_no_game_days(gm, bring, dates):
    bring(ROSTER)
    bring("Date,Who,What,Amount\n{},Tam,damage,30\n{},Tam,damage,9\n".format(*dates))
    assert (gm.character("Tam")["hp"], gm.json("status")["now"]) == (1, "day 1 08:00")


def test_a_workbook_with_a_roster_and_a_log_brings_both_and_counts_no_hit_twice(gm, bring):
    book = Workbook()
    for title, table in [("Log", BY_SESSION), ("Party", ROSTER), ("Monsters", "Name,HP\nOgre,59\n")]:
        sheet = book.create_sheet(title)
        for line in table.splitlines():
            sheet.append(line.split(","))
    book.save("campaign.xlsx")
    gm("import campaign.xlsx")
    after_one = gm.json("status")
    assert list(after_one["characters"]) == ["Tam", "Io"]
    assert values(gm, "Tam", "hp", "hd", "exhaustion") == (58 - 30 + 15 + 2 * 3, 4, 0)
    gm("import campaign.xlsx")
    assert gm.json("status") == after_one


def test_a_log_with_no_clock_begins_when_the_campaign_does(gm):
    gm("new Late --rules 5e-2014 --start 19:00\njoin Tam --hd 6d10 --con 16 --hp 58")
    Path("log.csv").write_text("Day,Who,What,Amount\n1,Tam,damage,30\n1,Tam,short rest,\n", encoding="utf-8")
    gm("import log.csv")
    assert (gm.json("status")["now"], gm.character("Tam")["hp"]) == ("day 1 20:00", 28)
