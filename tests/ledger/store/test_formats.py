"""Campaigns of an earlier format open as they are, and those of a later one are refused as newer."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from ledger.events import FORMAT_VERSION
from projections.campaign import Campaign
from tests.postgres import PASSWORD

FIRST = Path(__file__).parents[3] / "fixtures" / "format-1"
LATER = [
    {"format": FORMAT_VERSION + 1, "mood": "grim"},
    {"type": "weather.v1"},
    {"type": "note.v99"},
    {"type": "amend.v2", "event": {"type": "weather.v1"}},
]


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


@pytest.mark.parametrize("source", ["file", "export", pytest.param("server", marks=pytest.mark.postgres)])
def test_a_campaign_keeps_its_format_until_it_takes_an_entry(gm, source, request, monkeypatch):
    place = request.getfixturevalue("database") if source == "server" else "old.campaign"
    monkeypatch.setenv("RESTLEDGER_CAMPAIGN", place)
    if source == "file":
        shutil.copy(FIRST / "everything.campaign", place)
    else:
        gm(f"import '{FIRST / 'everything.jsonl'}'")
    old = lines_of(FIRST / "everything.jsonl")
    gm("status\nnote hello --dry-run\nverify\nexport untouched.jsonl")
    assert (format_of(Campaign(place).path), lines_of("untouched.jsonl")) == (1, old)

    gm(f"note hello\nexport mixed.jsonl\nexport then.jsonl --known-at {len(old)}\n-c copy.campaign import mixed.jsonl")
    assert format_of(Campaign(place).path) == format_of("copy.campaign") == FORMAT_VERSION
    assert (lines_of("mixed.jsonl")[-1]["format"], lines_of("then.jsonl")) == (FORMAT_VERSION, old)
    assert gm.json("verify")["head"] == gm.json("-c copy.campaign verify")["head"] is not None


@pytest.mark.parametrize("line", [0, -1])
@pytest.mark.parametrize("later", [*LATER, {"event": {"format": 99}}], ids=str)
def test_a_later_export(gm, on_file, later, line):
    gm("export all.jsonl")
    lines = lines_of("all.jsonl")
    lines[line] |= later
    Path("later.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    assert "from a newer restledger" in gm("-c U.campaign import later.jsonl", 2).err
    assert not Path("U.campaign").exists()


@pytest.mark.parametrize("is_last", [True, False])
@pytest.mark.parametrize("later", LATER, ids=str)
def test_a_later_entry_on_a_server(gm, on_server, later, is_last):
    gm("export all.jsonl")
    last = lines_of("all.jsonl")[-1]
    with psycopg.connect(on_server) as connection:
        for entry in [last | later | {"entry": 4}] + ([] if is_last else [last | {"entry": 5}]):
            row = entry["entry"], entry["type"], json.dumps(entry).encode()
            connection.execute("INSERT INTO restledger_entries VALUES ('T', %s, %s, %s)", row)
    for line in ["status", "damage Bran 1", "verify"]:
        assert "written by a newer restledger" in gm(line, 3).err


def first_row(database):
    with psycopg.connect(database) as connection:
        statement = "SELECT state FROM restledger_entries WHERE originator_version = 1"
        return json.loads(connection.execute(statement).fetchone()[0])


def test_a_server_gives_the_latest_format_where_every_release_looks_first(gm, database, monkeypatch):
    monkeypatch.setenv("RESTLEDGER_CAMPAIGN", database)
    gm(f"import '{FIRST / 'everything.jsonl'}'\nnote hello --dry-run")
    assert first_row(database)["event"]["format"] == 1
    gm("note hello\nexport before.jsonl")
    assert first_row(database)["event"]["format"] == FORMAT_VERSION
    Campaign(database).path.unlink()
    gm("verify\nexport after.jsonl")
    assert lines_of("after.jsonl") == lines_of("before.jsonl")


def test_a_gm_who_may_not_change_rows_still_records(gm, database):
    gm(f"-c {database} import '{FIRST / 'everything.jsonl'}'")
    user = database.rpartition("/")[2]
    with psycopg.connect(database) as connection:
        connection.execute(f"CREATE USER {user} PASSWORD '{PASSWORD}'")
        connection.execute(f"GRANT SELECT, INSERT ON restledger_entries TO {user}")
    gm(f"-c {database.replace('//gm:', f'//{user}:')} note hello")
    assert first_row(database)["event"]["format"] == 1
    gm(f"-c {database} note again\n-c {database} verify")
    assert first_row(database)["event"]["format"] == FORMAT_VERSION


def test_a_new_campaign_names_its_format_where_every_release_can_read_it(gm):
    gm("new T --rules e5e\nexport all.jsonl")
    [first] = lines_of("all.jsonl")
    assert format_of("T.campaign") == first["event"]["format"] == FORMAT_VERSION
    assert "format" not in first
