"""Importing a log again after the GM has shifted the times of its entries."""

import shutil
from pathlib import Path

import pytest

from projections.campaign import Campaign
from projections.log import Filter
from tests.projections.imports.test_reimport import bring, entries, party  # noqa: F401

pytestmark = pytest.mark.slow

HEADERS = {
    "clock": ["When", "Who", "What", "Amount"],
    "days": ["Day", "Who", "What", "Amount"],
    "none": ["Who", "What", "Amount"],
}


def hit(when, amount):
    return [when, "Vera", "damage", str(amount)]


def rest(when, kind="short", length=""):
    return [when, "party", f"{kind} rest", length]


# These are entries 4 to 9.
ROWS = [hit("08:00", 1), hit("08:30", 2), rest("09:00"), ["10:00", "Vera", "hit dice", "1"]]
ROWS += [hit("10:00", 3), hit("10:30", 4)]
SHIFTS = [
    "rest short --after 4",
    "rest long --after 5",
    "rest short --after 7",
    "undo 6",
    "amend 6 rest short --for 3h",
    "move 6 --after 4",
    "move 6 --after 7",
]


def take(gm, clock, rows, options="--yes"):
    cells = {"clock": lambda when: [f"d1 {when}"], "days": lambda _: ["day 1"], "none": lambda _: []}[clock]
    return bring(gm, [[*cells(when), *others] for when, *others in rows], options, header=HEADERS[clock])


def story():
    """As in "08:00 rest, 09:00 2", where a number is a hit."""
    events = [each.event for each in Campaign("T.campaign").seen().selected(Filter())][3:]
    return ", ".join(f"{e.at // 60:02}:{e.at % 60:02} {getattr(e, 'amount', e.kind)}" for e in events)


@pytest.mark.parametrize("clock", HEADERS)
@pytest.mark.parametrize("shift", SHIFTS)
def test_the_same_file_changes_nothing(gm, clock, shift):
    take(gm, clock, ROWS)
    gm(f"{shift} --yes")
    count = entries(gm)
    take(gm, clock, ROWS, "")
    assert entries(gm) == count


EDITS = {
    "grown": [*ROWS, hit("10:45", 5), rest("11:00"), hit("12:00", 6)],
    "amount": [hit("08:00", 7), *ROWS[1:4], hit("10:00", 8), ROWS[5]],
    "inserted": [*ROWS[:5], hit("10:15", 5), ROWS[5]],
}


@pytest.mark.parametrize("clock", HEADERS)
@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("shift", SHIFTS)
def test_an_edit_and_a_shift_give_one_story_in_either_order(gm, clock, edit, shift):
    take(gm, clock, ROWS)
    shutil.copy("T.campaign", "imported")
    take(gm, clock, EDITS[edit])
    gm(f"{shift} --yes")
    expected = story()
    shutil.copy("imported", "T.campaign")
    gm(f"{shift} --yes")
    take(gm, clock, EDITS[edit])
    count = entries(gm)
    take(gm, clock, EDITS[edit], "")
    assert (story(), entries(gm)) == (expected, count)


@pytest.mark.parametrize("clock", ["days", "none"])
@pytest.mark.parametrize(
    ("shift", "expected"),
    [
        ("undo 5", "08:00 1, 08:00 2"),
        ("rest short", "08:00 1, 08:00 rest, 16:00 rest, 17:00 2"),
        ("rest short --after 5", "08:00 1, 08:00 rest, 16:00 rest, 17:00 2"),
    ],
)
def test_new_rows_follow_what_the_gm_did_at_the_end(gm, clock, shift, expected):
    rows = [hit("", 1), rest("", "long")]
    take(gm, clock, rows)
    gm(shift)
    take(gm, clock, [*rows, hit("", 2)], "")
    assert story() == expected


@pytest.mark.parametrize("clock", ["days", "none"])
def test_a_rest_added_to_the_file_takes_the_gm_s_later_rest_along(gm, clock):
    rows = [hit("", 1), hit("", 2), hit("", 3)]
    gm("wait 2h")
    take(gm, clock, [rest("", length="2h")] * (clock == "days") + rows)
    gm(f"rest short --after {entries(gm) - 1}")
    take(gm, clock, [rest("", length="2h")] * (clock == "days") + [rows[0], rest(""), *rows[1:]])
    assert story().endswith("10:00 1, 10:00 rest, 11:00 2, 11:00 rest, 12:00 3")


@pytest.mark.parametrize("clock", HEADERS)
def test_rows_that_change_places_leave_the_gm_s_rest_standing(gm, clock):
    rows = [hit("08:00", amount) for amount in (1, 2, 3, 4, 5)]
    take(gm, clock, rows)
    gm("rest short --after 6")
    take(gm, clock, [rows[0], rows[4], *rows[1:4]])
    assert story() == "08:00 1, 08:00 5, 08:00 2, 08:00 3, 08:00 rest, 09:00 4"


def test_days_that_are_added_follow_an_undone_night(gm):
    rows = [hit("day 1", 1), rest("day 1", "long"), hit("day 2", 2)]
    bring(gm, rows, header=HEADERS["days"])
    gm("undo 5")
    shifted = story()
    bring(gm, [*rows, hit("day 2", 3), rest("day 2"), hit("day 2", 4)], header=HEADERS["days"])
    assert shifted == "08:00 1, 24:00 2" and story() == f"{shifted}, 24:00 3, 24:00 rest, 25:00 4"


def test_another_log_with_no_clock_follows_the_shifted_present(gm):
    take(gm, "none", [hit("", 1), rest("", "long"), hit("", 2), rest("")])
    gm("undo 5")
    take(gm, "none", [hit("", 3), rest("", "long"), hit("", 4)], "")
    assert story() == "08:00 1, 08:00 2, 08:00 rest, 09:00 3, 09:00 rest, 17:00 4"


def test_a_new_log_s_night_is_not_taken_for_the_one_that_was_undone(gm):
    take(gm, "none", [hit("", 1), rest("", "long")])
    gm("undo 5")
    rows = [hit("", 2), hit("", 3), rest("", "long"), hit("", 4)]
    for version in rows, rows, [*rows, hit("", 5)]:
        take(gm, "none", version, "")
    assert story() == "08:00 1, 08:00 2, 08:00 3, 08:00 rest, 16:00 4, 16:00 5"


@pytest.mark.parametrize("clock", HEADERS)
def test_an_import_comes_back_ahead_of_what_was_played_while_it_was_undone(gm, clock):
    take(gm, clock, ROWS)
    imported = story()
    gm("undo\ndamage Osk 9\nwait 1h\ndamage Osk 8")
    take(gm, clock, ROWS)
    assert story().startswith(f"{imported}, ") and story().count("wait") == 1


def test_one_undo_takes_back_an_import_that_moved_shifted_rows(gm):
    take(gm, "none", ROWS)
    gm("rest short --after 5")
    shifted = story()
    take(gm, "none", [ROWS[0], rest("", "long"), *ROWS[1:]])
    assert story() != shifted
    gm("undo --yes\nverify")
    assert story() == shifted


@pytest.mark.parametrize("clock", ["days", "none"])
@pytest.mark.parametrize(
    ("shift", "edited"), [("undo 6", []), ("amend 6 rest short --for 3h", [rest("", length="3h")])]
)
def test_a_correction_that_is_made_in_the_file_too_counts_once(gm, clock, shift, edited):
    before, after = [hit("", 1), hit("", 2)], [hit("", 3), hit("", 4), hit("", 5)]
    take(gm, clock, [*before, rest(""), *after])
    gm(shift)
    expected = story()
    take(gm, clock, [*before, *edited, *after])
    assert story() == expected


def test_a_pushed_rest_pushes_later_rows_and_all_return_to_their_stated_times(gm):
    rows = [hit("08:00", 1), hit("08:10", 2), hit("09:30", 3), hit("12:00", 4)]
    take(gm, "clock", rows)
    gm("rest short --after 4")
    take(gm, "clock", [*rows[:2], rest("08:20"), *rows[2:]])
    assert story() == "08:00 1, 08:00 rest, 09:00 2, 09:00 rest, 10:00 3, 12:00 4"
    gm("undo 8")
    assert story() == "08:00 1, 08:10 2, 08:20 rest, 09:30 3, 12:00 4"


@pytest.mark.parametrize(("when", "expected"), [("08:15", "09:00 2, 09:00 4, 09:00 3"), ("09:10", "09:00 3, 09:10 4")])
def test_a_row_with_a_new_time_goes_among_its_pushed_neighbours(gm, when, expected):
    rows = [hit("08:00", 1), hit("08:10", 2), hit("08:20", 3), hit("11:00", 4), hit("12:00", 5)]
    take(gm, "clock", rows)
    gm("rest short --after 4")
    take(gm, "clock", [*rows[:3], hit(when, 4), rows[4]])
    assert story().endswith(f"{expected}, 12:00 5")


@pytest.mark.parametrize("clock", HEADERS)
@pytest.mark.parametrize("then", ["", "damage Osk 9\nwait 1h\ndamage Osk 8", "rest short --after 4"])
def test_an_import_that_was_undone_whole_comes_back_as_it_was(gm, clock, then):
    take(gm, clock, ROWS)
    gm(then)
    expected = story()
    gm("undo 4 5 6 7 8 9 --yes")
    take(gm, clock, ROWS)
    gm("verify")
    count = entries(gm)
    take(gm, clock, ROWS, "")
    assert (story(), entries(gm)) == (expected, count)


@pytest.mark.parametrize("version", [1, 2])
def test_rows_of_earlier_formats_are_known_after_a_shift(gm, version):
    folder = Path(__file__).parents[3] / "fixtures" / f"format-{version}"
    shutil.copy(folder / "everything.campaign", "T.campaign")
    shutil.copy(folder / "log.csv", "log.csv")
    for shift in "", "downtime 30d --after 3 --yes":
        gm(shift)
        count = entries(gm)
        assert "0 new rows" in gm("import log.csv").out and entries(gm) == count
