"""Each ruling of docs/reference/rules.md, as it stands and played the other way that the page gives."""

import re
from pathlib import Path

import pytest

from projections.engine.rules.loading import BUNDLED, load_rules

PAGE = (Path(__file__).parents[3] / "docs" / "reference" / "rules.md").read_text(encoding="utf-8")
ROW = re.compile(r"^\| `([\w.-]+)` \| (?:all|all but `zhmykh`|`(e5e|zhmykh)`) \| .*? \| (.*) \|$", re.MULTILINE)
RULINGS = {name: (base or "5e-2014", re.findall(r"`(\S+ = .*?)`", way)) for name, base, way in ROW.findall(PAGE)}
MIRA = "join Mira --hd 5d8 --con 14 --hp 38"
REFUSED = "refused"

# What is played, which of Mira's values tells, and that value by the ruling and otherwise.
BY_HOUSE_RULE = [
    ("absorbed-hit", "damage Mira 38; temp Mira 9; damage Mira 2 --crit; damage Mira 2", "life", "dying", "dead"),
    ("revival", "afflict Mira exhaustion 2; damage Mira 99; revive Mira", "exhaustion", 1, 2),
    ("revival", "afflict Mira exhaustion 6; revive Mira", "exhaustion", 5, 5),
    ("drains", "afflict Mira drain 5; rest long", "max_hp", 38, 33),
    ("sleep-saves", "awake 24h", "saves_due", [10], []),
    ("long.spend", "rest long", "may_spend", 2, 1),
    ("full.exhaustion_relief", "afflict Mira exhaustion 2; rest full", "exhaustion", 0, 1),
    ("lasting-drains", "afflict Mira drain 5 --lasting; rest long", "max_hp", 33, 38),
    ("watch", "sheet Mira --trance; damage Mira 5; rest long --watch Mira=4h", "hp", 38, REFUSED),
    ("sleep-in", "rest long; damage Mira 5; wait 14h; rest long", "hp", 38, REFUSED),
    ("restful-sleep", "sleep 6h", "awake_minutes", 0, 360),
    ("restful-sleep", "sheet Mira --trance; sleep 4h", "awake_minutes", 0, 240),
    ("long.hp", "damage Mira 30; rest long", "hp", 15, 38),
    (
        "extended.each_day",
        "afflict Mira drain 5 --lasting; rest extended; exert 30m --at 'day 3 10:00'",
        "max_hp",
        33,
        38,
    ),
    ("medium.exhaustion_relief", "afflict Mira exhaustion; rest medium", "exhaustion", 1, 0),
    ("breather.follows_strain", "rest breather; set Mira hp=1; rest breather", "may_spend", REFUSED, 1),
    ("breather.follows_strain", "damage Mira 38; rest breather", "may_spend", REFUSED, 1),
    ("long.exhaustion_gain", "rest long --food 0.5 --water 0.5", "exhaustion", 1, 0),
    ("long.exhaustion_gain", "rest full --water 1", "exhaustion", 1, 0),
    ("full.closes_wounds", "afflict Mira wound 2; rest full", "wounds", 0, 2),
]
# The same, with what is typed by the ruling and otherwise.
BY_TYPING = [
    (
        "dice-order",
        "damage Mira 30; rest long; spend Mira 3",
        "rules use e5e --option regain-first; damage Mira 30; rest long; spend Mira 3",
        "hd",
        5,
        4,
    ),
    ("watch", "rest long --watch Mira=3h --for 9h", "rest long --watch Mira=3h", "hp", 38, REFUSED),
    ("awake-meals", "awake 1d --water 0", "awake 1d", "exhaustion", 1, 0),
    (
        "short.limit",
        "join Bran --hd 1d8 --con 10 --hp 8; rest short Bran; rest short Bran; rest short",
        "join Bran --hd 1d8 --con 10 --hp 8; rest short party; rest short party; rest short",
        "may_spend",
        5,
        REFUSED,
    ),
]


def played(gm, rules, script, value):
    gm(f"new Test --rules {rules}\n{MIRA}")
    statuses = {gm.attempt(line).status for line in script.split("; ")}
    assert statuses <= {0, 1}
    result = REFUSED if 1 in statuses else gm.character("Mira")[value]
    Path("Test.campaign").unlink()
    return result


def test_every_ruling_is_on_the_page_and_tested():
    bundled = {ruling for name in BUNDLED for ruling in load_rules(name).rulings}
    assert bundled == set(RULINGS) == {case[0] for case in BY_HOUSE_RULE + BY_TYPING}


@pytest.mark.parametrize(("ruling", "script", "value", "as_ruled", "otherwise"), BY_HOUSE_RULE)
def test_a_house_rule_plays_it_otherwise(gm, ruling, script, value, as_ruled, otherwise):
    base, lines = RULINGS[ruling]
    Path("house.toml").write_text("\n".join([f'extends = "{base}"', *lines]))
    assert played(gm, base, script, value) == as_ruled
    assert played(gm, "house.toml", script, value) == otherwise
    assert ruling not in load_rules("house.toml").rulings


@pytest.mark.parametrize(("ruling", "script", "other_script", "value", "as_ruled", "otherwise"), BY_TYPING)
def test_other_commands_play_it_otherwise(gm, ruling, script, other_script, value, as_ruled, otherwise):
    base, _ = RULINGS[ruling]
    assert played(gm, base, script, value) == as_ruled
    assert played(gm, base, other_script, value) == otherwise


@pytest.mark.parametrize(
    ("script", "value", "expected"),
    [
        ("rest short --food 1; rest long --food 0", "hungry_days", 0),
        ("awake 400d", "saves_due", list(range(10, 10 + 366 * 5, 5))),
        ("afflict Mira drain 38 --lasting; revive Mira", "max_hp", 38),
        ("afflict Mira drain 5; afflict Mira drain 5 --lasting; cure Mira drain 5; rest long", "max_hp", 38),
        ("afflict Mira injury ribs", "injuries", {"ribs": 1}),
        ("set Mira hp=99", "hp", 38),
        ("set Mira hd=9", "hd", 5),
        (
            "join Bran --hd 1d8 --con 10 --hp 8; rest long; leave Mira; wait 16h; join Mira; damage Mira 5; rest long",
            "hp",
            38,
        ),
        ("set Mira hp=10; rest short; spend Mira 3 4 5; set Mira hd=2 --after 3", "hp", 21),
        ("damage Mira 5; afflict Mira no-healing curse; heal Mira 5", "hp", 33),
        ("rest long; damage Mira 5; wait 14h; camp; wake", "hp", 38),
    ],
)
def test_smaller_rulings(gm, script, value, expected):
    assert played(gm, "5e-2014", script, value) == expected
