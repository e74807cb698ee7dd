"""The terms on a rest's form: which kinds of rest each matters to, and what the place has settled already."""

from collections.abc import Callable

from cli.language import _
from cli.presentation.words.units import duration
from cli.web.forms.controls import Control
from cli.web.forms.current_values import place_terms
from projections.engine.rules.formulas import mentions
from projections.engine.rules.model import RestKind, RuleSet
from projections.queries.status import Status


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


def show_place_terms(control: Control, status: Status) -> None:
    """Shows the place's watches or armour on the control for them, since they hold for a rest that gives none."""
    places = [place_terms(place, status) for place in status.places]
    if control.field.name == "watch":
        control.today = {name: duration(minutes) for each in places for name, minutes in each["watch"].items()}
        if control.today:
            control.hint = _("In grey are this place's watches. They count unless you type another time, or 0.")
    elif control.field.name == "in_armor" and (names := [name for each in places for name in each["in_armor"]]):
        control.hint = _("At this place, these sleep in it already: {names}.").format(names=", ".join(names))


def _may_count_as(kind: RestKind, rules: RuleSet) -> list[RestKind]:
    others = (kind.tries_first, kind.falls_back_to, kind.each_day)
    return [kind, *(rules.rests[name] for name in others if name)]
