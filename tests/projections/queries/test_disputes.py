"""reconcile, compare and verify."""

import json
import sqlite3
from contextlib import closing

import pytest

from ledger.entry import canonical_json, parse_entry
from projections.engine.rules.loading import BUNDLED
from projections.queries.reconcile import search
from tests.benchmarks.campaigns import build
from tests.benchmarks.planted import KINDS, facts_of
from tests.benchmarks.reconcile import planted_case, score_of, share


@pytest.mark.parametrize(
    ("script", "hp", "command"),
    [
        ("damage Mira 9; damage Mira 9", 29, "undo 5"),
        ("damage Mira 9", 38, "amend 4 damage Bran 9"),
        ("damage party 14", 31, "amend 4 damage Mira,Bran 14 --half Mira"),
        ("damage Mira 21", 26, "amend 4 damage Mira 12"),
        ("heal Mira 7; damage Mira 10", 35, "move"),
        ("damage Mira 17; rest short; spend Mira 5; wait 1h; damage Mira 1", 20, "undo 5"),
    ],
)
def test_each_kind_of_mistake_is_found_and_its_command_makes_the_claim_hold(gm, play, script, hp, command):
    play("zhmykh", f"{script}; claim Mira hp={hp}")
    commands = [row["command"] for row in gm.json(f"reconcile {gm.json('status')['entries']}")]
    gm(next(each for each in commands[:3] if each.startswith(command)))
    assert gm.character("Mira")["hp"] == hp and gm.json("audit")["problems"] == []


def test_two_mistakes_at_once(gm, play):
    play("zhmykh", "damage Mira 7; damage Mira 7; wait 1h; damage Mira 4; damage Mira 4; claim Mira hp=27")
    assert "undo 5 8" in [row["command"] for row in gm.json("reconcile 9")]


def test_only_entries_since_the_last_claim_that_held_are_suspects(gm, play):
    play("zhmykh", "damage Mira 9; claim Mira hp=29; wait 1h; claim Mira hp=38")
    firsts = [row["commands"][0] for row in gm.json("reconcile 7")]
    assert firsts == ["heal Mira 9 --before 7", "rest short --before 7", "rest long --before 7"]


def test_a_search_that_is_cut_short_says_so(play, monkeypatch):
    monkeypatch.setattr(search, "MOST_WORK", 20)
    play("zhmykh", "damage Mira 3; heal Mira 1; " * 12 + "claim Mira hp=37; reconcile 28; > cut short")


def test_only_a_claim_is_reconciled(play):
    play("zhmykh", "claim Mira hp=38; reconcile 4; > agrees; !2 reconcile 2; !2 reconcile 9")


@pytest.mark.slow
def test_most_planted_mistakes_are_listed_and_every_suggestion_works(tmp_path):
    games = [facts_of(build(tmp_path / f"{rules}.campaign", rules, 120)) for rules in BUNDLED]
    scores = [score_of(planted_case(games, tmp_path, seed)) for seed in range(4 * len(KINDS))]
    assert share(scores) >= 0.75 and not any(score.false for score in scores)


def test_compare_names_the_entry_at_which_two_rule_sets_part(gm, play):
    play("zhmykh", "damage Mira 20; rest breather; rest long; damage Mira 1; compare 5e-2014; > #5")
    assert "37" in gm("compare 5e-2014").out and gm.character("Mira")["hp"] == 17


def test_a_kind_that_the_other_set_lacks_is_its_longest_that_fits(gm, play):
    play("e5e", "damage Mira 20; rest medium; compare 5e-2014; > 38; compare --option table; > 25; !2 compare")


def rewrite(number, change, *, rehash=False):
    with closing(sqlite3.connect("Test.campaign")) as file, file:
        previous = ""
        for version, state in file.execute("SELECT originator_version, state FROM stored_events").fetchall():
            entry = parse_entry(state)
            if version == number:
                change(entry)
            previous = entry.hash = entry.hash_after(previous) if rehash else entry.hash
            file.execute(
                "UPDATE stored_events SET state = ? WHERE originator_version = ?", (canonical_json(entry), version)
            )


@pytest.mark.parametrize("rehash", [False, True])
@pytest.mark.parametrize("number", [4, 5, 6])
def test_verify_names_the_first_altered_entry(gm, play, number, rehash):
    play("zhmykh", "damage Mira 9; damage Bran 3; heal Mira 2")
    rewrite(number, lambda entry: entry.event.update(amount=1), rehash=rehash)
    assert gm.json("verify", 1)["fault"]["entry"] == number


@pytest.mark.parametrize("number", [1, 4, 5])
def test_verify_finds_a_gap_in_the_numbers(gm, play, number):
    play("zhmykh", "damage Mira 9; damage Bran 3")
    with closing(sqlite3.connect("Test.campaign")) as file, file:
        file.execute("DELETE FROM stored_events WHERE originator_version = ?", (number,))
    assert f"Entry {number} is missing" in gm("verify", 1).out


def test_verify_finds_stored_state_that_a_replay_does_not_give(gm, play):
    play("zhmykh", "claim Mira hp=1")
    with closing(sqlite3.connect("Test.campaign")) as file, file:
        file.execute("DELETE FROM findings")
    assert gm.json("verify", 1)["disagreements"] == ["findings"]
    audit = json.loads(gm.attempt("audit --json").out)
    assert len(audit["problems"]) == 1 and gm.json("verify")["ok"]


def test_an_earlier_head_hash_can_still_be_checked(gm, play):
    play("zhmykh", "damage Mira 9")
    head = gm.json("verify")["head"]
    gm("undo")
    assert gm.json("verify --known-at 4")["head"] == head != gm.json("verify")["head"]
