"""The GM's text in a vault stays with its session, whatever happens to the sessions' numbers."""

import re
import shutil
from pathlib import Path

import pytest

from tests.cli.formats.test_chronicle import notes

# Written by release 0.2.1, which knew a session's note by its number.
EARLIER = Path(__file__).parents[3] / "fixtures" / "vault-by-numbers"
STORY = """
    new T --rules 5e-2014
    join Oda --hd 3d8 --con 10 --hp 18
    session Ford
    wait 1h
    wait 1h
    session Barrow
    wait 1h
    session Crypt
    wait 1h
"""
CHANGES = {
    "session Mill --after 4": ["Ford", "Mill", "Barrow", "Crypt"],
    "session Mill --before 3": ["Mill", "Ford", "Barrow", "Crypt"],
    "move 8 --after 4": ["Ford", "Crypt", "Barrow"],
    "undo 6": ["Ford", "Crypt"],
    "undo 6\nsession Barrow --after 5": ["Ford", "Barrow", "Crypt"],
}


def write_in_each_session():
    for path in Path("vault/Sessions").iterdir():
        text = path.read_text("utf-8")
        path.write_text(text + "Mine, about " + re.search(r'title: "(\w+)', text)[1], "utf-8")


def titles_by_text():
    written = (text for text in notes().values() if "Mine, about" in text)
    return {text.rpartition(" ")[2]: re.search(r"# Session \d: (\w+)", text)[1] for text in written}


@pytest.mark.parametrize("is_earlier", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_the_gms_text_stays_under_its_title(gm, change, is_earlier):
    if is_earlier:
        shutil.copytree(EARLIER, ".", dirs_exist_ok=True)
    else:
        gm(STORY + "export vault/")
    write_in_each_session()
    gm(f"{change}\nexport vault/")
    assert titles_by_text() == {title: title for title in ("Ford", "Barrow", "Crypt")}
    listed = re.findall(r"- \[\[(Sessions/Session (\d)[^|]*)\|.*\]\]: (\w+)", notes()["T.md"])
    assert [(int(number), title) for _, number, title in listed] == list(enumerate(CHANGES[change], 1))
    assert all(f"# Session {number}: {title}" in notes()[f"{path}.md"] for path, number, title in listed)
    assert len(notes("vault/Sessions")) == max(len(listed), 3)
    before = notes()
    gm("export vault/")
    assert notes() == before


def test_a_note_keeps_the_gms_name_for_it_and_follows_a_new_title(gm):
    gm(STORY + "export vault/")
    write_in_each_session()
    Path("vault/Sessions/Session 2.md").rename("vault/Sessions/The wight.md")
    said = gm("amend 6 session Mound\nsession Mill --after 4\nexport vault/").out
    assert titles_by_text()["Barrow"] == "Mound" and "Session 3.md → Session 4.md" in said
    assert notes("vault/Sessions").keys() == {"Session 1.md", "Session 2.md", "The wight.md", "Session 4.md"}


def test_the_first_session_keeps_its_note_when_it_gets_a_title(gm):
    gm("new T --rules 5e-2014\nexport vault/")
    note = Path("vault/Sessions/Session 1.md")
    note.write_text(note.read_text("utf-8") + "Mine, about Ford", "utf-8")
    gm("session Ford\nexport vault/")
    assert titles_by_text() == {"Ford": "Ford"}


@pytest.mark.parametrize("past", ["--known-at 4", "--at 09:00", "--before barrow", "--known-at 4 --overwrite"])
def test_a_vault_is_not_rewound(gm, past):
    gm(STORY + "export vault/")
    before = notes()
    assert "new folder" in gm(f"export vault/ {past}", 2).err and notes() == before
    gm(f"export then/ {past}")
    assert notes("then/Sessions").keys() == {"Session 1.md"}
