"""What holds for any history."""

import json
import re
import shutil
from itertools import pairwise

import pytest

from cli.lines import parse_line
from ledger.clock import time_text
from projections.campaign import Campaign
from projections.imports.history_writer import add_as_history
from tests.benchmarks.campaigns import build

pytestmark = pytest.mark.slow

CAMPAIGN = Campaign("Test.campaign")


def state(gm, options="", campaign="Test.campaign"):
    return {key: value for key, value in gm.json(f"-c {campaign} status {options}").items() if key != "entries"}


def test_undoing_an_entry_equals_never_recording_it(gm, lines):
    for line, record in lines():
        before = gm.json("status")
        shutil.copy("Test.campaign", "copy")
        if gm.attempt(f"-c copy {line}").status == 0:
            after = state(gm, campaign="copy")
            gm(f"-c copy undo {before['entries'] + 1} --yes")
            assert state(gm, campaign="copy") == state(gm), line
            gm("-c copy redo --yes")
            assert state(gm, campaign="copy") == after, line
        record()


def test_so_does_undoing_one_long_ago(gm, author):
    author.correcting = author.backdating = 0
    opening = "\n".join(author.opening())
    # Each names its time and characters, so that it means the same with or without the others.
    script = [f"{author.pick(author.harm, author.span)()}" for _ in range(25)]
    script = [re.sub(r" --half \w+", "", line.replace(" party ", f" {author.one()} ")) for line in script]
    script = [(parse_line(line), 500 + 400 * index) for index, line in enumerate(script)]
    left_out = author.number(12)

    def record(path, lines):
        gm(f"-c {path} " + opening.replace("\n", f"\n-c {path} "))
        Campaign(path).batch(lambda transaction: [add_as_history(transaction, *line) for line in lines])

    record("with", script)
    gm(f"-c with undo {len(opening.splitlines()) + 1 + left_out} --yes")
    record("without", script[:left_out] + script[left_out + 1 :])
    assert state(gm, campaign="with") == state(gm, campaign="without")

    shuffled = author.random.sample(script, len(script))
    record("shuffled", shuffled)
    gm("-c with redo --yes")
    assert state(gm, campaign="shuffled") == state(gm, campaign="with"), "the order of recording mattered"


def test_many_rows_placed_in_the_past_leave_the_stored_state_right(gm, author):
    now = build("Test.campaign", author.rules, 200, author.number(999)).status().now
    choices = [
        "heal Mira 3",
        "damage Bran 2",
        "meal",
        "rest short",
        "spend Mira 1",
        "save Bran 1",
        "afflict Ilya wound",
    ]
    rows = [(author.number(now + 600, 481), author.pick(*choices)) for _ in range(author.pick(3, 40))]
    rows = sorted(rows[::2]) + sorted(rows[1::2])
    CAMPAIGN.batch(lambda transaction: [add_as_history(transaction, parse_line(line), minute) for minute, line in rows])
    assert gm.json("verify")["disagreements"] == []


def test_checkpoints_equal_a_plain_replay_on_both_clocks(gm, history, author):
    today = CAMPAIGN.status()
    for _ in range(8):
        at, known = f"--at '{time_text(author.number(today.now, 480))}'", f"--known-at {author.number(today.entries)}"
        for clocks in ("", at, known, f"{at} {known}"):
            assert gm.json(f"status {clocks}") == gm.json(f"replay {clocks}"), clocks
    assert gm.json("verify")["disagreements"] == []


def test_the_ledger_as_it_stood_equals_a_copy_that_stopped_there(gm, author):
    """Long enough for corrections far back to wash out."""
    build("Test.campaign", author.rules, 300, author.number(999))
    for _ in range(6):
        gm.attempt(f"undo {author.number(280, 8)} --yes")
        gm.attempt(f"heal Mira 3 --after {author.number(280, 8)}")
    known = author.number(305, 250)
    gm(f"export then.jsonl --known-at {known}\n-c then import then.jsonl")
    for at in ("", f"--at 'day {author.number(9, 2)} 12:00'"):
        for question in ("status", "audit", "why Mira hp --all", "why Bran hd --all", "log Mira --all", "stats"):
            then, today = (
                gm.attempt(f"{words} {at} --json")
                for words in (f"-c then {question}", f"{question} --known-at {known}")
            )
            assert then.out == today.out != "", question


def test_a_dry_run_equals_the_real_one(gm, lines):
    for line, record in lines():
        before = gm.json("status")
        dry = gm.attempt(f"{line} --dry-run")
        assert gm.json("status") == before
        shutil.copy("Test.campaign", "copy")
        real = gm.attempt(f"-c copy {line}")
        assert dry.status == real.status
        # The way to restore an undo is told only once there is one.
        told = re.sub(r"Entry #\d+ is itself an undo.*\n", "", real.text.replace(" -c copy", ""))
        assert dry.text.replace("Dry run: nothing was written.\n", "") == told
        record()


def test_export_then_import_changes_nothing(gm, history):
    gm("export all.jsonl\n-c copy import all.jsonl")
    for question in ("status", "log --all", "audit", "verify", "stats"):
        assert gm.attempt(f"-c copy {question} --json").out == gm.attempt(
            f"-c Test.campaign {question} --json"
        ).out.replace("Test.campaign", "copy")


def test_values_stay_in_bounds_and_what_was_known_never_changes(gm, lines):
    seen = {}
    for _line, record in lines():
        record()
        status = gm.json("status")
        seen[status["entries"]] = status, gm.json("log --all")
        for c in status["characters"].values():
            assert 0 <= c["hp"] <= c["max_hp"] and 0 <= c["hd"] <= c["level"] and 0 <= c["exhaustion"] <= 6
            assert min(c["temp_hp"], c["awake_minutes"], *c["hit_dice"].values()) >= 0
            assert (c["hp"] > 0) == (c["life"] == "up")
    for number, then in seen.items():
        assert (gm.json(f"status --known-at {number}"), gm.json(f"log --all --known-at {number}")) == then


def test_the_steps_of_why_join_up_and_end_at_the_status(gm, history, author):
    at = f"--at '{time_text(author.number(CAMPAIGN.status().now, 480))}'"
    for clocks in ("", at):
        for name, character in gm.json(f"status {clocks}")["characters"].items():
            for value in ("hp", "max_hp", "temp_hp", "hd", "exhaustion", "sleep"):
                whole, recent = (gm.json(f"why {name} {value} {clocks} {reach}") for reach in ("--all", ""))
                assert all(first["after"] == second["before"] for first, second in pairwise(whole)), (name, value)
                assert whole[-1]["after"] == character["awake_minutes" if value == "sleep" else value]
                assert recent and recent == whole[-len(recent) :]


def test_the_audits_command_mends_its_problem(gm, history):
    def problems(campaign):
        return json.loads(gm.attempt(f"-c {campaign} audit --json").out)["problems"]

    for problem in problems("Test.campaign"):
        shutil.copy("Test.campaign", "copy")
        gm(f"-c copy {problem['command']} --yes")
        subject = [problem[key] for key in ("entry", "who", "code")]
        assert subject not in [[each[key] for key in ("entry", "who", "code")] for each in problems("copy")]


def test_every_report_and_export_can_be_made_in_both_languages(gm, history, author):
    last = CAMPAIGN.status().entries
    questions = ["status", "log --all", "audit", "plan", "stats", "rules", "compare 5e-2024", "diff --since 4"]
    questions += [f"show {number}" for number in range(1, last + 1)] + [f"why {author.one()} rest"]
    questions += [f"export out.{extension} --all --overwrite" for extension in ("html", "md", "xlsx")]
    for question in questions:
        for language in ("en", "ru"):
            result = gm.attempt(question, language)
            assert result.out and not result.err, question
