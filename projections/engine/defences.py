"""Which types of damage characters have a resistance, an immunity or a vulnerability to."""

from collections.abc import Iterable, Iterator

from ledger import events
from ledger.events import EffectTerms
from ledger.name_matching import caseless
from projections.engine.damage_types import DEFENCES, EVERY_TYPE
from projections.engine.state import Character


def types_defended(characters: Iterable[Character]) -> list[str]:
    """The types of damage that their sheets or running effects have a defence for. `all` is left out."""
    lists = (types for character in characters for types in defences_of(character))
    return list(dict.fromkeys(kind for types in lists for kind in types))


def defences_of(holder: Character | EffectTerms | events.Sheet | events.Effect) -> Iterator[list[str]]:
    """The types of each defence that names some. A character has those of their running effects too."""
    for defence in DEFENCES:
        if types := [caseless(kind) for kind in getattr(holder, defence) or () if caseless(kind) != EVERY_TYPE]:
            yield types
    if reduced := getattr(holder, "reduces", ()):
        yield [caseless(kind) for kind in reduced if caseless(kind) != EVERY_TYPE]
    for effect in holder.effects if isinstance(holder, Character) else ():
        yield from defences_of(effect.terms)
