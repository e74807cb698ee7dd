"""What is typed is what is recorded, or it is refused."""

import random
import shlex
from pathlib import Path

import pytest

from cli.lines import command_line, parse_line
from cli.parsing.invocation import parse
from projections import requests
from projections.command_syntax.tokenizer import split_script_line, split_typed_line
from tests.scenario import play

ODA = "new T --rules 5e-2014\njoin Oda --hd 5d8 --con 14 --hp 38"


@pytest.fixture
def oda(gm):
    gm(ODA)


def last_event(gm):
    return gm.json(f"show {gm.json('status')['entries']}")["event"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("join Pip --hd 2d8 --con +2 --hp 17", "score"),
        ("sheet Oda --con -1", "score"),
        ("join Pip --hd 2d8 --con 12 --hp +17", "sign"),
        ("set Oda hp=+5", "sign"),
        ("claim Oda hp=-5", "sign"),
        ("damage Oda +5", "sign"),
        ("damage Oda -5", "sign"),
        ("heal Oda -5", "sign"),
        ('damage Oda "8 5"', "neither a number"),
        ('heal Oda "1d4 2"', "neither a number"),
        ('sheet Oda --hd "1 2d8"', "pool"),
        ("meal --food 1,000", "such as"),
        ("sheet Oda --resist fyre", "fire"),
        ("sheet Oda --immune cold,posion", "poison"),
        ("sheet Oda --resist огнь", "огонь"),
        ("damage Oda 3 --type slashin", "slashing"),
        ("damage Oda 3 --type piercing,necrotic", "more than one"),
        ("damage Oda 3 --type piercing+necrotic", "more than one"),
        ('damage Oda 3 --type "fire and cold"', "more than one"),
        ("damage Oda 3 --type all", "more than one"),
        ("damage Oda 3 --type fire --type cold", "twice"),
        ("rest long --for 9h --for 10h", "twice"),
        ("amend --secret 2 --reveal note x", "only one"),
    ],
)
def test_what_would_record_something_else_is_refused(gm, oda, line, said):
    assert said in gm(line, 2).err
    assert gm.json("status")["entries"] == 2


@pytest.mark.parametrize(
    "script",
    [
        "damage Oda 16; sheet Oda --hp +5; = Oda.max_hp=43 Oda.hp=27; sheet Oda --hp -3; = Oda.max_hp=40",
        'damage Oda "1d1 + 3"; heal Oda +1; = Oda.hp=35',
        'sheet Oda --resist "fire cold" --resist acid; damage Oda 10 -t cold; damage Oda 10 -t acid; = Oda.hp=28',
        "sheet Oda --resist все; damage Oda 10; = Oda.hp=33",
        'sheet Oda --resist "nonmagical slashing"; damage Oda 10 -t slashing; = Oda.hp=28',
        "sheet Oda --resist lightning; damage Oda 10 -t light; = Oda.hp=28",
        'sheet Oda --hd "5d8 2d6"; = Oda.level=7',
        "meal --food 0,500; > rations: 0.5",
    ],
)
def test_it_is_read_as_meant(gm, oda, script):
    play(gm, script)


@pytest.mark.parametrize("who", ['"Oda,Bran, Jr."', '"bran, jr.,Oda"', 'Oda "Bran, Jr."', '"Oda, Bran,Jr."'])
def test_a_name_with_a_comma_goes_beside_others(gm, oda, who):
    gm('join "Bran, Jr." --hd 5d10 --con 16 --hp 49\njoin Bran --hd 1d8 --con 10 --hp 8')
    assert set(gm.json(f"damage {who} 3 --half {who.removeprefix('Oda ')}")["who"]) == {"Oda", "Bran, Jr."}


@pytest.mark.parametrize(
    "text",
    [
        "Mira's dog bit Bran's leg",
        "the ghouls' lair, and the orcs' den",
        "'tis the season",
        'he said "run" and ran',
        "The duke is a vampire #plot",
        r"see C:\Users\Anna\a.html",
        'a 6" nail',
    ],
)
def test_a_note_at_the_prompt_is_kept_letter_for_letter(gm, oda, text):
    assert gm.process("play", input=f"note {text} --secret\n").stderr == ""
    assert (last_event(gm)["text"], last_event(gm)["secret"]) == (text, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"export C:\Users\Anna\a.html", ["export", r"C:\Users\Anna\a.html"]),
        (r'export "\\server\my games\a.html"', ["export", r"\\server\my games\a.html"]),
        ("note 'Mira's dog'", ["note", "Mira's dog"]),
        ("lr --watch 'Sir Bors'=2h --note='a b'", ["lr", "--watch", "Sir Bors=2h", "--note=a b"]),
        ("show #12", ["show", "#12"]),
    ],
)
def test_the_prompt_splits_as_people_write(line, words):
    assert split_typed_line(line) == words


def test_a_script_keeps_its_quotes_and_comments(gm, oda):
    lines = [
        "# --secret hides a note",
        r"note it\'s 'a  b' # why",
        'note "say \\"hi\\"" #x',
        "note Oda's dog, Oda's cat",
    ]
    Path("s.txt").write_text("\n".join(lines))
    gm("run s.txt")
    assert [row["text"] for row in gm.json("log --kind note")] == ["it's a  b", 'say "hi"', "Oda's dog, Oda's cat"]


@pytest.mark.parametrize("flag", ["--secret", "--ТАЙНО"])
def test_a_script_refuses_a_comment_that_swallows_a_secret(gm, oda, flag):
    Path("s.txt").write_text(f"note The duke is a vampire #plot {flag}", encoding="utf-8")
    assert "quotes" in gm("run s.txt", 2).err
    assert gm.json("status")["entries"] == 2


@pytest.mark.parametrize("seed", range(5))
def test_a_printed_command_reads_back_in_a_shell_a_script_and_the_prompt(seed):
    chance = random.Random(seed)
    for _ in range(400):
        text, source = ("".join(chance.choices("ab '\"\\#$,=-я", k=chance.randint(1, 7))) for _ in range(2))
        request = requests.Damage("Oda", "7", source=source, note=text)
        line = command_line(request)
        assert shlex.split(line) == split_script_line(line) == split_typed_line(line), line
        assert parse(shlex.split(line)).request == request, line
        words = [text, source]
        assert split_script_line(shlex.join(["note", *words]))[1:] == words


@pytest.mark.parametrize(
    "line",
    [
        "amend --secret 3 damage Oda 7 --source spy",
        "amend 3 --secret damage Oda 7 --source spy",
        "amend 3 damage Oda 7 --source spy --secret",
    ],
)
def test_secret_holds_wherever_it_stands_in_an_amendment(gm, oda, line):
    gm(f"damage Oda 5 --note ouch\n{line}\namend 3 damage Oda 8 --source spy\nexport p.md --players")
    assert "spy" not in Path("p.md").read_text(encoding="utf-8")
    gm("amend 3 damage Oda 8 --source spy --note '' --reveal\nexport p.md --players --overwrite")
    assert "spy" in Path("p.md").read_text(encoding="utf-8")
    assert gm.json("show 3")["note"] == ""


def test_a_wake_adds_to_its_camps_terms(gm, oda):
    gm("join Pip --hd 2d8 --con 12 --hp 17\ncamp --watch Oda=1h --in-armor Oda\nwake --watch Pip=2h --in-armor Pip")
    assert (last_event(gm)["watch"], last_event(gm)["in_armor"]) == ({"Oda": 60, "Pip": 120}, ["Oda", "Pip"])


@pytest.mark.parametrize("variable", [True, False])
def test_what_new_and_demo_suggest_lands_where_it_says(gm, oda, monkeypatch, variable):
    if variable:
        monkeypatch.setenv("RESTLEDGER_CAMPAIGN", "T.campaign")
    gm(gm("new Other --rules e5e").out.partition("character: ")[2])
    assert list(gm.json("-c Other.campaign status")["characters"]) == ["Mira"]
    for line in gm("demo").out.partition("Try next:\n")[2].splitlines():
        if not {"play", "serve"} & set(line.split()):
            gm(line.strip().partition("  ")[0])
    assert gm.json("-c T.campaign status")["entries"] == 2


def test_values_are_spelled_as_people_type_them():
    rest = requests.Rest("long", ("Oda", "Bran, Jr."), duration=600, at=1500, watch={"Oda": 90})
    assert command_line(rest) == 'rest long Oda "Bran, Jr." --for 10h --watch Oda=1h30m --at "day 2 01:00"'
    assert parse_line("undo 5..9 --only Oda") == requests.Undo(("5..9",), "Oda", typed="undo 5..9 --only Oda")
