"""What has had no answer outlives a reload, and a second try is never mistaken for a second hit in silence."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, press

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(params=["gm", "player"])
def page(request, site, open_page):
    return open_page(site.gm.link if request.param == "gm" else site.gm.hand_out("Mira").link)


def cut(page, *, arrives=False):
    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    page.route(lambda url: url.endswith(("/hit", "/own")), lose)


def enter(page, amount):
    box = page.locator(".deeds").or_(card(page, "Mira")).locator("[name=amount]")
    box.fill(str(amount))
    box.press("Enter")
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")


def test_a_hit_whose_answer_was_lost_is_recorded_once_after_a_reload(gm, page):
    cut(page, arrives=True)
    enter(page, 5)
    page.unroute_all()
    page.reload()
    expect(page.locator("#unanswered")).to_contain_text("Hit 5")
    enter(page, 5)
    expect(page.locator(".recorded")).to_contain_text("An earlier try got through")
    assert gm.character("Mira")["hp"] == 33
    press(page, "It is another hit")
    expect(card(page, "Mira").locator(".hp b")).to_have_text("28")


def test_hits_on_a_cut_network_outlive_a_reload_and_equal_ones_can_be_told_apart(gm, page):
    cut(page)
    for amount in (3, 5, 5):
        enter(page, amount)
    page.reload()
    expect(page.locator("#unanswered li")).to_contain_text(["Hit 3", "taken as another try"])
    press(page, "It is another hit")
    expect(page.locator("#unanswered li")).to_have_count(3)
    page.unroute_all()
    press(page, "Try again")
    expect(card(page, "Mira").locator(".hp b")).to_have_text("25")
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")
    page.reload()
    expect(page.locator("#unanswered")).to_be_hidden()
