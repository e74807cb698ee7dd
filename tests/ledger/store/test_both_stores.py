"""What holds for a file and for a server alike, tried with real processes."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from cli.lines import parse_line
from projections import requests
from projections.campaign import Campaign

WRITERS = 8
KILLS = 200


def on_machine(gm, machine, *words):
    """With a mirror of its own, as on another computer."""
    return gm.process(*words, env=os.environ | {"XDG_CACHE_HOME": str(Path(f"machine-{machine}").absolute())})


def test_recording_correcting_and_reading(gm, place):
    gm("damage Bran 20\nrest short\nspend Bran 5\nundo 5\nheal Bran 1 --dry-run")
    gm("damage Nobody 1", 2)
    assert (gm.character("Bran")["hp"], gm.character("Bran", "--known-at 6")["hp"]) == (29, 37)
    assert gm.json("status") == gm.json("replay")
    assert gm.json("verify")["entries"] == 7
    assert "already exists" in gm("new T --rules e5e", 2).err


def test_of_eight_racing_writers_one_takes_the_last_short_rest(gm, place):
    gm("rest short")
    with ThreadPoolExecutor(WRITERS) as pool:
        done = list(pool.map(lambda writer: on_machine(gm, writer % 4, "rest", "short"), range(WRITERS)))
    assert sorted(each.returncode for each in done) == [0] + [1] * (WRITERS - 1), [each.stderr for each in done]
    assert gm.json("verify")["entries"] == 5


def hit_many_times(place, writer):
    os.environ["XDG_CACHE_HOME"] = str(Path(f"machine-{writer % 4}").absolute())
    campaign = Campaign(place)
    return [campaign.record(requests.Damage("Mira", 1)).entry for _ in range(50) if campaign.status()]


def test_eight_racing_writers_lose_nothing(gm, place):
    with multiprocessing.get_context("fork").Pool(WRITERS) as pool:
        numbers = pool.starmap(hit_many_times, [(place, writer) for writer in range(WRITERS)])
    assert sorted(number for own in numbers for number in own) == list(range(4, 404))
    assert gm.character("Mira")["hp"] == 4600
    assert gm.json("verify")["ok"]


def write_until_killed(place, life, acknowledge):
    """Each batch is three notes, so that half of one would show."""
    campaign = Campaign(place)
    for batch in count():
        campaign.run([requests.Note(f"{life}.{batch}")] * 3)
        acknowledge.send(f"{life}.{batch}")


def test_a_killed_writer_leaves_what_was_acknowledged_and_nothing_in_part(gm, place):
    chance, processes, acknowledged = random.Random(1), multiprocessing.get_context("fork"), set()
    for life in range(KILLS):
        heard, acknowledge = processes.Pipe(duplex=False)
        writer = processes.Process(target=write_until_killed, args=(place, life, acknowledge))
        writer.start()
        acknowledge.close()
        # Half are killed while they start up or recover, and half in full flow.
        if life % 2:
            acknowledged.add(heard.recv())
        time.sleep(chance.uniform(0, 0.03))
        writer.kill()
        writer.join()
        assert writer.exitcode == -signal.SIGKILL
        with heard, pytest.raises(EOFError):
            while True:
                acknowledged.add(heard.recv())
    assert gm.json("verify")["ok"]
    with Campaign(place).store.opened(write=False) as entries:
        notes = [entry.event["text"] for entry in entries.between(4, 10**9)]
    assert acknowledged <= set(notes)
    assert notes[::3] == notes[1::3] == notes[2::3] and len(set(notes)) * 3 == len(notes)


def test_ctrl_c_in_a_long_import_writes_nothing(gm, place):
    Path("log.csv").write_text("when,who,what,amount\n" + "day 1 09:00,Mira,heal,1\n" * 300_000)
    log = Path(f"{Campaign(place).path}-wal")
    # A test run that was started in the background would pass on its deafness to Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [sys.executable, "-m", "cli", "import", "log.csv"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=listen) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == b"Interrupted."
    assert process.returncode == 130
    assert gm.json("verify")["entries"] == 3


def test_a_backup_is_whole_while_others_write(gm, place):
    heard, acknowledge = multiprocessing.Pipe(duplex=False)
    writer = multiprocessing.get_context("fork").Process(target=write_until_killed, args=(place, 0, acknowledge))
    writer.start()
    try:
        for copy in range(10):
            heard.recv()
            gm(f"backup {copy}.copy")
            report = gm.json(f"-c {copy}.copy verify")
            assert report["ok"] and report["entries"] % 3 == 0 and report["entries"] > 3 * (copy + 1)
    finally:
        writer.kill()
        writer.join()
    assert "--overwrite" in gm("backup 0.copy", 2).err


def test_a_preview_goes_stale_when_another_writes(gm, place):
    campaign, request = Campaign(place), parse_line("damage Mira 1d6")
    preview = campaign.preview(request)
    on_machine(gm, "other", "heal", "Mira", "1")
    with pytest.raises(Exception, match="changed since"):
        campaign.record(request, previewed=preview)


@pytest.mark.parametrize("prefix", ["", "LEDGERAPPLICATION_"])
def test_the_librarys_variables_are_not_obeyed(gm, place, prefix):
    names = ["PERSISTENCE_MODULE", "CIPHER_KEY", "CIPHER_TOPIC", "COMPRESSOR_TOPIC", "SQLITE_DBNAME", "MAPPER_TOPIC"]
    names += ["IS_SNAPSHOTTING_ENABLED", "CREATE_TABLE", "POSTGRES_SCHEMA", "AGGREGATE_CACHE_MAXSIZE"]
    nonsense = {prefix + name: "eventsourcing.popo" for name in names}
    assert gm.process("damage", "Bran", "9", env=os.environ | nonsense).returncode == 0
    assert gm.character("Bran")["hp"] == 40
