"""The headings that a log may have, in English and Russian."""

import re
from collections.abc import Sequence
from functools import cache

from cli.parsing.catalogue import every_command
from ledger.text import caseless
from projections import requests
from projections.fields import Declared, fields_of
from projections.requests.correcting import Correction

# Any other column is a field of the commands that have it.
_OWN_COLUMNS = {
    "when": "when, game time, date time, date and time, datetime, timestamp, когда, дата и время, игровое время",
    "day": "day, date, день, дата",
    "time": "time, время",
    "who": "who, character, characters, name, pc, кто, кому, персонаж, персонажи, имя",
    "what": "what, event, action, command, что, событие, действие, команда",
    "amount": "amount, value, how much, сколько, количество, кол во, значение",
    "note": "note, notes, comment, comments, description, заметка, заметки, примечание, комментарий, описание",
    "options": "options, параметры, опции",
}

ROWS_ABOVE_HEADER = 50


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", caseless(text)))


def column_of(heading: str) -> str | None:
    """`Amount (HP):` is `amount`."""
    return _columns().get(plain_words(re.sub(r"\([^()]*\)", "", heading[:100])))


def is_header(cells: Sequence[str]) -> bool:
    columns = set(map(column_of, cells))
    return "what" in columns and bool(columns & {"who", "when", "day", "time"})


def may_be_a_row(kind: type[Declared]) -> bool:
    return issubclass(kind, requests.Request) and not issubclass(kind, Correction | requests.New)


@cache
def _columns() -> dict[str, str]:
    columns = {word: column for column, words in _OWN_COLUMNS.items() for word in words.split(", ")}
    for kind in filter(may_be_a_row, every_command().values()):
        for name, field in fields_of(kind).items():
            # A row's place is its time, and consent is given for the whole file.
            is_cell = field.kind not in ("time", "entry") and name not in ("meanwhile", "yes", *_OWN_COLUMNS)
            if is_cell and name not in kind.about.arguments:
                for heading in filter(None, (name, field.called, field.label, field.russian, *field.headings)):
                    columns.setdefault(plain_words(heading), name)
    return columns
