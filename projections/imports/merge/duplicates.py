"""What both copies have recorded in the same minute. It is compared by character and by die, however it was typed."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.entry import canonical_json
from ledger.name_matching import caseless

# These say nothing of what happened to one character.
_NOT_COMPARED = ("order", "note", "secret", "stated", "meanwhile", "who", "party")
# Two GMs seldom give these alike for one and the same hit.
_WORDED_FREELY = ("source", "type", "dice", "rolls", "parts", "crit", "half")
_DICE = (events.Spend, events.SpendWithoutRest)
_COUNTED = (events.Use, events.Regain)
_MOST_USES_COMPARED = 100


class EntryPart(NamedTuple):
    """What an entry did to one character. `unit` tells its dice, or its uses, apart."""

    item: CorrectedEntry
    who: str
    unit: int


def repeated(ours: list[CorrectedEntry], theirs: list[CorrectedEntry]) -> list[tuple[EntryPart, EntryPart]]:
    """Finds what both copies have recorded in the same minute.

    They are paired one to one: of three hits here and two like them there, the third is in no doubt.
    """
    unpaired: defaultdict[bytes, deque[EntryPart]] = defaultdict(deque)
    for told, piece in _pieces(theirs):
        unpaired[told].append(piece)
    return [(piece, unpaired[told].popleft()) for told, piece in _pieces(ours) if unpaired.get(told)]


def without(event: events.Event, pieces: list[EntryPart]) -> events.Event | None:
    """An entry less these pieces of it. None if nothing is left."""
    gone = {(piece.who, piece.unit) for piece in pieces}
    left = [(who, index) for who in event.who for index in range(_count(event)) if (who, index) not in gone]
    if not left:
        return None
    if isinstance(event, _DICE):
        return replace(event, dice=tuple(event.dice[index] for _, index in left))
    if isinstance(event, _COUNTED) and len(event.who) == 1:
        return replace(event, count=len(left))
    return replace(event, who=tuple(who for who, _ in left))


def _pieces(items: list[CorrectedEntry]) -> Iterator[tuple[bytes, EntryPart]]:
    """Of the facts that no other kind of conflict covers, in game order; each with what it says, and when."""
    for item in sorted(items, key=lambda item: item.event.position):
        event = item.event
        is_first_join = isinstance(event, events.Join) and event.dice
        if not is_first_join and not isinstance(event, events.Correction | events.Span | events.Camp):
            for who in event.who or ("",):
                for index in range(_count(event)):
                    yield canonical_json([event.topic, who, _told(event, who, index)]), EntryPart(item, who, index)


def _count(event: events.Event) -> int:
    if isinstance(event, _DICE):
        return len(event.dice)
    is_counted = (
        isinstance(event, _COUNTED)
        and not getattr(event, "heals", 0)
        and len(event.who) == 1
        and event.count <= _MOST_USES_COMPARED
    )
    return event.count if is_counted else 1  # type: ignore[attr-defined]


def _told(event: events.Event, who: str, index: int) -> dict[str, Any]:
    ignored = _NOT_COMPARED + _WORDED_FREELY * isinstance(event, events.Rolled)
    fields = {name: value for name, value in events.stored_form(event).items() if name not in ignored}
    if isinstance(event, _DICE):
        fields |= {"dice": event.dice[index], "bonus": 0}
    elif isinstance(event, _COUNTED):
        fields["count"] = event.count // _count(event)
    elif isinstance(event, events.Damage) and who in event.half:
        fields["amount"] = event.amount // 2
    return {name: caseless(value) if isinstance(value, str) else value for name, value in fields.items()}
