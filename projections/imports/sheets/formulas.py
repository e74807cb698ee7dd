"""Arithmetic on a sheet: bonus formulas, and the changes that effects make to a number."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from simpleeval import InvalidExpression, SimpleEval

from ledger.errors import BadInput
from projections.imports.messages import Message
from projections.imports.sheets.model_base import MAX_NUMBER, MAX_TEXT_LENGTH

MAX_CHANGES = 200

# Without powers, shifts or strings, a short formula cannot take long.
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
FUNCTIONS = {
    "abs": abs,
    "ceil": math.ceil,
    "floor": math.floor,
    "max": max,
    "min": min,
    # The tools are written in JavaScript, which rounds a half up.
    "round": lambda number: math.floor(number + 0.5),
}
ARITHMETIC = re.compile(rf"(?:[-+*/%(),. 0-9]|{'|'.join(FUNCTIONS)})+")
# Foundry writes `@details.level`, and Long Story Short `[LVL]`.
REFERENCE = re.compile(r"@[\w.]+(?:-(?:[0-9]+\.)?[a-z][\w.]*)*|\[[A-Z_]+\]")
CHOICE = re.compile(r"([^<>=?:]+)([<>]=?|===?)([^<>=?:]+)\?([^?:]+):(.+)")
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "subtract": operator.sub,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _old, new: new,
}
DEFAULT_PRIORITY = {"multiply": 10, "add": 20, "subtract": 20, "downgrade": 30, "upgrade": 40, "override": 50}


class Change(NamedTuple):
    """One change that an effect makes to a number.

    `is_passing` marks one from a spell, a rage or anything else that will end.
    """

    label: str
    operation: str
    formula: str
    priority: float | None = None
    is_passing: bool = False


def evaluate(formula: str, references: Mapping[str, int]) -> float | None:
    """Works out a formula.

    None for dice, unknown references, and anything else that is not plain bounded arithmetic.
    """
    if len(formula) >= MAX_TEXT_LENGTH:
        return None
    if choice := CHOICE.fullmatch(formula):
        left, right = evaluate(choice[1], references), evaluate(choice[3], references)
        if left is None or right is None:
            return None
        return evaluate(choice[4 if COMPARISONS.get(choice[2], operator.eq)(left, right) else 5], references)
    expression = REFERENCE.sub(lambda found: f"({references.get(found[0], '?')})", formula)
    # What is left in square brackets is a caption, as in `2[Tough]`.
    expression = re.sub(r"(?<=[0-9)])\s*\[[^\W\d][\w ]*\]", "", expression).strip()
    if not ARITHMETIC.fullmatch(expression):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            result = float(SimpleEval(operators=OPERATORS, functions=FUNCTIONS, names={}).eval(expression))
    except (InvalidExpression, SyntaxError, ArithmeticError, TypeError, ValueError):
        return None
    return result if abs(result) <= MAX_NUMBER else None


def in_order(changes: Iterable[Change]) -> list[Change]:
    ordered = sorted(changes, key=_priority)
    if len(ordered) > MAX_CHANGES:
        raise BadInput(
            "sheet_too_many_effects",
            "The sheet has more than {limit} effects on one value. Remove the stale ones and export again.",
            limit=MAX_CHANGES,
        )
    return ordered


def apply_changes(base: int, changes: Iterable[Change], references: Mapping[str, int], remarks: list[Message]) -> int:
    """Applies changes to a number, in their order. A change that cannot be worked out is left out, with a remark."""
    value: float = base
    for change in in_order(changes):
        amount = evaluate(change.formula, references)
        operation = OPERATIONS.get(change.operation)
        if amount is None or operation is None or abs(operation(value, amount)) > MAX_NUMBER:
            remarks.append(
                Message(
                    'Could not work out "{formula}" ({label}); it is left out. Check Constitution and HP.',
                    formula=change.formula,
                    label=change.label,
                )
            )
        else:
            value = operation(value, amount)
    return math.floor(value)


def without_penalties(changes: Iterable[Change], references: Mapping[str, int]) -> list[Change]:
    """Leaves out the changes that lower the maximum.

    A penalty to maximum HP is a drain, which can be cured, so it is kept apart from the maximum.
    """
    signs = {"add": 1, "subtract": -1}
    return [c for c in changes if signs.get(c.operation, 0) * (evaluate(c.formula, references) or 0) >= 0]


def _priority(change: Change) -> float:
    return DEFAULT_PRIORITY.get(change.operation, 0) if change.priority is None else change.priority
