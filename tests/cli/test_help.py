"""The short page of help, the whole one, and the demo's one screen."""

import re

import pytest

from cli.parsing.command_lookup import every_command


def listed(text):
    return {name for name in every_command() if re.search(f"^  {name}(,|  )", text, re.MULTILINE)}


@pytest.mark.parametrize("words", [[], ["--help"], ["-h"], ["help"]])
def test_the_short_page_has_the_commands_of_a_first_evening_and_the_way_to_the_rest(gm, words):
    text = gm.attempt(words).out
    assert len(listed(text)) == 14 and {"export", "log"} <= listed(text) and "restledger help all" in text


@pytest.mark.parametrize(
    ("language", "heading"), [("en", "For scripts and checks:"), ("ru", "Для скриптов и проверок:")]
)
def test_what_only_a_script_needs_is_listed_apart(gm, language, heading):
    for_the_table, apart = gm.attempt("help all", language).out.split(heading)
    assert listed(apart) == {"replay", "verify", "observed", "adopt"} and not listed(apart) & listed(for_the_table)
    assert "--meanwhile" in apart
    for_the_table, apart = gm.attempt("help damage", language).out.split(heading)
    assert "--meanwhile" in apart and "--meanwhile" not in for_the_table


@pytest.mark.parametrize(("language", "words"), [("en", {"log", "export"}), ("ru", {"журнал", "экспорт"})])
def test_the_prompts_first_screen_has_log_and_export(gm, language, words):
    gm("new T --rules e5e")
    lines = gm.process("--lang", language, "play", input="help\n").stdout.splitlines()
    assert words <= {line.split()[0] for line in lines} and len(lines) < 24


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
