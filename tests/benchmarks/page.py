"""Times requests to `serve` over HTTP, alone, with secrets, with eight players following, and with eight writing.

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
from itertools import cycle
from multiprocessing import Event, Process, SimpleQueue
from pathlib import Path
from urllib.parse import urlencode

from projections.campaign import Campaign
from projections.log import Filter
from projections.requests import Damage, Effect, Join
from tests.benchmarks.timing import ENVIRONMENT, FLOOR, once
from tests.processes import own_folders
from tests.served import served

ROUNDS = 41
PLAYERS = 8
POLL_SECONDS = 1
FOLLOWING, WRITING = f", with {PLAYERS} players", f", with {PLAYERS} players writing"
SECRETS = ", with secrets"


def views(status, name):
    return {
        "table": "",
        "History": "history",
        "History, as the ledger stood": f"history?known={max(status.entries - 20, 1)}",
        "History, in the middle": f"history?show={status.entries // 2}",
        "the charts of all of it": "panel/charts?zoom=all",
        "why": f"panel/why?{urlencode({'who': name, 'value': 'hp'})}",
        "an entry": f"panel/entry/{status.entries // 2}",
        "the rest form": "panel/form/rest",
        "rules": "rules",
    }


def follow(link, path, delay, stopped, written=None):
    """What the page's script does. A player who writes takes a hit and heals by turns, nearly as often as allowed."""
    shown, commands = "", cycle(["damage", None, None, "heal", None, None])
    while not stopped.wait(delay):
        delay = POLL_SECONDS
        if written and (command := next(commands)):
            written.put(seconds_for(link.post, "own", command=command, amount=1))
        if link.get("version").text != shown:
            shown = re.search(r'data-version="(\w+)"', link.get(path).text)[1]


@contextmanager
def followed(links, written=None):
    """Of those who only watch, half have History open."""
    stopped, pages = Event(), []
    for n, link in enumerate(links):
        path, delay = "history" if n % 2 and not written else "", n / len(links) * POLL_SECONDS * (3 if written else 1)
        pages.append(Process(target=follow, args=(link, path, delay, stopped, written)))
        pages[-1].start()
    try:
        yield
    finally:
        stopped.set()
        for page in pages:
            page.join()
    if any(page.exitcode for page in pages):
        raise SystemExit("A player's page failed.")


def seated(campaign):
    """The keys of eight who are alive and present, of whom some may have had to join."""
    while True:
        party = [each.key for each in campaign.status().characters.values() if each.present and each.life != "dead"]
        if len(party) >= PLAYERS:
            return party[:PLAYERS]
        campaign.record(Join(f"Guest {len(party)}", hd="5d8", con=14, hp=38))


def seconds_for(ask, *arguments, **fields):
    started = time.perf_counter()
    answer = ask(*arguments, **fields)
    seconds = time.perf_counter() - started
    if answer.status != 200:
        raise SystemExit(f"{arguments} gave {answer.status}:\n{answer.text}")
    return seconds


def floor_now():
    return once(FLOOR).seconds


def times_the_floor(seconds):
    floor = statistics.median(seconds.pop("floor"))
    return {row: statistics.median(each) / floor for row, each in seconds.items()}


def rounds(gm, name, paths, floor):
    """Each view is asked for straight after an entry of its own, and so is made afresh."""
    seconds = defaultdict(list)
    for _ in range(ROUNDS):
        seconds["floor"].append(floor())
        for view, path in paths.items():
            seconds["recording a hit"].append(seconds_for(gm.post, "hit", command="damage", who=name, amount=1))
            seconds[f"{view}, after a new entry"].append(seconds_for(gm.get, path))
            seconds[f"{view}, unchanged"].append(seconds_for(gm.get, path))
            seconds_for(gm.post, "hit", command="heal", who=name, amount=1)
    return times_the_floor(seconds)


def redraws(gm, name, campaign):
    """Each round adds a hit to the draft, 20 entries back, and then a rest. A redraw is the request and the view."""
    seconds = defaultdict(list)
    base = campaign.seen().entries()
    after = campaign.seen().log(Filter(kinds=("damage",)), 20).rows[0].entry
    changes = {
        "a hit": {"hit_box": "yes", "command": "damage", "who": name, "amount": 1},
        "a rest too": {"command": "rest", "who": "party", "kind": "short"},
    }
    for _ in range(ROUNDS):
        seconds["floor"].append(floor_now())
        for change, fields in changes.items():
            sent = seconds_for(gm.post, f"history/change?draft={base}", after=after, **fields)
            seconds[f"redrawing History, with {change} in the draft"].append(sent + seconds_for(gm.get, "history"))
        seconds_for(gm.post, "history/discard")
    return times_the_floor(seconds)


def measured(campaign):
    rows = {}
    for label, watching, writing in (
        ("", 0, False),
        (SECRETS, 0, False),
        (FOLLOWING, PLAYERS, False),
        (WRITING, 0, True),
    ):
        with tempfile.TemporaryDirectory() as folder:
            copy = Campaign(shutil.copy(campaign, folder))
            writers, written = (seated(copy), SimpleQueue()) if writing else ([], None)
            if label == SECRETS:
                copy.record(Damage("party", 1, secret=True))
                copy.record(Effect("party", "hex", secret=True))
            status = copy.status()
            # A copy that is still on its way to the disk would be flushed by the first entry.
            os.sync()
            name = max(status.characters.values(), key=lambda character: character.hp * character.present).name
            other = next(each for each in status.characters if each != name)
            # The floor takes turns with the requests. But the players would slow it, so with them it is timed first.
            quiet = statistics.median(floor_now() for _ in range(9))
            floor = (lambda quiet=quiet: quiet) if watching or writing else floor_now
            with (
                served(copy, env=ENVIRONMENT | own_folders(Path(folder))) as page,
                followed([*map(page.gm.hand_out, writers), *[page.players] * watching], written),
            ):
                found = rounds(page.gm, name, views(status, other), floor)
                rows |= {row + label: each for row, each in found.items()}
                rows |= {} if label else redraws(page.gm, name, copy)
            if written:
                written.put(None)
                rows[f"a player's hit{label}"] = statistics.median(iter(written.get, None)) / quiet
    return rows


if __name__ == "__main__":
    print(json.dumps(measured(Path(sys.argv[1]))))
