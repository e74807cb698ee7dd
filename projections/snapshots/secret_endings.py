"""Public effects and afflictions that a secret entry ended. For the players they last until they would have ended."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger import events
from ledger.game_order import END, Position
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.state import Affliction, Character, Effect
from projections.engine.steps_and_findings import Step
from projections.snapshots.checkpoint_folds import CheckpointFolds
from projections.snapshots.secret_entries import Secrets

_ENDING_TOPICS = events.topics_of(events.End, events.Cure, events.Effect, events.Cast)


class SecretlyEnded(NamedTuple):
    """`condition` is one that the character has lost. `last_step` is how the players saw it end, if they have."""

    who: str
    condition: Effect | Affliction
    last_step: Step | None


def secretly_ended(folds: CheckpointFolds, secrets: Secrets, until: Position) -> Iterator[SecretlyEnded]:
    """Each is followed from the secret entry to `until`, in a fold that leaves out the secret endings."""
    hidden = secrets.hidden(_ENDING_TOPICS)
    endings = {number: event for number, event in hidden if event.position <= until and _may_end(secrets, event)}
    for number, event in endings.items():
        fold = folds.fold_before(event.position).copy(tracing=True)
        lost = _lost_by(secrets, fold, (number, event))
        later = (fact for fact in folds.timeline.facts(event.position, until) if fact[0] not in endings)
        while lost and (fact := next(later, None)):
            fold.apply([fact])
            yield from _take_ended(fold, lost)
        if lost:
            fold.advance(max(fold.state.now, event.at) if until == END else until[0])
            yield from _take_ended(fold, lost)
        yield from (SecretlyEnded(who, condition, None) for who, condition in lost)


def _may_end(secrets: Secrets, event: events.Event) -> bool:
    if isinstance(event, events.Effect) and not _ends_others(event):
        # It can only take the place of one with its own name.
        return not all(secrets.hides_name(who, event.name) for who in event.who)
    return True


def _ends_others(event: events.Effect) -> bool:
    takes_concentration = event.stops_concentration or (isinstance(event, events.Cast) and event.concentration)
    takes_a_place = event.form_hp or event.caster_shares_damage
    return bool(takes_concentration or takes_a_place or event.cures or event.ends or event.ends_one_of)


def _lost_by(secrets: Secrets, fold: Fold, fact: Fact) -> list[tuple[str, Effect | Affliction]]:
    """The public conditions in this fold that the fact would end, each with its bearer."""
    after = fold.copy()
    after.apply([fact])
    return [
        (who, condition)
        for who, character in fold.state.characters.items()
        for condition in _conditions(character)
        if condition not in _conditions(after.state.characters[who]) and not secrets.hides_entry(condition.entry)
    ]


def _take_ended(fold: Fold, lost: list[tuple[str, Effect | Affliction]]) -> Iterator[SecretlyEnded]:
    """Removes from `lost` those that the fold's latest steps have ended."""
    for who, condition in tuple(lost):
        if condition not in _conditions(fold.state.characters[who]):
            lost.remove((who, condition))
            endings = (step for step in fold.steps if step.who == who and _is_end_of(condition, step))
            if step := next(endings, None):
                yield SecretlyEnded(who, condition, step)
    fold.steps.clear()


def _is_end_of(condition: Effect | Affliction, step: Step) -> bool:
    if isinstance(condition, Effect):
        return step.rule == "effect_ended" and step.data["began"] == condition.entry
    return step.rule == "affliction_ended" and step.data["name"] == condition.name


def _conditions(character: Character) -> list[Effect | Affliction]:
    return [*character.effects, *character.afflictions]
