"""The short page of help, the whole one, and the demo's one screen."""

import re

import pytest

from cli.parsing.command_lookup import every_command


def listed(text):
    return {name for name in every_command() if re.search(f"^  {name}(,|  )", text, re.MULTILINE)}


@pytest.mark.parametrize("words", [[], ["--help"], ["-h"], ["help"]])
def test_the_short_page_has_a_dozen_commands_and_the_way_to_the_rest(gm, words):
    text = gm.attempt(words).out
    assert len(listed(text)) == 12 and "restledger help all" in text


@pytest.mark.parametrize("line", ["help all", "--help all", "--lang ru справка все", "--lang ru --справка все"])
def test_one_more_word_lists_them_all(gm, line):
    assert listed(gm(line).out) == set(every_command())


@pytest.mark.parametrize("line", ["help rules use", "--help rules use", "помощь rules use"])
def test_help_explains_one_command(gm, line):
    assert gm(line).out == gm("rules use --help").out


def test_help_on_no_command_suggests_the_nearest(gm):
    assert "damage --help" in gm("help damge", 2).err


def test_the_prompt_lists_them_all_too(gm):
    gm("new T --rules e5e")
    assert listed(gm.process("play", input="help all\n").stdout) == set(every_command())


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_demo_is_one_screen(gm, language):
    result = gm.attempt("demo", language)
    assert result.status == 0 and len(result.out.splitlines()) <= 40
    assert gm.json("audit")["problems"] == []
