"""An output that cannot be written is named, and the campaign is not blamed."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cli.formats.exports import exporters
from tests.namespaces import run_apart
from tests.processes import not_on_windows

FULL_DISK = "mkdir -p full; mount -t tmpfs -o size=8k tmpfs full; head -c 4096 /dev/zero > full/filler"


@pytest.fixture
def long_campaign(gm):
    Path("notes.txt").write_text("\n".join(f"note {os.urandom(60).hex()}" for _ in range(200)))
    gm("demo\nrun notes.txt")


def on_a_full_disk(*words, setup=FULL_DISK):
    done = run_apart("mount", setup, sys.executable, "-m", "cli", *words)
    assert done.returncode == 3 and "demo.campaign" not in done.stderr and "Traceback" not in done.stderr, done.stderr
    return done.stderr


@pytest.mark.parametrize("ending", [*(each.extension for each in exporters()), "/"])
def test_an_export_names_its_file(long_campaign, ending):
    said = on_a_full_disk("export", f"full/out{ending}")
    assert f"full/out{ending}" in said and "No space" in said


def test_a_backup_names_its_file(long_campaign):
    assert "full/copy" in on_a_full_disk("backup", "full/copy")


@pytest.mark.parametrize("file", ["out.xlsx", "-"])
def test_a_full_temporary_folder_is_named(long_campaign, file):
    said = on_a_full_disk("export", file, setup=f"{FULL_DISK}; export TMPDIR=$PWD/full")
    assert str(Path("full").absolute()) in said and not Path(file).exists()


def test_a_merge_names_the_full_temporary_folder(gm, long_campaign):
    gm("backup other.copy")
    said = on_a_full_disk("import", "other.copy", setup=f"{FULL_DISK}; export TMPDIR=$PWD/full")
    assert str(Path("full").absolute()) in said and "other.copy" not in said


def test_a_preview_of_a_read_only_campaign_names_the_full_temporary_folder(gm):
    gm("demo")
    with closing(sqlite3.connect("demo.campaign")) as file:
        # SQLite keeps a small copy in memory.
        file.execute("CREATE TABLE padding AS SELECT zeroblob(8000000)")
    read_only = "mount --bind demo.campaign demo.campaign; mount -o remount,ro,bind demo.campaign"
    said = on_a_full_disk("note", "x", "--dry-run", setup=f"{FULL_DISK}; {read_only}; export TMPDIR=$PWD/full")
    assert str(Path("full").absolute()) in said


def test_a_full_temporary_folder_is_named_when_the_stored_state_is_rebuilt(gm):
    # SQLite turns to the folder only for what outgrows its cache of 2 MB.
    Path("notes.txt").write_text("\n".join(f"note {os.urandom(400).hex()}" for _ in range(2000)))
    gm("demo\nrun notes.txt")
    with closing(sqlite3.connect("demo.campaign")) as connection, connection:
        connection.execute("DELETE FROM tracking")
    # A read-only campaign is rebuilt in a temporary copy.
    read_only = "mount --bind . .; mount -o remount,ro,bind $PWD; cd $PWD"
    said = on_a_full_disk("status", setup=f"mkdir -p full; {read_only}; {FULL_DISK}; export TMPDIR=$PWD/full")
    assert f"The temporary folder {Path('full').absolute()} is full" in said


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has /dev/full.")
def test_a_full_device_is_named_and_never_replaced(gm, long_campaign):
    Path("out.csv").symlink_to("/dev/full")
    assert "out.csv cannot be written: No space" in gm("export out.csv --overwrite", 3).err
    assert Path("out.csv").is_symlink()
    assert "Standard output" in on_a_full_disk("export", "-", setup="exec > /dev/full")


@not_on_windows("It has no named pipes in folders.")
def test_a_backup_does_not_replace_a_pipe(gm):
    os.mkfifo("pipe")
    gm("demo")
    assert "pipe" in gm("backup pipe --overwrite", 2).err and Path("pipe").is_fifo()
