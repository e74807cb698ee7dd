"""The awake clock, and the saves that it calls for."""

from ledger import limits
from projections.engine.effect_stacking import does_without
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.saves import make_due
from projections.engine.rules.model import RuleSet
from projections.engine.state import Character, OngoingSpan
from projections.engine.timers import Phase, character_timer


def awake_minutes(character: Character, now: int) -> int:
    stops = (now, character.left_at, character.died_at)
    return min(stop for stop in stops if stop is not None) - character.awake_since


def next_sleep_save_at(rules: RuleSet, character: Character) -> int | None:
    """When the next sleep save falls due, if they stay awake."""
    sleep = rules.sleep
    if not sleep.saves or character.life == "dead" or character.left_at is not None:
        return None
    if (character.needs_no or character.effects) and does_without(character, "sleep"):
        return None
    return character.awake_since + sleep.first_save_minutes + character.marks_passed * sleep.save_every_minutes


def next_dc(rules: RuleSet, character: Character) -> int:
    return rules.sleep.first_dc + character.marks_passed * rules.sleep.dc_step


def _next_save(game: MechanicContext, character: Character) -> int | None:
    mark = None if character.sleeps_in_progress else next_sleep_save_at(game.rules, character)
    if (
        character.saves
        and mark is not None
        and len(character.saves) >= limits.SAVES_DUE
        and mark > game.state.estimated_until
    ):
        # No more can fall due before an entry answers one, so the days between need no visit.
        return max(mark, game.horizon)
    return mark


@character_timer(Phase.SAVES, _next_save)
def pass_marks(game: MechanicContext, character: Character) -> None:
    game.entry = character.last_entry
    while (mark := next_sleep_save_at(game.rules, character)) is not None and mark <= game.minute:
        if game.minute <= game.state.estimated_until:
            restart_clock(game, character, "sleep_assumed")
            return
        if len(character.saves) >= limits.SAVES_DUE:
            skip_passed_marks(game, character)
            return
        make_due(game, character, next_dc(game.rules, character), "sleep")
        character.marks_passed += 1


def skip_passed_marks(game: MechanicContext, character: Character) -> None:
    """Skips the sleep saves whose times have passed: new rules, or a new need of sleep, ask for none in arrears."""
    sleep = game.rules.sleep
    overdue = awake_minutes(character, game.minute) - sleep.first_save_minutes
    character.marks_passed = max(overdue // sleep.save_every_minutes + 1, 0)
    game.set_alarm(pass_marks, game.minute)


def minutes_awake_in(span: OngoingSpan, character: Character) -> int:
    """The watch: what the rest states, and any sleep gap inside its current day or night."""
    minutes = span.watch.get(character.key, 0) if span.watch else 0
    for gap in span.disturbances:
        if gap.what == "awake" and gap.who == character.key:
            minutes += max(min(gap.end, span.due) - max(gap.start, span.period_start), 0)
    return minutes


def credit_sleep(game: MechanicContext, character: Character, minutes: int) -> None:
    sleep = game.rules.sleep
    if minutes >= sleep.renewing_minutes:
        character.renewed_at = game.minute
    needed = sleep.restful_trance_minutes if character.trance else sleep.restful_minutes
    if minutes >= needed:
        restart_clock(game, character, "slept", minutes)
        character.marched = 0
    elif game.tracing and not does_without(character, "sleep"):
        awake = game.minute - character.awake_since
        data = {"minutes": max(minutes, 0), "needed": needed}
        game.changed(character, "sleep", awake, awake, "slept_too_little", "restful-sleep", **data)


def restart_clock(game: MechanicContext, character: Character, rule: str, slept: int = 0) -> None:
    if game.tracing:
        # The clock has run on through the sleep itself.
        awake = max(awake_minutes(character, game.minute) - slept, 0)
        game.changed(character, "sleep", awake, 0, rule, minutes=slept)
    # The clock of someone who is away stands still at the minute when they left.
    character.awake_since = game.minute if character.left_at is None else character.left_at
    character.marks_passed = 0
