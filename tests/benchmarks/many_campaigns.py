"""Times a player's hit through the proxy's listener: alone, and with 20 campaigns of 6 players on the one server.

python -m tests.benchmarks.many_campaigns CAMPAIGN
"""

import json
import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from multiprocessing import Event, Process
from pathlib import Path
from urllib.parse import urlencode

import psutil

from cli.web.database import place_of
from projections.campaign import Campaign
from tests.benchmarks.page import POLL_SECONDS, follow, seated, seconds_for
from tests.benchmarks.timing import ENVIRONMENT
from tests.postgres import free_port
from tests.processes import own_folders
from tests.served import served

CAMPAIGNS, PLAYERS = 20, 6
ROUNDS, HITS = 6, 30
# So every table is in a fight, with an entry every 10 seconds on average.
SECONDS_BETWEEN_HITS = 10 / CAMPAIGNS


def table_of(start, path, party, public_port):
    """Opens a campaign. Returns the GM's link and the players', all through the proxy's listener."""
    gm = start.led_by(start.get(f"open?{urlencode({'place': place_of(path)})}"))
    players = [gm.hand_out(who)._replace(public_port=public_port) for who in party]
    links = [players[0].with_key(gm.key), *players]
    for link in links:
        seconds_for(link.get)
    return links


class Hits:
    """The hits of some players, who take turns. A round of damage is followed by one of healing."""

    def __init__(self, players, server):
        self._turns = cycle([(player, command) for command in ("damage", "heal") for player in players])
        self._server, self._pauses = server, random.Random(1)
        self._seconds, self._busy = [], []

    def play_round(self):
        self._server.cpu_percent()
        for player, command in islice(self._turns, HITS):
            # Even pauses would keep step with the pages' polls, and always meet or always miss them.
            time.sleep(self._pauses.uniform(0, 2 * SECONDS_BETWEEN_HITS))
            self._seconds.append(seconds_for(player.post, "own", command=command, amount=1))
        self._busy.append(self._server.cpu_percent())

    def figures(self, megabytes):
        median, slow = statistics.median(self._seconds), statistics.quantiles(self._seconds, n=20)[-1]
        return {"median": median, "slow": slow, "megabytes": megabytes, "busy": statistics.mean(self._busy)}


def follow_all(links, stopped):
    """Each page polls at its own moment of the second, as pages that people have opened do."""
    moments = random.Random(2)
    with ThreadPoolExecutor(len(links)) as pool:
        for page in [pool.submit(follow, link, "", moments.uniform(0, POLL_SECONDS), stopped) for link in links]:
            page.result()


@contextmanager
def all_open(links):
    """Every link has its page open, in one other process."""
    stopped = Event()
    pages = Process(target=follow_all, args=(links, stopped))
    pages.start()
    try:
        time.sleep(3 * POLL_SECONDS)
        yield
    finally:
        stopped.set()
        pages.join()
    if pages.exitcode:
        raise SystemExit("A page failed.")


def megabytes_of(server):
    return server.memory_info().rss / 2**20


def measured(campaign):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"{n}.campaign" for n in range(CAMPAIGNS)]
        party = seated(Campaign(shutil.copy(campaign, paths[0])))[:PLAYERS]
        for path in paths[1:]:
            Campaign(paths[0]).backup(path)
        os.sync()
        port = free_port()
        options = ["--public-url", "https://game.invalid", "--public-port", str(port), "--public-gm"]
        with served(options=options, cwd=folder, env=ENVIRONMENT | own_folders(folder / "home")) as site:
            server = psutil.Process(site.process.pid)
            alone = Hits(table_of(site.gm, paths[0], party, port)[1:], server)
            alone.play_round()
            with_one = megabytes_of(server)
            tables = [table_of(site.gm, path, party, port) for path in paths]
            together = Hits([table[seat] for seat in range(1, PLAYERS + 1) for table in tables], server)
            # They take turns, so that a busy moment of the machine slows both alike.
            for _ in range(ROUNDS):
                with all_open([link for table in tables for link in table]):
                    together.play_round()
                alone.play_round()
            with_all = megabytes_of(server)
    return {"alone": alone.figures(with_one), f"{CAMPAIGNS} campaigns of {PLAYERS} players": together.figures(with_all)}


if __name__ == "__main__":
    print(json.dumps(measured(Path(sys.argv[1]))))
