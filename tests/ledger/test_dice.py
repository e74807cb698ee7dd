import random
import re

import pytest

from ledger import dice, limits
from ledger.dice import normalised, roll, roll_die
from ledger.errors import BadInput


@pytest.mark.parametrize(
    ("typed", "thrown", "text"),
    [
        ("2d6+3", [2, 5], "2d6 (2, 5) + 3 = 10"),
        (" 2К6 + д4 ", [2, 5, 1], "2d6 (2, 5) + d4 (1) = 8"),
        ("d8 + -1", [4], "d8 (4) - 1 = 3"),
        ("d4-9", [4], "d4 (4) - 9 = 0"),
        ("1+2*3-4-1", [], "1 + 2 * 3 - 4 - 1 = 2"),
        ("( d8 + 2 ) / 2 * 2", [5], "(d8 (5) + 2) / 2 * 2 = 6"),
        ("7//2", [], "7 / 2 = 3"),
        ("4d6kh3", [5, 1, 4, 6], "4d6kh3 (5, [1], 4, 6) = 15"),
        ("4d6k3", [5, 1, 4, 6], "4d6k3 (5, [1], 4, 6) = 15"),
        ("2d20kl", [9, 3], "2d20kl ([9], 3) = 3"),
        ("3d6pl1", [2, 2, 4], "3d6pl1 ([2], 2, 4) = 6"),
        ("3d6dl1", [3, 2, 4], "3d6dl1 (3, [2], 4) = 7"),
        ("3d6ph1dh2", [3, 2, 4], "3d6ph1dh2 ([3], 2, [4]) = 2"),
        ("3d6kh1kl1", [3, 2, 4], "3d6kh1kl1 ([3], 2, 4) = 6"),
        ("2d6ro<3", [2, 3, 1], "2d6ro<3 (2 -> 1, 3) = 4"),
        ("2d6r<=2", [2, 3, 1], "2d6r<=2 (2 -> 1, 3) = 4"),
        ("d6ro1ro2", [1, 2], "d6ro1ro2 (1 -> 2) = 2"),
        ("d6rr>4", [5, 6, 4], "d6rr>4 (5 -> 6 -> 4) = 4"),
        ("3d6rol1", [4, 2, 3, 6], "3d6rol1 (4, 2 -> 6, 3) = 13"),
        ("3d6mi2ma5", [1, 3, 6], "3d6mi2ma5 (1 -> 2, 3, 6 -> 5) = 10"),
        ("2d6e", [6, 1, 6, 2], "2d6e (6, 1, 6, 2) = 15"),
        ("2d6kh1ro1", [1, 4], "2d6kh1ro1 ([1], 4) = 4"),
    ],
)
def test_meaning(monkeypatch, typed, thrown, text):
    throws = iter(thrown)
    monkeypatch.setattr(dice, "roll_die", lambda _faces: next(throws))
    result = roll(typed)
    assert (result.text, result.total, result.dice) == (text, int(text.split()[-1]), normalised(typed))
    assert not list(throws)


def test_every_face_comes_up():
    random.seed(1)
    assert {roll_die(6) for _ in range(200)} == set(range(1, 7))
    assert {roll("d%").total for _ in range(2000)} == set(range(1, 101))


MALFORMED = ["", "8 5", "2d6 3", "2 d6", "+5", "-d4", "(-1)", "d", "d0", "2d6+", "(1", "1)", "2(3)", "1/0", "1.5"]
AMBIGUOUS = ["2d6²", "4к6кh3", "4d6d1", "d6ro", "d6mi<2", "d6rrl1", "2d6x2", "2**3", "d20>10", "d6 fire"]
TOO_MUCH = ["1001d6", "500d6+501d6", "d6rr<7", "d1e", "9" * 50 + "d6", "d" + "9" * 50, "999*999", "(" * 5000]


@pytest.mark.parametrize("typed", MALFORMED + AMBIGUOUS + TOO_MUCH, ids=lambda typed: typed[:20])
def test_refusals(typed):
    with pytest.raises(BadInput) as refusal:
        roll(typed)
    assert refusal.value.code == "bad_dice"


def test_the_largest_that_fit():
    assert roll("(" * 49 + "7" + ")" * 49).total == 7
    longest = roll("1000d1mi20mi30mi40")
    assert len(longest.text) == limits.TEXT_CHARACTERS
    assert longest.text.endswith("... = 40000")


def expression(chance, depth=0):
    if depth < 2 and chance.random() < 0.6:
        joined = f"{expression(chance, depth + 1)} {chance.choice('+-*')} {expression(chance, depth + 1)}"
        return chance.choice(["{}", "({})", "({})/2"]).format(joined)
    modifiers = chance.sample(["kh2", "kl1", "pl1", "dh", "ro<3", "rr1", "mi2", "ma3", "e"], chance.randint(0, 2))
    return chance.choice([str(chance.randint(0, 9)), f"{chance.randint(1, 3)}к4{''.join(modifiers)}"])


def test_the_total_follows_from_the_dice_shown():
    def kept(found):
        return str(sum(int(die.split()[-1]) for die in found[1].split(", ") if "[" not in die))

    chance = random.Random(20)
    random.seed(20)
    for _ in range(1500):
        result = roll(expression(chance))
        arithmetic = re.sub(r"\dd\S+ \(([^)]*)\)", kept, result.text.rpartition(" = ")[0])
        assert result.total == max(0, eval(arithmetic.replace("/", "//")))


def test_any_text_is_rolled_or_refused():
    pieces = [*"0126d6d+-*/()<>=% кkhlpre²\n\ud800", "2d6", "d4", "rr", "ro", "mi", "ma", "999", "1000"]
    chance = random.Random(20)
    random.seed(20)
    rolled = 0
    for _ in range(10_000):
        typed = chance.choice(["", "3d6"]) + "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        try:
            result = roll(typed)
        except BadInput as refusal:
            assert refusal.code == "bad_dice"
        else:
            rolled += 1
            assert 0 <= result.total <= limits.AMOUNT
            assert result.text.isascii() and result.text.endswith(f" = {result.total}")
    assert rolled > 300
