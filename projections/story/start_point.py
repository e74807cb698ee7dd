"""Where to start reading the story, so as to have all that a change at some place can bear on."""

from collections.abc import Iterator
from itertools import chain, islice

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import BEGINNING, CLOSING, END, Position
from projections.engine.fold import Fold
from projections.episodes import just_before
from projections.snapshots.history import History

_MOST_ENTRIES_BACK = 500
_MOST_SPANS_BACK = 20
_ALL_BUT_AMENDMENTS = [topic for topic, kind in events.EVENT_TYPES.items() if not issubclass(kind, events.Amend)]


def state_and_entries_from(
    history: History, first: Position, until: Position = END, *, skip_amendments: bool = False
) -> tuple[Fold, Iterator[CorrectedEntry]]:
    """A state from before `first` with no span under way, and every entry from there on, in game order.

    `skip_amendments` leaves out those that are listed beside the entry at `first`, of which there may be a pile.
    """
    start = _before_all_typed_later(history, first)
    fold = history.fold_to(start)
    for _ in range(_MOST_SPANS_BACK):
        state = fold.state
        begun = {span.entry for span in state.ongoing}
        begun.update(each.last_entry for each in state.characters.values() if each.busy_until > start[0])
        if not begun:
            break
        spans = [history.corrected(number).event for number in begun]
        spans += [history.corrected(each.camp).event for each in spans if isinstance(each, events.Rest) and each.camp]
        start = min(map(just_before, spans))
        fold = history.fold_to(start)
    in_order, beyond = history.timeline.in_order, (first[0], first[1] + CLOSING)
    if not skip_amendments or until < beyond:
        return fold, in_order(start, until)
    beside = in_order(first, beyond, topics=_ALL_BUT_AMENDMENTS)
    return fold, chain(in_order(start, first), beside, in_order(beyond, until))


def _before_all_typed_later(history: History, first: Position) -> Position:
    """A position before every entry that may have been typed after `first`.

    Someone whose own clock lags may have entries earlier in the game that were typed after `first`.
    """
    timeline = history.timeline
    state = history.checkpoint_before(first)[0].state
    unmet = {key for key, each in state.characters.items() if each.takes_part}
    start = BEGINNING
    for _, event, undone in islice(timeline.in_order(until=first, backwards=True), _MOST_ENTRIES_BACK):
        start = just_before(event)
        was_typed_before = event.order < first[1] and not isinstance(event, events.Correction | events.Spend)
        if was_typed_before and not undone and not isinstance(event, events.Save):
            unmet.difference_update(event.who)
            if not unmet and state.characters:
                break
    return start
