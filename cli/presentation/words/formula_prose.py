"""A formula as a player would have it explained: no code, and brackets only where the sense needs them."""

import ast
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import pairwise

from cli.language import N_, _, ngettext
from cli.presentation.words.units import number
from projections.engine.rules.formulas import ALL, tree_of

_AMOUNTS = {
    "level": N_("your level"),
    "con": N_("your Con modifier"),
    "con_score": N_("your Constitution score"),
    "max_hp": N_("your maximum HP"),
    "spent": N_("your spent hit dice"),
    "spare": N_("your spare dice"),
    "exhaustion": N_("your exhaustion"),
    "deprived": N_("your exhaustion from hunger or thirst"),
    "hungry_days": N_("your count of hungry days"),
    "food": N_("the rations you ate"),
    "water": N_("the pints you drank"),
    "all": N_("all"),
}
# What a name says as a condition, and what its opposite says.
_STATES = {
    "safe": (N_("the place is safe"), N_("the place is unsafe")),
    "tended": (N_("you are tended"), N_("you are not tended")),
    "armored": (N_("you sleep in armour"), N_("you sleep without armour")),
    "heavily_armored": (N_("you sleep in heavy armour"), N_("you sleep without heavy armour")),
    "exhaustion": (N_("you are exhausted"), N_("you are not exhausted")),
    "deprived": (N_("hunger or thirst has exhausted you"), N_("neither hunger nor thirst has exhausted you")),
    "food": (N_("you had some food"), N_("you had no food")),
    "water": (N_("you had some water"), N_("you had no water")),
}
_OPERATIONS = {
    ast.Add: N_("{left} plus {right}"),
    ast.Sub: N_("{left} minus {right}"),
    ast.Mult: N_("{left} times {right}"),
    ast.Div: N_("{left} divided by {right}"),
    ast.FloorDiv: N_("{left} divided by {right}"),
    ast.Mod: N_("the remainder of {left} divided by {right}"),
}
_FRACTIONS = {2: N_("half of {amount}"), 3: N_("a third of {amount}"), 4: N_("a quarter of {amount}")}
_RELATIONS: dict[type[ast.cmpop], str] = {
    ast.Eq: N_("exactly"),
    ast.NotEq: N_("anything but"),
    ast.Lt: N_("less than"),
    ast.LtE: N_("at most"),
    ast.Gt: N_("more than"),
    ast.GtE: N_("at least"),
}
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


def in_sentences(formula: str, outcome: Callable[[int | str], str], *, armor_means_heavy: bool = False) -> list[str]:
    """A formula as a sentence for each of its cases.

    `outcome` says what happens, given a whole number or an amount in words.
    Each part is worded once, since twice would double the work at every level of nesting.
    """
    tree = deepcopy(tree_of(formula))
    for node in ast.walk(tree) if armor_means_heavy else ():
        if isinstance(node, ast.Name) and node.id == "armored":
            node.id = "heavily_armored"
    sentences: list[str] = []
    while isinstance(tree := _choice_outermost(tree), ast.IfExp):
        case = _("Otherwise, if {condition}, {outcome}.") if sentences else _("If {condition}, {outcome}.")
        sentences.append(case.format(condition=_condition(tree.test), outcome=outcome(_plain_amount(tree.body))))
        tree = tree.orelse
    if (amount := _plain_amount(tree)) != 0:
        text = outcome(amount)
        sentences.append(
            _("Otherwise, {outcome}.").format(outcome=text) if sentences else f"{text[0].upper()}{text[1:]}."
        )
    return sentences


def _choice_outermost(node: ast.expr) -> ast.expr:
    """The same amount, with a choice inside a choice or at the end of a sum brought to the front."""
    match node:
        case ast.IfExp(test, ast.IfExp(inner, body, otherwise), orelse) if not isinstance(body, ast.IfExp):
            return ast.IfExp(ast.BoolOp(ast.And(), [test, inner]), body, ast.IfExp(test, otherwise, orelse))
        case ast.BinOp(ast.Name() as left, operator, ast.IfExp(test, body, orelse)):
            return ast.IfExp(test, ast.BinOp(left, operator, body), ast.BinOp(left, operator, orelse))
    return node


def _plain_amount(node: ast.expr) -> int | str:
    match node:
        case ast.Constant(int() as value):
            return int(value)
        case ast.Name("all"):
            return ALL
    return _amount(node)


def _amount(node: ast.expr) -> str:
    match node:
        case ast.Constant(int() | float() as value):
            return str(number(value))
        case ast.Name(name) if name in _AMOUNTS:
            return _(_AMOUNTS[name])
        case ast.IfExp(test, body, orelse):
            chosen = f"({_amount(body)})" if isinstance(body, ast.IfExp) else _amount(body)
            # After a long amount, a condition would seem to belong to its last part.
            simple = isinstance(body, ast.Constant | ast.Name)
            case = _("{amount} if {condition}") if simple else _("if {condition}, then {amount}")
            text = case.format(amount=chosen, condition=_condition(test))
            if isinstance(orelse, ast.Constant) and not orelse.value:
                return text
            return _("{case}; otherwise {amount}").format(case=text, amount=_amount(orelse))
        case ast.BinOp():
            text = _operation(node)
            return _("{amount}, rounded down").format(amount=text) if isinstance(node.op, ast.FloorDiv) else text
        case ast.UnaryOp(ast.USub(), operand):
            return f"-{_term(operand)}"
        case ast.UnaryOp(ast.UAdd(), operand):
            return _amount(operand)
        case ast.Call(ast.Name(name), arguments):
            return _call(name, arguments)
        case ast.BoolOp(operator, [first, *others]) if not _is_yes_or_no(node):
            # As an amount, `a or b` gives one of its sides.
            rest = others[0] if len(others) == 1 else ast.BoolOp(operator, others)
            if isinstance(operator, ast.Or):
                return _("{amount}, or {other} if that is 0").format(amount=_term(first), other=_term(rest))
            return _amount(ast.IfExp(first, rest, ast.Constant(0)))
    return _("{amount} if {condition}").format(amount=1, condition=_condition(node))


def _is_yes_or_no(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp(values=values):
            return all(map(_is_yes_or_no, values))
        case ast.Name(name):
            return name not in _AMOUNTS
    return isinstance(node, ast.Compare) or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not))


def _term(node: ast.expr, *bare: type[ast.operator]) -> str:
    """An operand in words. It is in brackets, unless it is a single value or one of the `bare` operations."""
    single = isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id in _AMOUNTS)
    return _amount(node) if single or (isinstance(node, ast.BinOp) and type(node.op) in bare) else f"({_amount(node)})"


def _operation(node: ast.BinOp) -> str:
    match node:
        case ast.BinOp(left, ast.Div() | ast.FloorDiv(), ast.Constant(int() as divisor)) if divisor in _FRACTIONS:
            return _(_FRACTIONS[divisor]).format(amount=_term(left))
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            sides = _term(left, ast.Add, ast.Sub), _term(right, ast.Mult)
        case _:
            sides = _term(node.left), _term(node.right)
    return _(_OPERATIONS[type(node.op)]).format(left=sides[0], right=sides[1])


def _call(function: str, arguments: list[ast.expr]) -> str:
    first, last = arguments[0], arguments[-1]
    if function in ("ceil", "floor"):
        rounded = _("{amount}, rounded up") if function == "ceil" else _("{amount}, rounded down")
        return rounded.format(amount=_term(first) if isinstance(first, ast.IfExp) else _amount(first))
    if len(arguments) == 2 and isinstance(first, ast.Constant) and not isinstance(last, ast.Constant):
        return _call(function, [last, first])
    if len(arguments) == 2:
        whole = _term(first) if isinstance(first, ast.IfExp | ast.Call) else _amount(first)
        bounded = _("{amount}, but at least {bound}") if function == "max" else _("{amount}, but at most {bound}")
        return bounded.format(
            amount=whole,
            bound=_term(last) if isinstance(last, ast.IfExp | ast.BoolOp) or _is_bounded(last) else _amount(last),
        )
    chosen = _("the greater of {others} and {last}") if function == "max" else _("the lesser of {others} and {last}")
    return chosen.format(others=", ".join(map(_term, arguments[:-1])), last=_term(last))


def _is_bounded(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("min", "max")


def _condition(node: ast.expr) -> str:
    match node:
        case ast.Name(name) if name in _STATES:
            return _(_STATES[name][0])
        case ast.UnaryOp(ast.Not(), ast.Name(name)) if name in _STATES:
            return _(_STATES[name][1])
        case ast.UnaryOp(ast.Not(), operand):
            return _("it is not so that ({condition})").format(condition=_condition(operand))
        case ast.BoolOp(ast.And(), [ast.BoolOp(ast.Or()) as first, last]):
            return _("{either}, and also {other}").format(either=_condition(first), other=_clause(last))
        case ast.BoolOp(ast.And(), values):
            return _(" and ").join(map(_clause, values))
        case ast.BoolOp(ast.Or(), values):
            return _(" or ").join(map(_clause, values))
        case ast.Compare():
            return _(" and ").join(_comparisons(node))
    return _comparison(node, ast.NotEq, ast.Constant(0))


def _clause(node: ast.expr) -> str:
    return f"({_condition(node)})" if isinstance(node, ast.BoolOp) else _condition(node)


def _comparisons(node: ast.Compare) -> Iterator[str]:
    for (left, right), operator in zip(pairwise([node.left, *node.comparators]), map(type, node.ops), strict=True):
        if left is not node.left and not isinstance(left, ast.Constant | ast.Name):
            yield _("that is {relation} {right}").format(relation=_(_RELATIONS[operator]), right=_term(right))
        elif isinstance(left, ast.Constant):
            yield _comparison(right, _MIRRORED.get(operator, operator), left)
        else:
            yield _comparison(left, operator, right)


def _comparison(left: ast.expr, operator: type[ast.cmpop], right: ast.expr) -> str:
    relation = _(_RELATIONS[operator])
    match left, right:
        case ast.Name(name), ast.Constant(0) if name in _STATES and operator in (ast.Gt, ast.Eq):
            return _(_STATES[name][operator is ast.Eq])
        case ast.Name("food"), ast.Constant(int() | float() as count):
            text = ngettext("you had {relation} {count} ration", "you had {relation} {count} rations", plural(count))
            return text.format(relation=relation, count=number(count))
        case ast.Name("water"), ast.Constant(int() | float() as count):
            text = ngettext("you had {relation} {count} pint", "you had {relation} {count} pints", plural(count))
            return text.format(relation=relation, count=number(count))
    return _("{left} is {relation} {right}").format(left=_term(left), relation=relation, right=_term(right))


def plural(count: float) -> int:
    """The whole number by which gettext picks a plural form. A fraction takes that of 2, in English and Russian."""
    return 2 if count % 1 else int(count)
