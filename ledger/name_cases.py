"""The forms that a Russian name takes in a sentence, such as Брану for Бран and Мире for Мира."""

import re
from functools import lru_cache

# What a name ends in, and the endings that take its place. A name may fit several, since its gender is not known.
_DECLENSIONS = {
    "(?<=[бвгджзклмнпрстфхцчшщ])": "а у е ом ем",
    "(?<=[ое]в|ин)": "ым",
    "а": "ы и е у ой ей",
    "я": "и е ю ей",
    "й": "я ю е и ем",
    "ь": "я ю е и ем ью",
    "[ыио]й": "ого ому ым ом его ему им ем",
    "[ая]я": "ой ую ей юю",
    # A group's name is often a plural.
    "[ыи]": "ов ев ей ам ям ами ями ах ях",
    "[ыи]е": "ых ым ыми их им ими",
}
# A last vowel may drop out: Павел and Павла, Волчок and Волчку, Малец and Мальца.
_FLEETING_VOWEL = re.compile("(.*[^аеиоуыэюя])[ео]([вклмнрсц]ь?)")
_SHORTEST_STEM = 2


def is_case_of(typed: str, name: str) -> bool:
    """Whether the typed words are the name, or its first words, in some case. Both are given caseless."""
    words, own = (re.split(r"[\s-]+", text) for text in (typed, name))
    return len(words) <= len(own) and all(word in _forms(each) for word, each in zip(words, own, strict=False))


@lru_cache(maxsize=1024)
def _forms(word: str) -> frozenset[str]:
    bases = [word]
    if fleeting := _FLEETING_VOWEL.fullmatch(word):
        bases += [fleeting[1] + soft + fleeting[2] for soft in ("", "ь")]
    forms = {word}
    for base in bases:
        for own_ending, endings in _DECLENSIONS.items():
            if (found := re.search(f"{own_ending}$", base)) and found.start() >= _SHORTEST_STEM:
                forms.update(base[: found.start()] + ending for ending in endings.split())
    return frozenset(forms)
