"""Rests and days by name, their starts and ends, and times that count from now."""

from pathlib import Path

import pytest

from cli.parsing.completion import completions_for
from ledger.errors import BadInput
from projections.campaign import Campaign
from projections.command_syntax.unquoted_phrases import phrase_length
from projections.log import Filter
from projections.snapshots import transactions
from projections.snapshots.history import History
from tests.served import served

PARTY = """
    new T --rules 5e-2014
    join Oda --hd 5d8 --con 10 --hp 60
    join Bran --hd 5d10 --con 10 --hp 60
"""
THREE_DAYS = """
    session One                                 # 4
    damage party 20 --source "night hag"        # 5
    rest short                                  # 6
    spend Oda 5                                 # 7
    wait 22:00                                  # 8
    rest long Oda                               # 9
    rest long Bran                              # 10
    session Two                                 # 11
    damage Oda 30 --source ogre                 # 12
    rest short                                  # 13
    wait 22:00                                  # 14
    camp                                        # 15
    wait 2h                                     # 16
    damage Bran 4 --source bats                 # 17
    wake                                        # 18
    damage Oda 7 --source wolves                # 19
"""


@pytest.fixture
def played(gm):
    gm(PARTY + THREE_DAYS)
    return gm


def named(words, **seen):
    return Campaign("T.campaign").seen(**seen).episode(words)


def standing(gm):
    return [row["entry"] for row in gm.json("log")]


def test_a_rest_is_found_by_its_kind_its_turn_its_session_or_its_day(played):
    expected = {
        (15, 18): "last night; last rest; last long rest; second night; session 2 long rest; day 2 night; the camp"
        "; yesterday night; last night of session 2; night #15; прошлая ночь; прошлой ночью; последнего отдыха"
        "; вчерашняя ночь; ночь второго дня; второй долгий отдых; 2-я ночь",
        (
            9,
            10,
        ): "first night; day 1 night; the night before last; позапрошлой ночи; долгий отдых сессии 1"
        "; two nights ago; 2 ночи назад",
        (13,): "second short rest; last short rest; 2nd short rest; day 2 short rest; второй короткий отдых"
        "; третьего отдыха",
        (6,): "first rest; session 1 short rest; первого короткого отдыха",
    }
    wanted = {words: list(entries) for entries, names in expected.items() for words in names.split("; ")}
    assert {words: named(words).entries for words in wanted} == wanted


def test_undoing_last_night_takes_its_camp_and_leaves_the_hit_in_it(played):
    before = standing(played)
    played("undo last night")
    assert set(before) - set(standing(played)) == {15, 18}
    played("redo last night")
    assert standing(played) == before


def test_hit_dice_go_with_their_rest_and_end_it(played):
    assert played.character("Oda", "--before first short rest")["hp"] == 40
    assert played.character("Oda", "--after first short rest")["hp"] == 45
    assert played.json("diff --since first short rest")["since"] == 7
    assert played.json("diff --since last night")["since"] == 18
    played("undo first short rest")
    assert not {6, 7} & set(standing(played))


def test_a_rest_is_amended_moved_and_spent_at_by_name(gm):
    gm(PARTY + "damage Oda 30\nrest long\nscene ogre\ndamage Oda 5")
    gm('amend "the long rest" rest short\nspend Oda 4 --rest the short rest')
    assert gm.character("Oda")["hp"] == 29
    gm("move last short rest --after ogre")
    assert standing(gm)[-4:] == [6, 7, 5, 9]


def test_a_name_that_fits_several_rests_shows_them(played):
    played("sheet Oda --name Odette")
    said = played('undo "the long rest"', 2).err
    assert "#9-#10  Long rest (Odette, Bran); day 1 22:00 - day 2 06:00, Session 1" in said
    assert "#15-#18  Long rest (Odette, Bran); day 2 22:00 - day 3 06:00, Session 2" in said


def test_a_title_wins_over_a_rest_but_a_foe_does_not(gm):
    gm(PARTY + "scene 'Night market'\ndamage Oda 1 --source 'night hag'")
    assert '"last night" or' in gm("undo last night", 2).err
    gm("rest long")
    assert (named("last night").kind, named("night").kind) == ("rest", "scene")
    gm("scene 'The last night of the siege'\nscene 'End of the road'\nscene 'Day 1'")
    assert [named(words).first for words in ("last night", "end of the road", "day 1")] == [7, 8, 9]


def test_a_session_wins_only_with_its_whole_title(gm):
    gm(PARTY + "session 'Last night in Waterdeep'\nrest long\nsession 'The long night'\nsession 'End of all hope'")
    assert [named(words).first for words in ("last night", "long night", "end of hope")] == [5, 6, 7]


def test_a_plain_number_after_rest_is_not_taken_for_its_turn(played):
    assert "Nothing is called" in played("undo rest 2", 2).err


def test_an_open_camp_is_tonight_and_last_night_is_the_one_before(played):
    played("status --before tonight", 0)
    played("wait 22:00")
    played("status --before tonight", 2)
    played("camp\ndamage Oda 1")
    assert [named(words).entries for words in ("tonight", "этой ночью", "last night")] == [[21], [21], [15, 18]]
    assert [row["entry"] for row in played.json("log --during tonight")] == [21, 22]
    assert "Camp: long rest" in played("log --scenes").out


def test_any_rest_of_eight_hours_is_a_night_and_downtime_is_none(gm):
    gm(PARTY + "rest short --for 9h\ndowntime 3d")
    assert [named(words).entries for words in ("last night", "last rest", "downtime", "простоя")] == [
        [4],
        [4],
        [5],
        [5],
    ]


def test_a_house_rules_kind_is_named_by_its_name_or_alias(gm):
    Path("own.toml").write_text(
        'name = "own"\nextends = "5e-2014"\n[rests.nap]\nminutes = 20\naliases = ["дремота"]\n', encoding="utf-8"
    )
    gm(PARTY.replace("5e-2014", "own.toml") + "rest nap\nrest short\nrules use 5e-2014")
    assert [named(words).entries for words in ("last nap", "nap rest", "последней дремоты")] == [[4]] * 3
    assert gm.json("status --after last nap rest")["now"] == "day 1 08:20"


@pytest.mark.parametrize(
    ("options", "now"),
    [
        ("--at yesterday 19:00", "day 2 19:00"),
        ("--в позавчера в 19:00", "day 1 19:00"),
        ("--at 'day 2' 19:00", "day 2 19:00"),
        ("--at 1 day ago", "day 2 06:00"),
        ("--at two hours ago", "day 3 04:00"),
        ("--в 2 дня назад 12:00", "day 1 12:00"),
        ("--at start of last night", "day 2 22:00"),
        ("--в конце прошлой ночи", "day 3 06:00"),
        ("--at start of day 2", "day 2 00:00"),
        ("--at start of day 1", "day 1 08:00"),
        ("--в конец дня 2", "day 2 23:59"),
        ("--at today", "day 3 06:00"),
        ("--before day 2", "day 2 06:00"),
        ("--at end of session 1", "day 2 06:00"),
    ],
)
def test_a_time_needs_no_quotes(played, options, now):
    assert played.json(f"status {options}")["now"] == now


def test_the_start_is_before_the_first_entry_and_the_end_after_the_last(played):
    assert [played.character("Oda", f"--at {edge} of ogre")["hp"] for edge in ("start", "end")] == [60, 30]
    assert [row["entry"] for row in played.json("log --from start of ogre --to start of last night")] == [12, 13, 14]
    references = ("start of last night", "end of first rest", "ogre", "start of day 1", "start of day 2")
    anchors = transactions.read(
        Campaign("T.campaign").store, lambda model: list(map(History(model).anchor, references))
    )
    assert anchors == [(15, True), (7, False), (12, False), (4, True), None]
    assert "is only a time" in played("undo start of ogre", 2).err


def test_a_day_holds_what_begins_on_it(played):
    for options in ("--during day 2", "--during вчера", "--from day 2 --to day 2", "--during 1 day ago"):
        assert [row["entry"] for row in played.json(f"log {options}")] == [11, 12, 13, 14, 15, 18, 16]
    assert "ogre" in played("recap yesterday").out
    assert "wolves" not in played("recap yesterday").out
    assert "bats" in played("recap last night").out
    played("undo day 1")
    assert standing(played)[:4] == [1, 2, 3, 11]


def test_a_day_without_entries_is_a_time_but_nothing_to_undo(gm):
    gm(PARTY + "downtime 5d")
    assert gm.json("status --at day 3")["now"] == "day 3 23:59"
    assert gm.json("log --during day 3") == []
    assert "Nothing is recorded on day 3" in gm("undo day 3", 2).err
    gm("status --at day 9\nstatus --at day 0\nstatus --at 9 days ago\nlog --during day 99999999999999", 2)


def test_a_script_counts_from_its_own_now(gm):
    Path("s.txt").write_text(PARTY + "downtime 2d\nnote a\nrest short\nundo today\nnote b --at yesterday 19:00")
    gm("run s.txt")
    assert [(row["entry"], row["at"]) for row in gm.json("log")][3:] == [(4, "day 1 08:00"), (8, "day 2 19:00")]


def test_the_table_of_contents_lists_rests(played):
    rests = [(each["first"], each["last"], each["rests"]) for each in played.json("log --scenes") if each["rests"]]
    assert rests == [(6, 7, ["short"]), (9, 10, ["long"]), (13, 13, ["short"]), (15, 18, ["long"])]


def test_a_secret_rest_has_no_name_for_the_players(gm):
    gm(
        PARTY
        + "rest short\nrest short\nsheet Oda --name Traitor --secret\nrest long --secret\nscene 'Last rest' --secret"
    )
    players = Campaign("T.campaign").seen(players=True)
    assert (named("last night").entries, named("last rest", players=True).entries) == ([7], [5])
    assert [each.first for each in players.scenes() if each.kind == "rest"] == [4, 5]
    with pytest.raises(BadInput, match="Nothing is called"):
        players.log(Filter(during="last night"))
    with pytest.raises(BadInput, match="more than one") as several:
        players.before("short rest")
    assert "Traitor" not in repr(several.value.data)


@pytest.mark.parametrize(
    ("line", "length"),
    [
        ("last night Bran 5", 2),
        ("last rest short", 2),
        ("last fight rest short", 2),
        ("the long rest rest short", 3),
        ("session 3 long", 2),
        ("day 2 5", 2),
        ("ogre rest", 1),
        ("начало Бран 5", 1),
    ],
)
def test_an_unquoted_name_leaves_the_words_after_it(line, length):
    assert phrase_length(line.split(), "entry") == length


def test_the_page_lists_rests_and_suggests_them(played):
    with served("T.campaign") as site:
        form, night = site.gm.get("panel/form/heal").text, site.gm.get("history?find=rest+%2315").text
    assert 'data-show="15"' in night
    assert "Long rest (Oda, Bran), day 2 22:00" in form


def test_tab_offers_rests_and_days(played):
    campaign = Campaign("T.campaign")

    def offered(partial):
        return [each.word for each in completions_for(["undo"], partial, campaign.status, lambda: campaign).candidates]

    assert offered("last n") == ["last night"]
    assert offered("end of last s") == ["end of last session", "end of last short rest"]
    assert offered("прошлая н") == ["прошлая ночь"]
