"""Every export format, read back as its users would."""

import csv
import json
import os
import random
from pathlib import Path

import jsonschema
import openpyxl
import pytest
from playwright.sync_api import expect

from cli.formats.exports import by_extension, exporters, format_of
from ledger.events import FORMAT_VERSION
from tests.docs.reference import SCHEMA
from tests.processes import ON_WINDOWS

HOSTILE = ["=1+1", "<script>alert(1)</script>", "a|b", "\x1b[2J", "[x](http://y)", "@everyone"]
SECRETS = ["doppelganger", "mindflayer", "lycanthropy", "hexblade", "bribed", "betrayal", "assassin", "trapdoor"]


@pytest.fixture
def played(gm):
    gm("""
        new Север --rules zhmykh
        join Мира --hd 5d8 --con 14 --hp 38
        join Bran --hd 5d10 --con 16 --hp 49
        session "The bridge"
        damage party 12 --source trolls
        rest short
        spend Мира 5
        rest short
        undo
        amend 5 damage party 14 --source trolls
        session "The keep"
        rest long
    """)


@pytest.fixture
def secretive(gm, played):
    gm("""
        note doppelganger --secret
        damage Bran 3 --source mindflayer --type hexblade --secret
        afflict Bran disease lycanthropy --secret
        cure Bran disease lycanthropy --secret
        rest long --force bribed --note betrayal --secret
        note assassin
        amend 18 note trapdoor --secret
        undo 14
    """)


def table(name, **dialect):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def text_of(name):
    if name.endswith("xlsx"):
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(name)])
    return Path(name).read_text(encoding="utf-8")


def test_csv_has_a_row_for_each_entry_and_character(gm, played):
    gm("export out.csv\nexport out.tsv")
    rows = table("out.csv")
    hits = [(r["who"], r["hp_before"], r["hp_after"]) for r in rows if r["kind"] in ("damage", "spend")]
    assert hits == [("Мира", "38", "24"), ("Bran", "49", "35"), ("Мира", "24", "31")]
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert rows[0]["head_hash"] == gm.json("verify")["head"]
    assert table("out.tsv", delimiter="\t") == rows


def test_a_workbook_holds_the_same_rows_the_party_and_the_corrections(gm, played):
    gm("export out.csv\nexport out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    header, *rows = book["History"].values
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    assert cells == [[row[column] for column in header] for row in table("out.csv")]
    assert [row[:4] for row in book["Party"].values][1] == ("Мира", 5, 14, 31)
    assert sorted(row[:3] for row in list(book["Corrections"].values)[1:]) == [(9, "undo", 8), (10, "amend", 5)]


def test_markdown_goes_by_session_and_day(gm, played):
    gm("export out.md --detailed")
    headings = [line for line in text_of("out.md").splitlines() if line.startswith("##")]
    assert headings[-4:] == ["## Session 1: The bridge", "### Day 1", "## Session 2: The keep", "### Day 1"]
    assert "~~" in text_of("out.md") and gm.json("verify")["head"] in text_of("out.md")


@pytest.mark.parametrize(
    ("options", "entries"),
    [
        ("Мира --kind spend", [7]),
        ("--session 2", [11, 12]),
        ("--grep trolls", [5]),
        ("--known-at 8 --kind rest", [6, 8]),
        ("--at 08:30 --kind rest", [6]),
        ("--kind rest --all", [6, 8, 12]),
    ],
)
def test_filters_and_clocks_choose_the_entries(gm, played, options, entries):
    gm(f"export out.csv {options}")
    assert sorted({int(row["entry"]) for row in table("out.csv")}) == entries


@pytest.mark.parametrize("extension", [exporter.extension for exporter in exporters()])
@pytest.mark.parametrize("options", ["", "--all", "--known-at 18", "--all --known-at 16"])
@pytest.mark.slow
def test_the_players_copy_holds_no_secret_and_nothing_as_typed(gm, secretive, extension, options):
    gm(f"export gm{extension} --all\nexport players{extension} --players {options}")
    assert "doppelganger" in text_of(f"gm{extension}")
    shown = text_of(f"players{extension}")
    assert "trolls" in shown
    assert [secret for secret in [*SECRETS, "--source"] if secret in shown] == []


@pytest.mark.parametrize(
    ("options", "hp"), [("--session 1", 35), ("--session 2", 30), ("--to 08:30", 35), ("--from 08:30", 30), ("", 30)]
)
def test_an_export_opens_with_the_party_at_the_end_of_what_it_covers(gm, played, options, hp):
    # In the very minute in which the second session starts.
    gm("undo 12\ndamage Bran 5")
    gm(f"export out.md {options}\nexport out.xlsx {options}\nexport out.html {options}")
    assert f"**Bran:** HP {hp}/49" in text_of("out.md")
    assert list(openpyxl.load_workbook("out.xlsx")["Party"].values)[2][3] == hp
    assert f">{hp}<" in text_of("out.html")


def test_a_new_format_is_one_file(gm, played, tmp_path, monkeypatch):
    (tmp_path / "txt.py").write_text(
        "from cli.formats.exports.exporter import Exporter\n"
        "def write(selection, file):\n"
        "    file.writelines(f'{passage.what}|'.encode() for passage in selection.passages())\n"
        "EXPORTER = Exporter('.txt', 'text/plain', 'Plain text', write)\n"
    )
    monkeypatch.setattr(by_extension, "__path__", [*by_extension.__path__, str(tmp_path)])
    gm("export out.txt --kind damage")
    assert text_of("out.txt") == "damage 14 (trolls)|"
    assert "Plain text" in [exporter.description for exporter in exporters()]
    assert all(format_of(exporter.extension) is exporter for exporter in exporters())


def test_a_search_of_the_players_copy_finds_no_secret(gm, secretive):
    gm("export out.csv --players --grep doppelganger")
    assert table("out.csv") == []


@pytest.fixture
def hostile(gm):
    gm("new T --rules e5e")
    for text in HOSTILE:
        assert gm.attempt(["join", text, "--hd", "1d8", "--con", "10", "--hp", "9", "--note", text]).status == 0
        assert gm.attempt(["damage", "party", "0", "--source", text, "--by", text]).status == 0
        assert gm.attempt(["session", text]).status == gm.attempt(["note", text]).status == 0


def test_users_text_stays_text_in_spreadsheets_markdown_and_the_terminal(gm, hostile):
    gm("export out.csv\nexport out.xlsx\nexport out.md")
    assert not [cell for row in table("out.csv") for cell in row.values() if cell.startswith(("=", "@", "\x1b"))]
    cells = [cell for sheet in openpyxl.load_workbook("out.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert not [text for text in HOSTILE[1:] if text in text_of("out.md")]
    assert "\x1b" not in "".join(gm(line).out for line in ("status", "log --all", "stats", "show 15", "log --json"))


def test_users_text_stays_text_in_html(gm, hostile, open_page):
    gm("export out.html")
    page = open_page(Path("out.html").absolute().as_uri())
    assert HOSTILE[1] in page.inner_text("body")
    assert page.locator("script").count() == 1 and page.locator("a[href^=http]").count() == 0


def test_html_works_offline_on_a_phone_and_can_be_searched(gm, played, open_page):
    gm("export out.html")
    page = open_page(Path("out.html").absolute().as_uri(), offline=True, viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("figure").count() == 2 and page.locator("del").count() >= 2
    page.fill("input[type=search]", "TROLLS")
    expect(page.locator(".entries > li:visible")).to_have_count(1)
    assert page.locator("#e5").is_visible()


def test_nothing_is_overwritten_unasked_and_the_campaign_never(gm, played):
    Path("out.md").write_text("mine")
    assert "--overwrite" in gm("export out.md", 2).err
    gm("export out.md --overwrite --known-at 99", 2)
    assert text_of("out.md") == "mine"
    # Windows lets only administrators make symbolic links.
    (os.link if ON_WINDOWS else os.symlink)("Север.campaign", "link.csv")
    gm("export link.csv --overwrite\nexport out.docx", 2)
    gm("export missing/out.md", 3)
    assert sorted(path.name for path in Path().iterdir()) == ["link.csv", "out.md", "Север.campaign"]


def test_jsonl_fits_its_schema_and_comes_back_the_same(gm, secretive, monkeypatch):
    gm("export out.jsonl")
    validator = jsonschema.Draft202012Validator(json.loads(SCHEMA.read_text(encoding="utf-8")))
    for line in text_of("out.jsonl").splitlines():
        validator.validate(json.loads(line))
    assert not validator.is_valid(json.loads(line) | {"type": "damage.v1"})
    before = gm.json("log --all")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    gm("import ../out.jsonl\nexport again.jsonl")
    assert Path("Север.campaign").exists() and gm.json("log --all") == before
    assert text_of("again.jsonl") == text_of("../out.jsonl")
    assert "already has" in gm("import ../out.jsonl").out


def test_jsonl_survives_an_editor(gm, played):
    gm("export out.jsonl")
    lines = [json.dumps(json.loads(line)) for line in text_of("out.jsonl").splitlines()]
    Path("out.txt").write_text("\r\n\r\n".join(lines), encoding="utf-8-sig")
    gm("-c copy.campaign import out.txt")
    assert gm.json("-c copy.campaign verify") == gm.json("-c Север.campaign verify")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda lines: lines[:-1], "should end with entry 12"),
        (lambda lines: [*lines[:-1], lines[-1][:40]], "Line 12"),
        (lambda lines: lines[:4] + lines[5:], "entry 5 should be"),
        (lambda lines: [line.replace("trolls", "ogres") for line in lines], "Entry 5 was changed"),
        (lambda lines: [line.replace(f'"format":{FORMAT_VERSION}', '"format":99') for line in lines], "newer"),
        (lambda lines: ["[" * 100_000], "Line 1"),
        (lambda lines: [], "no entries"),
    ],
)
def test_a_spoilt_export_is_refused(gm, played, spoil, cause):
    gm("export out.jsonl")
    Path("out.jsonl").write_text("\n".join(spoil(text_of("out.jsonl").splitlines())), encoding="utf-8")
    assert cause in gm("-c copy.campaign import out.jsonl", 2).err
    assert sorted(path.name for path in Path().iterdir()) == ["out.jsonl", "Север.campaign"]


def test_only_a_whole_export_of_the_same_past_is_imported(gm, played):
    gm("export a.jsonl --players\nexport b.jsonl --kind rest\nexport c.csv\nexport d.jsonl\nnew Other --rules e5e")
    for name, cause in {"a.jsonl": "players", "b.jsonl": "some", "c.csv": ".jsonl", "d.jsonl": "no copy"}.items():
        assert cause in gm(f"-c Other.campaign import {name}", 2).err


def test_a_mangled_export_is_refused_or_is_the_same_campaign(gm, played):
    gm("export out.jsonl")
    sound, chance = Path("out.jsonl").read_bytes(), random.Random(3)
    for _ in range(200):
        content, start = bytearray(sound), chance.randrange(len(sound))
        content[start : start + chance.randint(0, 3)] = chance.choice([b"", b"{", b'"', b"9", b"\n", b"\xff", b"null"])
        Path("out.jsonl").write_bytes(content)
        result = gm.attempt("import out.jsonl")
        assert result.status == 2 or "already has" in result.out
