"""A slip of the hand, or an older browser, records nothing that was not meant and loses nothing that was."""

import pytest
from playwright.sync_api import expect

from projections.campaign import Campaign
from tests.browser import PATIENCE_MS, card, hp, press
from tests.cli.web.network import since

expect.set_options(timeout=PATIENCE_MS)

RAGE = "ability Mira Rage --uses 3 --per long"
# As in Safari before 16.4 and Chrome before 112.
IGNORE_THE_BUTTON = "FormData = class extends FormData { constructor(form) { super(form); } }"


@pytest.fixture(params=["gm", "player"])
def link(request, site):
    return site.gm if request.param == "gm" else site.gm.hand_out("Mira")


def controls(page):
    return page.locator(".deeds").or_(card(page, "Mira"))


def enter(page, text, button="Hit"):
    controls(page).locator("[name=amount]").fill(text)
    press(controls(page), button)
    idle(page)


def run(page, line):
    page.locator("#line").fill(line)
    press(page, "Run")
    idle(page)


def idle(page):
    expect(page.locator("#waiting")).to_have_attribute("hidden", "")


def status():
    return Campaign("T.campaign").status()


def test_undo_takes_one_press_and_so_does_redo(site, open_page):
    page = open_page(site.gm.link)
    for undo in ("↶ Undo", "Undo"):
        enter(page, "21")
        press(page, undo)
        enter(page, "2")
    expect(hp(page, "Mira")).to_have_text("34")
    for button, left in (("↶ Undo", "36"), ("Redo", "34"), ("↶ Undo", "36"), ("↷ Redo", "34")):
        press(page, button)
        expect(hp(page, "Mira")).to_have_text(left)


def test_an_undo_from_a_view_of_the_past_is_shown_first(gm, site, open_page):
    gm("wait 2h\ndamage Mira 6")
    entries = status().entries
    page = open_page(site.gm.link + "history?known=4")
    press(page, "↶ Undo")
    expect(page.locator(".preview")).to_contain_text("damage 6")
    assert status().entries == entries


def test_a_redo_that_would_reveal_a_secret_is_shown_first(gm, site, open_page):
    gm("damage Mira 3 --source assassin\nundo --secret")
    page = open_page(site.gm.link)
    press(page, "↷ Redo")
    expect(page.locator(".preview")).to_be_visible()
    assert since(5) == []


@pytest.mark.parametrize("meanwhile", ["a hit", "a line", "Escape", "a reload", "another tab", "a form"])
def test_a_preview_waits_for_its_answer_whatever_happens_meanwhile(gm, site, open_page, meanwhile):
    gm("damage Mira 21\ndamage Bran 1")
    page = open_page(site.gm.link)
    page.locator("a[href$='panel/entry/4']").first.click()
    press(page.locator("dialog"), "Strike out")
    expect(page.locator("dialog .preview")).to_contain_text("undoes #4")
    page.keyboard.press("Escape")
    expect(page.locator(":is(#reply, [data-replies]) .preview")).to_be_visible()
    match meanwhile:
        case "a hit":
            enter(page, "+0", "Heal")
        case "a line":
            run(page, "b 2")
        case "Escape":
            page.locator("#line").press("Escape")
        case "a reload":
            page.reload()
        case "another tab":
            browser = page.context
            page.close()
            page = browser.new_page()
            page.goto(site.gm.link)
        case "a form":
            page.get_by_role("link", name="Pass time").click()
            page.locator("dialog [name=duration]").fill("1h")
            press(page, "Record")
            idle(page)
    while "undo" not in since(5):
        expect(page.locator(".preview")).to_contain_text("undoes #4")
        press(page, "Confirm")
        idle(page)
    expect(hp(page, "Mira")).to_have_text("38")
    expect(page.locator(".preview")).to_have_count(0)


def test_heal_heals_in_a_browser_whose_form_data_ignores_the_button(gm, link, open_page):
    gm("damage Mira 20")
    page = open_page(link.link)
    page.evaluate(f"() => {{ {IGNORE_THE_BUTTON} }}")
    enter(page, "5", "Heal")
    assert since(4) == ["heal 5"]


@pytest.mark.parametrize("amount", ["5", "+5"])
def test_a_number_sent_without_its_button_is_refused(link, open_page, amount):
    page = open_page(link.link)
    controls(page).locator("[name=amount]").fill(amount)
    controls(page).locator("[name=amount]").evaluate("(box) => box.form.requestSubmit()")
    expect(page.locator(".refused")).to_contain_text("whether Hit or Heal")
    assert since(3) == []


@pytest.mark.parametrize(
    ("places", "taps"),
    [
        ("place wild --name Marsh --watch Bran=2h --in-armor Bran", ["Safe", "Wild"]),
        ("place safe --name Inn --board --secret", ["Wild", "Safe"]),
        ("split scouts Mira\nplace wild scouts --name Ford\nplace wild others --watch Bran=1h", ["Safe", "Wild"]),
    ],
)
def test_safe_and_wild_change_nothing_else_of_the_place(gm, site, open_page, places, taps):
    def told():
        return sorted((p.who, p.name, p.safe, p.board, p.watch, p.in_armor, p.secret) for p in status().places)

    gm(places)
    page, before = open_page(site.gm.link), told()
    for tap in taps:
        press(page, tap)
        expect(page.locator(".switch [aria-current]")).to_have_text(tap)
        assert not any(place.board and not place.safe for place in status().places)
    assert told() == before


def test_a_second_tap_on_rage_spends_nothing_unasked(gm, link, open_page):
    gm(RAGE)
    page = open_page(link.link)
    press(page, "Use Rage")
    expect(card(page, "Mira").locator(".effects")).to_contain_text("rage", ignore_case=True)
    press(page, "Use Rage")
    expect(page.locator(".preview, .refused")).to_contain_text("already")
    assert gm.character("Mira")["abilities"]["Rage"] == 2


def test_a_second_rage_does_not_wait_for_approval_beside_the_first(gm, site):
    gm(RAGE)
    site.gm.post("players/approval", first="yes")
    mira = site.gm.hand_out("Mira")
    assert [mira.post("own", command="effect", name="rage").status for _ in range(2)] == [202, 409]


@pytest.mark.parametrize(
    ("before", "rest", "remedy"),
    [
        ("rest short Mira\nrest short Mira\nwait Bran 2h", "rest short", "wait until it is allowed"),
        ("rules use e5e\nplace wild\ndamage party 20", "rest long", "safe place"),
        ("rules use 5e-2014\nplace wild", "rest long --watch Bran=3h", "9"),
        ("rules use 5e-2014\ncamp\nwait 3h\nexert 2h", "wake", "Break camp"),
    ],
)
def test_a_rest_that_falls_short_is_shown_first_with_a_remedy_that_works(gm, site, open_page, before, rest, remedy):
    gm(before)
    page, start = open_page(site.gm.link), status().entries
    run(page, rest)
    expect(page.locator(".preview .problem").first).to_be_visible()
    assert since(start) == []
    page.locator(".preview .remedies button", has_text=remedy).first.click()
    expect(page.locator(".recorded")).to_be_visible()
    expect(page.locator(".preview")).to_have_count(0)
    assert since(start) == ["rest"] and not Campaign("T.campaign").seen().show(start + 1).row.findings


def test_a_remedy_keeps_the_place_that_the_rests_form_asked_for(gm, site, open_page):
    gm("rules use e5e\ndamage party 20")
    page = open_page(site.gm.link)
    page.get_by_role("link", name="Long rest").click()
    page.locator("dialog [name=place][value=wild]").check()
    press(page, "Record")
    page.locator("dialog .remedies button", has_text="safe place").click()
    expect(page.locator(":is(#reply, [data-replies]) .recorded")).to_be_visible()
    expect(page.locator(".preview")).to_have_count(0)
    assert since(5) == ["place", "rest"]


@pytest.mark.parametrize("span", ["wait 1h", "rest short", "camp", "exert 1h", "sleep 2h"])
def test_death_saves_are_asked_for_before_time_passes(gm, site, open_page, span):
    gm("damage Mira 38")
    page = open_page(site.gm.link)
    run(page, span)
    expect(page.locator(".preview")).to_contain_text("Mira is dying")
    page.locator(".preview").get_by_role("link", name="Death save").click()
    page.locator("dialog [name=roll]").first.fill("20")
    press(page, "Record")
    expect(hp(page, "Mira")).to_have_text("1")
    press(page, "Confirm")
    expect(page.locator(".preview")).not_to_contain_text("dying")
    assert len(since(4)) == 1


@pytest.mark.parametrize("span", ["exert 1m --fight", "wait Bran 1h"])
def test_no_death_save_is_asked_for_before_a_fight_or_the_time_of_others(gm, site, span):
    gm("damage Mira 38")
    assert 'class="reply recorded"' in site.gm.post("line", line=span).text


@pytest.mark.parametrize("typed", ["10 slashing", "10 рубящий", "-10 slash damage", "4 + 6 slashing"])
def test_a_cards_box_takes_a_type(gm, link, open_page, typed):
    gm("effect Mira rage")
    enter(open_page(link.link), typed)
    assert gm.character("Mira")["hp"] == 33


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("4 fire 2 cold", "fire"),
        ("9 sword crit", "sword"),
        ("9 hp", "damage 9"),
        ("8 fire half", "half for Mira"),
        ("+3 potion", "potion"),
    ],
)
def test_the_gms_box_reads_the_words_that_the_prompt_does(site, typed, said):
    assert said in site.gm.post("hit", command="damage", who="Mira", amount=typed).text
    assert Campaign("T.campaign").seen().entry(4).event.who == ("Mira",)


def test_a_hit_without_a_type_is_given_one_in_one_tap(gm, link, open_page):
    gm("effect Mira rage")
    page = open_page(link.link)
    enter(page, "20")
    expect(page.locator(".types button")).to_have_text(["bludgeoning", "piercing", "slashing"])
    press(page, "slashing")
    expect(card(page, "Mira").locator(".hp b")).to_have_text("28")


@pytest.mark.parametrize("secret", ["sheet Mira --immune fire --secret", "effect Mira rage --secret"])
def test_a_player_is_offered_no_type_that_they_resist_in_secret(gm, site, open_page, secret):
    gm(f"sheet Mira --resist cold\n{secret}")
    mira = site.gm.hand_out("Mira")
    page = open_page(mira.link)
    enter(page, "4")
    expect(page.locator(".types button")).to_have_text(["cold"])
    assert {mira.post("own", command="amend", entry=6, type=kind).status for kind in ("fire", "slashing", "acid")} == {
        403
    }


def test_the_other_offers_of_an_entry_are_buttons_too(gm, site, open_page):
    gm("rest long\ndamage Mira 3")
    page = open_page(site.gm.link)
    run(page, "undo 4")
    page.locator(".recorded p", has_text="If the hours passed").get_by_role("button").click()
    press(page, "Confirm")
    idle(page)
    assert since(5) == ["undo", "wait"]
