"""Mistakes of order: an entry that belongs a little earlier or later."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger import events, game_order
from ledger.timeline import Fact
from projections.queries.reconcile.mistake_odds import nearness, weighted_mistake
from projections.queries.reconcile.mistakes import Mistake, MistakeKind

_FARTHEST_MOVE = 3
_KEEP_THEIR_PLACE = (events.Span, events.Spend, events.Save, events.Join)


def wrong_orders(suspects: list[Fact], key: str, next_entry: int) -> Iterator[Mistake]:
    """Each move of one of this character's entries past the next few of theirs."""
    own = [
        (index, number, event)
        for index, (number, event) in enumerate(suspects)
        if key in event.who and not isinstance(event, events.Spend | events.Join)
    ]
    for place, (index, first, earlier) in enumerate(own):
        for distance, (later_index, second, later) in enumerate(own[place + 1 : place + 1 + _FARTHEST_MOVE], 1):
            factor = nearness(later_index - index, 2.5)
            moves_up = not isinstance(later, _KEEP_THEIR_PLACE)
            if moves_up:
                update = {"at": earlier.at, "order": game_order.right_before(earlier.order, next_entry)}
                yield weighted_mistake(
                    MistakeKind.CAME_BEFORE, factor, second, later, replace(later, **update), other=first
                )
            # Of two neighbours, moving either past the other comes to the same.
            if not isinstance(earlier, _KEEP_THEIR_PLACE) and (distance > 1 or not moves_up):
                is_span = isinstance(later, events.Span)
                slot = (
                    game_order.first_in_minute(next_entry)
                    if is_span
                    else game_order.right_after(later.order, next_entry)
                )
                update = {"at": later.end, "order": slot}
                yield weighted_mistake(
                    MistakeKind.CAME_AFTER, factor, first, earlier, replace(earlier, **update), other=second
                )
