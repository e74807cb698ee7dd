"""Small arithmetic over named values. With no powers, text or loops, a formula's length bounds its cost."""

import ast
import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ledger import limits

ALL = limits.AMOUNT * 10
# Evaluating a formula and wording it both recurse.
MOST_NESTING = 40

_FUNCTIONS: dict[str, Callable[..., float]] = {"min": min, "max": max, "floor": math.floor, "ceil": math.ceil}
_STRUCTURE = (ast.Expression, ast.Load, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp)
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.USub, ast.UAdd)
_LOGIC = (ast.Not, ast.And, ast.Or, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_SYNTAX = _STRUCTURE + _ARITHMETIC + _LOGIC


class Values(NamedTuple):
    """The names that a formula may use, besides `all`."""

    level: int
    con: int
    con_score: int
    max_hp: int
    spent: int
    exhaustion: int
    deprived: int
    hungry_days: float
    food: float = 0
    water: float = 0
    safe: bool = True
    tended: bool = False
    armored: bool = False
    spare: int = 0
    amount: int = 0
    class_level: int = 0
    roll: int = 0
    faces: int = 0


NAMES = (*Values._fields, "all")


def flaw_of(formula: str) -> str | None:
    """The piece of a formula that is not allowed, if any. It is the whole for one that is malformed or too deep."""
    try:
        tree = ast.parse(formula.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return formula or "?"
    if _nesting(tree) > MOST_NESTING:
        return formula
    called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for node in ast.walk(tree):
        match node:
            case ast.Name(name):
                allowed = name in (_FUNCTIONS if node in called else NAMES)
            case ast.Constant(value):
                allowed = isinstance(value, int | float) and value <= ALL
            case ast.Call(ast.Name(name), arguments, []):
                allowed = len(arguments) > 1 if name in ("min", "max") else len(arguments) == 1
            case _:
                allowed = isinstance(node, _SYNTAX)
        if not allowed:
            return ast.unparse(node) or formula
    return None


def _nesting(tree: ast.AST) -> int:
    depth, layer = 0, [tree]
    while layer := [child for node in layer for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]:
        depth += 1
    return depth


def evaluate(formula: str, values: Values) -> int:
    return int(evaluate_exactly(formula, values))


@lru_cache(maxsize=8192)
def evaluate_exactly(formula: str, values: Values) -> float:
    if formula.isdecimal():
        return min(int(formula), ALL)
    result: float = value_of(tree_of(formula), values._asdict())
    # A comparison gives True, which a checkpoint would not read back as a number.
    return max(0, min(+result, ALL))


@lru_cache(maxsize=1024)
def mentions(formula: str, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree_of(formula)))


def branch_taken(formula: str, values: Values) -> ast.expr:
    """The arithmetic that gave the result, without the conditions that chose it."""
    node = tree_of(formula)
    while isinstance(node, ast.IfExp):
        node = node.body if value_of(node.test, values._asdict()) else node.orelse
    return node


@lru_cache(maxsize=256)
def tree_of(formula: str) -> ast.expr:
    # A stored rule set comes from a file that anyone may have edited.
    return ast.Constant(0) if flaw_of(formula) else ast.parse(formula.strip(), mode="eval").body


def value_of(node: ast.expr, names: Mapping[str, float]) -> Any:
    from simpleeval import SimpleEval

    try:
        return SimpleEval(names={**names, "all": ALL}, functions=_FUNCTIONS).eval("", previously_parsed=node)
    except (ArithmeticError, ValueError):
        # The fold accepts any history, so a division by zero gives nothing rather than raising.
        return 0
