"""The effects that are running on a sheet's character, and the standing features that the ledger applies."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from ledger import limits
from ledger.name_matching import caseless
from projections.engine.effect_catalogue import changes_no_number, takes_amount
from projections.engine.rules.model import KnownEffect
from projections.imports.messages import translated
from projections.imports.sheets.abilities import known_name
from projections.imports.sheets.known_features import is_standing, known_where, names_on_sheets

_NO_APOSTROPHES = str.maketrans("", "", "'’")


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
    return known_name(title.partition(":")[0].partition("(")[0].translate(_NO_APOSTROPHES), _spellings(_may_be_running))


def standing_key(name: str) -> str | None:
    return known_name(name.partition(":")[0].partition(".")[0].translate(_NO_APOSTROPHES), _spellings(needs_own_effect))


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
        bare = (each for each in found.values() if raises_the_maximum(each.name) and not each.amount)
        owner = (
            next(bare, None) or found.get(translated("Bonus HP")) or SheetEffect(translated("Bonus HP"), known=False)
        )
        found[owner.name] = owner._replace(amount=(owner.amount or 0) + bonus)
    # An Aid that the sheet's maximum does not show would part the ledger from the sheet.
    return [each for each in found.values() if each.amount or not raises_the_maximum(each.name)]


def raises_the_maximum(name: str | None) -> bool:
    return name in _spellings(_has_amount_for_maximum).values()


def is_spent_by_itself(name: str) -> bool:
    """Whether a standing feature keeps its own count of uses."""
    return name in known_where(lambda each: each.renewed_by)


def needs_own_effect(known: KnownEffect) -> bool:
    """Whether it is a standing feature that does something which a sheet's own numbers do not hold."""
    if not is_standing(known) or known.max_bonus or known.constitution or known.asks_type or known.restores_up_to:
        return False
    return not changes_no_number(replace(known, resist=(), immune=(), vulnerable=(), needs_no=()))


def _has_amount_for_maximum(known: KnownEffect) -> bool:
    return bool(known.max_bonus) and takes_amount(known)


def _may_be_running(known: KnownEffect) -> bool:
    """Whether it is a spell or a rage that can be begun from its name alone, with no gain that the sheet has had."""
    is_switched_on = known.minutes and (known.spell_level is not None or known.on_sheets)
    is_whole = _has_amount_for_maximum(known) or not (takes_amount(known) or known.asks_type or known.once_until)
    return bool(is_switched_on and is_whole) and not changes_no_number(known)


@cache
def _spellings(suits: Callable[[KnownEffect], bool]) -> dict[str, str]:
    return {
        caseless(spelling): key
        for key, known in known_where(suits).items()
        for name in names_on_sheets(key, known)
        for spelling in (name, name.replace("-", " "))
    }
