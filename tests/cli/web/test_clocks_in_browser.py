"""The timeline's two sliders, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, hp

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
