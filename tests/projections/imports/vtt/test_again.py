"""Importing a game again, and following one while it runs."""

import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from cli.formats.folder_follower import follow
from ledger.errors import LedgerError
from projections.campaign import Campaign
from tests.games import (
    Chat,
    actor,
    chat_log,
    entries,
    problems,
    put_actors,
    put_messages,
    saltmarsh,
    write_manifest,
    write_world,
)


def hits(gm):
    return [row["event"]["amount"] for row in entries(gm, "damage")]


def test_a_world_imported_message_by_message_loses_and_doubles_nothing(gm):
    chat, actors = saltmarsh()
    messages = chat.messages
    for count in range(1, len(messages) + 1):
        chat.messages = messages[:count]
        write_world(chat, actors)
        gm("import world")
    assert hits(gm) == [8, 11, 14, 5, 4]
    starts = [(row["event"]["rest"], row["event"]["at"]) for row in entries(gm, "rest")]
    assert (len(starts), len(set(starts))) == (6, 3)
    assert (len(entries(gm, "session")), gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == (2, 19, 27)


def test_the_gms_corrections_stand(gm):
    chat = Chat().card("Mira", 24, 20).card("Mira", 20, 15).card("Bran", 24, 23)
    write_world(chat, [actor("Mira", hp=15), actor("Bran", hp=23)])
    gm("import world")
    first, second, _ = (row["entry"] for row in entries(gm, "damage"))
    gm(f"undo {first}\namend {second} damage Mira 2\nsheet Mira --name Myra --hp 30")
    count, mira = len(entries(gm)), gm.character("Myra")
    gm("import world")
    assert len(entries(gm)) == count
    write_world(chat.card("Bran", 23, 20), [actor("Mira", hp=15), actor("Bran", hp=20)])
    gm("import world")
    assert (len(entries(gm)), gm.character("Myra")["hp"]) == (count + 1, mira["hp"])
    write_world(chat.rest("Mira", "long"), [actor("Mira"), actor("Bran", hp=20)])
    gm("import world")
    assert gm.character("Myra")["max_hp"] == 30


def test_a_character_renamed_in_foundry_is_the_same_one(gm):
    chat = Chat().card("Mira", 24, 20)
    write_world(chat, [actor("Mira", hp=20)])
    gm("import world")
    write_world(chat.card("Mira", 20, 12), [actor("Mira", hp=12) | {"name": "Mira the Bold"}])
    gm("import world")
    assert {name: each["hp"] for name, each in gm.json("status")["characters"].items()} == {"Mira": 12}


def test_what_an_older_release_passed_over_is_counted_and_not_added(gm, monkeypatch):
    chat = Chat().card("Mira", 24, 10).say("Mira", "Mira, lange Rast.", flavor="Lange Rast").card("Mira", 24, 20)
    write_world(chat, [actor("Mira", hp=20)])
    with monkeypatch.context() as older:
        older.setattr("projections.imports.vtt.foundry_messages.kind_of_rest", lambda heading, sentence: None)
        older.setattr("projections.import_origins._SECOND_READER", "")
        gm("import world")
    before, report = gm.json("status"), gm("import world").out
    assert "Nothing new" in report
    assert "could not read (1)" in report
    assert gm.json("status") == before
    write_world(chat.say("Mira", "Mira, lange Rast.", flavor="Lange Rast"), [actor("Mira")])
    gm("import world")
    assert (len(entries(gm, "rest")), gm.character("Mira")["hp"]) == (1, 24)


def test_copies_that_read_one_message_differently_merge_it_once(gm):
    gm("new T --rules 5e-2014\nexport other.copy.jsonl\n-c other.copy import other.copy.jsonl")
    for campaign, kind in ("T.campaign", "fire"), ("other.copy", ""):
        write_world(Chat().card("Mira", 24, 20, kind=kind), [actor("Mira", hp=20)])
        gm(f"-c {campaign} import world")
    gm("import other.copy --yes")
    assert (hits(gm), gm.character("Mira")["hp"]) == ([4], 20)


def test_an_import_undone_whole_can_be_made_again(gm):
    write_world(*saltmarsh())
    gm("new T --rules 5e-2014\nimport world\nundo")
    assert gm.json("status")["characters"] == {}
    gm("import world --party Bran")
    assert {name: each["hp"] for name, each in gm.json("status")["characters"].items()} == {"Bran": 27}


@pytest.mark.parametrize("restoring", ["redo", "undo {undo}", "redo {hit}"])
def test_an_import_that_was_made_again_cannot_be_restored_beside_it(gm, restoring):
    write_world(*saltmarsh())
    gm("new T --rules 5e-2014\nimport world")
    hit, undo = entries(gm, "damage")[0]["entry"], gm.json("undo")["entry"]
    gm("import world")
    before = gm.json("status")
    assert "would count twice" in gm(f"{restoring.format(undo=undo, hit=hit)} --yes", 1).err
    assert gm.json("status") == before
    gm(f"undo\nredo {undo}\nimport world")
    assert gm.json("status")["characters"] == before["characters"]


def test_a_game_goes_into_the_campaign_that_a_server_already_has(gm, database):
    write_world(*saltmarsh())
    gm(f"-c {database} new T --rules 5e-2014\n-c {database} import world")
    assert set(gm.json(f"-c {database} status")["characters"]) == {"Mira", "Bran"}


def test_a_cleared_chat_goes_on_after_what_the_gm_has_typed(gm):
    write_world(Chat().card("Mira", 24, 20), [actor("Mira", hp=20)])
    gm("import world\nwait 3h")
    later = Chat().next_week().card("Mira", 20, 11, _id="another")
    write_world(later, [actor("Mira", hp=11)])
    gm("import world")
    first, second = (row["event"]["at"] for row in entries(gm, "damage"))
    assert (second - first, problems(gm)) == (180, [])


@contextmanager
def following(gm, path):
    """Yields a function that waits for the next thing told."""
    gm("new T --rules 5e-2014")
    stop, told = threading.Event(), queue.Queue()
    arguments = Campaign("T.campaign"), path, stop, told.put
    thread = threading.Thread(target=follow, args=arguments, kwargs={"seconds": 0.05})
    thread.start()
    try:
        yield lambda: told.get(timeout=60)
    finally:
        stop.set()
        thread.join()


def test_following_a_leveldb_that_is_open_and_being_written(gm):
    plyvel = pytest.importorskip("plyvel")
    write_manifest(Path("world"))
    chat = Chat(int(time.time()) - 300).card("Mira", 24, 20)
    with (
        plyvel.DB("world/data/messages", create_if_missing=True) as messages,
        plyvel.DB("world/data/actors", create_if_missing=True) as actors,
    ):
        put_messages(messages, chat.messages)
        put_actors(actors, [actor("Mira", hp=20)])
        with following(gm, "world") as next_told:

            def play(until, **sheet):
                put_messages(messages, chat.messages)
                put_actors(actors, [actor("Mira", **sheet)])
                while not until():
                    assert not isinstance(next_told(), LedgerError)

            next_told()
            chat.card("Mira", 20, 9)
            play(lambda: hits(gm) == [4, 11], hp=9)
            messages.compact_range()
            chat.card("Mira", 9, 8, after=5)
            play(lambda: hits(gm) == [4, 11, 1], hp=8)
            # What the GM takes back does not return, and a die waits for its rest.
            gm(f"undo {entries(gm, 'damage')[-1]['entry']}")
            chat.roll("Mira", "hitDie", 8, 3, 5, after=5).card("Bran", 9, 9, after=1)
            put_messages(messages, chat.messages)
            time.sleep(0.3)
            chat.rest("Mira", "short", after=5)
            play(lambda: entries(gm, "spend"), hp=13, used=1)
    assert (hits(gm), gm.character("Mira")["hp"]) == ([4, 11, 1], 13)


def test_following_passes_over_a_line_that_is_half_written(gm):
    whole = chat_log("2021-05-01\nMira: Taking long rest.\nDamage [3] -> [to Mira]\nDamage [2] -> [to Mira]")
    Path("game").mkdir()
    Path("game/chatlog.html").write_text(whole[:-20])
    with following(gm, "game") as next_told:
        next_told()
        assert hits(gm) == [3]
        Path("game/chatlog.html").write_text(whole)
        next_told()
        assert hits(gm) == [3, 2]
        shutil.rmtree("game")
        assert isinstance(next_told(), LedgerError)


def test_only_a_folder_can_be_followed(gm):
    shutil.make_archive("world", "zip", write_world(*saltmarsh()))
    assert "only those can be followed" in gm("import world.zip --follow", 2).err
    assert list(Path().glob("*.campaign")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
@pytest.mark.slow
def test_the_command_follows_until_it_is_interrupted(gm):
    chat = Chat().card("Mira", 24, 20)
    write_world(chat, [actor("Mira", hp=20)])
    command = [sys.executable, "-m", "cli", "import", "world", "--follow"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert any("Press Ctrl-C" in line for line in process.stdout)
            write_world(chat.card("Mira", 20, 13), [actor("Mira", hp=13)])
            assert any("hits: 1" in line for line in process.stdout)
        finally:
            process.send_signal(signal.SIGINT)
    assert (process.returncode, gm.character("Mira")["hp"]) == (0, 13)
