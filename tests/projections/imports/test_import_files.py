"""`Campaign.import_files` takes everything that `import` does, without the command line."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from projections.api import BadInput, Campaign, ConsentRequired, Refused
from projections.api import requests as do
from tests.games import Chat, write_world
from tests.projections.imports.test_sheets import foundry

HEADER = "when,who,what,amount,options\n"


@pytest.fixture
def campaign(gm):
    gm("new T --rules e5e\njoin Mira --hd 5d8 --con 14 --hp 38")
    return Campaign("T.campaign")


def write_log(rows):
    Path("log.csv").write_text(HEADER + rows, encoding="utf-8")


def hp(campaign):
    return campaign.status().characters["Mira"].hp


def test_a_changed_log_needs_consent_to_its_preview(campaign):
    write_log("d1 9:00,Mira,damage,6,--type fire")
    assert not campaign.import_files("log.csv", dry_run=True).recorded and hp(campaign) == 38
    assert campaign.import_files(Path("log.csv")).recorded and hp(campaign) == 32
    write_log("d1 9:00,Mira,damage,8,--type fire")
    with pytest.raises(ConsentRequired) as refusal:
        campaign.import_files("log.csv")
    campaign.import_files("log.csv", previewed=refusal.value.preview)
    assert hp(campaign) == 30
    with pytest.raises(Refused, match="changed since"):
        campaign.import_files("log.csv", previewed=refusal.value.preview)


def test_a_world_starts_a_campaign_and_its_notes_can_be_translated(gm):
    write_world(Chat().card("Mira", 23, 20), [foundry() | {"_id": "idMira"}])
    campaign = Campaign("New.campaign")
    result = campaign.import_files("world", party=["Mira"], translate=str.upper)
    assert result.games[0].joined == ["Mira"]
    gm("export whole.jsonl")
    assert "WORKED OUT FROM THE LOG" in Path("whole.jsonl").read_text(encoding="utf-8")


def test_a_copy_is_restored_with_its_hashes_or_else_merged(gm, campaign):
    gm("export whole.jsonl")
    other = Campaign("Other.campaign")
    assert other.import_files("whole.jsonl", dry_run=True).last == 2 and not other.exists()
    other.import_files("whole.jsonl")
    assert other.head_hash() == campaign.head_hash()
    campaign.record(do.Amend(2, options={"hp": 40}))
    other.record(do.Amend(2, options={"hp": 50}))
    with pytest.raises(ConsentRequired):
        campaign.import_files(other.path)
    campaign.import_files(other.path, keep=["theirs"])
    assert hp(campaign) == 50


def test_a_missing_file_is_named(campaign):
    with pytest.raises(BadInput, match="absent"):
        campaign.import_files("absent.csv")


def test_importing_loads_nothing_of_the_command_line(campaign):
    write_log("d1 9:00,Mira,урон,6,--secret")
    Path("sheet.json").write_text(json.dumps(foundry() | {"name": "Oda"}))
    program = (
        "import sys; from projections.api import Campaign;"
        "Campaign('T.campaign').import_files('sheet.json', 'log.csv'); assert 'cli' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert hp(campaign) == 32 and "Oda" in campaign.status().characters
