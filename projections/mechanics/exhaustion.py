"""Levels of exhaustion."""

from typing import Any

from projections.mechanics.hit_points import die, refresh_maximum
from projections.rules.model import DEADLY_EXHAUSTION
from projections.scene import Scene
from projections.state import Character


def shift_exhaustion(
    scene: Scene, character: Character, levels: int, rule: str, ruling: str = "", /, **data: Any
) -> None:
    before = character.exhaustion
    after = max(0, min(before + levels, DEADLY_EXHAUSTION))
    if after == before:
        return
    character.exhaustion = after
    scene.changed(character, "exhaustion", before, after, rule, ruling, **data)
    refresh_maximum(scene, character, "exhaustion")
    if after == DEADLY_EXHAUSTION:
        die(scene, character, "exhausted_to_death")
