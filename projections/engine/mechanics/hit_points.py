"""Hit points, temporary hit points, the maximum, dying and death."""

from typing import Any

from ledger import events
from ledger.events import DEATH_SAVES
from projections.engine.effect_stacking import shifts_of_maximum
from projections.engine.handler_registry import AFTER_A_LOSS, for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.state import Character, Disturbance, Form, Life
from projections.engine.steps_and_findings import ValueName
from projections.engine.timers import Phase, character_timer

DEATH_SAVE_DC = 10


@for_each(events.Heal)
def heal(game: MechanicContext, character: Character, healing: events.Heal) -> None:
    gain_hp(game, character, healing.amount, "heal")


def gain_hp(
    game: MechanicContext,
    character: Character,
    amount: int,
    rule: str,
    cap: int | None = None,
    ruling: str = "",
    data: dict[str, Any] | None = None,
    in_form: bool = True,
) -> None:
    """A form takes it, unless it is not meant for one `in_form`."""
    pool = character.form if character.form and in_form else character
    before = pool.hp
    ceiling = pool.max_hp if cap is None else max(cap, before)
    stopped_by = "maximum" if cap is None else "bloodied"
    if (character.afflictions or character.effects) and cannot_heal(character):
        ceiling, stopped_by = before, "no_healing"
    after = before + amount
    if after <= ceiling:
        stopped_by = ""
    else:
        after = ceiling
    pool.hp = after
    if game.tracing:
        value: ValueName = "hp" if pool is character else "form"
        game.changed(character, value, before, after, rule, ruling, amount=amount, stopped_by=stopped_by, **data or {})
    if after and not before:
        set_life(game, character, "up", "got_up")


def cannot_heal(character: Character) -> bool:
    for effect in character.effects:
        if effect.terms.no_healing:
            return True
    return bool(character.afflictions) and any(each.kind == "no-healing" for each in character.afflictions)


def set_hp(game: MechanicContext, character: Character, hp: int, rule: str, **data: Any) -> None:
    """Sets their HP whatever blocks healing, though never above the maximum."""
    before, character.hp = character.hp, min(hp, character.max_hp)
    game.changed(character, "hp", before, character.hp, rule, asked=hp, **data)
    if character.hp and character.life != "up":
        set_life(game, character, "up", "got_up")
    elif not character.hp and character.life == "up":
        set_life(game, character, "dying", "dropped")


@for_each(events.Temp)
def grant_temp_hp(game: MechanicContext, character: Character, grant: events.Temp) -> None:
    if grant.replace or grant.amount >= character.temp_hp:
        character.temp_hp_from = 0
        set_temp_hp(game, character, grant.amount, "temp_granted")
    else:
        game.tell(character.key, "temp_kept", kept=character.temp_hp, offered=grant.amount)


def set_temp_hp(game: MechanicContext, character: Character, temp_hp: int, rule: str, **data: Any) -> None:
    before, character.temp_hp = character.temp_hp, temp_hp
    if game.tracing:
        game.changed(character, "temp_hp", before, temp_hp, rule, **data)
    if character.effects and not temp_hp:
        character.temp_hp_from = 0
        _tell_of_loss(game, character)


def _tell_of_loss(game: MechanicContext, character: Character) -> None:
    for watcher in AFTER_A_LOSS:
        watcher(game, character)


def refresh_maximum(game: MechanicContext, character: Character, rule: str, name: str = "") -> None:
    """Works out their maximum HP again.

    Call after any change to the sheet, a drain, exhaustion or the rules; or to the effect with this `name`.
    """
    drained = character.drain + character.lasting_drain
    maximum = character.sheet_max_hp - drained
    shifts = shifts_of_maximum(character) if character.effects else ()
    if shifts:
        maximum += sum(shift for _, shift in shifts if shift > 0)
        # An effect's penalty never takes the last point.
        maximum = max(maximum + sum(shift for _, shift in shifts if shift < 0), min(maximum, 1))
    halved = 0 < game.rules.max_hp_halved_from <= character.exhaustion
    maximum = max(maximum, 0) // (2 if halved else 1)
    if maximum == character.max_hp:
        return
    before, character.max_hp = character.max_hp, maximum
    data = {"sheet": character.sheet_max_hp, "drained": drained, "halved": halved, "effects": shifts}
    game.changed(character, "max_hp", before, maximum, "maximum", cause=rule, name=name, **data)
    if character.hp > maximum:
        game.changed(character, "hp", character.hp, maximum, "pulled_down", name=name)
        character.hp = maximum
    if not maximum:
        die(game, character, "no_maximum")


def refresh_form_maximum(game: MechanicContext, character: Character, form: Form) -> None:
    """Works out a form's maximum again, after a change to its drains or its effects. At 0 the form ends."""
    bonus = sum(shift for _, shift in shifts_of_maximum(character, of_form=True))
    maximum = max(form.sheet_max_hp + bonus - form.drain - form.lasting_drain, 0)
    if maximum == form.max_hp:
        return
    game.tell(character.key, "form_maximum", formerly=form.max_hp, max_hp=maximum)
    form.max_hp = maximum
    if form.hp > maximum:
        game.changed(character, "form", form.hp, maximum, "pulled_down", name="")
        form.hp = maximum
    if not maximum:
        _tell_of_loss(game, character)


@for_each(events.DeathSave)
def death_save(game: MechanicContext, character: Character, save: events.DeathSave) -> None:
    if character.life != "dying":
        game.reject(character.key, "not_dying")
    elif save.roll == 20 and not cannot_heal(character):
        gain_hp(game, character, 1, "natural_20")
    elif _is_failed(save):
        fail_death_saves(game, character, 2 if save.roll == 1 else 1)
    else:
        character.death_successes += 1
        _tell_death_saves(game, character, "death_save_passed")
        if character.death_successes >= DEATH_SAVES:
            set_life(game, character, "stable", "stabilized")


def _is_failed(save: events.DeathSave) -> bool:
    if isinstance(save.roll, str) or save.roll in (1, 20):
        return save.roll in ("fail", 1)
    return save.roll + save.bonus < DEATH_SAVE_DC


def fail_death_saves(game: MechanicContext, character: Character, count: int) -> None:
    character.death_failures = min(character.death_failures + count, DEATH_SAVES)
    _tell_death_saves(game, character, "death_save_failed" if count == 1 else "death_save_failed_twice")
    die_of_failures(game, character)


def die_of_failures(game: MechanicContext, character: Character) -> None:
    """Kills someone who has failed three death saves, unless an effect puts that off until it ends."""
    if character.death_failures == DEATH_SAVES and not any(each.terms.delays_death for each in character.effects):
        die(game, character, "three_failures")


def set_death_saves(game: MechanicContext, character: Character, successes: int | None, failures: int | None) -> None:
    if character.life == "dying":
        character.death_successes = character.death_successes if successes is None else successes
        character.death_failures = character.death_failures if failures is None else failures
        _tell_death_saves(game, character, "death_saves_set")
    elif successes or failures:
        game.reject(character.key, "not_dying")


def _tell_death_saves(game: MechanicContext, character: Character, rule: str) -> None:
    game.tell(character.key, rule, successes=character.death_successes, failures=character.death_failures)


@for_each(events.Stabilize)
def stabilize(game: MechanicContext, character: Character, _: events.Stabilize | None) -> None:
    if character.life == "dying":
        set_life(game, character, "stable", "stabilized")


def wake_if_due(game: MechanicContext, character: Character) -> None:
    if character.waking and character.waking[0] <= game.minute and not cannot_heal(character):
        gain_hp(game, character, 1, "woke")


def _waking_minute(game: MechanicContext, character: Character) -> int | None:
    return character.waking[0] if character.waking and character.left_at is None else None


@character_timer(Phase.RECOVERY, _waking_minute)
def _wake_the_stable(game: MechanicContext, character: Character) -> None:
    if character.waking:
        game.entry = character.waking[1]
        wake_if_due(game, character)


def die(game: MechanicContext, character: Character, rule: str, **data: Any) -> None:
    if character.life == "dead":
        return
    if character.hp:
        game.changed(character, "hp", character.hp, 0, "died")
        character.hp = 0
    set_life(game, character, "dead", rule, **data)
    character.saves = []


def set_life(game: MechanicContext, character: Character, life: Life, rule: str, **data: Any) -> None:
    if life == "stable" and character.death_failures == DEATH_SAVES:
        # Their death is only put off, and nothing but healing prevents it.
        return
    before, character.life = character.life, life
    character.death_successes = character.death_failures = 0
    character.waking = None
    if life == "stable":
        character.waking = (game.minute + game.rules.stable_minutes, game.entry)
        data["until"] = character.waking[0]
        game.set_alarm(_wake_the_stable, character.waking[0])
    if life == "dead":
        character.died_at = game.minute
    if life != "up" and character.down_since is None:
        character.down_since = game.minute
    elif life == "up" and character.down_since is not None:
        spell = Disturbance(character.key, "down", character.down_since, game.minute, game.entry)
        for span in game.state.ongoing:
            if span.activity == "rest" and (character.key in span.who or character.key in span.healers):
                span.disturbances.append(spell)
        character.down_since = character.died_at = None
    game.changed(character, "life", before, life, rule, **data)
    if life != "up":
        _tell_of_loss(game, character)
