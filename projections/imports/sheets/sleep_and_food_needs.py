"""Who trances, or does without food, water or sleep. No tool has a field for it, so it goes by names."""

import re
from collections.abc import Iterable, Sequence

from projections.engine.classes import class_names
from projections.imports.messages import Message
from projections.imports.sheets.known_features import features_among, first_named, is_standing, known_where

TRANCE = "(?:astral |астральный )?(?:trance|транс)"
ELF = re.compile(r"\b(elf|drow|eladrin|shadar-kai|эльф|дроу\b|эладрин|шадар-кай)", re.IGNORECASE)
HALF_ELF = re.compile(r"half|полу", re.IGNORECASE)

NEEDS = ("food", "water", "sleep")
RACE_WITHOUT_NEEDS = re.compile(r"\b(warforged|autognome|reborn|кован+[ыа]|автогном|возрожд[её]нн)", re.IGNORECASE)


def has_trance(trait_names: Iterable[str], race: str, remarks: list[Message]) -> bool:
    if first_named(TRANCE, trait_names):
        return True
    if ELF.search(race) and not HALF_ELF.search(race):
        remarks.append(Message("Trance is assumed from the race, {race}.", race=race))
        return True
    return False


def needs_spared(trait_names: Sequence[str], race: str, classes: str, remarks: list[Message]) -> tuple[str, ...]:
    # A class's feature may share its name with another's that spares nothing, as Timeless Body does.
    own_classes = {name for word, name in class_names().items() if word in classes.lower()}
    features = known_where(lambda each: each.needs_no and is_standing(each) and each.of_class in ("", *own_classes))
    spared: dict[str, tuple[str, ...]] = {name: known.needs_no for name, known in features_among(trait_names, features)}
    if RACE_WITHOUT_NEEDS.search(race):
        spared = {race: NEEDS}
    if spared:
        remarks.append(Message("What the character can do without is assumed from: {names}.", names=", ".join(spared)))
    return tuple(need for need in NEEDS if any(need in needs for needs in spared.values()))
