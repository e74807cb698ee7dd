"""The catalogue of known effects: those of the edition, and those that a house rule adds."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import convert

from ledger.events import EffectTerms, Formula
from projections.engine.rules.formulas import mentions
from projections.engine.rules.model import KnownEffect, RuleSet

EDITIONS = ("2014", "2024")

_FOLDER = Path(__file__).parent / "catalogue"
_FORMULAS = [name for name, kind in EffectTerms.__annotations__.items() if kind is Formula]
_ONLY_OF_A_USE = {"once_until": None, "uses_kit": False}


def catalogue(rules: RuleSet) -> dict[str, KnownEffect]:
    return of_edition(rules.edition or EDITIONS[0]) | rules.effects


@cache
def of_edition(edition: str) -> dict[str, KnownEffect]:
    return _file("both") | _file(edition)


def effect_spellings(rules: RuleSet) -> dict[str, str]:
    """The English and the Russian name of each, with the English one."""
    known = catalogue(rules)
    return {effect.russian: name for name, effect in known.items() if effect.russian} | {name: name for name in known}


def russian_name(name: str, rules: RuleSet | None) -> str:
    """An effect's Russian name. It may come from any edition, since an effect outlives the rules that began it."""
    tables = [rules.effects if rules else {}, *map(of_edition, EDITIONS)]
    return next((table[name].russian for table in tables if name in table), "") or name


def terms_of(known: KnownEffect, *, is_used: bool) -> dict[str, Any]:
    """The fields of an entry that begins this effect.

    Where an amount uses a feature, the entry is either that use, which is over at once, or the standing feature.
    """
    terms = {key: getattr(known, key) for key in EffectTerms.__struct_fields__}
    if not known.amount_uses_it:
        return terms
    if is_used:
        return terms | {"minutes": 0}
    return terms | {key: "" for key in _FORMULAS if mentions(terms[key], "amount")} | _ONLY_OF_A_USE


def class_features(rules: RuleSet, levels: Mapping[str, int]) -> dict[str, KnownEffect]:
    """The standing features that come with these class levels."""
    return {
        name: each for name, each in catalogue(rules).items() if 0 < each.from_level <= levels.get(each.of_class, 0)
    }


def takes_amount(terms: EffectTerms) -> bool:
    return any(mentions(getattr(terms, name), "amount") for name in _FORMULAS if name != "default_amount")


@cache
def _file(name: str) -> dict[str, KnownEffect]:
    # Every recording command imports this module, and few read the files.
    import tomllib

    return convert(tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")), dict[str, KnownEffect])
