"""Checks each key of one rules file, before it is laid over its base. Every error names the key."""

import ast
from typing import Any, get_type_hints

import msgspec
from msgspec import Struct, inspect

from ledger import limits
from ledger.clock import parse_duration
from ledger.errors import BadInput
from ledger.events import Formula, PlainDice
from ledger.name_matching import nearest, shortened
from projections.engine.rules.formulas import ALL, MOST_NESTING, NAMES, flaw_of
from projections.engine.rules.model import KnownEffect, Limit, RestKind, RuleSet, SleepRules, SustenanceRules

Table = dict[str, Any]

# `false` takes these away; elsewhere in a part it is a value.
REMOVABLE = {
    "limit",
    "quick_minutes",
    "trance_minutes",
    "resume_minutes",
    "falls_back_to",
    "interrupted_counts_as",
    "tries_first",
    "each_day",
}
_PARTS: dict[str, type[Struct]] = {"limit": Limit, "sleep": SleepRules, "sustenance": SustenanceRules}
_NAMED_PARTS: dict[str, type[Struct]] = {"rests": RestKind, "effects": KnownEffect}
_SET_BY_THE_LEDGER = {(RuleSet, "options_in_use"), (RestKind, "name")}
_OF_A_REST = {"safe", "tended", "armored"}
_OF_A_NIGHT = {"food", "water"}
_OF_AN_EFFECT = {"amount", "class_level"}
_OF_A_DIE = {"roll", "faces"}
# As rulebooks print them.
_SIGNS = str.maketrans(
    {
        "\N{MULTIPLICATION SIGN}": "*",
        "\N{DIVISION SIGN}": "/",
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "\N{LESS-THAN OR EQUAL TO}": "<=",
        "\N{GREATER-THAN OR EQUAL TO}": ">=",
    }
)


def checked_file(table: Table) -> Table:
    """The same table, with durations as minutes and formulas as one line of text."""
    if isinstance(table.get("options"), list | str):
        raise BadInput(
            "bad_rules_value",
            "In the rules, options defines new options. Switch one on with {field.options} as you adopt them.",
        )
    checked = _part(table, RuleSet, "", {"extends": str, "options": dict})
    for name, option in checked.get("options", {}).items():
        if option is not False:
            key = f"options.{name}"
            checked["options"][name] = _part(_value(option, dict, key), RuleSet, f"{key}.", {"about": str})
    return checked


def _part(table: Table, model: type[Struct], prefix: str, own_keys: dict[str, type] | None = None) -> Table:
    declared = get_type_hints(model, include_extras=True)
    types = {key: declared[key] for key in model.__struct_fields__ if (model, key) not in _SET_BY_THE_LEDGER}
    types |= own_keys or {}
    for key in table:
        if key not in types:
            raise BadInput(
                "unknown_rules_key",
                "The rules have an unknown key, {key}. Use one of: {choices}.",
                key=prefix + shortened(key),
                choices=", ".join(nearest(key, types) or types),
            )
    return {key: _field(model, key, value, types[key], prefix + key) for key, value in table.items()}


def _field(model: type[Struct], field: str, value: Any, kind: Any, key: str) -> Any:
    if value is False and field in REMOVABLE:
        return value
    if field in _PARTS:
        return _part(_value(value, dict, key), _PARTS[field], f"{key}.")
    if field in ("rests", "effects", "rulings"):
        return {
            name: _named(field, each, f"{key}.{shortened(name)}") for name, each in _value(value, dict, key).items()
        }
    if kind == PlainDice and type(value) is int:
        value = str(value)
    if kind == Formula:
        return _formula(value, _names_in(model, field), key)
    return _value(_minutes(value, key) if field.endswith("minutes") and isinstance(value, str) else value, kind, key)


def _named(group: str, value: Any, key: str) -> Any:
    if value is False:
        return value
    if group in _NAMED_PARTS:
        return _part(_value(value, dict, key), _NAMED_PARTS[group], f"{key}.")
    return _value(value, str, key).strip() or False


def _minutes(typed: str, key: str) -> int:
    try:
        return parse_duration(typed, 0)
    except BadInput:
        raise BadInput(
            "bad_rules_duration", 'In the rules, {key} must be minutes, like 90, or a duration, like "8h".', key=key
        ) from None


def _value(value: Any, kind: Any, key: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise _wrong_value(inspect.type_info(kind), key) from None


def _wrong_value(wanted: inspect.Type, key: str) -> BadInput:
    match wanted:
        case inspect.UnionType(types=(first, *_)):
            return _wrong_value(first, key)
        case inspect.BoolType():
            return BadInput("bad_rules_value", "In the rules, {key} must be true or false, without quotes.", key=key)
        case inspect.IntType(ge=least, le=most):
            return BadInput(
                "bad_rules_value",
                "In the rules, {key} must be a whole number from {least} to {most}, without quotes.",
                key=key,
                least=least,
                most=most,
            )
        case inspect.FloatType(le=most):
            return BadInput(
                "bad_rules_value", "In the rules, {key} must be a number above 0, up to {most}.", key=key, most=most
            )
        case inspect.LiteralType(values=choices):
            listed = ", ".join(f'"{choice}"' for choice in choices)
            return BadInput(
                "bad_rules_value", "In the rules, {key} must be one of: {choices}.", key=key, choices=listed
            )
        case inspect.VarTupleType(item_type=inspect.LiteralType(values=choices)):
            listed = ", ".join(f'"{choice}"' for choice in choices)
            return BadInput(
                "bad_rules_value", "In the rules, {key} must be a list of any of: {choices}.", key=key, choices=listed
            )
        case inspect.VarTupleType():
            return BadInput("bad_rules_value", 'In the rules, {key} must be a list, like ["one", "two"].', key=key)
        case inspect.StrType(pattern=str()):
            return BadInput("bad_rules_value", 'In the rules, {key} must be a number or dice, like "1d6+1".', key=key)
        case inspect.StrType(max_length=int() as most):
            return BadInput(
                "bad_rules_value", "In the rules, {key} must be text of 1 to {most} characters.", key=key, most=most
            )
        case inspect.StrType():
            return BadInput("bad_rules_value", "In the rules, {key} must be text in quotes.", key=key)
    return BadInput("bad_rules_value", "In the rules, {key} must be a table: put its keys under [{key}].", key=key)


def _names_in(model: type[Struct], field: str) -> list[str]:
    """The names that have a value where this formula is worked out."""
    if model is KnownEffect:
        # What an effect adds is worked out anew only when the sheet changes, so it can depend on nothing else.
        known = {"level", "con", "con_score", *_OF_AN_EFFECT, *(_OF_A_DIE if field.startswith("die_heals") else ())}
        return [name for name in NAMES if name in known]
    unknown = _OF_AN_EFFECT | _OF_A_DIE | (set() if field == "spend" else {"spare"})
    if model is not RestKind:
        unknown |= _OF_A_REST | (_OF_A_NIGHT if field.endswith("save_levels") else set())
    return [name for name in NAMES if name not in unknown]


def _formula(value: Any, names: list[str], key: str) -> str:
    is_number = type(value) in (int, float) and abs(value) <= ALL
    formula = " ".join(str(value).lower().translate(_SIGNS).split()) if is_number or isinstance(value, str) else ""
    if not 0 < len(formula) <= limits.FORMULA_CHARACTERS:
        raise BadInput(
            "bad_formula",
            'In the rules, {key} must be a number, or a formula of at most {most} characters, like "level // 2".',
            key=key,
            most=limits.FORMULA_CHARACTERS,
        )
    flaw = flaw_of(formula)
    nodes = [] if flaw else list(ast.walk(ast.parse(formula)))
    misplaced = (node.id for node in nodes if isinstance(node, ast.Name) and node.id in NAMES and node.id not in names)
    if flaw == formula and not formula.isidentifier():
        raise BadInput(
            "bad_formula",
            'In the rules, the formula {key} cannot be read: "{typed}". Use numbers, + - * / //, comparisons,'
            " if and else, min, max, floor and ceil, nested {most} deep at most, and: {choices}.",
            key=key,
            typed=shortened(formula),
            most=MOST_NESTING,
            choices=", ".join(names),
        )
    if flaw := flaw or next(misplaced, None):
        raise BadInput(
            "bad_formula",
            'In the rules, the formula {key} cannot use "{typed}". Use numbers, + - * / //, comparisons,'
            " if and else, min, max, floor, ceil, and: {choices}.",
            key=key,
            typed=shortened(flaw),
            choices=", ".join(names),
        )
    operands = (side for node in nodes if isinstance(node, ast.BinOp) for side in (node.left, node.right))
    if any(isinstance(side, ast.Name) and side.id == "all" for side in operands):
        raise BadInput(
            "bad_formula",
            'In the rules, the formula {key} does arithmetic on "all", which is no number. Use max_hp, level or spent.',
            key=key,
        )
    return formula
