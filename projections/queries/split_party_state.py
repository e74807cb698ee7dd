"""A split party with each group as it is at its own time. What a fold finds after that has yet to befall them."""

from collections.abc import Callable
from functools import partial

from ledger.game_order import CLOSING, LOWEST_TYPED, Position
from projections.engine.fold import Fold
from projections.engine.name_lookup import time_of
from projections.snapshots.history import History


def has_own_times(history: History) -> bool:
    """Whether each group is shown at its own time: so today, and at a point in the story, but not at a clock time."""
    return history.at is None or LOWEST_TYPED <= history.until[1] < CLOSING


def state_for_display(history: History) -> Fold:
    """The state that a reader is shown. It is only for reading."""
    if history.present.state.split_at is None or not has_own_times(history):
        return history.present
    latest = history.present if history.at is None else _told_so_far(history, history.now)
    return at_own_times(latest, history.now, partial(_told_so_far, history))


def at_own_times(latest: Fold, now: int, fold_at: Callable[[int], Fold]) -> Fold:
    """A copy in which those who lag are as `fold_at` has them at their time."""
    if latest.state.split_at is None:
        return latest
    times = {key: time_of(key, latest.state, now) for key in latest.state.characters}
    mixed = latest.copy()
    for minute in set(times.values()) - {now}:
        then = fold_at(minute).state
        lagging = {key for key in then.characters if times.get(key) == minute}
        mixed.state.characters |= {key: then.characters[key] for key in lagging}
    return mixed


def _told_so_far(history: History, minute: int) -> Fold:
    """The state at a minute, without what a group that lags did after the point that is looked at."""
    until: Position = min(history.until, (minute, CLOSING))
    separation = None if history.at is None else history.outline.splits.separation_at(history.until)
    if separation is None:
        return history.as_known(history.fold_to(until), until)
    from projections.snapshots.split_party_scenes import is_typed_after

    fold = history.fold_to(min(separation.after, until))
    facts = history.timeline.facts(separation.after, until)
    left_out: set[int] = set()
    for number, event in facts:
        if is_typed_after(event, history.until) or getattr(event, "rest", None) in left_out:
            left_out.add(number)
        else:
            fold.apply([(number, event)])
    fold.advance(minute)
    return history.as_known(fold, until)
