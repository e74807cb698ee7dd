"""Where to start reading the story, so as to have all that a change at some place can bear on."""

from collections.abc import Iterator
from itertools import chain, islice

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import BEGINNING, CLOSING, END, LOWEST_TYPED, Position
from projections.engine.fold import Fold
from projections.episodes import just_before
from projections.snapshots.history import History
from projections.story.order import story_key

_MOST_ENTRIES_BACK = 500
_MOST_SPANS_BACK = 20
# So many hits in a row are enough to show how the next entry hangs on those before it.
_RUN_UP = 3
_ALL_BUT_AMENDMENTS = [topic for topic, kind in events.EVENT_TYPES.items() if not issubclass(kind, events.Amend)]


def state_and_entries_from(
    history: History, first: Position, until: Position = END, *, skip_amendments: bool = False
) -> tuple[Fold, Iterator[CorrectedEntry]]:
    """A state from before `first` with no span under way, and every entry from there on, in game order.

    `skip_amendments` leaves out those that are listed beside the entry at `first`, of which there may be a pile.
    """
    start = min([_before_all_typed_later(history, first), *_before_camps_woken_later(history, first)])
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


def _before_camps_woken_later(history: History, first: Position) -> Iterator[Position]:
    """The start of each camp that `first` was typed in. By the clock its night may be over, if it ends that minute."""
    rests = history.timeline.in_order(until=first, backwards=True, topics=events.topics_of(events.Rest))
    for number, rest, undone in islice(rests, _MOST_SPANS_BACK):
        if isinstance(rest, events.Rest) and rest.camp and not undone and story_key(number, rest) > first[1]:
            yield just_before(history.corrected(rest.camp).event)


def _before_all_typed_later(history: History, first: Position) -> Position:
    """A position before every entry that may have been typed after `first`.

    Someone whose own clock lags may have entries earlier in the game that were typed after `first`.
    """
    timeline = history.timeline
    state = history.checkpoint_before(first)[0].state
    unmet = {key for key, each in state.characters.items() if each.takes_part}
    nearest = [*islice(timeline.in_order(until=first, backwards=True), _RUN_UP)]
    # Within a minute, entries are in the order in which they were typed. So a long fight need not be read through.
    is_mid_fight = sum(_is_plainly_in(first[0], item) for item in nearest) == _RUN_UP
    is_mid_fight = is_mid_fight and history.outline.splits.separation_at(first) is None
    earlier = timeline.in_order(until=(first[0], LOWEST_TYPED) if is_mid_fight else first, backwards=True)
    start, any_typed_later = BEGINNING, False
    for _, event, undone in islice(earlier, _MOST_ENTRIES_BACK):
        start = just_before(event)
        any_typed_later |= event.order > first[1]
        was_typed_before = event.order < first[1] and not isinstance(event, events.Correction | events.Spend)
        if was_typed_before and not undone and not isinstance(event, events.Save):
            unmet.difference_update(event.who)
            if not unmet and state.characters:
                break
    return just_before(nearest[-1].event) if is_mid_fight and not any_typed_later else start


def _is_plainly_in(minute: int, item: CorrectedEntry) -> bool:
    """Whether it is a hit or a healing that stands, and has this minute only by following the entry before."""
    event = item.event
    follows = event.stated is None and not event.estimated and not event.meanwhile
    return isinstance(event, events.Damage | events.Heal) and event.at == minute and follows and not item.undone
