"""Effects: beginning them, and each way in which they end. What one does is in its terms, never in its name."""

from collections.abc import Callable
from typing import Literal

from msgspec import convert

from ledger import events, limits
from ledger.clock import HOUR
from ledger.events import EffectTerms
from projections.engine.effect_stacking import does_without, effect_formula_value, effects_named, set_constitution
from projections.engine.handler_registry import after_a_loss, for_each
from projections.engine.mechanic_context import MechanicContext
from projections.engine.mechanics.abilities import ability_among, spend_uses
from projections.engine.mechanics.afflictions import end_affliction
from projections.engine.mechanics.effects_in_rests import note_beginning, note_ending
from projections.engine.mechanics.exhaustion import shift_exhaustion
from projections.engine.mechanics.hit_dice import add_dice_bonus
from projections.engine.mechanics.hit_points import die_of_failures, gain_hp, refresh_maximum, set_temp_hp, wake_if_due
from projections.engine.mechanics.regeneration import begin_regenerating
from projections.engine.mechanics.sleep import skip_passed_marks
from projections.engine.mechanics.supplies import draw, report_shortfalls
from projections.engine.mechanics.wards import refill_ward
from projections.engine.state import Character, Effect, Form, SupplyUse
from projections.engine.timers import Phase, character_timer

Cause = Literal["time", "rest", "word", "used", "down", "death", "replaced", "chosen_again"]


@for_each(events.Effect)
def begin(game: MechanicContext, character: Character, event: events.Effect) -> None:
    terms = convert(event, EffectTerms, from_attributes=True)
    effect = Effect(event.name, game.entry, terms, event.amount)
    effect.amount = event.amount or effect_formula_value(terms.default_amount, character, effect)
    minutes = effect_formula_value(terms.hours, character, effect) * HOUR if terms.hours else terms.minutes
    effect.ends_at = None if minutes is None else game.minute + minutes
    if not character.hp and (terms.form_hp or terms.ends_when_down):
        game.reject(character.key, "needs_to_be_up", name=effect.name)
        return
    if len(character.effects) >= limits.EFFECTS and minutes != 0:
        game.reject(character.key, "too_many_effects", most=limits.EFFECTS)
        return
    if effect.name in character.had_once:
        game.reject(character.key, f"had_since_{character.had_once[effect.name]}_rest", name=effect.name)
        return
    # A feature that waits for a drop to 0 spends its use then.
    ability = None if terms.renewed_by else ability_among(character, event.spends)
    if ability and not spend_uses(game, character, ability, 1):
        return

    if terms.ward and refill_ward(game, character, effect):
        return
    if terms.others_temp_hp and not effects_named(character, effect.name):
        _give_less_than_to_owner(game, effect, event.who)
    if minutes != 0:
        _add_effect(game, character, effect)
    for kind in terms.cures:
        _cure(game, character, kind, terms.cures_only_one)
    _refresh_con_and_maximum(game, character, "effect_began", effect)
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
    terms, findings = effect.terms, len(game.findings)
    if terms.uses_kit:
        tally: dict[str, SupplyUse] = {}
        draw(game, character, "kits", 1, tally)
        report_shortfalls(game, tally)
    if hp := effect_formula_value(terms.hp_at_once, character, effect):
        gain_hp(game, character, hp, "effect_hp", data={"name": effect.name})
    if terms.dice_bonus:
        add_dice_bonus(game, character, effect.name, effect_formula_value(terms.dice_bonus, character, effect))
    if terms.once_until and not any(finding.void for finding in game.findings[findings:]):
        character.had_once[effect.name] = terms.once_until


def allow_again(character: Character, restores: str) -> None:
    """After a rest, lets the effects help again that do so only once until such a rest."""
    character.had_once = {name: rest for name, rest in character.had_once.items() if rest not in _reached(restores)}


def _reached(restores: str) -> list[str]:
    return {"short": ["short"], "all": ["short", "long"]}.get(restores, [])


def follow_features(game: MechanicContext, character: Character, sheet: events.Sheet) -> None:
    """Begins the standing effects that a sheet's classes give, and ends those that they no longer do."""
    _end_matching(game, character, lambda effect: effect.name in sheet.lost_features, "word")
    for feature in sheet.features:
        if not effects_named(character, feature.name) and len(character.effects) < limits.EFFECTS:
            effect = Effect(feature.name, game.entry, feature.terms)
            effect.amount = effect_formula_value(feature.terms.default_amount, character, effect)
            _add_effect(game, character, effect)
            _refresh_con_and_maximum(game, character, "effect_began", effect)


def _add_effect(game: MechanicContext, character: Character, effect: Effect) -> None:
    namesakes = effects_named(character, effect.name)
    effect.spent = any(other.spent for other in namesakes)
    if effect.terms.replaces:
        _end_matching(game, character, namesakes.__contains__, "chosen_again")
        namesakes = []
    same = (effect.terms, effect.amount, None)
    if effect.ends_at is not None:
        game.set_alarm(_expire, effect.ends_at)
    elif not effect.terms.form_hp:
        # A standing feature is had once, however often it is recorded.
        character.effects = [
            other
            for other in character.effects
            if other not in namesakes or (other.terms, other.amount, other.ends_at) != same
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
    _end_matching(game, character, lambda other: bool(other.terms.form_hp) and other is not effect, "replaced")
    if effect in character.effects:
        hp = max(effect_formula_value(effect.terms.form_hp, character, effect), 1)
        character.form = Form(hp, hp, effect.entry)
        game.changed(character, "form", 0, hp, "effect_gave", name=effect.name)


def hit_form(game: MechanicContext, character: Character, form: Form, amount: int) -> int:
    """Deals damage to an assumed form, such as a wild shape. Returns how much of it the form takes."""
    taken = min(amount, form.hp)
    form.hp -= taken
    game.changed(character, "form", form.hp + taken, form.hp, "form_hit", amount=amount)
    if not form.hp:
        _end_matching(game, character, lambda effect: effect.entry == form.entry, "used")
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
    if named := effects_named(character, word.name):
        _end_matching(game, character, named.__contains__, "word")
    else:
        game.tell(character.key, "effect_absent", name=word.name)


def after_rest(game: MechanicContext, character: Character, restores: str) -> None:
    """A rest ends and renews effects as it restores abilities: `restores` is "none", "short" or "all"."""
    reached = _reached(restores)
    _end_matching(game, character, lambda effect: effect.terms.until in reached, "rest")
    for effect in character.effects:
        if effect.spent and effect.terms.renewed_by in reached:
            _mark_spent(game, character, effect.name, False)


@after_a_loss
def _end_after_loss(game: MechanicContext, character: Character) -> None:
    if character.life == "dead":
        _end_matching(game, character, lambda effect: effect.ends_at is not None, "death")
    if character.life != "up":
        _end_matching(game, character, lambda effect: bool(effect.terms.ends_when_down or effect.terms.form_hp), "down")
    if not character.temp_hp:
        _end_matching(game, character, lambda effect: effect.terms.ends_with_temp_hp, "used")


def _next_end(game: MechanicContext, character: Character) -> int | None:
    if not character.effects:
        return None
    return min((effect.ends_at for effect in character.effects if effect.ends_at is not None), default=None)


@character_timer(Phase.EXPIRY, _next_end)
def _expire(game: MechanicContext, character: Character) -> None:
    for effect in tuple(character.effects):
        if effect.ends_at is not None and effect.ends_at <= game.minute and effect in character.effects:
            game.entry = character.entry_at(game.minute) or effect.entry
            _remove_effect(game, character, effect, "time")


def _end_matching(game: MechanicContext, character: Character, is_over: Callable[[Effect], bool], cause: Cause) -> None:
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
    if character.temp_hp_from == effect.entry:
        character.temp_hp_from = 0
        set_temp_hp(game, character, 0, "effect_took", name=effect.name)
    _refresh_con_and_maximum(game, character, "effect_ended", effect)
    if effect.terms.exhaustion_after and character.life != "dead":
        shift_exhaustion(game, character, effect.terms.exhaustion_after, "effect_took", name=effect.name)
    if "sleep" in effect.terms.needs_no and not does_without(character, "sleep"):
        skip_passed_marks(game, character)
    if effect.terms.delays_death:
        die_of_failures(game, character)
    if effect.terms.no_healing and character.left_at is None:
        wake_if_due(game, character)


def _refresh_con_and_maximum(game: MechanicContext, character: Character, rule: str, effect: Effect) -> None:
    terms, name = effect.terms, effect.name
    if not (terms.max_bonus or terms.max_penalty or terms.constitution):
        return
    old_score, old_maximum = character.con_score, character.max_hp
    set_constitution(character, old_score - character.con_bonus)
    if character.con_score != old_score:
        game.tell(character.key, "con_changed", old_score=old_score, score=character.con_score)
    refresh_maximum(game, character, rule, name)
    # Getting a maximum back heals nothing.
    if rule == "effect_began" and character.max_hp > old_maximum:
        gain_hp(game, character, character.max_hp - old_maximum, "effect_hp", data={"name": name}, in_form=False)
