"""What the cards show of the party besides its numbers."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from cli.language import _, ngettext
from cli.presentation import status_details
from cli.presentation.words.units import ability_name, secret_mark, with_details
from projections.campaign_info import CampaignInfo
from projections.engine.resource_names import SLOTS
from projections.queries.status import CharacterStatus, PlaceStatus

# More than this cannot be counted at a glance.
_MOST_PIPS = 7


class Pips(NamedTuple):
    """The uses of one ability. `label` is short, and `title` its whole name."""

    name: str
    label: str
    title: str
    is_slot: bool
    left: int
    uses: int
    as_number: bool


def pips_of(character: CharacterStatus) -> list[Pips]:
    """A row of pips for each ability. The slots come first, by level."""
    rows = []
    for name, ability in character.abilities.items() if character.life != "dead" else ():
        title = ability_name(name)
        label = str(SLOTS.index(name) + 1) if name in SLOTS else title
        label += secret_mark(name in character.secret_names)
        rows.append(Pips(name, label, title, name in SLOTS, ability.left, ability.uses, ability.uses > _MOST_PIPS))
    return sorted(rows, key=lambda row: row.name if row.is_slot else "~")


def place_names(places: list[PlaceStatus]) -> list[str]:
    """Where the party is, in a word or two."""
    safeties = {True: _("a safe place"), False: _("the wild")}
    return [with_details(each.name, [safeties[each.safe]]) if each.name else safeties[each.safe] for each in places]


def conditions_of(character: CharacterStatus, info: CampaignInfo, dice_are_asked_for: bool) -> Iterator[str]:
    return status_details.bodily_conditions(replace(character, may_spend=0) if dice_are_asked_for else character, info)


def chips_of(character: CharacterStatus, info: CampaignInfo) -> dict[str, str]:
    """The text of each effect, and of the spell that they concentrate on, by the name by which `end` takes it."""
    chips = dict(zip(character.effects, status_details.effects_on(character, info), strict=True))
    if spell := character.concentrating:
        held = status_details.concentration_text(character, info)
        chips[spell] = with_details(chips[spell], [_("concentration")]) if spell in chips else held
    return chips


def removable(character: CharacterStatus, info: CampaignInfo) -> dict[str, str]:
    """Like `chips_of`, with their afflictions."""
    return chips_of(character, info) | dict(status_details.ailments(character, info))


def alerts_of(character: CharacterStatus, info: CampaignInfo) -> Iterator[str]:
    """A character's alerts as in the terminal, but with no command line in them."""
    yield from status_details.alerts(replace(character, days_behind=0), info, "")
    if days := character.days_behind:
        yield ngettext("{count} day behind the others", "{count} days behind the others", days).format(count=days)
