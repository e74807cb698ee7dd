"""Each way in which an effect ends, and with the last of its bearers a caster's concentration."""

from collections.abc import Callable
from typing import Literal

from ledger import events
from ledger.name_matching import caseless
from projections.engine.effect_stacking import (
    concentrated_on,
    does_without,
    effects_named,
    set_constitution,
)
from projections.engine.handler_registry import after_a_loss, for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.abilities import ability_among, spend_uses
from projections.engine.mechanics.effects_in_rests import note_ending
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.mechanics.hit_points import (
    die_of_failures,
    gain_hp,
    refresh_form_maximum,
    refresh_maximum,
    set_temp_hp,
    wake_if_due,
)
from projections.engine.mechanics.sleep import skip_passed_marks
from projections.engine.state import Character, Effect, Form
from projections.engine.timers import Phase, character_timer

Cause = Literal["time", "rest", "word", "used", "down", "death", "replaced", "chosen_again", "with_form", "with_caster"]
# Why a caster stops concentrating.
Lapse = Literal["over", "word", "down", "stopped", "another"]


def allow_again(character: Character, restores: str) -> None:
    """After a rest, lets the effects help again that do so only once until such a rest."""
    character.had_once = {name: rest for name, rest in character.had_once.items() if rest not in _reached(restores)}


def _reached(restores: str) -> list[str]:
    return {"short": ["short"], "all": ["short", "long"]}.get(restores, [])


def hit_form(game: MechanicContext, character: Character, form: Form, amount: int) -> int:
    """Deals damage to an assumed form, such as a wild shape. Returns how much of it the form takes."""
    taken = min(amount, form.hp)
    form.hp -= taken
    game.changed(character, "form", form.hp + taken, form.hp, "form_hit", amount=amount)
    if not form.hp:
        end_matching(game, character, lambda effect: effect.entry == form.entry, "used")
    return taken


def use_up(game: MechanicContext, character: Character, effect: Effect) -> None:
    _use_up_for_bearer(game, character, effect)
    if effect.terms.shared:
        for other in game.state.characters.values():
            if theirs := next((each for each in other.effects if each.entry == effect.entry and not each.spent), None):
                _use_up_for_bearer(game, other, theirs)


def _use_up_for_bearer(game: MechanicContext, character: Character, effect: Effect) -> None:
    if not effect.terms.renewed_by:
        _remove_effect(game, character, effect, "used")
        return
    _mark_spent(game, character, effect.name, True)
    if (ability := ability_among(character, [effect.name])) and character.abilities[ability].left:
        spend_uses(game, character, ability, 1)


def _mark_spent(game: MechanicContext, character: Character, name: str, spent: bool) -> None:
    namesakes = effects_named(character, name)
    for effect in namesakes:
        effect.spent = spent
    rule = "effect_spent" if spent else "effect_renewed"
    game.changed(character, "effect", len(namesakes), len(namesakes), rule, name=name)


@for_each(events.End, dead_too=True, away_too=True)
def end(game: MechanicContext, character: Character, word: events.End) -> None:
    named = effects_named(character, word.name)
    if caseless(character.concentrating or "") == caseless(word.name):
        end_concentration(game, character, "word")
    elif not named:
        game.tell(character.key, "effect_absent", name=word.name)
    end_matching(game, character, named.__contains__, "word")


def end_concentration(game: MechanicContext, caster: Character, lapse: Lapse, spell: Effect | None = None) -> None:
    """Ends the spell that they concentrate on, if any, for all its bearers. `spell` is given if it is gone."""
    if (name := caster.concentrating) is None:
        return
    caster.concentrating = None
    began = held.entry if (held := spell or concentrated_on(game.state, caster.key)) else 0
    game.changed(caster, "concentrating", name, None, "concentration_ended", name=name, began=began, lapse=lapse)
    _end_spells_of(game, caster, lambda effect: effect.concentration)


def end_bonds(game: MechanicContext, caster: Character) -> None:
    """Ends the spells by which they share someone's damage."""
    _end_spells_of(game, caster, lambda effect: effect.terms.caster_shares_damage)


def _end_spells_of(game: MechanicContext, caster: Character, is_over: Callable[[Effect], bool]) -> None:
    for bearer in game.state.characters.values():
        end_matching(game, bearer, lambda effect: effect.caster == caster.key and is_over(effect), "with_caster")


def after_rest(game: MechanicContext, character: Character, restores: str) -> None:
    """A rest ends and renews effects as it restores abilities: `restores` is "none", "short" or "all"."""
    reached = _reached(restores)
    end_matching(game, character, lambda effect: effect.terms.until in reached, "rest")
    for effect in character.effects:
        if effect.spent and effect.terms.renewed_by in reached:
            _mark_spent(game, character, effect.name, False)


@after_a_loss
def _end_after_loss(game: MechanicContext, character: Character) -> None:
    if character.life != "up":
        end_concentration(game, character, "down")
        end_bonds(game, character)
    if character.life == "dead":
        end_matching(game, character, lambda effect: effect.ends_at is not None, "death")
    if character.life != "up":
        end_matching(game, character, lambda effect: bool(effect.terms.ends_when_down or effect.terms.form_hp), "down")
    if (form := character.form) and not form.max_hp:
        end_matching(game, character, lambda effect: effect.entry == form.entry, "used")
    if not character.temp_hp:
        end_matching(game, character, lambda effect: effect.terms.ends_with_temp_hp, "used")


def _next_end(game: MechanicContext, character: Character) -> int | None:
    if not character.effects:
        return None
    return min((effect.ends_at for effect in character.effects if effect.ends_at is not None), default=None)


@character_timer(Phase.EXPIRY, _next_end)
def expire(game: MechanicContext, character: Character) -> None:
    for effect in tuple(character.effects):
        if effect.ends_at is not None and effect.ends_at <= game.minute and effect in character.effects:
            game.entry = character.entry_at(game.minute) or effect.entry
            _remove_effect(game, character, effect, "time")


def end_matching(game: MechanicContext, character: Character, is_over: Callable[[Effect], bool], cause: Cause) -> None:
    for effect in tuple(character.effects):
        # The end of one may kill, and so end the others.
        if is_over(effect) and effect in character.effects:
            _remove_effect(game, character, effect, cause)


def _remove_effect(game: MechanicContext, character: Character, effect: Effect, cause: Cause) -> None:
    character.effects.remove(effect)
    if game.state.ongoing:
        note_ending(game, character, effect)
    left = len(effects_named(character, effect.name))
    game.changed(character, "effect", left + 1, left, "effect_ended", name=effect.name, began=effect.entry, cause=cause)
    if (form := character.form) and form.entry == effect.entry:
        character.form = None
        if form.hp:
            game.changed(character, "form", form.hp, 0, "effect_took", name=effect.name)
        end_matching(game, character, lambda other: other.of_form, "with_form")
    caster = game.state.characters.get(effect.caster) if effect.concentration else None
    if caster and not concentrated_on(game.state, caster.key):
        end_concentration(game, caster, "over", effect)
    if character.temp_hp_from == effect.entry:
        character.temp_hp_from = 0
        set_temp_hp(game, character, 0, "effect_took", name=effect.name)
    refresh_con_and_maximum(game, character, "effect_ended", effect)
    if effect.terms.exhaustion_after and character.life != "dead":
        shift_exhaustion(game, character, effect.terms.exhaustion_after, "effect_took", name=effect.name)
    if "sleep" in effect.terms.needs_no and not does_without(character, "sleep"):
        skip_passed_marks(game, character)
    if effect.terms.delays_death:
        die_of_failures(game, character)
    if effect.terms.no_healing and character.left_at is None:
        wake_if_due(game, character)


def refresh_con_and_maximum(game: MechanicContext, character: Character, rule: str, effect: Effect) -> None:
    terms, name = effect.terms, effect.name
    if not (terms.max_bonus or terms.max_penalty or terms.constitution):
        return
    pool = character.form if character.form and effect.of_form else character
    old_score, old_maximum = character.con_score, pool.max_hp
    set_constitution(character, old_score - character.con_bonus)
    if character.con_score != old_score:
        game.tell(character.key, "con_changed", old_score=old_score, score=character.con_score)
    refresh_maximum(game, character, rule, name)
    if isinstance(pool, Form):
        refresh_form_maximum(game, character, pool)
    # Getting a maximum back heals nothing.
    if rule == "effect_began" and pool.max_hp > old_maximum:
        gained = pool.max_hp - old_maximum
        gain_hp(game, character, gained, "rose_with_maximum", data={"name": name}, in_form=effect.of_form)
