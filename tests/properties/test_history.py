"""History's numbers are the ledger's, and a draft ends as recording its commands does."""

import shutil

import pytest

from cli.lines import parse_line
from projections.api import Campaign, Draft
from projections.queries.statement import StatementRange

pytestmark = pytest.mark.slow


def numbers(each):
    return each.hp, each.max_hp, each.temp_hp, each.exhaustion, each.life


def test_every_entry_has_one_row_and_its_numbers_are_those_of_the_status(gm, history):
    today = Campaign("Test.campaign").seen()
    found = today.statement(StatementRange(opened=tuple(range(1, today.entries()))))
    rows = [row for session in found.sessions for row in session.rows]
    if all(session.parts for session in found.sessions):
        assert sorted(row.entry for row in rows) == sorted(row.entry for row in today.log().rows)
    for row in rows:
        then = today.seen(today.position(f"#{row.entry}")).status(in_step=True).characters.values()
        named = {each.key: numbers(each) for each in then if each.key in row.event.who}
        if not any(other.event.at < row.event.end < other.event.end for other in rows):
            assert {key: numbers(row.balances[key]) for key in named} == named, row.entry
    status = today.status().characters.values()
    assert {key: numbers(each) for key, each in found.today.items()} == {each.key: numbers(each) for each in status}


def test_a_draft_shows_what_recording_gives_and_one_undo_takes_it_back(gm, lines):
    commands = []
    for index, (line, record) in enumerate(lines(36)):
        if index < 28:
            record()
            shutil.copy("Test.campaign", "copy")
            continue
        # A bare undo means another entry inside one step than after it.
        command = line.replace(" --yes", "")
        if command not in ("undo", "redo") and gm.attempt(f"-c copy {command} --yes").status == 0:
            commands.append(command)
    campaign = Campaign("Test.campaign")
    before = gm.json("status")["characters"]
    draft = Draft(campaign.seen().entries(), tuple((parse_line(line),) for line in commands))
    shown, tried = campaign.try_draft(draft, lambda reading, tried: (reading.statement(), tried))
    assert tried.left_out == []
    campaign.record_draft(tried)
    assert campaign.seen().statement() == shown
    assert gm.json("status")["characters"] == gm.json("-c copy status")["characters"], commands
    gm("undo --yes")
    assert gm.json("status")["characters"] == before, commands
