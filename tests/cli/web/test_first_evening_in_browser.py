"""What a newcomer meets at the table and on a player's page, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, hp, press
from tests.cli.web.player.test_permitted import waiting_at
from tests.cli.web.test_table_in_browser import LAPTOP, is_uncovered

expect.set_options(timeout=PATIENCE_MS)

PHONE = {"viewport": {"width": 320, "height": 650}, "has_touch": True}


@pytest.fixture
def page(site, open_page):
    return open_page(site.gm.link, viewport=LAPTOP)


def hit(page, name, amount):
    card(page, name).locator("[name=amount]").fill(amount)
    page.keyboard.press("Enter")


def search(page, text):
    expect(page.locator("[data-search]")).to_be_focused()
    page.keyboard.type(text)


def test_a_reply_is_on_its_card_and_moves_no_other(gm, site, open_page):
    gm("join Oda --hd 5d6 --con 10 --hp 22")
    page = open_page(site.gm.link, viewport=LAPTOP)
    before = card(page, "Oda").bounding_box()
    hit(page, "Mira", "7")
    expect(hp(page, "Mira")).to_have_text("31")
    expect(card(page, "Mira").locator(".recorded")).to_be_in_viewport(ratio=1)
    assert card(page, "Oda").bounding_box() == before
    press(card(page, "Mira"), "Undo")
    expect(hp(page, "Mira")).to_have_text("38")


@pytest.mark.parametrize("device", [{"viewport": LAPTOP}, PHONE], ids=["laptop", "phone"])
def test_a_preview_is_confirmed_on_its_card(gm, site, open_page, device):
    gm('join Grog --class "barbarian 7" --con 16\neffect Grog rage')
    page = open_page(site.gm.link, **device)
    press(card(page, "Grog"), "Use Rage")
    confirm = card(page, "Grog").locator(".confirm")
    expect(confirm).to_be_focused()
    assert is_uncovered(confirm) and is_uncovered(hp(page, "Grog"))
    confirm.click()
    expect(card(page, "Grog").get_by_role("button", name="Use Rage")).to_have_text("●●")


def test_the_table_is_drawn_with_someone_dead(gm, site):
    gm("damage Bran 120")
    assert "Revive" in site.gm.get().text


def test_typing_finds_an_action_that_the_menu_does_not_list(gm, page):
    page.get_by_role("link", name="More", exact=True).click()
    search(page, "zzz")
    expect(page.locator("[data-none-found]")).to_be_visible()
    page.locator("[data-search]").fill("temporary")
    page.keyboard.press("Enter")
    expect(page.locator("#panel-body h2")).to_have_text("Temporary HP")


def test_history_adds_anything_from_the_same_list(site, open_page):
    page = open_page(site.gm.link + "panel/add/3?draft=3")
    page.locator("[data-search]").fill("note")
    page.keyboard.press("Enter")
    expect(page.locator("#panel [name=after]")).to_have_value("3")
    assert "draft=3" in page.locator("#whole").get_attribute("action")


def test_a_name_a_class_and_constitution_make_a_character(gm, page):
    page.get_by_role("link", name="Add a character").click()
    page.locator("dialog [name=name]").fill("Oda")
    page.get_by_label("Wizard").check()
    page.locator("dialog [name=level]").fill("3")
    page.locator("dialog [name=con]").fill("12")
    press(page, "Record")
    expect(hp(page, "Oda")).to_have_text("17")


def test_a_level_without_a_class_is_refused(gm, site):
    assert "Choose a class" in site.gm.post("record", command="join", name="Oda", level=3, con=12).text
    assert gm.json("status")["entries"] == 3


def test_a_rests_form_shows_the_places_watches(gm, site, open_page):
    gm("place wild --watch Mira=2h")
    page = open_page(site.gm.link + "panel/form/rest?kind=long")
    expect(page.get_by_role("group", name="Watches").get_by_label("Mira")).to_have_attribute("placeholder", "2h")


def test_a_ruling_explains_itself(gm, site, open_page):
    gm("afflict Mira exhaustion 2\nplace safe\nrest full")
    page = open_page(site.gm.link)
    page.get_by_text("What does [ruling] mean?").click()
    expect(page.locator(".rulings li")).to_contain_text(["A full rest"])


def test_a_recap_is_copied_and_downloaded(gm, site, open_page):
    gm("session Crypt\ndamage Mira 38")
    page = open_page(site.gm.link, permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="More", exact=True).click()
    search(page, "recap\n")
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "Crypt" in copied and download.value.path().read_text(encoding="utf-8") == copied


def test_a_player_has_a_hit_die_rolled_and_finds_an_effect(gm, site, open_page):
    gm("damage Mira 20\nrest short")
    page = open_page(site.gm.hand_out("Mira").link, **PHONE)
    press(page, "Roll a hit die for me")
    expect(page.locator(".figures").first).to_contain_text("4/5")
    assert 21 <= gm.character("Mira")["hp"] <= 28
    page.get_by_role("link", name="An effect…").click()
    page.locator("[data-search]").fill("heroes")
    expect(page.locator(".catalogue li:visible")).to_have_text(["Heroes' Feast"])


def test_a_player_is_told_of_an_approval_and_an_undo(gm, site, open_page):
    link = site.gm.hand_out("Mira")
    site.gm.post("players/approval", first="yes")
    page = open_page(link.link, **PHONE)
    link.post("own", command="damage", amount=9)
    site.gm.post("desk/approve", waiting=waiting_at(site.gm)[0])
    expect(page.locator(".news")).to_contain_text("The GM approved")
    gm("undo")
    expect(page.locator(".news")).to_contain_text(["The GM undid: Mira: damage 9"])
    page.get_by_role("link", name="OK").click()
    expect(page.locator(".news")).to_have_count(0)


def test_a_player_is_told_nothing_of_a_secret(gm, site):
    link = site.gm.hand_out("Mira")
    gm("damage Mira 3 --source Wolf --secret\nundo")
    assert 'class="news"' not in link.get().text and "Wolf" not in link.get().text


def test_the_offline_banner_covers_nothing_on_a_small_phone(site, open_page):
    page = open_page(site.gm.link, locale="ru-RU", **PHONE)
    page.context.set_offline(True)
    expect(page.locator("#offline")).to_be_in_viewport(ratio=1)
    page.evaluate("scrollTo(0, 0)")
    assert is_uncovered(page.locator("h1")) and is_uncovered(page.locator("#line"))
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert is_uncovered(page.locator(".entries > li").last)
