"""What can go wrong with a campaign file."""

import ctypes
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ledger import events
from ledger.store.sqlite_file import FileStore
from projections.snapshots import transactions
from tests.benchmarks.campaigns import build
from tests.processes import ON_WINDOWS, fills_the_disk, not_on_windows, with_room_for

FILE = Path("T.campaign")


def sql(statement, path=FILE):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def files():
    return sorted(path.name for path in Path().iterdir())


def copy_from_outside(source, target):
    """On POSIX, a process that closes a file loses every lock that it had on it."""
    program = "import shutil, sys; shutil.copy(*sys.argv[1:])"
    subprocess.run([sys.executable, "-c", program, source, target], check=True)


def test_between_commands_the_one_file_is_the_whole_campaign(gm, on_file):
    with closing(sqlite3.connect(FILE)) as onlooker:
        onlooker.execute("SELECT count(*) FROM stored_events").fetchall()
        gm.process("damage", "Bran", "9")
        copy_from_outside(FILE, "copy")
    assert gm.json("-c copy status")["characters"]["Bran"]["hp"] == 40
    assert files() == ["T.campaign", "copy"]


def test_a_query_left_half_read_does_not_keep_the_file_open(gm, on_file):
    def half_read(model):
        next(items := model.entries.between(1, 3))
        return items

    kept = transactions.read(FileStore(FILE), half_read)
    assert kept and files() == ["T.campaign"]


@fills_the_disk
@pytest.mark.parametrize("line", ["run long.txt", "export all.html", "backup copy", "-c U.campaign import all.jsonl"])
def test_a_full_disk(gm, on_file, line):
    Path("long.txt").write_text(f"note {'x' * 5000}\n" * 100)
    gm("run long.txt\nexport all.jsonl")
    before = files()
    done = gm.process(*line.split(), **with_room_for(200_000))
    assert done.returncode == 3 and "space" in done.stderr and "Traceback" not in done.stderr
    assert gm.json("verify")["entries"] == 103
    assert files() == before


def heed_permissions():
    """Root writes anything, unless it gives up that capability."""
    drop_capability, override_permissions = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0) == 0


AS_A_USER = {} if ON_WINDOWS else {"preexec_fn": heed_permissions}
READ_ONLY_FOLDER = pytest.param(0o666, 0o555, marks=not_on_windows("A folder's mode means nothing on Windows."))


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), READ_ONLY_FOLDER])
@pytest.mark.parametrize("stale", [False, True])
def test_read_only(gm, on_file, file_mode, folder_mode, stale):
    if stale:
        sql("DELETE FROM view_stamp")
    before = FILE.read_bytes()
    FILE.chmod(file_mode)
    Path().chmod(folder_mode)
    try:
        assert "49/49" in gm.process("status", **AS_A_USER).stdout
        refused = gm.process("damage", "Bran", "1", **AS_A_USER)
    finally:
        Path().chmod(0o700)
    assert refused.returncode == 3 and "read-only" in refused.stderr
    assert files() == [FILE.name] and FILE.read_bytes() == before


@pytest.mark.parametrize("line", ["log --all", "damage Bran 9"])
def test_a_closed_pipe(gm, on_file, line):
    reader, writer = os.pipe()
    os.close(reader)
    done = gm.process(*line.split(), capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")
    assert gm.json("verify")["ok"]


@pytest.mark.parametrize(
    "harm",
    [
        "DROP TABLE timeline",
        "DROP TABLE tracking",
        "DROP INDEX timeline_order",
        "DELETE FROM checkpoints",
        "UPDATE view_stamp SET stamp = 'another release'",
        "UPDATE tracking SET notification_id = 2",
        "UPDATE checkpoints SET state = x'00'",
        "UPDATE timeline SET event = CAST(replace(event, '20', '21') AS BLOB) WHERE number = 4",
    ],
)
def test_a_damaged_view_is_rebuilt_unasked(gm, on_file, harm):
    gm("damage Bran 20\nwait 1h")
    sql(harm)
    assert gm.character("Bran", "--at 08:30")["hp"] == 29
    assert gm.json("verify")["disagreements"] == []


@pytest.mark.parametrize(
    ("harm", "line"),
    [
        ("UPDATE timeline SET who = 'Bram' WHERE number = 4", "log Bran"),
        ("UPDATE timeline SET folds = 0 WHERE number = 4", "status --at 08:30"),
        ("UPDATE timeline SET minute = NULL WHERE number = 6", "status --known-at 4"),
        ("UPDATE findings SET finding = CAST(replace(finding, 'Bran', 'Mira') AS BLOB)", "audit"),
    ],
)
def test_damage_to_what_a_query_chooses_by_changes_no_answer(gm, on_file, harm, line):
    gm("damage Bran 20\nwait 1h\nrest short Bran --force tired")
    expected = gm(line)
    sql(harm)
    assert gm(line) == expected


def test_no_flipped_bit_in_the_order_of_entries_changes_an_answer(gm, on_file):
    gm("damage Bran 20\nwait 1h\ndamage Bran 3\nwait 1h\nheal Bran 9")
    [(page,)] = sql("SELECT rootpage FROM sqlite_master WHERE name = 'timeline_order'")
    [(size,)] = sql("PRAGMA page_size")
    sound, expected = FILE.read_bytes(), gm("status --at 09:30")
    chance = random.Random(7)
    # Past the page's header, whose count of rows nothing but `verify` can check.
    for index in (index for index in range((page - 1) * size + 8, page * size) if sound[index]):
        content = bytearray(sound)
        content[index] ^= 1 << chance.randrange(8)
        FILE.write_bytes(content)
        assert gm("status --at 09:30") == expected


@pytest.mark.parametrize("table", ["timeline", "checkpoints", "timeline_order"])
def test_so_is_one_with_a_broken_page(gm, on_file, table):
    gm("damage Bran 20\nwait 1h")
    [(page,)], [(size,)] = sql(f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'"), sql("PRAGMA page_size")
    with FILE.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xee" * size)
    assert gm.character("Bran", "--at 08:30")["hp"] == 29
    assert sql("PRAGMA integrity_check") == [("ok",)]


def test_lost_or_altered_entries_are_never_passed_over(gm, on_file):
    gm("damage Bran 20\nwait 1h\nbackup sound")
    sql("DELETE FROM stored_events WHERE originator_version = 5")
    assert "Entry 5" in gm("status", 3).err
    shutil.copy("sound", FILE)
    sql("UPDATE stored_events SET state = CAST(replace(state, ':20', ':21') AS BLOB) WHERE originator_version = 4")
    for line in ("undo 4", "backup sound --overwrite", "export all.jsonl"):
        assert "Entry 4" in gm(line, 3).err
    assert gm.json("-c sound verify")["ok"]


@pytest.mark.slow
def test_cut_and_bit_flipped_files_give_the_right_numbers_or_say_so(gm, monkeypatch):
    # The same bytes on every run, so that the same bits are flipped.
    monkeypatch.setattr("time.gmtime", lambda *_seconds: (2027, 1, 1, 0, 0, 0, 4, 1, 0))
    monkeypatch.setenv("USER", "gm")
    build(FILE, "zhmykh", 150)
    sound, expected = FILE.read_bytes(), gm.json("status")
    chance = random.Random(7)
    used = [index for index, byte in enumerate(sound) if byte]
    for trial in range(400):
        content = bytearray(sound[: chance.randrange(len(sound))] if trial < 50 else sound)
        if trial >= 50:
            content[chance.choice(used) if trial % 5 else chance.randrange(4096)] ^= 1 << chance.randrange(8)
        FILE.write_bytes(content)
        result = gm.attempt("status --json")
        assert json.loads(result.out) == expected if result.status == 0 else result.status == 3 and result.err
        if gm.attempt("verify").status == 0:
            assert gm.json("replay") == expected
        assert gm.attempt("heal Mira 1 --at 'day 1 09:00'").status in (0, 3)


@pytest.mark.parametrize("line", ["status", "damage Mira 1", "verify", "backup copy"])
def test_a_strangers_file_is_left_alone(gm, line):
    sql("CREATE TABLE recipes (name TEXT)", "stranger.db")
    Path("text").write_text("not a database, though long enough to be looked at" * 9)
    Path("empty").touch()
    for name in ("stranger.db", "text", "empty"):
        before = Path(name).read_bytes()
        assert "not a restledger campaign" in gm(f"-c {name} {line}", 3).err
        assert Path(name).read_bytes() == before
    assert "no campaign" in gm(f"-c mistyped.campaign {line}", 3).err
    assert files() == ["empty", "stranger.db", "text"]


def test_a_backup_restored_after_a_kill_takes_nothing_from_the_old_log(gm, on_file):
    gm("backup sound")
    with closing(sqlite3.connect(FILE, isolation_level=None)) as killed:
        killed.execute("DELETE FROM stored_events")
        copy_from_outside(f"{FILE}-wal", "log")
    Path("log").rename(f"{FILE}-wal")
    gm(f"-c sound backup {FILE} --overwrite")
    assert gm.json("verify")["entries"] == 3


def test_a_file_from_a_newer_release(gm, on_file):
    sql(f"PRAGMA user_version = {events.FORMAT_VERSION + 1}")
    assert "newer restledger" in gm("status", 3).err
