"""Importing a game again after the GM has shifted the times of its entries."""

from pathlib import Path

import pytest

from tests.games import Chat, actor, chat_log, entries, problems, write_world
from tests.projections.imports.test_reimport_after_shifts import story
from tests.projections.imports.vtt.test_again import following

NIGHT = "2021-05-01\nDamage [3] -> [to Mira]\nMira: Taking long rest."
AFTER_THE_NIGHT = [
    ("undo {rest}", "08:00 3, 08:00 2"),
    ("amend {rest} rest long --for 10h", "22:00 rest, 32:00 2"),
    ("amend {rest} rest short --for 1h", "22:00 rest, 23:00 2"),
    ("rest short --after {rest}", "22:00 rest, 30:00 rest, 31:00 2"),
]


def write_log(text):
    Path("game").mkdir(exist_ok=True)
    Path("game/chatlog.html").write_text(chat_log(text))


def shift(gm, line):
    numbers = {name: entries(gm, kind)[0]["entry"] for name, kind in {"rest": "rest", "hit": "damage"}.items()}
    gm(f"{line.format(**numbers)} --yes")


@pytest.mark.parametrize(
    "line",
    ["undo {rest}", "amend {rest} rest long --for 10h", "rest short --after {hit}", "move {rest} --before {hit}"],
)
@pytest.mark.parametrize("has_calendar", [False, True])
def test_a_world_is_imported_once_and_goes_on_from_the_shifted_story(gm, line, has_calendar):
    chat = Chat()
    chat.game_minute = 1000 if has_calendar else None
    chat.card("Mira", 24, 20).card("Mira", 20, 24, kind="healing")
    chat.game_minute = 1480 if has_calendar else None
    write_world(chat.rest("Mira", "long").card("Mira", 24, 21), [actor("Mira", hp=21)])
    gm("new T --rules 5e-2014\nimport world")
    shift(gm, line)
    count, shifted = len(entries(gm)), story()
    gm("import world")
    assert len(entries(gm)) == count
    write_world(chat.card("Mira", 21, 20), [actor("Mira", hp=20)])
    gm("import world")
    assert story() == f"{shifted}, {shifted.rpartition(', ')[2][:5]} 1" and problems(gm) == []


@pytest.mark.parametrize(("line", "expected"), AFTER_THE_NIGHT)
def test_what_is_new_follows_a_corrected_last_night(gm, line, expected):
    write_log(NIGHT)
    gm("new T --rules 5e-2014\nimport game")
    shift(gm, line)
    write_log(f"{NIGHT}\nDamage [2] -> [to Mira]")
    gm("import game")
    assert story().endswith(expected) and problems(gm) == []


@pytest.mark.parametrize(("line", "expected"), AFTER_THE_NIGHT)
def test_so_does_what_comes_while_following(gm, line, expected):
    write_log(NIGHT)
    with following(gm, "game") as next_told:
        next_told()
        shift(gm, line)
        write_log(f"{NIGHT}\nDamage [2] -> [to Mira]")
        while len(entries(gm, "damage")) < 2:
            next_told()
    assert story().endswith(expected) and problems(gm) == []
