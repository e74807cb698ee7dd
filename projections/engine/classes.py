"""What class levels give a character. The figures are in classes.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct, convert, field
from msgspec.structs import replace

from ledger.errors import BadInput
from ledger.name_matching import bounded, matches, nearest, shortened

HIGHEST_LEVEL = 20

Classes = str | Mapping[str, int]
"""As typed, such as "cleric 5, fighter 1", or the level in each class. The first is the one taken at level 1."""

Per = Literal["short", "long", "dawn", "never"]
Casting = Literal["full", "half", "artificer", "third", "pact"]

SHARE_BY_CASTING = {"full": 1, "half": 2, "artificer": 2, "third": 3}


class Resource(Struct, frozen=True):
    name: str
    russian: str
    uses: int
    per: Per
    short_gives: int = 0
    spell: bool = False


class Build(Struct, frozen=True):
    """A character as their classes make them. A resource with no limit, such as Rage at 20 in 2014, is not listed."""

    classes: dict[str, int]
    hit_dice: dict[int, int]  # By faces.
    max_hp: int
    slots: tuple[int, ...]  # Of level 1, 2, 3...
    pact_slots: int
    pact_level: int
    resources: tuple[Resource, ...]


class Caster(NamedTuple):
    """Levels in a class with spell slots. One level in `share` counts. Some classes round that up."""

    level: int
    share: int = 1
    rounds_up: bool = False


class _Progression(Struct, forbid_unknown_fields=True):
    name: str
    russian: str
    per: Per
    edition: str | None = None
    short_gives: int = 0
    spell: bool = False
    uses: dict[int, int] = {}
    per_level: int = 0
    heals: bool = False
    from_level: int = field(name="from", default=1)

    def at(self, level: int) -> Resource | None:
        if level < min(self.uses, default=self.from_level):
            return None
        uses = self.per_level * level or _reached(self.uses, level)
        return Resource(self.name, self.russian, uses, self.per, self.short_gives, self.spell)


class _Class(Struct, forbid_unknown_fields=True):
    russian: list[str]
    die: int
    casting: Casting | None = None
    resources: list[_Progression] = []


class _Subclass(Struct, forbid_unknown_fields=True):
    russian: list[str]
    of: str
    casting: Casting


class _Tables(Struct, forbid_unknown_fields=True):
    slots: list[tuple[int, ...]]
    pact_slots: dict[int, int]
    pact_level: dict[int, int]
    classes: dict[str, _Class]
    subclasses: dict[str, _Subclass]


def build_of(classes: Classes, con: int, edition: str) -> Build:
    """Works out what these class levels give. `con` is the Constitution score, and `edition` is "2014" or "2024"."""
    tables = _tables()
    levels = levels_of(classes)
    dice: Counter[int] = Counter()
    for name, level in levels.items():
        dice[tables.classes[name].die] += level
    pact_slots, pact_level = pact_magic(sum(_casting(levels, "pact")))
    casters = [caster(kind, level, edition) for kind in SHARE_BY_CASTING for level in _casting(levels, kind)]
    return Build(
        classes=levels,
        hit_dice=dict(dice),
        max_hp=_fixed_hp(levels, con),
        slots=slots_of(casters),
        pact_slots=pact_slots,
        pact_level=pact_level,
        resources=_resources(levels, edition),
    )


def hp_gained(before: Classes, after: Classes, con: int) -> int:
    """The fixed HP of the levels gained, less those of the levels lost. Naming another class first changes nothing."""
    old, new = base_levels(levels_of(before)), base_levels(levels_of(after))
    first = next(iter(old))
    if first in new:
        new = {first: new[first]} | new
    return _fixed_hp(new, con) - _fixed_hp(old, con)


def levels_of(classes: Classes) -> dict[str, int]:
    """The level in each class, by its English name, in the order given."""
    levels: dict[str, int] = {}
    for typed, level in _pairs(classes):
        name = _class_named(typed)
        if base_class(name) in base_levels(levels):
            raise BadInput(
                "class_twice", '"{typed}" names a class a second time. Give each class once.', typed=shortened(typed)
            )
        levels[name] = level
    if min(levels.values()) < 1 or sum(levels.values()) > HIGHEST_LEVEL:
        raise BadInput(
            "class_level",
            "Each class needs a level of at least 1, and together they may reach {most}. Correct the levels.",
            most=HIGHEST_LEVEL,
        )
    return levels


def base_class(name: str) -> str:
    """The class that a subclass belongs to: fighter for an eldritch knight. Any other name is its own."""
    subclass = _tables().subclasses.get(name)
    return subclass.of if subclass else name


def base_levels(levels: Mapping[str, int]) -> dict[str, int]:
    """The same levels, with each subclass under the name of its class."""
    return {base_class(name): level for name, level in levels.items()}


def with_subclasses(levels: Mapping[str, int], names: Iterable[str]) -> dict[str, int]:
    """The same levels, with each class under the name of its subclass, if that is among `names`."""
    chosen = {base_class(name): name for name in names if name in _tables().subclasses}
    return {chosen.get(name, name): level for name, level in levels.items()}


def caster(casting: str, level: int, edition: str) -> Caster:
    """Levels in a class that casts in one of the ways of `SHARE_BY_CASTING`."""
    rounds_up = casting == "artificer" or (casting == "half" and edition == "2024")
    return Caster(level, SHARE_BY_CASTING[casting], rounds_up)


def slots_of(casters: Iterable[Caster]) -> tuple[int, ...]:
    # One who rounds down has no Spellcasting until a whole share, and follows the class's own table while it is alone.
    casting = [each for each in casters if each.rounds_up or each.level >= each.share]
    level = sum(
        -(-each.level // each.share) if each.rounds_up or len(casting) == 1 else each.level // each.share
        for each in casting
    )
    return _tables().slots[min(level, HIGHEST_LEVEL) - 1] if level else ()


def pact_magic(warlock_level: int) -> tuple[int, int]:
    """How many pact slots, and their level."""
    return _reached(_tables().pact_slots, warlock_level), _reached(_tables().pact_level, warlock_level)


def pact_slot_level(levels: Mapping[str, int]) -> int:
    """The level of the pact slots that these class levels give; 0 if they give none."""
    known = {name: level for name, level in levels.items() if name in _tables().classes}
    return pact_magic(sum(_casting(known, "pact")))[1]


def class_names() -> dict[str, str]:
    """Each English and Russian name of a class, with the English one."""
    return {spelling: name for name, known in _tables().classes.items() for spelling in [name, *known.russian]}


def russian_name(name: str) -> str:
    return _tables().classes[name].russian[0]


def resource_names() -> dict[str, str]:
    """The Russian name of each resource, by its English one."""
    return {row.name: row.russian for known in _tables().classes.values() for row in known.resources}


def pool_names() -> set[str]:
    """The English and Russian names of the resources that are points, of which several are spent at once."""
    rows = (row for known in _tables().classes.values() for row in known.resources if row.per_level)
    return {name for row in rows for name in (row.name, row.russian)}


def healing_names() -> set[str]:
    """The names of the resources that heal."""
    return {row.name for known in _tables().classes.values() for row in known.resources if row.heals}


def is_pool_of_healing(name: str) -> bool:
    """Whether this is a resource of which each point heals 1 HP."""
    return name in healing_names() & pool_names()


@cache
def _tables() -> _Tables:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    tables = convert(tomllib.loads(text), _Tables, str_keys=True)
    for name, subclass in tables.subclasses.items():
        tables.classes[name] = replace(tables.classes[subclass.of], russian=subclass.russian, casting=subclass.casting)
    return tables


def _pairs(classes: Classes) -> list[tuple[str, int]]:
    if isinstance(classes, str):
        # A name may have several words, with spaces or hyphens between them.
        words = re.findall(r"[^\W\d_]+(?:[ -][^\W\d_]+)*|\d+|[^\s,;/+:=]", " ".join(bounded(classes).split()))
        names, levels = [name.replace("-", " ") for name in words[::2]], words[1::2]
        are_levels = all(level.isdecimal() and len(level) < 10 for level in levels)
        if names and len(names) == len(levels) and are_levels and all(name[0].isalpha() for name in names):
            return list(zip(names, map(int, levels), strict=True))
    elif classes:
        return list(classes.items())
    raise BadInput(
        "not_classes",
        '"{typed}" is not a list of classes. Give each with its level, such as "cleric 5, fighter 1".',
        typed=shortened(classes),
    )


def _class_named(typed: str) -> str:
    names = class_names()
    found = matches(typed, names)
    if len(found) == 1:
        return found[0]
    shown = {name: name if typed.isascii() else russian_name(name) for name in _tables().classes}
    close = found or dict.fromkeys(names[spelling] for spelling in nearest(typed, names))
    raise BadInput(
        "unknown_class",
        '"{typed}" does not name one class. Did you mean {choices}?',
        typed=shortened(typed),
        choices=", ".join(shown[name] for name in close or shown),
    )


def _reached(steps: Mapping[int, int], level: int) -> int:
    return steps.get(max((first for first in steps if first <= level), default=0), 0)


def _fixed_hp(levels: Mapping[str, int], con: int) -> int:
    first, *later = [_tables().classes[name].die for name, level in levels.items() for _ in range(level)]
    return sum(max(gain + con // 2 - 5, 1) for gain in [first, *(die // 2 + 1 for die in later)])


def _casting(levels: Mapping[str, int], kind: str) -> list[int]:
    return [level for name, level in levels.items() if _tables().classes[name].casting == kind]


def _resources(levels: Mapping[str, int], edition: str) -> tuple[Resource, ...]:
    found: dict[str, Resource] = {}
    for name, level in levels.items():
        rows = [row.at(level) for row in _tables().classes[name].resources if row.edition in (None, edition)]
        for resource in {row.name: row for row in rows if row}.values():
            same = found.get(resource.name)
            # Channel Divinity from two classes is one pool in 2014, and two in 2024.
            if same and edition == "2014":
                resource = replace(resource, uses=max(resource.uses, same.uses))
            elif same:
                russian = f"{resource.russian} ({russian_name(name)})"
                resource = replace(resource, name=f"{resource.name} ({name})", russian=russian)
            found[resource.name] = resource
    return tuple(resource for resource in found.values() if resource.uses)
