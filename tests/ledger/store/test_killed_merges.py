"""A merge that is killed is whole or absent, and making it again doubles nothing."""

import random
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from cli.formats.importing import brought_in, import_into
from projections import requests
from projections.campaign import Campaign
from projections.log import Filter
from tests.ledger.store.writers import FORKS, PROCESSES

pytestmark = pytest.mark.slow

KILLS = 40 if FORKS else 10


def merge_until_killed(place, life, acknowledge):
    """Each merge brings three notes, so that half of one would show."""
    acknowledge.send(None)
    campaign, laptop = Campaign(place), Campaign("laptop")
    for merge in count():
        import_into(campaign, brought_in(b"".join(laptop.seen().archive(Filter())), Path("laptop.jsonl")))
        if merge:
            acknowledge.send(f"{life}.{merge - 1}")
        laptop.run([requests.Note(f"{life}.{merge}")] * 3)


def notes_in(place):
    with Campaign(place).store.opened(write=False) as entries:
        return [entry.event["text"] for entry in entries.between(4, 10**9) if entry.event["text"] != "here"]


def test_nothing_acknowledged_is_lost_or_doubled(gm, place):
    gm("backup laptop\nnote here")
    chance, acknowledged = random.Random(1), set()
    for life in range(KILLS):
        heard, acknowledge = PROCESSES.Pipe(duplex=False)
        writer = PROCESSES.Process(target=merge_until_killed, args=(place, life, acknowledge))
        writer.start()
        acknowledge.close()
        try:
            heard.recv()
            if life % 2:
                acknowledged.add(heard.recv())
            time.sleep(chance.uniform(0, 0.05))
        finally:
            writer.kill()
            writer.join()
        assert writer.exitcode < 0, "It ended by itself."
        with heard, suppress(EOFError):
            while True:
                acknowledged.add(heard.recv())
        notes = notes_in(place)
        assert acknowledged <= set(notes) and len(notes) == 3 * len(set(notes))
    gm("import laptop")
    assert gm.json("verify")["ok"] and notes_in(place) == notes_in("laptop")
