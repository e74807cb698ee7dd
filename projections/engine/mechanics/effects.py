"""The beginning of an effect. What one does is in its terms, never in its name."""

from collections.abc import Iterable

from msgspec import convert

from ledger import events, limits
from ledger.clock import HOUR
from ledger.events import EffectTerms
from projections.engine.effect_stacking import effect_formula_value, effects_named
from projections.engine.handler_registry import for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.abilities import ability_among, spend_uses
from projections.engine.mechanics.afflictions import end_affliction, lift, suffers
from projections.engine.mechanics.effect_endings import end_concentration, end_matching, expire, refresh_con_and_maximum
from projections.engine.mechanics.effects_in_rests import note_beginning
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.mechanics.hit_dice import add_dice_bonus, next_die, shift_dice
from projections.engine.mechanics.hit_points import (
    gain_hp,
    set_temp_hp,
    stabilize,
)
from projections.engine.mechanics.regeneration import begin_regenerating
from projections.engine.mechanics.revival import revive_with
from projections.engine.mechanics.supplies import draw, report_shortfalls
from projections.engine.mechanics.wards import raise_ward
from projections.engine.state import Character, Effect, Form, SupplyUse


@for_each(events.Effect, dead_too=True)
def take_effect(game: MechanicContext, character: Character, event: events.Effect) -> None:
    if not may_begin(game, character, event):
        return
    # A feature that waits for a drop to 0 spends its use then.
    ability = None if event.renewed_by else ability_among(character, event.spends)
    if not ability or spend_uses(game, character, ability, 1):
        begin(game, character, event)


def may_begin(game: MechanicContext, character: Character, event: events.Effect) -> bool:
    """Whether they can take this effect. If not, the entry is rejected for them."""
    key, name, had_until = character.key, event.name, character.had_once.get(event.name)
    if (character.life == "dead") != event.revives:
        game.reject(key, "not_dead" if event.revives else "dead")
    elif not character.hp and (event.form_hp or event.ends_when_down):
        game.reject(key, "needs_to_be_up", name=name)
    elif len(character.effects) >= limits.EFFECTS and (event.hours or event.minutes != 0):
        game.reject(key, "too_many_effects", most=limits.EFFECTS)
    elif had_until:
        game.reject(key, "had_since_short_rest" if had_until == "short" else "had_since_long_rest", name=name)
    elif event.dice_bonus and not (character.allowance and character.allowance.at == game.minute):
        game.reject(key, "no_rest_just_ended", name=name)
    elif event.uses_hit_die and not character.hd:
        game.reject(key, "no_such_die", faces=next(iter(character.dice)))
    else:
        return True
    return False


def begin(game: MechanicContext, character: Character, event: events.Effect, caster: str = "") -> None:
    """Begins an effect that `may_begin`, and that has been paid for."""
    terms = convert(event, EffectTerms, from_attributes=True)
    effect = Effect(event.name, game.entry, terms, event.amount, caster=caster)
    effect.concentration = bool(caster) and isinstance(event, events.Cast) and event.concentration
    effect.amount = event.amount or effect_formula_value(terms.default_amount, character, effect)
    minutes = effect_formula_value(terms.hours, character, effect) * HOUR if terms.hours else terms.minutes
    effect.ends_at = None if minutes is None else game.minute + minutes
    effect.of_form = bool(character.form and terms.max_bonus and minutes and event.may_go_to_form and not terms.form_hp)
    if terms.ward and raise_ward(game, character, effect):
        return
    if terms.others_temp_hp and not effects_named(character, effect.name):
        _give_less_than_to_owner(game, effect, event.who)
    if terms.revives:
        revive_with(game, character, max(effect_formula_value(terms.hp_at_once, character, effect), 1))
    if minutes != 0:
        _add_effect(game, character, effect)
    if terms.stops_concentration:
        end_concentration(game, character, "stopped")
    _end_ailments(game, character, terms)
    refresh_con_and_maximum(game, character, "effect_began", effect)
    if terms.temp_hp and character.life != "dead":
        _grant_temp_hp(game, character, effect)
    if terms.form_hp and character.life == "up":
        _take_form(game, character, effect)
    if character.life != "dead":
        _help_at_once(game, character, effect)


def _give_less_than_to_owner(game: MechanicContext, effect: Effect, who: tuple[str, ...]) -> None:
    """Sets the amount for someone who lacks this feature, from the levels of the one named who has it."""
    named = filter(None, map(game.state.characters.get, who))
    if owner := next((each for each in named if effects_named(each, effect.name)), None):
        effect.amount = effect_formula_value(effect.terms.others_temp_hp, owner, effect)


def _help_at_once(game: MechanicContext, character: Character, effect: Effect) -> None:
    terms = effect.terms
    if terms.uses_kit:
        tally: dict[str, SupplyUse] = {}
        draw(game, character, "kits", 1, tally)
        report_shortfalls(game, tally)
    if terms.uses_hit_die:
        faces = next_die(character.held, 0)
        shift_dice(character, -1)
        game.changed(character, "hd", character.hd + 1, character.hd, "die_spent", faces=faces)
    if not terms.revives and (hp := effect_formula_value(terms.hp_at_once, character, effect)):
        gain_hp(game, character, hp, "effect_hp", data={"name": effect.name})
    if terms.stabilizes:
        stabilize(game, character, None)
    if terms.dice_bonus and character.allowance:
        bonus = effect_formula_value(terms.dice_bonus, character, effect)
        add_dice_bonus(game, character, character.allowance, effect.name, bonus)
    if terms.once_until:
        character.had_once[effect.name] = terms.once_until


def follow_features(game: MechanicContext, character: Character, sheet: events.Sheet) -> None:
    """Begins the standing effects that a sheet's classes give, and ends those that they no longer do."""
    end_matching(game, character, lambda effect: effect.name in sheet.lost_features, "word")
    for feature in sheet.features:
        if not effects_named(character, feature.name) and len(character.effects) < limits.EFFECTS:
            effect = Effect(feature.name, game.entry, feature.terms)
            effect.amount = effect_formula_value(feature.terms.default_amount, character, effect)
            _add_effect(game, character, effect)
            refresh_con_and_maximum(game, character, "effect_began", effect)


def _add_effect(game: MechanicContext, character: Character, effect: Effect) -> None:
    namesakes = effects_named(character, effect.name)
    effect.spent = any(other.spent for other in namesakes)
    if effect.terms.replaces:
        end_matching(game, character, namesakes.__contains__, "chosen_again")
        namesakes = []
    same = (effect.terms, effect.amount, None)
    if effect.ends_at is not None:
        game.set_alarm(expire, effect.ends_at)
    elif not (effect.terms.form_hp or effect.concentration):
        # A standing feature is had once, however often it is recorded.
        character.effects = [
            other
            for other in character.effects
            if other not in namesakes or other.concentration or (other.terms, other.amount, other.ends_at) != same
        ]
    character.effects.append(effect)
    if game.state.ongoing and not any(other.ends_at is None for other in namesakes):
        note_beginning(game, character, effect)
    if effect.terms.regenerates:
        begin_regenerating(game, effect)
    data = {"name": effect.name, "until": effect.ends_at, "per": effect.terms.until}
    game.changed(
        character, "effect", len(namesakes), len(effects_named(character, effect.name)), "effect_began", **data
    )


def _end_ailments(game: MechanicContext, character: Character, terms: EffectTerms) -> None:
    for kind in terms.cures:
        _cure(game, character, kind, terms.cures_only_one)
    for name in (*ailments_among(character, terms.ends), *ailments_among(character, terms.ends_one_of)[:1]):
        if named := effects_named(character, name):
            end_matching(game, character, named.__contains__, "word")
        else:
            lift(game, character, name)


def ailments_among(character: Character, names: Iterable[str]) -> list[str]:
    """Those that they have, of these effects and kinds of affliction."""
    return [name for name in names if effects_named(character, name) or suffers(character, name)]


def _cure(game: MechanicContext, character: Character, kind: str, only_one: bool) -> None:
    if kind == "exhaustion":
        shift_exhaustion(game, character, -1 if only_one else -character.exhaustion, "cured")
    count = sum(affliction.kind == kind for affliction in character.afflictions)
    for _ in range(1 if only_one else count):
        end_affliction(game, character, kind)


def _grant_temp_hp(game: MechanicContext, character: Character, effect: Effect) -> None:
    offered = effect_formula_value(effect.terms.temp_hp, character, effect)
    # Of two equal grants, keep the one that no effect will take away.
    if offered > character.temp_hp or (offered == character.temp_hp and character.temp_hp_from):
        character.temp_hp_from = effect.entry if effect.terms.takes_temp_hp and effect in character.effects else 0
        set_temp_hp(game, character, offered, "effect_gave", name=effect.name)
    else:
        game.tell(character.key, "temp_kept", kept=character.temp_hp, offered=offered)


def _take_form(game: MechanicContext, character: Character, effect: Effect) -> None:
    end_matching(game, character, lambda other: bool(other.terms.form_hp) and other is not effect, "replaced")
    if effect in character.effects:
        hp = max(effect_formula_value(effect.terms.form_hp, character, effect), 1)
        character.form = Form(hp, hp, effect.entry, hp)
        game.changed(character, "form", 0, hp, "effect_gave", name=effect.name)
