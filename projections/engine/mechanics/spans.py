"""Entries that take time: beginning them, and ending each of their periods.

A rest, a sleep or a sleep gap takes in the dead and the away: they may be back by its end, so they are judged then.
"""

from typing import Literal

from ledger import events
from ledger.clock import DAY
from projections.engine.handler_registry import for_span
from projections.engine.mechanic_context import FOREVER, MechanicContext
from projections.engine.mechanics import marches_and_weather, rests
from projections.engine.mechanics.food_and_water import end_day_awake
from projections.engine.mechanics.hit_points import set_life
from projections.engine.mechanics.places import take_setting
from projections.engine.mechanics.rest_conditions import may_be_a_night
from projections.engine.mechanics.sleep import credit_sleep, minutes_awake_in, pass_marks
from projections.engine.mechanics.strain import note_fight
from projections.engine.mechanics.supplies import report_shortfalls
from projections.engine.state import Disturbance, OngoingSpan
from projections.engine.timers import Phase, timer

Who = tuple[str, ...]


@for_span(events.Rest, events.Downtime, dead_too=True, away_too=True)
def begin_rest(game: MechanicContext, who: Who, rest: events.Rest | events.Downtime) -> None:
    start, minutes = rest.at, rest.minutes
    span = OngoingSpan(game.entry, "rest", who, start, start + minutes, start, start + minutes)
    in_camp: Who = ()
    if isinstance(rest, events.Rest):
        span.kind = rest.rest
        for camp in [camp for camp in game.state.ongoing if camp.entry == rest.camp and camp.activity == "camp"]:
            in_camp = camp.who
            _finish(game, camp)
    else:
        span.downtime = True
    # The night began with its camp, which an earlier release may have recorded, with death saves after it.
    _stabilize_dying(game, tuple(key for key in who if key not in in_camp) if in_camp else who, rest)
    span.revised = rest.revised
    kind = rests.kind_asked(game.rules, span.kind, minutes)
    span.asleep = kind is not None and may_be_a_night(game, kind, minutes)
    span.daily = span.downtime or (kind is not None and kind.daily)
    span.forced, span.estimated, span.food, span.water = bool(rest.force), rest.estimated, rest.food, rest.water
    if rest.tended:
        span.tended, span.tends_only_who_gains = rest.tended, rest.tends_only_who_gains
        span.healers = rest.healer if rest.revised else ()
    span.keeps_spare_dice = span.daily and rest.keeps_spare_dice
    take_setting(game.state, span, rest)
    _begin(game, span)


@for_span(events.Camp)
def begin_camp(game: MechanicContext, who: Who, camp: events.Camp) -> None:
    """A camp holds off sleep saves. The rest that ends it starts at the same time, and does the work."""
    _stabilize_dying(game, who, camp)
    kind = game.rules.rests.get(camp.rest)
    asleep = kind is not None and kind.overnight
    _begin(game, OngoingSpan(game.entry, "camp", who, camp.at, FOREVER, camp.at, FOREVER, asleep, camp.rest))


@for_span(events.Sleep, dead_too=True, away_too=True)
def begin_sleep(game: MechanicContext, who: Who, sleep: events.Sleep) -> None:
    _stabilize_dying(game, who, sleep)
    _begin(game, OngoingSpan(game.entry, "sleep", who, sleep.at, sleep.end, sleep.at, sleep.end, asleep=True))


@for_span(events.Awake, dead_too=True, away_too=True)
def begin_awake(game: MechanicContext, who: Who, gap: events.Awake) -> None:
    _stabilize_dying(game, who, gap)
    span = OngoingSpan(game.entry, "awake", who, gap.at, gap.end, gap.at, gap.end, daily=True)
    span.food, span.water, span.estimated = gap.food, gap.water, gap.estimated
    take_setting(game.state, span, None)
    _begin(game, span)


@for_span(events.Exert)
def begin_exertion(game: MechanicContext, who: Who, exertion: events.Exert) -> None:
    if exertion.strain != "fight":
        _stabilize_dying(game, who, exertion)
    end = exertion.end
    # Its last minute: a rest that ends as the exertion does has come after it.
    game.state.last_strain = max(game.state.last_strain, end - 1)
    _begin(game, OngoingSpan(game.entry, exertion.strain, who, exertion.at, end, exertion.at, end))
    if exertion.march or exertion.exposed:
        for character in map(game.state.characters.__getitem__, who):
            if exertion.march:
                marches_and_weather.march(game, character, exertion)
            if exertion.exposed:
                marches_and_weather.expose(game, character, exertion, exertion.exposed)


@for_span(events.Wait)
def begin_wait(game: MechanicContext, who: Who, wait: events.Wait) -> None:
    _stabilize_dying(game, who, wait)
    if wait.exposed:
        for key in who:
            marches_and_weather.expose(game, game.state.characters[key], wait, wait.exposed)


def _stabilize_dying(game: MechanicContext, who: Who, beginning: events.Timed) -> None:
    """Makes the dying stable as a span begins, since death saves are over within a minute."""
    for key in who:
        character = game.state.characters[key]
        if character.life == "dying" and character.left_at is None and beginning.revised:
            set_life(game, character, "stable", "saves_over")


def _begin(game: MechanicContext, span: OngoingSpan) -> None:
    state = game.state
    if span.daily:
        span.due = min(span.start + DAY, span.end)
    if span.activity in ("sleep", "awake"):
        span.absent = tuple(key for key in span.who if not state.characters[key].takes_part)
    for other in state.ongoing:
        _disturb(span, other)
        _disturb(other, span)
    if span.asleep:
        for key in span.who:
            state.characters[key].sleeps_in_progress += 1
    state.ongoing.append(span)
    if len(state.ongoing) > 1:
        # Within a minute, rests and sleeps end before a day awake is reckoned.
        state.ongoing.sort(key=lambda each: each.activity == "awake")
    game.set_alarm(_end_periods, span.due)


def _disturb(calm: OngoingSpan, busy: OngoingSpan) -> None:
    what: Literal["awake", "effort", "fight", "spell"]
    match busy.activity:
        case "awake" if calm.activity == "sleep" and not calm.start <= busy.start <= busy.end <= calm.end:
            # A sleep placed in a longer gap is the exception to that gap, and not the other way round.
            pass
        case "fight" if calm.activity == "camp":
            note_fight(calm, busy.who, busy.start)
        case "awake" | "effort" | "fight" | "spell" as what if calm.activity in ("rest", "sleep"):
            shared = (key for key in busy.who if key in calm.who)
            calm.disturbances += (Disturbance(key, what, busy.start, busy.end, busy.entry) for key in shared)


@timer(Phase.SPANS)
def _end_periods(game: MechanicContext) -> int:
    soonest = FOREVER
    for span in tuple(game.state.ongoing):
        if span.due == game.minute:
            _end_period(game, span)
        if game.minute < span.due < soonest:
            soonest = span.due
    return soonest


def _end_period(game: MechanicContext, span: OngoingSpan) -> None:
    game.entry = span.entry
    if span.activity == "rest":
        rests.end_period(game, span)
    elif span.activity == "sleep" or (span.activity == "awake" and span.due - span.period_start == DAY):
        for character in map(game.state.characters.__getitem__, span.who):
            if not character.takes_part:
                continue
            span.absent = tuple(key for key in span.absent if key != character.key)
            if span.asleep:
                credit_sleep(game, character, span.end - span.start - minutes_awake_in(span, character))
            else:
                end_day_awake(game, character, span)
    if span.due == span.end:
        for key in span.absent:
            if not (character := game.state.characters[key]).takes_part:
                game.reject(key, character.absence)
        if span.drawn:
            report_shortfalls(game, span.drawn)
        _finish(game, span)
    else:
        span.disturbances = [disturbance for disturbance in span.disturbances if disturbance.end >= span.due]
        span.effect_changes = [each for each in span.effect_changes if each.ended is None]
        span.period_start, span.due = span.due, min(span.due + DAY, span.end)


def _finish(game: MechanicContext, span: OngoingSpan) -> None:
    state = game.state
    state.ongoing.remove(span)
    if span.asleep:
        for key in span.who:
            state.characters[key].sleeps_in_progress -= 1
        # Saves that were held off fall due now, unless the sleep was long enough.
        game.set_alarm(pass_marks, game.minute)
