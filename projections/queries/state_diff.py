"""What differs between two states, character by character."""

from typing import Any

from msgspec import Struct, to_builtins

from projections.engine.fold import Fold
from projections.engine.name_lookup import time_of
from projections.queries.status import CharacterStatus, character_status

_PLAIN_VALUES = [
    "name",
    "present",
    "life",
    "level",
    "con",
    "hp",
    "max_hp",
    "temp_hp",
    "hd",
    "exhaustion",
    "wounds",
    "hungry_days",
    "death_successes",
    "death_failures",
]


class Difference(Struct):
    """`value` is a field of the status, `joined`, `supplies` or `rules`.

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
        was, is_now = character_status(before, old[key], then), character_status(after, new[key], today)
        found += _of_character(was, is_now, today - then)
    for supply in before.state.supplies | after.state.supplies:
        amounts = before.state.supplies.get(supply), after.state.supplies.get(supply)
        if amounts[0] != amounts[1]:
            found.append(Difference("", "supplies", *amounts, supply))
    if before.state.rules_digest != after.state.rules_digest:
        found.append(Difference("", "rules", before.rules.name, after.rules.name))
    return found


def is_same(value: str, before: Any, after: Any, clock_shift: int) -> bool:
    """An effect whose end has only moved with the clock is no news."""
    if value == "effects" and clock_shift and before and after and before["until"] is not None:
        return bool(after in (before, before | {"until": before["until"] + clock_shift}))
    return bool(before == after)


def _of_character(before: CharacterStatus, after: CharacterStatus, clock_shift: int) -> list[Difference]:
    old, new = _values(before), _values(after)
    found = [
        Difference(after.key, value, old.get((value, detail)), new.get((value, detail)), detail)
        for value, detail in old | new
        if not is_same(value, old.get((value, detail)), new.get((value, detail)), clock_shift)
    ]
    # Hours awake that only follow the clock are no news.
    if after.awake_minutes - before.awake_minutes not in (0, clock_shift):
        found.append(Difference(after.key, "awake_minutes", before.awake_minutes, after.awake_minutes))
    return found


def _values(status: CharacterStatus) -> dict[tuple[str, str], Any]:
    return {
        **{(value, ""): getattr(status, value) for value in _PLAIN_VALUES},
        ("saves_due", ""): [save.dc for save in status.saves_due],
        ("afflictions", ""): [f"{a.name} ({a.days})" if a.days else a.name for a in status.afflictions],
        **{("abilities", name): ability.left for name, ability in status.abilities.items()},
        **{("effects", name): to_builtins(effect) for name, effect in status.effects.items()},
        ("form_hp", ""): status.form and status.form.hp,
        **{("rests", name): rest.left for name, rest in status.rests.items()},
    }
