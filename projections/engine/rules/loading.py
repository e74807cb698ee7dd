"""From TOML files, their bases and their options, to one resolved rule set."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ledger import limits
from ledger.errors import BadInput
from ledger.name_matching import caseless, shortened
from projections.engine.rules.consistency_checks import checked_rule_set
from projections.engine.rules.key_validation import REMOVABLE, Table, checked_file
from projections.engine.rules.model import RuleSet
from projections.engine.rules.rulings import keys_behind

BUNDLED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}

_ALIASES = {"жмых": "zhmykh", "е5е": "e5e"}
_DEEPEST_BASE = 10
# Parsing TOML takes time and memory by the square of a dotted key's length.
_LONGEST_LINE = 2_000


def load_rules(source: str | Path, options: Sequence[str] = ()) -> RuleSet:
    """Loads a rule set with its bases and options.

    `source` is a bundled set's name or a file. Of two options that set one key, the later wins.
    """
    table = _with_bases(str(source), Path(), 0)
    offered = table.pop("options", {})
    chosen = list(dict.fromkeys(_option_named(option, offered) for option in options))
    for name in chosen:
        table = _overlaid(table, {key: value for key, value in offered[name].items() if key != "about"})
    return checked_rule_set(table | {"options_in_use": chosen})


def options_of(source: str | Path) -> dict[str, str]:
    """Each option of a rule set, with what it does."""
    offered = _with_bases(str(source), Path(), 0).get("options", {})
    return {name: option.get("about", "") for name, option in offered.items()}


def bundled_file(source: str) -> Path | None:
    return BUNDLED.get(_ALIASES.get(caseless(source), caseless(source)))


def _with_bases(source: str, folder: Path, depth: int) -> Table:
    path = bundled_file(source) or folder / source
    if depth > _DEEPEST_BASE:
        raise BadInput(
            "rules_loop",
            '{path}: "extends" goes round in a circle, or through more than {most} files. End it at a bundled set.',
            path=path,
            most=_DEEPEST_BASE,
        )
    name = path.stem.encode(errors="replace").decode()[: limits.NAME_CHARACTERS]
    table = checked_file({"name": name, "title": "", **_parsed(_content(path, source, depth), path)})
    base = _with_bases(table.pop("extends"), path.parent, depth + 1) if "extends" in table else {}
    _check_removals(table, base)
    # An option's own `false` must survive until the option is applied, so options replace one another whole.
    options = base.pop("options", {}) | table.pop("options", {})
    return _overlaid(base, table) | {"options": {name: option for name, option in options.items() if option}}


def _content(path: Path, source: str, depth: int) -> bytes:
    # Only a plain file: reading a pipe or a terminal would wait for ever.
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(limits.RULES_FILE_BYTES + 1)
    typed, choices = shortened(source), ", ".join(BUNDLED)
    if depth:
        raise BadInput(
            "unknown_rules",
            'In the rules, extends names "{typed}", which is no rule set or readable file. Choose one of: {choices}.',
            typed=typed,
            choices=choices,
        )
    raise BadInput(
        "unknown_rules",
        'There is no rule set or readable file called "{typed}". Choose a TOML file, or one of: {choices}.',
        typed=typed,
        choices=choices,
    )


def _parsed(content: bytes, path: Path) -> Table:
    if len(content) > limits.RULES_FILE_BYTES or any(len(line) > _LONGEST_LINE for line in content.split(b"\n")):
        raise BadInput(
            "rules_too_large",
            "{path} is too large for a rule set. Keep it under {most} bytes, and each line under {line}.",
            path=path,
            most=limits.RULES_FILE_BYTES,
            line=_LONGEST_LINE,
        )
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadInput("bad_toml", "{path} is not in UTF-8. Save it again, choosing UTF-8.", path=path) from None
    except (ValueError, RecursionError) as error:
        raise BadInput(
            "bad_toml",
            '{path} is not TOML: {reason}. Put text and formulas in plain "double quotes", and give each key once.',
            path=path,
            reason=error,
        ) from error


def _check_removals(table: Table, base: Table) -> None:
    for group in ("rests", "effects", "options"):
        for name, value in table.get(group, {}).items():
            if value is False and name not in base.get(group, ()):
                raise BadInput(
                    "nothing_to_remove",
                    "In the rules, {key} is false, but there is no such thing to take away. There are: {choices}.",
                    key=f"{group}.{shortened(name)}",
                    choices=", ".join(base.get(group, ())) or "-",
                )


def _overlaid(base: Table, overlay: Table) -> Table:
    # A ruling explains some values. Whoever changes one, or removes its rest, has made a ruling of their own.
    standing = {
        ruling: text
        for ruling, text in base.get("rulings", {}).items()
        if not any(_sets(overlay, key) for key in keys_behind(ruling))
    }
    return _merged(base | {"rulings": standing}, overlay, "")


def _sets(overlay: Table, dotted_key: str) -> bool:
    first, _, rest = dotted_key.partition(".")
    return first in overlay and (not rest or not isinstance(overlay[first], dict) or _sets(overlay[first], rest))


def _merged(base: Table, overlay: Table, parent: str) -> Table:
    merged = dict(base)
    for key, value in overlay.items():
        if value is False and (key in REMOVABLE or parent in ("rests", "effects", "rulings")):
            merged.pop(key, None)
        else:
            merged[key] = _merged(base.get(key, {}), value, key) if isinstance(value, dict) else value
    return merged


def _option_named(typed: str, offered: Table) -> str:
    for name in offered:
        if caseless(name) == caseless(typed):
            return name
    raise BadInput(
        "unknown_option",
        'These rules have no option "{typed}". Choose from: {choices}.',
        typed=shortened(typed),
        choices=", ".join(offered) or "-",
    )
