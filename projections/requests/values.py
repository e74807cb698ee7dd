"""Dice and lists of values, as people type them."""

import re
import sys
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import TypedDict

from ledger import limits
from ledger.errors import BadInput
from ledger.events import Event, Rolled
from ledger.numbers import whole
from ledger.text import caseless, choose, shortened
from projections.engine.names import VALUE_WORDS
from projections.engine.rules.model import DEADLY_EXHAUSTION

ROLL_WORDS = ("roll", "бросок")

_CYRILLIC_D = str.maketrans("кд", "dd")


class Roll(TypedDict, total=False):
    amount: int
    dice: str
    rolls: str


def latin_dice(typed: str) -> str:
    return caseless(typed).translate(_CYRILLIC_D).replace(" ", "")


def rolled(typed: str | int, earlier: Event | None = None) -> Roll:
    """A number, or dice rolled now. Retyping an `earlier` entry with the same dice keeps its roll."""
    if isinstance(typed, int) or typed.isdecimal() or re.fullmatch(r"\s*[-+]?[\d.,]*\s*", typed):
        return {"amount": whole(typed)}
    dice = latin_dice(typed)
    if isinstance(earlier, Rolled) and earlier.dice == dice:
        return {"amount": earlier.amount, "dice": dice, "rolls": earlier.rolls}
    problem = BadInput(
        "bad_dice",
        '"{typed}" is neither a number nor dice that can be rolled. Write it like 12 or 2d6+3,'
        " with at most {most} dice.",
        typed=shortened(typed),
        most=limits.DICE_ROLLED,
    )
    if len(dice) > limits.DICE_CHARACTERS or not re.fullmatch(r"[\da-z+\-*/()<>%]+", dice):
        raise problem
    d20 = _dice_library()
    try:
        result = d20.Roller(d20.RollContext(limits.DICE_ROLLED)).roll(dice, d20.SimpleStringifier())
        total = max(result.total, 0)
    except (d20.RollError, ArithmeticError, RecursionError):
        raise problem from None
    return {"amount": whole(total), "dice": dice, "rolls": result.result[: limits.TEXT_CHARACTERS]}


def _dice_library() -> ModuleType:
    # d20 pins a parser that imports these two by names which Python 3.15 no longer has.
    sys.modules.setdefault("sre_parse", import_module("re._parser"))
    sys.modules.setdefault("sre_constants", import_module("re._constants"))
    return import_module("d20")


def roll_die(faces: int) -> int:
    from random import randint

    return randint(1, faces)


def hit_dice(typed: str) -> tuple[tuple[int, int], ...]:
    """`5d10+2d6` as (count, faces) pairs, largest first."""
    pools: dict[int, int] = {}
    for part in re.split(r"[+,]", latin_dice(typed)):
        found = re.fullmatch(r"(\d{0,3})d(\d{1,3})", part)
        count, faces = (int(found[1] or 1), int(found[2])) if found else (0, 0)
        pools[faces] = pools.get(faces, 0) + count
        if not count or not 2 <= faces <= limits.DIE_FACES or sum(pools.values()) > limits.LEVEL:
            raise BadInput(
                "bad_hit_dice",
                '"{typed}" is not a pool of hit dice. Write it like 5d8 or 5d10+2d6, with at most {most} dice.',
                typed=shortened(typed),
                most=limits.LEVEL,
            )
    return tuple((pools[faces], faces) for faces in sorted(pools, reverse=True))


def pairs(typed: Mapping[str, str | int] | tuple[str, ...], example: str) -> list[tuple[str, str | int]]:
    """A mapping, or words such as `hp=17`."""
    if isinstance(typed, Mapping):
        return list(typed.items())
    for word in typed:
        if "=" not in word:
            raise BadInput(
                "bad_pair",
                '"{typed}" has no "=". Write it like {example}.',
                typed=shortened(word),
                example=example,
            )
    return [(name, value) for name, _, value in (word.rpartition("=") for word in typed)]


def named_values(typed: Mapping[str, str | int] | tuple[str, ...], allowed: tuple[str, ...]) -> dict[str, int]:
    spellings = {word: value for word, value in VALUE_WORDS.items() if value in allowed}
    chosen = [(choose(name.replace("-", "_"), spellings), value) for name, value in pairs(typed, "hp=17")]
    if not chosen or len(dict(chosen)) < len(chosen):
        raise BadInput(
            "bad_values",
            "Give each value once, like hp=17. The values are: {choices}.",
            choices=", ".join(allowed),
        )
    return {
        name: whole(value, 0, DEADLY_EXHAUSTION if name == "exhaustion" else limits.AMOUNT)
        for name, value in sorted(chosen)
    }
