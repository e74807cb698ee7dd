"""A request that waits is not recorded once what it was about has changed."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.cli.web.player.test_waiting import approve, listed, mira

__all__ = ["mira"]

CHANGED, RESTORED = "changed or undone since it was sent", "restored from a copy"


def ask_to_undo_a_hit(site, mira):
    mira.post("own", command="damage", amount=5)
    approve(site)
    assert mira.post("own", command="undo", entries=4).status == 202


@pytest.mark.parametrize("since", ["amend 4 damage Mira 7", "undo 4", "undo 4\nredo"])
def test_an_undo_is_refused_once_its_entry_is_corrected(gm, site, mira, since):
    ask_to_undo_a_hit(site, mira)
    gm(since)
    before = gm.json("status")["entries"]
    for refused in (approve(site), approve(site, now="yes")):
        assert refused.status == 409 and CHANGED in refused.text and "as happening now" not in refused.text
    assert gm.json("status")["entries"] == before


@pytest.mark.parametrize(
    ("setting", "fields", "since"),
    [
        ("damage Mira 9\nrest short", {"command": "spend", "dice": 3}, "undo 5\nrest short"),
        ("effect Mira aid", {"command": "end", "name": "aid"}, "amend 4 effect Mira aid 10"),
        ("exert Mira 9h --march", {"command": "save", "result": "fail"}, "amend 4 exert Mira 10h --march"),
    ],
)
def test_any_other_is_recorded_only_if_the_gm_says_that_it_happens_now(gm, site, mira, setting, fields, since):
    gm(setting)
    assert mira.post("own", **fields).status == 202
    gm("note unrelated")
    assert CHANGED not in listed(site.gm)
    gm(since)
    refused = approve(site)
    assert refused.status == 409 and CHANGED in refused.text and "as happening now" in refused.text
    assert approve(site, now="yes").status == 200


@pytest.mark.parametrize("is_restored", [False, True])
def test_the_gm_is_told_in_the_browser_and_can_only_decline(gm, site, mira, open_page, is_restored):
    gm("backup before.bak")
    ask_to_undo_a_hit(site, mira)
    if is_restored:
        shutil.copy("before.bak", "other.db")
        gm("-c other.db damage Mira 7\n-c other.db backup T.campaign --overwrite")
    else:
        gm("amend 4 damage Mira 7")
    page, notice = open_page(site.gm.link), RESTORED if is_restored else CHANGED
    if not page.locator("#asked").is_visible():
        page.get_by_text("To answer: 1").click()
    expect(page.locator("#asked")).to_contain_text(notice)
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".refused")).to_contain_text(notice)
    page.locator(".refused").get_by_role("button", name="Decline").click()
    expect(page.locator("#asked li")).to_have_count(0)
    assert gm.character("Mira")["hp"] == 31 and "The GM declined" in listed(mira)
