"""Forced marches, cold and heat: each calls for a save as an hour of it ends."""

from ledger import events
from ledger.clock import HOUR
from projections.engine.effect_stacking import guards_against
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.saves import make_due
from projections.engine.state import Cause, Character, HourlySave
from projections.engine.timers import Phase, character_timer

FREE_HOURS_OF_MARCH = 8
_MARCH_DC = 10
# The DC of the first hour, and how much each further one adds.
_WEATHER_DCS = {"cold": (10, 0), "heat": (5, 1)}
_DAMAGE_TYPES = {"cold": "cold", "heat": "fire"}


def march(game: MechanicContext, character: Character, span: events.Span) -> None:
    hour = max(character.marched // HOUR, FREE_HOURS_OF_MARCH) + 1
    due = span.at - character.marched + hour * HOUR
    if character.life == "up":
        character.marched += span.minutes
    elif span.revised:
        # They wake some hours into it, and cannot owe saves for the hours in which they were carried.
        return
    _schedule_hourly_saves(game, character, span, due, _MARCH_DC + hour - FREE_HOURS_OF_MARCH, 1, "march")


def expose(game: MechanicContext, character: Character, span: events.Span, weather: events.Weather) -> None:
    """An entry that begins as the last in that weather ended goes on counting its hours."""
    earlier = character.exposure
    since = earlier[1] if earlier and (earlier[0], earlier[2]) == (weather, span.at) else span.at
    character.exposure = weather, since, span.end
    hours, (dc, step) = (span.at - since) // HOUR, _WEATHER_DCS[weather]
    _schedule_hourly_saves(game, character, span, since + (hours + 1) * HOUR, dc + hours * step, step, weather)


def _schedule_hourly_saves(
    game: MechanicContext, character: Character, span: events.Span, due: int, dc: int, step: int, cause: Cause
) -> None:
    if due <= span.end:
        character.ordeals.append(HourlySave(due, span.end, dc, step, cause, game.entry))
        game.set_alarm(_end_hour, due)


def _next_hour(game: MechanicContext, character: Character) -> int | None:
    return min(ordeal.due for ordeal in character.ordeals) if character.ordeals else None


@character_timer(Phase.SAVES, _next_hour)
def _end_hour(game: MechanicContext, character: Character) -> None:
    for ordeal in character.ordeals:
        if ordeal.due <= game.minute:
            game.entry = ordeal.entry
            if character.takes_part and not _needs_no_save(character, ordeal.cause):
                make_due(game, character, ordeal.dc, ordeal.cause)
            ordeal.due += HOUR
            ordeal.dc += ordeal.step
    character.ordeals = [ordeal for ordeal in character.ordeals if ordeal.due <= ordeal.until]


def _needs_no_save(character: Character, cause: Cause) -> bool:
    if cause == "march":
        # Someone who is down is carried.
        return character.life != "up"
    return any(guards_against(character, defence, _DAMAGE_TYPES[cause]) for defence in ("resist", "immune"))
