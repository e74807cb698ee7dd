"""The real page, driven in one language by the button names that a page of the guide prints."""

import re
from contextlib import contextmanager
from pathlib import Path

from cli.language import _
from cli.presentation.words.units import capitalized
from tests.conftest import GameMaster
from tests.served import served

DOCS = Path(__file__).parents[2] / "docs"
LAPTOP = {"width": 1200, "height": 560}
RUSSIAN_NAMES = {
    "Crypt": "Склеп",
    "Mira": "Мира",
    "Bran": "Бран",
    "Anna": "Аня",
    "Goblins": "Гоблины",
    "Ogre": "Огр",
}


class GuidePage:
    def __init__(self, browser, lang, name):
        self._browser, self._lang, self._name = browser, lang, name
        self._path = DOCS / "guide" / ("" if lang == "en" else lang) / f"{name}.md"
        self.site = self.page = None

    @property
    def text(self):
        return self._path.read_text(encoding="utf-8")

    def named(self, text):
        """The text with the example's people and places as this language's guide calls them."""
        return re.sub(r"\w+", lambda word: RUSSIAN_NAMES.get(word[0], word[0]), text) if self._lang == "ru" else text

    def record(self, script):
        for line in self.named(script).splitlines():
            result = GameMaster().attempt(line.strip(), self._lang)
            assert result.status == 0, f"{line}\n{result.text}"

    @contextmanager
    def serving(self, campaign="Crypt.campaign"):
        with served(campaign and self.named(campaign)) as self.site:
            self.open(self.site.gm.link)
            try:
                yield self.page
            finally:
                for context in self._browser.contexts:
                    context.close()

    def open(self, link, viewport=LAPTOP):
        self.page = self._browser.new_context(viewport=viewport, locale=self._lang, reduced_motion="reduce").new_page()
        self.page.goto(link)
        return self.page

    def press(self, english, within=None):
        """Presses the button or link of that name, which the guide must print in bold."""
        name, scope = capitalized(_(english)), within or self.page
        assert f"**{name}**" in " ".join(self.text.split()), f"{self._path} does not name the button {name}"
        self.page.wait_for_load_state()
        button, link = (scope.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        button.or_(link).first.click()

    def card(self, who):
        return self.page.locator(f"main [data-key='{self.named(who)}']").first

    def hp(self, who):
        return self.card(who).locator("a[href*='value=hp']").first

    @property
    def form(self):
        return self.page.locator("#panel")

    def fill(self, within=None, **boxes):
        for name, text in boxes.items():
            (within or self.form).locator(f"input[type=text][name={name}]").first.fill(self.named(str(text)))

    def choose(self, name, value):
        self.page.locator(f":is(#panel, .stack) [name={name}][value='{self.named(value)}']").first.check()

    def photograph(self, part=None):
        """Saves the window, or only one part of it."""
        self.page.mouse.move(0, 0)
        if part:
            self.page.set_viewport_size(LAPTOP | {"height": 900})
        path = DOCS / "images" / self._lang / f"{self._name}.png"
        (part or self.page).screenshot(path=path, animations="disabled")

    def photograph_whole_story(self):
        """Makes the window as tall as History, so that the draft's bar covers none of it."""
        self.page.set_viewport_size(LAPTOP | {"height": self.page.evaluate("document.documentElement.scrollHeight")})
        self.photograph()
