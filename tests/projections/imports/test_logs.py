"""Importing a GM's own log."""

import csv
import datetime
import io
import random
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from ledger import limits

HEADER = ["When", "Who", "What", "Amount", "Note"]
ROWS = [
    ["day 1 08:40", "Vera", "damage", "17", "wolves, two of them"],
    ["day 1 08:40", "Osk", "damage", "9", ""],
    ["day 1 09:05", "party", "short rest", "", ""],
    ["day 1 10:05", "Vera", "spend", "6", ""],
    ["day 1 12:00", "Osk", "heal", "4", "молитва"],
    ["day 1 21:00", "party", "long rest", "", ""],
]
RUSSIAN = """Поход на север;;;;;
;;;;;
День;Время;Кто;Что;Сколько;Заметка
1;8:40;vera;Урон;17,00;wolves, two of them
;;OSK;урон;9;
;9:05:00;все;Короткий отдых;;
;10.05;Vera;Кость хитов;6;
Вечер;;;;;
1;12:00;Osk;ЛЕЧЕНИЕ;4;молитва
1;21:00;;отдых долгий;;
"""


@pytest.fixture(autouse=True)
def party(gm):
    gm("new T --rules zhmykh\njoin Vera --hd 4d8 --con 12 --hp 30\njoin Osk --hd 4d10 --con 14 --hp 40")


def delimited(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "hh:mm"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return content.getvalue()


def imported(gm, content, options="", status=0):
    if isinstance(content, list):
        content = delimited([HEADER, *content])
    Path("log.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return gm(f"import log.csv {options}", status)


def story(gm):
    return sorted((row["at"], row["text"]) for row in gm.json("log --from 'day 1 08:01'"))


def with_time_cells():
    rows = [
        [1, datetime.time.fromisoformat(w[-5:]), who, what, int(n) if n else None, t] for w, who, what, n, t in ROWS
    ]
    return [["Day", "Time", *HEADER[1:]], *rows]


SAVED = {
    "tabs in UTF-16": delimited([HEADER, *ROWS], "\t").encode("utf-16"),
    "semicolons with a mark": ("sep=;\r\n" + delimited([HEADER, *ROWS], ";", quoting=csv.QUOTE_ALL)).encode(
        "utf-8-sig"
    ),
    "columns reversed": delimited([row[::-1] for row in [[h.upper() for h in HEADER], *ROWS]]),
    "rows reversed": ROWS[::-1],
    "the header twice": [*ROWS[:3], [], HEADER, *ROWS[3:]],
    "old Mac line ends": delimited([HEADER, *ROWS], lineterminator="\r"),
    "Russian Excel": RUSSIAN.encode("cp1251"),
    "Russian DOS": RUSSIAN.encode("cp866"),
    "Russian KOI8": RUSSIAN.encode("koi8-r"),
    "XLSX time cells": workbook([["Title"], [], *with_time_cells()]),
    "XLSX on several sheets": workbook([["Name", "HP"]], [HEADER, *ROWS[:2]], [HEADER, *ROWS[2:]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_is_saved_it_tells_the_same_story(gm, form):
    imported(gm, ROWS)
    clean = story(gm)
    assert "0 new rows" in imported(gm, SAVED[form]).out
    gm("undo")
    imported(gm, SAVED[form])
    assert story(gm) == clean
    assert (gm.character("Vera")["hp"], gm.character("Osk")["hp"]) == (20, 35)


def test_a_grown_file_adds_only_its_new_rows_and_two_equal_hits_stay_two(gm):
    imported(gm, ROWS)
    earlier = ["day 1 08:10", "Osk", "damage", "3", ""]
    reworded = [*ROWS[0][:4], "dire wolves"]
    assert "3 new rows" in imported(gm, [earlier, ROWS[1], earlier, reworded, *ROWS[1:]], "--yes").out
    assert (gm.character("Vera")["hp"], gm.character("Osk")["hp"]) == (20, 20)
    gm("undo")
    assert gm.character("Osk")["hp"] == 35


def test_a_row_undone_by_itself_does_not_come_back(gm):
    imported(gm, ROWS)
    gm("undo 5")
    imported(gm, ROWS)
    assert gm.character("Osk")["hp"] == 40


def test_every_bad_row_is_named_and_nothing_is_written(gm):
    bad = [["day 1 25:00", "Osk", "heal", "1"], ["day 2 09:00", "Olk", "heal", "1"], ["day 2 09:00", "Osk", "dance"]]
    bad += [["day 2 09:00", "Osk", "damage", ""], ["day 2 09:00", "Osk", "damage", "1", "a", "b"]]
    bad += [["day 2 09:00", "", "undo", "2"], ["day 2 09:00", "", "", "31"], ["08:00", "Osk", "heal", "1"]]
    said = imported(gm, [*ROWS, *bad], status=2).err.splitlines()[1:]
    causes = ["25:00", "Osk", "dance", "AMOUNT", "more cells", "undo", "what happened", "its day"]
    for number, (line, cause) in enumerate(zip(said, causes, strict=True), 8):
        assert f"Row {number}:" in line and cause in line
    assert gm.json("status")["entries"] == 3


def test_a_dry_run_writes_nothing(gm):
    assert "HP 30 -> 20" in imported(gm, ROWS, "--dry-run").out
    assert gm.json("status")["entries"] == 3


def test_what_the_rules_forbid_is_recorded_for_the_audit(gm):
    rests = [[f"day 1 {hour}:00", "party", "short rest"] for hour in (10, 12, 14)]
    late_die = [["day 1 16:00", "Vera", "damage", "9"], ["day 1 17:00", "Vera", "hit dice", "3, 4"]]
    assert "#6" in imported(gm, rests + late_die).out
    assert {problem["entry"] for problem in gm.json("audit", 1)["problems"]} == {6, 8}
    assert gm.character("Vera")["hp"] == 21


def test_so_is_a_rest_of_a_party_that_lies_dead(gm):
    imported(gm, [["day 1 09:00", "party", "damage", "99"], ROWS[2]])
    assert {problem["code"] for problem in gm.json("audit", 1)["problems"]} == {"dead"}


def test_dice_written_at_the_start_of_their_rest_belong_to_it(gm):
    imported(gm, [ROWS[0], ["day 1 09:05", "Vera", "spend", "6"], ROWS[2]])
    assert gm.character("Vera")["hp"] == 20


def test_nobody_dies_in_hindsight_unasked(gm):
    gm("wait 5h")
    blow = [["day 1 09:00", "Vera", "damage", "90"]]
    assert "--yes" in imported(gm, blow, status=1).err
    imported(gm, blow, "--yes")
    assert gm.character("Vera")["life"] == "dead"


def test_further_columns_are_options(gm):
    said = imported(
        gm,
        "When,Who,What,Amount,Type,Source,Food,Water,Secret,Options,Loot\n"
        "d1 08:30,Ilse,join,,,,,,,--hd 2d6 --con 10 --hp 12\n"
        "d1 09:00,Vera and Ilse,hit,4,fire,imp,,,yes,,a key\n"
        "d1 09:00,Vera,healing,1,,potion\n"
        "d1 10:00,Osk,exhaustion,2\n"
        "d1 20:00,,long,9:30,,,0,0\n",
    ).out
    assert "Loot" in said
    status = gm.json("status")
    assert [each["exhaustion"] for each in status["characters"].values()] == [1, 3, 1]
    assert status["now"] == "day 2 05:30"
    assert gm.json("show 5")["secret"] and "(potion)" in gm("show 6").out


def test_dates_of_the_calendar(gm):
    gm("new G --rules e5e --calendar gregorian --start '3 May 1890 08:00'")
    gm("-c G.campaign join Vera --hd 1d8 --con 9 --hp 9")
    Path("log.csv").write_text("Date,Time,Who,What,Amount\n1890-05-04,9:15 PM,Vera,damage,2\n")
    gm("-c G.campaign import log.csv")
    assert gm.json("-c G.campaign status")["now"] == "day 2 21:15"


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return file.getvalue()


REFUSED = {
    "empty": (lambda: b"", "headings"),
    "prose": (lambda: b"Dear diary,\nwe slept.", "headings"),
    "a picture": (lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "cannot be imported"),
    "a cut workbook": (lambda: workbook([HEADER, *ROWS])[:2000], "damaged"),
    "another zip": (lambda: zipped("a.txt", "a"), "cannot be imported"),
    "a swollen zip": (lambda: zipped("a.xml", bytes(limits.LOG_MEGABYTES * 2**20 + 1)), "MB"),
    "an open quote": (lambda: 'When,Who,What,Note\nd1 9:00,Osk,meal,"stew\nd1 10:00,Osk,meal,\n', "row 2"),
    "two amounts": (lambda: "When,Who,What,Amount,Value\n", "mean the same"),
    "deep JSON": (lambda: "[" * 100_000, "too many levels"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_file_that_is_no_log_is_refused(gm, kind):
    content, cause = REFUSED[kind]
    assert cause in imported(gm, content(), status=2).err
    assert gm.json("status")["entries"] == 3


def test_too_many_rows_are_refused(gm, monkeypatch):
    monkeypatch.setattr(limits, "LOG_ROWS", 5)
    assert "more than 5 rows" in imported(gm, ROWS, status=2).err


@pytest.mark.parametrize("seed", range(6))
def test_a_mangled_log_is_imported_or_refused(gm, seed):
    chance = random.Random(seed)
    pieces = [
        b",",
        b";",
        b'"',
        b"\n",
        b"\0",
        b"-",
        b"--at",
        b"9" * 30,
        b":",
        b"\xff",
        b"#",
        b"'",
        b" ",
        b"note",
        b"rest",
    ]
    for _ in range(40):
        content = bytearray(chance.choice([form for form in SAVED.values() if isinstance(form, bytes)]))
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(content))
            content[start : start + chance.choice([0, 1, 6])] = chance.choice(pieces)
        Path("log.csv").write_bytes(content)
        result = gm.attempt("import log.csv --dry-run")
        assert result.status in (0, 2) and result.text


def test_a_wait_s_amount_may_be_its_end_and_its_duration_is_a_length(gm):
    imported(gm, "When,Who,What,Amount,Duration\nd1 09:00,,wait,11:00,\nd1 11:00,,wait,,1:30\n")
    assert gm.json("status")["now"] == "day 1 12:30"


def test_any_field_of_a_command_is_a_column(gm):
    imported(gm, "When,Who,What,Hit dice,тел,HP\nd1 09:00,Ilse,join,2d6,10,12\n")
    assert gm.character("Ilse")["max_hp"] == 12


def ticked(heading, cells):
    rows = (f"day 1 09:0{index},Vera,damage,1,row{index},{cell}" for index, cell in enumerate(cells))
    Path("log.csv").write_text("\n".join([f"When,Who,What,Amount,Note,{heading}", *rows]), encoding="utf-8")


@pytest.mark.parametrize("heading", ["DM only", "GM-only", "Spoiler?", "Hidden", "Только для мастера", "Спойлер"])
def test_the_usual_headings_for_a_secret_are_read(gm, heading):
    ticked(heading, ["✔", "", "FALSE"])
    gm("import log.csv")
    assert [row["secret"] for row in gm.json("log --kind damage")] == [True, False, False]


@pytest.mark.parametrize("cells", [["x", ""], ["TRUE", "FALSE"], ["1", "0"], ["да", "-"], ["✓", "✓"]])
def test_an_unread_column_of_ticks_is_asked_about(gm, cells):
    ticked("Shh", cells)
    assert 'the column "Shh" has only ticks' in gm("import log.csv", 2).err
    assert gm.json("log --kind damage") == []
    ticked("(Shh)", cells)
    assert "not read: (Shh)" in gm("import log.csv").out


@pytest.mark.parametrize("cells", [["1", "1"], ["1", "2"], ["x", "later"], ["no", ""]])
def test_any_other_unread_column_is_only_reported(gm, cells):
    ticked("Round", cells)
    assert "not read: Round" in gm("import log.csv").out


def test_notes_that_are_headed_as_the_gms_own_are_not_published(gm):
    ticked("Notes (DM only)", ["the mayor did it"])
    assert "not read: Notes (DM only)" in gm("import log.csv").out and "mayor" not in gm("log").out
