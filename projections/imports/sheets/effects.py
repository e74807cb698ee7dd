"""The effects that are running on a sheet's character, and the standing features that the ledger applies."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger import limits
from ledger.name_matching import caseless
from projections.imports.messages import translated
from projections.imports.sheets.abilities import known_name

RUNNING = {
    "aid": ["подмога"],
    "death-ward": ["защита от смерти"],
    "heroes-feast": ["heroes' feast", "пир героев"],
    "protection-from-poison": ["защита от яда"],
    "rage": ["raging", "ярость"],
    "stoneskin": ["каменная кожа"],
    "warding-bond": ["охраняющая связь"],
}
STANDING = {
    "periapt-of-wound-closure": ["медальон затягивающихся ран"],
    "relentless-endurance": ["непоколебимая стойкость"],
}
RAISE_THE_MAXIMUM = ("aid", "heroes-feast")


class SheetEffect(NamedTuple):
    """An effect that is running on a sheet's character.

    `name` is the catalogue's key where it is `known`; any other effect is a bonus to the maximum.

    `amount` is that bonus. `minutes` are those left, or the whole duration where the sheet does not tell the time.
    `spent` marks a standing feature that waits for its rest.
    """

    name: str
    amount: int | None = None
    minutes: int | None = None
    known: bool = True
    spent: bool = False


def running_key(title: str) -> str | None:
    # dnd5e names an effect of Aid after its bonus, as in `Aid: +5 Max HP`.
    return known_name(title.partition(":")[0].partition("(")[0], _spellings(RUNNING))


def standing_key(name: str) -> str | None:
    return known_name(name.partition(":")[0].partition(".")[0], _spellings(STANDING))


def with_bonus(running: Iterable[SheetEffect], bonus: int) -> list[SheetEffect]:
    """The running effects, with a bonus to the maximum given to one of them.

    One effect to a name. `bonus` is one that was typed by hand, which belongs to an Aid that gives none.
    """
    found: dict[str, SheetEffect] = {}
    for effect in running:
        name = effect.name[: limits.NAME_CHARACTERS].rstrip() or translated("Bonus HP")
        earlier = found.get(name, SheetEffect(name))
        found[name] = effect._replace(name=name, amount=((earlier.amount or 0) + (effect.amount or 0)) or None)
    if bonus:
        bare = (each for each in found.values() if each.name in RAISE_THE_MAXIMUM and not each.amount)
        owner = (
            next(bare, None) or found.get(translated("Bonus HP")) or SheetEffect(translated("Bonus HP"), known=False)
        )
        found[owner.name] = owner._replace(amount=(owner.amount or 0) + bonus)
    # An Aid that the sheet's maximum does not show would part the ledger from the sheet.
    return [each for each in found.values() if each.amount or each.name not in RAISE_THE_MAXIMUM]


def _spellings(effects: dict[str, list[str]]) -> dict[str, str]:
    return {caseless(each): key for key, others in effects.items() for each in [key, key.replace("-", " "), *others]}
