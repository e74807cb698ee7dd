"""One name for each standard type of damage, so that a resistance applies however the type was typed."""

from ledger.text import caseless, matches

_RUSSIAN = {
    "acid": "кислота кислотой кислотный",
    "bludgeoning": "дробящий",
    "cold": "холод холодом",
    "fire": "огонь огнём огненный",
    "force": "силовой",
    "lightning": "электричество электричеством молния молнией",
    "necrotic": "некротический",
    "piercing": "колющий",
    "poison": "яд ядом",
    "psychic": "психический",
    "radiant": "излучение излучением",
    "slashing": "рубящий",
    "thunder": "звук звуком",
}
SPELLINGS = {caseless(word): name for name, russian in _RUSSIAN.items() for word in (name, *russian.split())}
DAMAGE_TYPES = (*_RUSSIAN, *(russian.split()[0] for russian in _RUSSIAN.values()))
_SHORTEST_PREFIX = 3


def standard_type(typed: str) -> str | None:
    word = caseless(typed)
    if word in SPELLINGS or len(word) < _SHORTEST_PREFIX:
        return SPELLINGS.get(word)
    found = matches(word, SPELLINGS)
    return found[0] if len(found) == 1 else None


def damage_type(typed: str) -> str:
    """A table's own types stay as typed."""
    return standard_type(typed) or typed.strip()
