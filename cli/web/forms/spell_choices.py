"""What a tap on a spell slot offers: the spells that the character has cast before."""

from typing import NamedTuple

from msgspec.structs import replace

from ledger import events
from projections.engine.resource_names import PACT, SLOTS
from projections.queries.status import Status
from projections.reading import Reading
from projections.requests import Cast
from projections.requests.from_event import request_of


class SpellChoice(NamedTuple):
    """A spell as it was last cast, now with the tapped slot. One that `asks` needs an amount or its targets first."""

    request: Cast
    asks: bool


def slots_with_spells(today: Reading, status: Status) -> set[tuple[str, str]]:
    """The (character's name, slot) of each slot for which there is a spell to offer."""
    if not any(name in each.abilities for each in status.characters.values() for name in (SLOTS[0], PACT)):
        return set()
    spells = [event for _, event in today.spells_cast() if isinstance(event, events.Cast)]
    return {(status.info.name(each.actor), slot) for each in spells for slot in (*SLOTS, PACT) if _fits(each, slot)}


def spell_choices(today: Reading, who: str, slot: str) -> list[SpellChoice]:
    """The spells of the character with this name that can be cast with this slot, the latest first."""
    info, choices = today.info(), []
    for _, spell in today.spells_cast():
        if isinstance(spell, events.Cast) and info.name(spell.actor) == who and _fits(spell, slot):
            request = request_of(spell, info)
            assert isinstance(request, Cast)
            request = replace(request, slot=slot.removeprefix("slot"), amount=None, lifts="")
            choices.append(SpellChoice(request, bool(request.on or request.resist or spell.amount)))
    return choices


def _fits(spell: events.Cast, slot: str) -> bool:
    """A spell that the ledger does not know is taken to need a slot as high as its last."""
    level = SLOTS.index(spell.slot) + 1 if spell.spell_level is None and spell.slot in SLOTS else spell.spell_level
    is_for_slots = spell.slot == PACT or bool(level)
    return is_for_slots and (slot == PACT or slot in SLOTS[(level or 1) - 1 :])
