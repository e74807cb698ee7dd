import pytest

from cli.lines import command_line
from cli.parsing.shorthand import expanded
from ledger.errors import BadInput
from projections.campaign import Campaign
from projections.command_syntax.tokenizer import split_script_line


@pytest.fixture
def expand(gm):
    gm("new T --rules zhmykh")

    def with_party(line, *others):
        for name in ("Bran", "Mira", "Ёжик", *others):
            gm(f'join "{name}" --hd 5d8 --con 14 --hp 38')
        gm("join Boris --hd 1d8 --con 10 --hp 8\nleave Boris")
        return expanded(split_script_line(line), Campaign("T.campaign").status())

    return with_party


@pytest.mark.parametrize(
    ("line", "full"),
    [
        ("b 14", "damage Bran 14"),
        ("B -14", "damage Bran 14"),
        ("b +5", "heal Bran 5"),
        ("b + 5", "heal Bran 5"),
        ("b+2d4+2", "heal Bran 2d4+2"),
        ("b t5", "temp Bran 5"),
        ("b +5 temp", "temp Bran 5"),
        ("b 5 temp hp", "temp Bran 5"),
        ("b 14 half", "damage Bran 14 --half Bran"),
        ("b 8 fire half", "damage Bran 8 --type fire --half Bran"),
        ("b 8 пополам огонь", "damage Bran 8 --type огонь --half Bran"),
        ("b,m 8 half m fire", "damage Bran,Mira 8 --type fire --half m"),
        ("b 3 assassin secret", "damage Bran 3 --source assassin --secret"),
        ("b 3 игла тайна", "damage Bran 3 --source игла --secret"),
        ("b 3 secert", "damage Bran 3 --secret"),
        ("b 3 тайга", "damage Bran 3 --source тайга"),
        ("b +3 тайно", "heal Bran 3 --secret"),
        ("b 3 half-orc", "damage Bran 3 --source half-orc"),
        ("damge b 3", "damge b 3"),
        ("brna m 3", "damage brna,Mira 3"),
        ("b =20", "set Bran hp=20"),
        ("еж 2к6 огонь крит", "damage Ёжик 2d6 --type огонь --crit"),
        ("b m 7 --half m", "damage Bran,Mira 7 --half m"),
        ("все 8к6", "damage party 8d6"),
        ("bor 3", "damage Boris 3"),
        ("u 14", "damage u 14"),
        ("sr", "rest short"),
        ("ДО", "rest long"),
        ("lr 10h --unsafe", "rest long --for 10h --unsafe"),
        ("передышка m", "rest breather m"),
        ("hd b 5 3", "spend b 5 3"),
        ("+1h30m", "wait 1h30m"),
        ("dam b 4", "damage b 4"),
        ("b,m", "status Bran,Mira"),
        ("amend 7 b 9", "amend 7 damage Bran 9"),
        ("undo 14", "undo 14"),
        ("note b 14", "note b 14"),
        ("nonsense", "nonsense"),
        ("--help", "--help"),
    ],
)
def test_a_terse_form_becomes_its_command(expand, line, full):
    assert expand(line) == full.split()


@pytest.mark.parametrize(
    ("line", "other", "full"),
    [
        ("sr", "Sren", ["rest", "short"]),
        ("sr 14", "Sren", ["damage", "Sren", "14"]),
        ("show 14", "Show", ["show", "14"]),
        ("sho 14", "Show", ["damage", "Show", "14"]),
        ("guard 2 14", "Guard 2", ["damage", "Guard 2", "14"]),
        ("sir bo 14", "Sir Bors", ["damage", "Sir Bors", "14"]),
        ("b 14", "Bella", ["damage", "b", "14"]),
    ],
)
def test_names_that_look_like_something_else(expand, line, other, full):
    assert expand(line, other) == full


@pytest.mark.parametrize(
    ("line", "other", "readings"),
    [
        ("Show 14", "Show", {"damage Show 14", "show 14"}),
        ("u", "Ulf", {"undo", "status Ulf"}),
        ("sta", "Ulf", {"stabilize --help", "status", "stats"}),
        ("hea b 5", "Heather", {"damage Heather,Bran 5", "heal b 5"}),
    ],
)
def test_two_meanings_are_refused_with_both(expand, line, other, readings):
    with pytest.raises(BadInput) as refusal:
        expand(line, other)
    assert set(map(command_line, refusal.value.remedies)) == readings
