"""Splits a date, as somebody typed it, into month, day and year. Knows nothing of leap years."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.calendars.months import Month, Words, words_of
from ledger.errors import BadInput

MAX_TEXT_LENGTH = 200
MIN_PREFIX_LENGTH = 2
YEAR_WORDS = ("year", "г", "год", "года")

# How many numbers stand before and after the name. A name may hold digits itself, so order matters.
NUMBERS_AROUND_NAME = ((1, 1), (0, 1), (1, 0), (0, 0), (0, 2))


class TypedDate(NamedTuple):
    """The parts of a typed date. Day and year stay as typed, since `0026` is surely a year and `26` may not be."""

    month_index: int
    day: str | None
    year: str | None


class DateReader:
    def __init__(self, months: Sequence[Month], eras: Sequence[str]) -> None:
        self.months = months
        self.year_words = {word for era in (*YEAR_WORDS, *eras) for word in words_of(era)}
        self.spellings = [(words_of(name), i) for i, month in enumerate(months) for name in month.names]
        # A month's own name beats another month's alias, so that every printed date reads back.
        self.index_by_name = dict(self.spellings) | {words_of(m.name): i for i, m in enumerate(months)}

    def read(self, text: str, example: str) -> TypedDate:
        if len(text) <= MAX_TEXT_LENGTH and (date := self._in_figures(text) or self._in_words(text)):
            return date
        raise BadInput(
            "date_unreadable",
            'Cannot read "{text}" as a date. Write it like this: {example}',
            text=text[:MAX_TEXT_LENGTH],
            example=example,
        )

    def _in_figures(self, text: str) -> TypedDate | None:
        found = re.fullmatch(r"(-?[0-9]+)([./-])([0-9]+)(?:\2([0-9]+))?(\D*)", text.strip())
        if not found or not self.year_words.issuperset(words_of(found[5])):
            return None
        first, separator, second, third = found.group(1, 2, 3, 4)
        # Festivals stand between the months and have no number.
        numbered = [index for index, month in enumerate(self.months) if not month.festival]
        if len(first) > 2 and third:
            year, month, day = first, second, third
        elif len(first) > 2:
            return None
        elif separator == "." or int(first) > len(numbered) or int(first) == int(second):
            day, month, year = first, second, third
        elif int(second) > len(numbered):
            month, day, year = first, second, third
        else:
            raise BadInput(
                "date_ambiguous",
                '"{text}" does not show which number is the day and which the month. '
                "Name the month, or write year-month-day or day.month.year.",
                text=text,
            )
        if not 1 <= int(month) <= len(numbered):
            raise BadInput(
                "date_no_such_month",
                '"{text}" names month {month}, but the months run from 1 to {count}.',
                text=text,
                month=int(month),
                count=len(numbered),
            )
        return TypedDate(numbered[int(month) - 1], day, year)

    def _in_words(self, text: str) -> TypedDate | None:
        words = words_of(text)
        without_era = tuple(word for word in words if word not in self.year_words)
        # With the era words first, because a month can be called "Year".
        for before, name, after in (*_splits(words), *_splits(without_era)):
            if name in self.index_by_name:
                return self._arrange(self.index_by_name[name], before, after)
        for before, name, after in _splits(without_era):
            if not any(map(_is_number, name)):
                return self._arrange(self._month_starting_with(name, text), before, after)
        return None

    def _arrange(self, index: int, before: Words, after: Words) -> TypedDate:
        month = self.months[index]
        match (*before, *after):
            case (first, second) if not could_be_day(first, month) and len(first) > 3 >= len(second):
                return TypedDate(index, second, first)
            case (day, year):
                return TypedDate(index, day, year)
            case (day,) if before or could_be_day(day, month):
                return TypedDate(index, day, None)
            case (year,) if month.is_one_day_festival or len(year) > 2:
                return TypedDate(index, None, year)
            case (day,):
                return TypedDate(index, day, None)
        return TypedDate(index, None, None)

    def _month_starting_with(self, typed: Words, text: str) -> int:
        matching = {
            index for name, index in self.spellings if len(typed) <= len(name) and all(map(str.startswith, name, typed))
        }
        if len(matching) == 1 and len("".join(typed)) >= MIN_PREFIX_LENGTH:
            return matching.pop()
        if matching:
            raise BadInput(
                "date_ambiguous_month",
                'Type more of the name in "{text}". It could be: {names}.',
                text=text,
                names=self._names(sorted(matching), text),
            )
        from difflib import get_close_matches

        spelt = {" ".join(name): index for name, index in self.spellings}
        close = [spelt[name] for name in get_close_matches(" ".join(typed), spelt)]
        raise BadInput(
            "date_unknown_month",
            'This calendar has no month or festival like that in "{text}". Try: {names}.',
            text=text,
            names=self._names(close or range(len(self.months)), text),
        )

    def _names(self, indexes: Sequence[int], text: str) -> str:
        in_russian = language_of(text) == "ru"
        months = (self.months[index] for index in dict.fromkeys(indexes))
        return ", ".join((in_russian and month.russian) or month.name for month in months)


def language_of(text: str) -> str:
    """The language in which to suggest names: that of the alphabet being typed."""
    return "ru" if re.search("[а-яА-Я]", text) else "en"


def could_be_day(number: str, month: Month) -> bool:
    return not number.startswith("00") and 0 <= int(number) - month.first_day_number < month.most_days


def _is_number(word: str) -> bool:
    return word[-1] in "0123456789"


def _splits(words: Words) -> Iterator[tuple[Words, Words, Words]]:
    for leading, trailing in NUMBERS_AROUND_NAME:
        end = len(words) - trailing
        if leading < end and all(map(_is_number, words[:leading] + words[end:])):
            yield words[:leading], words[leading:end], words[end:]
