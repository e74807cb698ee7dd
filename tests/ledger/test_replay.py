"""A replay reads entries a page at a time, and must give the timeline's order wherever the pages break."""

from random import Random

import pytest

from ledger.replay import replayed_facts
from ledger.store import entries
from ledger.timeline import Timeline
from projections.campaign import Campaign
from projections.snapshots import transactions


@pytest.mark.parametrize("seed", range(5))
def test_entries_recorded_out_of_turn_are_replayed_in_game_order(gm, monkeypatch, seed):
    rng = Random(seed)
    gm("new T --rules 5e-2014\njoin Oda --hd 5d8 --con 14 --hp 900")
    for last in range(2, 62):
        earlier = rng.randint(2, last)
        lines = ["damage Oda 1", "wait 1h", f"heal Oda 1 --after {earlier}", f'note x --at "day {earlier} 9:00"']
        lines += [f"undo {max(earlier, 3)}", f"move {earlier} --later 2h"]
        if gm.attempt(rng.choice(lines)).status:
            gm("damage Oda 2")

    def both(model):
        return list(replayed_facts(model.entries, model.entries.head)), list(Timeline(model).facts())

    for page in (1, 7, 1000):
        monkeypatch.setattr(entries, "_PAGE", page)
        replayed, indexed = transactions.read(Campaign("T.campaign").store, both)
        assert replayed == indexed
        assert len(replayed) > 20
