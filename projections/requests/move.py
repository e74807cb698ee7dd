"""The request to move entries: to another place in the story, or to another time."""

import re
from typing import Annotated

from ledger import events, game_order
from ledger.clock import parse_duration
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.game_order import Position
from ledger.number_parsing import is_in_words
from ledger.timeline import position_of
from projections.command_fields import CORRECTING, About, Field
from projections.requests.common_fields import Duration
from projections.requests.event_builder import CommonFields, EventBuilder
from projections.requests.undo_redo import ENTRIES, Correction, Entries, check_not_first, numbers_named, standing_fact


class Move(Correction):
    """Moves entries to another place or time. `entries` is a number, a range such as `5..9`, or several numbers.

    Give one of at, after, before, earlier and later.
    """

    command = "move"
    about = About(
        CORRECTING,
        "Move",
        "перенести",
        "Move entries to another place in the story, or to another time.",
        "Next to another entry, later entries happen when they would have if you had typed it there."
        " Given a time, nothing else moves.",
        arguments=("entries",),
        example={"entries": "last short rest", "before": "ogre"},
        omits=("meanwhile",),
        hints={
            "at": 'When it happened, such as 14:05 or "day 3 14:05".',
            "after": "Right after this entry, scene, fight or rest.",
            "before": "Right before this entry, scene, fight or rest.",
        },
    )
    entries: Annotated[Entries | tuple[int, ...], ENTRIES]
    earlier: Annotated[Duration | None, Field("duration", "Earlier by", "Earlier by this much.", "раньше")] = None
    later: Annotated[Duration | None, Field("duration", "Later by", "Later by this much.", "позже")] = None

    def event(self, draft: EventBuilder) -> events.Event:
        beside = self.before if self.after is None else self.after
        if [self.at, beside, self.earlier, self.later].count(None) != 3 or self.meanwhile:
            raise BadInput(
                "no_destination",
                "Give exactly one of {field.at}, {field.after}, {field.before}, {field.earlier} and {field.later}.",
            )
        items = sorted(self._items(draft), key=position_of)
        common = self.common(draft, items[0].number)
        if self.is_anchored and not self.keep_times and (move := self._in_story(draft, items, common)):
            return move
        draft.keeps_times = True
        places = self._places(draft, items)
        for item, place in zip(items, places, strict=True):
            draft.checked(place, item.event.end - item.event.at)
        is_stated = draft.anchors.as_anchored(self).at is not None
        fixed = [item.number for item in items if item.event.stated is not None or (is_stated and item is items[0])]
        targets = tuple(item.number for item in items)
        return events.Move(**common, targets=targets, places=tuple(places), fixed=tuple(fixed))

    def _items(self, draft: EventBuilder) -> list[CorrectedEntry]:
        listed = (
            self.entries.split(",")
            if isinstance(self.entries, str) and re.fullmatch(r"\d+(,\d+)+", self.entries)
            else self.entries
        )
        numbers = (
            [draft.corrected(each).number for each in listed]
            if isinstance(listed, tuple | list)
            else numbers_named(draft, listed)
        )
        rows = draft.history.timeline.rows
        if len(numbers) == 1 or isinstance(listed, tuple | list) or is_in_words(listed):
            items = [standing_fact(draft, number) for number in dict.fromkeys(numbers)]
        else:
            check_not_first(numbers[0])
            items = [item for item in rows.numbered(numbers[0], numbers[-1]) if not item.undone]
        # A camp and the rest that ends it start together.
        camps = [item.number for item in items if isinstance(item.event, events.Camp)]
        partners = [*rows.children(camps), *(i.event.camp for i in items if isinstance(i.event, events.Rest))]
        items += [draft.corrected(number) for number in set(partners) if number and number not in numbers]
        movable = [item for item in items if not isinstance(item.event, events.Correction | events.Spend)]
        if not movable:
            raise BadInput("nothing_to_move", "Nothing there can be moved: hit dice go with their rest. Move the rest.")
        return movable

    def _in_story(self, draft: EventBuilder, items: list[CorrectedEntry], common: CommonFields) -> events.Move | None:
        """The move for when later times follow it.

        None for a span that goes inside a rest, which moves nothing else.
        """
        from projections.story.move_blocks import block_of

        block, inside = block_of(
            draft.history, [item for item in items if not item.undone], draft.anchors.of(self)[0].number
        )
        self._check_anchor(draft, block)
        first = block[0].event
        takes_time = any(isinstance(item.event, events.Span | events.Camp) for item in block)
        beside = draft.beside(self, [item.number for item in block], takes_time=takes_time)
        placement = beside.placement(first)
        if placement.inside_night and takes_time:
            return None
        fixed = {item.number for item in block} if placement.inside else inside
        start, orders, wakes = beside.order_for(draft.number), {}, []
        for index, (number, event, _) in enumerate(block):
            orders[number] = game_order.in_run(start, index)
            if isinstance(event, events.Rest) and event.camp in orders:
                wakes.append((number, orders[number]))
                orders[number] = game_order.right_after(orders[event.camp], draft.number)
            follows = placement.slot.follows if number == block[0].number else not event.estimated
            draft.slots[number] = placement.slot._replace(follows=follows and number not in fixed)
        places = [(max(item.event.at + placement.minute - first.at, 0), orders[item.number]) for item in block]
        draft.checked(places[0], 0)
        return events.Move(
            **common, targets=tuple(orders), places=tuple(places), fixed=tuple(sorted(fixed)), wakes=tuple(wakes)
        )

    def _check_anchor(self, draft: EventBuilder, items: list[CorrectedEntry]) -> None:
        number, anchor, _ = draft.anchors.of(self)[0]
        moving = {item.number for item in items}
        if number in moving or (isinstance(anchor, events.Spend) and anchor.rest in moving):
            raise BadInput("moved_beside_itself", "An entry cannot be placed next to itself. Name another.")

    def _places(self, draft: EventBuilder, items: list[CorrectedEntry]) -> list[Position]:
        """The entries' new places, for when nothing else moves."""
        start, end = items[0].event.at, max(item.event.end for item in items)
        slot = None
        placed = draft.anchors.as_anchored(self)
        if placed.is_anchored:
            placed._check_anchor(draft, items)
            (_, anchor, _), is_before = draft.anchors.of(placed)
            slot = draft.anchors.right_before(anchor) if is_before else draft.anchors.right_after(anchor)
            shift = slot[0] - (end if is_before and self.at is None else start)
        elif self.at is not None:
            shift = draft.time(self.at) - start
        elif self.earlier is not None:
            shift = -parse_duration(self.earlier)
        else:
            shift = parse_duration(self.later or 0)
        places = [(item.event.at + shift, item.event.order) for item in items]
        # Those that land in the anchor's own minute line up beside it, in their old order.
        return [
            (at, game_order.in_run(slot[1], index)) if slot and at == slot[0] else (at, old)
            for index, (at, old) in enumerate(places)
        ]
