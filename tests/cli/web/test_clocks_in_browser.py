"""The timeline's two sliders, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, hp, press

expect.set_options(timeout=PATIENCE_MS)

EIGHT = 8 * 60


@pytest.fixture
def timeline(gm, site, open_page):
    """Entry 6 is a long rest from 09:00, which entry 7 undoes. So today ends at 09:00."""
    gm("damage Mira 10\nwait 1h\nrest long\nundo\namend 4 damage Mira 20 --source ghouls")
    return open_page(site.gm.link + "timeline")


def happened_by(page):
    return page.locator("output[for=minute]")


def slide(page, clock, value):
    page.locator(f"input#{clock}").fill(str(value))


def test_an_earlier_ledger_is_shown_at_todays_time_if_that_is_asked_for(timeline):
    slide(timeline, "known", 6)
    expect(happened_by(timeline)).to_contain_text("17:00")
    slide(timeline, "minute", EIGHT + 60)
    expect(happened_by(timeline)).to_contain_text("09:00")
    expect(hp(timeline, "Mira")).to_have_text("28")


def test_the_slider_reaches_the_hours_of_an_undone_rest(timeline):
    slide(timeline, "known", 6)
    expect(timeline.locator("input#minute")).to_have_attribute("max", str(EIGHT + 9 * 60))
    slide(timeline, "minute", EIGHT + 5 * 60)
    expect(happened_by(timeline)).to_contain_text("13:00")
    timeline.get_by_role("link", name="The event after").click()
    expect(happened_by(timeline)).to_contain_text("17:00")


def test_an_entrys_panel_follows_both_sliders_and_its_buttons_follow_today(timeline):
    panel = timeline.locator("dialog")
    slide(timeline, "known", 6)
    expect(happened_by(timeline)).to_contain_text("17:00")
    timeline.locator("#e4 a.number").click()
    expect(panel).to_contain_text("damage 10")
    expect(panel).not_to_contain_text("ghouls")
    timeline.keyboard.press("Escape")

    slide(timeline, "minute", EIGHT + 5 * 60)
    expect(happened_by(timeline)).to_contain_text("13:00")
    timeline.locator("#e6 a.number").click()
    expect(panel).to_contain_text("long rest")
    expect(panel).not_to_contain_text("Effects:")
    expect(panel.get_by_role("button", name="Restore")).to_be_visible()


ONE_MINUTE = "scene Wolves\ndamage Mira 10\ndamage Mira 3\nscene Ghouls\ndamage Mira 7"


def test_the_party_then_leaves_out_the_rest_of_that_minute(gm, site, open_page):
    gm(ONE_MINUTE)
    page = open_page(site.gm.link + "timeline")
    page.locator("#e5 a.number").click()
    page.get_by_role("link", name="The party then").click()
    expect(hp(page, "Mira")).to_have_text("28")
    page.get_by_role("link", name="By entry").click()
    expect(page.get_by_role("link", name="By entry")).to_have_attribute("aria-current", "true")
    expect(hp(page, "Mira")).to_have_text("28")
    slide(page, "known", 4)
    expect(hp(page, "Mira")).to_have_text("38")


@pytest.mark.parametrize("typed", ["#4", "#5", "#6", "wolves", "start of ghouls", "08:00", "#9", "last short rest"])
def test_go_to_and_its_numbers_explanation_agree_with_the_terminal(gm, site, open_page, typed):
    gm(ONE_MINUTE + "\nrest short\nspend Mira 4\ndamage Mira 1")
    expected = str(gm.character("Mira", f"--at '{typed}'")["hp"])
    page = open_page(site.gm.link + "timeline")
    page.get_by_text("Go to", exact=True).click()
    page.locator(".exact [name=at]").fill(typed)
    page.locator(".exact [name=at]").press("Enter")
    expect(page.get_by_role("link", name="Back to now")).to_be_visible()
    expect(hp(page, "Mira")).to_have_text(expected)
    hp(page, "Mira").click()
    expect(page.locator("#panel-body h2")).to_contain_text(f"HP {expected} ")


def test_a_number_in_a_picked_scene_is_explained_as_it_was_then(gm, site, open_page):
    gm(ONE_MINUTE)
    page = open_page(site.players.link + "timeline")
    page.get_by_role("link", name="Pick a scene").click()
    page.locator("dialog").get_by_role("link", name="Wolves").click()
    expect(hp(page, "Mira")).to_have_text("25")
    hp(page, "Mira").click()
    expect(page.locator("dialog")).to_contain_text("#6")
    expect(page.locator("dialog")).not_to_contain_text("#8")


def test_a_compared_accounts_dice_are_rolled_once(gm, site, open_page):
    gm(ONE_MINUTE + "\ntemp Mira 900")
    page = open_page(site.gm.link + "dispute")
    page.locator("#line").fill("damage Mira 8d100 --after 9 --dry-run")
    page.locator("#line").press("Enter")
    press(page, "Compare as an account")
    adopted = page.locator(".version-1 [name=commands]")
    rolled = adopted.get_attribute("value")
    gm("note later")
    expect(page.locator("#e10")).to_be_visible()
    assert adopted.get_attribute("value") == rolled
    page.reload()
    assert adopted.get_attribute("value") == rolled
    assert "8d100" not in page.locator("#accounts [name=account]").get_attribute("value")
