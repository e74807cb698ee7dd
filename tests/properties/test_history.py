"""History's numbers are the ledger's, and a draft ends as recording its commands does."""

import random
import re
import secrets
import shutil
from itertools import islice

import pytest

from cli.lines import parse_line
from cli.web.history.story_cache import StoryCache
from cli.web.site_context import CONTEXT
from projections.api import Campaign, Draft
from projections.queries.statement import StatementRange
from tests.served import client_of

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


def story_table(client, query):
    answer = client.get(f"/history?{query}")
    assert answer.status_code == 200, answer.text
    return re.sub(r"[0-9a-f]{32}", "", answer.text.partition('<table id="story"')[2].partition("</main>")[0])


def test_a_careless_gm_sees_what_a_page_with_no_memory_shows(gm, lines):
    """Presses at random, while the game goes on, and the page's caches must never show."""
    campaign, coming = Campaign("Test.campaign"), lines(61)
    for _line, record in islice(coming, 36):
        record()
    client, rng = client_of(campaign), random.Random(campaign.seen().status().info.now)
    site, query = client.application.extensions[CONTEXT], ""
    for _ in range(25):
        last = campaign.seen().entries()
        one, other = rng.randint(4, last), rng.randint(4, last + 1)
        path, fields = rng.choice(
            [
                ("change", {"strike": one}),
                ("change", {"restore": one}),
                ("change", {"move": f"{one} {other}"}),
                ("change", {"command": "rest", "who": "party", "kind": "short", "after": other}),
                ("change", {"command": "damage", "who": "party", "amount": "1d4", "after": other}),
                (rng.choice(["back", "discard", "keep"]), {}),
            ]
        )
        answer = client.post(f"/history/{path}?draft={last}", data={"once": secrets.token_hex(8), **fields})
        assert answer.status_code < 500, answer.text
        if rng.random() < 0.3:
            next(coming)[1]()
        query = rng.choice([query, query, "", f"open={one}", f"show={one}&undone=1", "value=hd"])
        shown = story_table(client, query)
        remembered, site.stories = site.stories, StoryCache(site.opened.campaign)
        assert shown == story_table(client, f"{query}&afresh={secrets.token_hex(4)}"), (path, fields, query)
        site.stories = remembered
