"""The work of other processes. Where they are spawned they import this, so it imports little."""

import multiprocessing
import os
import signal
import time
from itertools import count
from threading import Thread

from msgspec.structs import replace

from projections import requests
from projections.campaign import Campaign
from projections.recording.draft_changes import Draft
from projections.recording.editing.lines import EditedLine

FORKS = "fork" in multiprocessing.get_all_start_methods()
PROCESSES = multiprocessing.get_context("fork" if FORKS else "spawn")


def hit_many_times(place, variables, start):
    os.environ.update(variables)
    campaign = Campaign(place)
    start.wait()
    return [campaign.record(requests.Damage("Mira", 1)).entry for _ in range(50) if campaign.status()]


def write_until_killed(place, life, acknowledge):
    """Sends None as it starts, then each batch's text. A batch is three notes, so that half of one would show."""
    acknowledge.send(None)
    campaign = Campaign(place)
    for batch in count():
        campaign.run([requests.Note(f"{life}.{batch}")] * 3)
        acknowledge.send(f"{life}.{batch}")


def correct_until_killed(place, life, acknowledge):
    """Like `write_until_killed`, by turns through a draft and an edit. Each step puts ten minutes and two notes after
    entry 4, which shifts all that follows."""
    acknowledge.send(None)
    campaign = Campaign(place)
    for step in count():
        text = f"{life}.{step}"
        added = [requests.Wait("10m", note=text), requests.Note(text), requests.Note(text)]
        if (life // 2 + step) % 2:
            lines = [EditedLine(4), *(EditedLine(request=each) for each in added)]
            campaign.edit(campaign.seen().story([4]), lines)
        else:
            draft = Draft(campaign.seen().entries()).with_change(replace(each, after=4) for each in added)
            campaign.record_draft(campaign.try_draft(draft, lambda _reading, tried: tried))
        acknowledge.send(text)


def press_ctrl_c_once_written(path):
    """From inside, because Windows sends Ctrl+C only to every process of a console at once."""

    def watch():
        while not (path.exists() and path.stat().st_size):
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    Thread(target=watch, daemon=True).start()
