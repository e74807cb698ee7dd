"""The list of timers, tried with some that no mechanic has."""

import pytest

from ledger import events
from projections.engine import timers
from projections.engine.fold import Fold
from projections.engine.rules.loading import load_rules
from projections.engine.state import State
from projections.engine.timers import Phase, character_timer

PLACE = {"order": "1m", "who": ("Oda",)}


@pytest.fixture(autouse=True)
def own_timers(monkeypatch):
    bundled = list(timers.TIMERS)
    monkeypatch.setattr(timers, "_ranks", dict(timers._ranks))
    yield
    timers.TIMERS[:] = bundled


def joined():
    fold = Fold(State(), load_rules("5e-2014"), tracing=True)
    fold.apply([(2, events.Join(at=0, **PLACE, dice=((5, 8),), con=10, max_hp=30))])
    return fold


def test_within_a_minute_the_phases_ring_in_order_and_the_entries_follow():
    for phase in (Phase.SAVES, Phase.EXPIRY):

        @character_timer(phase, lambda game, character: 60)
        def ring(game, character, phase=phase):
            game.tell(character.key, phase.name)

    fold = joined()
    fold.apply([(3, events.Rest(at=0, **PLACE, rest="short", minutes=60)), (4, events.Heal(at=60, **PLACE, amount=1))])
    rules = [step.rule for step in fold.steps if step.at == 60]
    assert rules == ["EXPIRY", "rested", "may_spend", "SAVES", "heal"]


def test_a_timer_rings_each_time_that_it_is_due_whether_or_not_the_fold_is_copied():
    @character_timer(Phase.RECOVERY, lambda game, character: 60 * (character.wounds + 1))
    def hourly(game, character):
        character.wounds += 1

    fold = joined()
    fold.advance(150)
    for each in (fold.copy(), fold):
        each.advance(300)
        assert each.state.characters["Oda"].wounds == 5
