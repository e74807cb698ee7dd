"""The page in real Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, hp, press

expect.set_options(timeout=PATIENCE_MS)


def hit(page, name, amount, button="Hit"):
    card(page, name).locator("[name=amount]").fill(amount)
    card(page, name).get_by_role("button", name=button, exact=True).click()


def test_a_fight_a_rest_and_its_undo_with_a_second_window_following(gm, site, open_page):
    page, second = open_page(site.gm.link), open_page(site.gm.link)
    hit(page, "Mira", "14")
    hit(page, "Bran", "20")
    expect(hp(page, "Bran")).to_have_text("29")
    hit(page, "Bran", "6", "Heal")
    expect(hp(second, "Bran")).to_have_text("35")

    page.get_by_role("link", name="short rest").click()
    press(page.locator("dialog"), "Record")
    card(page, "Mira").locator("[type=text][name=dice]").fill("5")
    press(card(page, "Mira"), "Spend hit dice")
    expect(hp(second, "Mira")).to_have_text("31")

    page.locator("#e7 a.number").click()
    press(page.locator("dialog"), "Strike out")
    expect(page.locator(":is(#reply, [data-replies]) .recorded")).to_contain_text("HP 31 → 24")
    expect(hp(second, "Mira")).to_have_text("24")
    expect(second.locator("#e7 del")).to_be_visible()

    gm("damage Mira 4")
    expect(hp(page, "Mira")).to_have_text("20")
    hp(page, "Mira").click()
    expect(page.locator("dialog")).to_contain_text("24 - 4 = 20")


def test_the_players_link_follows_but_neither_writes_nor_shows_a_secret(gm, site, open_page):
    page = open_page(site.players.link, viewport={"width": 360, "height": 700})
    gm("damage Mira 9 --source doppelganger --secret")
    expect(hp(page, "Mira")).to_have_text("29")
    page.locator("#e4 a.number").click()
    expect(page.locator("dialog")).to_contain_text("HP 38 → 29")
    expect(page.locator("dialog")).not_to_contain_text("damage")
    assert "doppelganger" not in page.content()
    assert page.locator("form[method=post]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.request.post(site.players.link + "line", form={"line": "m 5", "once": "1"}).status == 403
    assert gm.json("status")["entries"] == 4


def test_a_refusal_offers_its_remedies_as_buttons(gm, site, open_page):
    gm("rest short\nrest short")
    page = open_page(site.gm.link)
    page.keyboard.press("/")
    page.keyboard.type("sr\n")
    press(page.locator(".refused"), "Short rest (wait until it is allowed)")
    expect(page.locator("#masthead")).to_contain_text("day 2 09:00")


def test_a_double_click_records_once(gm, site, open_page):
    page = open_page(site.gm.link)
    card(page, "Mira").locator("[name=amount]").fill("3")
    card(page, "Mira").get_by_role("button", name="Hit", exact=True).dblclick()
    expect(hp(page, "Mira")).to_have_text("35")
    hit(page, "Mira", "3")
    expect(hp(page, "Mira")).to_have_text("32")
    assert gm.json("status")["entries"] == 5


def test_an_amendment_confirmed_on_a_stale_preview_is_shown_again(gm, site, open_page):
    gm("damage Mira 10 --source wolves")
    page = open_page(site.gm.link)
    page.locator("#e4 a.number").click()
    page.get_by_role("link", name="Change").click()
    page.locator("dialog [name=amount]").fill("7")
    press(page, "Preview")
    expect(page.locator(".preview")).to_contain_text("28 → 31")
    gm("damage Mira 1")
    press(page, "Confirm")
    expect(page.locator(".preview")).to_contain_text("27 → 30")
    assert gm.character("Mira")["hp"] == 27
    press(page, "Confirm")
    expect(hp(page, "Mira")).to_have_text("30")
    assert "wolves" in gm("log Mira").out


def test_files_go_in_and_out(gm, site, open_page):
    vitality = {"hp-max": {"value": 9}, "hit-die": {"value": "d8"}}
    sheet = {"name": {"value": "<b>Ива</b>"}, "info": {"level": {"value": 1}}, "stats": {}, "vitality": vitality}
    Path("sheet.json").write_text(json.dumps(sheet))
    page = open_page(site.gm.link)
    page.get_by_role("link", name="Add a character").click()
    page.set_input_files("[type=file]", "sheet.json")
    press(page, "Import")
    expect(page.get_by_role("heading", name="<b>Ива</b>")).to_be_visible()
    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.locator("a[href$='export/csv']").click()
    assert "Ива" in Path(download.value.path()).read_text(encoding="utf-8")


def test_it_works_without_its_script(gm, site, open_page):
    page = open_page(site.gm.link, java_script_enabled=False)
    hit(page, "Mira", "14")
    expect(hp(page, "Mira")).to_have_text("24")


@pytest.mark.parametrize(("locale", "word"), [("ru-RU", "История"), ("en-GB", "History")])
def test_it_speaks_the_browsers_language(site, open_page, locale, word):
    expect(open_page(site.players.link, locale=locale).locator("#masthead")).to_contain_text(word)
