"""An importer is one file, and text is decoded in one way."""

import sys
from pathlib import Path

import pytest

from projections.imports import importers

DIARY = """
from projections.imports.importer import LogFile, Importer
from projections import requests
from projections.imports.log_rows import TimedRow, RowLocation


def extract(source):
    lines = [line.split() for line in source.content().decode().splitlines()[1:]]
    rows = [
        TimedRow(int(minute), requests.Damage(who, amount), RowLocation("", number), key=key)
        for number, (key, minute, who, amount) in enumerate(lines, 2)
    ]
    yield LogFile(source.path, lambda info: rows)


IMPORTER = Importer(lambda source: source.opening().startswith(b"DIARY"), extract)
"""


@pytest.fixture(autouse=True)
def party(gm):
    gm("new T --rules e5e\njoin Ёж --hd 4d8 --con 12 --hp 30")


def test_a_new_importer_is_one_file_and_gets_order_recognition_and_consent(gm, tmp_path, monkeypatch):
    (tmp_path / "diary.py").write_text(DIARY)
    monkeypatch.setattr(importers, "__path__", [*importers.__path__, str(tmp_path)])
    Path("a.txt").write_text("DIARY\nb 700 Ёж 2\na 600 Ёж 5\n", encoding="utf-8")
    try:
        gm("import a.txt\nimport a.txt")
        assert gm.character("Ёж")["hp"] == 23
        Path("b.txt").write_text("DIARY\nb 750 Ёж 9\na 600 Ёж 5\n", encoding="utf-8")
        gm("import b.txt", 1)
        gm("import b.txt --yes")
    finally:
        sys.modules.pop("projections.imports.importers.diary", None)
    assert gm.character("Ёж")["hp"] == 16


FILES = {"run": "damage Ёж 5\rdamage Ёж 1", "import": "when,who,what,amount\rd1 9:00,Ёж,damage,6"}


@pytest.mark.parametrize("command", FILES)
@pytest.mark.parametrize(
    ("encoding", "options"), [("utf-8", ""), ("utf-8-sig", ""), ("utf-16", ""), ("cp866", "--encoding cp866")]
)
def test_scripts_and_logs_are_read_in_any_encoding(gm, command, encoding, options):
    Path("file").write_bytes(FILES[command].encode(encoding))
    gm(f"{command} file {options}")
    assert gm.character("Ёж")["hp"] == 24


@pytest.mark.parametrize("command", FILES)
@pytest.mark.parametrize(
    ("given", "causes"),
    [("cp1252", ["cp1252", "--encoding"]), ("utf-8", ["utf-8", "--encoding"]), ("rot13", ["not an encoding"])],
)
def test_a_misread_file_names_its_encoding(gm, command, given, causes):
    Path("file").write_bytes(FILES[command].encode("cp1251"))
    said = gm(f"{command} file --encoding {given}", 2).err
    assert all(cause in said for cause in causes)
