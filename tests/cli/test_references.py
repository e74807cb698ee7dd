"""Sessions, scenes and fights, named in the table's own words."""

from datetime import UTC, datetime, timedelta

import pytest

from cli.parsing.completion import completions_for
from ledger.errors import BadInput
from projections import requests
from projections.campaign import Campaign
from projections.log import Filter
from projections.real_dates import date_typed, today
from projections.word_forms import is_among

PARTY = """
    new T --rules 5e-2014
    join Oda --hd 5d8 --con 14 --hp 60
    join Bran --hd 5d10 --con 14 --hp 60
"""
TWO_SESSIONS = """
    session "The ford"
    damage Oda 5 --source wolves
    wait 1h
    scene "The troll bridge"
    heal Oda 1
    damage Oda 12 --source troll
    damage Bran 4 --source troll
    heal Oda 2
    rest short
    session "The barrow"
    damage Oda 9 --source "a wight"
    heal Oda 3
    damage Oda 1 --source wolves
    note "They flee"
"""


@pytest.fixture
def played(gm):
    gm(PARTY + TWO_SESSIONS)
    return gm


def hp(gm, options=""):
    return gm.character("Oda", options)["hp"]


def logged(gm, options):
    return [row["entry"] for row in gm.json(f"log {options}")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--before bridge", 55),
        ("--after troll", 46),
        ("--at bridge", 46),
        ("--at '#9'", 44),
        ("--before 9", 56),
        ("--after 9", 44),
        ("--after 'the troll fight'", 44),
        ("--after 'wight wolves'", 39),
        ("--before wigh", 46),
        ("--after 'first wolf'", 55),
        ("--after 'wolves #5'", 55),
        ("--after 'session 2 wolves'", 39),
        ("--before last fight", 46),
        ("--after last session", 46),
        ("--до 'сессия 2'", 46),
        ("--после прошлой сессии", 46),
        ("--before 'session 1'", 60),
        ("--known-at bridge", 46),
    ],
)
def test_a_reference_names_a_moment(played, options, expected):
    assert hp(played, options) == expected


def test_a_reference_that_fits_several_lists_them(played):
    said = played("status --before wolves", 2).err
    assert "#5  Fight: wolves; Session 1" in said
    assert "#14-#16  Fight: a wight, wolves; Session 2" in said
    assert "log --scenes" in played("status --before 'troll wight'", 2).err
    played("status --at 9\nstatus --before bridge --after ford\nstatus --after 'session 3'", 2)


@pytest.mark.parametrize(
    ("typed", "written"),
    [("мост", "моста"), ("троллем", "тролль"), ("бандит", "бандиты"), ("замка", "замок"), ("wolf", "wolves")],
)
def test_a_word_is_found_with_any_ending(typed, written):
    assert is_among(typed, [written])
    assert is_among(written, [typed])
    assert not is_among(typed, ["монстр"])


def test_a_fight_ends_as_time_passes_and_a_scene_holds_its_fights(gm):
    gm(PARTY + "scene 'Засада у моста'\ndamage Oda 1 -s волки\nexert 5m\ndamage Oda 2 -s тролль\nheal Oda 1")
    assert logged(gm, "--during мост") == [4, 5, 6, 7, 8]
    assert logged(gm, "--during 'бой с троллем'") == [7]
    assert logged(gm, "--during 'волки тролль'") == [4, 5, 6, 7, 8]


def test_the_table_of_contents(played):
    listed = [(each["kind"], each["first"], each["last"], each["session"]) for each in played.json("log --scenes")]
    assert listed == [
        ("session", 4, 12, 1),
        ("fight", 5, 5, 1),
        ("scene", 7, 11, 1),
        ("rest", 12, 12, 1),
        ("session", 13, 17, 2),
        ("fight", 14, 16, 2),
    ]
    assert [each["first"] for each in played.json("log Bran --scenes --kind damage")] == [4, 7]
    assert [each["first"] for each in played.json("log --scenes --limit 1")] == [13, 14]
    assert "The troll bridge (troll)" in played("log --scenes").out


def test_corrections_take_a_reference(played):
    played("amend bridge damage Bran 14 --source troll")
    assert played.character("Bran")["hp"] == 46
    said = played("amend wight damage Oda 2", 2).err
    assert "#14  Oda: damage 9" in said
    assert "#16  Oda: damage 1" in said
    played("undo troll bridge --only Bran")
    assert (hp(played), played.character("Bran")["hp"]) == (39, 60)
    played("undo wight")
    assert hp(played) == 46
    assert logged(played, "--during wight --known-at 17") == [14, 15, 16]
    played("redo wight\nmove wight --before bridge")
    assert hp(played, "--before bridge") == 48
    assert played.json("diff --since bridge")["since"] == 11


def test_show_lists_the_entries_of_a_scene(played):
    assert "#10" in played("show troll bridge").out
    assert played.json("show first wolves")["entry"] == 5


def test_what_was_recorded_on_a_real_day(gm):
    gm(PARTY)
    then = (datetime.now(UTC) - timedelta(3)).astimezone()
    stamp = then.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    Campaign("T.campaign").run([requests.Session(title, recorded=stamp) for title in ("One", "Two")])
    assert logged(gm, f"--recorded {then:%Y-%m-%d}") == logged(gm, f"--recorded {then:%d.%m.%Y}") == [4, 5]
    assert logged(gm, f"--recorded last {then:%A}") == [4, 5]
    assert logged(gm, "--recorded вчера") == []
    assert logged(gm, "--during last session") == [5]
    assert date_typed("в прошлую среду") < today().isoformat()
    gm("log --recorded 2026-02-30\nlog --recorded someday", 2)


def test_secret_words_name_nothing_for_the_players(gm):
    gm(PARTY + "scene 'The traitor' --secret\ndamage Oda 1 -s rats\ndamage Oda 2 -s assassin --secret")
    gm("wait 1h\ndamage Oda 1 -s rats")
    players = Campaign("T.campaign").seen(players=True)
    for word in ("traitor", "assassin", "rats assassin"):
        assert Campaign("T.campaign").seen().episode(word).first in (4, 5)
        with pytest.raises(BadInput, match="Nothing is called"):
            players.log(Filter(during=word))
    with pytest.raises(BadInput) as several:
        players.before("rats")
    for shown in (repr(several.value.data), repr(players.scenes())):
        assert "rats" in shown
        assert "traitor" not in shown
        assert "assassin" not in shown


def test_tab_offers_titles_and_their_words(played):
    campaign = Campaign("T.campaign")

    def offered(words, partial):
        return [
            each.word for each in completions_for(words.split(), partial, campaign.status, lambda: campaign).candidates
        ]

    assert offered("status --before", "bri") == ["bridge"]
    assert offered("undo", "the t") == ["The troll bridge"]
    assert offered("log --recorded", "y") == ["yesterday"]


def test_hit_dice_spent_outside_a_rest_are_of_the_kind_spend(played):
    played("spend Oda 3 --no-rest")
    assert logged(played, "--kind spend") == [18]


def test_words_that_are_no_time_and_no_scene_are_refused_as_both(played):
    for line in ("status --at dragon", "damage Oda 1 --at dragon"):
        assert "is not a time, and no scene" in played(line, 2).err


def test_an_entry_is_placed_around_a_range(played):
    played("heal Bran 1 --before 9..11\nheal Bran 2 --after 9..11")
    assert logged(played, "--all")[8:13] == [18, 9, 10, 11, 19]


@pytest.mark.parametrize(("words", "rest"), [("wolves", 5), ("trolls", 8), ("session 1", 8)])
def test_hit_dice_find_their_rest_by_the_fight_before_it(gm, words, rest):
    gm(PARTY + "damage Oda 20 -s wolves\nrest short\nwait 1h\ndamage Oda 9 -s trolls\nrest short\ndamage Oda 1 -s imps")
    gm(f'spend Oda 3 --rest "{words}"')
    assert gm.json("show 10")["event"]["rest"] == rest
    assert "took no rest after" in gm("spend Oda 3 --rest imps", 2).err
