"""The names of spell slots, and the ways to type the name of an ability."""

from collections.abc import Collection, Mapping

from ledger import limits
from ledger.name_matching import caseless, matches, plain_name

SLOTS = tuple(f"slot{level}" for level in range(1, limits.SLOT_LEVELS + 1))
PACT = "pact"
# Stands for the slot of a spell that spends none, such as a ritual.
NO_SLOT = "none"

_SHORT_NAMES = {
    **{name: (f"s{level}", f"ячейка{level}", f"я{level}") for level, name in enumerate(SLOTS, 1)},
    PACT: ("договор",),
}


def named_by(typed: str, spellings: Mapping[str, str]) -> list[str]:
    """What this spells, or else all that it starts, whatever its hyphens and spaces."""
    if typed in spellings:
        return [spellings[typed]]
    return matches(plain_name(typed), {plain_name(spelling): name for spelling, name in spellings.items()})


def ability_spellings(names: Collection[str], *, russian: bool) -> dict[str, str]:
    """Each way to type one of these abilities. The Russian names of the classes' own take a file to be read."""
    spellings = {word: name for name in names for word in _SHORT_NAMES.get(name, ())}
    if russian:
        from projections.engine.classes import resource_names

        spellings |= {word: name for name, word in resource_names().items() if name in names}
    return spellings | {name: name for name in names}


def abilities_named(typed: str, names: Collection[str]) -> list[str]:
    return named_by(typed, ability_spellings(names, russian=not typed.isascii()))


def slot_named(typed: str) -> str | None:
    """The name of the spell slot that was typed, such as `slot3` for `s3`, whether or not anyone has it."""
    return next((name for name, words in _SHORT_NAMES.items() if caseless(typed) in (name, *words)), None)
