"""A clear message, the right exit status, and nothing written."""

import random
from pathlib import Path

import pytest

from cli.parsing.command_lookup import every_command
from cli.presentation.help import options_shown
from ledger import limits
from projections.command_syntax.options import flag_of, shape_of
from tests.processes import ON_WINDOWS, limited


@pytest.fixture(autouse=True)
def party(gm):
    gm("""
        new T --rules zhmykh
        join Mira --hd 5d8 --con 14 --hp 38
        join Mikel --hd 5d10 --con 16 --hp 49
        damage Mira 9
        rest short
        spend Mira 3
    """)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("damage Mria 3", "Did you mean Mira"),
        ("damage Mi 3", "Mira, Mikel"),
        ("damage Mira", "AMOUNT"),
        ("damage Mira 1.5", "whole number"),
        ("damage Mira 2d", "2d6+3"),
        ("damage Mira 1d6/0", "2d6+3"),
        ("damage Mira 3 --at 25:00", "not a time"),
        ("damage Mira 3 --at 'day 1 07:00'", "before the campaign starts"),
        ("damage Mira 3 --at 09:00 --after 4", "only one"),
        ("damage Mira 3 --half Mikel", "not one of those"),
        ("damge Mira 3", "damage --help"),
        ("rest nap", "short"),
        ("rest full --for 30h", "whole days"),
        ("wait soon", "90m"),
        ("spend Mira 9", "d8 cannot show"),
        ("spend Mira 3 --rest 4", "not a rest"),
        ("join Cora --hd 5 --con 10 --hp 9", "5d8"),
        ("join mira --hd 1d8 --con 10 --hp 9", "Mira"),
        ("set Mira luck=3", "hp"),
        ("undo 99", "no entry 99"),
        ("amend 99 damage Mira 1", "no entry 99"),
        ("amend 4 undo 5", "something that happens in the game"),
        ("amend 4 status", "records nothing"),
        ("move 4", "exactly one"),
        ("move 5..4 --later 1h", "backwards"),
        ("move 6 --later 1h", "Move the rest"),
        ("show 0", "whole number"),
        ("status --known-at 99", "no entry 99"),
        ("why Mira luck", "exhaustion"),
        ("rules use nothing", "zhmykh"),
        ("rules use e5e --option nothing", "quick-short"),
        ("run nothing.txt", "cannot be read"),
        ("new T --rules e5e", "already exists"),
    ],
)
def test_it_names_the_cause(gm, line, said):
    assert said in gm(line, 2).err
    assert gm.json("status")["entries"] == 6


PAST_THE_LIMITS = [
    ["downtime", "99999999d"],
    ["damage", "Mira", "999999d999999"],
    ["damage", "Mira", "1d2rr<3"],
    ["damage", "Mira", "1d1e1"],
    ["damage", "Mira", "9" * 5000],
    ["damage", "Mira", "(" * 5000 + "1d6" + ")" * 5000],
    ["note", "x" * (limits.TEXT_CHARACTERS + 1)],
    ["join", "x" * (limits.NAME_CHARACTERS + 1), "--hd", "1d8", "--con", "10", "--hp", "9"],
    ["join", "Cora", "--hd", "999d8", "--con", "10", "--hp", "9"],
    ["wait", "1m" * (15_000 if ON_WINDOWS else 50_000)],
    ["heal", "Mira", "1", "--at", "day 99999999999 08:00"],
    ["undo", "2..99999999"],
    ["run", "/dev/zero"],
    ["import", "/dev/zero"],
    ["rules", "use", "/dev/zero"],
    ["new", "U", "--rules", "e5e", "--calendar", "/dev/zero"],
]
CAPPED = limited(RLIMIT_AS=2**30, RLIMIT_CPU=20)


@pytest.mark.parametrize("words", PAST_THE_LIMITS, ids=lambda words: " ".join(words)[:30])
@pytest.mark.slow
def test_what_is_past_a_limit_is_refused_under_a_cap_on_memory_and_time(gm, words):
    if ON_WINDOWS and "/dev/zero" in words:
        pytest.skip("Windows has no endless file.")
    done = gm.process(*words, **CAPPED)
    assert done.returncode == 2 and 0 < len(done.stderr) < 1000, done.stderr[-500:]


@pytest.mark.parametrize("line", ["downtime 3660d", "awake 3660d", "heal Mira 1 --at 'day 1000000 00:00'"])
def test_what_is_at_a_limit_is_recorded_under_the_same_cap(gm, line):
    Path("line.txt").write_text(line)
    assert gm.process("run", "line.txt", **CAPPED).returncode == 0
    assert gm.process("status", **CAPPED).returncode == 0


def test_the_manual_states_every_limit():
    docs = Path(__file__).parents[2] / "docs" / "reference"
    page = "".join((docs / name).read_text(encoding="utf-8") for name in ("limits.md", "house-rules.md"))
    assert [name for name, most in vars(limits).items() if name.isupper() and f"{most:,}" not in page] == []


WORDS = [
    *("Mira", "Mikel", "party", "Mira,Mikel", ",", "", " ", "-", "--", "0", "1", "2", "4", "5", "6", "20", "-1", "1e9"),
    *(
        "٣",
        "²",
        "1_0",
        "1d6",
        "2к6+1",
        "d8:4",
        "d0",
        "roll",
        "wound",
        "pass",
        "short",
        "long",
        "full",
        "1h",
        "8h",
        "1d",
    ),
    *("0m", "1.5h", "day 2 09:00", "08:30", "24:00", "now", "4..6", "hp=3", "hd=", "=", "Mira=2h", "drain", "injury"),
    *("exhaustion", "hp", "sleep", "e5e", "table", "damage", "\x1b[2J", "\0", "\udcff", "{0}", "%s", "'", "nan", "1/0"),
]
NOT_FUZZED = {"play", "serve", "run", "demo", "new", "export", "backup", "import"}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_any_command_line_ends_with_a_status_and_a_message(gm, seed):
    chance = random.Random(seed)
    for _ in range(250):
        kind = chance.choice([kind for name, kind in every_command().items() if name not in NOT_FUZZED])
        words = kind.command.split()
        for name in kind.about.arguments:
            words.append("Mira" if name == "who" and chance.random() < 0.7 else chance.choice(WORDS))
        for field in options_shown(kind)[:-1]:
            if chance.random() < 0.1 or field.required:
                words += [flag_of(field), *[chance.choice(WORDS)] * bool(shape_of(field))]
        before = gm.json("status")["entries"]
        result = gm.attempt(words, chance.choice(["en", "ru"]))
        assert result.status in (0, 1, 2) and result.text and "\x1b" not in result.text, words
        assert result.status == 0 or gm.json("status")["entries"] == before, words
    assert gm.json("verify")["ok"]


def test_one_type_for_a_hit_in_parts_is_refused_in_plain_words(gm):
    gm("new Parts --rules e5e")
    gm("-c Parts.campaign join Oda --hd 5d8 --con 14 --hp 38\n-c Parts.campaign damage Oda 3 fire 4 cold")
    assert "a hit in several parts" in gm("-c Parts.campaign amend 3 --type acid", 2).err
