"""The table with a real party, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, hp, press
from tests.served import served

expect.set_options(timeout=PATIENCE_MS)

LAPTOP = {"width": 1366, "height": 650}
PARTY = """new T --rules zhmykh
join Grog --class "barbarian 7" --con 16
join Keyleth --class "druid 7" --con 14
join Pike --class "cleric 7" --con 14
join Percy --class "fighter 7" --con 14
join Scanlan --class "wizard 7" --con 12
join Vex --class "paladin 7" --con 12
effect Pike,Percy aid
"""


@pytest.fixture
def site(gm):
    gm(PARTY)
    with served("T.campaign") as running:
        yield running


@pytest.fixture
def page(site, open_page):
    return open_page(site.gm.link, viewport=LAPTOP)


def is_uncovered(element):
    """Whether a click on its middle would reach it, with no scrolling."""
    return element.evaluate("""(it) => {
        const { x, y, width, height } = it.getBoundingClientRect();
        return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
def test_six_characters_fit_a_laptop_with_a_reply_on_show(site, open_page, locale):
    page = open_page(site.gm.link, viewport=LAPTOP, locale=locale)
    page.locator("#line").fill("damage party 9")
    page.locator("#line").press("Enter")
    expect(hp(page, "Grog")).to_have_text("66")
    expect(page.locator(".recorded")).to_be_in_viewport(ratio=1)
    assert [is_uncovered(box) for box in page.locator(".card [name=amount]").all()] == [True] * 6
    assert page.evaluate("document.documentElement.scrollHeight") <= LAPTOP["height"]


@pytest.mark.parametrize("view", ["", "history", "rules", "panel/form/rest?kind=long"])
def test_no_view_is_wider_than_a_small_phone(site, open_page, view):
    page = open_page(site.gm.link + view, viewport={"width": 320, "height": 600}, locale="ru-RU", has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_fireball_with_halves_is_one_entry(gm, page):
    several = page.locator("#several")
    several.get_by_label("Grog", exact=True).check()
    several.get_by_label("Half damage: Pike").check()
    several.locator("[name=type]").select_option("fire")
    several.locator("[name=amount]").fill("21")
    press(several, "Hit")
    expect(hp(page, "Grog")).to_have_text("54")
    expect(hp(page, "Pike")).to_have_text("47")
    expect(several.locator("input:checked")).to_have_count(0)
    assert gm.json("status")["entries"] == 9


def test_pips_spend_and_give_back_and_chips_end(gm, page):
    press(card(page, "Pike"), "Use level 2 slots")
    expect(card(page, "Pike").get_by_role("button", name="Use level 2 slots")).to_have_text("●●")
    press(card(page, "Pike"), "Regain level 2 slots")
    expect(card(page, "Pike").get_by_role("button", name="Use level 2 slots")).to_have_text("●●●")
    press(card(page, "Pike"), "End aid")
    expect(card(page, "Pike").locator(".effects li")).to_have_count(0)
    press(card(page, "Grog"), "Use Rage")
    expect(card(page, "Grog").locator(".effects")).to_contain_text("rage")
    press(card(page, "Keyleth"), "Use Wild Shape")
    expect(page.locator("dialog [name=amount]")).to_be_focused()
    page.keyboard.type("37\n")
    expect(card(page, "Keyleth").locator(".form")).to_contain_text("37 / 37")
    assert gm.character("Keyleth")["abilities"]["Wild Shape"] == gm.character("Grog")["abilities"]["Rage"] - 2 == 1


def test_after_a_rest_the_next_number_is_a_hit_die(gm, page):
    gm("damage Grog,Vex 5")
    page.get_by_role("link", name="Short rest").click()
    press(page, "Record")
    for name in ("Grog", "Vex"):
        expect(card(page, name).locator("[type=text][name=dice]")).to_be_focused()
        page.keyboard.type("4\n")
    expect(hp(page, "Vex")).to_have_text("53")


def test_a_rests_form_shows_only_what_its_kind_uses(page):
    page.get_by_role("link", name="Short rest").click()
    watches = page.get_by_role("group", name="Watches")
    expect(page.locator("#panel-body h2")).to_have_text("Rest")
    expect(watches).to_be_hidden()
    page.locator("dialog [name=kind][value=long]").check()
    expect(watches).to_be_visible()
    expect(page.get_by_role("group", name="Tended")).to_be_hidden()


def test_an_open_panel_follows_the_game_and_gives_the_focus_back(gm, page):
    hp(page, "Grog").click()
    expect(page.locator("#panel-body h2")).to_contain_text("75")
    gm("damage Grog 5")
    expect(page.locator("#panel-body h2")).to_contain_text("70")
    page.keyboard.press("Escape")
    menu = page.get_by_label("More for Pike")
    menu.click()
    page.locator("dialog").get_by_role("link", name="Temporary HP").click()
    expect(page.locator("dialog [name=amount]")).to_be_focused()
    page.keyboard.type("3\n")
    expect(menu).to_be_focused()


def test_the_command_line_does_not_scroll_the_page(site, open_page):
    page = open_page(site.gm.link + "rules", viewport=LAPTOP)
    page.keyboard.type("/damage Grog")
    expect(page.locator("#line")).to_have_value("damage Grog")
    assert page.evaluate("scrollY") == 0
