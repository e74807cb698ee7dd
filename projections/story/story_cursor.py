"""One version of a story as it is gone through entry by entry, and what the clock gives each entry there."""

from msgspec.structs import replace

from ledger import events
from ledger.clock import DAY
from ledger.game_order import LOWEST_TYPED
from projections.engine.fold import Fold
from projections.engine.name_lookup import party_of
from projections.engine.state import State
from projections.story import clock_derived_times
from projections.story.character_clocks import CharacterClocks
from projections.story.lazy_fold import LazyFold

_LAST_IN_MINUTE = float("inf")


class StoryCursor:
    """The clocks and the state at the point that has been reached in one version of a story."""

    def __init__(self, start: Fold) -> None:
        self.clocks = CharacterClocks(start.state)
        self._fold = LazyFold(start)
        self._turn = 0
        # The camps that have begun, each with its turn.
        self.camps: dict[int, tuple[events.Camp, int]] = {}

    def advance(self, number: int, event: events.Event) -> None:
        """Moves on past the next entry in story order."""
        self._turn += 1
        turn: float = self._turn
        if isinstance(event, events.Spend) and event.order < LOWEST_TYPED:
            # Negative, to come first in their minute; and rising, to keep their own order.
            turn = -1 / turn
        elif isinstance(event, events.Camp):
            self.camps[number] = event, self._turn
        elif isinstance(event, events.Rest) and event.camp in self.camps:
            turn = self.camps[event.camp][1] + 0.5
        self.clocks.advance(event)
        self._fold.add((event.at, turn), (number, event))

    def camp_ended_by(self, event: events.Event) -> events.Camp | None:
        return self.camps[event.camp][0] if isinstance(event, events.Rest) and event.camp in self.camps else None

    def state_now(self) -> State:
        """The state at this point, for comparing two versions.

        It leaves out the supplies, which move no time, and whose differences would last for ever.
        """
        return replace(self._fold_at(self.clocks.now).state, supplies={})

    def minutes_until_ready(self, rest: events.Rest | events.Camp, start: int) -> int:
        fold = self._fold_at(start)
        if (kind := fold.rules.rests.get(rest.rest)) is None:
            return 0
        minutes = rest.minutes if isinstance(rest, events.Rest) else rest.planned_minutes or kind.minutes
        return clock_derived_times.minutes_until_ready(fold, _resting(rest, fold), kind, start, minutes, rest.revised)

    def minutes_since_due(self, save: events.Save, now: int) -> int:
        """How long before `now` the save that it answers fell due. With none due, 0."""
        characters = self._fold_at(now).state.characters
        return now - max(
            (characters[key].saves[0].at for key in save.who if key in characters and characters[key].saves),
            default=now,
        )

    def length_of(self, rest: events.Rest, start: int) -> int:
        """The length that the clock gives a rest whose length nobody stated."""
        if rest.until is not None:
            return (rest.until - start - 1) % DAY + 1
        if rest.camp in self.camps:
            camp, turn = self.camps[rest.camp]
            fold = self._fold.before((camp.at, turn))
            who = _resting(rest, fold)
            return clock_derived_times.minutes_in_camp(
                fold, replace(camp, rest=rest.rest), who, self.clocks.time_of(who), rest.revised
            )
        fold = self._fold_at(start)
        kind = fold.rules.rests.get(rest.rest)
        return (
            kind.minutes + clock_derived_times.minutes_slept_in(fold, _resting(rest, fold), kind, start, rest.revised)
            if kind
            else rest.minutes
        )

    def _fold_at(self, minute: int) -> Fold:
        return self._fold.before((minute, _LAST_IN_MINUTE))


def _resting(rest: events.Routine, fold: Fold) -> tuple[str, ...]:
    """Who takes this rest. One that was typed for the party is for whoever that is now."""
    if not rest.party:
        return rest.who
    return tuple(key for key in party_of(fold.state) if key in rest.who or key not in rest.party)
