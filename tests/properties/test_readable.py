"""Whatever a request records can be read back, and reads as it did when it was recorded."""

import random
import shutil
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest
from msgspec.structs import replace

from cli.parsing.invocation import parse
from ledger.errors import BadInput, LedgerError
from projections.campaign import Campaign
from projections.command_fields import DECLARED
from projections.command_syntax.tokenizer import split_script_line
from projections.requests import Amend, Damage, Request

pytestmark = pytest.mark.slow

SETTING = """
new T --rules e5e
join Mira --class "druid 5" --con 14 --hp 400
join Bran --class "barbarian 7" --con 16 --hp 700
damage party 100
rest short
"""
# The last line of each is the one that is varied.
SCRIPTS = [
    "damage Mira 3 fire 2 cold", "damage Mira 3", "heal Mira 2", "temp Mira 2", "spend Mira 1",
    "spend Mira 1 --no-rest",
    "set Mira hp=30", "claim Mira hp=30", "observed Mira hp=30", "effect Mira aid", "effect Mira own --for 1h",
    "effect Mira aid\nend Mira aid", "damage Mira 300\ndeathsave Mira 12", "damage Mira 300\nstabilize Mira",
    "damage Mira 900\nrevive Mira", "afflict Mira drain 1", "afflict Mira drain 9\ncure Mira drain 1",
    "ability Mira Step --uses 2 --per long", "use Mira slot1", "use Mira slot1\nregain Mira slot1", "meal",
    "stock --food 9", "place safe", "split scouts Mira", "split scouts Mira\nregroup", "rest long", "downtime 1d",
    "camp long", "camp long\nwake", "sleep 1h", "awake 1h", "exert 1h", "wait 1h", "exert 9h --march\nsave Mira pass",
    "note hello", "session", "scene Ford", "undo 4", "undo 4\nredo", "move 4 --after 5", "amend 4 damage Mira 5",
    "sheet Mira --hp 410", "join Odo --hd 2d8 --con 10 --hp 9", "leave Mira", "rules use zhmykh",
    "cast Mira cure-wounds 7 --on Bran", "cast Mira bless --on Bran --slot 2", "damage Mira 3 necrotic --drain",
    "ability Mira Balm --uses 9 --per long\nuse Mira Balm --heals 4 --on Bran",
]  # fmt: skip
ODD_VALUES = [
    "no", "yes", "off", "t", "", "3", " 3 ", "\ud800", "\0", 0, 1, 3, -1, 10**30, 1.0, 2.5, float("nan"),
    float("inf"), True, None, b"no", Decimal(1), ["Mira"], {"Mira"}, {"Mira": "1"}, datetime(2026, 1, 1),
]  # fmt: skip
TRIES = 80
STORED_AS_GIVEN = Path(__file__).parents[2] / "fixtures" / "unconverted-values.campaign"
NON_TEXT_PROVENANCE = STORED_AS_GIVEN.with_name("non-text-provenance.campaign")


def request_of(line):
    return parse(split_script_line(line), line).request


def assert_readable(gm):
    assert gm.json("verify")["ok"]
    assert gm.json("status") == gm.json("replay")
    gm("log --all\nexport copy.jsonl\nexport copy.csv")


def test_every_recording_command_is_tried():
    tried = {request_of(script.splitlines()[-1]).command for script in SCRIPTS}
    assert tried == {name for name, kind in DECLARED.items() if issubclass(kind, Request)} - {"new"}


@pytest.mark.parametrize("script", SCRIPTS)
def test_odd_values_are_refused_or_read_back(gm, script):
    *before, line = script.splitlines()
    gm(SETTING + "\n".join(before))
    campaign, request = Campaign("T.campaign"), request_of(line)
    pairs = [(name, value) for name in request.__struct_fields__ for value in ODD_VALUES]
    for name, value in random.Random(script).sample(pairs, TRIES):
        head = campaign.head_hash()
        try:
            campaign.record(replace(request, **{name: value}))
        except (LedgerError, TypeError, AttributeError, LookupError, ArithmeticError, ValueError):
            assert campaign.head_hash() == head, (name, value)
            continue
        assert campaign.status() == campaign.seen().replay(), (name, value)
        # It makes room for the next, and an undo has to read the entry too.
        with suppress(BadInput):
            campaign.record(request_of("redo --yes" if request.command == "undo" else "undo --yes"))
    assert_readable(gm)


def test_a_flag_given_as_a_word_means_that_word_at_once(gm):
    gm(SETTING + "damage Mira 300")
    campaign = Campaign("T.campaign")
    assert campaign.record(Damage("Mira", 3, crit="no")).event.crit is False
    campaign.record(Amend(7, Damage("Mira", 4, crit="off")))
    assert campaign.status().characters["Mira"].death_failures == 1
    with pytest.raises(BadInput) as refusal:
        campaign.record(Damage("Mira", 3, crit="perhaps"))
    assert refusal.value.data["reason"].startswith("crit")
    assert_readable(gm)


def test_a_campaign_that_holds_unconverted_values_opens(gm):
    """Release 0.2.1 recorded two hits into it, each with a word for a flag."""
    shutil.copy(STORED_AS_GIVEN, ".")
    assert gm.character("Mira")["hp"] == 30
    assert_readable(gm)
    gm("undo 3")
    assert gm.character("Mira")["hp"] == 33
    gm("-c again import copy.jsonl")


def test_a_campaign_whose_origins_and_real_times_are_not_text_opens(gm):
    """Release 0.2.1 recorded three hits into it: with `origin=None`, `origin=17` and `recorded=1767225600.5`."""
    shutil.copy(NON_TEXT_PROVENANCE, "T.campaign")
    assert gm.character("Mira")["hp"] == 26
    assert_readable(gm)
    gm("show 5\nshow 5 --json\nlog --json\naudit --json\nrecap --json\nexport a.html\nexport a.xlsx\nexport a.md")
    gm("export players.jsonl --players\n-c again.campaign import copy.jsonl")
    assert gm.json("-c again.campaign verify")["head"] == gm.json("-c T.campaign verify")["head"]
    gm("-c again.campaign undo 5\n-c T.campaign import again.campaign")
    Path("again.campaign").unlink()
    assert gm.character("Mira")["hp"] == 31
