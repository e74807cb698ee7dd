"""The headings that a log may have, in English and Russian."""

import re
from collections.abc import Sequence

from ledger.text import caseless

# After the first seven, each is an option of the commands that have it.
_SPELLINGS = {
    "when": "when, game time, date time, date and time, datetime, timestamp, когда, дата и время, игровое время",
    "day": "day, date, день, дата",
    "time": "time, время",
    "who": "who, character, characters, name, pc, кто, кому, персонаж, персонажи, имя",
    "what": "what, event, action, command, что, событие, действие, команда",
    "amount": "amount, value, how much, сколько, количество, кол во, значение",
    "note": "note, notes, comment, comments, description, заметка, заметки, примечание, комментарий, описание",
    "type": "type, damage type, тип, тип урона",
    "source": "source, источник",
    "half": "half, половина",
    "crit": "crit, critical, крит",
    "duration": "duration, for, length, длительность, продолжительность",
    "food": "food, rations, еда, рационы",
    "water": "water, вода",
    "watch": "watch, watches, стража, дозор",
    "tended": "tended, уход",
    "in_armor": "in armor, in armour, armor, armour, в броне, броня",
    "unsafe": "unsafe, опасно",
    "force": "force, силой",
    "secret": "secret, тайно, секрет",
    "by": "by, author, автор",
    "options": "options, параметры, опции",
}
_COLUMNS = {word: column for column, words in _SPELLINGS.items() for word in words.split(", ")}

ROWS_ABOVE_HEADER = 50


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", caseless(text)))


def column_of(heading: str) -> str | None:
    """`Amount (HP):` is `amount`."""
    return _COLUMNS.get(plain_words(re.sub(r"\([^()]*\)", "", heading[:100])))


def is_header(cells: Sequence[str]) -> bool:
    columns = set(map(column_of, cells))
    return "what" in columns and bool(columns & {"who", "when", "day", "time"})
