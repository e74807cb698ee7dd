"""Games and copies that come in through the page."""

import re
import shutil
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cli.web.home.campaign_folder import CampaignFolders
from tests.browser import PATIENCE_MS, hp, press
from tests.games import Chat, actor, chat_log, entries, saltmarsh, write_world
from tests.served import served

pytestmark = pytest.mark.slow

PARTY = "new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38"


def confirmed(gm_link, preview, **fields):
    return gm_link.post("confirm", ticket=re.search(r'name="ticket" value="(\w+)"', preview.text)[1], **fields)


def zipped_world():
    return {"world.zip": Path(shutil.make_archive("world", "zip", write_world(*saltmarsh()))).read_bytes()}


def eventually(holds):
    for _ in range(1200):
        if holds():
            return True
        time.sleep(0.1)
    return False


def test_a_zipped_world_is_shown_first_and_only_the_chosen_party_joins(gm):
    gm("new T --rules 5e-2014")
    with served() as site:
        preview = site.gm.upload("import", zipped_world(), party="Mira")
        assert "Mira" in preview.text and gm.json("status")["entries"] == 1
        assert confirmed(site.gm, preview).status == 200
        assert "ticket" not in site.gm.upload("import", zipped_world(), party="Mira").text
    assert list(gm.json("status")["characters"]) == ["Mira"] and gm.character("Mira")["hp"] == 19


def test_a_chat_log_is_read_in_the_encoding_that_is_given(gm):
    gm("new T --rules 5e-2014")
    log = chat_log("2021-05-01\nМира: Taking long rest.\nDamage [3] -> [to Мира]").encode("koi8-r")
    with served() as site:
        confirmed(site.gm, site.gm.upload("import", {"chatlog.html": log}, encoding="koi8-r"))
    assert list(gm.json("status")["characters"]) == ["Мира"]


def test_a_world_starts_a_campaign_from_the_start_page(gm):
    with served() as site:
        asked = site.gm.get(site.gm.upload("import", zipped_world()).headers["Location"]).text
        given = dict(re.findall(r'name="(kept|name)" value="([^"]+)"', asked))
        rules = re.search(r'name="rules" value="([^"]+)" required checked', asked)[1]
        first_page = site.gm.get(site.gm.post("new", rules=rules, **given).headers["Location"]).text
        assert 'class="reply recorded"' in first_page and "Still to import" not in first_page
    assert CampaignFolders().campaigns()[0].status().characters["Bran"].hp == 27


def test_a_folder_is_followed_until_the_gm_stops_it(gm):
    gm("new T --rules 5e-2014")
    chat = Chat().card("Mira", 24, 20)
    world = write_world(chat, [actor("Mira", hp=20)])
    with served() as site:
        assert {
            site.gm.post("import", folder=folder).status for folder in ("", "nowhere", "T.campaign", "x" * 999)
        } == {400}
        preview = site.gm.post("import", folder=f'"{Path(world).absolute()}"')
        assert gm.json("status")["entries"] == 1 and confirmed(site.gm, preview).status == 200
        assert "Following world" in site.gm.get().text and "Following" not in site.players.get().text
        write_world(chat.card("Mira", 20, 13), [actor("Mira", hp=13)])
        assert eventually(lambda: gm.character("Mira")["hp"] == 13)
        site.gm.post("follow/stop")
        assert "Following" not in site.gm.get().text and str(Path(world).absolute()) in site.gm.get("panel/import").text
    assert [row["event"]["amount"] for row in entries(gm, "damage")] == [4, 7]


def test_a_copy_is_merged_with_the_side_that_the_gm_chooses(gm):
    gm(f"{PARTY}\ndamage Mira 10\nbackup copy")
    gm("amend 3 damage Mira 12\n-c copy amend 3 damage Mira 20\n-c copy heal Mira 1")
    with served() as site:
        first = site.gm.upload("import", {"T.campaign": Path("copy").read_bytes()})
        second = confirmed(site.gm, first, **{"keep.1": "theirs"})
        assert "--" not in first.text and "Theirs, kept" in second.text and gm.character("Mira")["hp"] == 26
        assert confirmed(site.gm, second, **{"keep.1": "theirs"}).status == 200
    assert gm.character("Mira")["hp"] == 19


def test_a_conflict_is_settled_in_the_preview(gm, open_page):
    gm(f"{PARTY}\ndamage Mira 10\nbackup copy\namend 3 damage Mira 12\n-c copy amend 3 damage Mira 20")
    with served() as site:
        page = open_page(site.gm.link)
        page.get_by_role("link", name="Import").click()
        page.locator("#panel [type=file]").set_input_files("copy")
        press(page, "Import")
        page.get_by_label("theirs").check()
        press(page, "Confirm")
        page.get_by_text("Theirs, kept").wait_for()
        press(page, "Confirm")
        expect(hp(page, "Mira")).to_have_text("18", timeout=PATIENCE_MS)
