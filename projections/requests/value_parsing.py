"""Dice and lists of values, as people type them."""

import re
from collections.abc import Iterable, Mapping
from typing import TypedDict

from ledger import dice, limits
from ledger.errors import BadInput
from ledger.events import PLAIN_DICE_PATTERN, Event, Part, Rolled
from ledger.name_matching import bounded, caseless, choose, shortened
from ledger.number_parsing import whole
from projections.command_fields import Choice
from projections.engine.damage_types import damage_types
from projections.values import BY_NAME, VALUE_WORDS

Pairs = Mapping[str, str | int] | tuple[str, ...]
"""A mapping, or words such as `hp=17`."""
Listed = str | tuple[str, ...]
"""A comma list, or its items. `none` is the empty one."""

ROLL = Choice("roll", "roll", ("бросок",))
ROLL_WORDS = (ROLL.value, *ROLL.words)
NONE_WORDS = ("none", "", "-", "нет")


class Roll(TypedDict, total=False):
    amount: int
    dice: str
    rolls: str


def rolled(typed: str | int, earlier: Event | Part | None = None) -> Roll:
    """A number, or dice rolled now. The same dice as an `earlier` entry's keep its roll."""
    if isinstance(typed, int) or typed.isdecimal() or re.fullmatch(r"\s*[-+]?[\d.,]*\s*", typed):
        return {"amount": whole(typed)}
    roll = dice.roll(typed)
    if isinstance(earlier, Rolled | Part) and earlier.dice == roll.dice:
        return {"amount": earlier.amount, "dice": earlier.dice, "rolls": earlier.rolls}
    return {"amount": whole(roll.total), "dice": roll.dice, "rolls": roll.text[: limits.TEXT_CHARACTERS]}


def is_amount(word: str | int) -> bool:
    """Whether it is meant as a number or dice, well formed or not."""
    return isinstance(word, int) or re.match(r"[-+−(]*(\d|d[\d%])", dice.normalised(word)) is not None


def modifier(typed: str | int | None) -> int:
    return 0 if typed is None else whole(typed, -100, 100, signed=True)


def plain_dice(typed: str | int) -> str:
    """A number, or dice of one size and a bonus, as they are stored: `1d6+1` for `d6 + 1`."""
    text = re.sub("^d", "1d", dice.normalised(str(typed)))
    if not (text and re.fullmatch(PLAIN_DICE_PATTERN, text)):
        raise BadInput(
            "bad_plain_dice",
            '"{typed}" is neither a number above 0 nor simple dice. Write it like 3 or 1d6+1.',
            typed=shortened(typed),
        )
    return text


def gained(typed: str | int) -> str | int:
    """An amount that can only add, without a leading plus."""
    return typed.strip().removeprefix("+") if isinstance(typed, str) else typed


def hit_dice(typed: str | Mapping[int, int]) -> tuple[tuple[int, int], ...]:
    """Reads `5d10+2d6`, or a count for each size, as (count, faces) pairs, largest first."""
    pools: dict[int, int] = {}
    for faces, count in _pools(typed) if isinstance(typed, str) else typed.items() or [(0, 0)]:
        pools[faces] = pools.get(faces, 0) + count
        if count < 1 or not 2 <= faces <= limits.DIE_FACES or sum(pools.values()) > limits.LEVEL:
            raise BadInput(
                "bad_hit_dice",
                '"{typed}" is not a pool of hit dice. Write it like 5d8 or 5d10+2d6, with at most {most} dice.',
                typed=shortened(typed),
                most=limits.LEVEL,
            )
    return tuple((pools[faces], faces) for faces in sorted(pools, reverse=True))


def _pools(typed: str) -> Iterable[tuple[int, int]]:
    for part in re.split(r"[+,]|(?<=\d)\s+(?=\d)", typed):
        found = re.fullmatch(r"(\d{0,3})d(\d{1,3})", dice.normalised(part))
        yield (int(found[2]), int(found[1] or 1)) if found else (0, 0)


def listed(typed: Listed) -> list[str]:
    items = bounded(typed).split(",") if isinstance(typed, str) else [word for each in typed for word in listed(each)]
    return [item for item in items if caseless(item) not in NONE_WORDS]


def types_listed(typed: Listed) -> tuple[str, ...]:
    return tuple(dict.fromkeys(kind for item in listed(typed) for kind in damage_types(item)))


def pairs(typed: Pairs, example: str) -> list[tuple[str, str | int]]:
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


def value_choices(allowed: Iterable[str]) -> tuple[Choice, ...]:
    return tuple(
        Choice(value, "", tuple(word for word, meant in VALUE_WORDS.items() if meant == value != word))
        for value in allowed
    )


def named_values(typed: list[tuple[str, str | int]], allowed: tuple[str, ...]) -> dict[str, int]:
    spellings = {word: value for word, value in VALUE_WORDS.items() if value in allowed}
    chosen = [(choose(name.replace("-", "_"), spellings), value) for name, value in typed]
    if len(dict(chosen)) < len(chosen):
        raise bad_values(allowed)
    return {name: whole(value, 0, BY_NAME[name].highest) for name, value in sorted(chosen)}


def bad_values(allowed: tuple[str, ...]) -> BadInput:
    return BadInput(
        "bad_values", "Give each value once, like hp=17. The values are: {choices}.", choices=", ".join(allowed)
    )
