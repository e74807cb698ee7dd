"""Matching what people type against names, in any letter case and script."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from ledger import limits
from ledger.errors import BadInput
from ledger.name_cases import is_case_of

T = TypeVar("T")

# The small words that people put before, between and after names.
_BEFORE_NAMES = frozenset({"to", "on", "for", "по", "на", "для"})
BETWEEN_NAMES = frozenset({"and", "и"})
_AFTER_NAMES = frozenset({"for", "by", "на"})
_SMALL_WORDS = _BEFORE_NAMES | BETWEEN_NAMES | _AFTER_NAMES | {"from", "with", "до", "от", "за"}
_SHORTEST_WORD = 3


@lru_cache(maxsize=1024)
def caseless(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold().replace("ё", "е")


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """The same for `Wild Shape` and `wild-shape`."""
    return re.sub(r"[\s_-]+", " ", re.sub("['’]", "", caseless(name)))


def shortened(text: object) -> str:
    """What was typed, cut to a length that an error can quote."""
    whole = str(text)
    return whole if len(whole) <= 60 else whole[:57] + "..."


def matches(typed: str, choices: Mapping[str, T]) -> list[T]:
    """The choice spelled exactly so, or else every choice that starts so."""
    wanted = caseless(typed)
    exact = [value for name, value in choices.items() if caseless(name) == wanted]
    starting = (value for name, value in choices.items() if wanted and caseless(name).startswith(wanted))
    return list(dict.fromkeys(exact or starting))


def names_matching(typed: str, names: Mapping[str, T]) -> list[T]:
    """Like `matches`, for the names of characters and groups, which in Russian may have a case's ending.

    Мире is a case of Мира and the start of Мирель, and so fits both.
    """
    found, wanted = matches(typed, names), caseless(typed)
    if wanted.isascii() or wanted in map(caseless, names):
        return found
    declined = (value for name, value in names.items() if is_case_of(wanted, caseless(name)))
    return list(dict.fromkeys([*found, *declined]))


def without_small_words(words: Sequence[str], names: Collection[str]) -> Sequence[str]:
    """The names in a phrase such as `to Mira and Bran`. Its "and" must not be taken for the start of Andrea.

    Among initials, as in `м и б`, every word is a name.
    """
    small = [index for index, word in enumerate(words) if word in _SMALL_WORDS and word not in names]
    others = [word for index, word in enumerate(words) if index not in small]
    if not small or all(len(word) < _SHORTEST_WORD and word not in names for word in others):
        return words
    for index in small:
        expected = {0: _BEFORE_NAMES, len(words) - 1: _AFTER_NAMES}.get(index, BETWEEN_NAMES)
        if words[index] not in expected:
            raise BadInput(
                "small_word",
                '"{typed}" is not understood among the names. If it is the start of a name, type more of it.',
                typed=words[index],
            )
    return others


def nearest(typed: str, names: Iterable[str], likeness: float = 0.5) -> list[str]:
    from difflib import get_close_matches

    by_caseless = {caseless(name): name for name in names}
    close = get_close_matches(caseless(typed[: limits.NAME_CHARACTERS]), by_caseless, cutoff=likeness)
    return [by_caseless[name] for name in close]


def choose(typed: str, choices: Mapping[str, str]) -> str:
    """The one value that `typed` spells or starts; the keys of `choices` are its spellings."""
    found = matches(typed, choices)
    if len(found) != 1:
        # Someone who types Russian is offered each value's first Russian spelling.
        russian = (
            {} if typed.isascii() else {choices[word]: word for word in reversed([*choices]) if not word.isascii()}
        )
        raise BadInput(
            "unknown_choice",
            '"{typed}" does not fit here. Choose one of: {choices}.',
            typed=shortened(typed),
            choices=", ".join(russian.get(value, value) for value in found or dict.fromkeys(choices.values())),
        )
    return found[0]


def bounded(text: str, most: int = limits.TEXT_CHARACTERS) -> str:
    if len(text) > most:
        raise BadInput(
            "text_too_long",
            '"{typed}" is too long. Keep it to {most} characters.',
            typed=shortened(text),
            most=most,
        )
    # A terminal in another encoding hands over lone surrogates, which no file can hold.
    if not text.isascii() and any("\ud800" <= letter <= "\udfff" for letter in text):
        raise BadInput("not_text", "The text is not valid Unicode. Set the terminal to UTF-8 and retype it.")
    return text


def name_from(typed: str) -> str:
    name = bounded(unicodedata.normalize("NFC", " ".join(typed.split())), limits.NAME_CHARACTERS)
    if not name:
        raise BadInput("empty_name", "The name is empty. Give a name.")
    return name
