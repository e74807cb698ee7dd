"""What differs between two states, character by character."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, to_builtins

from projections.engine.fold import Fold
from projections.engine.name_lookup import time_of
from projections.engine.state import Character
from projections.queries.status import character_status
from projections.values import CharacterValue, Use, values_for

FlatValues = dict[tuple[str, str], Any]
"""A character's values, by the name of each and, in one that goes by name, that of the item."""

_DIFFED = values_for(Use.DIFFED)


class Difference(Struct):
    """One value before and after. `value` is a name in `projections.values`, or `joined`, `supplies` or `rules`.

    `detail` is the rest, ability, effect or supply. An effect that is on is a mapping of its amount and its end.
    """

    who: str
    value: str
    before: Any
    after: Any
    detail: str = ""


def differences(before: Fold, now_before: int, after: Fold, now_after: int) -> list[Difference]:
    found = []
    old, new = before.state.characters, after.state.characters
    for key in old | new:
        if key not in old or key not in new:
            found.append(Difference(key, "joined", key in old, key in new))
            continue
        then, today = time_of(key, before.state, now_before), time_of(key, after.state, now_after)
        was, is_now = _values_at(before, old[key], then), _values_at(after, new[key], today)
        found += sorted(differing(key, was, is_now, today - then), key=lambda each: each.value == "awake_minutes")
    for supply in before.state.supplies | after.state.supplies:
        amounts = before.state.supplies.get(supply), after.state.supplies.get(supply)
        if amounts[0] != amounts[1]:
            found.append(Difference("", "supplies", *amounts, supply))
    if before.state.rules_digest != after.state.rules_digest:
        found.append(Difference("", "rules", before.rules.name, after.rules.name))
    return found


def flat_values(character: Character, values: Iterable[CharacterValue], **given: Any) -> FlatValues:
    """Reads these rows of the table. Those that are `given` are taken as they are."""
    flat: FlatValues = {}
    for value in values:
        found = given[value.name] if value.name in given else value.of(character)
        if value.by_name:
            for detail, item in found.items():
                flat[value.name, detail] = item
        else:
            # The fold goes on to change its lists in place.
            flat[value.name, ""] = list(found) if isinstance(found, list) else found
    return flat


def differing(who: str, before: FlatValues, after: FlatValues, clock_shift: int = 0) -> list[Difference]:
    """How two versions of a character differ, if the second one's clock is `clock_shift` minutes later."""
    found = []
    for value, detail in before | after:
        old, new = before.get((value, detail)), after.get((value, detail))
        if old != new and not _only_follows_clock(value, old, new, clock_shift):
            found.append(Difference(who, value, old, new, detail))
    return found


def _only_follows_clock(value: str, before: Any, after: Any, clock_shift: int) -> bool:
    """Whether time awake, or the end of an effect, has moved just as far as the clock. That is not worth telling."""
    if value == "awake_minutes":
        return bool(after == before + clock_shift)
    if value == "effects" and clock_shift and before and before["until"] is not None:
        return bool(after == before | {"until": before["until"] + clock_shift})
    return False


def _values_at(fold: Fold, character: Character, now: int) -> FlatValues:
    status = character_status(fold, character, now)
    return flat_values(
        character,
        _DIFFED,
        effects=to_builtins(status.effects),
        rests={name: rest.left for name, rest in status.rests.items()},
        awake_minutes=status.awake_minutes,
    )
