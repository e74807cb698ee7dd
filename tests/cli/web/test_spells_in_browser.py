"""Spells, concentration and a rest's features on the GM's cards and on a player's link, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, card, hp, press
from tests.served import served

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def site(gm):
    gm("""new T --rules 5e-2014
        join Oda --class "cleric 7" --con 14
        join Edric --class "fighter 7" --con 16
        join Bel --class "bard 3, wizard 4" --con 10
        damage Edric 40
        cast Oda cure-wounds 5 --on Edric
        cast Oda hex""")
    with served("T.campaign") as running:
        yield running


def test_a_slot_offers_the_spells_cast_before(gm, site, open_page):
    page = open_page(site.gm.link)
    panel = page.locator("#panel")
    press(card(page, "Oda"), "Use level 2 slots")
    panel.get_by_role("link", name="cure-wounds…").click()
    panel.locator("[name=amount]").fill("12")
    press(panel, "Record")
    expect(hp(page, "Edric")).to_have_text("44")
    press(card(page, "Oda"), "Use level 3 slots")
    press(panel, "hex")
    expect(card(page, "Oda")).to_contain_text("hex until 16:00 (concentration)")
    press(card(page, "Oda"), "Use level 4 slots")
    press(panel, "Only spend the slot")
    expect(page.locator(".reply.recorded")).to_contain_text("0 of 1 left")
    press(card(page, "Bel"), "Use level 1 slots")
    expect(page.locator(".reply.recorded")).to_contain_text("Bel: uses a level 1 slot")
    assert [gm.character("Oda")["abilities"][f"slot{level}"] for level in (1, 2, 3, 4)] == [2, 2, 2, 0]


def test_a_failed_save_and_anything_on_a_card_go_at_a_tap(gm, site, open_page):
    gm("effect Edric exhaustion\neffect Edric poison venom\neffect Edric prone")
    page = open_page(site.gm.link)
    card(page, "Oda").locator("[name=amount]").fill("24")
    press(card(page, "Oda"), "Hit")
    expect(page.locator(".reply.recorded")).to_contain_text("DC 12")
    page.locator(".reply.recorded").get_by_role("button", name="Oda, hex").click()
    expect(card(page, "Oda").locator(".effects")).not_to_contain_text("hex")
    for word in ("venom", "prone", "exhaustion 1"):
        ending = card(page, "Edric").locator(".effects, .conditions").get_by_role("button", name=word)
        ending.click()
        expect(ending).to_have_count(0)
    press(card(page, "Edric"), "Use Second Wind")
    page.locator("#panel [name=heals]").fill("9")
    press(page.locator("#panel"), "Record")
    expect(hp(page, "Edric")).to_have_text("41")


def test_a_rest_asks_once_for_each_feature(gm, site, open_page):
    gm("use Bel slot2\nrest short\nspend Edric 2")
    page = open_page(site.gm.link)
    offers = page.locator(".offers")
    offers.get_by_label("Song of rest").fill("4")
    press(offers, "Record")
    expect(hp(page, "Edric")).to_have_text("41")
    offers.get_by_role("button", name="Arcane Recovery").click()
    expect(offers.get_by_role("button")).to_have_count(0)
    assert gm.character("Bel")["abilities"]["slot2"] == 3


def test_a_player_heals_another_from_a_slot_and_lets_a_spell_go(gm, site, open_page):
    page = open_page(site.gm.hand_out("Oda").link, viewport={"width": 390, "height": 800})
    panel = page.locator("#panel")
    page.get_by_role("link", name="Level 2 slots").click()
    panel.get_by_role("link", name="Cure Wounds").click()
    panel.locator("[name=amount]").fill("12")
    panel.get_by_text("Edric").click()
    press(panel, "Record")
    expect(page.locator(".reply.recorded")).to_contain_text("casts Cure Wounds 12 on Edric")
    assert (gm.character("Edric")["hp"], gm.character("Oda")["abilities"]["slot2"]) == (44, 2)
    page.locator(".deeds [name=amount]").fill("7")
    press(page, "Hit")
    press(page, "I failed the DC 10 save")
    expect(page.locator(".reply.recorded")).to_contain_text("stops concentrating")
