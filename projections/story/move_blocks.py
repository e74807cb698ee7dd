"""The entries that move together."""

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import CLOSING
from projections.snapshots.history import History
from projections.story.order import in_story_order, shares_anyone, story_key
from projections.story.start_point import state_and_entries_from

_NIGHTS = (events.Rest, events.Downtime, events.Sleep)


def block_of(history: History, items: list[CorrectedEntry], anchor: int) -> tuple[list[CorrectedEntry], set[int]]:
    """These entries in story order, with whatever happened in their camps and inside their rests.

    Also gives those of them that keep their distance from the start of a rest. Nothing is taken along from the
    `anchor` on, since they are going next to that.
    """
    named = {item.number for item in items}
    last = max(item.event.end for item in items), CLOSING
    _, entries = state_and_entries_from(history, min(item.event.position for item in items), last)
    block: list[CorrectedEntry] = []
    inside: set[int] = set()
    nights: list[events.Event] = []
    camps: dict[int, events.Event] = {}
    for item in in_story_order(entries):
        number, event, undone = item
        if undone or isinstance(event, events.Correction | events.Spend):
            continue
        if number == anchor and not camps:
            nights = []
        nights = [night for night in nights if event.at < night.end or not shares_anyone(night, event)]
        is_inside = any(_is_inside(event, night) for night in nights) and story_key(number, event) == event.order
        is_in_camp = any(shares_anyone(event, camp) for camp in camps.values())
        if number not in named and not is_inside and not is_in_camp:
            continue
        block.append(item)
        if is_inside or (is_in_camp and event.stated is not None):
            inside.add(number)
        if isinstance(event, events.Camp) and named.intersection(history.timeline.rows.children([number])):
            camps[number] = event
        elif isinstance(event, _NIGHTS):
            camps.pop(getattr(event, "camp", None) or 0, None)
            nights.append(event)
    return block, inside


def _is_inside(event: events.Event, night: events.Event) -> bool:
    """Whether it was put inside the night, and not merely covered by it afterwards."""
    was_put_there = event.stated is not None and (night.stated is None or event.order > night.order)
    return was_put_there and night.at <= event.at < night.end and shares_anyone(event, night)
