"""Where a stored event refers to what each copy of a campaign calls differently: entries, places and characters."""

from collections.abc import Callable, Mapping
from typing import Any

from ledger.entry import Entry
from ledger.game_order import as_recorded
from ledger.time_shifts import Shifts

NUMBER_FIELDS = ("targets", "undo", "rest", "camp")
KEY_FIELDS = ("who", "party", "half", "tended", "healer", "in_armor", "watch", "actor", "on")

Stored = dict[str, Any]


def orders_in(entry: Entry) -> list[str]:
    """The places in a minute that it gives to facts. A correction's own place only follows its target's."""
    event = entry.event
    if "targets" not in event:
        own = [event["order"], *([_woke(event, entry.number)] if "camp" in event else [])]
    elif "event" in event:
        own = [event["event"]["order"]]
    else:
        own = [order for _, order in (*event.get("places", ()), *event.get("wakes", ()))]
    return own + [order for _, order in (entry.shifts.orders if entry.shifts else ())]


def translated(
    event: Stored,
    number: Callable[[int], int | None],
    order: Callable[[str], str],
    keys: Mapping[str, str],
    own: int = 0,
) -> Stored | None:
    """A stored event of theirs, with our numbers, places and keys; None if what it is about has no `number` here.

    `own` is the number that the entry has there.
    """
    ours = dict(event)
    for field in KEY_FIELDS if keys else ():
        if isinstance(named := event.get(field), dict):
            ours[field] = {keys.get(key, key): value for key, value in named.items()}
        elif isinstance(named, str):
            ours[field] = keys.get(named, named)
        elif named:
            ours[field] = [keys.get(key, key) for key in named]
    for field in NUMBER_FIELDS:
        if isinstance(event.get(field), int):
            ours[field] = number(event[field])
            if ours[field] is None:
                return None
    if "targets" not in event:
        woke = {"woke": order(_woke(event, own))} if "camp" in event and own else {}
        if not own:
            # In an amendment it says nothing: the entry keeps the one that it has.
            ours.pop("woke", None)
        return ours | {"order": order(event["order"])} | woke

    targets = list(map(number, event["targets"]))
    ours["targets"] = list(filter(None, targets))
    if "places" in event:
        places = zip(targets, event["places"], strict=True)
        ours["places"] = [(at, order(place)) for target, (at, place) in places if target]
    if "fixed" in event:
        ours["fixed"] = list(filter(None, map(number, event["fixed"])))
    if "wakes" in event:
        ours["wakes"] = [(number(wake), order(place)) for wake, place in event["wakes"] if number(wake)]
    if "event" in event:
        ours["event"] = translated(event["event"], number, order, keys)
    return ours if ours["targets"] and ours.get("event", {}) is not None else None


def translated_shifts(
    shifts: Shifts | None, number: Callable[[int], int | None], order: Callable[[str], str]
) -> Shifts | None:
    """An entry's shifts in our terms.

    Only the orders are taken over. Times are worked out again for the merged story.
    """
    if shifts is None:
        return None
    return Shifts(orders=tuple((ours, order(place)) for theirs, place in shifts.orders if (ours := number(theirs))))


def _woke(wake: Stored, number: int) -> str:
    return str(wake.get("woke") or as_recorded(number))
