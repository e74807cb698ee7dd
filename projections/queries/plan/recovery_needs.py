"""What stands between a character and being fit."""

from typing import NamedTuple

from projections import requests
from projections.engine.effect_stacking import shifts_of_maximum
from projections.engine.state import Character


class Needs(NamedTuple):
    """What a character has yet to recover.

    All zero for someone who is fit. The gravest come first, so tuples compare as a GM would rank them.
    `uses` are the spent slots and uses of the kinds that a rest gives back.
    """

    exhaustion: int
    drain: int
    hp: int
    wounds: int
    injury_days: int
    uses: int
    hd: int


def needs_of(character: Character) -> Needs:
    effects, abilities = character.effects, character.abilities.values()
    bonus = sum(shift for _, shift in shifts_of_maximum(character) if shift > 0) if effects else 0
    return Needs(
        exhaustion=character.exhaustion + sum(effect.terms.exhaustion_after for effect in effects if effect.ends_at),
        drain=character.drain + character.lasting_drain,
        # Up to the maximum with nothing taken off it, or a maximum that comes back would look like a loss.
        hp=character.sheet_max_hp + bonus - character.hp,
        wounds=character.wounds,
        injury_days=max((affliction.days for affliction in character.afflictions), default=0),
        uses=sum(max(each.uses - each.left, 0) for each in abilities if each.per in ("short", "long"))
        + sum(effect.spent for effect in effects),
        hd=character.level - character.hd,
    )


def cures_for(character: Character, name: str) -> list[requests.Request]:
    """The requests that cure what is left when rest has done all that it can."""
    needs = needs_of(character)
    is_blocked = needs.hp and any(affliction.kind == "no-healing" for affliction in character.afflictions)
    kinds = {"no-healing": is_blocked, "drain": needs.drain, "injury": needs.injury_days}
    harmful = (
        each.name for each in character.effects if needs.hp and (each.terms.no_healing or each.terms.max_penalty)
    )
    return [
        *(requests.Cure(name, kind) for kind, needed in kinds.items() if needed),
        *(requests.End(name, effect) for effect in dict.fromkeys(harmful)),
    ]
