"""Changing one option of an entry that is undone for one character."""

import pytest

PARTY = """new T --rules zhmykh
join Bran --class "fighter 5" --con 16 --hp 49
join Lev --class "wizard 5" --con 12 --hp 27"""


@pytest.mark.parametrize(
    ("entries", "undo", "option", "without", "with_him"),
    [
        ("damage Lev 10\nrest long\nspend Lev 3", 7, "5 --food 1 --water 2", 17, 21),
        ("damage party 10 --half Lev", 5, "4 --type fire", 27, 22),
    ],
)
def test_they_stay_out_until_the_undo_is_taken_back(gm, entries, undo, option, without, with_him):
    gm(f"{PARTY}\n{entries}\nundo {option.split()[0]} --only Lev\namend {option}")
    assert gm.character("Lev")["hp"] == without
    gm(f"redo {undo}")
    assert gm.character("Lev")["hp"] == with_him
    gm("verify\naudit")


def test_a_rest_of_the_party_stays_one(gm):
    gm(f"{PARTY}\nrest long\nundo 4 --only Lev\namend 4 --food 1\nredo 5")
    assert gm.json("show 4")["event"]["party"] == ["Bran", "Lev"]
