import os
import shutil
import sys
from pathlib import Path

import pytest

from cli.parsing.completion import completions_for
from projections.campaign import Campaign
from projections.command_syntax.tokenizer import split_script_line
from tests.processes import not_on_windows
from tests.terminal import Terminal


@pytest.fixture(autouse=True)
def party(gm):
    gm("""new T --rules zhmykh
        join Bran --hd 5d10 --con 14 --hp 44
        join Mira --hd 5d8 --con 14 --hp 38
        join "Sir O'Hara $(id)" --hd 5d8 --con 14 --hp 38
        join Ёжик --hd 5d8 --con 14 --hp 38
        ability Bran Rage --uses 3 --per long
        afflict Mira disease "mummy rot" """)


@pytest.mark.parametrize(
    ("before", "partial", "words"),
    [
        ("", "dam", ["damage"]),
        ("", "уро", ["урон"]),
        ("--lang", "r", ["ru"]),
        ("damage", "m", ["Mira"]),
        ("урон", "еж", ["Ёжик"]),
        ("damage", "Bran,m", ["Bran,Mira"]),
        ("damage Bran 14", "f", ["fire", "force"]),
        ("heal Bran 14", "", []),
        ("damage Bran 14", "--cr", ["--crit"]),
        ("урон Bran 14", "--кр", ["--крит"]),
        ("damage party 14 --половина", "b", ["Bran"]),
        ("damage Bran 14 --type", "fi", ["fire"]),
        ("rest", "", ["breather", "short", "long", "full"]),
        ("отдых", "пер", ["передышка"]),
        ("rest --at day 3 14:05 long", "b", ["Bran"]),
        ("rest long --watch", "b", ["Bran="]),
        ("camp", "b", ["breather", "Bran"]),
        ("save Mira", "f", ["fail"]),
        ("why Mira", "ex", ["exhaustion"]),
        ("set Mira", "h", ["hp=", "hd="]),
        ("use b", "", ["Rage"]),
        ("cure m disease", "", ["mummy rot"]),
        ("amend 7 heal", "m", ["Mira"]),
        ("rules", "u", ["use"]),
        ("rules use", "zh", ["zhmykh"]),
        ("new X --rules zhmykh --option", "spend", ["spend-on-long"]),
        ("log --kind", "dam", ["damage"]),
        ("nonsense", "", []),
    ],
)
def test_candidates(before, partial, words):
    candidates = completions_for(split_script_line(before), partial, Campaign("T.campaign").status).candidates
    assert [candidate.word for candidate in candidates] == words


def asked_by(gm, shell, words, current):
    variables = {"_RESTLEDGER_COMPLETE": f"{shell}_complete", "COMP_WORDS": words, "COMP_CWORD": current}
    done = gm.process(env=os.environ | variables)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_each_shell_is_answered_in_its_own_form(gm):
    assert asked_by(gm, "bash", "restledger\nrest\nsh", "2") == ["plain,short"]
    assert asked_by(gm, "zsh", "restledger heal m", "2") == ["plain", "Mira", "38/38"]
    assert asked_by(gm, "fish", "restledger heal m", "m")[0].startswith("plain")


def test_a_shell_gets_the_names_of_the_campaign_that_the_line_names(gm):
    gm("new U --rules e5e\n-c U.campaign join Maud --hd 1d8 --con 10 --hp 8")
    assert asked_by(gm, "bash", "restledger\n-c\nU.campaign\nheal\nm", "4") == ["plain,Maud"]
    assert asked_by(gm, "bash", "restledger\nheal\nm", "2") == []


@not_on_windows("The bash that Windows has runs in Linux.")
@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("begun", ["si", '"Sir', "'Sir"])
def test_bash_completes_a_name_that_needs_escaping(gm, begun):
    Path("restledger").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m cli "$@"\n')
    Path("restledger").chmod(0o700)
    Path("rc").write_text('PS1="> "; unset HISTFILE; eval "$(_RESTLEDGER_COMPLETE=bash_source restledger)"')
    environment = os.environ | {"PATH": f"{Path.cwd()}:{os.environ['PATH']}", "TERM": "xterm"}
    with Terminal("bash", "--rcfile", "rc", env=environment) as terminal:
        terminal.asks()
        terminal.press(f"restledger damage {begun}\t 5\r")
        terminal.shows("38 - 5 = 33")
    assert gm.character("Sir O'Hara $(id)")["hp"] == 33
