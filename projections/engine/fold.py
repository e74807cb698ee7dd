"""Facts in game order go in; state, steps and findings come out. It accepts any history."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import msgspec

from ledger.events import Event, Routine
from ledger.game_order import OPENING
from projections.engine import mechanics
from projections.engine.handler_registry import FOR_CAMPAIGN, FOR_EACH, FOR_SPAN, REACH_THE_AWAY, REACH_THE_DEAD
from projections.engine.mechanic_context import FOREVER, MechanicContext
from projections.engine.name_lookup import party_of
from projections.engine.rules.model import RuleSet
from projections.engine.state import State
from projections.engine.timers import TIMERS

# Importing a mechanic registers its handlers and timers.
for _file in Path(mechanics.__file__).parent.iterdir():
    if _file.suffix == ".py" and _file.name[0].isalpha():
        import_module(f"{mechanics.__name__}.{_file.stem}")


class Fold(MechanicContext):
    """A game that takes facts, and lets the time between them pass."""

    __slots__ = ()

    def __init__(self, state: State, rules: RuleSet, *, tracing: bool = False, keeps_rules: bool = False) -> None:
        super().__init__(state, rules, TIMERS, tracing=tracing, keeps_rules=keeps_rules)

    def copy(self, *, tracing: bool = False) -> "Fold":
        state = msgspec.msgpack.decode(msgspec.msgpack.encode(self.state), type=State)
        return Fold(state, self.rules, tracing=tracing, keeps_rules=self.keeps_rules)

    def apply(self, facts: Iterable[tuple[int, Event]]) -> None:
        state = self.state
        characters = state.characters
        reached: list[str] = []
        for number, fact in facts:
            end = at = fact.at
            if at >= self.next_due:
                if fact.estimated and at > state.now:
                    self.advance(state.now)
                    state.estimated_until = max(state.estimated_until, at)
                self.advance(at)
            self.minute, self.order, self.entry = at, fact.order, number
            kind = type(fact)
            for_each = FOR_EACH.get(kind)
            if for_each is None and kind not in FOR_SPAN:
                FOR_CAMPAIGN[kind](self, fact)
            else:
                who = fact.who
                if for_each is None:
                    end = fact.end
                    if isinstance(fact, Routine) and fact.party and fact.party != party_of(state):
                        who = self._party_for(fact)
                for key in who:
                    character = characters.get(key)
                    if character is None:
                        self.reject(key, "not_joined")
                        continue
                    if end >= character.busy_until:
                        character.busy_until, character.last_entry = end, number
                    if character.life == "dead" and kind not in REACH_THE_DEAD:
                        self.reject(key, "dead")
                    elif character.left_at is not None and kind not in REACH_THE_AWAY:
                        self.reject(key, "away")
                    elif for_each:
                        for_each(self, character, fact)
                    else:
                        reached.append(key)
                if reached:
                    FOR_SPAN[kind](self, tuple(reached), fact)
                    reached = []
            if end > state.now:
                state.now = end
                if fact.estimated:
                    state.estimated_until = end

    def _party_for(self, fact: Routine) -> tuple[str, ...]:
        """Who it is for, now that a correction has changed who the party was."""
        party = party_of(self.state)
        for key in (left_out := [key for key in fact.who if key in fact.party and key not in party]):
            self.remark(key, "left_out")
        for key in (taken_in := [key for key in party if key not in fact.party and key not in fact.who]):
            self.remark(key, "taken_in")
        return tuple(key for key in (*fact.who, *taken_in) if key not in left_out)

    def advance(self, until: int) -> None:
        """Lets time pass, running each timer as it falls due."""
        alarms = self.alarms
        self.horizon = until
        while (minute := self.next_due) <= until:
            self.minute, self.order = minute, OPENING
            for run_timer, alarm in alarms.items():
                if alarm <= minute:
                    alarms[run_timer] = run_timer(self)
            # Faster than min(), and every rest comes this way.
            soonest = FOREVER
            for alarm in alarms.values():
                if alarm < soonest:
                    soonest = alarm
            self.next_due = soonest

    def settle(self) -> None:
        """Advances to now, the latest end of any entry."""
        if self.state.now >= self.next_due:
            self.advance(self.state.now)
