"""Days in the real world, as this computer's clock has them."""

from datetime import UTC, date, datetime, timedelta

from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.word_forms import LAST, is_among, significant_words

WEEKDAYS = (
    ("monday", "понедельник", "mon", "пн"),
    ("tuesday", "вторник", "tue", "вт"),
    ("wednesday", "среда", "wed", "ср"),
    ("thursday", "четверг", "thu", "чт"),
    ("friday", "пятница", "fri", "пт"),
    ("saturday", "суббота", "sat", "сб"),
    ("sunday", "воскресенье", "sun", "вс"),
)
# Each is as many days ago as its place in the list.
RECENT_DAYS = (("today", "сегодня"), ("yesterday", "вчера"))


def today() -> date:
    return datetime.now(UTC).astimezone().date()


def local_time(recorded: str) -> str:
    """The date and time of an entry's `recorded`. An entry from elsewhere may hold anything there, and has none."""
    try:
        return datetime.fromisoformat(recorded).astimezone().replace(tzinfo=None).isoformat(" ", "seconds")
    except (ValueError, OverflowError, OSError):
        return ""


def local_date(recorded: str) -> str:
    return local_time(recorded).partition(" ")[0]


def date_typed(typed: str | date) -> str:
    """A weekday is the latest such day. That may be today, unless it is called the last."""
    if isinstance(typed, date):
        return typed.isoformat()[:10]
    now, words = today(), significant_words(typed)
    if len(words) == 3 and all(word.isdecimal() and len(word) <= 4 for word in words) and "/" not in typed:
        year, month, day = words[::-1] if "." in typed and len(words[2]) == 4 else words
        try:
            return date.fromisoformat(f"{year}-{month:0>2}-{day:0>2}").isoformat()
        except ValueError:
            words = []
    is_last = len(words) == 2 and is_among(words[0], LAST)
    for word in words[-1:] if is_last or len(words) == 1 else ():
        for days_ago, names in enumerate(RECENT_DAYS):
            if word in names:
                return (now - timedelta(days_ago)).isoformat()
        for weekday, spellings in enumerate(WEEKDAYS):
            if is_among(word, spellings):
                return (now - timedelta((now.weekday() - weekday) % 7 or 7 * is_last)).isoformat()
    raise BadInput(
        "bad_date",
        '"{typed}" is not a real day. Write it like 2026-03-14, 14.03.2026, tuesday or yesterday.',
        typed=shortened(typed),
    )
