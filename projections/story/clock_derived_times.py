"""The starts and lengths that are worked out from the clock: as an entry is typed, and again after a correction.

`revised` is that of the rest, whose limit depends on it.
"""

from ledger import events
from ledger.clock import DAY, LONGEST_MINUTES
from projections.engine.fold import Fold
from projections.engine.mechanics.rest_limits import earliest_end
from projections.engine.rules.model import RestKind

Keys = tuple[str, ...]


def minutes_to_wait(start: int, until: int, *, typed_late: bool) -> int:
    """From `start` to a time of day. One that has only just passed takes no time, unless it was typed that late."""
    has_just_passed = (start - until) % DAY <= events.JUST_PASSED_MINUTES
    return 0 if has_just_passed and not typed_late else (until - start) % DAY


def minutes_until_ready(fold: Fold, who: Keys, kind: RestKind, start: int, minutes: int, revised: bool = True) -> int:
    """How long they have to wait before the limit allows this rest for all of them."""
    # A rest of days is judged as each day ends, and a convalescence as its last does.
    first_end = start + (min(minutes, kind.minutes) if kind.daily else minutes)
    return max(_delays(fold, who, kind, first_end, revised), default=0)


def minutes_slept_in(fold: Fold, who: Keys, kind: RestKind, start: int, revised: bool = True) -> int:
    """How much longer than usual a night has to be, to meet its limit for as many of them as it can."""
    if not kind.overnight or kind.daily:
        return 0
    most = fold.rules.sleep.sleep_in_minutes
    return max((delay for delay in _delays(fold, who, kind, start + kind.minutes, revised) if delay <= most), default=0)


def minutes_in_camp(at_start: Fold, camp: events.Camp, who: Keys, now: int, revised: bool = True) -> int:
    """The length of a camp that is ended `now`: at least the full length of its rest."""
    kind = at_start.rules.rests.get(camp.rest)
    full = camp.planned_minutes or 1
    if kind and not camp.planned_minutes:
        full = kind.minutes + (0 if camp.force else minutes_slept_in(at_start, who, kind, camp.at, revised))
    minutes = min(max(now - camp.at, full), LONGEST_MINUTES)
    return minutes + (-minutes % DAY if kind and kind.daily else 0)


def _delays(fold: Fold, who: Keys, kind: RestKind, end: int, revised: bool) -> list[int]:
    """How much later each of them needs the rest to end, where waiting helps at all."""
    characters = fold.state.characters
    ends = (earliest_end(characters[key], kind, end, counts_trance=revised) for key in who if key in characters)
    return [allowed - end for allowed in ends if allowed is not None]
