from pathlib import Path

from ledger import limits


def test_each_line_is_a_command_and_errors_do_not_end_it(gm, party):
    lines = "\ufeffb 14\r\n\r\n# a comment\nnonsense\nrest --help\nhelp\nко\nhd b 5\nquit\nb 1\n"
    done = gm.process("play", input=lines)
    assert done.returncode == 0
    assert "nonsense" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    assert gm.character("Bran")["hp"] == 45


def test_lines_that_are_no_text_or_too_long_are_refused_whole(gm, party):
    overlong = b"note " + b"x" * limits.LINE_CHARACTERS * 4 + b"   b 14\n"
    done = gm.process("play", input="note привет\n".encode("cp1251") + overlong + b"m 1", encoding=None)
    assert b"UTF-8" in done.stderr
    assert b"too long" in done.stderr
    assert gm.json("status")["entries"] == 4


def test_the_campaign_stays_the_same_when_another_appears(gm, party):
    gm.process("play", input="-c U.campaign status\nbackup U.campaign\nb 2\n")
    assert Path("U.campaign").exists()
    assert gm.json("-c T.campaign status")["characters"]["Bran"]["hp"] == 50


def test_new_leaves_the_demo_for_the_new_campaign(gm):
    gm.process("play", input="demo\nnew T --rules e5e\njoin Ash --hd 1d8 --con 10 --hp 8\na 3\n")
    assert gm.character("Ash")["hp"] == 5


def test_a_file_that_is_no_campaign_is_refused_at_once(gm):
    Path("T.campaign").write_text("not a campaign, only some text")
    assert gm.process("play", input="status\n").returncode == 3
