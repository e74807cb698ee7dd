"""The page is killed while players write. Each sends again whatever had no answer, as their phone would."""

import random
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Semaphore
from urllib.parse import urljoin

import pytest

from cli.web.database import PageDatabase
from cli.web.recording.idempotency import IdempotentCampaign, leaving_receipt
from projections.campaign import Campaign
from projections.log import Filter
from projections.requests import Note
from tests.served import Visitor, served

pytestmark = pytest.mark.slow

PLAYERS, EACH, KILLS = 4, 12, 3


def test_nothing_acknowledged_is_lost_and_nothing_is_doubled(gm):
    names = [f"P{number}" for number in range(PLAYERS)]
    gm("\n".join(["new T --rules zhmykh", *(f"join {name} --hd 5d8 --con 14 --hp 900" for name in names)]))
    with served() as site:
        links = {name: site.gm.hand_out(name) for name in names}
    acknowledged, rng = {name: [] for name in names}, random.Random(1)

    def play(name, answered):
        for amount in range(len(acknowledged[name]) + 1, EACH + 1):
            try:
                answer = links[name].post("own", {"Idempotency-Key": str(amount)}, command="damage", amount=amount)
            except (OSError, HTTPException):
                return
            assert answer.status == 200
            acknowledged[name].append(amount)
            answered.release()

    for run in range(KILLS + 1):
        answered = Semaphore(0)
        with served() as site, ThreadPoolExecutor(PLAYERS) as pool:
            # Wine can keep a killed server's port taken.
            links = {name: Visitor(urljoin(site.gm.link, f"/{link.key}/")) for name, link in links.items()}
            playing = [pool.submit(play, name, answered) for name in names]
            if run < KILLS:
                assert all(answered.acquire(timeout=120) for _ in range(rng.randint(3, 9)))
                site.process.kill()
            for each in playing:
                each.result()
        hits = [item.event for item in Campaign("T.campaign").seen().selected(Filter(kinds=("damage",)))]
        for name, amounts in acknowledged.items():
            assert [hit.amount for hit in hits if hit.who == (name,)] in (amounts, [*amounts, len(amounts) + 1])
    assert len(hits) == PLAYERS * EACH
    gm("verify")


def test_a_receipt_whose_entry_was_never_committed_counts_for_nothing(gm):
    campaign = IdempotentCampaign(Campaign.create("T.campaign", "e5e"), PageDatabase())
    before = campaign.path.read_bytes()
    with leaving_receipt("meant", "key"):
        campaign.run([Note("mine")])
    assert campaign.recorded_for("meant") == range(2, 3)
    campaign.path.write_bytes(before)
    assert campaign.recorded_for("meant") is None
    campaign.record(Note("someone else's"))
    assert campaign.recorded_for("meant") is None
