"""What holds for a file and for a server alike, tried with real processes."""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from cli.lines import parse_line
from projections.campaign import Campaign
from tests.ledger.store.writers import FORKS, PROCESSES, correct_until_killed, hit_many_times, write_until_killed
from tests.processes import own_folders

WRITERS = 8
# A spawned writer has to import the program first.
KILLS = 200 if FORKS else 40
WINDOWS_INTERNAL_ERROR = 1359


def on_machine(gm, machine, *words):
    """With a mirror of its own, as on another computer."""
    return gm.process(*words, env=os.environ | own_folders(Path(f"machine-{machine}")))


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


@pytest.mark.slow
def test_eight_racing_writers_lose_nothing(gm, place):
    with PROCESSES.Manager() as manager, PROCESSES.Pool(WRITERS) as pool:
        start = manager.Barrier(WRITERS, timeout=300)
        machines = [own_folders(Path(f"machine-{writer % 4}")) for writer in range(WRITERS)]
        numbers = pool.starmap(hit_many_times, [(place, machine, start) for machine in machines], chunksize=1)
    assert sorted(number for own in numbers for number in own) == list(range(4, 404))
    assert gm.character("Mira")["hp"] == 4600
    assert gm.json("verify")["ok"]


@contextmanager
def killed_afterwards(write, place, life):
    """Gives the pipe on which a writer, who has just started, acknowledges each batch."""
    heard, acknowledge = PROCESSES.Pipe(duplex=False)
    writer = PROCESSES.Process(target=write, args=(place, life, acknowledge))
    try:
        writer.start()
    except OSError as error:
        # Wine has failed to start a process straight after one was killed.
        if getattr(error, "winerror", None) != WINDOWS_INTERNAL_ERROR:
            raise
        writer.start()
    acknowledge.close()
    try:
        heard.recv()
        yield heard
    finally:
        writer.kill()
        writer.join()
    assert writer.exitcode < 0, "It ended by itself."


def acknowledged_before_kills(write, place, kills):
    chance, acknowledged = random.Random(1), set()
    for life in range(kills):
        with killed_afterwards(write, place, life) as heard:
            # Half are killed while they start up or recover, and half in full flow.
            if life % 2:
                acknowledged.add(heard.recv())
            time.sleep(chance.uniform(0, 0.03))
        with heard, pytest.raises(EOFError):
            while True:
                acknowledged.add(heard.recv())
    return acknowledged


@pytest.mark.slow
def test_a_killed_draft_or_edit_is_whole_with_its_shift_or_absent(gm, place):
    gm("damage Mira 1\ndamage Mira 2")
    acknowledged = acknowledged_before_kills(correct_until_killed, place, KILLS // 2)
    assert gm.json("verify")["ok"] and gm.json("status") == gm.json("replay")
    events = [row.event for row in Campaign(place).seen().log().rows[4:]]
    texts = [getattr(event, "text", event.note) for event in events[:-1]]
    assert acknowledged and acknowledged <= set(texts) and set(Counter(texts).values()) == {3}
    assert (events[-1].amount, events[-1].at) == (2, 8 * 60 + 10 * len(set(texts)))


@pytest.mark.slow
def test_a_killed_writer_leaves_what_was_acknowledged_and_nothing_in_part(gm, place):
    acknowledged = acknowledged_before_kills(write_until_killed, place, KILLS)
    assert gm.json("verify")["ok"]
    with Campaign(place).store.opened(write=False) as entries:
        notes = [entry.event["text"] for entry in entries.between(4, 10**9)]
    assert acknowledged <= set(notes)
    assert notes[::3] == notes[1::3] == notes[2::3] and len(set(notes)) * 3 == len(notes)


@pytest.mark.slow
def test_ctrl_c_in_a_long_import_writes_nothing(gm, place, pytestconfig):
    Path("log.csv").write_text("when,who,what,amount\n" + "day 1 09:00,Mira,heal,1\n" * 300_000)
    log = f"{Campaign(place).path}-wal"
    program = f"""
from pathlib import Path
from cli.start import main
from tests.ledger.store.writers import press_ctrl_c_once_written
press_ctrl_c_once_written(Path({log!r}))
main()
"""
    variables = os.environ | {"PYTHONPATH": str(pytestconfig.rootpath)}
    done = subprocess.run([sys.executable, "-c", program, "import", "log.csv"], capture_output=True, env=variables)
    assert (done.returncode, done.stderr.strip()) == (130, b"Interrupted.")
    assert gm.json("verify")["entries"] == 3


def test_a_backup_is_whole_while_others_write(gm, place):
    with killed_afterwards(write_until_killed, place, 0) as heard:
        for copy in range(10):
            heard.recv()
            gm(f"backup {copy}.copy")
            report = gm.json(f"-c {copy}.copy verify")
            assert report["ok"] and report["entries"] % 3 == 0 and report["entries"] > 3 * (copy + 1)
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
