"""Which kinds of rest a term makes a difference to, so that a form can leave out the others."""

from collections.abc import Callable

from projections.engine.rules.formulas import mentions
from projections.engine.rules.model import RestKind, RuleSet


def _reads(kind: RestKind, name: str) -> bool:
    formulas = (kind.exhaustion_gain, kind.exhaustion_relief, kind.hp, kind.dice, kind.spend)
    return any(mentions(formula, name) for formula in formulas)


_MATTERS: dict[tuple[str, ...], Callable[[RestKind], bool]] = {
    ("safe", "unsafe"): lambda kind: kind.needs_safety or _reads(kind, "safe"),
    ("tended", "healer"): lambda kind: kind.uses_kit or _reads(kind, "tended"),
    ("in_armor",): lambda kind: kind.forbids_armor or _reads(kind, "armored"),
    ("food", "water"): lambda kind: kind.overnight or _reads(kind, "food") or _reads(kind, "water"),
    ("watch",): lambda kind: kind.overnight,
    ("when_ready",): lambda kind: kind.limit is not None,
}


def rests_using(term: str, rules: RuleSet) -> list[str] | None:
    """The kinds of rest that this term matters to, or None if any rest may have it."""
    matters = next((test for terms, test in _MATTERS.items() if term in terms), None)
    if matters is None:
        return None
    return [name for name, kind in rules.rests.items() if any(map(matters, _may_count_as(kind, rules)))]


def _may_count_as(kind: RestKind, rules: RuleSet) -> list[RestKind]:
    others = (kind.tries_first, kind.falls_back_to, kind.each_day)
    return [kind, *(rules.rests[name] for name in others if name)]
