"""One name for each standard type of damage, so that a resistance applies however the type was typed."""

import re
from collections.abc import Iterable

from ledger.errors import BadInput
from ledger.name_matching import caseless, matches, name_from, shortened
from projections.secret_words import SECRET_OPTION_NAMES, SECRET_WORDS

_RUSSIAN = {
    "acid": "кислота кислотой кислотный",
    "bludgeoning": "дробящий",
    "cold": "холод холодом",
    "fire": "огонь огнём огненный",
    "force": "силовой",
    "lightning": "электричество электричеством молния молнией",
    "necrotic": "некротический",
    "piercing": "колющий",
    "poison": "яд ядом",
    "psychic": "психический",
    "radiant": "излучение излучением",
    "slashing": "рубящий",
    "thunder": "звук звуком",
}
_NOUN = "а у ом е ы ов ам ами ах"
_ADJECTIVE = "ый ий ой ого его ому ему ым им ом ем ая ей ую ое ее ые ие ых их ыми ими"
# Stems, under the endings of their cases.
_DECLINED = {
    _NOUN: {"cold": "холод", "lightning": "электричеств", "poison": "яд", "thunder": "звук"},
    "ы е у ою": {"acid": "кислот"},
    "я ю е и ей ям ями ях": {"fire": "огн"},
    "и ю й ею ям ями ях": {"lightning": "молни"},
    "я ю и й ям ями ях": {"radiant": "излучени"},
    "и": {"thunder": "звук"},
    _ADJECTIVE: {
        "acid": "кислотн",
        "bludgeoning": "дробящ",
        "fire": "огненн",
        "force": "силов",
        "lightning": "электрическ",
        "necrotic": "некротическ",
        "piercing": "колющ",
        "psychic": "психическ",
        "slashing": "рубящ",
        "thunder": "звуков",
    },
}
_ENGLISH = {
    "acid": "acidic",
    "bludgeoning": "bludgeon bludgeoned",
    "lightning": "electric electrical electricity",
    "piercing": "pierce pierced",
    "poison": "poisoned poisoning poisonous",
    "radiant": "radiance",
    "slashing": "slash slashed",
}
_NAMES = {caseless(word): name for name, russian in _RUSSIAN.items() for word in (name, *russian.split())}
_CASES = {
    stem + ending: name
    for endings, stems in _DECLINED.items()
    for ending in endings.split()
    for name, stem in stems.items()
}
SPELLINGS = _NAMES | _CASES | {word: name for name, words in _ENGLISH.items() for word in words.split()}
# The other forms are a letter away from everyday words, such as "голода" and "piercer", so only they mean themselves.
_DISTINCTIVE = _NAMES | {word: name for word, name in _CASES.items() if len(word) > len("холода")}
# They add nothing beside a type: "cold damage", "урона от огня", "силовым полем".
FILLERS = frozenset(
    {
        "damage",
        "dmg",
        "урон",
        "урона",
        "уроном",
        "урону",
        "от",
        "энергия",
        "энергии",
        "энергией",
        "поле",
        "поля",
        "полем",
    }
)
# These say how a hit is to be recorded. Taken for its type or source, they would silently do nothing.
_OPTION_WORDS = {
    **dict.fromkeys(("crit", "critical", "крит", "критический"), "crit"),
    **dict.fromkeys(("half", "halved", "половина", "половину", "пополам"), "half"),
    **dict.fromkeys(("drain", "иссушение"), "drain"),
    **dict.fromkeys(SECRET_WORDS, "secret"),
}
# A slip in one of these would show the players what was meant to be hidden.
_FORGIVEN = SECRET_OPTION_NAMES
RUSSIAN_TYPES = {name: russian.split()[0] for name, russian in _RUSSIAN.items()}
DAMAGE_TYPES = (*RUSSIAN_TYPES, *RUSSIAN_TYPES.values())
STANDARD_TYPES = frozenset(_RUSSIAN)
EVERY_TYPE = "all"
DEFENCES = ("resist", "immune", "vulnerable")

_EVERY_TYPE_WORDS = (EVERY_TYPE, "everything", "все", "всё", "любой")
_SHORTEST_PREFIX = 3
# It starts a standard type, and is a type of its own at some tables.
_NO_ABBREVIATION = "light"
_BETWEEN_TYPES = r"\s*[,;]\s*"
_BETWEEN_WORDS = r"\s+(?:and|or|и|или)\s+|[\s/+&]+"


def standard_type(typed: str) -> str | None:
    """The standard type that this spells or starts. Raises BadInput for what can only be a slip for one."""
    word = caseless(typed)
    if word in SPELLINGS:
        return SPELLINGS[word]
    check_no_slip(typed, _DISTINCTIVE)
    found = matches(word, _DISTINCTIVE) if len(word) >= _SHORTEST_PREFIX and word != _NO_ABBREVIATION else []
    return found[0] if len(found) == 1 else None


def option_named(typed: str) -> str | None:
    """The option of a hit that a bare word stands for."""
    word = caseless(typed)
    return _OPTION_WORDS.get(word) or next(("secret" for each in _FORGIVEN if _one_slip_apart(word, each)), None)


def check_no_slip(typed: str, types: Iterable[str]) -> None:
    """Refuses a word that is none of these types, but looks like a typing mistake for one."""
    if meant := next((spelling for spelling in types if _one_slip_apart(caseless(typed), spelling)), None):
        raise BadInput(
            "mistyped_type",
            '"{typed}" is no damage type, so no resistance would match it. Did you mean {meant}?',
            typed=shortened(typed),
            meant=meant,
        )


def damage_types(typed: str) -> list[str]:
    """The types in a list. A table's own types, such as `nonmagical slashing`, stay as typed."""
    types = []
    for part in filter(None, re.split(_BETWEEN_TYPES, typed.strip())):
        words = [word for word in re.split(_BETWEEN_WORDS, caseless(part)) if word not in FILLERS]
        if words and all(word in SPELLINGS for word in words):
            types += [SPELLINGS[word] for word in words]
        else:
            types.append(EVERY_TYPE if caseless(part) in _EVERY_TYPE_WORDS else standard_type(part) or name_from(part))
    return types


def damage_type(typed: str) -> str:
    """The one type of a hit; empty if none is given."""
    if option_named(typed):
        raise BadInput(
            "option_as_type",
            '"{typed}" is no damage type. Give it as {field.crit}, {field.half} or {field.secret}.',
            typed=shortened(typed),
        )
    types = damage_types(typed)
    if len(types) > 1 or EVERY_TYPE in types:
        raise BadInput(
            "several_types",
            '"{typed}" is more than one damage type. Give one type for each amount.',
            typed=shortened(typed),
        )
    return types[0] if types else ""


def _one_slip_apart(one: str, other: str) -> bool:
    """Whether two words differ by a letter added, dropped or changed, or by two neighbours swapped."""
    if abs(len(one) - len(other)) > 1:
        return False
    same = next((index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return True
    one, other = one[same:], other[same:]
    swapped = one[1::-1] + one[2:]
    return one[1:] in (other, other[1:]) or one == other[1:] or swapped == other
