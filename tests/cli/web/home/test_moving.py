"""Moving campaigns out of the documents."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest
from playwright.sync_api import expect

from cli.web.database import PageDatabase, database_file
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.home.relocation import finish_moves, move
from cli.web.open_campaign import OpenCampaign
from ledger.errors import StorageError
from projections.campaign import Campaign
from projections.requests import Note
from tests.browser import PATIENCE_MS, press
from tests.served import served

# Dies before the n-th step that changes a file or the links.
KILLED_MOVE = """
import itertools, os, sys
from cli.web.home.relocation import move
from cli.web.home.campaign_folder import CampaignFolders
from cli.web.database import PageDatabase, database_file

shelf, keyring, steps = CampaignFolders(), PageDatabase(database_file()), itertools.count()
def step(*_):
    if next(steps) == int(sys.argv[1]):
        os._exit(9)
sys.addaudithook(lambda event, _: event in ("os.rename", "sqlite3.connect") and step())
keyring._connection.set_trace_callback(step)
move(shelf.campaigns()[0], shelf, keyring)
"""


@pytest.fixture
def old(gm):
    CampaignFolders().documents.mkdir(parents=True)
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38")
    return Campaign(Campaign("T.campaign").path.rename(CampaignFolders().documents / "T.campaign"))


def test_the_page_offers_the_move_and_every_link_goes_on_working(old, open_page):
    with served(cwd=CampaignFolders().documents) as site:
        mira = site.gm.hand_out("Mira")
        assert mira.post("own", command="damage", amount=3).status == 200
        page = open_page(site.gm.link + "campaigns")
        press(page, "Move them")
        expect(page.get_by_text("Your campaigns are now")).to_contain_text(
            str(CampaignFolders().folder), timeout=PATIENCE_MS
        )
        assert mira.post("own", command="damage", amount=4).status == 200
        assert site.gm.post("line", line="m 5").status == site.players.get().status == 200
    with served(cwd=CampaignFolders().folder) as again:
        assert again.gm == site.gm and mira.get().status == 200
    (moved,) = CampaignFolders().campaigns()
    assert moved.path.parent == CampaignFolders().folder and moved.status().characters["Mira"].hp == 26
    (kept,) = CampaignFolders().backups.glob("T/before*")
    assert Campaign(kept).status().characters["Mira"].hp == 35


def test_a_move_killed_at_any_step_leaves_one_campaign_with_its_links(old):
    folders, database, content, head = (
        CampaignFolders(),
        PageDatabase(database_file()),
        old.path.read_bytes(),
        old.head_hash(),
    )
    ended_in = set()
    for step in count():
        old.path.write_bytes(content)
        key = OpenCampaign(old, database).link("shared").key
        status = subprocess.call([sys.executable, "-c", KILLED_MOVE, str(step)])
        assert status in (0, 9) and len(folders.campaigns()) <= 1
        finish_moves(folders, database)
        (found,) = folders.campaigns()
        assert (found.head_hash(), OpenCampaign(found, database).link("shared").key) == (head, key)
        if not status:
            break
        ended_in.add(found.path.parent)
        found.path.unlink()
    assert ended_in == {folders.documents, folders.folder}


def test_an_entry_recorded_during_the_copy_moves_too(old):
    class Busy(Campaign):
        def backup(self, path, *, overwrite=False):
            super().backup(path, overwrite=overwrite)
            old.record(Note("late"))

    assert move(Busy(old.path), CampaignFolders(), PageDatabase()).seen().entries() == 3


def test_a_campaign_that_is_open_elsewhere_stays(old):
    with closing(sqlite3.connect(old.path)) as other:
        other.execute("SELECT * FROM stored_events").fetchall()
        with pytest.raises(StorageError, match=r"is in use|cannot be written"):
            move(old, CampaignFolders(), PageDatabase())
    finish_moves(CampaignFolders(), PageDatabase())
    assert [each.path for each in CampaignFolders().campaigns()] == [old.path] and old.verify().ok


def test_a_namesake_is_not_replaced(old):
    folders = CampaignFolders()
    namesake = Campaign.create(folders.in_folder("T.campaign").path, "e5e")
    heads = {namesake.head_hash(), old.head_hash()}
    assert folders.backups_of(namesake) != folders.backups_of(old)
    move(old, folders, PageDatabase())
    assert {each.head_hash() for each in folders.campaigns()} == heads and not os.path.lexists(old.path)
