"""The story with running balances."""

import pytest

from projections.campaign import Campaign
from projections.queries import statement
from projections.queries.statement import StatementRange

START = "new Test --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49\n"


@pytest.fixture
def told(gm):
    """The statement of a story, without the entries that set the campaign up."""

    def read(lines, players=False, **wanted):
        gm(START + lines.replace("; ", "\n"))
        return Campaign("Test.campaign").seen(players=players).statement(StatementRange(**wanted))

    return read


def parts(found):
    return [
        (part.episode and part.episode.kind, [row.entry for row in part.rows])
        for part in found.sessions[-1].parts
        if part.rows[0].entry > 3
    ]


def hp(found):
    rows = found.sessions[-1].rows
    return {row.entry: tuple(each.hp for each in row.balances.values()) for row in rows if row.entry > 3}


def test_fights_scenes_and_rests_hold_their_entries(told):
    found = told(
        "damage Bran 30; heal Bran 2; damage Mira 1; heal Mira 1; rest short; spend Bran 7; scene Ogre; damage Bran 5"
    )
    assert parts(found) == [("fight", [4, 5, 6]), (None, [7]), ("rest", [8, 9]), ("scene", [10, 11])]
    assert list(hp(found).values()) == [(38, 19), (38, 21), (37, 21), (38, 21), (38, 21), (38, 31), (38, 31), (38, 26)]


@pytest.mark.parametrize(
    ("night", "order"),
    [("camp; wait 2h; damage Mira 5; wake", [5, 6, 7, 8]), ("rest long; damage Mira 5 --at 10:00", [6, 5])],
)
def test_a_rest_comes_after_what_disturbed_it(told, night, order):
    balances = hp(told(f"damage party 10; {night}"))
    assert list(balances)[1:] == order and list(balances.values())[-2:] == [(23, 39), (38, 49)]


def test_rests_side_by_side_each_show_their_own_gain(told):
    assert list(hp(told("damage party 10; rest long Mira; rest long Bran --meanwhile")).values())[1:] == [
        (38, 39),
        (38, 49),
    ]


def test_a_group_that_lags_is_filed_under_its_scene_and_no_number_runs_backwards(told):
    found = told("split scouts Mira; wait others 3h; damage Bran 4; scene Ambush; damage Mira 10")
    assert parts(found)[-1] == ("scene", [7, 8])
    assert [hp(found)[entry] for entry in (6, 7, 8)] == [(38, 45), (38, 45), (28, 45)]


def test_an_undone_entry_has_a_row_only_if_asked_for(told):
    found = told("damage Mira 1; damage Mira 2; damage Mira 4; undo 5", undone=True)
    assert parts(found) == [("fight", [4, 5, 6])] and [each[0] for each in hp(found).values()] == [37, 37, 33]
    assert list(hp(Campaign("Test.campaign").seen().statement())) == [4, 6]


def test_hits_undone_at_the_ends_of_a_fight_stay_in_it(told):
    found = told("damage Mira 1; damage Mira 2; damage Mira 4; undo 4 6", undone=True)
    assert parts(found) == [("fight", [4, 5, 6])] and found.sessions[0].parts[-1].entries == [5]


def test_an_undone_rest_keeps_its_dice_beside_it_and_stays_out_of_the_scene_before(told):
    found = told(
        "scene A; damage Bran 9; rest short; spend Bran 2; scene B; damage Bran 1; wait 2h; undo 6", undone=True
    )
    assert parts(found) == [("scene", [4, 5]), (None, [6]), (None, [7]), ("scene", [8, 9]), (None, [10])]


def test_earlier_sessions_are_folded_to_their_last_numbers(told):
    found = told("; ".join(f"session S{n}; damage Mira 1" for n in range(9)), opened=(5,))
    listed = [
        (each.session.number, each.unlisted, each.closing["Mira"].hp, bool(each.parts)) for each in found.sessions
    ]
    assert listed == [(1, 0, 37, True), (5, 3, 33, False), *((n, 0, 38 - n, n == 9) for n in range(6, 10))]


def test_a_long_session_is_cut_and_a_fight_at_the_cut_is_not_offered_whole(told, monkeypatch):
    monkeypatch.setattr(statement, "ROWS_ON_EACH_SIDE", 3)
    found = told("; ".join(["damage Mira 1"] * 12), opened=(9,))
    assert parts(found) == [(None, [entry]) for entry in range(7, 13)]
    assert (found.sessions[0].earlier, found.sessions[0].later, hp(found)[7]) == (6, 13, (34, 49))


def test_problems_are_counted_apart_from_the_gaps_of_a_log(told):
    found = told("observed Mira hp=30; claim Mira hp=1")
    assert (found.problems, found.gaps, found.sessions[0].problems) == ([5], [4], 1)


def test_the_players_see_a_secret_scene_as_no_scene(told):
    found = told("scene Traitor --secret; damage Mira 3 --secret; damage Bran 2", players=True)
    assert parts(found) == [(None, [4]), (None, [5]), ("fight", [6])] and hp(found)[5] == (35, 49)
