"""A sheet's classes, spell slots and limited uses, under the names that the ledger gives them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ledger import limits
from ledger.name_matching import caseless
from projections.engine.classes import Per, class_names, resource_names, with_subclasses

MAX_ABILITIES = 50
# As in `Fighter 2024`, for a world that has the classes of both editions.
EDITION = re.compile(r"[ (]+(?:20[12]4|5\.5e?|5e|one ?d[n&]d|legacy)\)?$", re.IGNORECASE)
OTHER_SPELLINGS = {
    "font of magic": "Sorcery Points",
    "focus points": "Focus",
    "ki points": "Ki",
    "lay on hands pool": "Lay on Hands",
    "monk's focus": "Focus",
    "rage (enter)": "Rage",
    "очки ци": "Ki",
    "очки чар": "Sorcery Points",
}


class LimitedUse(NamedTuple):
    """An ability with a limited number of uses.

    `spell_level` is known only where the uses are those of a spell itself. `gives` is what dawn returns, if not
    everything.
    """

    name: str
    uses: int
    left: int
    per: Per
    short_gives: int = 0
    spell: bool = False
    spell_level: int = 0
    gives: str = ""


class Slots(NamedTuple):
    """A character's spell slots. `total` and `left` are for level 1, 2, 3..."""

    total: tuple[int, ...] = ()
    left: tuple[int, ...] = ()
    pact: int = 0
    pact_left: int = 0


def slots_within_range(total: Sequence[int], left: Sequence[int], pact: int, pact_left: int) -> Slots:
    levels = max((level for level, count in enumerate(total, 1) if count > 0), default=0)
    counts, pact = [max(count, 0) for count in total[:levels]], max(pact, 0)
    return Slots(tuple(counts), tuple(map(_within, left, counts)), pact, _within(pact_left, pact))


def known_name(name: str, known: Mapping[str, str]) -> str | None:
    """The ledger's name for a name on a sheet, if it has one.

    `known` has caseless keys. A translated name often keeps the original beside it, as in `Ярость / Rage`.
    """
    parts = (caseless(part).replace("’", "'") for part in re.split(r"[/\[\]|]", name))
    return next((known[part] for part in parts if part in known), None)


def class_levels(classes: Iterable[tuple[str, int]], subclasses: Iterable[str]) -> dict[str, int]:
    """The level in each class. One whose subclass gives spell slots goes by the name of that."""
    known, levels = class_names(), dict[str, int]()
    for written, level in classes:
        if written and level:
            name = known_name(EDITION.sub("", written), known) or written[: limits.NAME_CHARACTERS]
            levels[name] = levels.get(name, 0) + level
    chosen = (known_name(EDITION.sub("", written).replace("-", " "), known) for written in subclasses)
    return with_subclasses(levels, filter(None, chosen))


def named_uses(listed: Iterable[LimitedUse]) -> list[LimitedUse]:
    """The limited uses, one to a name. Of two with one name, the later counts."""
    known = OTHER_SPELLINGS | {caseless(each): name for name, ru in resource_names().items() for each in [name, ru]}
    found = {}
    for each in listed:
        # People put emoji before a name, and a die after it, which nobody wants to type.
        name = re.sub(r"^\W+| \([dк][0-9]+\)$", "", each.name)
        name = known_name(name, known) or name[: limits.NAME_CHARACTERS].rstrip()
        if name and each.uses > 0:
            uses = min(each.uses, limits.AMOUNT)
            found[caseless(name)] = each._replace(name=name, uses=uses, left=_within(each.left, uses))
    return list(found.values())


def _within(value: int, highest: int) -> int:
    return max(0, min(value, highest))
