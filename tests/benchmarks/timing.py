"""Whole processes, timed side by side."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

FLOOR = [
    sys.executable,
    "-c",
    "import click, eventsourcing.sqlite, pydantic\nclass Model(pydantic.BaseModel):\n    x: int\nModel(x=1)",
]
# An installed package has its bytecode compiled.
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"},
    "RESTLEDGER_LANG": "en",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def restledger(campaign, line):
    return [str(Path(sys.executable).with_name("restledger")), "-c", str(campaign), *shlex.split(line)]


def once(command, statuses=(0,)):
    started = time.perf_counter()
    # The child's peak memory starts at its parent's, so the parent must stay small: it imports no restledger.
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=ENVIRONMENT
    ) as process:
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - started
    if process.returncode not in statuses:
        raise SystemExit(f"{shlex.join(command)} ended with {process.returncode}:\n{said.decode()}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def side_by_side(commands, rounds, statuses=(0,)):
    """The median of each. They take turns, so that a busy moment slows all alike. A key of None is not timed."""
    costs = {}
    for _ in range(rounds):
        for name, command in commands:
            costs.setdefault(name, []).append(once(command, statuses))
    costs.pop(None, None)
    return {
        name: Cost(statistics.median(cost.seconds for cost in each), max(cost.megabytes for cost in each))
        for name, each in costs.items()
    }


def table(title, headings, rows):
    print(f"\n### {title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def ratio(value, target=None):
    return f"{value:.2f}" + (" (over)" if target is not None and value > target else "")
