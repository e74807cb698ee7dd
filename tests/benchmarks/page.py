"""Times requests to `serve` over HTTP, alone and with eight players' pages following the game.

python -m tests.benchmarks.page CAMPAIGN
"""

import json
import os
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from multiprocessing import Event, Process
from pathlib import Path
from urllib.parse import urlencode

from projections.campaign import Campaign
from tests.benchmarks.timing import ENVIRONMENT
from tests.served import served

ROUNDS = 21
PLAYERS = 8
POLL_SECONDS = 1


def views(status, name):
    """The sliders stand a day, and twenty entries, back."""
    return {
        "table": "",
        "timeline": "timeline",
        "timeline, all of it": "timeline?zoom=all",
        "timeline, happened by": f"timeline?minute={max(status.now - 24 * 60, 0)}",
        "timeline, recorded by": f"timeline?known={max(status.entries - 20, 1)}",
        "why": f"panel/why?{urlencode({'who': name, 'value': 'hp'})}",
        "an entry": f"panel/entry/{status.entries // 2}",
        "the rest form": "panel/form/rest",
        "audit": "audit",
        "rules": "rules",
    }


def follow(players, path, delay, stopped):
    """What the page's script does."""
    shown = ""
    while not stopped.wait(delay):
        delay = POLL_SECONDS
        if players.get("version").text != shown:
            shown = re.search(r'data-version="(\w+)"', players.get(path).text)[1]


@contextmanager
def followed(players, count):
    """Half of them watch the table, and half the timeline."""
    stopped = Event()
    pages = [
        Process(target=follow, args=(players, "timeline" if n % 2 else "", n / count * POLL_SECONDS, stopped))
        for n in range(count)
    ]
    for page in pages:
        page.start()
    try:
        yield
    finally:
        stopped.set()
        for page in pages:
            page.join()


def seconds_for(ask, *arguments, **fields):
    started = time.perf_counter()
    answer = ask(*arguments, **fields)
    seconds = time.perf_counter() - started
    if answer.status != 200:
        raise SystemExit(f"{arguments} gave {answer.status}:\n{answer.text}")
    return seconds


def rounds(gm, name, paths):
    """Each view is asked for straight after an entry of its own, and so is made afresh."""
    seconds = defaultdict(list)
    for _ in range(ROUNDS):
        for view, path in paths.items():
            seconds["recording a hit"].append(seconds_for(gm.post, "hit", command="damage", who=name, amount=1))
            seconds[f"{view}, after a new entry"].append(seconds_for(gm.get, path))
            seconds[f"{view}, unchanged"].append(seconds_for(gm.get, path))
            seconds_for(gm.post, "hit", command="heal", who=name, amount=1)
    return {row: statistics.median(each) for row, each in seconds.items()}


def measured(campaign):
    rows = {}
    for players, label in ((0, ""), (PLAYERS, f", with {PLAYERS} players")):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copy(campaign, folder)
            status = Campaign(copy).status()
            # A copy that is still on its way to the disk would be flushed by the first entry.
            os.sync()
            name = max(status.characters.values(), key=lambda character: character.hp * character.present).name
            other = next(each for each in status.characters if each != name)
            with served(copy, env=ENVIRONMENT) as page, followed(page.players, players):
                rows |= {row + label: each for row, each in rounds(page.gm, name, views(status, other)).items()}
    return rows


if __name__ == "__main__":
    print(json.dumps(measured(Path(sys.argv[1]))))
