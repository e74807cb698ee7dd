"""What fits and what reads well, with long names in both alphabets, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS
from tests.served import served

expect.set_options(timeout=PATIENCE_MS)

LAPTOP = {"viewport": {"width": 1366, "height": 650}}
TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True}
PHONE = {"viewport": {"width": 320, "height": 650}, "has_touch": True}
PARTY = """new "Проклятие Страда и Sallow Fen" --rules zhmykh
join "Bartholomew Ironfist" --class "barbarian 7" --con 16
join "Ярослава Премудрая" --class "druid 7" --con 14
join Mira --class "cleric 7" --con 14
join Всеволод --class "fighter 7" --con 14
join Oda --class "wizard 7" --con 12
join Kira --class "paladin 5, warlock 2" --con 12
join Святополк --class "bard 7" --con 12
place wild --name "Гнилые топи у Старой мельницы"
effect Mira,Всеволод,Kira aid
damage party 12
"""
GMS_VIEWS = ["", "history", "history?show=10", "rules", "players", "first-run"]
GMS_VIEWS += ["panel/export", "panel/entry/11", "panel/menu"]
GMS_VIEWS += [f"panel/form/{command}" for command in ("damage", "rest?kind=long", "stabilize", "set", "join")]

_FAULTS = r"""() => {
    const faults = [];
    const root = document.querySelector("dialog[open]") ?? document.documentElement;
    if (root.scrollWidth > root.clientWidth) faults.push("scrolls sideways");
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        if (!text.parentElement.checkVisibility() || text.parentElement.closest(".unseen, .skip")) continue;
        for (const { 0: word, index } of text.data.matchAll(/\p{L}+|\d+/gu)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            const [first, ...rest] = range.getClientRects();
            if (rest.some((part) => part.top > first.top + first.height / 2)) faults.push(`broken: ${word}`);
        }
    }
    const ruler = document.createElement("canvas").getContext("2d");
    for (const box of root.querySelectorAll("input[placeholder]")) {
        const style = getComputedStyle(box);
        ruler.font = `${style.fontSize} ${style.fontFamily}`;
        const room = box.clientWidth - 2 * parseFloat(style.paddingLeft) + 1;
        if (box.checkVisibility() && ruler.measureText(box.placeholder).width > room) {
            faults.push(`cut off: ${box.placeholder}`);
        }
    }
    return faults;
}"""

_SMALLEST_TEXT = """(within) => Math.min(
    ...[...within.querySelectorAll("*")].map((it) => parseFloat(getComputedStyle(it).fontSize))
)"""


@pytest.fixture
def site(gm, tmp_path):
    gm(PARTY)
    with served(next(tmp_path.glob("*.campaign"))) as running:
        yield running


def enter(page, line):
    page.locator("#line").fill(line)
    page.locator("#line").press("Enter")


def open_panel(page, panel):
    page.evaluate("(url) => import('./static/panel.js').then((it) => it.openPanel(url))", f"panel/{panel}")


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
@pytest.mark.parametrize("count", [6, 7])
def test_the_party_fits_a_laptop_with_its_questions_open(gm, site, open_page, locale, count):
    if count == 6:
        gm("undo 8 --yes")
    gm("exert party 1h --exposed cold")
    page = open_page(site.gm.link, locale=locale, **LAPTOP)
    enter(page, "rest short")
    expect(page.locator(".card .asking [type=text]")).to_have_count(2 * count)
    expect(page.locator(".recorded")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") == LAPTOP["viewport"]["height"]
    assert page.locator(".cards").evaluate(_SMALLEST_TEXT) >= (13 if count == 6 else 11)


@pytest.mark.parametrize("locale", ["en-GB", "ru-RU"])
@pytest.mark.parametrize("device", [LAPTOP, TABLET, PHONE], ids=["laptop", "tablet", "phone"])
def test_no_word_is_broken_no_hint_cut_off_and_no_view_too_wide(gm, site, open_page, locale, device):
    gm("exert party 1h --exposed cold\nrest short\ndamage Oda 30\neffect Ярослава wild-shape 37")
    page = open_page(site.gm.link, locale=locale, **device)
    own = site.gm.hand_out("Ярослава Премудрая").link
    faults = {}
    for address in [*(site.gm.link + view for view in GMS_VIEWS), site.players.link, own]:
        page.goto(address)
        faults[address] = page.evaluate(_FAULTS)
    page.goto(site.gm.link)
    for panel in ("export", "form/stabilize", "form/join", "menu?who=Mira", "add/11?draft=11"):
        open_panel(page, panel)
        faults[panel] = page.evaluate(_FAULTS)
    assert {view: found for view, found in faults.items() if found} == {}


def test_only_a_table_keeps_its_padding(site, open_page):
    page = open_page(site.gm.link + "panel/entry/11", **PHONE)
    assert "  " not in page.locator("main .said").inner_text()
    page.goto(site.gm.link)
    enter(page, "help")
    expect(page.locator(".columns")).to_be_visible()
    assert page.locator(".columns").evaluate("(it) => it.scrollWidth <= it.clientWidth")
    enter(page, "stats")
    expect(page.locator(".columns .row")).to_have_count(8)


def test_a_remedy_is_not_labelled_with_its_own_words(site, open_page):
    page = open_page(site.gm.link)
    enter(page, "damge Mira x")
    expect(page.locator(".remedies li").first).to_have_text("Help: Damage")


def test_an_entry_that_begins_an_effect_looks_like_any_other(site, open_page):
    page = open_page(site.gm.link)
    look = "(it) => [getComputedStyle(it).color, getComputedStyle(it).fontSize]"
    assert page.locator(".entries > .effect").evaluate(look) == page.locator(".entries > .damage").evaluate(look)


def test_an_error_page_is_not_out_of_touch(site, open_page):
    page = open_page(site.gm.link + "panel/entry/999")
    page.evaluate("() => import('../../static/live_view.js').then((it) => it.refresh())")
    expect(page.locator("main .problem")).to_contain_text("999")
    assert page.locator("#offline").is_hidden()


def test_a_players_long_form_keeps_its_button_in_sight(site, open_page):
    page = open_page(site.gm.hand_out("Kira").link, **PHONE)
    page.get_by_role("link", name="My sheet says…").click()
    expect(page.get_by_role("button", name="Tell the GM")).to_be_in_viewport(ratio=1)


def test_what_was_found_and_the_way_back_from_the_past_stay_in_sight(gm, site, open_page):
    gm("\n".join(f"note 'Bell {number}'" for number in range(30)))
    page = open_page(site.gm.link + "history?find=bell&known=40", **LAPTOP)
    page.wait_for_function("() => scrollY > 0")
    expect(page.get_by_role("link", name="Clear the search")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Back to now")).to_be_in_viewport(ratio=1)
    expect(page.locator("#today")).to_contain_text("At that time")


def test_a_long_panel_keeps_its_way_out_in_sight(site, open_page):
    page = open_page(site.gm.link, **PHONE)
    open_panel(page, "charts")
    page.locator(".chart").last.scroll_into_view_if_needed()
    expect(page.locator("#panel > .close")).to_be_in_viewport(ratio=1)


def test_a_phones_keyboard_comes_up_for_a_form_and_not_over_an_explanation(site, open_page):
    page = open_page(site.gm.link, **PHONE)
    open_panel(page, "why?who=Mira")
    expect(page.locator("#panel-body")).to_be_focused()
    open_panel(page, "form/damage?who=Mira")
    expect(page.locator("#panel [name=amount]")).to_be_focused()
