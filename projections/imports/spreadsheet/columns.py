"""The headings that a log or a roster may have, in English and Russian."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from ledger.name_matching import caseless
from projections import requests
from projections.command_fields import TOPICS, DeclaredCommand, fields_of
from projections.command_syntax.request_lookup import request_types
from projections.requests.undo_redo import Correction
from projections.secret_words import GM_ONLY_PHRASES, SECRET_WORDS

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
    "session": "session, session no, episode, сессия, игра, эпизод",
    "secret": ", ".join((*SECRET_WORDS, *GM_ONLY_PHRASES))
    + ", secrets, hide, private, spoiler, spoilers, for dm, for gm,"
    " скрыть, скрытое, спойлер, спойлеры, для мастера, только мастер, только дм, только гм",
}
_ROSTER_COLUMNS = {
    "name": "name, character, character name, pc, who, имя, персонаж, имя персонажа, кто",
    "class": "class, classes, class level, class and level, класс, классы, класс и уровень",
    "level": "level, lvl, lv, уровень, ур",
    "con": "con, constitution, con score, тел, телосложение",
    "con_mod": "con mod, con modifier, constitution modifier, мод тел, модификатор телосложения",
    "max_hp": "max hp, hp max, maximum hp, max, max hit points, hit point maximum, макс оз, макс хиты, макс хп,"
    " максимум хитов, максимум оз, макс",
    "hp": "hp, current hp, hp current, hit points, current hit points, оз, хп, хиты, текущие оз, текущие хиты",
    "temp_hp": "temp hp, temporary hp, temp, thp, временные оз, временные хиты",
    "dice": "hit dice, hit die, hd, кости хитов, кость хитов, кх",
    "dice_left": "hit dice left, hd left, hit dice remaining, осталось костей, осталось кх",
    "exhaustion": "exhaustion, exh, истощение",
    "race": "race, species, раса, вид",
}
_ROSTER_HEADINGS = {word: column for column, words in _ROSTER_COLUMNS.items() for word in words.split(", ")}
_BRACKETS = re.compile(r"\([^()]*\)")

ROWS_ABOVE_HEADER = 50
YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "1", "x", "+", "v", "да", "истина", "х", *"✓✔☑✅√☒×", "✔️", "☑️"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0", "нет", "ложь", "☐"), "no"),
}


def plain_words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", caseless(text)))


def column_of(heading: str) -> str | None:
    """The column of a log that a heading names, if any.

    `Amount (HP):` is `amount`. `Notes (DM only)` is none, since the players would read it.
    """
    column = _columns().get(_bare(heading))
    is_private = any(_columns().get(plain_words(each)) == "secret" for each in _BRACKETS.findall(heading[:100]))
    return None if is_private and column == "note" else column


def roster_column_of(heading: str) -> str | None:
    """The column of a roster that a heading names, if any. Brackets may tell columns apart, as in `HP (max)`."""
    return _ROSTER_HEADINGS.get(plain_words(heading[:100])) or _ROSTER_HEADINGS.get(_bare(heading))


def known_headings(cells: Sequence[str]) -> int:
    return sum(bool(column_of(cell) or roster_column_of(cell)) for cell in cells)


def is_header(cells: Sequence[str]) -> bool:
    columns = set(map(column_of, cells))
    return "what" in columns and bool(columns & {"who", "when", "day", "time", "session"})


def is_roster_header(cells: Sequence[str]) -> bool:
    columns = set(map(roster_column_of, cells))
    # Beside a time, a column of HP is a log that lacks its What.
    is_timed = not set(map(column_of, cells)).isdisjoint(["when", "day", "time", "session"])
    return "name" in columns and bool(columns & {"max_hp", "hp", "class"}) and not is_timed


def asks_for_meaning(heading: str, cells: Collection[str]) -> bool:
    """Whether a column that is not read holds only ticks. `cells` are its different values, caseless.

    A 1 in every row is a number, and a heading in brackets says that the column is to be passed over.
    """
    answers = {YES_OR_NO.get(cell) for cell in cells if cell}
    return "yes" in answers and None not in answers and set(cells) != {"1"} and not _BRACKETS.fullmatch(heading)


def may_be_a_row(kind: type[DeclaredCommand]) -> bool:
    return issubclass(kind, requests.Request) and not issubclass(kind, Correction | requests.New)


def _bare(heading: str) -> str:
    return plain_words(_BRACKETS.sub("", heading[:100]))


@cache
def _columns() -> dict[str, str]:
    columns = {word: column for column, words in _OWN_COLUMNS.items() for word in words.split(", ")}
    for kind in filter(may_be_a_row, sorted(request_types(), key=lambda kind: TOPICS.index(kind.about.topic))):
        for name, field in fields_of(kind).items():
            # A row's place is its time, and consent is given for the whole file.
            is_cell = field.kind not in ("time", "entry") and name not in ("meanwhile", "yes", *_OWN_COLUMNS)
            if is_cell and name not in kind.about.arguments:
                for heading in filter(None, (name, field.called, field.label, field.russian, *field.headings)):
                    columns.setdefault(plain_words(heading), name)
    return columns
