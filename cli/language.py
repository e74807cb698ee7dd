"""The language of messages, chosen per thread so that a page can serve two at once."""

import gettext
import os
import sys
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ru")
LOCALE_FOLDER = Path(__file__).parent / "locale"

language: ContextVar[str] = ContextVar("language", default="en")


def language_of_environment() -> str:
    names = ("RESTLEDGER_LANG", "LC_ALL", "LC_MESSAGES", "LANG")
    chosen = (next(filter(None, map(os.environ.get, names)), None) or _display_language())[:2].lower()
    return chosen if chosen in LANGUAGES else "en"


def _display_language() -> str:
    """The display language of Windows, which keeps it in no variable."""
    if sys.platform == "win32":
        import ctypes
        from locale import windows_locale

        return windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0xFFFF, "en")
    return "en"


def is_russian() -> bool:
    return language.get() == "ru"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("restledger", LOCALE_FOLDER, [code], fallback=True)


def _(message: str) -> str:
    return _catalogue(language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Marks a message for the catalogue; it is translated where it is shown."""
    return message


def Nn_(singular: str, plural: str) -> tuple[str, str]:
    return singular, plural
