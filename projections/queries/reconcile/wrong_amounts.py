"""Mistakes in an amount of hit points: a missing damage type, a wrong half, and transposed digits."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ledger import events, limits
from ledger.name_matching import caseless
from ledger.timeline import Fact
from projections.engine.defences import defences_of
from projections.queries.damage_type_hints import lacks_type
from projections.queries.reconcile.mistake_odds import weighted_mistake
from projections.queries.reconcile.mistakes import Mistake, MistakeKind, character_sets
from projections.queries.reconcile.search_window import SearchWindow
from projections.queries.reconcile.typical_amounts import TypicalAmounts

# What hits several at once usually allows a save.
_USUALLY_HALVED = {"at several": 0.45, "typed": 0.3, "plain": 0.07}
_HITS_ASSUMED = 8


def _hit_category(hit: events.Damage) -> str:
    """The key of `_USUALLY_HALVED` for this hit."""
    if len(hit.who) > 1:
        return "at several"
    return "typed" if hit.type or hit.parts else "plain"


def halving_odds(facts: list[Fact]) -> dict[str, float]:
    """The odds, at this table, that a hit of each category is halved for someone whom it names."""
    seen = Counter((_hit_category(e), key in e.half) for _, e in facts if isinstance(e, events.Damage) for key in e.who)
    return {
        category: (seen[category, True] + usual * _HITS_ASSUMED) / (seen[category, False] + (1 - usual) * _HITS_ASSUMED)
        for category, usual in _USUALLY_HALVED.items()
    }


def types_to_try(window: SearchWindow, key: str) -> list[str]:
    """One type for each defence that they have at some time in the window, since its other types do the same."""
    at_first = [each for each in window.start.state.characters.values() if each.key == key]
    later = [each for _, each in window.facts if isinstance(each, events.Effect | events.Sheet) and key in each.who]
    return [types[-1] for holders in (at_first, later) for holder in holders for types in defences_of(holder)]


def missing_types(number: int, event: events.Event, types: list[str]) -> Iterator[Mistake]:
    if isinstance(event, events.Damage) and lacks_type(event):
        for kind in dict.fromkeys(kind for kind in types if kind != caseless(event.type)):
            truth = replace(event, type=kind, source=event.source or event.type)
            yield weighted_mistake(MistakeKind.RESISTED, 1, number, event, truth)


def wrong_halves(
    number: int, event: events.Event, named: tuple[str, ...], halving: dict[str, float]
) -> Iterator[Mistake]:
    if not isinstance(event, events.Damage):
        return
    halved = tuple(key for key in event.half if key in event.who)
    for keys in character_sets(tuple(key for key in named if key not in halved)):
        truth = replace(event, half=(*halved, *keys))
        yield weighted_mistake(MistakeKind.NOT_HALVED, halving[_hit_category(event)], number, event, truth, keys)
    for keys in character_sets(tuple(key for key in named if key in halved)):
        truth = replace(event, half=tuple(key for key in halved if key not in keys))
        yield weighted_mistake(MistakeKind.HALVED, 1 / halving[_hit_category(event)] ** 0.5, number, event, truth, keys)


def transpositions(number: int, event: events.Event, amounts: TypicalAmounts) -> Iterator[Mistake]:
    for field, typed in typed_numbers(event).items():
        for meant in _transposed(typed):
            # The usual amounts are the likely ones: mostly, 41 for 14 is likelier than 14 for 41.
            factor = min(max(amounts.chance(meant, typed) / amounts.chance(typed, typed), 0.02), 50)
            factor *= 0.1 if min(typed, meant) < 10 else 1
            if isinstance(event, events.Sheet):
                # A maximum is no roll, and it is in sight all the time.
                factor = 0.1
            if truth := _with_number(event, field, meant):
                yield weighted_mistake(MistakeKind.TRANSPOSED, factor, number, event, truth)


def _with_number(event: events.Event, field: Any, meant: int) -> events.Event | None:
    if isinstance(event, events.Damage) and event.parts:
        parts = [
            *event.parts[:field],
            replace(event.parts[field], amount=meant),
            *event.parts[field + 1 :],
        ]
        amount = sum(part.amount for part in parts)
        return replace(event, parts=tuple(parts), amount=amount) if amount <= limits.AMOUNT else None
    update = {"values": event.values | {field: meant}} if isinstance(event, events.Set) else {field: meant}
    return replace(event, **update)


def typed_numbers(event: events.Event) -> dict[Any, int]:
    """The amounts of hit points that someone typed in. Dice that were rolled here cannot be mistyped."""
    match event:
        case events.Damage(parts=parts) if parts:
            return {index: part.amount for index, part in enumerate(parts) if not part.dice}
        case events.Rolled(dice="") | events.Afflict(affliction="drain"):
            return {"amount": event.amount}
        case events.Sheet(max_hp=int(max_hp)):
            return {"max_hp": max_hp}
        case events.Revive():
            return {"hp": event.hp}
        case events.Set():
            return {value: amount for value, amount in event.values.items() if value in ("hp", "temp_hp")}
    return {}


def _transposed(typed: int) -> list[int]:
    digits = f"{typed:02}"
    swapped = {int(digits[:i] + digits[i + 1] + digits[i] + digits[i + 2 :]) for i in range(len(digits) - 1)}
    return sorted(meant for meant in swapped if meant != typed and meant <= limits.AMOUNT)
