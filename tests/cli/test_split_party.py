"""While the party is split, each group is read at its own time, and its entries are filed as they were told."""

import csv
import random
from pathlib import Path

import pytest

from projections.campaign import Campaign


@pytest.fixture(autouse=True)
def party(gm):
    gm("""new T --rules 5e-2014
          join Mira --hd 5d8 --con 14 --hp 400
          join Bran --hd 7d12 --con 16 --hp 700
          join Odo --hd 5d8 --con 14 --hp 400
          session One
          effect Mira aid
          split scouts Mira
          wait others 9h""")


def entries(gm, line):
    return sorted(row["entry"] for row in gm.json(line))


def test_a_scene_and_a_session_take_in_what_a_lagging_group_does_next(gm):
    gm("""damage Mira 1 --source rats
          session Two
          scene Ambush
          damage Mira 10 --source goblins
          wait others 1h
          damage Bran 4 --source wolf
          damage Mira 3 --source goblins
          rest short Mira
          spend Mira 3
          damage Mira 2 --source bats""")
    assert entries(gm, "log --during ambush") == [11, 12, 15]
    assert entries(gm, "log --session 2") == list(range(10, 19))
    assert [gm.json(f"stats --session {n}")["characters"]["Mira"]["damage"] for n in (1, 2)] == [1, 15]
    assert gm.character("Mira", '--at "start of ambush"')["hp"] == 404
    assert gm.character("Mira", '--at "end of ambush"')["hp"] == 391
    assert "Mira: HP 404/405" in gm('recap "session 1"').out
    contents = gm("log --scenes").out
    assert contents.index("rats") < contents.index("Two") < min(map(contents.index, ["Ambush", "Short rest", "bats"]))
    gm("export story.md")
    story = Path("story.md").read_text(encoding="utf-8")
    assert story.index("rats") < story.index("Two") < story.index("Ambush") < story.index("goblins")
    gm("export log.csv")
    rows = csv.DictReader(Path("log.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {int(row["entry"]) for row in rows if row["session"] == "2"} == set(range(10, 19))
    gm("undo ambush")
    assert (gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == (403, 696)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_each_entry_is_filed_under_the_last_session_and_scene_typed_before_it(gm, seed):
    chance, sessions, scenes, playing = random.Random(seed), [[]], [], set()
    for number in range(9, 50):
        group, name = chance.choice([("scouts", "Mira"), ("others", "Bran"), ("others", "Odo")])
        action = chance.choices(["hit", "wait", "scene", "session", "shared"], [10, 4, 3, 1, 0.5])[0]
        if action == "hit":
            gm(f"damage {name} 1")
        elif action in ("wait", "shared"):
            gm(f"wait {group if action == 'wait' else 'party'} {chance.randint(1, 50)}m")
            playing -= {group} if action == "wait" else {"scouts", "others"}
        elif action == "scene":
            gm(f"scene place{number}x")
            scenes.append([number])
            playing = {"scouts", "others"}
        else:
            gm("session")
            sessions.append([])
            playing = set()
        sessions[-1].append(number)
        if action == "hit" and group in playing:
            scenes[-1].append(number)
    gm("regroup" if seed % 2 else "")
    for index, expected in enumerate(sessions, 1):
        assert [each for each in entries(gm, f"log --session {index}") if 9 <= each < 50] == expected
    for expected in scenes:
        assert [each for each in entries(gm, f"log --during place{expected[0]}x") if each < 50] == expected


def test_every_reader_shows_a_group_at_its_own_time(gm):
    for command in ("status", "replay"):
        shown = gm.json(command)
        assert (shown["now"], shown["characters"]["Mira"]["max_hp"]) == ("day 1 17:00", 405)
    assert gm.character("Mira", "--at 17:00")["max_hp"] == 400
    assert Campaign("T.campaign").seen().status(in_step=True).characters["Mira"].max_hp == 400
    assert "Mira" not in gm("diff --since 7").out.partition("#8")[2].partition("\n")[2]
    assert "400/400" not in gm("compare e5e").out.partition("Mira")[2].partition("\n")[0]
    assert "maximum HP 405 -> 400" in gm("undo 6 --dry-run").out
    assert "only between" not in gm('compare --if "undo 6"').out
    gm("leave Mira")
    assert gm.character("Mira")["max_hp"] == 405


def test_a_save_in_a_groups_future_is_neither_listed_nor_answered(gm):
    gm("downtime others 2d")
    assert "save" not in gm("audit").out
    assert "no save due yet" in gm("save Mira fail", 1).err
    gm("regroup\nsave Mira fail")
    assert gm.character("Mira")["exhaustion"] == 1


@pytest.mark.parametrize("arrival", ["leave Odo\njoin Odo", "join Fen --hd 2d8 --con 10 --hp 9"])
def test_nobody_drags_a_group_forward_by_joining_it(gm, arrival):
    gm(f"wait scouts 12h\n{arrival}")
    assert gm.json("damage Bran 1")["at"] == "day 1 17:00"
