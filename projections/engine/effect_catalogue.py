"""The catalogue of known effects: those of the edition, and those that a house rule adds."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import convert

from ledger.events import EffectTerms, Formula
from ledger.name_matching import nearest, plain_name
from projections.engine.effect_stacking import effect_formula_value
from projections.engine.rules.formulas import mentions
from projections.engine.rules.model import KnownEffect, RuleSet
from projections.engine.state import Character, Effect
from projections.word_forms import is_among

EDITIONS = ("2014", "2024")

_FOLDER = Path(__file__).parent / "catalogue"
_AS_PRINTED = {word: word for word in ("and", "of", "the", "from", "against")} | {
    "bears": "Bear's",
    "chefs": "Chef's",
    "hunters": "Hunter's",
    "sentrys": "Sentry's",
    "heroes": "Heroes'",
    "natures": "Nature's",
    "ones": "One's",
}
_FORMULAS = [name for name, kind in EffectTerms.__annotations__.items() if kind is Formula]
_OF_A_LABEL = ("minutes", "hours", "until", "default_amount")
# Among some hundreds of names, the usual likeness finds one for any word.
_LIKENESS = 0.75
_ONLY_OF_A_USE = {"once_until": None, "uses_kit": False, "uses_hit_die": False}


def catalogue(rules: RuleSet) -> dict[str, KnownEffect]:
    return of_edition(rules.edition or EDITIONS[0]) | rules.effects


@cache
def of_edition(edition: str) -> dict[str, KnownEffect]:
    return _file("both") | _file(edition)


def effect_spellings(rules: RuleSet) -> dict[str, str]:
    """The English and the Russian name of each, with the English one."""
    known = catalogue(rules)
    return {effect.russian: name for name, effect in known.items() if effect.russian} | {name: name for name in known}


def spell_spellings(rules: RuleSet) -> dict[str, str]:
    """Like `effect_spellings`, for those that are spells."""
    known = catalogue(rules)
    return {word: name for word, name in effect_spellings(rules).items() if known[name].spell_level is not None}


def condition_spelled(typed: str, rules: RuleSet) -> str:
    """The catalogue's Russian for a condition that is typed of a woman or of several. Anything else stays as typed."""
    word, *others = plain_name(typed).split() or [""]
    for known in catalogue(rules).values() if not typed.isascii() else ():
        first, *rest = plain_name(known.russian).split() or [""]
        if known.condition and rest == others and is_among(word, [first, f"{first}ла"]):
            return known.russian
    return typed


def close_names(typed: str, spelled: Mapping[str, str]) -> list[str]:
    """The spellings that may well be what was meant: a slip away, or with the typed words among their own."""
    plain = {plain_name(word): word for word in spelled}
    wanted = plain_name(typed)
    holding = [name for name in plain if f" {wanted} " in f" {name} " or f" {name} " in f" {wanted} "]
    return [plain[name] for name in dict.fromkeys([*nearest(wanted, plain, _LIKENESS), *holding[:3]])]


def changes_no_number(terms: EffectTerms) -> bool:
    """Whether it is only a label, which begins and ends."""
    plain = EffectTerms()
    return all(getattr(terms, key) == getattr(plain, key) for key in plain.__struct_fields__ if key not in _OF_A_LABEL)


def is_only_cast(known: KnownEffect) -> bool:
    """Whether it is a spell that leaves no change of number behind: it is over at once, or only a label."""
    return known.spell_level is not None and (known.minutes == 0 or changes_no_number(known))


def is_helpful(known: KnownEffect) -> bool:
    """Whether anyone would be glad to be given it."""
    harms = known.max_penalty or known.no_healing or known.vulnerable or known.exhaustion_after
    return not (harms or known.unwelcome or known.condition or known.form_hp or known.stops_concentration)


def known_formula_value(formula: str, known: KnownEffect, character: Character) -> int:
    """What one of an entry's formulas comes to for this character."""
    return effect_formula_value(formula, character, Effect("", 0, known))


def russian_name(name: str, rules: RuleSet | None) -> str:
    """An effect's Russian name. It may come from any edition, since an effect outlives the rules that began it."""
    tables = [rules.effects if rules else {}, *map(of_edition, EDITIONS)]
    return next((table[name].russian for table in tables if name in table), "") or name


def english_name(name: str, rules: RuleSet | None) -> str:
    """A known effect's name as a book prints it, such as Heroes' Feast. Any other name stays as it was typed."""
    if not any(name in table for table in [rules.effects if rules else {}, *map(of_edition, EDITIONS)]):
        return name
    words = " ".join(_AS_PRINTED.get(word, word[:1].upper() + word[1:]) for word in name.split("-"))
    # At the end of a name it is a plural.
    return words.replace("One's", "Ones") if name.endswith("-ones") else words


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


def effect_begun_by(ability: str, rules: RuleSet) -> tuple[str, bool] | None:
    """The known effect of an ability's name, which spends a use itself; and whether it must be given an amount."""
    for name, effect in catalogue(rules).items():
        # What is over at once or is only a label needs no more than its use.
        if plain_name(name) == plain_name(ability) and not (effect.restores_up_to or is_only_cast(effect)):
            return name, effect.asks_type or (takes_amount(effect) and not effect.default_amount)
    return None
