"""Two copies merged either way give the same party."""

import re
import shutil

import pytest

from projections.campaign import Campaign
from tests.properties.comparison import Duel

pytestmark = pytest.mark.slow


def party(gm, copy):
    assert gm.json(f"-c {copy} verify")["disagreements"] == []
    status = gm.json(f"-c {copy} status")
    assert status == gm.json(f"-c {copy} replay")
    order = [re.sub(r"#\d+", "#", row["text"]) for row in gm.json(f"-c {copy} log --limit 999")]
    return status["now"], status["characters"], status["supplies"], status["problems"], order


def test_either_way_and_again(gm, author):
    """Where they conflict, both merges keep the desk's word."""
    author.correcting, author.backdating = 0.25, 0.3
    first, *joins = author.opening()
    match = Duel(gm, first)
    for line in joins:
        match.play(line)
    for _ in range(6):
        match.play(author.line(match.ledger))
    author.keeps_times = False
    for copy in ("desk", "laptop"):
        shutil.copy("Test.campaign", copy)
        for _ in range(10):
            gm.attempt(f"-c {copy} {author.line(match.ledger)} --by {copy}")
        shutil.copy(copy, f"{copy}-then")

    before = party(gm, "desk")
    gm("-c desk import laptop-then --keep ours --yes\n-c laptop import desk-then --keep theirs --yes")
    merged = party(gm, "desk")
    assert party(gm, "laptop") == merged

    head = Campaign("desk").head_hash()
    gm("-c desk import laptop-then\n-c laptop-then import desk --yes\n-c desk import laptop-then")
    assert (Campaign("desk").head_hash(), party(gm, "laptop-then")) == (head, merged)
    gm("-c desk undo --yes")
    assert party(gm, "desk") == before
