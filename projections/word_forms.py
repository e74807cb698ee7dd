"""Words as people say them: in English or Russian, with whatever ending the sentence gives them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ledger.name_matching import caseless

LAST = ("last", "previous", "latest", "прошлый", "последний", "предыдущий")
THIS = ("this", "current", "этот", "эта", "эту", "этой", "этого", "текущий")

_ORDINALS = (
    ("first", "первый"),
    ("second", "второй"),
    ("third", "третий", "третья"),
    ("fourth", "четвертый"),
    ("fifth", "пятый"),
    ("sixth", "шестой"),
    ("seventh", "седьмой"),
    ("eighth", "восьмой"),
    ("ninth", "девятый"),
    ("tenth", "десятый"),
)

_WORD = re.compile(r"\d+-(?:[ыои]?й|а?я|у?ю|о?го|о?м)\b|[^\W_]+(?:['’][^\W_]+)*")
_SMALL_WORD = re.compile("an?|the|at|in|of|on|with|and|во?|на|со?|[уико]")
_ENDING = re.compile(
    "e?s|'s|[аяуюеыиоьй]|[оеаяыи]м|[оеыи]й|[ое]в|[аяыи]х|[аяыи]ми|ью|ая|яя|[оеыи]е|ую|юю|[ое]го|[ое]му"
)
_SHORTEST_STEM = 3
# Endings that change the stem: wolves, harpies, замок and замка.
_CHANGES = ((r"ves$", "f"), (r"ies$", "y"), (r"(?<=..[^аеиоуыэюя])[ое](?=[кцлнр]ь?$)(.)ь?", r"\1"))


def significant_words(text: str) -> list[str]:
    """Its words without the articles and prepositions, unless it has no others."""
    words = _WORD.findall(caseless(text).replace("’", "'"))
    return [word for word in words if not _SMALL_WORD.fullmatch(word)] or words


def is_among(word: str, others: Iterable[str]) -> bool:
    """Whether it is one of them, in any case or number."""
    stems = _stems(word)
    return any(not stems.isdisjoint(_stems(other)) for other in others)


def starts_one_of(word: str, others: Iterable[str]) -> bool:
    """A number has to be whole."""
    return any(is_among(word, [other]) or (other.startswith(word) and not word.isdecimal()) for other in others)


def ordinal(word: str) -> int | None:
    """The number in `second`, `второй`, `2nd` or `2-й`. A plain number is none: it may be an entry's."""
    if digits := re.fullmatch(r"(\d{1,9})(?:st|nd|rd|th|-?[а-я]{1,3})", word):
        return int(digits[1])
    return next((number for number, words in enumerate(_ORDINALS, 1) if is_among(word, words)), None)


def may_fit(word: str, caseless_text: str) -> bool:
    """A quick test, which fails only where no word of the text could be this one: no ending reaches its start."""
    return word[:2].rstrip("'") in caseless_text


@lru_cache(maxsize=16_384)
def _stems(word: str) -> frozenset[str]:
    """Every stem that a word could have. A stemmer picks one, and cuts бандит shorter than бандиты."""
    cut = [word[:-length] for length in (1, 2, 3) if _ENDING.fullmatch(word[-length:])]
    changed = [re.sub(pattern, replacement, word) for pattern, replacement in _CHANGES]
    return frozenset([word, *(stem for stem in cut + changed if len(stem) >= _SHORTEST_STEM)])
