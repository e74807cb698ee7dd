"""How likely each kind of mistake is.

Odds are relative. They weigh how often such a mistake happens against how natural the entry looks as it stands:
a hit that repeats the one before is suspect in itself, while any hit at all could have been meant for another.
"""

from typing import Any

from ledger import events
from projections.queries.reconcile.mistakes import Mistake, MistakeKind

ODDS = {
    MistakeKind.TWICE: 1200.0,
    MistakeKind.NEVER_RESTED: 240.0,
    MistakeKind.WRONG_PLACE: 70.0,
    MistakeKind.MISSING_PLACE: 50.0,
    MistakeKind.CAME_BEFORE: 21.0,
    MistakeKind.TRANSPOSED: 29.0,
    MistakeKind.RESISTED: 200.0,
    MistakeKind.NOT_HALVED: 50.0,
    MistakeKind.WRONG_CHARACTER: 13.0,
    MistakeKind.CAME_AFTER: 0.5,
    MistakeKind.WRONG_ABILITY: 10.0,
    MistakeKind.MISSING_DICE: 10.0,
    MistakeKind.WRONG_REST: 5.0,
    MistakeKind.HALVED: 0.6,
    MistakeKind.LEFT_OUT: 0.5,
    MistakeKind.NOT_THERE: 0.1,
    MistakeKind.NEVER_HAPPENED: 0.15,
    # These are for each place in which the entry could stand, and are shared out among the party and the amounts.
    MistakeKind.EFFECT_LEFT_ON: 48.0,
    MistakeKind.MISSING_HEALING: 16.0,
    MistakeKind.EFFECT_FORGOTTEN: 5.0,
    MistakeKind.MISSING_HIT: 6.0,
    MistakeKind.MISSING_ENTRY: 0.9,
    # For each place. Each character's hit dice at it then multiply that.
    MistakeKind.MISSING_REST: 0.5,
    MistakeKind.DICE_AT_MISSING_REST: 0.7,
}


def weighted_mistake(
    kind: MistakeKind, factor: float, number: int, was: events.Event, *more: Any, **named: Any
) -> Mistake:
    """A mistake in a recorded entry, with its kind's odds times `factor`."""
    return Mistake(kind, ODDS[kind] * factor, number, was, *more, **named)


def nearness(entries_apart: int, reach: float) -> float:
    """A factor that falls with distance, since a mistake seldom spans more entries than a GM has in mind at once."""
    return 1 / (entries_apart + (entries_apart / reach) ** 4)
