"""Finds what is wrong with a rule set, and names the key."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from ledger.clock import DAY
from ledger.errors import BadInput
from ledger.text import nearest, shortened
from projections.rules.formulas import NAMES, flaw_of
from projections.rules.model import Formula, Limit, Part, RestKind, RuleSet, SleepRules, SustenanceRules

P = TypeVar("P", bound=Part)

_REFERENCES = ("falls_back_to", "interrupted_counts_as", "tries_first", "each_day")
_PARTS: dict[str, type[Part]] = {"limit": Limit, "sleep": SleepRules, "sustenance": SustenanceRules}


def checked_rule_set(table: dict[str, Any]) -> RuleSet:
    rests = table.get("rests")
    if isinstance(rests, dict):
        named = {name: kind | {"name": name} if isinstance(kind, dict) else kind for name, kind in rests.items()}
        table = table | {"rests": {name: _part(kind, RestKind, f"rests.{name}.") for name, kind in named.items()}}
    rules = _part(table, RuleSet, "")
    for key, name in _references(rules):
        if name not in rules.rests:
            raise BadInput(
                "bad_rules_reference",
                'In the rules, {key} names "{typed}", which is no kind of rest. Choose one of: {choices}.',
                key=key,
                typed=shortened(name),
                choices=", ".join(rules.rests),
            )
    for kind in rules.rests.values():
        _check_kind(kind, rules)
    return rules


def _part(table: Any, model: type[P], prefix: str) -> P:
    if isinstance(table, dict):
        table = {key: _field(model, key, value, prefix) for key, value in table.items()}
    try:
        return msgspec.convert(table, model)
    except msgspec.ValidationError as error:
        reason, _, path = str(error).partition(" - at `$.")
        raise BadInput(
            "bad_rules_value",
            "In the rules, {key} is wrong: {reason}. See docs/house-rules.md.",
            key=(prefix + re.sub(r"`|\[.*", "", path)).rstrip(".") or "the top level",
            reason=reason,
        ) from error


def _field(model: type[Part], key: str, value: Any, prefix: str) -> Any:
    if key not in model.__struct_fields__:
        raise BadInput(
            "unknown_rules_key",
            "The rules have an unknown key, {key}. Use one of: {choices}.",
            key=shortened(prefix + key),
            choices=", ".join(nearest(key, model.__struct_fields__) or model.__struct_fields__),
        )
    if key in _PARTS:
        return _part(value, _PARTS[key], f"{prefix}{key}.")
    if model.__annotations__[key] is Formula and isinstance(value, str | int | float):
        value = str(value)
        if (flaw := flaw_of(value)) is not None:
            raise BadInput(
                "bad_formula",
                'In the rules, the formula {key} cannot use "{typed}". Use numbers, + - * / //, comparisons,'
                " if and else, min, max, floor, ceil, and: {choices}.",
                key=prefix + key,
                typed=shortened(flaw),
                choices=", ".join(NAMES),
            )
    return value


def _references(rules: RuleSet) -> Iterator[tuple[str, str]]:
    yield "downtime", rules.downtime
    for name, kind in rules.rests.items():
        for key in _REFERENCES:
            if (other := getattr(kind, key)) is not None:
                yield f"rests.{name}.{key}", other
        for other in kind.limit.shared_with if kind.limit else ():
            yield f"rests.{name}.limit.shared_with", other


def _check_kind(kind: RestKind, rules: RuleSet) -> None:
    needs_days = kind.each_day or kind.minutes > DAY
    if needs_days and (kind.minutes % DAY or not kind.each_day or rules.rests[kind.each_day].each_day):
        raise BadInput(
            "bad_rules_days",
            "In the rules, rests.{name} lasts for days, so its minutes must be whole days (1440 each) and its"
            " each_day must name a rest of one day or less.",
            name=kind.name,
        )
    seen = [kind.name]
    while (lesser := rules.rests[seen[-1]].falls_back_to) is not None:
        if lesser in seen:
            raise BadInput(
                "bad_rules_loop",
                "In the rules, rests.{name}.falls_back_to goes round in a circle. Remove one of its links.",
                name=kind.name,
            )
        seen.append(lesser)
