"""`compare --if` and `adopt`."""

import json
from pathlib import Path

import pytest

from cli.commands.compare import try_accounts
from cli.context import Context
from cli.parsing.read_commands import Compare
from ledger.errors import BadInput
from projections.campaign import Campaign


@pytest.fixture
def fight(gm):
    gm("""new Test --rules 5e-2014
        join Oda --hd 5d8 --con 14 --hp 38
        join Bran --hd 5d10 --con 16 --hp 49
        damage Oda 23 --source troll
        damage Oda 10 --source troll
        claim Oda hp=28
        rest long""")
    return gm


def hp(versions, when="characters"):
    return [version[when]["Oda"]["hp"] for version in versions]


def test_each_account_stands_beside_the_record_and_nothing_is_written(fight):
    before = Campaign("Test.campaign").head_hash()
    asked = "compare --if 'undo 4' --if 'amend 4 damage Oda 30; heal Oda 1 --after 4'"
    versions = fight.json(asked)["versions"]
    assert [v["commands"] for v in versions] == [[], ["undo 4"], ["amend 4 damage Oda 30", "heal Oda 1 --after 4"]]
    assert (hp(versions), hp(versions, "at_the_moment")) == ([38, 38, 1], [15, 38, 9])
    assert [v["claims"][0]["holds"] for v in versions] == [False, True, False]
    assert hp(fight.json(f"{asked} --at 'day 1 08:00'")["versions"]) == [5, 28, 0]
    text = fight(asked).out
    for part in ("15/38", "until #7 (long rest", "now drops at #5", 'restledger adopt "undo 4"'):
        assert part in text
    assert Campaign("Test.campaign").head_hash() == before


@pytest.mark.parametrize(
    "account",
    [
        "undo 7",
        "undo 7; undo 5; redo 5",
        "undo 7; heal Oda 3d6; damage Bran 2d6 fire 2d8 cold; temp Oda 4d20",
        "amend 7 rest short; spend Oda roll roll; amend 4 damage Oda 3d8 --source 'a troll; his \"mate\"'",
        "undo 7; amend 5 damage Oda 20; deathsave Oda roll",
        "amend 5 damage Oda 90",
    ],
)
def test_adopting_gives_what_was_shown_and_one_undo_takes_it_back(fight, account):
    before = fight.json("status")["characters"]
    result = fight.attempt(["compare", "--if", account, "--json"])
    shown = json.loads(result.out)["versions"][1]
    fight(shown["adopt"])
    assert fight.json("status")["characters"] == shown["characters"] != before
    fight("undo")
    assert fight.json("status")["characters"] == before


@pytest.mark.parametrize(
    ("asked", "status", "reason"),
    [
        ("--if 'undo 4' --if 'undo 5; heal Nobody 3'", 2, "Version 2"),
        ("--if 'undo 4; undo 4'", 1, "undo 4: Entry 4 is undone"),
        ("--if 'revive Oda'", 1, "not dead"),
        ("--if ';'", 2, "empty"),
        ("--if status", 2, "records nothing"),
        ("--if 'amend 4 rules use house.toml'", 2, "a command of their own"),
        ("e5e --if 'undo 4'", 2, "a command of their own"),
        ("--if 'undo 4' --known-at 5", 2, "--known-at"),
        ("--if undo " * 7, 2, "from 1 to 6 versions"),
    ],
)
def test_an_account_that_cannot_be_recorded_says_why(fight, asked, status, reason):
    assert reason in fight(f"compare {asked}", status).err


def test_an_account_that_changes_nothing_says_so(fight):
    assert "the same numbers as the record" in fight("compare --if 'amend 4 damage Oda 23 --source troll'").out


def test_the_players_cannot_try_one_and_an_adopted_secret_stays_secret(fight):
    campaign = Campaign("Test.campaign")
    with pytest.raises(BadInput, match="Only the GM"):
        try_accounts(Compare(accounts=("undo 4",)), campaign.seen(players=True), Context(campaign))
    fight("adopt 'damage Oda 1 --source vampire --secret --before 7; heal Bran 1'\nexport seen.jsonl --players")
    assert "vampire" not in Path("seen.jsonl").read_text(encoding="utf-8")
