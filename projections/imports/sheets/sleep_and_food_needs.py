"""Who trances, or does without food, water or sleep. No tool has a field for it, so it goes by names."""

import re
from collections.abc import Iterable, Sequence

from projections.imports.messages import Message

# A translated name often keeps the original beside it. "Trance of Order" is a different feature.
WHOLE_NAME = r"(?:^|[/\[]\s*)({})\s*(?:$|[(\[\]/.:–—]|- )"
TRANCE = "(?:astral |астральный )?(?:trance|транс)"
ELF = re.compile(r"\b(elf|drow|eladrin|shadar-kai|эльф|дроу\b|эладрин|шадар-кай)", re.IGNORECASE)
HALF_ELF = re.compile(r"half|полу", re.IGNORECASE)

NEEDS = ("food", "water", "sleep")
SPARED_BY_TRAIT = {
    "(?:constructed|warforged) resilience|deathless nature|undying nature": NEEDS,
    "mechanical nature|ioun stone(?: of|,) sustenance|камень йоун,? питани[ея]": ("food", "water"),
    "sentry['’]s rest|aspect of the moon|sleepless|аспект луны": ("sleep",),
}
# A druid's feature of the same name only slows ageing.
SPARED_IF_MONK = {"timeless body|безвременное тело": ("food", "water")}
RACE_WITHOUT_NEEDS = re.compile(r"\b(warforged|autognome|reborn|кован+[ыа]|автогном|возрожд[её]нн)", re.IGNORECASE)


def has_trance(trait_names: Iterable[str], race: str, remarks: list[Message]) -> bool:
    if first_named(TRANCE, trait_names):
        return True
    if ELF.search(race) and not HALF_ELF.search(race):
        remarks.append(Message("Trance is assumed from the race, {race}.", race=race))
        return True
    return False


def needs_spared(trait_names: Sequence[str], race: str, classes: str, remarks: list[Message]) -> tuple[str, ...]:
    is_monk = re.search("monk|монах", classes.lower()) and not re.search("druid|друид", classes.lower())
    known = SPARED_BY_TRAIT | (SPARED_IF_MONK if is_monk else {})
    spared = {name: needs for pattern, needs in known.items() if (name := first_named(pattern, trait_names))}
    if RACE_WITHOUT_NEEDS.search(race):
        spared = {race: NEEDS}
    if spared:
        remarks.append(Message("What the character can do without is assumed from: {names}.", names=", ".join(spared)))
    return tuple(need for need in NEEDS if any(need in needs for needs in spared.values()))


def first_named(pattern: str, names: Iterable[str]) -> str:
    wanted = re.compile(WHOLE_NAME.format(pattern), re.IGNORECASE)
    return next((found[1] for name in names if (found := wanted.search(" ".join(name.split())))), "")
