"""A browser's tab as a person uses it, in Chromium or in Firefox, so that one test runs in both."""

import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser import PATIENCE_MS
from tests.real_parts import missing

LAPTOP, PHONE = (1366, 650), (320, 568)


class Tab:
    def press(self, text, within="body"):
        """The first button, link or label in sight that begins with this text."""
        pressable = "self::button or self::a or self::summary or self::label"
        self._click(within, f'.//*[{pressable}][starts-with(normalize-space(), "{text}")]')


class ChromiumTab(Tab):
    def __init__(self, page):
        self._page = page

    def _click(self, within, path):
        self._page.locator(within).locator(f"xpath={path}").locator("visible=true").first.click()

    def fill(self, box, text):
        self._page.locator(box).first.fill(text)

    def shows(self, text, within="body"):
        self._page.locator(within, has_text=text).first.wait_for()

    def value_of(self, expression):
        return self._page.evaluate(expression)


class FirefoxTab(Tab):
    """A window of its own, since a page that is out of sight does not follow the game."""

    def __init__(self, driver, address, size):
        driver.switch_to.new_window("window")
        driver.set_window_size(size[0], size[1] + 100)
        driver.get(address)
        self._driver, self._window = driver, driver.current_window_handle

    def _until(self, selector, works):
        self._driver.switch_to.window(self._window)
        passing = [StaleElementReferenceException, ElementClickInterceptedException]
        wait = WebDriverWait(self._driver, PATIENCE_MS / 1000, 0.1, passing)

        def is_done(driver):
            found = driver.find_elements(By.CSS_SELECTOR, selector)
            # Until then the page's scripts may not have run, and a link would open as a page of its own.
            return driver.execute_script("return document.readyState") == "complete" and any(map(works, found))

        wait.until(is_done, selector)

    def _click(self, within, path):
        def clicked(part):
            for found in part.find_elements(By.XPATH, path):
                if found.is_displayed():
                    self._driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
                    found.click()
                    return True
            return False

        self._until(within, clicked)

    def fill(self, box, text):
        self._until(box, lambda found: found.is_displayed() and not (found.clear() or found.send_keys(text)))

    def shows(self, text, within="body"):
        self._until(within, lambda found: text in found.text)

    def value_of(self, expression):
        self._driver.switch_to.window(self._window)
        return self._driver.execute_script(f"return {expression}")


@pytest.fixture(params=["chromium", "firefox"])
def open_tab(request):
    """`open_tab(address, size)`"""
    if request.param == "chromium":
        open_page = request.getfixturevalue("open_page")
        yield lambda address, size=LAPTOP: ChromiumTab(
            open_page(address, viewport={"width": size[0], "height": size[1]})
        )
        return
    options, geckodriver = webdriver.FirefoxOptions(), shutil.which("geckodriver") or missing("geckodriver")
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield lambda address, size=LAPTOP: FirefoxTab(driver, address, size)
