"""The page records what the GM sees, once, in real Chromium on a network that is slow, cut or hung."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, hp, press
from tests.cli.web.network import Network, since

expect.set_options(timeout=PATIENCE_MS)

SPARE_DICE = "damage Mira 20\ndowntime 1d --unsafe"


@pytest.fixture
def page(site, open_page):
    return open_page(site.gm.link)


def box(page, name="Mira"):
    return card(page, name).locator("[name=amount]")


def type_in(page, keys, name="Mira"):
    box(page, name).focus()
    page.keyboard.type(keys)


def settled(page):
    expect(page.locator(".recorded")).to_be_visible()
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")


def no_answer(page):
    return page.locator("#unanswered")


def test_a_confirmed_number_leaves_its_box(gm, site, open_page):
    gm(SPARE_DICE)
    page = open_page(site.gm.link)
    type_in(page, "5\n")
    expect(page.locator(".confirm")).to_be_focused()
    page.keyboard.press("Enter")
    settled(page)
    page.keyboard.type("7\n")
    expect(hp(page, "Mira")).to_have_text(str(gm.character("Mira", "--known-at 5")["hp"] - 12))
    assert since(5) == ["damage 5", "damage 7"]


@pytest.mark.parametrize("delayed", [True, False])
def test_numbers_typed_past_a_preview_wait_for_its_answer(gm, site, open_page, delayed):
    gm(SPARE_DICE)
    page = open_page(site.gm.link)
    network = Network(page, *["delayed"] * delayed)
    type_in(page, "5\n")
    if not delayed:
        expect(page.locator(".confirm")).to_be_focused()
    page.keyboard.type("7\n")
    if delayed:
        network.release()
    expect(page.locator(".preview")).to_contain_text("spare hit")
    expect(page.locator("#waiting")).to_contain_text("Mira Hit 7")
    press(page, "Confirm")
    expect(page.locator(".recorded")).to_contain_text("damage 7")
    assert since(5) == ["damage 5", "damage 7"]


def test_typing_ahead_on_a_slow_network_records_each_number_once_and_in_order(page):
    network = Network(page, "delayed", "delayed")
    type_in(page, "7\n12\n+3\n3\n3\n1")
    network.release()
    expect(hp(page, "Mira")).to_have_text("31")
    page.keyboard.type("0\n")
    network.release()
    expect(hp(page, "Mira")).to_have_text("6")
    assert since(3) == ["damage 7", "damage 12", "heal 3", "damage 3", "damage 3", "damage 10"]


def test_a_refusal_among_numbers_typed_ahead_stays_in_sight(page):
    network = Network(page, "delayed")
    type_in(page, "7x\n2\n")
    network.release()
    settled(page)
    expect(page.locator(".refused")).to_contain_text("7x")
    expect(box(page)).to_have_value("")


def test_a_plus_heals_with_either_button_and_survives_a_refusal_or_a_failure(gm, page):
    gm("damage Mira 20")
    Network(page, "passes", "never arrives")
    type_in(page, "+5x\n")
    expect(box(page)).to_have_value("+5x")
    page.keyboard.type("+5\n")
    expect(no_answer(page)).to_be_visible()
    page.keyboard.type("+5\n")
    expect(hp(page, "Mira")).to_have_text("23")
    box(page).fill("+5")
    press(card(page, "Mira"), "Hit")
    expect(hp(page, "Mira")).to_have_text("28")


@pytest.mark.parametrize("fate", ["never arrives", "answer lost", "error"])
@pytest.mark.parametrize("again", ["Try again", "Hit", "Enter after closing the notice"])
def test_a_hit_with_no_answer_says_so_and_is_recorded_once(page, fate, again):
    Network(page, "passes", fate)
    type_in(page, "4\n")
    settled(page)
    type_in(page, "4\n")
    expect(no_answer(page)).to_contain_text("Mira Hit 4")
    expect(page.locator(".recorded")).to_have_count(0)
    expect(box(page)).to_have_value("")
    if again != "Try again":
        box(page).fill("4")
    if again.startswith("Enter"):
        press(no_answer(page), "Close")
        box(page).press("Enter")
    else:
        press(card(page, "Mira") if again == "Hit" else page, again)
    settled(page)
    expect(no_answer(page)).to_be_hidden()
    expect(box(page)).to_have_value("")
    assert ("An earlier try got through" in page.locator(".recorded").inner_text()) == (fate != "never arrives")
    assert since(3) == ["damage 4"] * 2
    type_in(page, "4\n")
    expect(hp(page, "Mira")).to_have_text("26")


def test_what_was_typed_after_a_lost_request_is_tried_again_in_order(page):
    network = Network(page, "delayed", "answer lost")
    type_in(page, "1\n2\n3\n")
    network.release()
    expect(no_answer(page).locator("li")).to_have_text(["Mira Hit 2", "Mira Hit 3"])
    press(page, "Try again")
    expect(hp(page, "Mira")).to_have_text("32")
    assert since(3) == ["damage 1", "damage 2", "damage 3"]


def test_a_hung_server_is_noticed(site, open_page):
    page = open_page("about:blank")
    page.clock.install()
    page.goto(site.gm.link)
    network, polls = Network(page, "answer hangs"), []
    page.route("**/version", lambda route: polls.append(route))
    type_in(page, "4\n")
    while not (network.held and polls):
        page.wait_for_timeout(20)
    page.clock.fast_forward(11_000)
    expect(no_answer(page)).to_be_visible()
    expect(page.locator("#offline")).to_be_visible()
    page.unroute("**/version")
    expect(hp(page, "Mira")).to_have_text("34")
    expect(page.locator("#offline")).to_be_hidden()
    assert since(3) == ["damage 4"]


def test_a_line_a_button_and_a_remedy_are_each_recorded_once(gm, site, open_page):
    gm("ability Mira Rage --uses 3 --per long\nrest short\nrest short")
    page = open_page(site.gm.link)
    Network(page, "answer lost", "passes", "answer lost", "passes", "passes", "answer lost")

    def run(line):
        page.locator("#line").fill(line)
        page.locator("#line").press("Enter")

    tries = [
        lambda: run("m 3"),
        lambda: press(page, "Use Rage"),
        lambda: press(page, "Short rest (wait until it is allowed)"),
    ]
    for attempt in tries:
        if attempt is tries[-1]:
            run("sr")
        attempt()
        expect(no_answer(page)).to_be_visible()
        attempt()
        settled(page)
    assert since(6) == ["damage 3", "effect 0", "rest"]


@pytest.mark.parametrize("again", ["Confirm", "Preview", "Record", "Try again"])
def test_a_confirmed_form_with_no_answer_is_recorded_once_by_any_button(page, again):
    Network(page, "passes", "answer lost")
    page.get_by_role("link", name="Pass time").click()
    page.locator("dialog [name=duration]").fill("1h")
    press(page, "Preview")
    press(page, "Confirm")
    expect(page.locator("dialog #unanswered")).to_be_in_viewport()
    press(page, again)
    settled(page)
    assert since(3) == ["wait"]


def test_an_undo_with_no_answer_takes_back_one_entry(gm, page):
    gm("damage Mira 1\ndamage Mira 2")
    expect(hp(page, "Mira")).to_have_text("35")
    Network(page, "answer lost")
    press(page, "↶ Undo")
    expect(no_answer(page)).to_be_visible()
    press(page, "↶ Undo")
    settled(page)
    assert since(5) == ["undo"]


def test_a_failed_redraw_leaves_an_entry_reported_as_recorded(site, page):
    page.route(site.gm.link, lambda route: route.abort())
    type_in(page, "4\n")
    expect(page.locator("#offline")).to_be_visible()
    settled(page)
    expect(no_answer(page)).to_be_hidden()
    expect(box(page)).to_have_value("")
    page.unroute(site.gm.link)
    expect(hp(page, "Mira")).to_have_text("34")


@pytest.mark.parametrize("delayed", [True, False])
@pytest.mark.parametrize("in_its_own_tab", [False, True])
def test_editing_a_form_takes_its_preview_away(site, page, delayed, in_its_own_tab):
    network = Network(page, *["delayed"] * delayed)
    if in_its_own_tab:
        page.goto(f"{site.gm.link}panel/form/wait")
    else:
        page.get_by_role("link", name="Pass time").click()
    page.locator("#whole [name=duration]").fill("1h")
    press(page, "Preview")
    if not delayed:
        expect(page.locator(".preview")).to_be_visible()
    page.locator("#whole [name=duration]").fill("2h")
    if delayed:
        network.release()
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")
    expect(page.locator(".preview")).to_have_count(0)
    press(page, "Preview")
    press(page, "Confirm")
    expect(page.locator("#masthead")).to_contain_text("10:00")


def test_the_party_and_its_names_untick_each_other(page):
    page.get_by_role("link", name="Meal").click()
    party, mira = (page.locator(f"dialog [name=who][value={name}]") for name in ("party", "Mira"))
    mira.check()
    expect(party).not_to_be_checked()
    party.check()
    expect(mira).not_to_be_checked()


@pytest.mark.parametrize("by_form", [True, False])
def test_the_warnings_of_a_long_preview_stay_in_sight(gm, site, open_page, by_form):
    gm("damage Mira 5\n" + "damage Mira 1\nheal Mira 1\n" * 20)
    page = open_page(site.gm.link, viewport={"width": 1366, "height": 650})
    if by_form:
        page.evaluate("import('./static/panel.js').then((it) => it.openPanel('panel/amend/4'))")
        page.locator("dialog [name=amount]").fill("100")
        press(page, "Preview")
    else:
        page.locator("#line").fill("amend 4 damage Mira 100")
        press(page, "Run")
    expect(page.locator(".preview")).to_contain_text("would leave Mira dead")
    gm("note meanwhile")
    press(page, "Confirm")
    for text in ("Not recorded:", "would leave Mira dead", "Confirm"):
        expect(page.locator(".preview").get_by_text(text)).to_be_in_viewport(ratio=1)


def test_a_card_offers_hit_dice_after_a_rest_for_part_of_the_party(gm, page):
    gm("damage Mira 20\nwait Bran 3h\nrest short Mira")
    card(page, "Mira").locator("[type=text][name=dice]").fill("5, 3")
    press(card(page, "Mira"), "Spend hit dice")
    expect(hp(page, "Mira")).to_have_text("30")


def test_an_import_that_kills_is_shown_and_can_be_confirmed(gm, page):
    gm("wait 3h")
    Path("log.csv").write_text("time,command,who,amount\nday 1 09:00,damage,Mira,100\n")
    page.get_by_role("link", name="Add a character").last.click()
    page.set_input_files("[type=file]", "log.csv")
    press(page, "Import")
    expect(page.locator(".preview")).to_contain_text("would leave Mira dead")
    gm("note meanwhile")
    press(page, "Confirm")
    expect(page.locator(".preview")).to_contain_text("the campaign changed")
    assert gm.character("Mira")["life"] == "up"
    press(page, "Confirm")
    expect(card(page, "Mira").get_by_role("button", name="Revive")).to_be_visible()


def test_a_preview_that_outlives_its_form_can_be_confirmed(page):
    network = Network(page, "delayed")
    page.get_by_role("link", name="Pass time").click()
    page.locator("dialog [name=duration]").fill("1h")
    press(page, "Preview")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Meal").click()
    expect(page.locator("dialog h2").first).to_have_text("Meal")
    page.keyboard.press("Escape")
    network.release()
    press(page, "Confirm")
    settled(page)
    assert since(3) == ["wait"]


def test_a_number_that_came_back_to_its_box_does_not_run_on_into_the_next(page):
    type_in(page, "5x\n")
    expect(box(page)).to_have_value("5x")
    box(page, "Bran").click()
    box(page).click()
    page.keyboard.type("7\n")
    expect(hp(page, "Mira")).to_have_text("31")


def test_editing_a_refused_form_takes_its_remedies_away(gm, page):
    gm("rest short\nrest short")
    page.get_by_role("link", name="short rest").click()
    press(page, "Record")
    expect(page.locator(".remedies")).to_be_visible()
    page.locator("dialog [name=duration]").fill("2h")
    expect(page.locator(".remedies")).to_have_count(0)


def test_without_the_script_an_edited_form_is_shown_again_and_then_recorded(site, open_page):
    page = open_page(site.gm.link + "panel/form/damage?who=Mira&amount=5", java_script_enabled=False)
    press(page, "Preview")
    expect(page.locator(".preview")).to_contain_text("damage 5")
    page.locator("[name=amount]").fill("6")
    press(page, "Confirm")
    expect(page.locator(".preview")).to_contain_text("damage 6")
    press(page, "Confirm")
    expect(hp(page, "Mira")).to_have_text("32")
    press(page.locator(".recorded"), "Undo")
    expect(hp(page, "Mira")).to_have_text("38")
