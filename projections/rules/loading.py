"""From TOML files, their bases and their options, to one resolved rule set."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ledger import limits
from ledger.errors import BadInput
from ledger.text import folded, nearest, shortened
from projections.rules.checking import checked_rule_set
from projections.rules.model import RuleSet

Table = dict[str, Any]

BUNDLED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}

_ALIASES = {"жмых": "zhmykh", "е5е": "e5e"}
_DEEPEST_BASE = 10
_DEEPEST_TABLE = 8
# `false` takes these away; everywhere else it is a value.
_REMOVABLE_IN = {"rests", "options", "rulings"}
_REMOVABLE = {
    *("limit", "quick_minutes", "resume_minutes"),
    *("falls_back_to", "interrupted_counts_as", "tries_first", "each_day"),
}


def load_rules(source: str | Path, options: Sequence[str] = ()) -> RuleSet:
    """`source` is a bundled set's name or a file. Of two options that set one key, the later wins."""
    table = _with_bases(str(source), Path(), 0)
    offered = table.pop("options", {})
    chosen = list(dict.fromkeys(_option_named(option, offered) for option in options))
    for name in chosen:
        table = _overlaid(table, {key: value for key, value in offered[name].items() if key != "about"})
    return checked_rule_set(table | {"options_in_use": chosen})


def options_of(source: str | Path) -> dict[str, str]:
    """Each option of a rule set, with what it does."""
    offered = _with_bases(str(source), Path(), 0).get("options", {})
    return {name: str(option.get("about", "")) for name, option in offered.items()}


def _with_bases(source: str, folder: Path, depth: int) -> Table:
    path = BUNDLED.get(_ALIASES.get(folded(source), folded(source))) or folder / source
    if depth > _DEEPEST_BASE:
        raise BadInput("rules_loop", '{path}: "extends" goes round in a circle. End it at a bundled set.', path=path)
    table = {"name": path.stem, "title": "", **_read(path, source)}
    for key, kind in (("extends", str), ("options", dict), ("rests", dict), ("rulings", dict)):
        if not isinstance(table.get(key, kind()), kind):
            raise _wrong_shape(path, key)
    for name, option in table.get("options", {}).items():
        if option is not False and not isinstance(option, dict):
            raise _wrong_shape(path, f"options.{name}")
    base = _with_bases(table.pop("extends"), path.parent, depth + 1) if "extends" in table else {}
    # An option's own `false` must survive until the option is applied, so options replace one another whole.
    options = base.pop("options", {}) | table.pop("options", {})
    return _overlaid(base, table) | {"options": {name: option for name, option in options.items() if option}}


def _read(path: Path, source: str) -> Table:
    try:
        with path.open("rb") as file:
            content = file.read(limits.RULES_FILE_BYTES + 1)
    except (OSError, ValueError):
        raise BadInput(
            "unknown_rules",
            'There is no rule set or readable file called "{typed}". Choose a TOML file, or one of: {choices}.',
            typed=shortened(source),
            choices=", ".join(nearest(source, BUNDLED)[:1] or BUNDLED),
        ) from None
    if len(content) > limits.RULES_FILE_BYTES:
        raise BadInput(
            "rules_too_large",
            "{path} is too large for a rule set. Keep it under {most} bytes.",
            path=path,
            most=limits.RULES_FILE_BYTES,
        )
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise BadInput(
            "bad_toml", "{path} is not TOML in UTF-8: {reason}. Correct the file.", path=path, reason=error
        ) from error


def _overlaid(base: Table, overlay: Table) -> Table:
    merged = _merged(base, overlay, "", 0)
    rulings, rests = merged.get("rulings"), overlay.get("rests")
    if isinstance(rulings, dict) and isinstance(rests, dict):
        # A ruling explains one value. Whoever changes the value has made a ruling of their own.
        changed = {f"{name}.{key}" for name, kind in rests.items() if isinstance(kind, dict) for key in kind}
        outdated = changed - set(overlay.get("rulings", ()))
        merged["rulings"] = {key: text for key, text in rulings.items() if key not in outdated}
    return merged


def _merged(base: Table, overlay: Table, parent: str, depth: int) -> Table:
    merged = dict(base)
    for key, value in overlay.items():
        if value is False and (key in _REMOVABLE or parent in _REMOVABLE_IN):
            merged.pop(key, None)
        elif isinstance(value, dict) and depth < _DEEPEST_TABLE:
            under = merged.get(key)
            merged[key] = _merged(under if isinstance(under, dict) else {}, value, key, depth + 1)
        else:
            merged[key] = value
    return merged


def _option_named(typed: str, offered: Table) -> str:
    for name in offered:
        if folded(name) == folded(typed):
            return name
    raise BadInput(
        "unknown_option",
        'These rules have no option "{typed}". Choose from: {choices}.',
        typed=shortened(typed),
        choices=", ".join(offered) or "-",
    )


def _wrong_shape(path: Path, key: str) -> BadInput:
    return BadInput("bad_rules_table", "{path}: {key} has the wrong form. See docs/house-rules.md.", path=path, key=key)
