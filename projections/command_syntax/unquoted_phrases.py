"""The times and references of several words that need no quotes, because it is plain where they end."""

import re
from collections.abc import Sequence
from itertools import takewhile

LONGEST_PHRASE = 9

_WHICH = (
    r"(?:last|latest|previous|this|current|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
    r"|\d+(?:st|nd|rd|th|-[а-я]{1,3})|эт(?:а|у|о[тй]|ого)"
    r"|(?:(?:поза)?прошл|(?:пред)?последн|предыдущ|текущ|перв|втор|треть?|четв[её]рт|пят|шест|седьм|восьм|девят|десят"
    r"|(?:поза)?вчерашн|сегодняшн)(?:[ыои]й|[аяь]я|[уюь]ю|[ое]го|[ое]му?|ей))"
)
_SESSION = rf"(?:(?:session|сесси\w+) \d+|{_WHICH} (?:session|сесси\w+))"
_SCENE = rf"{_WHICH} (?:fight|scene|бо[йяюе]м?|сцен\w+)"
_COUNT = (
    r"(?:\d+(?:[.,]\d+)?|an?|one|two|three|four|five|six|seven|eight|nine|ten|од\w\w|дв\w+|тр\w+|четыре|\w+ть|\w*семь)"
)
_AGO = rf"(?:{_COUNT} )?\w+ (?:ago|(?:тому )?назад)"
_DAY = (
    rf"(?:(?:day|d|д|день|дн(?:[яюе]|[её]м)) ?\d+|{_WHICH} (?:day|день|дн[яюе])|{_AGO}"
    r"|(?:day before )?yesterday|today|tomorrow|(?:поза)?вчера|сегодня|завтра)"
)
_KIND = r"(?:short|medium|long|full|extended|(?:коротк|средн|долг|длинн|полн|полноценн|продолжительн)\w{2,3})"
_NOUN = (
    r"(?:rest|night|camp|downtime|breather"
    r"|отдых\w{0,2}|привал\w{0,2}|ноч(?:ью?|и|[её]вк\w+)|лагер\w+|передышк\w+|просто[йяюе])"
)
# Between such words as `last` and `rest`, any other word is a house rule's kind of rest.
_OWN_KIND = rf"(?!(?:{_NOUN}|fight|scene|session|day|бо[йяюе]м?|сцен\w+|сесси\w+|день|дн[яюе]) )\w+"
_REST = rf"(?:{_WHICH} {_OWN_KIND} (?:rest|отдых\w?)|(?:{_WHICH} )?(?:{_KIND} )?{_NOUN}(?: before last)?|tonight)"
_WITHIN = rf"(?:{_SESSION}|{_DAY})"
_WHOLE = rf"(?:the )?(?:{_SCENE}|{_WITHIN}(?: {_REST})?|{_REST}(?: (?:of |in |on )?{_WITHIN})?)"
_EDGE = r"(?:the )?(?:start|beginning|end) of "
# Without an "of", начало may be a scene's whole title, so only a phrase is joined to it.
_REFERENCE = rf"(?:{_EDGE}|начал[оаеу] |кон(?:ец|ц[аеу]) )?{_WHOLE}|{_EDGE}(?:the )?(?!the$)[^\s-]\S*"
_CLOCK = r"\d{1,2}:\d\d"
_TIME = rf"{_DAY} (?:at |в )?{_CLOCK}"
_REAL_DAY = r"(?:last|прошл\w+) \w+"


def phrase_length(words: Sequence[str], kind: str) -> int:
    """How many of the first words make one value of this kind: `time`, `entry`, or `days` for a real day."""
    if kind == "days":
        return _longest(_REAL_DAY, words)
    if kind == "time" and any(":" in word for word in words[1:]) and (count := _longest(_TIME, words)) > 1:
        return count
    # A word with a space in it was quoted, and is whole as it is.
    return _longest(_REFERENCE, list(takewhile(lambda word: " " not in word, words)))


def _longest(pattern: str, words: Sequence[str]) -> int:
    counts = range(min(len(words), LONGEST_PHRASE), 1, -1)
    return next((count for count in counts if re.fullmatch(pattern, " ".join(words[:count]), re.IGNORECASE)), 1)
