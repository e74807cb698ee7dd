"""The return from the dead."""

from ledger import events
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.afflictions import end_drains
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.mechanics.hit_points import set_hp
from projections.engine.mechanics.sleep import restart_clock
from projections.engine.rules.model import DEADLY_EXHAUSTION
from projections.engine.state import Character


@for_each(events.Revive, dead_too=True, away_too=True)
def revive(game: MechanicContext, character: Character, revival: events.Revive) -> None:
    if character.life == "dead":
        revive_with(game, character, revival.hp)
    else:
        game.reject(character.key, "not_dead")


def revive_with(game: MechanicContext, character: Character, hp: int) -> None:
    bring_back(game, character, game.rules.revival_relief)
    set_hp(game, character, hp, "revived")


def bring_back(game: MechanicContext, character: Character, relief: int) -> None:
    """Ends whatever would keep them dead, short of giving them HP."""
    restart_clock(game, character, "revived")
    # The level that kills always goes.
    relief = max(relief, character.exhaustion - DEADLY_EXHAUSTION + 1)
    shift_exhaustion(game, character, -relief, "revived", "revival")
    if not character.max_hp:
        # Nothing else can reach the dead, so whatever emptied their maximum has to end here.
        end_drains(game, character, "revived", lasting_too=True)
    while not character.max_hp and character.exhaustion:
        shift_exhaustion(game, character, -1, "revived")
    game.reset_alarms()
