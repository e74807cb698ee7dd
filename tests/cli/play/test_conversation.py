"""Evenings played in a real pseudo-terminal."""

import stat
from pathlib import Path

import pytest

from tests.processes import ON_WINDOWS, ON_WINE
from tests.terminal import Terminal

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"
CONFIRM = "Record it anyway? y/N"


def test_an_evening(gm):
    with Terminal() as terminal:
        terminal.shows("There is no campaign")
        terminal.enter("new Cormyr --rules zhmykh")
        terminal.enter("join Bran --hd 6d10 --con 14 --hp 52")
        terminal.enter("join Мира --hd 6d8 --con 14 --hp 38")
        terminal.press("b 14")
        terminal.shows("damage Bran 14")
        terminal.press("\r")
        terminal.shows("38/52")
        terminal.enter("м 20 огонь")
        terminal.enter("b +4")

        terminal.enter("sr", then="Bran 42/52, d10")
        terminal.enter("11", then="Bran 42/52, d10")
        terminal.shows("cannot show")
        terminal.enter("9", then="Мира 18/38, d8")
        terminal.enter("u", then="Bran 42/52, d10")
        terminal.enter("6", then="Bran 50/52, d10")
        terminal.shows("Only 2 HP can be regained")
        terminal.enter("", then="Мира 18/38, d8")
        terminal.enter("5", then="Мира 25/38, d8")
        terminal.enter("")

        for line in ("nonsense", "damage --help", 'note "open', "play", "--lang en serve", "new Other --rules e5e"):
            terminal.enter(line)
        terminal.shows("play cannot run inside", "serve cannot run inside", "quit first")

        terminal.enter("afflict b exhaustion")
        terminal.enter("awake 2d", then="Bran, DC 10")
        terminal.shows("does not stop at 2. It jumps to 3")
        terminal.enter("9", then="Мира, DC 10")
        terminal.enter("")
        terminal.enter("+1h")
        assert [path.name for path in Path().iterdir()] == ["Cormyr.campaign"]
        terminal.enter("awake 1d", then="Bran, DC 15")
        terminal.press(CTRL_D)
        assert terminal.exit_status() == 0
    bran, mira = gm.json("status")["characters"].values()
    assert (bran["hp"], bran["hd"], bran["exhaustion"], bran["saves_due"]) == (50, 5, 3, [15])
    assert (mira["hp"], mira["hd"], mira["saves_due"]) == (25, 5, [10, 15])


@pytest.mark.skipif(ON_WINE, reason="Ctrl+C crashes Wine's pseudo-console, whatever runs in it.")
def test_ctrl_c_leaves_a_question_or_a_line_and_not_the_prompt(gm, party):
    gm("awake 3d")
    with Terminal() as terminal:
        terminal.asks("Bran, DC 10")
        terminal.press(CTRL_C)
        terminal.asks()
        terminal.press("b 14")
        terminal.shows("> b 14")
        terminal.press(CTRL_C)
        terminal.asks()
        terminal.press(CTRL_D)
        assert terminal.exit_status() == 0
    assert gm.json("status")["entries"] == 4


def test_it_warns_before_spare_dice_are_lost_or_a_die_is_wasted(gm, party):
    gm("damage Bran 20")
    with Terminal() as terminal:
        terminal.asks()
        terminal.enter("lr", then="Bran 32/52, d10")
        terminal.shows("3 spare hit dice")
        terminal.enter("+1h", then=CONFIRM)
        terminal.enter("m 5", then=CONFIRM)
        terminal.shows('"m 5" was not carried out')
        terminal.enter("", then="Bran 32/52, d10")
        terminal.enter("10 10 10", then=CONFIRM)
        terminal.shows("1 hit die would be wasted")
        terminal.enter("n", then="Bran 32/52, d10")
        terminal.enter("10 10")
        terminal.enter("hd m 4", then=CONFIRM)
        terminal.enter("y")
    assert [row["kind"] for row in gm.json("log")][-3:] == ["rest", "spend", "spend"]
    assert (gm.character("Bran")["hp"], gm.character("Bran")["hd"]) == (52, 6)


def test_someone_behind_is_offered_downtime_ahead_of_their_saves(gm, party):
    gm("downtime Mira 4d")
    with Terminal() as terminal:
        terminal.asks("Bran, downtime?")
        terminal.enter("y")
    assert gm.character("Bran")["saves_due"] == []


def test_it_follows_another_terminal_and_records_no_stale_answer(gm, party):
    gm("awake 3d\nwait 1h\nleave Mira")
    with Terminal() as terminal:
        terminal.asks("Bran, DC 10")
        gm("save Bran 12\ndamage Bran 7")
        terminal.shows("45/52")
        terminal.enter("12", then="Bran, DC 15")
        terminal.shows("Not recorded")
        terminal.enter("b 1")
    assert gm.character("Bran")["saves_due"] == [15]


def test_tab_completes_commands_names_and_options(gm, party):
    gm('join "Sir Bors" --hd 1d8 --con 10 --hp 9')
    with Terminal() as terminal:
        terminal.asks()
        for keys, line in (("dama\t", "damage"), (" si\t", 'damage "Sir Bors"'), (" 2 --cr\t", "2 --crit")):
            terminal.press(keys)
            terminal.until(lambda line=line: terminal.typed.endswith(line))
        terminal.press("\r")
        terminal.shows("7/9")


def test_history_is_private_and_keeps_no_secret(gm, party, home):
    with Terminal() as terminal:
        terminal.asks()
        terminal.enter("b 3")
        terminal.enter("note the king is a doppelganger --тайно")
    with Terminal() as terminal:
        terminal.asks()
        terminal.press(UP)
        terminal.until(lambda: terminal.typed == "> b 3")
    (file,) = home.rglob("history/*")
    assert file.read_text() == "b 3\n"
    # Windows has no modes, and keeps the user's own folders from others.
    assert ON_WINDOWS or stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize("word", ["quit", "exit", "Выход"])
def test_a_word_ends_it_even_at_a_question(gm, party, word):
    gm("awake 3d")
    with Terminal() as terminal:
        terminal.asks("Bran, DC 10")
        # On Windows, a word and Enter that come at once are taken for pasted text.
        terminal.press(word)
        terminal.shows(f"> {word}")
        terminal.press("\r")
        assert terminal.exit_status() == 0
