"""The page's "Edit as text" panel."""

import re

from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, hp, press

expect.set_options(timeout=PATIENCE_MS)


def test_a_scene_is_edited_in_the_browser(gm, site, open_page):
    gm("scene goblins\ndamage Mira 10\nscene ogre\ndamage Bran 5")
    page = open_page(site.gm.link + "history")
    page.locator("#part-4 .others").click()
    page.locator("dialog").get_by_role("link", name="Edit as text").click()
    box = page.locator("dialog textarea")
    text = box.input_value()
    assert "5: damage Mira 10" in text and "ogre" not in text

    box.fill(text.replace("Mira 10", "Zed 3"))
    press(page, "Preview")
    expect(page.locator("dialog .refused")).to_contain_text("Line 7:")
    box.fill(box.input_value().replace("Zed 3", "Mira 3"))
    press(page, "Preview")
    expect(page.locator("dialog .preview")).to_contain_text("HP 28 → 35")
    assert gm.character("Mira")["hp"] == 28
    press(page, "Confirm")
    expect(page.locator(".reply.recorded")).to_be_visible()
    page.goto(site.gm.link)
    expect(hp(page, "Mira")).to_have_text("35")


def test_a_stale_preview_is_shown_again(gm, site):
    def confirm(reply):
        return site.gm.post("confirm", ticket=re.search(r'name="ticket" value="([^"]+)"', reply.text)[1])

    shown = site.gm.post("edit", text=gm("edit --print").out + "m 3")
    gm("damage Bran 2")
    again = confirm(shown)
    assert again.status == 409 and gm.character("Mira")["hp"] == 38
    assert confirm(again).status == 200
    assert (gm.character("Mira")["hp"], gm.character("Bran")["hp"]) == (35, 47)


def test_it_is_for_the_gm_and_opens_no_file(gm, site):
    text = gm("edit --print").out
    assert site.players.get("panel/edit").status == 404
    assert site.players.post("edit", text=text + "m 3").status == 403
    assert "Edit as text" not in site.players.get("history").text
    assert "use a terminal" in site.gm.post("edit", text=text + "rules use mine.toml").text
    assert site.gm.post("line", line="edit --from text.txt").status == 400
    assert "panel/edit?part=2" in site.gm.post("line", line="edit 2").text


def test_without_the_script_a_refused_text_comes_back(gm, site):
    fields = "once=1&text=damage+Zed+3"
    answer = site.gm.send("POST", "edit", fields, {"Content-Type": "application/x-www-form-urlencoded"})
    assert answer.status == 400 and "damage Zed 3\n</textarea>" in answer.text
