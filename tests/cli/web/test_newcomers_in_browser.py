"""What someone who is new to the page takes its boxes and replies to mean."""

import re

from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, press

expect.set_options(timeout=PATIENCE_MS)


def test_a_rest_warns_of_the_dying_and_their_card_takes_the_rolls_that_it_offers(gm, site, open_page):
    gm("rules use 5e-2014\ndamage Mira 38")
    page = open_page(site.gm.link)
    page.locator("#line").fill("rest short")
    press(page, "Run")
    expect(page.locator(".preview .problem").first).to_contain_text("Mira is dying")
    press(page, "Confirm")
    card(page, "Mira").get_by_title("rolls: 5 3").fill("5 3")
    press(card(page, "Mira"), "Spend hit dice")
    expect(card(page, "Mira").locator(".hp b")).to_have_text("12")


def test_a_refusal_unfolds_the_boxes_that_it_names(site, open_page):
    page = open_page(site.gm.link)
    page.get_by_label("More for Mira").click()
    page.locator("dialog").get_by_role("link", name="Begin an effect").click()
    expect(page.locator("dialog [name=duration]")).to_be_visible()
    page.locator("dialog [name=name]").fill("Glimmer")
    press(page, "Record")
    expect(page.locator("dialog .refused")).to_be_visible()
    expect(page.locator("dialog [name=maximum]")).to_be_visible()


def test_a_pool_asks_how_many_and_a_penalty_keeps_its_sign(gm, site, open_page):
    gm("ability Mira Touch --uses 15 --per long\neffect Mira curse --max -5")
    table, player = open_page(site.gm.link), open_page(site.gm.hand_out("Mira").link)
    expect(card(table, "Mira").locator(".effects")).to_contain_text(re.compile("[-−]5"))
    press(table, "Use Touch")
    player.get_by_role("link", name="Touch").click()
    for page, left in ((table, "11/15"), (player, "7/15")):
        expect(page.locator("dialog [name=count]")).to_be_focused()
        page.keyboard.type("4\n")
        expect(card(page, "Mira")).to_contain_text(left)


def test_a_plus_heals_a_player_and_an_undo_says_what_it_took_back(gm, site):
    gm("damage Mira 10")
    mira = site.gm.hand_out("Mira")
    mira.post("own", command="damage", amount="+2")
    assert gm.character("Mira")["hp"] == 30
    assert re.search(r"undoes .*#5.*: .*heal", mira.post("own", command="undo", entries=5).text)


def test_what_waits_outlives_its_link(gm, site):
    mira = site.gm.hand_out("Mira")
    site.gm.post("players/approval", first="yes")
    mira.post("own", command="damage", amount=3)
    site.gm.post("players/revoke", key=mira.key)
    site.gm.post("desk/approve", waiting=re.search(r'name="waiting" value="(\w+)"', site.gm.get().text)[1])
    assert gm.character("Mira")["hp"] == 35 and mira.get().status == 403


def test_only_the_likeliest_causes_are_unfolded(gm, site):
    gm("damage Mira 5\n" * 6)
    site.gm.post("line", line="claim Mira hp=13")
    unfolded, _summary, folded = site.gm.get("panel/reconcile/10").text.partition("Less likely explanations")
    assert unfolded.partition('class="issues"')[2].count("<li>") == 4 and "<li>" in folded


def test_a_newcomers_form_marks_constitution_and_leaves_nothing_as_it_is(site):
    form = site.gm.get("panel/form/join").text
    assert re.search(r'class="required"[^\n]*\s*<input type="text" name="con"', form) and "as it is" not in form


def test_a_long_word_stays_whole_on_a_small_phone(gm, site, open_page):
    gm('ability Mira "Божественный канал" --uses 1 --per long')
    page = open_page(site.gm.hand_out("Mira").link, viewport={"width": 320, "height": 600})
    lines_of_first_word = """button => {
        const word = new Range();
        word.setStart(button.firstChild, 0);
        word.setEnd(button.firstChild, "Божественный".length);
        return word.getClientRects().length;
    }"""
    assert page.locator(".tiles button").first.evaluate(lines_of_first_word) == 1
