"""axe finds nothing serious in any view, light or dark, on a laptop or a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

STORY = """session Crypt
scene Goblins
damage Bran 49
heal Bran 5
rest short
spend Bran 7
damage Mira 3 --secret
claim Mira hp=1
observed Bran hp=9"""
VIEWS = ["", "history?open=5&hp:Mira=3&find=damage", "history?moving=8", "history?known=7", "rules", "players"]
PANELS = ["add/7", "part?entries=8", "entry/6", "why?who=Bran", "charts", "party", "earlier", "reconcile/", "form/rest"]
TABLE_PANELS = ["menu", "menu?who=Bran", "form/join", "form/rest?kind=long", "import"]
OPEN_PANEL = "(url) => import('./static/panel.js').then((it) => it.openPanel(url))"


@pytest.mark.parametrize(("width", "scheme", "locale"), [(1366, "light", "en-GB"), (375, "dark", "ru-RU")])
def test_axe_finds_nothing_serious(gm, site, open_page, width, scheme, locale):
    gm(STORY)
    site.gm.post("history/change?draft=12", strike="10")
    site.gm.post("history/keep")
    site.gm.post("history/change?draft=12", command="rest", who="party", kind="short", after=5)
    own = site.gm.hand_out("Mira").link
    page = open_page(site.gm.link, viewport={"width": width, "height": 740}, color_scheme=scheme, locale=locale)
    found, axe = {}, Axe()

    def check(name):
        for fault in axe.run(page).response["violations"]:
            if fault["impact"] in ("serious", "critical"):
                found[name, fault["id"]] = [node["html"][:120] for node in fault["nodes"][:3]]

    for address in [*(site.gm.link + view for view in VIEWS), site.players.link, own, own + "history"]:
        page.goto(address)
        check(address)
    page.goto(site.gm.link + "history")
    for panel in PANELS:
        address = f"panel/{panel}{'&' if '?' in panel else '?'}draft=12"
        page.evaluate(OPEN_PANEL, address)
        check(panel)
    page.goto(site.gm.link)
    page.locator("[data-card=Bran] [name=amount]").fill("1")
    page.keyboard.press("Enter")
    page.locator(".reply.recorded").wait_for()
    check("a reply")
    for panel in TABLE_PANELS:
        page.evaluate(OPEN_PANEL, f"panel/{panel}")
        check(panel)
    gm("damage Mira 1\nundo")
    page.goto(own)
    page.locator(".news").wait_for()
    check("a notice")
    page.evaluate(OPEN_PANEL, "panel/own/effect")
    check("effects")
    page.goto(site.gm.link + "campaigns")
    check("campaigns")
    assert found == {}
