"""What is pressed and typed while an answer is on its way gives the record that a quick network would."""

import re

import pytest
from playwright.sync_api import expect

from projections.campaign import Campaign
from tests.browser import PATIENCE_MS, card, hp, press
from tests.cli.web.network import Network, since
from tests.served import served

expect.set_options(timeout=PATIENCE_MS)

LUCK = "ability Mira Luck --uses 4 --per long"


def idle(page):
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")


def last_event():
    today = Campaign("T.campaign").seen()
    return today.entry(today.entries()).event


@pytest.mark.parametrize(
    ("before", "button", "recorded"),
    [
        (LUCK, "Use Luck", ["use"] * 2),
        (f"{LUCK}\nuse Mira Luck 3", "Regain Luck", ["regain"] * 2),
        ("exert Mira 10h --march", "Failed", ["save"] * 2),
        ("effect Mira aid", "End aid", ["end"]),
    ],
)
def test_a_later_press_is_queued_if_it_can_be_repeated(gm, site, open_page, before, button, recorded):
    gm(before)
    page, start = open_page(site.gm.link), gm.json("status")["entries"]
    network = Network(page, "delayed")
    press(card(page, "Mira"), button)
    press(card(page, "Mira"), button)
    network.release()
    idle(page)
    assert since(start) == recorded


@pytest.mark.parametrize("button", ["Approve", "Record", "Confirm"])
def test_what_cannot_be_repeated_is_sent_once(site, open_page, button):
    site.gm.post("players/approval", first="yes")
    site.gm.hand_out("Mira").post("own", command="damage", amount=1)
    page = open_page(site.gm.link)
    if button != "Approve":
        page.get_by_role("link", name="Meal").click()
    if button == "Confirm":
        press(page, "Preview")
        expect(page.locator(".preview")).to_be_visible()
    network = Network(page, "delayed")
    press(page, button)
    press(page, button)
    network.release()
    idle(page)
    expect(page.locator(".recorded")).to_be_visible()
    assert len(since(3)) == 1


def test_a_double_click_or_tap_counts_once(gm, site, open_page):
    gm(LUCK)
    page = open_page(site.gm.link)
    network, pip = Network(page, "delayed"), page.get_by_role("button", name="Use Luck")
    pip.dblclick()
    # As from a phone that gives each tap the count of 1.
    pip.evaluate("""(pip) => {
        const taps = [1, 2].map(() => new PointerEvent("pointerdown", { bubbles: true, pointerType: "touch" }));
        for (const tap of taps) {
            pip.dispatchEvent(tap);
            pip.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
        }
    }""")
    network.release()
    idle(page)
    assert since(4) == ["use"] * 2


def test_a_button_that_is_done_with_is_dead_until_the_view_is_redrawn(gm, site, open_page):
    gm("effect Mira aid")
    page, redraws = open_page(site.gm.link), []
    page.route(site.gm.link, lambda route: redraws.append(route))
    press(page, "End aid")
    expect(page.locator(".recorded")).to_be_visible()
    press(page, "End aid")
    idle(page)
    expect(page.locator(".recorded")).to_be_visible()
    assert since(4) == ["end"]


def test_an_unanswered_number_does_not_run_on(site, open_page):
    page = open_page(site.gm.hand_out("Mira").link, has_touch=True)
    Network(page, "never arrives")
    box = page.locator(".deeds [name=amount]")
    box.fill("1")
    press(page, "Hit")
    expect(page.locator("#unanswered")).to_contain_text("Hit 1")
    box.tap()
    page.keyboard.type("2\n")
    idle(page)
    assert since(3) == ["damage 1", "damage 2"]


@pytest.mark.parametrize("box", [".deeds [name=amount]", "#several [name=amount]", "#line"])
def test_what_a_refusal_gives_back_does_not_run_on(site, open_page, box):
    page = open_page((site.gm.hand_out("Mira") if "deeds" in box else site.gm).link, has_touch=True)
    box = page.locator(box)
    box.fill("1x")
    box.press("Enter")
    expect(box).to_have_value("1x")
    box.blur()
    box.tap()
    page.keyboard.type("2")
    expect(box).to_have_value("2")


def fill_in_an_orc(bar, amount):
    bar.get_by_label("Half damage: Bran").check()
    bar.locator("[name=type]").select_option("slashing")
    bar.locator("[name=source]").fill("orc")
    bar.locator("[name=amount]").fill(amount)
    press(bar, "Hit")


@pytest.mark.parametrize("first", ["4", "4x"])
def test_nothing_of_one_hit_on_several_goes_into_the_next(site, open_page, first):
    page = open_page(site.gm.link)
    network, bar = Network(page, "delayed"), page.locator("#several")
    fill_in_an_orc(bar, first)
    expect(page.locator("#waiting")).to_contain_text("Half damage: Bran, slashing, Source orc")
    bar.get_by_label("Mira", exact=True).check()
    network.release()
    idle(page)
    bar.locator("[name=amount]").press_sequentially("6\n")
    expect(hp(page, "Mira")).to_have_text("32")
    hit = last_event()
    assert (hit.who, hit.type, hit.source, hit.half) == (("Mira",), "", "", ())


def test_a_refused_hit_on_several_comes_back_whole(site, open_page):
    page = open_page(site.gm.link)
    bar = page.locator("#several")
    fill_in_an_orc(bar, "4x")
    expect(bar.locator("[name=amount]")).to_have_value("4x")
    bar.locator("[name=amount]").fill("4")
    press(bar, "Hit")
    expect(page.locator(".recorded")).to_contain_text("Bran: damage 4 (slashing; orc; half for Bran)")


def test_everyone_but_one(gm, site, open_page):
    gm("join Ulf --hd 5d8 --con 10 --hp 30\njoin Mule --hd 2d8 --con 10 --hp 30 --companion")
    page = open_page(site.gm.link)
    bar = page.locator("#several")
    for ticks, who in ([], ("Mira", "Bran", "Ulf")), (["Half damage: Ulf", "Ulf"], ("Mira", "Bran")):
        for label in ("Everyone", *ticks):
            bar.get_by_label(label, exact=True).click()
        bar.locator("[name=amount]").press_sequentially("6\n")
        idle(page)
        assert last_event().who == who


def test_back_closes_a_panel_and_a_closed_panel_leaves_no_step(site, open_page):
    page = open_page(site.gm.link + "rules")
    page.get_by_role("link", name="Table", exact=True).click()
    for close in (page.go_back, lambda: page.keyboard.press("Escape")):
        page.get_by_role("link", name="Meal").click()
        expect(page.locator("#panel")).to_be_visible()
        close()
        expect(page.locator("#panel")).to_be_hidden()
        while page.evaluate("navigation.canGoForward") is False:
            page.wait_for_timeout(20)
        assert page.url == site.gm.link
    page.go_back()
    expect(page).to_have_url(site.gm.link + "rules")


@pytest.mark.parametrize(("typed", "lost"), [(["10", "+6"], 1), (["10", "+6", "10"], 2)])
def test_what_had_no_answer_keeps_its_place_before_what_is_typed_later(site, open_page, typed, lost):
    page = open_page(site.gm.link)
    Network(page, *["never arrives"] * lost)
    for number in typed:
        card(page, "Mira").locator("[name=amount]").press_sequentially(f"{number}\n")
        idle(page)
    assert since(3) == ["damage 10", "heal 6"]


def test_a_quick_press_with_a_new_number_is_no_double_click(site, open_page):
    page = open_page(site.gm.link)
    box, place = card(page, "Mira").locator("[name=amount]"), card(page, "Mira").get_by_role("button", name="Hit")
    place.hover()
    for count, number in enumerate("21", 1):
        box.fill(number)
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
    idle(page)
    assert since(3) == ["damage 2", "damage 1"]


def test_undo_shows_first_what_the_page_has_not_shown_and_keeps_its_aim(gm, site, open_page):
    page = open_page(site.gm.link)
    page.route("**/version", lambda route: route.abort())
    expect(page.locator("#offline")).to_be_visible()
    gm("damage Bran 4")
    press(page, "↶ Undo")
    expect(page.locator(".preview")).to_contain_text("undoes #4")
    site.gm.hand_out("Mira").post("own", command="damage", amount="−1")
    press(page, "Confirm")
    expect(page.locator(".preview")).to_contain_text("#6 undoes #4")


def test_a_repeat_is_asked_about_though_other_entries_were_held_too(site, open_page):
    page = open_page(site.gm.link)
    Network(page, "never arrives", "never arrives")
    for number in "323":
        card(page, "Mira").locator("[name=amount]").press_sequentially(f"{number}\n")
        idle(page)
    press(page, "It is another hit")
    idle(page)
    assert since(3) == ["damage 3", "damage 2", "damage 3"]


def test_hits_behind_a_preview_survive_a_reload_with_it(gm, site, open_page):
    gm("damage Mira 20\ndowntime 1d --unsafe")
    page = open_page(site.gm.link)
    page.on("dialog", lambda asked: asked.accept())
    card(page, "Mira").locator("[name=amount]").press_sequentially("3\n4\n5\n")
    expect(page.locator(".preview")).to_contain_text("damage 3")
    page.reload()
    press(page, "Confirm")
    idle(page)
    assert since(5) == ["damage 3", "damage 4", "damage 5"]


def test_a_hit_that_waits_for_confirm_goes_on_waiting_in_another_view(gm, site, open_page):
    gm("damage Mira 20\ndowntime 1d --unsafe")
    page = open_page(site.gm.link)
    card(page, "Mira").locator("[name=amount]").press_sequentially("3\n")
    expect(page.locator(".preview")).to_contain_text("damage 3")
    gm("wait 1m")
    for view in ("History", "Table"):
        page.get_by_role("link", name=view, exact=True).click()
        expect(page.locator(".preview")).to_contain_text("08:01")
    card(page, "Bran").locator("[name=amount]").press_sequentially("2\n")
    idle(page)
    expect(page.locator(".preview")).to_contain_text("damage 3")
    assert since(6) == ["damage 2"]


def test_what_a_rest_or_a_hit_cost_is_said_first(gm, site):
    gm("rules use e5e\ndamage party 30")
    assert re.search(r'class="problem">[^<]*medium rest', site.gm.post("line", line="rest long --unsafe").text)
    gm("rest long --unsafe")
    assert "spare hit dice" in site.gm.hand_out("Mira").post("own", command="damage", amount=1).text


def test_a_hit_whose_preview_a_restart_has_forgotten_is_shown_again(gm, open_page):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38\ndamage Mira 20\ndowntime 1d --unsafe")
    with served() as first:
        page = open_page(first.gm.link)
        card(page, "Mira").locator("[name=amount]").press_sequentially("2\n3\n")
        expect(page.locator(".preview")).to_contain_text("damage 2")
        ticket = page.locator(".preview .confirm").get_attribute("value")
    with served():
        press(page, "Confirm")
        expect(page.locator(".preview .confirm")).not_to_have_attribute("value", ticket)
        press(page, "Confirm")
        idle(page)
    assert since(4) == ["damage 2", "damage 3"]
