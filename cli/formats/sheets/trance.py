"""Whether a character trances. No tool has a field for it, so it goes by names."""

import re
from collections.abc import Iterable

from cli.language import _

# A translated name often keeps the original beside it. "Trance of Order" is a different feature.
TRANCE = re.compile(r"(astral |астральный )?(trance|транс)\s*($|[(\[/.:])", re.IGNORECASE)
ELF = re.compile(r"\b(elf|drow|eladrin|shadar-kai|эльф|дроу\b|эладрин|шадар-кай)", re.IGNORECASE)
HALF_ELF = re.compile(r"half|полу", re.IGNORECASE)


def has_trance(trait_names: Iterable[str], race: str, remarks: list[str]) -> bool:
    if any(TRANCE.match(name.strip()) for name in trait_names):
        return True
    if ELF.search(race) and not HALF_ELF.search(race):
        remarks.append(_("Trance is assumed from the race, {race}.").format(race=race))
        return True
    return False
