"""Where the ledger as it once stood parts from today's checkpoints, and where it meets them again."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ledger.game_order import END, Position
from ledger.store.checkpoint_rows import CheckpointRows
from ledger.timeline import Timeline
from projections.engine.fold import Fold
from projections.snapshots.checkpoints import encoded


class Divergence(NamedTuple):
    """A stretch between the checkpoints at `start` and `end` in which nothing stored holds.

    `fold` has gone through it.
    """

    start: Position
    end: Position
    fold: Fold


def divergences(
    timeline: Timeline, checkpoints: CheckpointRows, stored_before: Callable[[Position], tuple[Fold, Position]]
) -> Iterator[Divergence]:
    parting = timeline.next_difference(0)
    while parting != END:
        fold, start = stored_before(parting)
        end = _meeting(timeline, checkpoints, fold, start, parting)
        yield Divergence(start, end, fold)
        parting = timeline.next_difference(end[0])


def _meeting(
    timeline: Timeline, checkpoints: CheckpointRows, fold: Fold, start: Position, parting: Position
) -> Position:
    stored = checkpoints.after(parting)
    for fact in timeline.facts(start):
        fold.apply((fact,))
        position = fact[1].position
        if stored and stored[0] < position:
            stored = checkpoints.after(position)
        elif stored and stored[0] == position:
            if stored[1] == encoded(fold.state) and timeline.next_difference(position[0]) > position:
                return position
            stored = checkpoints.after(position)
    fold.settle()
    return END
