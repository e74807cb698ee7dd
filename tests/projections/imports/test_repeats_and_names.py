"""A merge counts once what both copies have, however it was typed, and nobody vanishes behind another's name."""

import random

import pytest

from projections.campaign import Campaign

PARTY = """new T --rules 5e-2014
           join Mira --class "druid 5" --con 14 --hp 400
           join Bran --class "fighter 7" --con 10 --hp 700
           join Odo --class "wizard 5" --con 10 --hp 300
           damage party 100
           rest short
           backup other.copy"""


def in_other(script):
    return "\n".join(f"-c other.copy {line.strip()}" for line in script.splitlines())


def numbers(gm, options=""):
    return gm.json(f"{options} status")["characters"]


@pytest.mark.parametrize("keep", ["ours", "theirs"])
@pytest.mark.parametrize(
    ("ours", "theirs", "together"),
    [
        ("damage party 12", "damage Mira 12\ndamage Bran 12", "damage party 12"),
        ("damage Mira,Bran 12", "damage Bran,Odo 12 fire", "damage party 12"),
        ("damage party 12 --half Mira", "damage Mira 6\ndamage Odo 5", "damage party 12 --half Mira\ndamage Odo 5"),
        ("damage Mira 6 fire 6 cold", "damage Mira 12", "damage Mira 12"),
        ("heal party 3\nheal Mira 3", "heal Mira 3", "heal party 3\nheal Mira 3"),
        ("spend Bran 4 5", "spend Bran 5\nspend Bran 4", "spend Bran 4 5"),
        ("spend Bran 4 5 5", "spend Bran 5 6", "spend Bran 4 5 5 6"),
        ("use Mira slot1 3", "use Mira slot1\nuse Mira slot1", "use Mira slot1 3"),
        ("effect Mira,Odo aid", "effect Odo aid", "effect Mira,Odo aid"),
    ],
)
def test_what_was_typed_together_and_apart_counts_once(gm, ours, theirs, together, keep):
    gm(f"{PARTY}\nbackup right.copy\n{ours}\n{in_other(theirs)}")
    gm("\n".join(f"-c right.copy {line}" for line in together.splitlines()))
    assert "Conflict 1" in gm("import other.copy", 1).text
    gm(f"import other.copy --keep {keep}\n-c other.copy import T.campaign")
    assert numbers(gm) == numbers(gm, "-c other.copy") == numbers(gm, "-c right.copy")


@pytest.mark.parametrize("seed", range(6))
def test_any_two_groupings_of_the_same_hits_merge_to_those_hits(gm, seed):
    chance = random.Random(seed)
    hits = [(amount, chance.sample(["Mira", "Bran", "Odo"], chance.randint(1, 3))) for amount in (3, 3, 5, 8)]

    def typed():
        cuts = ((amount, names, chance.randint(1, 3)) for amount, names in hits)
        groups = ((amount, part) for amount, names, cut in cuts for part in (names[:cut], names[cut:]) if part)
        return "\n".join(f"damage {','.join(names)} {amount}" for amount, names in groups)

    gm(f"{PARTY}\n{typed()}\n{in_other(typed())}")
    before = numbers(gm)
    gm(f"import other.copy --keep {chance.choice(['ours', 'theirs'])}")
    assert numbers(gm) == before


@pytest.mark.parametrize("theirs", ["sheet Bran --name Fen", "join Fen --hd 2d6 --con 10 --hp 9"])
def test_a_merge_asks_who_keeps_a_name(gm, theirs):
    gm(f"{PARTY}\nsheet Mira --name Fen\n{in_other(theirs)}\n-c other.copy damage Fen 1")
    assert "one name" in gm("import other.copy", 1).text
    gm("import other.copy --yes")
    assert numbers(gm)["Fen"]["hp"] == 300
    assert numbers(gm)["Fen (2)"]["hp"] in (599, 8)


def test_a_name_that_the_players_still_use_is_not_free(gm):
    gm(f"{PARTY}\nsheet Mira --name Xan --secret")
    assert "still know Xan as Mira" in gm("join Mira --hd 2d6 --con 10 --hp 9", 2).err
    gm("sheet Bran --name Mira", 2)


def test_two_with_one_name_are_both_shown_and_can_be_told_apart(gm):
    gm(f"{PARTY}\nsheet Mira --name Xan\nsheet Bran --name Mira\namend 7 sheet Xan --name Xan --secret")
    assert len(numbers(gm)) == len(Campaign("T.campaign").seen(players=True).status().characters) == 3
    gm('leave Xan\nundo 7\ndamage "Mira (2)" 5')
    assert {name: each["hp"] for name, each in numbers(gm).items()} == {"Mira": 300, "Mira (2)": 595, "Odo": 200}
