"""What stands between a character and being fit."""

from typing import NamedTuple

from projections.engine.state import Character


class Needs(NamedTuple):
    """All zero for someone who is fit. The gravest come first, so tuples compare as a GM would rank them."""

    exhaustion: int
    drain: int
    hp: int
    wounds: int
    injury_days: int
    hd: int


def needs_of(character: Character) -> Needs:
    drain = character.drain + character.lasting_drain
    return Needs(
        exhaustion=character.exhaustion,
        drain=drain,
        # Up to the sheet's maximum, or a maximum that comes back would look like a loss.
        hp=character.sheet_max_hp - character.hp,
        wounds=character.wounds,
        injury_days=max((affliction.days for affliction in character.afflictions), default=0),
        hd=character.level - character.hd,
    )
