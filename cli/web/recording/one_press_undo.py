"""Which undos and redos need no preview: those that only take back the last step, which the GM has seen."""

from ledger import events
from projections.outcome import Outcome
from projections.reading import Reading


def takes_back_last_step(outcome: Outcome, today: Reading, seen: int | None) -> bool:
    """Whether this undo or redo needs no preview.

    `today` holds the outcome's entry. `seen` is the last entry that the GM's page has shown, if it says.
    """
    event = outcome.event
    if not isinstance(event, events.Undo | events.Redo) or event.who or _may_reveal(outcome, today):
        return False
    taken = set(event.targets) if isinstance(event, events.Undo) else {event.undo or 0}
    if not min(taken) or (seen is not None and max(taken) > seen):
        return False
    later = (today.entry(number) for number in range(outcome.entry - 1, min(taken), -1) if number not in taken)
    return all(each.undone or isinstance(each.event, events.Undo | events.Redo) for each in later)


def _may_reveal(outcome: Outcome, today: Reading) -> bool:
    """Whether it might show the players a secret, which could not be taken back."""
    event = outcome.event
    if isinstance(event, events.Redo) and event.undo and today.entry(event.undo).event.secret:
        return True
    is_of_secret_undo = any(
        isinstance(each.event, events.Undo | events.Redo) and each.event.secret for each in outcome.corrected
    )
    return is_of_secret_undo or any(old.event.secret and not new.event.secret for old, new in outcome.changed)
