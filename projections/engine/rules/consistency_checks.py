"""Finds what is wrong with a rule set as a whole, and names the key."""

import re
from collections.abc import Iterator

import msgspec

from ledger import limits
from ledger.clock import DAY
from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened
from projections.engine.damage_types import damage_types
from projections.engine.rules.key_validation import Table
from projections.engine.rules.model import KnownEffect, RestKind, RuleSet

_REFERENCES = ("falls_back_to", "interrupted_counts_as", "tries_first", "each_day")
_TYPABLE = re.compile(rf"\w[\w '-]{{0,{limits.NAME_CHARACTERS - 1}}}(?<! )")


def checked_rule_set(table: Table) -> RuleSet:
    """Makes a rule set from a table whose keys have each been checked, or refuses it."""
    _check_complete(table)
    _check_spellings(table["rests"])
    named = {name: kind | {"name": name} for name, kind in table["rests"].items()}
    rules = msgspec.convert(table | {"rests": named}, RuleSet)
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
    for name, effect in rules.effects.items():
        _check_effect(name, effect)
    return rules


def _check_effect(name: str, effect: KnownEffect) -> None:
    if not _TYPABLE.fullmatch(name):
        raise BadInput(
            "bad_effect_name",
            "In the rules, {key} has a name that cannot be typed. Use letters, digits, spaces and hyphens.",
            key=f"effects.{shortened(name)}",
        )
    for listed in (*effect.resist, *effect.immune, *effect.vulnerable, *effect.reduces):
        damage_types(listed)


def _check_complete(table: Table) -> None:
    for key in ("downtime", "rests"):
        if not table.get(key):
            raise BadInput(
                "incomplete_rules",
                'The rules lack {key}. To build on a bundled set, begin the file with a line like: extends = "5e-2014"',
                key=key,
            )
    rests = table["rests"]
    if len(rests) > limits.KINDS_OF_REST:
        raise BadInput(
            "too_many_rests", "In the rules, rests may have {most} kinds at most.", most=limits.KINDS_OF_REST
        )
    for name, kind in rests.items():
        if "minutes" not in kind:
            raise BadInput(
                "incomplete_rest",
                "In the rules, {key} is missing. A new kind of rest needs it. The other kinds are: {choices}.",
                key=f"rests.{shortened(name)}.minutes",
                choices=", ".join(other for other in rests if "minutes" in rests[other]) or "-",
            )
        if "limit" in kind and "count" not in kind["limit"]:
            raise BadInput(
                "incomplete_limit",
                "In the rules, {key} is missing. Say how many such rests the limit allows.",
                key=f"rests.{shortened(name)}.limit.count",
            )


def _check_spellings(rests: Table) -> None:
    owners: dict[str, str] = {}
    for name, kind in rests.items():
        for word in (name, *kind.get("aliases", ())):
            if not _TYPABLE.fullmatch(word) or owners.setdefault(caseless(word), name) != name:
                raise BadInput(
                    "bad_rest_name",
                    'In the rules, {key} cannot be called "{typed}". Use letters, digits, spaces and hyphens,'
                    " and a name that no other rest has.",
                    key=f"rests.{shortened(name)}",
                    typed=shortened(word),
                )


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
    if kind.quick_minutes and (kind.daily or kind.quick_minutes >= kind.minutes):
        raise BadInput(
            "bad_rules_quick",
            "In the rules, rests.{name}.quick_minutes must be less than its minutes, in a rest of under a day.",
            name=kind.name,
        )
    seen = [kind.name]
    while (lesser := rules.rests[seen[-1]].falls_back_to) is not None:
        if lesser in seen:
            raise BadInput(
                "bad_rules_loop",
                "In the rules, rests.{name}.falls_back_to leads back to the same rest. Remove one falls_back_to "
                "from that chain.",
                name=kind.name,
            )
        seen.append(lesser)
