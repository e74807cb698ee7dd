"""Times lines in `play`, in a real pseudo-terminal: from Enter until the party and the next prompt are drawn.

python -m tests.benchmarks.prompt CAMPAIGN
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pexpect

from projections.campaign import Campaign

ROUNDS = 40
# The rule above the party, and then the prompt.
NEXT_PROMPT = r"(?s)── .*?>"


def seconds_for(child, line):
    child.send(line)
    # A person's keys are echoed long before they press Enter.
    child.expect(pexpect.TIMEOUT, timeout=0.05)
    child.expect(r"(?s).*")
    started = time.perf_counter()
    child.send("\r")
    child.expect(r"#\d+")
    child.expect(NEXT_PROMPT)
    return time.perf_counter() - started


def measured(campaign):
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copy(campaign, folder)
        # A copy that is still on its way to the disk would be flushed by the first line.
        os.sync()
        name = next(c.name for c in Campaign(copy).status().characters.values() if c.present and c.life == "up")
        lines = {"play: a hit": f"{name} 1", "play: healing": f"{name} +1"}
        environment = os.environ | {"XDG_STATE_HOME": folder, "TERM": "xterm", "RESTLEDGER_LANG": "en"}
        command = ["-m", "cli", "-c", copy, "play"]
        with pexpect.spawn(sys.executable, command, dimensions=(40, 100), encoding="utf-8", env=environment) as child:
            child.delaybeforesend = child.delayafterread = None
            child.expect(NEXT_PROMPT)
            rounds = [[seconds_for(child, line) for line in lines.values()] for _ in range(ROUNDS)]
        return dict(zip(lines, map(statistics.median, zip(*rounds, strict=True)), strict=True))


if __name__ == "__main__":
    print(json.dumps(measured(Path(sys.argv[1]))))
