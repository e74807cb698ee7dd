"""What a draft showed is what the ledger holds after Record: with a mouse, a finger, and the keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, hp, press
from tests.served import served

expect.set_options(timeout=PATIENCE_MS)

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def site(story):
    with served("T.campaign") as running:
        yield running


def changes(page, count):
    expect(page.locator("#draft-bar li")).to_have_count(count)


def shown(page):
    """Each line that stands, with its time and its numbers, and without the draft's marks."""
    return page.evaluate(
        """() => [...document.querySelectorAll("#story :is(.row:not(.undone), .today)")].map(
            (row) => [row.id, row.querySelector("time")?.lastChild.data, row.querySelector("td b")?.textContent])"""
    )


def check_recorded_as_shown(gm, page, record, today):
    """Every line is unfolded first, by showing each character's own column."""
    address = page.url.partition("?")[0]

    def columns():
        seen = []
        for name in ("Mira", "Bran"):
            other.goto(f"{address}?who={name}")
            seen.append(shown(other))
        return seen

    expect(page.locator("#today b")).to_have_text(list(map(str, today)))
    other = page.context.new_page()
    drafted, before = columns(), gm.json("status")["characters"]
    page.bring_to_front()
    record()
    expect(page.locator("#draft-bar")).to_have_count(0)
    assert (gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == today
    assert columns() == drafted and len(drafted[1]) > 4
    page.bring_to_front()
    page.locator(".reply.recorded").get_by_role("button", name="Undo").press("Enter")
    expect(page.locator("#today b")).to_have_text(["17", "14"])
    assert gm.json("status")["characters"] == before


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_with_a_mouse(gm, site, open_page):
    page = open_page(site.gm.link + "history")
    x, y = centre(page.locator("#part-7 .handle"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, centre(page.locator("#part-9 .add"))[1], steps=4)
    page.mouse.up()
    changes(page, 1)

    page.locator("#part-4 .title").click()
    page.locator("#e5").get_by_role("link", name="Change").click()
    page.locator("dialog [name=amount]").fill("10")
    press(page, "Try it")
    changes(page, 2)
    expect(page.locator("#e5 .drafted")).to_have_text("19 39")

    page.locator("#e6 .add").click()
    page.locator(".add-here").get_by_label("Mira").check()
    page.keyboard.type("4")
    press(page.locator("dialog"), "Heal")
    changes(page, 3)
    page.reload()
    check_recorded_as_shown(gm, page, lambda: press(page, "Record"), (21, 34))


def test_with_a_finger(gm, site, open_page):
    page = open_page(site.gm.link + "history", **PHONE)
    page.locator("#part-4 .handle").tap()
    page.locator("#part-9").get_by_role("button", name="Move it here").tap()
    changes(page, 1)

    page.locator("#part-9 .others").tap()
    page.locator("dialog").get_by_role("button", name="Mira").tap()
    changes(page, 2)

    handle, finger = page.locator("#part-7 .handle"), page.context.new_cdp_session(page)
    handle.evaluate("(it) => it.scrollIntoView({block: 'start'})")
    (x, y), (_, below) = centre(handle), centre(page.locator("#e10 .add"))
    for kind, points in ("touchStart", [y]), ("touchMove", [y + 20]), ("touchMove", [below]), ("touchEnd", []):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": at} for at in points]})
        # A finger that leaves the glass at speed is a fling, and the next tap only stops that.
        page.wait_for_timeout(200)
    changes(page, 3)
    check_recorded_as_shown(gm, page, page.get_by_role("button", name="Record").tap, (29, 14))


def test_with_the_keyboard_alone(gm, site, open_page):
    page = open_page(site.gm.link + "history")

    def tab_to(selector):
        for _ in range(150):
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#part-9 .title")
    page.keyboard.press("Enter")
    expect(page.locator("#e11")).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Alt+ArrowUp"):
        page.keyboard.press(key)
    changes(page, 1)
    expect(page.locator("#e11 + #e10")).to_be_visible()
    expect(page.locator("#e11 .title")).to_be_focused()

    tab_to("#e10 .add")
    page.keyboard.press("Enter")
    tab_to("dialog .button.rest")
    page.keyboard.press("Enter")
    changes(page, 2)
    tab_to(".rest-dice [type=text]")
    page.keyboard.type("5 3\n")
    changes(page, 3)

    tab_to("#e11 [name=strike]")
    page.keyboard.press("Enter")
    changes(page, 4)
    tab_to("#draft-bar .primary")
    check_recorded_as_shown(gm, page, lambda: page.keyboard.press("Enter"), (38, 14))


def test_a_number_is_explained_by_a_click_and_the_sheets_are_compared_as_they_are_typed(site, open_page):
    page = open_page(site.gm.link + "history")
    page.locator("#part-4 td:last-child a").click()
    expect(page.locator("#panel-body h2")).to_contain_text("HP 19 ")
    page.keyboard.press("Escape")
    page.get_by_label("On the sheet of Bran").press_sequentially("11")
    expect(page.locator("#difference")).to_contain_text("−3")
    page.get_by_role("link", name="Hit dice", exact=True).click()
    expect(page.get_by_label("On the sheet of Bran")).to_have_value("")
    page.get_by_role("link", name="HP", exact=True).click()
    expect(page.get_by_label("On the sheet of Bran")).to_have_value("11")


def test_a_number_on_the_table_leads_to_the_cause(site, open_page):
    page = open_page(site.gm.link)
    hp(page, "Mira").click()
    page.get_by_label("Does the player's sheet say something else?").fill("8")
    page.keyboard.press("Enter")
    press(page.locator("dialog li", has_text="it was 21, not 12"), "Try it")
    expect(page.locator("#difference")).to_contain_text("The sheets agree")


def test_a_mistyped_day_leaves_the_view_as_it_was(site, open_page):
    page = open_page(site.gm.link + "history")
    page.get_by_role("link", name="As the ledger stood on…").click()
    page.locator("dialog [name=known]").fill("soon")
    page.keyboard.press("Enter")
    expect(page.locator("#mistake")).to_contain_text("soon")
    expect(page.locator("#today")).to_be_visible()


def test_a_players_phone_shows_their_own_column(site, open_page):
    page = open_page(site.gm.hand_out("Bran").link + "history", **PHONE)
    expect(page.locator("#today b:visible")).to_have_text(["14"])
    page.set_viewport_size({"width": 1000, "height": 700})
    expect(page.locator("#today b:visible")).to_have_text(["17", "14"])


def test_it_works_without_its_script(gm, site, open_page):
    page = open_page(site.gm.link + "history", java_script_enabled=False)
    press(page.locator("#part-9"), "Strike out")
    press(page, "Record")
    expect(page.locator("#today b")).to_have_text(["29", "39"])


def test_giving_a_hit_to_another_keeps_a_typed_amount_and_enter_does_not_give_it(site, open_page):
    page = open_page(site.gm.link + "history?open=9")
    page.locator("#e11").get_by_role("link", name="Change").click()
    page.locator("dialog [name=amount]").fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#today b")).to_have_text(["27", "14"])
    expect(page.locator(".dock").get_by_role("button", name="Undo")).to_be_hidden()
    page.locator("#e11").get_by_role("link", name="Change").click()
    page.locator("dialog [name=amount]").fill("4")
    page.locator("dialog").get_by_role("button", name="Bran").click()
    expect(page.locator("#today b")).to_have_text(["29", "10"])
