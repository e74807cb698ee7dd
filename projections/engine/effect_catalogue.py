"""The catalogue of known effects: those of the edition, and those that a house rule adds."""

from functools import cache
from pathlib import Path

from msgspec import convert

from ledger.events import EffectTerms, Formula
from projections.engine.rules.formulas import mentions
from projections.engine.rules.model import KnownEffect, RuleSet

EDITIONS = ("2014", "2024")

_FOLDER = Path(__file__).parent / "catalogue"
_AS_PRINTED = {word: word for word in ("of", "the", "from", "against")} | {
    "bears": "Bear's",
    "heroes": "Heroes'",
    "natures": "Nature's",
    "ones": "One's",
}
_FORMULAS = [name for name, kind in EffectTerms.__annotations__.items() if kind is Formula]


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


def english_name(name: str, rules: RuleSet | None) -> str:
    """A known effect's name as a book prints it, such as Heroes' Feast. Any other name stays as it was typed."""
    if not any(name in table for table in [rules.effects if rules else {}, *map(of_edition, EDITIONS)]):
        return name
    return " ".join(_AS_PRINTED.get(word, word[:1].upper() + word[1:]) for word in name.split("-"))


def takes_amount(terms: EffectTerms) -> bool:
    return any(mentions(getattr(terms, name), "amount") for name in _FORMULAS if name != "default_amount")


@cache
def _file(name: str) -> dict[str, KnownEffect]:
    # Every recording command imports this module, and few read the files.
    import tomllib

    return convert(tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")), dict[str, KnownEffect])
