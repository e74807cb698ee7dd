"""Real Chromium for tests."""

import shutil
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from playwright.sync_api import Browser, BrowserContext, Locator, Page, sync_playwright

from tests.real_parts import missing

PATIENCE_MS = 30_000

# A test clicks faster than a page's scripts load, and a link that is clicked before then opens as a page of its own.
_NO_CLICKS_UNTIL_LOADED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: none !important }");
  document.adoptedStyleSheets = [sheet];
  document.addEventListener("DOMContentLoaded", () => (document.adoptedStyleSheets = []));
}"""

_NAMES = ("chromium", "chromium-browser", "google-chrome")


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, _NAMES)), None)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    """Not for the whole session: playwright's event loop would stay running under tests that start their own."""
    executable = chromium_path()
    if executable is None:
        missing("Chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=executable)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser: Browser) -> Iterator[Callable[..., Page]]:
    """`open_page(address, **context_options)`. A script error or a breach of the page's policy fails the test."""
    contexts: list[BrowserContext] = []
    faults: list[str] = []

    def opened(address: str, **options: Any) -> Page:
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE_MS)
        if options.get("java_script_enabled", True):
            contexts[-1].add_init_script(_NO_CLICKS_UNTIL_LOADED)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: faults.append(said.text) if "Content Security Policy" in said.text else None)
        page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


def card(page: Page, name: str) -> Locator:
    return page.locator(f"main [data-key='{name}']").first


def hp(page: Page, name: str) -> Locator:
    return card(page, name).locator("a[href*='value=hp']").first


def press(within: Page | Locator, name: str) -> None:
    within.get_by_role("button", name=name, exact=True).click()
