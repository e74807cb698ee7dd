"""`edit`: a part of the story as text, and what changing that text records."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from cli.formats.story_text import read_story_text, story_text
from ledger.errors import Refused
from ledger.events import Resource
from projections import requests as do
from projections.campaign import Campaign
from projections.recording.editing.lines import EditedLine
from tests.scenario import play
from tests.terminal import Terminal

PARTY = "new T --rules 5e-2014\njoin Mira --hd 5d8 --con 14 --hp 38\njoin Bran --hd 5d10 --con 16 --hp 49\n"
EVENING = "scene goblins; damage Bran 30; rest short; spend Bran 7; scene ogre; damage Bran 10"


@pytest.fixture
def table(gm):
    gm(PARTY)
    return gm


@pytest.fixture
def evening(table):
    """Entries 4 to 9."""
    play(table, EVENING)
    return table


def entries(gm):
    return gm.json("status")["entries"]


def story(gm, part=""):
    """The commands after the set-up."""
    return [line["command"] for line in gm.json(f"edit {part} --print")["lines"] if line["entry"] > 3]


def write(gm, lines):
    """Saves a text with the set-up and these lines, `;` between them. A bare number is that line as it is."""
    printed = {line["entry"]: line["command"] for line in gm.json("edit --print")["lines"]}
    rows = (row.strip() for row in f"1;2;3;{lines}".split(";"))
    Path("text.txt").write_text(
        "".join(f"{r}: {printed[int(r)]}\n" if r.isdigit() else f"{r}\n" for r in rows), "utf-8"
    )


def edit(gm, lines, status=0, options="--yes"):
    write(gm, lines)
    before = entries(gm)
    result = gm(f"edit --from text.txt {options}", status)
    assert not status or entries(gm) == before
    return result


def replaced(gm, old, new, part=""):
    text = gm(f"edit {part} --print").out
    assert old in text
    Path("text.txt").write_text(text.replace(old, new), "utf-8")


def test_the_text_has_numbered_commands_and_shows_times_and_hp(evening):
    text = evening("edit --print").out
    assert "\n5: damage Bran 30\n" in text
    assert "# day 1 09:00  Mira 38/38, Bran 29/49\n8: scene ogre\n" in text
    assert story(evening, "ogre") == ["scene ogre", "damage Bran 10"]
    assert story(evening, "last short rest") == ["rest short", "spend Bran d10:7"]
    assert story(evening, "day 1") == story(evening) and len(story(evening, "5..8")) == 4


@pytest.mark.parametrize("scenario", sorted((Path(__file__).parents[2] / "fixtures/format-2").glob("*.jsonl")))
def test_every_kind_of_entry_comes_back_unchanged_however_it_is_spaced(gm, scenario):
    gm(f"import '{scenario.as_posix()}' --yes")
    before, sessions = entries(gm), len(Campaign(next(Path().glob("*.campaign"))).seen().sessions())
    for session in range(1, sessions + 1):
        text = gm(f"edit session {session} --print").out
        Path("text.txt").write_text(re.sub(r"(?m)^(\d+): (\w+)", r" \1 :  \2 ", text), "utf-8")
        assert "unchanged" in gm("edit --from text.txt").out
    assert entries(gm) == before


def test_other_spellings_record_nothing(evening):
    assert "unchanged" in edit(evening, "4; 5: b 30; 6: sr; 7: hd bran 7; 8; 9: урон br 10", options="").out


def test_one_undo_takes_back_everything_and_one_redo_restores_it(evening):
    before = story(evening)
    edit(evening, "4; 5: damage Bran 3; m 4; 8; 6; 7")
    after = story(evening)
    assert after == ["scene goblins", "damage Bran 3", "damage Mira 4", "scene ogre", "rest short", "spend Bran d10:7"]
    evening("undo")
    assert story(evening) == before
    evening("redo")
    assert story(evening) == after


def test_neighbours_move_as_one_entry(table):
    play(table, "; ".join(f"note {letter}" for letter in "abcde"))
    edit(table, "7; 8; 4; 5; 6")
    assert story(table) == [f"note {letter}" for letter in "deabc"]
    assert entries(table) == 9


def test_new_first_and_last_lines_of_a_scene(evening):
    evening("wait 1h")
    Path("text.txt").write_text("heal Bran 1\n8: scene ogre\n9: damage Bran 10\nheal Bran 2\n")
    evening("edit ogre --from text.txt --yes")
    assert story(evening)[4:] == ["heal Bran 1", "scene ogre", "damage Bran 10", "heal Bran 2", "wait 1h"]


def test_without_a_terminal_or_yes_it_only_previews(evening):
    result = edit(evening, "4; 6; 7; 8; 9", 1, "")
    assert "HP 19 -> 39" in result.out and "--yes" in result.err
    assert json.loads(edit(evening, "4; 6; 7; 8; 9", 1, "--json").out)["changes"][0]["action"] == "undone"
    assert "Dry run" in edit(evening, "4; 6; 7; 8; 9", 0, "--dry-run --yes").out
    assert entries(evening) == 9


@pytest.mark.parametrize(
    ("lines", "status", "said"),
    [
        ("4; 5: damage Nobody 3", 2, "Line 5: Nobody is called"),
        ("4; 5; 5", 2, "Line 6: Entry 5 is on line 5 too"),
        ("4; 40: damage Bran 3", 2, "Line 5: Entry 40 is not in this part"),
        ("4; undo 5", 2, "Line 5: The text tells what happened"),
        ("4; status", 2, "Line 5:"),
        ("4; 5:", 2, "Line 5: The line is empty"),
        ("4; heal Bran 3 --after 9", 2, "Line 5: The order of the lines decides"),
        ("4; note 'open", 2, "Line 5: A quote is not closed"),
        ("4; spend Bran 3; 5", 2, "Line 5: Hit dice are spent after a rest"),
        (f"4; note {'a' * 40_000}", 2, "is too long"),
        ("4; 5; rest long; rest long; 8", 1, "Line 7: Not recorded."),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_text_names_its_line_and_is_kept(evening, lines, status, said):
    result = edit(evening, lines, status)
    assert said in result.err and "edit --from text.txt" in result.err


@pytest.mark.parametrize(
    ("old", "new"), [("1: new T", "1: new U"), ("1: new T", "# "), ("1: new T", "note a\n1: new T")]
)
def test_the_first_entry_stays(evening, old, new):
    replaced(evening, old, new)
    assert "Entry 1 begins the campaign" in evening("edit --from text.txt --yes", 2).err


def test_too_many_changes_are_refused(evening):
    assert "1000 lines" in edit(evening, "; ".join(["note a"] * 1_001), 2).err


def test_an_empty_text_undoes_nothing(evening):
    Path("text.txt").write_text("")
    assert "empty" in evening("edit ogre --from text.txt --yes", 2).err


def test_only_the_end_result_is_judged(table):
    play(table, "damage Bran 40; damage Bran 5; rest long")
    # Until the last changes, Bran is dead, and one long rest is too many.
    edit(table, "4: damage Bran 200; revive Bran; heal Bran 9; 5; rest long; 6: wait 1h")
    play(table, "= Bran.hp=49; = audit")


def test_a_death_needs_consent(evening):
    assert "leave Bran dead" in edit(evening, "4; 5; 6; 7; 8; 9: damage Bran 100", 1, "").err
    campaign = Campaign("T.campaign")
    with pytest.raises(Refused, match="Bran dead"):
        campaign.edit(campaign.seen().story(9), [EditedLine(9, do.Damage("Bran", 100))])
    evening("edit --from text.txt --yes")
    assert evening.character("Bran")["life"] == "dead"


@pytest.mark.parametrize(
    ("lines", "rests"),
    [
        ("4; 5; 6; 7; spend Bran 1; 8; 9; 10", [6, 6]),
        ("4; 5; 6; 8; 9; 10; 7", [10]),
        ("4; 5; 7; 8; 9; 10", []),
        ("4; 5; 8; 9; 10; 7", [10]),
        ("4; 5; 7; 8; 6; 9; 10", [6]),
        ("4; 5; rest short --for 2h; 7; 8; 9; 10", [12]),
    ],
)
def test_hit_dice_belong_to_the_rest_above(evening, lines, rests):
    evening("rest short")
    edit(evening, lines)
    part = Campaign("T.campaign").seen().story()
    assert [line.event.rest for line in part.lines if line.event.kind == "spend"] == rests


def test_a_night_in_camp(table):
    play(table, "damage Bran 5; camp --watch Bran=1h; damage Mira 4; wake; damage Mira 1")
    assert story(table) == ["damage Bran 5", "camp long --watch Bran=1h", "damage Mira 4", "wake", "damage Mira 1"]
    assert "no camp above" in edit(table, "4; 6; 7; 8", 2).err
    edit(table, "4; 5: camp --watch Mira=1h; 6; 8; wake --for 9h")
    assert story(table)[1:] == ["camp long --watch Mira=1h", "damage Mira 4", "damage Mira 1", "wake --for 9h"]
    edit(table, "4; 5: rest long; 6; 8")
    play(table, '= Mira.hp=33 Bran.hp=49 now="day 1 16:00"')


def test_a_forgotten_camp_goes_around_entries(table):
    play(table, "damage Bran 5; damage Mira 4; damage Mira 1")
    edit(table, "4; camp; 5; wake; 6")
    assert story(table) == ["damage Bran 5", "camp long", "damage Mira 4", "wake", "damage Mira 1"]
    play(table, '= Bran.hp=49 now="day 1 16:00"')


def test_two_nights_change_places(table):
    play(table, "damage Bran 1; camp; damage Bran 2; wake; camp; damage Bran 3; wake")
    edit(table, "8; 9; 10; 5; 4; 6; 7")
    assert "; ".join(story(table)) == "camp long; damage Bran 3; wake; camp long; damage Bran 1; damage Bran 2; wake"


def test_an_effect_of_ones_own_keeps_its_terms(table):
    table("effect Mira ward --max 5 --resist fire --for 3h")
    replaced(table, "--max 5", "--max 7")
    assert "details" not in table("edit --from text.txt --yes").out
    play(table, 'damage Mira 10 fire; = Mira.hp=40 Mira.effects.ward.until="day 1 11:00"')


def test_a_line_that_cannot_show_all_of_its_entry_says_so_when_it_is_changed(table):
    Path("own.toml").write_text('extends = "5e-2014"\nname = "own"\n[effects.ward]\nminutes = 60\nno_healing = true\n')
    play(table, "rules use own.toml; effect Mira ward; undo 4")
    replaced(table, "effect Mira", "effect Bran")
    assert "#5 had details" in table("edit --from text.txt --yes").out


def test_lines_around_an_ambush_in_the_night(table):
    play(table, 'rest long; damage Bran 6 --at "day 1 12:00"; wait 1h')
    edit(table, "4; damage Mira 1; 5; damage Mira 2 --at 13:00; damage Mira 4; 6")
    assert [row["at"][-5:] for row in table.json("log --kind damage")] == ["12:00", "12:00", "13:00", "16:00"]


def test_a_forgotten_save_answers_the_one_that_was_due(table):
    play(table, "exert 9h --march; rest long; damage Bran 1")
    assert table.character("Bran")["saves_due"]
    edit(table, "4; save Bran pass; 5; 6")
    assert table.character("Bran")["saves_due"] == []


def test_a_changed_line_keeps_its_roll_secrecy_and_exact_note(table):
    campaign, note = Campaign("T.campaign"), 'one\ntwo\t# "three" \\ \x07'
    campaign.record(do.Damage("Bran", "1d20+1d12", note=note, secret=True, by="Ann"))
    was = campaign.seen().entry(4).event
    replaced(table, "damage Bran", "damage Mira")
    Path("text.txt").write_text(Path("text.txt").read_text("utf-8").replace(" --secret", ""), "utf-8")
    assert "#4 stays secret" in table("edit --from text.txt --yes --by Bob").out
    now = campaign.seen().entry(4).event
    assert (now.who, now.amount, now.rolls, now.note, now.secret) == (("Mira",), was.amount, was.rolls, note, True)
    assert [by for _, by in campaign.seen().provenance(4, 5).values()] == ["Ann", "Bob"]
    replaced(table, "--secret", "--reveal")
    table("edit --from text.txt --yes")
    assert not campaign.seen().entry(4).event.secret


def test_what_is_taken_off_a_line_is_taken_off_its_entry(table):
    table("damage Bran 3 --source rats --note ouch")
    edit(table, "4: damage Bran 3")
    assert story(table) == ["damage Bran 3"]


def test_new_dice_are_recorded_as_they_were_previewed(evening):
    campaign = Campaign("T.campaign")
    write(evening, "4; temp Mira 100d100; 5; 6; 7; spend Bran roll; 8; 9: heal Bran 100d100")
    edited = read_story_text(Path("text.txt").read_text("utf-8"), campaign, None)
    shown = campaign.preview_edit(*edited)
    assert campaign.edit(*edited, previewed=shown).changes == shown.changes


def test_a_name_is_corrected_in_one_amendment(evening):
    replaced(evening, "Bran", "Brandon")
    evening("edit --from text.txt --yes")
    assert entries(evening) == 10 and evening.character("Brandon")["hp"] == 19


def test_lines_go_by_todays_name(evening):
    evening("sheet Bran --name Boris")
    replaced(evening, "damage Boris 10", "damage Boris 1")
    evening("edit --from text.txt --yes")
    assert evening.character("Boris")["hp"] == 28


def test_two_characters_cannot_end_with_one_name(table):
    play(table, "sheet Bran --name Boris; sheet Mira --name Bran")
    assert "two characters would then be called Bran" in edit(table, "5", 1).err
    edit(table, "")
    assert list(table.json("status")["characters"]) == ["Mira", "Bran"]


def test_a_changed_join_keeps_imported_abilities(table):
    luck = Resource(name="Luck", uses=3, per="long")
    Campaign("T.campaign").record(do.Join("Oda", classes="fighter 3", con=14, abilities=(luck,)))
    replaced(table, "--hp 28", "--hp 30")
    table("edit --from text.txt --yes")
    assert (table.character("Oda")["max_hp"], table.character("Oda")["abilities"]["Luck"]) == (30, 3)


def test_entries_recorded_meanwhile_stay(evening):
    replaced(evening, "9: damage Bran 10", "9: damage Bran 1\nheal Bran 2")
    play(evening, "damage Mira 7; amend 5 damage Bran 20")
    assert "has changed since" in evening("edit --from text.txt --yes").out
    assert story(evening)[-3:] == ["damage Bran 1", "heal Bran 2", "damage Mira 7"]
    assert "damage Bran 20" in story(evening)


def test_hit_dice_spent_meanwhile_do_not_vanish_with_their_rest(evening):
    replaced(evening, "6: rest short", "")
    evening("spend Mira 3 --rest 6")
    assert "#10 belongs to entry 6" in evening("edit --from text.txt --yes", 1).err


@pytest.mark.parametrize("new", ["9: damage Bran 1", "9: damage Bran 10\nheal Bran 2"])
def test_a_text_is_not_recorded_twice(evening, new):
    replaced(evening, "9: damage Bran 10", new)
    evening("edit --from text.txt --yes")
    assert "has changed since" in evening("edit --from text.txt --yes", 1).err
    assert entries(evening) == 10


def test_a_text_from_elsewhere_is_refused(evening):
    replaced(evening, "Bran 10", "Bran 1")
    assert "another part" in evening("edit ogre --from text.txt --yes", 2).err
    replaced(evening, "\n", " ")
    assert "is changed" in evening("edit --from text.txt --yes", 2).err
    replaced(evening, "as of #9", "as of #8")
    assert "another campaign" in evening("edit --from text.txt --yes", 2).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_files_as_windows_saves_them(evening, encoding):
    text = evening.attempt("edit --print", "ru").out + "заметка Огр убежал в горы\n"
    Path("text.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert "Изменения в истории" in evening.attempt("править --из text.txt --да", "ru").out
    assert story(evening)[-1] == 'note "Огр убежал в горы"' and entries(evening) == 10


def test_bad_text_from_a_pipe_is_kept_in_a_file(evening):
    text = story_text(Campaign("T.campaign").seen().story()) + "damage Zed 3\n"
    result = evening.process("edit", "--from", "-", "--yes", input=text)
    (kept,) = Path().glob("edit-*.txt")
    assert result.returncode == 2 and kept.name in result.stderr and kept.read_text("utf-8") == text


def editor(*replacements):
    """The environment for a real editor process, which makes the first of these replacements that it can."""
    Path("editor.py").write_text(
        "import pathlib, sys\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "text = path.read_text('utf-8')\n"
        f"old, new = next(pair for pair in {replacements!r} if pair[0] in text)\n"
        "path.write_text(text.replace(old, new), 'utf-8')\n"
    )
    return os.environ | {"VISUAL": f'"{Path(sys.executable).as_posix()}" editor.py'}


def test_an_editor_whose_text_is_refused_and_then_recorded(evening):
    assert evening.process("edit", env=editor(("Bran 10", "Bran 1"))).returncode == 1
    (kept,) = Path().glob("edit-*.txt")
    evening(f"edit --from {kept} --yes")
    kept.unlink()
    assert evening.process("edit", "ogre", "--yes", env=editor(("Bran 1\n", "Bran 2\n"))).returncode == 0
    assert evening.character("Bran")["hp"] == 27 and not list(Path().glob("edit-*"))


def test_an_editor_that_fails_records_nothing(evening):
    result = evening.process("edit", "--yes", env=editor(("not there", "")))
    assert result.returncode == 1 and "The editor did not finish" in result.stderr
    assert entries(evening) == 9 and not list(Path().glob("edit-*"))


def test_at_the_prompt_it_reopens_bad_text_and_asks_again_if_the_campaign_changes(evening):
    with Terminal(env=editor(("Zed 1", "Bran 1"), ("Bran 10", "Zed 1")), rows=60) as terminal:
        terminal.asks()
        terminal.press("edit ogre\r")
        terminal.shows("Open the text again?")
        terminal.press("y\r")
        terminal.shows("HP 19 -> 28", "Record these changes?")
        evening("damage Bran 2")
        terminal.press("y\r")
        terminal.until(lambda: terminal.text.count("Record these changes?") == 2)
        terminal.press("y\r")
        terminal.shows("To take it all back: undo")
    assert evening.character("Bran")["hp"] == 26
