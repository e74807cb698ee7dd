"""A rule's formula with the numbers that went into it."""

import ast
import re
from copy import deepcopy
from functools import lru_cache

from cli.language import N_, _, language
from cli.presentation.words.units import number
from projections.engine.rules.formulas import Values, branch_taken, value_of

WORDS = {
    "level": N_("level"),
    "con": N_("Con"),
    "con_score": N_("Constitution"),
    "max_hp": N_("maximum HP"),
    "spent": N_("dice spent"),
    "spare": N_("spare dice"),
    "exhaustion": N_("exhaustion"),
    "deprived": N_("levels from hunger or thirst"),
    "hungry_days": N_("hungry days"),
    "food": N_("rations"),
    "water": N_("pints of water"),
    "safe": N_("safe"),
    "tended": N_("tended"),
    "armored": N_("in armour"),
    "all": N_("all"),
    "max": N_("higher of "),
    "min": N_("lower of "),
    "ceil": N_("rounded up "),
    "floor": N_("rounded down "),
}


def worked_formula(formula: str, values: Values) -> str:
    """A formula with its values filled in, such as `level 9 / 4 = 2, rounded down`. Empty for a bare number."""
    return _worked(formula, values, language.get())


@lru_cache(maxsize=1024)
def _worked(formula: str, values: Values, _language: str) -> str:
    known = values._asdict()
    branch = branch_taken(formula, values)
    if isinstance(branch, ast.Constant):
        return ""
    sums = _ChosenBranches(known).visit(deepcopy(branch))
    if isinstance(sums, ast.Constant):
        is_floor = isinstance(branch, ast.Call) and ast.unparse(branch.func) == "max"
        return (_("at least {amount}") if is_floor else _("at most {amount}")).format(amount=sums.value)
    result = int(value_of(sums, known))
    if isinstance(sums, ast.Call):
        # With the choices made, only a rounding is left.
        sums = sums.args[0]
    if isinstance(sums, ast.BinOp) and isinstance(sums.op, ast.FloorDiv):
        sums.op = ast.Div()

    def word(found: re.Match[str]) -> str:
        name = found[0]
        text = _(WORDS[name]) if name in WORDS else name
        return f"{text} {number(known[name])}" if name in known else text

    text = re.sub(r"[a-z_]+", word, ast.unparse(sums)).replace("//", "/").replace("*", "x")
    if isinstance(sums, ast.Name):
        return text
    exact = value_of(sums, known)
    rounding = "" if exact == result else ", " + _(WORDS["ceil" if exact < result else "floor"]).strip()
    return f"{text} = {result}{rounding}"


class _ChosenBranches(ast.NodeTransformer):
    """Leaves of each choice in a formula only the side that won it."""

    def __init__(self, known: dict[str, float]) -> None:
        self._known = known

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        choose = {"max": max, "min": min}.get(ast.unparse(node.func))
        return choose(node.args, key=lambda side: value_of(side, self._known)) if choose else node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        return node.body if value_of(node.test, self._known) else node.orelse
