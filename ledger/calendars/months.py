"""A month or festival, and the form in which names are compared."""

import re
import unicodedata

import msgspec

MAX_MONTH_DAYS = 10_000
MAX_NAME_LENGTH = 80

Words = tuple[str, ...]


class Month(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    days: int
    leap_year_days: int
    festival: bool = False
    first_day_number: int = 1
    russian: str = ""
    russian_genitive: str = ""
    aliases: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not all(0 <= n <= MAX_MONTH_DAYS for n in (self.days, self.leap_year_days, self.first_day_number)):
            raise ValueError(f"a month's days must be from 0 to {MAX_MONTH_DAYS}")
        if not self.name or not all(len(n) <= MAX_NAME_LENGTH and n.isprintable() for n in self.names):
            raise ValueError(f"a month's name must be 1 to {MAX_NAME_LENGTH} printable characters")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.name, self.russian, self.russian_genitive, *self.aliases)))

    @property
    def most_days(self) -> int:
        return max(self.days, self.leap_year_days)

    @property
    def is_one_day_festival(self) -> bool:
        return self.festival and self.most_days == 1


def words_of(text: str) -> Words:
    """Words and numbers, without what people leave out or vary: case, accents, ё, `30th of the`."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = re.sub(r"(?<=[0-9])-?(?:st|nd|rd|th|о?го|о?е)\b", "", plain)
    plain = re.sub(r"['’`]|(?<=\b[^\W\d])\.(?=[^\W\d]\b)", "", plain)
    # A hyphen is a minus sign only at the start of a word: `30-Ches-1492` has none.
    words = re.findall(r"(?<!\S)-[0-9]+|[0-9]+|[^\W\d_]+", plain.replace("−", "-"))
    return tuple(word for word in words if word not in ("of", "the"))
