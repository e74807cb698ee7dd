"""A rule's formula with the numbers that went into it."""

import ast
import re
from functools import lru_cache

from cli.language import N_, _, language
from cli.presentation.words.units import number
from projections.engine.rules.formulas import Values, branch_taken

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


def worked(formula: str, values: Values) -> str:
    """Such as `level 9 / 4`. Empty for a bare number, which explains nothing."""
    return _worked(formula, values, language.get())


@lru_cache(maxsize=1024)
def _worked(formula: str, values: Values, _language: str) -> str:
    branch = branch_taken(formula, values)
    if isinstance(branch, ast.Constant):
        return ""
    known = values._asdict()

    def word(found: re.Match[str]) -> str:
        name = found[0]
        text = _(WORDS[name]) if name in WORDS else name
        return f"{text} {number(known[name])}" if name in known else text

    return re.sub(r"[a-z_]+", word, ast.unparse(branch)).replace("//", "/").replace("*", "x")
