"""The hit dice of a rest that has just been put in the past. Today's status does not offer them, so the cards must."""

from typing import NamedTuple

from ledger import events
from ledger.game_order import as_recorded
from projections.queries.status import CharacterStatus, Status
from projections.reading import Reading

# Enough for a party's dice, rolled one at a time.
_ENTRIES_LOOKED_AT = 100


class PastDice(NamedTuple):
    """The entry of a rest, and a character as they were at its end, after any dice spent so far."""

    rest: int
    character: CharacterStatus


def dice_of_past_rest(today: Reading, status: Status) -> dict[str, PastDice]:
    """Those who may still spend such dice, by key. The offer lasts until anything but hit dice is recorded."""
    number = _rest_just_recorded(today)
    if number is None:
        return {}
    rest = today.entry(number).event
    offered_today = {each.key for each in status.characters.values() if each.dice_offered_at == rest.end}
    if offered_today.issuperset(rest.who):
        return {}
    # This place is after the minute's hit dice, and before its other entries.
    then = today.seen((rest.end, as_recorded(0))).status()
    return {
        each.key: PastDice(number, each)
        for each in then.characters.values()
        if each.key in rest.who and each.key not in offered_today and each.dice_offered_at == rest.end
    }


def _rest_just_recorded(today: Reading) -> int | None:
    """The last entry that stands, apart from hit dice, if it is a rest or moves one."""
    for number in range(today.entries(), 0, -1)[:_ENTRIES_LOOKED_AT]:
        _, event, undone = today.entry(number)
        if undone or isinstance(event, events.Spend | events.Undo | events.Redo):
            continue
        for target in event.targets if isinstance(event, events.Move) else [number]:
            item = today.entry(target)
            if isinstance(item.event, events.Rest | events.Downtime) and not item.undone:
                return target
        break
    return None
