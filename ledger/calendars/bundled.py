"""The calendars that need no file."""

import datetime

from ledger.calendars.calendar import Calendar, Date
from ledger.calendars.months import Month


def _month(name: str, days: int, russian: str, genitive: str, *aliases: str, leap_day: int = 0) -> Month:
    return Month(name, days, days + leap_day, russian=russian, russian_genitive=genitive, aliases=aliases)


def _festival(name: str, russian: str, genitive: str, *aliases: str, days: int = 1) -> Month:
    return Month(name, days, 1, festival=True, russian=russian, russian_genitive=genitive, aliases=aliases)


# An alias in the genitive also serves for a nominative that is its prefix.
HARPTOS_MONTHS = (
    _month("Hammer", 30, "Хаммер", "Хаммера"),
    _festival("Midwinter", "Середина зимы", "Середины зимы", "Венец зимы", "Венца зимы"),
    _month("Alturiak", 30, "Алтуриак", "Алтуриака", "Альтуриака"),
    _month("Ches", 30, "Чес", "Чеса"),
    _month("Tarsakh", 30, "Тарсак", "Тарсака", "Тарсаха"),
    _festival("Greengrass", "Зеленотравье", "Зеленотравья"),
    _month("Mirtul", 30, "Миртул", "Миртула"),
    _month("Kythorn", 30, "Киторн", "Киторна", "Кайторна"),
    _month("Flamerule", 30, "Флеймрул", "Флеймрула", "Фламэруле", "Фламэрула"),
    _festival("Midsummer", "Середина лета", "Середины лета", "Венец лета", "Венца лета", "Солнцеворота"),
    _festival("Shieldmeet", "Щитовой сход", "Щитового схода", days=0),
    _month("Eleasis", 30, "Элесиас", "Элесиаса", "Элеасиса", "Элизиса", "Eleasias"),
    _month("Eleint", 30, "Элейнт", "Элейнта"),
    _festival(
        "Highharvestide",
        "Высокая жатва",
        "Высокой жатвы",
        "Праздника урожая",
        "Праздника жатвы",
        "Higharvestide",
    ),
    _month("Marpenoth", 30, "Марпенот", "Марпенота"),
    _month("Uktar", 30, "Уктар", "Уктара", "Укты"),
    _festival("Feast of the Moon", "Праздник луны", "Праздника луны"),
    _month("Nightal", 30, "Найтол", "Найтола", "Найтала"),
)

GREGORIAN_MONTHS = (
    _month("January", 31, "январь", "января"),
    _month("February", 28, "февраль", "февраля", leap_day=1),
    _month("March", 31, "март", "марта"),
    _month("April", 30, "апрель", "апреля"),
    _month("May", 31, "май", "мая"),
    _month("June", 30, "июнь", "июня"),
    _month("July", 31, "июль", "июля"),
    _month("August", 31, "август", "августа"),
    _month("September", 30, "сентябрь", "сентября"),
    _month("October", 31, "октябрь", "октября"),
    _month("November", 30, "ноябрь", "ноября"),
    _month("December", 31, "декабрь", "декабря"),
)


def harptos() -> Calendar:
    return Calendar("Harptos", HARPTOS_MONTHS, Date(1492, 0, 0), leap_years=4, eras=("DR", "ЛД", "ДР"))


def gregorian() -> Calendar:
    today = datetime.date.today()
    start = Date(today.year, today.month - 1, today.day - 1)
    return Calendar("Gregorian", GREGORIAN_MONTHS, start, leap_years="gregorian", eras=("AD", "CE", "н.э."))
