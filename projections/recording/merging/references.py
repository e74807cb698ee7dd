"""Where a stored event refers to what each copy of a campaign calls differently: entries, places and characters."""

from collections.abc import Callable, Mapping
from typing import Any

from ledger.entry import Entry

NUMBER_FIELDS = ("targets", "undo", "rest", "camp")
KEY_FIELDS = ("who", "party", "half", "tended", "healer", "in_armor", "watch")

Stored = dict[str, Any]


def orders_in(entry: Entry) -> list[str]:
    """The places in a minute that it gives to facts. A correction's own place only follows its target's."""
    event = entry.event
    if "targets" not in event:
        return [event["order"]]
    return [event["event"]["order"]] if "event" in event else [order for _at, order in event.get("places", ())]


def translated(
    event: Stored, number: Callable[[int], int | None], order: Callable[[str], str], keys: Mapping[str, str]
) -> Stored | None:
    """In our terms. None if what it is about has no `number` here. A correction's own place is left as it is."""
    ours = dict(event)
    for field in KEY_FIELDS if keys else ():
        if isinstance(named := event.get(field), dict):
            ours[field] = {keys.get(key, key): value for key, value in named.items()}
        elif named:
            ours[field] = [keys.get(key, key) for key in named]
    for field in NUMBER_FIELDS:
        if isinstance(event.get(field), int):
            ours[field] = number(event[field])
            if ours[field] is None:
                return None
    if "targets" not in event:
        return ours | {"order": order(event["order"])}

    targets = list(map(number, event["targets"]))
    ours["targets"] = list(filter(None, targets))
    if "places" in event:
        places = zip(targets, event["places"], strict=True)
        ours["places"] = [(at, order(place)) for target, (at, place) in places if target]
    if "event" in event:
        ours["event"] = translated(event["event"], number, order, keys)
    return ours if ours["targets"] and ours.get("event", {}) is not None else None
