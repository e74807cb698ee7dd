"""Levels of exhaustion."""

from typing import Any

from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.hit_points import die, refresh_maximum
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.engine.state import Character
from projections.engine.timers import Phase, character_timer


def shift_exhaustion(
    game: MechanicContext, character: Character, levels: int, rule: str, ruling: str = "", /, **data: Any
) -> None:
    before = character.exhaustion
    after = max(0, min(before + levels, DEADLY_EXHAUSTION))
    if after == before:
        return
    character.exhaustion = after
    # The levels that would end by themselves are the last to be lifted.
    del character.timed_exhaustion[after:]
    game.changed(character, "exhaustion", before, after, rule, ruling, **data)
    refresh_maximum(game, character, "exhaustion")
    if after == DEADLY_EXHAUSTION:
        die(game, character, "exhausted_to_death")


def exhaust_until(game: MechanicContext, character: Character, levels: int, end: int) -> None:
    """Adds levels that end by themselves."""
    levels = min(levels, DEADLY_EXHAUSTION - character.exhaustion)
    character.timed_exhaustion += [(end, game.entry)] * levels
    game.set_alarm(_end_timed_levels, end)
    shift_exhaustion(game, character, levels, "afflicted_until", until=end)


def _next_end(game: MechanicContext, character: Character) -> int | None:
    return min(character.timed_exhaustion)[0] if character.timed_exhaustion and character.life != "dead" else None


@character_timer(Phase.EXPIRY, _next_end)
def _end_timed_levels(game: MechanicContext, character: Character) -> None:
    over = [level for level in character.timed_exhaustion if level[0] <= game.minute]
    character.timed_exhaustion = [level for level in character.timed_exhaustion if level not in over]
    for entry in dict.fromkeys(entry for _end, entry in over):
        game.entry = character.entry_at(game.minute) or entry
        shift_exhaustion(game, character, -sum(each == entry for _end, each in over), "wore_off", began=entry)
