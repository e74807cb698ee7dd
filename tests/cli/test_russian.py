import ctypes
import gettext
import os
import re
from io import BytesIO
from string import Formatter

import pytest

from cli.language import language_of_environment
from cli.parsing.command_lookup import every_command
from tests import messages
from tests.processes import only_on_windows


def fields(text):
    return {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(text) if name is not None}


def test_every_message_is_translated_with_the_same_placeholders():
    translations = {message.id: message.string for message in messages.catalogue() if message.id}
    assert translations.keys() == set(messages.messages()), "run: python -m tests.messages"
    wrong = []
    for english, russian in translations.items():
        pairs = (
            zip((*english, english[1]), russian, strict=True) if isinstance(english, tuple) else [(english, russian)]
        )
        for source, text in pairs:
            has_words = re.search("[A-Za-z]", re.sub(r"{.*?}", "", source))
            if not text or fields(source) != fields(text) or (has_words and text == source):
                wrong.append(source)
    assert wrong == []


def test_the_compiled_catalogue_is_current():
    def contents(compiled):
        return {key: text for key, text in gettext.GNUTranslations(BytesIO(compiled))._catalog.items() if key}

    assert contents(messages.MO.read_bytes()) == contents(messages.compiled(messages.catalogue()))


@pytest.mark.parametrize(
    ("count", "words"),
    [(1, "1 открытая рана"), (3, "3 открытые раны"), (11, "11 открытых ран"), (21, "21 открытая рана")],
)
def test_plurals(gm, count, words):
    gm(f"новая Т --правила zhmykh\nвступить Мира --кх 5к8 --тел 14 --оз 38\nналожить все рана {count}")
    assert words in gm("--lang ru статус").out


def test_no_english_is_left_in_what_the_demo_can_show(gm):
    said = gm.attempt("demo", "ru").out.partition("Попробуйте")[0]
    for line in ("rules", "stats", "audit", "show 9", "why Мира rest", "diff --since 20", "compare e5e", "verify"):
        said += gm.attempt(line, "ru").text
    words = set(re.findall(r"(?<![\w.{-])[A-Za-z]{3,}(?![\w.-])", said))
    assert words <= {"zhmykh", "demo", "restledger"}


@pytest.mark.parametrize("name", every_command())
def test_help_is_russian_and_gives_the_russian_name(gm, name):
    text = gm(f"--lang ru {name} --help").out
    assert text.startswith("Вызов:") and every_command()[name].about.russian in gm("--lang ru справка все").out
    assert not re.search(r"\b(?:the|and|Default|Show|Options)\b", text)


def test_usage_errors_are_russian(gm):
    assert "Не хватает аргумента" in gm("--lang ru урон", 2).err
    assert "Может быть" in gm("--lang ru статус --jsn", 2).err


@pytest.mark.parametrize(
    ("variables", "words", "expected"),
    [
        ({"LANG": "ru_RU.UTF-8"}, [], "нет кампании"),
        ({"LANG": "ru_RU.UTF-8", "RESTLEDGER_LANG": "en"}, [], "no campaign"),
        ({"RESTLEDGER_LANG": "en"}, ["--lang", "ru"], "нет кампании"),
        ({"LANG": "de_DE.UTF-8"}, [], "no campaign"),
    ],
)
def test_how_the_language_is_chosen(gm, variables, words, expected):
    others = {name: value for name, value in os.environ.items() if not name.startswith(("LC_", "RESTLEDGER_"))}
    assert expected in gm.process(*words, "status", env=others | variables).stderr


@only_on_windows
@pytest.mark.parametrize(("setting", "expected"), [(0x419, "ru"), (0x409, "en"), (0x407, "en"), (0x1400, "en")])
def test_windows_own_language_counts_when_no_variable_does(monkeypatch, setting, expected):
    for name in ["RESTLEDGER_LANG", "LC_ALL", "LC_MESSAGES", "LANG"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(ctypes.windll.kernel32, "GetUserDefaultUILanguage", lambda: setting)
    assert language_of_environment() == expected
    monkeypatch.setenv("RESTLEDGER_LANG", "en")
    assert language_of_environment() == "en"
