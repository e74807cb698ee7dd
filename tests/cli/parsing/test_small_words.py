"""A word such as "and" or "for" is not taken for the start of a name."""

import pytest

from cli.context import Context
from cli.play.session import PlaySession

NAMES = ["Мира", "Бран", "Игорь", "Настя", "Добрыня", "Andrea", "Forrest", "Tom", "Bob"]


@pytest.fixture(autouse=True)
def party(gm):
    gm("new T --rules 5e-2014\n" + "\n".join(f"join {name} --class 'cleric 5' --con 14" for name in NAMES))


def last_named(gm):
    event = gm.json(f"show {gm.json('status')['entries']}")["event"]
    return event.get("on") or event["who"]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("урон Мире и Брану 5", ["Мира", "Бран"]),
        ("урон Брану на 5", ["Бран"]),
        ("урон по Брану 5", ["Бран"]),
        ("damage Bob and Tom for 5", ["Bob", "Tom"]),
        ("damage to Bob 5", ["Bob"]),
        ("rest short for Bob", ["Bob"]),
        ("wait Bob until 22:00", ["Bob"]),
        ("wait for 3h", NAMES),
        ("ждать до 22:00", NAMES),
        ("damage to 5", ["Tom"]),
        ("урон м и б 5", ["Мира", "Игорь", "Бран"]),
        ("damage Bob,to 5", ["Bob", "Tom"]),
    ],
)
def test_in_a_command(gm, line, meant):
    gm(line)
    assert last_named(gm) == meant


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Мира и Бран 5", ["Мира", "Бран"]),
        ("Bob for 5", ["Bob"]),
        ("Bob and Tom aid", ["Bob", "Tom"]),
        ("Bob bless on Tom and Forrest", ["Tom", "Forrest"]),
        ("Мира благословение на Брана и Настю", ["Бран", "Настя"]),
    ],
)
def test_at_the_prompt(gm, line, meant):
    PlaySession(Context(None)).play(line)
    assert last_named(gm) == meant


@pytest.mark.parametrize("line", ["heal Bob to 38", "damage Bob to Andrea 5", "лечение Брану до 20"])
def test_one_that_may_change_the_meaning_is_refused(gm, line):
    assert "is not understood among the names" in gm(line, status=2).text
