"""What reaches the terminal, and how a command finds its campaign."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.terminal import Terminal

PARTY = """
new Test --rules zhmykh
join Mira --hd 5d8 --con 14 --hp 38
"""


def at_a_terminal(line, **variables):
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    return Terminal(sys.executable, "-m", "cli", *line.split(), env=environment | {"TERM": "xterm"} | variables)


def ended(line, **variables):
    with at_a_terminal(line, **variables) as terminal:
        assert terminal.exit_status() == 0
    return terminal


def test_colour_is_only_for_terminals_that_want_it(gm):
    gm(PARTY)
    assert "green" in ended("status").colours
    assert "green" not in ended("status", NO_COLOR="1").colours
    assert "\x1b" not in gm.process("status").stdout


def test_a_users_text_is_never_obeyed(gm):
    gm(PARTY)
    gm.attempt(["note", "[bold]\x1b]0;title\x07\x9b2J\nsecond line"])
    terminal = ended("log")
    assert r"[bold]\x1b]0;title\x07\x9b2J" in terminal.text and terminal.title != "title"
    for shown in (gm("log").out, gm("log --json").out, gm("show 3").out):
        assert "[bold]" in shown
        assert "\x1b]" not in shown
        assert not set(shown) & {"\x07", "\x9b"}


@pytest.mark.parametrize(("answer", "life", "status"), [("y", "dead", 0), ("n", "up", 1)])
def test_a_death_in_hindsight_is_asked_about(gm, answer, life, status):
    gm(PARTY + "damage Mira 5\nwait 1h")
    with at_a_terminal("amend 3 damage Mira 100+1d4") as terminal:
        terminal.shows("Mira dead. Record it")
        rolled = re.search(r"damage (\d+) ", terminal.text)[1]
        terminal.press(f"{answer}\r")
        assert terminal.exit_status() == status
    assert gm.character("Mira")["life"] == life
    assert (f"damage {rolled} " in gm("log").out) == (answer == "y")


def test_a_terminal_takes_and_shows_russian(gm):
    gm(PARTY)
    ended("вступить Алёна --кх 3к6 --тел 12 --оз 17")
    assert re.search("Алёна.*ОЗ|ОЗ.*Алёна", ended("статус", RESTLEDGER_LANG="ru").text, re.DOTALL)


def test_cyrillic_survives_an_ascii_locale(gm):
    gm(PARTY + "join Алёна --hd 3d6 --con 12 --hp 17")
    assert "Алёна" in gm.process("status", env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}).stdout


def test_the_demo_gives_way_to_a_real_campaign(gm):
    shown = gm("demo").out
    assert "[undone]" in shown
    assert "Try next" in shown
    before = Path("demo.campaign").read_bytes()
    gm("demo")
    assert Path("demo.campaign").read_bytes() == before
    assert gm.json("status")["campaign"] == "The Sunken Crypt"
    gm(PARTY)
    assert gm.json("status")["campaign"] == "Test"


def test_what_the_demo_suggests_works(gm):
    suggestions = gm("demo").out.partition("Try next:")[2].strip().splitlines()
    for line in suggestions:
        command = line.strip().split("  ")[0]
        # These two stay open, and have tests of their own.
        gm(f"{command} --help" if command.endswith(("play", "serve")) else command)
    assert len(suggestions) >= 5


def test_several_campaigns_need_a_choice(gm, monkeypatch):
    gm("new One --rules e5e\nnew Two --rules zhmykh")
    assert "One.campaign, Two.campaign" in gm("status", 2).err
    monkeypatch.setenv("RESTLEDGER_CAMPAIGN", "One.campaign")
    assert gm.json("status")["rules"] == "e5e"
    assert gm.json("-c Two.campaign status")["rules"] == "zhmykh"


def test_a_run_is_all_or_nothing_and_one_undo(gm):
    gm(PARTY)
    Path("bad.txt").write_text("damage Mira 5\n\n# a comment\ndamage Nobody 5\n")
    assert "Line 4" in gm("run bad.txt", 2).err
    assert gm.json("status")["entries"] == 2
    Path("good.txt").write_bytes("\ufeffdamage Mira 5  # a rat\r\ndamage Mira 7\r\nundo\r\nrest short\r\n".encode())
    gm("run good.txt")
    assert gm.character("Mira")["hp"] == 33
    gm("undo")
    assert (gm.character("Mira")["hp"], gm.json("status")["now"]) == (38, "day 1 08:00")
    gm("redo")
    assert (gm.character("Mira")["hp"], gm.json("status")["now"]) == (33, "day 1 09:00")


def test_a_run_from_a_pipe_can_start_a_campaign(gm):
    assert gm.process("run", "-", input=PARTY + "damage Nobody 1").returncode == 2
    assert list(Path().iterdir()) == []
    assert gm.process("run", "-", input=PARTY).returncode == 0
    assert gm.character("Mira")["hp"] == 38


def test_times_need_no_quotes_and_russian_needs_no_switch(gm):
    gm(PARTY + "wait 5h\nурон mira 2к1 --в день 1 09:00\nотдых короткий все")
    assert [(row["kind"], row["at"]) for row in gm.json("log")[2:]] == [
        ("wait", "day 1 08:00"),
        ("damage", "day 1 09:00"),
        ("rest", "day 1 13:00"),
    ]
    assert gm.character("Mira")["hp"] == 36


def test_licences_gives_the_attribution_of_both_srds(gm):
    said = gm("--licences").out
    assert "(“SRD 5.1”) by Wizards of the Coast LLC" in said and "(“SRD 5.2”) by Wizards of the Coast LLC" in said
