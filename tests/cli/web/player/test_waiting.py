"""A request that waits for the GM: its words, its place in the game, and what both pages show of it."""

import re
import sqlite3
from contextlib import closing
from html import unescape

import pytest
from playwright.sync_api import expect

from cli.web.database import database_file
from projections.campaign import Campaign
from projections.log import Filter
from tests.browser import PATIENCE_MS, card, press
from tests.cli.web.player.test_permitted import waiting_at

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def mira(site):
    link = site.gm.hand_out("Mira", "Anna")
    site.gm.post("players/approval", first="yes")
    return link


def story():
    """In game order, after the party has joined."""
    events = [each.event for each in Campaign("T.campaign").seen().selected(Filter())][3:]
    return [f"{event.kind} {getattr(event, 'amount', '')}".strip() for event in events]


def approve(site, index=0, **more):
    return site.gm.post("desk/approve", waiting=waiting_at(site.gm)[index], **more)


def listed(link):
    return re.sub(r"<.*?>", "", unescape(link.get().text))


def test_a_hit_is_recorded_where_it_was_sent(gm, site, mira):
    gm("wait 1h\neffect Mira rage")
    mira.post("own", command="damage", amount=9, type="slashing")
    assert "(slashing) day 1" not in listed(site.gm)
    gm("rest short")
    assert "Mira: damage 9 (slashing) day 1 09:00" in listed(site.gm)
    assert approve(site).status == 200
    assert story() == ["wait", "effect 0", "damage 9", "rest"] and gm.character("Mira")["hp"] == 34


@pytest.mark.parametrize("turns", [(0, 0, 0), (2, 1, 0), (1, 1, 0), (1, 0, 0), (0, 1, 0)])
@pytest.mark.parametrize("then", ["", "wait 1h"])
def test_requests_keep_the_order_in_which_they_were_sent(gm, site, mira, turns, then):
    for amount in (1, 2, 3):
        mira.post("own", command="damage", amount=amount)
    gm(then)
    assert [approve(site, index).status for index in turns] == [200] * 3
    assert story() == ["damage 1", "damage 2", "damage 3", *then.split()[:1]]


def test_the_place_holds_after_a_backdated_or_undone_entry_and_in_a_split_party(gm, site, mira):
    gm("wait 2h\ndamage Bran 1 --at 09:00\ndamage Bran 2\nsplit scouts Bran\nwait Bran 3h")
    mira.post("own", command="damage", amount=3)
    gm("undo 6\nwait Mira 1h")
    approve(site)
    today = Campaign("T.campaign").seen()
    assert today.entry(today.entries()).event.at == 10 * 60 and story()[-2:] == ["damage 3", "wait"]


def test_hit_dice_go_with_the_rest_after_which_they_were_sent(gm, site, mira):
    gm("damage Mira 20\nrest short")
    mira.post("own", command="spend", dice="5")
    assert "Mira: spends 1 hit die: 5" in listed(site.gm)
    gm("damage Mira 1\nrest short")
    assert approve(site).status == 200 and story() == ["damage 20", "rest", "spend", "damage 1", "rest"]


@pytest.mark.parametrize(
    ("shift", "time", "expected"),
    [
        ("rest short --after 4", "10:00", ["damage 1", "rest", "rest", "damage 2"]),
        ("undo 5", "08:00", ["damage 1", "damage 2"]),
        ("undo 5\nundo 6", "08:00", ["damage 1"]),
        ("amend 5 rest short --for 3h", "11:00", ["damage 1", "rest", "damage 2"]),
        ("move 5 --after 6", "09:00", ["damage 1", "damage 2", "rest"]),
        ("move 6 --before 4", "09:00", ["damage 2", "damage 1", "rest"]),
    ],
)
def test_a_request_keeps_its_place_in_a_shifted_story(gm, site, mira, shift, time, expected):
    gm("damage Bran 1\nrest short\ndamage Bran 2")
    mira.post("own", command="damage", amount=9)
    gm(f"damage Bran 3\nwait 5h\n{shift}")
    assert f"Mira: damage 9 day 1 {time}" in listed(site.gm)
    assert approve(site).status == 200 and story() == [*expected, "damage 9", "damage 3", "wait"]


def test_a_request_goes_before_a_rest_that_was_put_in_after_its_last_entry(gm, site, mira):
    gm("damage Bran 1\ndamage Bran 2\nundo")
    mira.post("own", command="damage", amount=9)
    gm("damage Bran 3\nrest short --after 4")
    assert approve(site).status == 200 and story() == ["damage 1", "damage 9", "rest", "damage 3"]


@pytest.mark.parametrize("shift", ["wait 3h --before 4", "amend 4 wait 3h", "undo 4"])
def test_hit_dice_stay_with_their_rest_in_a_shifted_story(gm, site, mira, shift):
    gm("wait 2h\nwait 1h\ndamage Mira 20\nrest short")
    mira.post("own", command="spend", dice="5")
    gm(f"damage Mira 1\nrest short\n{shift}")
    assert approve(site).status == 200 and story()[-5:] == ["damage 20", "rest", "spend", "damage 1", "rest"]


def test_a_request_that_an_earlier_release_kept_is_recorded_now(gm, site, mira):
    mira.post("own", command="damage", amount=3)
    with closing(sqlite3.connect(database_file(), isolation_level=None)) as database:
        assert database.execute("DELETE FROM sent_at").rowcount == 1
    gm("wait 1h")
    assert approve(site).status == 200 and story() == ["wait", "damage 3"]


@pytest.mark.parametrize(("way", "life"), [("Approve anyway", "dead"), ("Record it as happening now", "up")])
@pytest.mark.parametrize("scripted", [True, False])
def test_a_death_in_hindsight_is_shown_with_ways_on(gm, site, mira, open_page, way, life, scripted):
    gm("damage Mira 37")
    mira.post("own", command="damage", amount=39)
    gm("heal Mira 37\ntemp Mira 10")
    page = open_page(site.gm.link, java_script_enabled=scripted)
    press(page, "Approve")
    expect(page.locator(".preview")).to_contain_text("This would leave Mira dead")
    press(page, way)
    expect(page.locator(".preview, .asked li")).to_have_count(0)
    assert gm.character("Mira")["life"] == life


def test_what_is_refused_where_it_was_sent_can_be_recorded_now(gm, site, mira):
    gm("ability Mira Luck --uses 1 --per short")
    for _ in range(2):
        mira.post("own", command="use", name="Luck")
    gm("rest short")
    approve(site)
    refused = approve(site)
    assert refused.status == 409 and "Luck" in refused.text and "as happening now" in refused.text
    assert approve(site, now="yes").status == 200


@pytest.mark.parametrize("first", ["", "yes"])
def test_what_names_a_secret_ability_waits_and_the_gm_is_warned(gm, site, mira, first):
    site.gm.post("players/approval", first=first)
    gm("ability Mira Aid --uses 1 --per long --secret")
    assert mira.post("own", command="effect", name="aid").status == 202 and gm.json("status")["entries"] == 4
    assert "with a secret" in listed(site.gm) and "with a secret" not in listed(mira)
    assert approve(site).status == 200


@pytest.mark.parametrize("secret", ["effect Mira curse --resist fire", "sheet Mira --resist fire"])
def test_a_hit_counts_at_once_whatever_they_secretly_resist(gm, site, mira, secret):
    site.gm.post("players/approval", first="")
    gm(f"{secret} --secret")
    reply = mira.post("own", command="damage", amount=8, type="fire")
    assert reply.status == 200 and gm.character("Mira")["hp"] == 34
    assert "damage 8 (fire)" in reply.text and "resist" not in reply.text


def test_what_has_become_a_secret_is_not_approved_unawares(gm, site, mira):
    mira.post("own", command="effect", name="aid")
    gm("ability Mira Aid --uses 1 --per long --secret")
    assert "with a secret" in approve(site).text and gm.json("status")["entries"] == 4
    assert approve(site).status == 200


def test_an_effect_counts_at_once_though_a_secret_one_has_its_name(gm, site, mira):
    site.gm.post("players/approval", first="")
    gm("effect Mira death-ward --secret\nend Mira death-ward\neffect Mira death-ward --secret")
    reply = mira.post("own", command="effect", name="death-ward")
    assert reply.status == 200 and "Death Ward" in reply.text
    assert mira.post("own", command="end", name="death-ward").status == 200
    assert [row["secret"] for row in gm.json("log --kind effect,end")] == [True, True, True, False, False]


def test_requests_are_worded_as_entries(gm, site, mira):
    gm("ability Mira Luck --uses 3 --per long\nexert Mira 9h --march\neffect Mira death-ward")
    mira.post("own", command="damage", amount=5)
    approve(site)
    asked = {
        "undoes #7: Mira: damage 5": {"command": "undo", "entries": 7},
        "Mira: healing 1d4": {"command": "heal", "amount": "1d4"},
        "Mira: uses Luck x2": {"command": "use", "name": "Luck", "count": 2},
        "Mira: effect aid 10": {"command": "effect", "name": "aid", "amount": 10},
        "Mira: end of death": {"command": "end", "name": "death-ward"},
        "Mira: Constitution save: failed": {"command": "save", "result": "fail"},
        "Mira: their sheet says HP 3, Luck 1": {"command": "claim", "hp": 3, "left.Luck": 1},
    }
    for text, fields in asked.items():
        assert mira.post("own", **fields).status == 202
        assert text in listed(site.gm) and text.lower() in listed(mira).lower()
    gm("damage Mira 35\ndamage Mira 1")
    mira.post("own", command="deathsave", roll="roll")
    assert "Mira: death save: roll" in listed(site.gm)


def test_the_players_page_says_how_a_request_stands(site, mira, open_page):
    page = open_page(mira.link, viewport={"width": 360, "height": 640})
    for answer in ("decline", "approve"):
        page.locator(".deeds [name=amount]").press_sequentially("5\n")
        expect(page.get_by_text("Waits for the GM: Mira: damage 5")).to_be_in_viewport(ratio=1)
        site.gm.post(f"desk/{answer}", waiting=waiting_at(site.gm)[0])
        expect(page.get_by_text(re.compile("Waits for the GM|Sent to the GM"))).to_have_count(0)
        expect(page.get_by_text("The GM declined")).to_have_count(int(answer == "decline"))


def test_an_undo_on_a_stale_page_brings_it_up_to_date(site, mira, open_page):
    mira.post("own", command="damage", amount=1)
    approve(site)
    page = open_page("about:blank")
    page.route("**/version", lambda route: route.abort())
    page.goto(mira.link)
    mira.post("own", command="damage", amount=2)
    approve(site)
    press(page, "Undo")
    expect(page.locator(".refused")).to_contain_text("no longer your last entry")
    expect(page.locator(".last")).to_contain_text("damage 2")


@pytest.mark.parametrize("size", [(1366, 650), (360, 640)])
@pytest.mark.parametrize("view", ["", "history"])
def test_notices_move_no_card(gm, site, mira, open_page, size, view):
    gm("\n".join(f"join P{number} --hd 5d8 --con 10 --hp 30" for number in range(5)))
    page = open_page(site.gm.link + view, viewport={"width": size[0], "height": size[1]})
    first = page.locator("main :is(.card, #today)").first
    page.evaluate("scrollTo(0, 0)")
    before = first.bounding_box()
    for amount in range(1, 9):
        mira.post("own", command="damage", amount=amount)
    expect(page.get_by_text("To answer: 8")).to_be_in_viewport()
    page.route("**/version", lambda route: route.abort())
    expect(page.locator("#offline")).to_be_visible()
    assert first.bounding_box() == before
    if size[0] > 1000 and not view:
        assert page.evaluate("document.documentElement.scrollHeight") <= size[1]
    page.get_by_text("To answer: 8").click()
    page.get_by_role("button", name="Approve").first.click()
    expect(page.locator("#today b").first if view else card(page, "Mira").locator(".hp b")).to_have_text("37")
