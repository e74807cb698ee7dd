"""Game time for a log that has little or none: its own clock where that runs, and otherwise a day to each long rest."""

from itertools import pairwise

from ledger.clock import DAY
from projections.imports.vtt.game_record import Happening
from projections.imports.vtt.sessions_and_rests import GameStep, PartyRest

_BEDTIME = 22 * 60
_SMALL_HOURS = 4 * 60
_LEAST_NIGHT = 6 * 60
# A pause at the table as long as this parts two fights.
_LULL_SECONDS, _LULL_MINUTES = 20 * 60, 20
# A calendar that moves further than this has been set, and no time has passed.
_LONGEST_LEAP, _LONGEST_STEP_BACK = 366 * DAY, 30 * DAY


def has_running_clock(steps: list[GameStep]) -> bool:
    """Whether the log's calendar can be used for game time.

    Many tables have a calendar and never move it. One that runs has moved between most of their long rests.
    """
    nights = [step.start.game for step in steps if isinstance(step, PartyRest) and step.start.long]
    gaps = [later - earlier for earlier, later in pairwise(night for night in nights if night is not None)]
    if gaps:
        return 2 * sum(gap >= _LEAST_NIGHT for gap in gaps) >= len(gaps)
    starts = (step if isinstance(step, Happening) else step.start for step in steps)
    stamps = [start.game for start in starts if start.game is not None]
    return bool(stamps) and max(stamps) - min(stamps) >= _LULL_MINUTES


class GameClock:
    """Gives game minutes to a log's happenings, in order.

    `now` never goes back. `is_estimate` says whether it is a guess.
    """

    def __init__(self, now: int, *, runs: bool) -> None:
        self.now, self.is_estimate = now, True
        self._runs = runs
        self._tick: float | None = None
        self._furthest: int | None = None
        # Minutes that have been laid out, and that the log's clock has yet to pass.
        self._ahead = 0

    def reach(self, happening: Happening) -> int:
        self.now += self._minutes_until(happening)
        self.is_estimate = not self._is_stamped(happening) or self._ahead > 0
        return self.now

    def rest(self, rest: PartyRest, length: int) -> int:
        """Lets a rest pass, and returns when it began.

        Its start, which is always a guess: a message marks one moment, before or after the calendar is moved.
        """
        passed = self._minutes_until(rest.start)
        start = self.now + max(passed - length, 0)
        if rest.start.long and not self._is_stamped(rest.start) and _SMALL_HOURS <= start % DAY < _BEDTIME:
            start += _BEDTIME - start % DAY
        self._ahead = max(length - passed, 0) + (0 if rest.start.long else self._ahead)
        self.now, self.is_estimate = start + length, True
        return start

    def _is_stamped(self, happening: Happening) -> bool:
        return self._runs and happening.game is not None

    def _minutes_until(self, happening: Happening) -> int:
        is_lull = self._tick is not None and abs(happening.tick - self._tick) > _LULL_SECONDS
        self._tick = happening.tick
        if not self._runs or happening.game is None:
            self._ahead += _LULL_MINUTES * is_lull
            return _LULL_MINUTES * is_lull
        if self._furthest is None or not -_LONGEST_STEP_BACK < happening.game - self._furthest < _LONGEST_LEAP:
            self._furthest, self._ahead = happening.game, 0
        moved = max(happening.game - self._furthest, 0)
        self._furthest += moved
        caught_up = min(moved, self._ahead)
        self._ahead -= caught_up
        return moved - caught_up
