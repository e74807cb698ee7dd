"""A value before and after a correction."""

from collections.abc import Iterable
from typing import Any

from cli.language import _
from cli.presentation.words.units import (
    LIFE_NAMES,
    SUPPLY_NAMES,
    ability_name,
    amount_text,
    duration,
    effect_name,
    rest_name,
    value_name,
)
from projections.queries.state_diff import Difference


def difference_text(difference: Difference) -> str:
    value, detail = difference.value, difference.detail
    if value == "joined":
        return _("is now in the campaign") if difference.after else _("is no longer in the campaign")
    if value == "present":
        return _("is back") if difference.after else _("is away")
    if value == "effects":
        return f"{effect_name(detail)}: {_effect_change(difference.before, difference.after)}"
    before, after = _shown(value, difference.before), _shown(value, difference.after)
    return f"{_label(value, detail)} {before} -> {after}".strip()


def _label(value: str, detail: str) -> str:
    match value:
        case "life":
            return ""
        case "abilities":
            return ability_name(detail)
        case "rests":
            return _("{rest} left:").format(rest=rest_name(detail))
        case "supplies":
            return _(SUPPLY_NAMES[detail])
        case "rules":
            return _("rules")
    return f"{value_name(value)} ({detail})" if detail else value_name(value)


def _effect_change(before: dict[str, Any] | None, after: dict[str, Any] | None) -> str:
    if before is None or after is None:
        return _("no longer on") if after is None else _("now on")
    if before["amount"] != after["amount"]:
        return f"{before['amount']} -> {after['amount']}"
    if before.get("ward_hp") != after.get("ward_hp"):
        return f"{before.get('ward_hp', 0)} -> {after.get('ward_hp', 0)}"
    if before["spent"] != after["spent"]:
        return _("spent") if after["spent"] else _("ready again")
    if None not in (before["until"], after["until"]) and (shift := after["until"] - before["until"]):
        text = _("ends {length} later") if shift > 0 else _("ends {length} sooner")
        return text.format(length=duration(abs(shift)))
    return _("ends differently")


def by_character(differences: Iterable[Difference]) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    for difference in differences:
        texts.setdefault(difference.who, []).append(difference_text(difference))
    return texts


def _shown(value: str, amount: Any) -> str:
    if amount is None or amount == []:
        return _("none")
    if isinstance(amount, list):
        return "[" + ", ".join(map(str, amount)) + "]"
    if value == "concentrating":
        return effect_name(amount)
    if value == "life":
        return _(LIFE_NAMES[amount])
    if value == "awake_minutes":
        return duration(amount)
    return amount_text(amount)
