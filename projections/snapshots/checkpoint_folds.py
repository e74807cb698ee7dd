"""The state at any position of a timeline, folded on from the nearest stored checkpoint."""

from functools import cached_property

from ledger.game_order import BEGINNING, END, Position
from ledger.store.checkpoint_rows import CheckpointRows
from ledger.store.read_model import ReadModel
from ledger.timeline import Timeline
from projections.engine.fold import Fold
from projections.engine.state import State
from projections.snapshots.checkpoints import decoded, rules_adopted_by
from projections.snapshots.past_divergence import Divergence, divergences


class CheckpointFolds:
    """Folds over the ledger as it stood after the entry `known_at`, or as it stands. They hold the secrets too."""

    def __init__(self, model: ReadModel, known_at: int | None) -> None:
        self.checkpoints = CheckpointRows(model)
        self.timeline = Timeline(model, known_at)

    def checkpoint_before(self, position: Position, *, tracing: bool = False) -> tuple[Fold, Position]:
        for start, end, _fold in self.divergences:
            if start < position <= end:
                state = State() if start == BEGINNING else decoded(self.checkpoints.at(start), State)
                return self._fold_of(state, tracing), start
        return self._stored_before(position, tracing)

    def fold_to(self, position: Position) -> Fold:
        """The state with the fact at `position`, if any, applied."""
        fold, start = self.checkpoint_before(position)
        self.run(fold, start, position)
        return fold

    def fold_before(self, position: Position) -> Fold:
        """The state that a fact at `position` meets."""
        fold, start = self.checkpoint_before(position)
        fold.apply(fact for fact in self.timeline.facts(start, position) if fact[1].position < position)
        fold.advance(position[0])
        return fold

    def run(self, fold: Fold, after: Position, until: Position) -> None:
        fold.apply(self.timeline.facts(after, until))
        if until == END:
            fold.settle()
        else:
            fold.advance(until[0])

    def last_change(self, value: str, until: Position) -> Position | None:
        """The latest checkpoint up to `until` in whose stretch the value may have changed."""
        stored = self.checkpoints.last_change(value, until)
        return max(
            [*filter(None, [stored]), *(each.end for each in self.divergences if each.end <= until)], default=None
        )

    @cached_property
    def divergences(self) -> list[Divergence]:
        """The stretches in which the stored checkpoints do not hold. Today's ledger has none."""
        return list(divergences(self.timeline, self.checkpoints, self._stored_before))

    def _stored_before(self, position: Position, tracing: bool = False) -> tuple[Fold, Position]:
        found = self.checkpoints.before(position)
        state = decoded(found[1], State) if found else State()
        return self._fold_of(state, tracing), found[0] if found else BEGINNING

    def _fold_of(self, state: State, tracing: bool = False) -> Fold:
        return Fold(state, rules_adopted_by(self.timeline, state.rules_entry), tracing=tracing)
