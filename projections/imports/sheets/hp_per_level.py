"""Extra HP for each level, such as Dwarven Toughness gives: from a sheet's formulas, or by its features' names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from projections.engine.rules.formulas import Values, evaluate
from projections.engine.rules.model import KnownEffect
from projections.imports.messages import Message
from projections.imports.sheets.formulas import Change, apply_changes
from projections.imports.sheets.known_features import features_among, is_standing, known_where


class LevelBonus(NamedTuple):
    """Extra HP for each level. With `of_class`, only the levels in that class count."""

    hp: int
    of_class: str = ""


HILL_DWARF = re.compile(r"(?=.*(?:dwarf|дв[ао]рф))(?=.*(?:hill|холм))", re.IGNORECASE)


def gain_per_level(changes: Iterable[Change], references: Mapping[str, int], level: str) -> int:
    """What these changes to the maximum add for each step of the reference `level`, if it is the same each time."""
    lasting = [each for each in changes if not each.is_passing and each.operation == "add"]
    now, next_level, after_next = (
        apply_changes(0, lasting, {**references, level: references[level] + gained}, []) for gained in range(3)
    )
    return next_level - now if next_level - now == after_next - next_level else 0


def bonus_of(known: KnownEffect) -> LevelBonus:
    """What a feature of the catalogue adds to the maximum for each level; 0 HP for any other entry."""
    if not (known.max_bonus and is_standing(known)):
        return LevelBonus(0)
    first, second = (evaluate(known.max_bonus, Values(n, 0, 10, 1, 0, 0, 0, 0, class_level=n)) for n in (1, 2))
    return LevelBonus(second - first, known.of_class)


def bonuses_by_name(feature_names: Sequence[str], race: str, remarks: list[Message]) -> list[LevelBonus]:
    """Infers the bonuses from features' names, for a sheet whose maximum is typed in."""
    names = [*feature_names, *(["Dwarven Toughness"] if HILL_DWARF.match(race) else [])]
    found = {
        name: bonus_of(known) for name, known in features_among(names, known_where(lambda each: bonus_of(each).hp))
    }
    if found:
        remarks.append(Message("Extra HP for each new level are assumed from: {names}.", names=", ".join(found)))
    return list(found.values())
