"""Which effects count for a rest, and how they change what it needs.

One counts if it lasts from the rest's start for as long as the rest needs. Ending in that closing minute is enough.
"""

from ledger.events import EffectTerms
from projections.engine.mechanic_context import MechanicContext
from projections.engine.rules.model import RestKind
from projections.engine.state import Character, Effect, EffectInSpan, OngoingSpan


def note_beginning(game: MechanicContext, character: Character, effect: Effect) -> None:
    for span in _spans_changed_by(game, character, effect.terms):
        span.effect_changes.append(EffectInSpan(character.key, effect, began=game.minute))


def note_ending(game: MechanicContext, character: Character, effect: Effect) -> None:
    for span in _spans_changed_by(game, character, effect.terms):
        if change := _change_of(span, character, effect):
            change.ended = game.minute
        else:
            span.effect_changes.append(EffectInSpan(character.key, effect, ended=game.minute))


def _spans_changed_by(game: MechanicContext, character: Character, terms: EffectTerms) -> list[OngoingSpan]:
    spans = [span for span in game.state.ongoing if span.activity in ("rest", "awake") and character.key in span.who]
    changes_needs = terms.needs_no or terms.never_starves or terms.board or terms.shelter or terms.watch_minutes
    return spans if changes_needs or terms.rest_minutes or gives_in_rests(terms) else []


def gives_in_rests(terms: EffectTerms) -> bool:
    return bool(terms.rest_hp or terms.rest_temp_hp or terms.rest_dice or terms.rest_relief)


def _change_of(span: OngoingSpan, character: Character, effect: Effect) -> EffectInSpan | None:
    same = (character.key, effect.entry, effect.name)
    return next((each for each in span.effect_changes if (each.who, each.effect.entry, each.effect.name) == same), None)


def effects_lasting(character: Character, span: OngoingSpan, minutes: int) -> list[Effect]:
    """Their effects that have lasted so long from the start of the span, or of its current day."""
    if not span.effect_changes:
        return character.effects
    start = span.period_start
    needed = min(start + minutes, span.due)
    changed = (each for each in span.effect_changes if each.who == character.key and each.began <= start)
    return [
        *(effect for effect in character.effects if not _change_of(span, character, effect)),
        *(each.effect for each in changed if each.ended is None or each.ended >= needed),
    ]


def effects_counting(character: Character, span: OngoingSpan, kind: RestKind) -> list[Effect]:
    """Their effects that count for a rest of this kind."""
    if not span.effect_changes:
        return character.effects
    return effects_lasting(character, span, minutes_needed(character, kind, span))


def applies_to(terms: EffectTerms, kind: RestKind) -> bool:
    return kind.counts_as is not None and terms.in_rest in (None, kind.counts_as)


def minutes_needed(character: Character, kind: RestKind, span: OngoingSpan | None = None) -> int:
    """How long this kind of rest takes them. With no `span`, it goes by their running effects.

    Nothing lengthens a rest, nor shortens one of whole days.
    """
    minutes = kind.minutes_for(character.trance)
    if kind.daily or not (character.effects or (span and span.effect_changes)):
        return minutes
    for effect in effects_lasting(character, span, 0) if span else character.effects:
        shorter = effect.terms.rest_minutes
        is_shorter = 0 < shorter < minutes and applies_to(effect.terms, kind)
        if is_shorter and (span is None or effect in effects_lasting(character, span, shorter)):
            minutes = shorter
    return minutes


def is_unsafe(character: Character, span: OngoingSpan, kind: RestKind) -> bool:
    return character.key in span.unsafe and not any(
        effect.terms.shelter for effect in effects_counting(character, span, kind)
    )
