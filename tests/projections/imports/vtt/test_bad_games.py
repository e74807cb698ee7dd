"""Files that are damaged, hostile or not ours are refused by name, with nothing written."""

import json
import random
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from ledger.errors import BadInput
from projections.imports.vtt import game_files, leveldb
from projections.imports.vtt.game_files import Folder
from projections.imports.vtt.leveldb import Database
from tests.games import FIXTURE, chat_log, saltmarsh, write_world
from tests.projections.imports.vtt.test_fantasy_grounds import OLD, SHEETS


def refusal(gm, path):
    text = gm(f"import {path}", 2).err
    assert list(Path().glob("*.campaign")) == []
    return text


@pytest.mark.parametrize("pattern", ["messages/*.ldb", "messages/*.log", "messages/MANIFEST*", "../world.json"])
def test_a_cut_off_world(gm, pattern):
    shutil.copytree(FIXTURE, "world")
    file = max(Path("world/data").glob(pattern))
    file.write_bytes(file.read_bytes()[:-9])
    assert f"{file.name} is missing, cut short or damaged" in refusal(gm, "world")


@pytest.mark.parametrize("name", ["world/data/messages.db", "world.zip", "game/chatlog.html", "game/db.xml"])
def test_any_other_cut_off_file(gm, name):
    shutil.make_archive("world", "zip", write_world(*saltmarsh()))
    Path("game").mkdir()
    Path("game/chatlog.html").write_text(chat_log(OLD))
    Path("game/db.xml").write_text(SHEETS)
    Path(name).write_bytes(Path(name).read_bytes()[:-30])
    assert f"{Path(name).name} is missing, cut short or damaged" in refusal(gm, name.split("/")[0])


@pytest.mark.parametrize("name", ["../outside", "/outside", "C:\\outside", "a\\..\\..\\outside"])
def test_a_zip_that_reaches_outside_its_folder(gm, name):
    shutil.make_archive("world", "zip", FIXTURE)
    with zipfile.ZipFile("world.zip", "a") as archive:
        archive.writestr(name, "x")
    assert "outside its own folder" in refusal(gm, "world.zip")


def test_a_zip_that_unpacks_past_the_limit(gm, monkeypatch):
    monkeypatch.setattr(game_files, "MAX_MEGABYTES", 1)
    with zipfile.ZipFile("game.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("game/chatlog.html", b" " * 2**21)
    assert "more than 1 MB" in refusal(gm, "game.zip")


def test_xml_with_entities(gm):
    Path("chatlog.html").write_text(chat_log(OLD))
    Path("db.xml").write_text('<!DOCTYPE root [<!ENTITY a "aaaa">]><root>&a;</root>')
    assert "declares XML entities" in refusal(gm, "chatlog.html")


def test_what_is_not_read_is_named(gm):
    write_world(*saltmarsh(), root="worlds/one", system="pf2e")
    assert "a game of pf2e" in refusal(gm, "worlds/one")
    write_world(*saltmarsh(), root="worlds/two")
    assert "several games" in refusal(gm, "worlds")
    Path("other.html").write_text(chat_log("2021-05-01\nPFRPG2 ruleset v3.3.3 for Fantasy Grounds"))
    assert "a game of PFRPG2" in refusal(gm, "other.html")
    Path("chat.txt").write_text(f"[7/11/2025, 6:00:00 PM] Mira\n1d6 + 3 = 5 + 3 = 8\n{'-' * 27}\n")
    assert "the text of Foundry's chat" in refusal(gm, "chat.txt")
    Path("db.xml").write_text(SHEETS)
    assert "has no chat" in refusal(gm, "db.xml")
    Path("empty").mkdir()
    assert "has no world.json or chatlog.html" in refusal(gm, "empty")


def test_the_reader_agrees_with_leveldb_and_ignores_leftover_files(tmp_path):
    plyvel = pytest.importorskip("plyvel")
    chance, store = random.Random(1), tmp_path / "store"
    for round_number in range(6):
        with plyvel.DB(str(store), create_if_missing=True, write_buffer_size=70_000) as database:
            for _ in range(400):
                key = b"!key!%d" % chance.randrange(300)
                if chance.random() < 0.3:
                    database.delete(key)
                else:
                    database.put(key, chance.randbytes(8) * chance.choice([0, 1, 30, 30, 30, 9000]))
            if round_number % 2:
                database.compact_range()
            expected = dict(database)
        if round_number == 0:
            leftovers = {file: file.read_bytes() for file in [*store.glob("*.ldb"), *store.glob("*.log")]}
        for file, content in leftovers.items():
            if not file.exists():
                file.write_bytes(content)
        assert Database(Folder.on_disk(tmp_path), "store").values == expected


@pytest.mark.parametrize("moment", ["CURRENT", "MANIFEST", ".ldb", ".log"])
@pytest.mark.parametrize("flushes_only", [True, False])
def test_a_compaction_at_any_moment_of_the_reading_loses_nothing(tmp_path, monkeypatch, moment, flushes_only):
    plyvel = pytest.importorskip("plyvel")
    folder = Folder.on_disk(tmp_path)
    with plyvel.DB(str(tmp_path / "store"), create_if_missing=True) as database:
        database.put(b"a", b"in a table")
        database.compact_range()
        database.put(b"a", b"in the log")
        database.put(b"b", b"in the log")
        read, waiting = folder.read, [moment]

        def read_and_compact(name):
            content = read(name)
            if waiting and waiting[0] in name:
                waiting.clear()
                # A range with no keys moves the log into a table, and leaves the older table where it is.
                database.compact_range(start=b"y" if flushes_only else None)
            return content

        monkeypatch.setattr(folder, "read", read_and_compact)
        assert (Database(folder, "store").values, waiting) == (dict(database), [])


WRITER = """
import itertools, plyvel, sys
database = plyvel.DB(sys.argv[1], create_if_missing=True, write_buffer_size=70_000)
for number in itertools.count(1):
    with database.write_batch() as batch:
        batch.put(b"%d" % (number % 200), b"%06d" % number * 200)
        batch.put(b"latest", b"%d" % number)
    if number % 150 == 0:
        database.compact_range()
    if number % 20 == 0:
        print(number, flush=True)
        sys.stdin.readline()
"""


@pytest.mark.slow
def test_a_leveldb_that_another_process_writes_and_compacts_is_read_as_of_one_moment(tmp_path):
    pytest.importorskip("plyvel")
    command = [sys.executable, "-c", WRITER, str(tmp_path / "store")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as writer:
        try:
            for _ in range(300):
                written = int(writer.stdout.readline())
                writer.stdin.write(b"go on\n")
                values = Database(Folder.on_disk(tmp_path), "store").values
                latest = int(values.pop(b"latest"))
                assert latest >= written
                numbers = sorted(int(value[: len(value) // 200]) for value in values.values())
                assert numbers == list(range(max(latest - 199, 1), latest + 1))
        finally:
            writer.kill()


@pytest.mark.parametrize("checks_sums", [True, False])
@pytest.mark.slow
def test_damaged_leveldb_files_are_refused_or_read(tmp_path, monkeypatch, checks_sums):
    if not checks_sums:
        # Whoever makes a hostile file can make its checksums too.
        monkeypatch.setattr(leveldb, "_check", lambda content, masked: None)
    chance, store = random.Random(2), shutil.copytree(FIXTURE / "data" / "messages", tmp_path / "store")
    files, refused = sorted(file for file in store.iterdir() if file.stat().st_size), 0
    for _ in range(600):
        whole = (file := chance.choice(files)).read_bytes()
        at = chance.choice([chance.randrange(len(whole)), -chance.randrange(1, min(len(whole), 100))])
        file.write_bytes(whole[:at] + chance.randbytes(chance.randint(1, 3)) + whole[at:][chance.randint(0, 3) :])
        try:
            Database(Folder.on_disk(tmp_path), "store")
        except BadInput:
            refused += 1
        file.write_bytes(whole)
    assert refused > 300


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


def test_no_value_in_a_world_crashes_the_import(gm):
    chance = random.Random(3)
    odd = [
        None,
        True,
        -1,
        0,
        7,
        99_999,
        10**30,
        1.5,
        float("nan"),
        "",
        "x",
        "\ud800",
        "party",
        [],
        [None],
        {},
        {"a": 1},
    ]
    for _ in range(60):
        chat, actors = saltmarsh()
        chat.logged("Mira", 19, 12).logged("Mira", 0, 4, value="temp")
        for node, key in chance.sample(list(_places([*chat.messages, *actors]))[1:], 25):
            node[key] = json.loads(json.dumps(chance.choice(odd)))
        write_world(chat, actors)
        assert gm.attempt("import world --dry-run").status in (0, 2)


def test_no_line_in_a_chat_log_crashes_the_import(gm):
    chance, lines = random.Random(4), OLD.strip().splitlines()
    for _ in range(60):
        text = list("\n".join(chance.choices(lines, k=40)))
        for _ in range(30):
            text[chance.randrange(len(text))] = chance.choice(["", "0", "99", "-", "[", "]", ":", " ", "\0", "&#0;"])
        Path("chatlog.html").write_text(chat_log("".join(text)))
        assert gm.attempt("import chatlog.html --dry-run").status in (0, 2)
