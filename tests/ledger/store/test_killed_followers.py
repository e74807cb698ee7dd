"""Followers of one running game race each other and are killed, and each hit is still recorded once."""

import json
import random
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from cli.formats.folder_follower import follow
from projections.campaign import Campaign
from tests.games import Chat, actor, entries, write_world
from tests.ledger.store.writers import FORKS, PROCESSES

pytestmark = pytest.mark.slow

ROUNDS, FOLLOWERS = 20 if FORKS else 4, 2
MAXIMUM = 50_000


def follow_until_killed(place, acknowledge):
    """Sends None as it starts, then the amounts of the hits that each pass has recorded."""
    acknowledge.send(None)

    def told(result):
        acknowledge.send([hit.amount for hit in result.games[0].added])

    follow(Campaign(place), "world", threading.Event(), told, seconds=0.002)


class Game:
    """Adds lines to its files, as Foundry does. The first hit is for 1, the next for 2, and so on."""

    def __init__(self):
        self.chat, self.hp = Chat(), MAXIMUM
        write_world(self.chat, [actor("Ilya", maximum=MAXIMUM)])

    def hit(self):
        amount = len(self.chat.messages) + 1
        self.chat.card("Ilya", self.hp, self.hp - amount)
        self.hp -= amount
        sheet = actor("Ilya", maximum=MAXIMUM, hp=self.hp)
        for name, document in ("messages", self.chat.messages[-1]), ("actors", sheet):
            with Path(f"world/data/{name}.db").open("a") as file:
                file.write(json.dumps(document) + "\n")


def test_nothing_acknowledged_is_lost_or_doubled(gm, place):
    game, chance, acknowledged = Game(), random.Random(1), []

    def hits():
        return [row["event"]["amount"] for row in entries(gm, "damage")]

    game.hit()
    gm("import world")
    for life in range(ROUNDS):
        pipes = [PROCESSES.Pipe(duplex=False) for _ in range(FOLLOWERS)]
        followers = [PROCESSES.Process(target=follow_until_killed, args=(place, end)) for _, end in pipes]
        for follower, (_, acknowledge) in zip(followers, pipes, strict=True):
            follower.start()
            acknowledge.close()
        try:
            game.hit()
            for heard, _ in pipes:
                heard.recv()
                if life % 2:
                    acknowledged += heard.recv()
            for _ in range(4):
                game.hit()
                time.sleep(chance.uniform(0, 0.04))
        finally:
            for follower in followers:
                follower.kill()
                follower.join()
        assert all(follower.exitcode < 0 for follower in followers), "One ended by itself."
        for heard, _ in pipes:
            with heard, suppress(EOFError):
                while True:
                    acknowledged += heard.recv()
        recorded = hits()
        assert set(acknowledged) <= set(recorded) and recorded == list(range(1, len(recorded) + 1))
    gm("import world")
    assert hits() == list(range(1, len(game.chat.messages) + 1))
    assert len(set(acknowledged)) == len(acknowledged) > 0
    assert gm.json("verify")["ok"] and gm.character("Ilya")["hp"] == game.hp
