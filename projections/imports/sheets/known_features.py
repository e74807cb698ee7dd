"""The catalogue's entries as sheets name them. A sheet does not say its edition, so both are looked in."""

import re
from collections.abc import Callable, Iterable, Iterator

from projections.engine.effect_catalogue import EDITIONS, of_edition
from projections.engine.rules.model import KnownEffect

# A translated name often keeps the original beside it. "Trance of Order" is a different feature.
WHOLE_NAME = r"(?:^|[/\[]\s*)({})\s*(?:$|[(\[\]/.:–—]|- )"


def known_where(suits: Callable[[KnownEffect], object]) -> dict[str, KnownEffect]:
    return {name: each for edition in EDITIONS for name, each in of_edition(edition).items() if suits(each)}


def is_standing(known: KnownEffect) -> bool:
    """Whether it is a feature, a feat or an item, which is simply had."""
    return known.minutes is None and not (known.hours or known.until or known.condition)


def names_on_sheets(name: str, known: KnownEffect) -> list[str]:
    return [name, known.russian, *known.on_sheets]


def features_among(names: Iterable[str], features: dict[str, KnownEffect]) -> Iterator[tuple[str, KnownEffect]]:
    """Those of the features that are among a sheet's names, each with the name that the sheet gives it."""
    names = list(names)
    for key, known in features.items():
        if name := first_named("|".join(map(_pattern, names_on_sheets(key, known))), names):
            yield name, known


def first_named(pattern: str, names: Iterable[str]) -> str:
    wanted = re.compile(WHOLE_NAME.format(pattern), re.IGNORECASE)
    return next((found[1] for name in names if (found := wanted.search(" ".join(name.split())))), "")


def _pattern(name: str) -> str:
    """Matches a name whatever its hyphens, commas and apostrophes."""
    words = (re.escape(word).replace("ё", "[её]") for word in re.split(r"[-, ]+", name))
    return ",?[ -]".join(re.sub("s$", "['’]?s", word) for word in words)
