"""Levels of exhaustion."""

from typing import Any

from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.hit_points import die, refresh_maximum
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.engine.state import Character


def shift_exhaustion(
    game: MechanicContext, character: Character, levels: int, rule: str, ruling: str = "", /, **data: Any
) -> None:
    before = character.exhaustion
    after = max(0, min(before + levels, DEADLY_EXHAUSTION))
    if after == before:
        return
    character.exhaustion = after
    game.changed(character, "exhaustion", before, after, rule, ruling, **data)
    refresh_maximum(game, character, "exhaustion")
    if after == DEADLY_EXHAUSTION:
        die(game, character, "exhausted_to_death")
