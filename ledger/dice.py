"""Dice as tables type them, such as `2d6+3`, `4к6kh3` or `(8d6ro1)/2`.

A leading sign is refused, because a signed amount means a change to those who ask for one.
"""

import operator
import re
from collections.abc import Callable

from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import shortened

_CYRILLIC_D = str.maketrans("кд", "dd")
# Normalising would turn `8 5` into 85, and `kh` typed with a Cyrillic letter into `dh`.
_CHANGES_MEANING = r"[^-+*/()\s]\s+[^-+*/()\s]|[кд][hl]"
_TERM = r"([0-9]*)d([0-9]+|%)|[0-9]+"
_MODIFIER = r"(rr|ro|mi|ma|[kper]|d(?=[hl]))([hl]|[<>]?=?)([0-9]*)"
# `r` rerolls once, as in Foundry.
_SPELLINGS = {"d": "p", "r": "ro"}
_SUMS = {"+-": operator.sub, "+": operator.add, "-": operator.sub}
_PRODUCTS = {"*": operator.mul, "//": operator.floordiv, "/": operator.floordiv}
_COMPARISONS = {
    "": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}

# Which dice a modifier means: a comparison and its value, or `h` or `l` and a count.
_Selector = tuple[str, int]


class Roll:
    """The result of rolling an expression.

    `dice` is the normalised expression. `text` shows every die: `[1]` was dropped, and `1 -> 4` replaced.
    """

    __slots__ = ("dice", "text", "total")

    def __init__(self, total: int, dice: str, text: str) -> None:
        self.total = total
        self.dice = dice
        self.text = text


def normalised(typed: str) -> str:
    return "".join(typed.lower().translate(_CYRILLIC_D).split())


def roll_die(faces: int) -> int:
    from random import randint

    return randint(1, faces)


def roll(typed: str) -> Roll:
    """Rolls a dice expression. Each division rounds down, and the total is never below 0."""
    dice = normalised(typed)
    try:
        if len(dice) > limits.DICE_CHARACTERS or re.search(_CHANGES_MEANING, typed.lower()):
            raise _Unrollable
        total, shown = _Roller(dice).whole()
    except (_Unrollable, ZeroDivisionError):
        raise BadInput(
            "bad_dice",
            '"{typed}" is neither a number nor dice that can be rolled. Write it like 12 or 2d6+3,'
            " with at most {most} dice.",
            typed=shortened(typed),
            most=limits.DICE_ROLLED,
        ) from None
    if total > limits.AMOUNT:
        raise BadInput(
            "bad_dice",
            '"{typed}" comes to more than {most}. Give a smaller amount.',
            typed=shortened(typed),
            most=limits.AMOUNT,
        )
    total = max(total, 0)
    ending = f" = {total}"
    if len(shown + ending) > limits.TEXT_CHARACTERS:
        ending = f"...{ending}"
    return Roll(total, dice, shown[: limits.TEXT_CHARACTERS - len(ending)] + ending)


class _Unrollable(Exception):
    """Bad syntax, or more dice than the limit."""


class _Die:
    __slots__ = ("earlier", "kept", "value")

    def __init__(self, value: int) -> None:
        self.value = value
        self.earlier = ""
        self.kept = True

    def turn_to(self, value: int) -> None:
        self.earlier += f"{self.value} -> "
        self.value = value

    def __str__(self) -> str:
        shown = f"{self.earlier}{self.value}"
        return shown if self.kept else f"[{shown}]"


def _selected(dice: list[_Die], selectors: list[_Selector]) -> list[_Die]:
    chosen: set[_Die] = set()
    for kind, number in selectors:
        if kind in _COMPARISONS:
            chosen.update(die for die in dice if _COMPARISONS[kind](die.value, number))
        else:
            chosen.update(sorted(dice, key=lambda die: die.value, reverse=kind == "h")[:number])
    return [die for die in dice if die in chosen]


class _Roller:
    """Rolls while it parses. Each part of the grammar gives its value and its text."""

    def __init__(self, dice: str) -> None:
        self._rest = dice
        self._rolled = 0

    def whole(self) -> tuple[int, str]:
        result = self._sum()
        if self._rest:
            raise _Unrollable
        return result

    def _take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self._rest):
            self._rest = self._rest[found.end() :]
        return found

    def _take_sign(self, sign: str) -> bool:
        found = self._rest.startswith(sign)
        self._rest = self._rest.removeprefix(sign)
        return found

    def _chain(
        self, operand: Callable[[], tuple[int, str]], operations: dict[str, Callable[[int, int], int]]
    ) -> tuple[int, str]:
        value, shown = operand()
        while sign := next(filter(self._take_sign, operations), None):
            right, right_shown = operand()
            value, shown = operations[sign](value, right), f"{shown} {sign[-1]} {right_shown}"
        return value, shown

    def _sum(self) -> tuple[int, str]:
        return self._chain(lambda: self._chain(self._term, _PRODUCTS), _SUMS)

    def _term(self) -> tuple[int, str]:
        if self._take_sign("("):
            value, shown = self._sum()
            if not self._take_sign(")"):
                raise _Unrollable
            return value, f"({shown})"
        start = self._rest
        found = self._take(_TERM)
        if not found:
            raise _Unrollable
        if not found[2]:
            return int(found[0]), found[0]
        faces = 100 if found[2] == "%" else int(found[2])
        if not 1 <= faces <= limits.AMOUNT:
            raise _Unrollable
        dice = [_Die(self._roll(faces)) for _ in range(int(found[1] or 1))]
        for action, selectors in self._modifiers(faces):
            self._modify(dice, faces, action, selectors)
        shown = f"{start.removesuffix(self._rest)} ({', '.join(map(str, dice))})"
        return sum(die.value for die in dice if die.kept), shown

    def _roll(self, faces: int) -> int:
        """Rolls one die, and counts it against the limit.

        Rerolls and explosions count too, which is what ends an endless one.
        """
        self._rolled += 1
        if self._rolled > limits.DICE_ROLLED:
            raise _Unrollable
        return roll_die(faces)

    def _modifiers(self, faces: int) -> list[tuple[str, list[_Selector]]]:
        modifiers: list[tuple[str, list[_Selector]]] = []
        while found := self._take(_MODIFIER):
            action, kind, number = _SPELLINGS.get(found[1], found[1]), found[2], found[3]
            if action == "k" and not kind:
                kind = "h"
            by_rank, is_bound = kind in ("h", "l"), action in ("mi", "ma")
            if not number and (by_rank or (action == "e" and not kind)):
                number = "1" if by_rank else str(faces)
            if not number or (kind and is_bound) or (by_rank and action in ("rr", "e")):
                raise _Unrollable
            # `ro1ro2` is one reroll of ones and twos, and `kh1kl1` keeps both ends.
            if is_bound or not modifiers or modifiers[-1][0] != action:
                modifiers.append((action, []))
            modifiers[-1][1].append((kind, int(number)))
        return modifiers

    def _modify(self, dice: list[_Die], faces: int, action: str, selectors: list[_Selector]) -> None:
        kept = [die for die in dice if die.kept]
        if action in ("mi", "ma"):
            bound = selectors[0][1]
            for die in _selected(kept, [("<" if action == "mi" else ">", bound)]):
                die.turn_to(bound)
            return
        chosen = _selected(kept, selectors)
        if action in ("k", "p"):
            for die in set(kept).difference(chosen) if action == "k" else chosen:
                die.kept = False
            return
        while chosen:
            if action == "e":
                chosen = [_Die(self._roll(faces)) for _ in chosen]
                dice += chosen
            else:
                for die in chosen:
                    die.turn_to(self._roll(faces))
            chosen = [] if action == "ro" else _selected(chosen, selectors)
