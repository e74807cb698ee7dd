"""Renews docs/images by playing each worked example of the guide on the real page, and checking its numbers.

python -m tests.docs.screenshots [PAGE...]      for example: forgotten-rest
"""

import os
import re
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from cli.language import LANGUAGES, _, language
from tests.browser import PATIENCE_MS, chromium_path
from tests.docs.guide_page import DOCS, GuidePage
from tests.processes import own_folders

PHONE = {"width": 375, "height": 720}


def begin(guide, rules, story=""):
    guide.record(f"""new Crypt --rules {rules}
        join Mira --class "cleric 5" --con 14 --hp 38
        join Bran --class "fighter 5" --con 16 --hp 49
        {story or "place wild"}""")


def spend(guide, who, rolls):
    guide.fill(guide.card(who), dice=rolls)
    guide.card(who).get_by_role("button", name=_("Spend hit dice")).click()


def expect_today(page, *numbers):
    expect(page.locator("#today b")).to_have_text(list(map(str, numbers)))


def record_draft(guide):
    guide.press("Record", guide.page.locator("#draft-bar"))
    expect(guide.page.locator("#draft-bar")).to_have_count(0)


def first_evening(guide):
    with guide.serving(None) as page:
        guide.press("New campaign")
        guide.fill(page, name="Crypt")
        guide.choose("rules", "5e-2014")
        guide.press("Next: the party")
        for who, calling, con, hp in ("Mira", "cleric", 14, 38), ("Bran", "fighter", 16, 49):
            guide.press("Add a character")
            guide.fill(name=who, level=5, con=con, hp=hp)
            guide.choose("class", calling)
            guide.press("Record", guide.form)
            expect(guide.card(who)).to_contain_text(str(hp))
        guide.press("Next: the place")
        guide.press("In the wild")
        expect(page.locator(".clear")).to_be_visible()
        guide.press("To the table")
        guide.fill(guide.card("Bran"), amount=30)
        guide.press("Hit", guide.card("Bran"))
        expect(guide.hp("Bran")).to_have_text("19")
        guide.press("short rest")
        guide.press("Record", guide.form)
        spend(guide, "Bran", "7 5")
        expect(guide.hp("Bran")).to_have_text("37")
        guide.photograph()


def rests_zhmykh(guide):
    begin(guide, "zhmykh", "place wild\ndamage Bran 30\nrest short\nspend Bran 7")
    with guide.serving():
        guide.press("long rest")
        guide.press("Record", guide.form)
        expect(guide.page.locator("#masthead")).to_contain_text("17:00")
        guide.photograph()
        spend(guide, "Bran", "6")
        expect(guide.hp("Bran")).to_have_text("38")


def rests_e5e(guide):
    begin(guide, "e5e", "place wild\ndamage Bran 30")
    with guide.serving():
        guide.press("medium rest")
        guide.press("Record", guide.form)
        expect(guide.hp("Bran")).to_have_text("22")
        guide.photograph()
        spend(guide, "Bran", "6")
        expect(guide.hp("Bran")).to_have_text("31")


def spells(guide):
    begin(guide, "5e-2014", "place wild\ndamage Mira 18")
    with guide.serving():
        for spell, target in ("aid", "party"), ("bless", "party"):
            guide.card("Mira").get_by_title(_("More"), exact=True).click()
            guide.form.get_by_role("link", name=_("Cast a spell")).click()
            guide.fill(name=spell)
            guide.choose("on", target)
            guide.press("Record", guide.form)
            expect(guide.form).to_be_hidden()
        expect(guide.hp("Mira")).to_have_text("25")
        guide.fill(guide.card("Mira"), amount=8)
        guide.press("Hit", guide.card("Mira"))
        expect(guide.hp("Mira")).to_have_text("17")
        guide.photograph()


def forgotten_rest(guide):
    story = "scene Goblins\ndamage Bran 30\ndamage Mira 9\nscene Ogre\ndamage Bran 25\ndamage Mira 12"
    begin(guide, "5e-2014", story)
    with guide.serving() as page:
        guide.press("History")
        page.locator("#part-4 .add").click()
        guide.press("short rest", guide.form)
        page.get_by_label(_("Hit dice of {name}").format(name=guide.named("Bran"))).fill("7 7")
        guide.press("Add the dice")
        expect_today(page, 17, 14)
        guide.photograph_whole_story()
        record_draft(guide)


def mistaken_rest(guide):
    begin(guide, "5e-2014", "scene Goblins\ndamage Bran 20\nrest long\nscene Ogre\ndamage Bran 12")
    with guide.serving() as page:
        guide.press("History")
        guide.press("Strike out", page.locator("#story tr", has_text=re.compile(_("long rest"), re.I)))
        expect_today(page, 38, 17)
        guide.photograph_whole_story()
        record_draft(guide)


def my_sheet_says(guide):
    begin(guide, "5e-2014", "scene Goblins\ndamage Mira 12\nscene Ogre\ndamage Mira 21")
    with guide.serving() as page:
        guide.press("History")
        for who, hp in ("Mira", "14"), ("Bran", "49"):
            page.get_by_label(_("On the sheet of {name}").format(name=guide.named(who))).fill(hp)
        expect(page.locator("#difference")).to_contain_text("9")
        guide.press("Find the cause")
        cause = guide.form.locator("li", has_text=re.compile(r"12.*21|21.*12")).first
        expect(cause).to_be_visible()
        guide.photograph(guide.form)
        guide.press("Try it", cause)
        expect_today(page, 14, 49)
        record_draft(guide)


def phones(guide):
    begin(guide, "5e-2014")
    with guide.serving() as page:
        guide.press("Players")
        guide.fill(guide.card("Mira"), player="Anna")
        guide.press("Make a link", guide.card("Mira"))
        phone = guide.open(page.locator("#shown a").first.get_attribute("href"), PHONE)
        guide.fill(phone.locator(".deeds"), amount=7)
        guide.press("Hit")
        expect(guide.card("Mira").locator(".hp")).to_contain_text("31")
        guide.photograph()


def importing(guide):
    begin(guide, "5e-2014")
    log = re.search(r"```csv\n(.*?)```", guide.text, re.DOTALL)[1]
    Path("log.csv").write_text(log, encoding="utf-8")
    with guide.serving():
        guide.press("Import")
        guide.form.locator("[type=file]").set_input_files("log.csv")
        guide.press("Import", guide.form)
        expect(guide.hp("Mira")).to_have_text("33")
        guide.photograph()


def exporting(guide):
    begin(guide, "5e-2014")
    with guide.serving() as page:
        guide.press("Export")
        with page.expect_download():
            guide.press("For players", guide.form)
        guide.photograph(guide.form)


EXAMPLES = {
    example.__name__.replace("_", "-"): example
    for example in (
        *(first_evening, rests_zhmykh, rests_e5e, spells, forgotten_rest),
        *(mistaken_rest, my_sheet_says, phones, importing, exporting),
    )
}


def main(names):
    expect.set_options(timeout=PATIENCE_MS)
    os.environ["PYTHONPATH"] = str(DOCS.parent)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium_path()) as browser:
        for name in names:
            for lang in LANGUAGES:
                with TemporaryDirectory() as folder, chdir(folder):
                    os.environ.update(own_folders(Path("home")))
                    language.set(lang)
                    EXAMPLES[name](GuidePage(browser, lang, name))
                print(f"docs/images/{lang}/{name}.png", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or EXAMPLES)
