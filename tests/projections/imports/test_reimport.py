"""Importing a log again after it has been edited."""

import random
import shutil
from pathlib import Path

import pytest

from cli.formats.importing import NeedsConsent, brought_in, import_into
from ledger.clock import time_text
from ledger.errors import Refused
from projections import requests
from projections.campaign import Campaign
from projections.log import Filter
from tests.projections.imports.test_logs import delimited, workbook

HEADER = ["When", "Who", "What", "Amount", "Note", "Type", "Secret"]
WOLF = ["d1 09:00", "Vera", "damage", "10", "wolf"]
POTION = ["d1 09:00", "Vera", "heal", "8", "potion"]
TORCH = ["d1 09:30", "Osk", "damage", "6", "torch", "fire"]
REST = ["d1 10:00", "party", "short rest"]
DIE = ["d1 11:00", "Osk", "hit dice", "1"]
FALL = ["d1 12:00", "Vera", "damage", "3", "fall"]
ROWS = [WOLF, POTION, TORCH, REST, DIE, FALL]


@pytest.fixture(autouse=True)
def party(gm):
    gm("new T --rules 5e-2014\njoin Vera --hd 4d8 --con 12 --hp 30\njoin Osk --hd 4d10 --con 14 --hp 40")


def bring(gm, rows, options="", status=0, name="log.csv", header=HEADER):
    Path(name).write_text(delimited([header, *rows]), encoding="utf-8")
    return gm(f"import {name} {options}", status)


def edited(old, *new):
    return [each for row in ROWS for each in (new if row is old else [row])]


def hp(gm):
    return tuple(each["hp"] for each in gm.json("status")["characters"].values())


def for_players(gm):
    gm("export players.jsonl --players --overwrite")
    return Path("players.jsonl").read_text(encoding="utf-8")


def entries(gm):
    return gm.json("status")["entries"]


EDITS = {
    "an amount": (edited(TORCH, [*TORCH[:3], "9", *TORCH[4:]]), "#6 amended", (25, 34)),
    "a time": (edited(TORCH, ["d1 09:40", *TORCH[1:]]), "#6 moved", (25, 37)),
    "a character": (edited(TORCH, [TORCH[0], "Vera", *TORCH[2:]]), "#6 amended", (19, 40)),
    "a deleted row": (edited(POTION), "#5 undone", (17, 37)),
    "two rows swapped": ([POTION, WOLF, *ROWS[2:]], "moved within its minute", (17, 37)),
    "a note": (edited(WOLF, [*WOLF[:4], "worg"]), "worg", (25, 37)),
    "a rest's length": (edited(REST, [*REST, "1:30"]), "#7 amended", (25, 37)),
    "a rest's time": (edited(REST, ["d1 09:45", *REST[1:]]), "#7 moved", (25, 37)),
}


@pytest.mark.parametrize("name", ["log.csv", "renamed.tsv"])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_shown_confirmed_and_taken_back_by_one_undo(gm, edit, name):
    rows, shown, expected = EDITS[edit]
    bring(gm, ROWS)
    before = gm("log").out
    refusal = bring(gm, rows, status=1, name=name)
    assert shown in refusal.out and "--yes" in refusal.err and entries(gm) == 9
    bring(gm, rows, "--yes", name=name)
    assert hp(gm) == expected and gm.character("Osk")["hd"] == 3
    count = entries(gm)
    bring(gm, rows, name=name)
    assert entries(gm) == count
    gm("undo")
    assert hp(gm) == (25, 37) and gm("log").out == before
    gm("redo")
    assert hp(gm) == expected


def test_a_row_put_into_a_fight_keeps_its_place(gm):
    bring(gm, ROWS)
    bring(gm, [["d1 09:00", "Vera", "heal", "5"], *ROWS])
    assert hp(gm) == (25, 37)


def test_another_language_changes_nothing(gm):
    bring(gm, ROWS)
    bring(gm, edited(TORCH, ["д1 9:30", "osk", "урон", "6", "torch", "огонь"]), name="журнал.csv")
    assert entries(gm) == 9


def test_typed_entries_and_rows_outside_the_file_s_stretch_stand(gm):
    bring(gm, ROWS)
    gm("damage Osk 2 --at 'd1 09:40'")
    bring(gm, [TORCH, REST, DIE])
    assert entries(gm) == 10


@pytest.mark.parametrize("correction", ["undo 6", "amend 6 damage Osk 1", "move 6 --later 5m"])
@pytest.mark.parametrize("rows", [ROWS, EDITS["an amount"][0], EDITS["a time"][0], edited(TORCH)])
def test_the_gm_s_correction_stands(gm, correction, rows):
    bring(gm, ROWS)
    gm(correction)
    bring(gm, rows, "--yes")
    assert entries(gm) == 10


def test_the_only_row_of_an_import_stays_undone_if_it_was_named(gm):
    bring(gm, [WOLF])
    gm("undo")
    bring(gm, [WOLF])
    assert hp(gm) == (20, 40)
    gm("undo 4")
    bring(gm, [WOLF], "--yes")
    assert hp(gm) == (30, 40)


def test_import_undo_import_redo_doubles_nothing(gm):
    bring(gm, ROWS)
    gm("undo")
    assert "6 new rows" in bring(gm, ROWS).out
    gm.attempt("redo")
    assert hp(gm) == (25, 37)
    gm("undo")
    assert hp(gm) == (30, 40)


@pytest.mark.parametrize(("name", "options"), [("boris.csv", ""), ("log.csv", ""), ("log.csv", "--by Boris")])
def test_another_account_of_the_evening_undoes_nothing_and_shares_its_rest(gm, name, options):
    bring(gm, ROWS)
    bring(gm, [["d1 08:50", "Osk", "damage", "1"], REST, ["d1 12:30", "Osk", "damage", "2"]], options, name=name)
    assert hp(gm) == (25, 34) and entries(gm) == 11
    bring(gm, ROWS)
    assert entries(gm) == 11


def test_an_equal_hit_in_another_file_is_asked_about(gm):
    bring(gm, [WOLF])
    other = [[*WOLF[:4], "trap"]]
    assert "may be #4" in bring(gm, other, status=1, name="b.csv").out
    bring(gm, other, "--yes", name="b.csv")
    bring(gm, other, name="b.csv")
    assert hp(gm) == (10, 40)


def test_one_sheet_of_a_workbook_leaves_the_other_s_entries(gm):
    Path("log.xlsx").write_bytes(workbook([HEADER, WOLF, FALL], [HEADER, TORCH]))
    gm("import log.xlsx")
    bring(gm, [WOLF, FALL])
    assert hp(gm) == (17, 34)


def test_secret_takes_effect_at_once_and_is_lifted_only_with_consent(gm):
    bring(gm, ROWS)
    bring(gm, edited(WOLF, [*WOLF, "", "x"]))
    bring(gm, [WOLF, POTION], header=HEADER[:5])
    assert "now shown to the players" in bring(gm, ROWS, status=1).out
    assert "wolf" not in for_players(gm)
    bring(gm, ROWS, "--yes")
    assert "wolf" in for_players(gm)


def test_secret_takes_effect_on_a_row_that_the_gm_has_corrected(gm):
    bring(gm, ROWS)
    gm("amend 4 damage Vera 9")
    bring(gm, edited(WOLF, [*WOLF, "", "x"]))
    assert "wolf" not in for_players(gm) and hp(gm) == (26, 37)


def test_an_edited_night_in_camp(gm):
    def night(end):
        return [WOLF, ["d1 22:00", "", "camp"], ["d2 02:00", "Osk", "damage", "4"], [f"d2 {end}", "", "wake"], last]

    last = ["d2 12:00", "Vera", "damage", "1"]
    bring(gm, night("07:00"))
    bring(gm, night("08:00"), "--yes")
    [rest] = Campaign("T.campaign").seen().log(Filter(kinds=("rest",))).rows
    assert time_text(rest.event.end) == "day 2 08:00" and hp(gm) == (29, 40)


def test_a_surface_confirms_the_preview_unless_it_is_stale(gm):
    bring(gm, ROWS)
    campaign = Campaign("T.campaign")
    brought = brought_in(delimited([HEADER, *edited(WOLF, [*WOLF[:3], "90", "wolf"])]).encode(), Path("log.csv"))
    with pytest.raises(NeedsConsent) as first:
        import_into(campaign, brought)
    assert first.value.preview.deaths == ["Vera"]
    campaign.record(requests.Note("meanwhile"))
    with pytest.raises(Refused, match="has changed"):
        import_into(campaign, brought, previewed=first.value.preview)
    assert import_into(campaign, brought, previewed=import_into(campaign, brought, dry_run=True)).recorded
    assert gm.character("Vera")["life"] == "dead"


def test_rows_of_format_1_are_known_and_follow_their_edits(gm):
    folder = Path(__file__).parents[3] / "fixtures" / "format-1"
    shutil.copy(folder / "everything.campaign", "T.campaign")
    log, count = (folder / "log.csv").read_text(encoding="utf-8"), entries(gm)
    Path("log.csv").write_text(log)
    assert "0 new rows" in gm("import log.csv").out and entries(gm) == count
    Path("log.csv").write_text(log.replace("damage,1", "damage,2"))
    assert "amended" in gm("import log.csv --yes").out and entries(gm) == count + 1


def random_row(chance):
    when, who = time_text(600 + 30 * chance.randrange(1, 9)), chance.choice(["Vera", "Osk"])
    anyone = chance.choice([who, who, "party"])
    return chance.choice(
        [
            [when, anyone, "damage", chance.choice(["5", "12", "25", "70"]), chance.choice(["", "orc"])],
            [when, anyone, "damage", "9", "", chance.choice(["fire", "огонь"])],
            [when, anyone, chance.choice(["heal", "temp"]), chance.choice(["5", "12"])],
            [when, anyone, "short rest", chance.choice(["", "90m"])],
            [when, who, "hit dice", chance.choice(["2", "5", "1 3 4"])],
            [when, who, chance.choice(["revive", "exhaustion"])],
            [when, who, "death save", chance.choice(["1", "12", "20"])],
        ]
    )


def edit_at_random(rows, chance):
    index, other = chance.randrange(len(rows)), random_row(chance)
    match chance.randrange(5):
        case 0:
            rows.insert(index, [rows[index][0], *other[1:]])
        case 1:
            del rows[index]
        case 2:
            rows[index] = [other[0], *rows[index][1:]]
        case 3:
            rows[index] = [rows[index][0], *other[1:]]
        case 4:
            rows.insert(chance.randrange(len(rows)), rows.pop(index))


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_a_log_edited_at_random_gives_the_party_that_it_gives_afresh(gm, seed):
    def take(campaign):
        ends = [["d1 10:00", "Vera", "damage", "7"], ["d1 16:00", "Osk", "damage", "1"]]
        content = delimited([HEADER, ends[0], *rows, ends[1]]).encode()
        return import_into(campaign, brought_in(content, Path("log.csv")), yes=True)

    def party_in(campaign):
        status = campaign.status()
        values = ["hp", "max_hp", "temp_hp", "hd", "life", "death_successes", "death_failures", "exhaustion"]
        return status.now, [[getattr(each, value) for value in values] for each in status.characters.values()]

    chance, campaign = random.Random(seed), Campaign("T.campaign")
    campaign.backup("empty.campaign")
    rows = sorted((random_row(chance) for _ in range(14)), key=lambda row: row[0])
    take(campaign)
    for version in range(3):
        before = party_in(campaign)
        for _ in range(chance.randint(1, 4)):
            edit_at_random(rows, chance)
        Campaign("empty.campaign").backup(f"{version}.campaign")
        take(fresh := Campaign(f"{version}.campaign"))
        result = take(campaign)
        assert party_in(campaign) == party_in(fresh)
        assert take(campaign).last == result.last
        if result.last >= result.first and chance.random() < 0.3:
            campaign.record(requests.Undo(yes=True))
            assert party_in(campaign) == before
    gm("-c T.campaign verify")
