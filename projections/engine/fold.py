"""Facts in game order go in; state, steps and findings come out. It accepts any history."""

from collections.abc import Callable, Iterable
from typing import Any
from zlib import crc32

import msgspec

from ledger import events, limits
from ledger.order import OPENING
from ledger.timeline import Fact
from projections.engine.game import FOREVER, Game
from projections.engine.mechanics import (
    abilities,
    afflictions,
    hit_dice,
    hit_points,
    roster,
    saves,
    sleep,
    spans,
    sustenance,
)
from projections.engine.rules.model import RuleSet, rule_set_of
from projections.engine.state import Character, State


def _adopt_rules(game: Game, adoption: events.Adoption) -> None:
    if isinstance(game, Fold) and game.keeps_rules:
        return
    game.rules = rule_set_of(adoption.rules)
    game.state.rules_entry = game.entry
    game.state.rules_digest = crc32(msgspec.json.encode(adoption.rules, order="sorted"))
    for character in game.state.characters.values():
        hit_points.refresh_maximum(game, character, "rules")
        sleep.skip_passed_marks(game, character)


def _nothing(*_: object) -> None:
    pass


_FOR_EACH: dict[type[events.Event], Callable[[Game, Character, Any], None]] = {
    events.Damage: hit_points.damage,
    events.Heal: hit_points.heal,
    events.Temp: hit_points.grant_temp_hp,
    events.DeathSave: hit_points.death_save,
    events.Stabilize: hit_points.stabilize,
    events.Spend: hit_dice.spend,
    events.Afflict: afflictions.afflict,
    events.Cure: afflictions.cure,
    events.Ability: abilities.define,
    events.Use: abilities.use,
    events.Meal: sustenance.meal,
    events.Save: saves.answer,
    events.Sheet: roster.change_sheet,
    events.SheetV1: roster.change_sheet,
    events.Set: roster.set_values,
    events.Claim: roster.check_claim,
    events.Leave: roster.leave,
    events.Revive: roster.revive,
}
_SPANS: dict[type[events.Event], Callable[[Game, tuple[str, ...], Any], None]] = {
    events.Rest: spans.begin_rest,
    events.Downtime: spans.begin_rest,
    events.Camp: spans.begin_camp,
    events.Sleep: spans.begin_sleep,
    events.Awake: spans.begin_awake,
    events.Exert: spans.begin_exertion,
    events.Wait: _nothing,
}
_FOR_THE_CAMPAIGN: dict[type[events.Event], Callable[[Game, Any], None]] = {
    events.New: _adopt_rules,
    events.RulesUse: _adopt_rules,
    events.Join: roster.join,
    events.JoinV1: roster.join,
    events.Stock: sustenance.stock,
    events.Note: _nothing,
    events.Session: _nothing,
}
# Someone may be back by the time that these end, so they are judged then.
_JUDGED_AT_THE_END = (events.Rest, events.Downtime, events.Sleep, events.Awake)
_REACH_THE_DEAD = (events.Revive, events.Sheet, events.SheetV1, events.Claim, events.Leave, *_JUDGED_AT_THE_END)
_REACH_THE_ABSENT = (*_REACH_THE_DEAD, events.Set)


class Fold(Game):
    """With `keeps_rules`, entries that adopt rules are passed over, so a history can be tried under others."""

    __slots__ = ("keeps_rules",)

    def __init__(self, state: State, rules: RuleSet, *, tracing: bool = False, keeps_rules: bool = False) -> None:
        super().__init__(state, rules, tracing=tracing)
        self.keeps_rules = keeps_rules

    def copy(self, *, tracing: bool = False) -> "Fold":
        state = msgspec.msgpack.decode(msgspec.msgpack.encode(self.state), type=State)
        return Fold(state, self.rules, tracing=tracing, keeps_rules=self.keeps_rules)

    def apply(self, facts: Iterable[Fact]) -> None:
        state = self.state
        characters = state.characters
        for number, fact in facts:
            end = at = fact.at
            if at >= self.next_due:
                self.advance(at)
            self.minute, self.order, self.entry = at, fact.order, number
            kind = type(fact)
            for_each = _FOR_EACH.get(kind)
            if for_each is None and kind not in _SPANS:
                _FOR_THE_CAMPAIGN[kind](self, fact)
            else:
                if for_each is None:
                    end = fact.end
                reached = []
                for key in fact.who:
                    character = characters.get(key)
                    if character is None:
                        self.reject(key, "not_joined")
                        continue
                    if end >= character.busy_until:
                        character.busy_until, character.last_entry = end, number
                    if character.life == "dead" and kind not in _REACH_THE_DEAD:
                        self.reject(key, "dead")
                    elif character.left_at is not None and kind not in _REACH_THE_ABSENT:
                        self.reject(key, "away")
                    elif for_each:
                        for_each(self, character, fact)
                    else:
                        reached.append(key)
                if reached:
                    _SPANS[kind](self, tuple(reached), fact)
            if end > state.now:
                state.now = end

    def advance(self, until: int) -> None:
        """Lets time pass: the stable wake, then rests and sleeps end, then sleep saves fall due."""
        ongoing = self.state.ongoing
        while True:
            minute = self.next_alarm
            for span in ongoing:
                if span.due < minute:
                    minute = span.due
            if minute > until:
                self.next_due = minute
                return
            self.minute, self.order = minute, OPENING
            if self.next_alarm <= minute:
                self._wake_the_stable()
            for span in tuple(ongoing):
                if span.due == minute:
                    spans.end_period(self, span)
            if self.next_alarm <= minute:
                self._ring_clocks(until)

    def settle(self) -> None:
        """Advances to now, the latest end of any entry."""
        if self.state.now >= self.next_due:
            self.advance(self.state.now)

    def _wake_the_stable(self) -> None:
        for character in self.state.characters.values():
            if character.waking and character.left_at is None:
                self.entry = character.waking[1]
                hit_points.wake_if_due(self, character)

    def _ring_clocks(self, until: int) -> None:
        soonest = FOREVER
        minute, rules = self.minute, self.rules
        for character in self.state.characters.values():
            if character.waking and character.left_at is None and minute < character.waking[0] < soonest:
                soonest = character.waking[0]
            mark = None if character.sleeps_in_progress else sleep.next_mark(rules, character)
            if mark is not None and mark <= minute:
                self.entry = character.last_entry
                sleep.pass_marks(self, character)
                mark = sleep.next_mark(rules, character)
                if mark is not None and len(character.saves) >= limits.SAVES_DUE:
                    # No more can fall due before an entry answers one, so the days between need no visit.
                    mark = max(mark, until)
            if mark is not None and mark < soonest:
                soonest = mark
        self.next_alarm = soonest
