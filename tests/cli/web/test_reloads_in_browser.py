"""What has had no answer outlives a reload and its tab, is shared between tabs, and is sent by itself, once."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, press
from tests.cli.web.network import since
from tests.served import served

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(params=["gm", "player"])
def page(request, site, open_page):
    return open_page(site.gm.link if request.param == "gm" else site.gm.hand_out("Mira").link)


def cut(page, *, arrives=False):
    """For every tab of its browser. Pages still load."""

    def lose(route):
        if arrives and route.request.method == "POST":
            route.fetch()
        route.abort()

    page.context.route(lambda url: url.endswith(("/hit", "/own", "/version")), lose)


def box(page):
    return page.locator(".deeds").or_(card(page, "Mira")).locator("[name=amount]")


def enter(page, amount):
    box(page).fill(str(amount))
    box(page).press("Enter")
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def shows_hp(page, amount):
    expect(card(page, "Mira").locator(".hp b")).to_have_text(str(amount))
    expect(page.locator("#unanswered")).to_be_hidden()
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")


def test_a_hit_whose_answer_was_lost_is_recorded_once_after_a_reload(page):
    cut(page, arrives=True)
    enter(page, 5)
    page.reload()
    expect(page.locator("#unanswered")).to_contain_text("Hit 5")
    page.context.unroute_all()
    expect(page.locator(".recorded")).to_contain_text("An earlier try got through")
    assert since(3) == ["damage 5"]
    enter(page, 5)
    shows_hp(page, 28)


def test_hits_on_a_cut_network_outlive_a_reload_and_equal_ones_can_be_told_apart(page):
    cut(page)
    for amount in (3, 5, 5):
        enter(page, amount)
    page.reload()
    expect(page.locator("#unanswered li")).to_contain_text(["Hit 3", "counts only once"])
    press(page, "It is another hit")
    expect(page.locator("#unanswered li")).to_have_count(3)
    page.context.unroute_all()
    shows_hp(page, 25)
    page.reload()
    shows_hp(page, 25)
    assert since(3) == ["damage 3", "damage 5", "damage 5"]


@pytest.mark.parametrize("arrives", [False, True])
def test_held_hits_outlive_their_tab(page, arrives):
    address, browser = page.url, page.context
    cut(page, arrives=arrives)
    for amount in (10, "+4"):
        enter(page, amount)
    page.close()
    browser.unroute_all()
    reopened = browser.new_page()
    reopened.goto(address)
    shows_hp(reopened, 32)
    assert since(3) == ["damage 10", "heal 4"]


@pytest.mark.parametrize("is_open_already", [False, True])
def test_a_held_hit_shows_in_a_second_tab_and_counts_once(page, is_open_already):
    second = another_tab(page) if is_open_already else None
    cut(page)
    enter(page, 5)
    second = second or another_tab(page)
    expect(second.locator("#unanswered")).to_contain_text("Hit 5")
    enter(second, 5)
    page.context.unroute_all()
    for tab in (page, second):
        shows_hp(tab, 33)
    assert since(3) == ["damage 5"]


def test_a_hit_given_up_in_one_tab_is_not_sent_by_another(page):
    second = another_tab(page)
    cut(page)
    enter(page, 5)
    press(second.locator("#unanswered"), "Close")
    expect(page.locator("#unanswered")).to_be_hidden()
    page.context.unroute_all()
    enter(page, 2)
    assert since(3) == ["damage 2"]


def test_a_hit_that_is_being_typed_again_as_it_gets_through_counts_once(page):
    cut(page)
    enter(page, 5)
    box(page).fill("5")
    page.context.unroute_all()
    shows_hp(page, 33)
    box(page).press("Enter")
    expect(page.locator(".recorded")).to_contain_text("It is another hit")
    assert since(3) == ["damage 5"]


def test_a_hit_from_another_evening_waits_to_be_sent(page):
    cut(page)
    enter(page, 5)
    page.clock.set_fixed_time(page.evaluate("Date.now()") / 1000 + 7 * 24 * 3600)
    page.context.unroute_all()
    page.reload()
    expect(page.locator("#unanswered")).to_contain_text("Hit 5")
    assert since(3) == []
    press(page, "Try again")
    shows_hp(page, 33)


def test_a_server_with_another_campaign_open_keeps_the_link_and_its_hits(gm, tmp_path_factory, open_page):
    gm("new T --rules zhmykh\njoin Mira --hd 5d8 --con 14 --hp 38")
    with served() as first:
        page = open_page(first.gm.hand_out("Mira").link)
    with served(port=urlsplit(page.url).port, cwd=tmp_path_factory.mktemp("elsewhere")):
        enter(page, 5)
        expect(page.locator("#unanswered")).to_contain_text("does not have this link's campaign open")
    with served():
        shows_hp(page, 33)


def test_a_hit_that_a_revoked_link_turns_away_is_named(site, open_page):
    page = open_page(site.gm.hand_out("Mira").link)
    page.route("**/own", lambda route: route.continue_(url=site.gm.link.replace(site.gm.key, "revoked") + "own"))
    enter(page, 5)
    expect(page.locator(".reply.refused")).to_contain_text("Hit 5")
