"""What a game's record says, in terms that no longer depend on the tool that kept it."""

from collections import Counter
from collections.abc import Callable, Iterable

from msgspec import Struct, field

from ledger import limits
from projections.imports.sheets import SheetReading

# Fewer rolls than this, and nothing else, are a GM trying a sheet out.
ROLLS_OF_A_PLAYER = 10
# What the tools write in place of a damage type.
_NO_TYPE = ("", "none", "midi-none", "null", "undefined", "untyped")
_MOST_TYPES = 10


class Happening(Struct, kw_only=True):
    """One thing that a message tells of one character.

    `real` is the wall clock, in seconds since 1970, and `tick` the same but never standing still for long: a log
    that only dates its sessions counts lines. `game` is the log's own clock, in minutes from any origin.
    The four values are those that the log states, and `full` says that it leaves the character unhurt.
    """

    id: str
    other_ids: tuple[str, ...] = ()
    who: str
    real: float | None
    tick: float
    game: int | None = None
    secret: bool = False
    before: int | None = None
    after: int | None = None
    temp_before: int | None = None
    temp_after: int | None = None
    full: bool = False
    full_before: bool = False
    # Whether they have been seen up and about since the last thing that happened to them.
    was_up: bool = False
    # The share of their maximum that a word such as "Heavy" suggests is left.
    share: tuple[float, float] | None = None


class Presence(Happening):
    """A sign that someone was at the table. One who is `acting` cannot be unconscious."""

    acting: bool = False


class Hit(Happening):
    """Damage that was applied.

    `amount` is final. With `past_temp` it is what got past the temporary HP, which are then gone.
    """

    amount: int
    source: str = ""
    types: tuple[str, ...] = ()
    crit: bool = False
    past_temp: bool = False
    leaves_standing: bool = False


class Healing(Happening):
    amount: int
    source: str = ""


class TempGrant(Happening):
    amount: int


class HitDie(Happening):
    faces: int
    roll: int
    modifier: int


class DeathRoll(Happening):
    roll: int
    bonus: int


class Rested(Happening):
    """A rest that was taken.

    `hp` and `dice` are what the log says it restored and, for a short rest, cost.

    No `who` means the party. The copy of that for each member is `for_all`.
    """

    long: bool
    hp: int | None = None
    dice: int | None = None
    for_all: bool = False


class UnreadRest(Happening):
    """A message that looks like a rest, of a kind or in a language that is not known. `text` is how it is headed."""

    text: str


class Levelled(Happening):
    """A rise of the maximum, by `levels` new levels (0 for a trait). The `first` level starts a character afresh."""

    hp: int
    levels: int
    first: bool = False


class Actor(Struct):
    """A character or creature of the game.

    `ids` outlive a change of name. A `form` is a shape that a character took for a while.
    """

    ids: list[str]
    is_player: bool = False
    read_sheet: Callable[[], SheetReading | None] = lambda: None
    form: bool = False


class GameRecord(Struct):
    """Everything that has been read from a game's files.

    Happenings are in the order of play, and name their actors as `actors` does.

    `sheets_lag` says that the tool saves its sheets only now and then while a game runs.
    """

    path: str
    tool: str
    title: str
    messages: int
    happenings: list[Happening]
    actors: dict[str, Actor]
    rules: str = "5e-2014"
    sheets_lag: bool = False
    # Damage that was offered and not applied, by target.
    proposals: Counter[str] = field(default_factory=Counter)
    unreadable: Counter[str] = field(default_factory=Counter)
    unread_rests: list[UnreadRest] = []
    # The file that ends in the middle of a message, as one may while it is being written.
    cut_short: str = ""


def is_rest_for_all(happening: Happening) -> bool:
    """Whether it is one member's copy of a rest of the whole party."""
    return isinstance(happening, Rested) and happening.for_all


def plain_name(text: object) -> str:
    """A stranger's text as a name that a campaign accepts; empty for anything but text."""
    if not isinstance(text, str):
        return ""
    printable = "".join(letter for letter in " ".join(text[:1000].split()) if letter.isprintable())
    return printable[: limits.NAME_CHARACTERS].strip()


def damage_types_in(names: Iterable[object]) -> tuple[str, ...]:
    """Each of a hit's types once, without the words that stand for no type."""
    types = dict.fromkeys(plain_name(name).lower() for name in names)
    return tuple(kind for kind in types if kind not in _NO_TYPE)[:_MOST_TYPES]


def figure(value: object, least: int = 0) -> int | None:
    """A whole number that a campaign accepts, from a number or its digits."""
    if isinstance(value, str) and value.isascii() and len(value) < 9 and value.removeprefix("-").isdigit():
        value = int(value)
    return max(int(value), least) if isinstance(value, int | float) and abs(value) <= limits.AMOUNT else None
