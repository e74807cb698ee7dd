"""Times a player's hit through the proxy's listener: alone, and with 20 campaigns of 6 players on the one server.

python -m tests.benchmarks.many_campaigns CAMPAIGN
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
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
HITS = 120
# So every table is in a fight, with an entry every 10 seconds.
SECONDS_BETWEEN_HITS = 10 / CAMPAIGNS


def table_of(start, path, party, public_port):
    """Opens a campaign. Returns the GM's link and the players', all through the proxy's listener."""
    gm = start.led_by(start.get(f"open?{urlencode({'place': place_of(path)})}"))
    players = [gm.hand_out(who)._replace(public_port=public_port) for who in party]
    links = [players[0].with_key(gm.key), *players]
    for link in links:
        seconds_for(link.get)
    return links


def hits(players):
    """The seconds of each. The players take turns, and a round of damage is followed by one of healing."""
    seconds = []
    for n in range(HITS):
        time.sleep(SECONDS_BETWEEN_HITS)
        command = "heal" if n // len(players) % 2 else "damage"
        seconds.append(seconds_for(players[n % len(players)].post, "own", command=command, amount=1))
    return seconds


def follow_all(links, stopped):
    with ThreadPoolExecutor(len(links)) as pages:
        list(pages.map(lambda n: follow(links[n], "", n / len(links) * POLL_SECONDS, stopped), range(len(links))))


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


def timed(server, players):
    server.cpu_percent()
    seconds = hits(players)
    return {
        "median": statistics.median(seconds),
        "slow": statistics.quantiles(seconds, n=20)[-1],
        "megabytes": server.memory_info().rss / 2**20,
        "busy": server.cpu_percent(),
    }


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
            alone = timed(server, table_of(site.gm, paths[0], party, port)[1:])
            tables = [table_of(site.gm, path, party, port) for path in paths]
            with all_open([link for table in tables for link in table]):
                together = timed(server, [table[seat] for seat in range(1, PLAYERS + 1) for table in tables])
    return {"alone": alone, f"{CAMPAIGNS} campaigns of {PLAYERS} players": together}


if __name__ == "__main__":
    print(json.dumps(measured(Path(sys.argv[1]))))
