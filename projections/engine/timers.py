"""The one list of what happens by itself as time passes.

A timer stores nothing: it reads from the state when it is next due. So nothing needs cancelling, and a checkpoint
holds no trace of it. A mechanic that makes one due *sooner* than before says so with `MechanicContext.set_alarm`.
"""

from collections.abc import Callable
from enum import IntEnum, auto

from projections.engine.mechanic_context import FOREVER, MechanicContext, Timer
from projections.engine.state import Character


class Phase(IntEnum):
    """The order of the timers that are due in one minute. The entries of that minute come after them all."""

    # An effect gives the gain of its last minute before it ends.
    GAINS = auto()
    EXPIRY = auto()
    RECOVERY = auto()
    SPANS = auto()
    SAVES = auto()


TIMERS: list[Timer] = []
_ranks: dict[Timer, tuple[Phase, str, str]] = {}


def timer(phase: Phase) -> Callable[[Timer], Timer]:
    """The function does whatever is due at `game.minute`, which may be nothing, and returns when it is next due."""

    def register(run_timer: Timer) -> Timer:
        # Names break a tie, since the order of imports differs from one command to another.
        _ranks[run_timer] = phase, run_timer.__module__, run_timer.__name__
        TIMERS[:] = sorted(_ranks, key=_ranks.__getitem__)
        return run_timer

    return register


def character_timer(
    phase: Phase, due: Callable[[MechanicContext, Character], int | None]
) -> Callable[[Callable[[MechanicContext, Character], None]], Timer]:
    """The function is called for each character as the minute that `due` gives them comes. None means never.

    If it leaves that minute where it was, it is called again whenever the timer next looks.
    """

    def register(act: Callable[[MechanicContext, Character], None]) -> Timer:
        def run_timer(game: MechanicContext) -> int:
            soonest, now = FOREVER, game.minute
            for character in game.state.characters.values():
                minute = due(game, character)
                if minute is not None and minute <= now:
                    act(game, character)
                    minute = due(game, character)
                if minute is not None and now < minute < soonest:
                    soonest = minute
            return soonest

        run_timer.__module__, run_timer.__name__ = act.__module__, act.__name__
        return timer(phase)(run_timer)

    return register
