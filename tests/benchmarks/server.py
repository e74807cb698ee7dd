"""Times commands on a PostgreSQL server on this machine, beside the floor.

python -m tests.benchmarks.server CAMPAIGN ROUNDS
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import ENVIRONMENT, FLOOR, once, restledger, side_by_side
from tests.postgres import running
from tests.processes import own_folders

EVERYDAY = [
    ("status", "status"),
    ("log", "log"),
    ("damage", "damage Mira 1"),
    ("undo", "undo"),
    ("rest", "rest long --when-ready"),
    (None, "undo"),
]


def measured(campaign, rounds):
    with tempfile.TemporaryDirectory() as folder, running(durable=True) as server:
        address, export = f"{server.address('postgres')}?campaign=Timed", Path(folder, "export.jsonl")
        once(restledger(campaign, f"export {export}"))
        ENVIRONMENT.update(own_folders(Path(folder, "first")))
        bulk = {"import of JSONL": once(restledger(address, f"import {export}")).seconds}
        ENVIRONMENT.update(own_folders(Path(folder, "second")))
        bulk["another computer's first command"] = once(restledger(address, "status")).seconds
        os.sync()
        commands = [("floor", FLOOR), *((name, restledger(address, line)) for name, line in EVERYDAY)]
        seconds = {name: cost.seconds for name, cost in side_by_side(commands, rounds).items()}
        bulk |= {line: once(restledger(address, line)).seconds for line in ("replay", "verify")}
    floor = seconds.pop("floor")
    times = {f"{name}, times the floor": each / floor for name, each in seconds.items()}
    return times | {f"{name}, seconds": each for name, each in bulk.items()}


if __name__ == "__main__":
    print(json.dumps(measured(Path(sys.argv[1]), int(sys.argv[2]))))
