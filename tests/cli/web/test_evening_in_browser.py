"""A whole evening in real Chromium, with no command typed."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, hp, press
from tests.served import served

expect.set_options(timeout=PATIENCE_MS)


def go(within, name):
    within.get_by_role("link", name=name, exact=True).click()


def hit(page, name, amount, left):
    card(page, name).locator("[name=amount]").fill(amount)
    press(card(page, name), "Hit")
    expect(hp(page, name)).to_have_text(left)


@pytest.fixture
def start(gm, open_page):
    with served() as site:
        yield open_page(site.gm.link, viewport={"width": 1366, "height": 650})


def test_from_no_campaign_through_a_fight_a_night_and_a_settled_dispute(start):
    page, panel = start, start.locator("dialog")
    go(page, "New campaign")
    page.get_by_label("Title").fill("Marsh")
    page.locator("#rules-e5e").check()
    press(page, "Next: the party")
    for name, calling in (("Mira", "Cleric"), ("Bran", "Fighter")):
        go(page, "Add a character")
        for field, text in (("name", name), ("con", "14"), ("level", "5")):
            panel.locator(f"[name={field}]").first.fill(text)
        panel.get_by_label(calling).check()
        press(panel, "Record")
        expect(card(page, name)).to_be_visible()
    go(page, "Table")

    hit(page, "Mira", "21", "17")
    hit(page, "Bran", "30", "14")
    go(page, "Long rest")
    panel.locator("[name=place][value=wild]").check()
    press(panel, "Record")
    expect(panel.locator(".preview")).to_contain_text("medium rest")
    press(panel, "Confirm")
    expect(page.locator("#masthead .place")).to_have_text("the wild")
    card(page, "Bran").get_by_label("Hit dice of Bran").fill("6")
    press(card(page, "Bran"), "Spend hit dice")
    expect(page.locator(".recorded")).to_contain_text("spends 1 hit die")
    mira = int(hp(page, "Mira").inner_text())

    go(page, "History")
    page.get_by_label("On the sheet of Mira").fill(str(mira + 9))
    press(page, "Find the cause")
    press(panel.locator("li", has_text="it was 12, not 21").first, "Try it")
    expect(page.locator("#difference")).to_contain_text("The sheets agree")
    press(page, "Record")
    expect(page.locator("#masthead .count")).to_have_count(0)
    go(page, "Table")
    expect(hp(page, "Mira")).to_have_text(str(mira + 9))


def test_the_place_changes_at_a_tap_and_its_form_keeps_the_watches(gm, site, open_page):
    gm("place wild --watch Bran=2h")
    page = open_page(site.gm.link)
    go(page, "Wild")
    page.locator("dialog [name=name]").fill("Ford")
    press(page, "Record")
    expect(page.locator(".outlook")).to_contain_text(re.compile("Ford.*Bran 2h"))
    press(page, "Safe")
    expect(page.locator(".switch [aria-current]")).to_have_text("Safe")
    expect(page.locator(".outlook")).to_contain_text(re.compile("Ford.*Bran 2h"))


def test_the_table_offers_a_quick_rest_all_dice_and_a_fight_for_everyone(gm, site, open_page):
    gm("rules use e5e --option quick-short\nplace safe\ndamage Bran 45\nrest short")
    page = open_page(site.gm.link)
    page.locator(".offers button").click()
    press(page, "Confirm")
    expect(page.locator("#masthead")).to_contain_text("08:05")
    press(card(page, "Bran"), "Roll all")
    expect(hp(page, "Bran")).not_to_have_text("4")
    gm("camp\nwait 2h\ndamage Mira 5")
    expect(page.locator(".offers")).to_contain_text("If everyone fought")
    page.locator(".offers button").click()
    press(page, "Confirm")
    expect(page.locator(".offers button")).to_have_count(0)
    assert gm.json("log --kind exert")[0]["who"] == ["Mira", "Bran"]
