"""The words of dnd5e's rest cards, in the languages that it has been translated into.

From dnd5e 3.3 a card marks its kind, and the words only give its figures.
"""

import re
from typing import NamedTuple


class _Words(NamedTuple):
    """Patterns for the two rests, and for the word that follows each figure."""

    short: str
    long: str
    hp: str
    dice: str


_LANGUAGES = {
    "Chinese": _Words("短休", "[长長]休", "hp|[点點]|生命值", "[个個]|生命骰"),
    "English": _Words("short rest", "long rest", "hit point", "hit di"),
    "French": _Words("repos court", "repos long", "point", "dés?\\b"),
    "German": _Words("kurze rast", "lange rast", "tp|trefferpunkte?\\b", "tw|treffer(?:punkte)?würfel"),
    "Italian": _Words("(?:riposo|pausa) breve", "riposo lungo", "punt[io]", "dad[io]"),
    "Japanese": _Words("小休憩", "大休憩", "hp|ヒット.?ポイント", "個|ヒット.?ダイス"),
    "Korean": _Words("짧은 휴식", "긴 휴식", "hp|점", "개"),
    "Polish": _Words("krótki odpoczynek", "dług[io] odpoczynek", "punkt", "koś"),
    "Portuguese": _Words("descanso curto", "descanso longo", "ponto", "dado"),
    "Russian": _Words("короткий отдых", "(?:долгий|длинный|продолжительный) отдых", "пункт|хит", "кост"),
    "Spanish": _Words("descanso corto", "descanso largo", "punto", "dado"),
    # These four are the languages' usual terms, and were not checked against a translation's own file.
    "Catalan": _Words("descans curt", "descans llarg", "punt", "dau"),
    "Czech": _Words("krátký odpočinek", "dlouhý odpočinek", "život", "kost"),
    "Swedish": _Words("kort vila", "lång vila", "kroppspoäng|träffpoäng", "\\w*tärning"),
    "Ukrainian": _Words("короткий відпочинок", "(?:довгий|тривалий) відпочинок", "пункт|хіт|очок", "кіст|кубик"),
}
_ANY = _Words(*map("|".join, zip(*_LANGUAGES.values(), strict=True)))
_REST = re.compile(f"(?:{_ANY.short})|(?P<long>{_ANY.long})", re.I)
_HP, _DICE = (re.compile(rf"(?<!\d)(\d{{1,5}})\s*(?:{unit})", re.I) for unit in (_ANY.hp, _ANY.dice))
# Modules that replace the rest dialog keep the sentence, and may put a heading of their own above it.
_TAKES_A_REST = re.compile(f"(?:takes an?|совершает) (?:{_REST.pattern})", re.I)
_HEADING_WITH_LENGTH = re.compile(r"[^(\uff08]{1,50}[(\uff08][^)\uff09]{1,50}[)\uff09]")


def kind_of_rest(heading: str, sentence: str) -> str | None:
    """Gives "short" or "long" for a rest's card. A player can type the sentence too, but not a heading above it."""
    found = heading and (_TAKES_A_REST.search(sentence) or (_REST.search(sentence) and _REST.match(heading)))
    return ("long" if found["long"] else "short") if found else None


def figures_of_rest(sentence: str) -> tuple[int, int] | tuple[None, None]:
    """The HP and the hit dice that it states, if all of its numbers can be told apart."""
    if not (rest := _REST.search(sentence)):
        return None, None
    figures = sentence[rest.end() :]
    hp, dice = _HP.search(figures), _DICE.search(figures)
    if not (hp and dice) and len(re.findall(r"\d+", figures.partition(". ")[0])) > bool(hp) + bool(dice):
        return None, None
    return int(hp[1]) if hp else 0, int(dice[1]) if dice else 0


def looks_like_rest(heading: str, sentence: str, name: str) -> bool:
    """Whether a card has the shape of a rest's.

    In any language, the card is a sentence about the character under a heading with the length in brackets.
    """
    is_about_them = bool(name) and sentence.startswith(name)
    return bool(_REST.match(heading) or (is_about_them and _HEADING_WITH_LENGTH.fullmatch(heading)))
