"""Lists every mistake that may have been made in the entries of a search window.

Those of amounts and of order have modules of their own.
"""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict, replace

from ledger import events
from ledger.timeline import Fact
from projections.engine.resource_names import NO_SLOT, SLOTS
from projections.engine.state import Character
from projections.queries.reconcile.mistake_odds import nearness, weighted_mistake
from projections.queries.reconcile.mistakes import Mistake, MistakeKind, character_sets
from projections.queries.reconcile.search_window import Gap, SearchWindow
from projections.queries.reconcile.typical_amounts import TypicalAmounts
from projections.queries.reconcile.wrong_amounts import (
    halving_odds,
    missing_types,
    transpositions,
    types_to_try,
    wrong_halves,
)
from projections.queries.reconcile.wrong_order import wrong_orders
from projections.queries.what_if import without

_FARTHEST_DUPLICATE = 12
_DUPLICATE_AT_ANOTHER_TIME = 0.3
_MOST_OTHERS = 12
_RESTS = (events.Rest, events.Downtime)
_REASSIGNABLE = (
    events.Rolled,
    events.Afflict,
    events.Cure,
    events.Set,
    events.Meal,
    events.Spend,
    events.SpendWithoutRest,
    events.Exert,
    events.Use,
    events.Regain,
    events.End,
)


def possible_mistakes(window: SearchWindow, characters: dict[str, Character], next_entry: int) -> list[Mistake]:
    """Every mistake in a recorded entry that could bear on the gaps, newest first.

    `characters` is everyone who has joined by the time of the claim.
    """
    claimants = tuple(dict.fromkeys(gap.who for gap in window.gaps))
    dependents = _dependent_entries(window.facts)
    amounts = TypicalAmounts(window.facts, events.Rolled)
    halving = halving_odds(window.facts)
    guarded = {key: types_to_try(window, key) for key in claimants}
    found: list[Mistake] = []
    copied: set[int] = set()
    for index, (number, event) in reversed(list(enumerate(window.suspects))):
        named = tuple(key for key in claimants if key in event.who)
        found += _wrong_names(number, event, claimants, characters)
        found += _wrong_places(number, event, characters)
        if not named:
            continue
        earlier = window.suspects[max(index - _FARTHEST_DUPLICATE, 0) : index]
        removals = list(_removals(number, event, named, earlier, dependents.get(number, ())))
        # Undoing either of two copies in a row comes to the same, so only the later one is offered.
        if number not in copied or any(removal.kind is MistakeKind.TWICE for removal in removals):
            found += removals
        copied.update(m.other for m in removals if earlier and m.other == earlier[-1][0])
        found += missing_types(number, event, [kind for key in named for kind in guarded[key]])
        found += wrong_halves(number, event, named, halving)
        found += transpositions(number, event, amounts)
        found += _wrong_abilities(number, event, window.gaps)
    moves = {(m.entry, m.other): m for key in claimants for m in wrong_orders(window.suspects, key, next_entry)}
    return sorted([*found, *moves.values()], key=lambda mistake: mistake.event.position, reverse=True)


def _dependent_entries(facts: list[Fact]) -> dict[int, tuple[Fact, ...]]:
    """For each rest, the entries that are undone with it: its camp and its hit dice."""
    camps = {number: event for number, event in facts if isinstance(event, events.Camp)}
    owned: dict[int, tuple[Fact, ...]] = {}
    for number, event in facts:
        if isinstance(event, events.Spend):
            owned[event.rest] = (*owned.get(event.rest, ()), (number, event))
        elif isinstance(event, events.Rest) and event.camp in camps:
            owned[number] = ((event.camp, camps[event.camp]),)
    return owned


def _removals(
    number: int, event: events.Event, named: tuple[str, ...], earlier: list[Fact], along: tuple[Fact, ...]
) -> Iterator[Mistake]:
    """The ways in which an entry should not be there: as a duplicate, at all, or for some characters."""
    if isinstance(event, events.Join):
        return
    is_rest = isinstance(event, _RESTS)
    for distance, (original, other) in enumerate(reversed(earlier), 1):
        at_once = other.end == event.at
        if (
            (at_once or not isinstance(event, events.Span))
            and other.who == event.who
            and _content(other) == _content(event)
        ):
            factor = nearness(distance, 3) * (1 if at_once else _DUPLICATE_AT_ANOTHER_TIME)
            yield weighted_mistake(MistakeKind.TWICE, factor, number, event, other=original, along=along)
            break
    else:
        yield weighted_mistake(
            MistakeKind.NEVER_RESTED if is_rest else MistakeKind.NEVER_HAPPENED, 1, number, event, along=along
        )
    for keys in character_sets(named):
        if truth := without(event, keys):
            yield weighted_mistake(
                MistakeKind.NOT_THERE, 1.5 if is_rest else 1, number, event, truth, keys, along=along
            )


def _content(event: events.Event) -> tuple[str, dict[str, Any]]:
    return event.kind, {key: value for key, value in asdict(event).items() if key not in ("at", "order", "note")}


def _wrong_names(
    number: int, event: events.Event, claimants: tuple[str, ...], characters: dict[str, Character]
) -> Iterator[Mistake]:
    """The ways in which an entry may name the wrong character, or leave one out."""
    if not isinstance(event, _REASSIGNABLE + _RESTS):
        return
    absent = [key for key in characters if key not in event.who]
    unnamed = [key for key in absent if key in claimants]
    if len(event.who) > 1 or isinstance(event, _RESTS):
        for keys in character_sets(tuple(unnamed)):
            truth = replace(event, who=(*event.who, *keys))
            if isinstance(truth, events.Cast | events.Use) and truth.actor:
                truth = replace(truth, on=(*truth.on, *keys))
            yield weighted_mistake(MistakeKind.LEFT_OUT, 1, number, event, truth, keys)
    if isinstance(event, _RESTS):
        return
    # Those who are in the party now come first, since a long campaign leaves many behind.
    others = sorted(absent, key=lambda key: (key not in claimants, not characters[key].takes_part))[:_MOST_OTHERS]
    factor = 1 / max(sum(characters[key].takes_part for key in others), 1) / len(event.who) ** 2
    for wrong in event.who[:_MOST_OTHERS]:
        for right in others if wrong in claimants else unnamed:
            if reassigned := _reassigned(event, wrong, characters[right]):
                yield weighted_mistake(MistakeKind.WRONG_CHARACTER, factor, number, event, reassigned, (wrong, right))


def _reassigned(event: events.Event, wrong: str, right: Character) -> events.Event | None:
    """The event for `right` in place of `wrong`; None if their hit dice could not have rolled that."""

    def renamed(keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(right.key if key == wrong else key for key in keys if key in event.who)

    update: dict[str, Any] = {"who": renamed(event.who)}
    if isinstance(event, events.Damage):
        update["half"] = renamed(event.half)
    elif isinstance(event, events.Cast | events.Use) and event.actor:
        # Who acted is seldom mistaken, and whom for is.
        if wrong not in event.on:
            return None
        update = {"who": tuple(dict.fromkeys([event.actor, *renamed(event.on)])), "on": renamed(event.on)}
    elif isinstance(event, events.Spend | events.SpendWithoutRest):
        update["dice"] = tuple((faces if faces in right.dice else max(right.dice), roll) for faces, roll in event.dice)
        if any((roll or 0) > faces for faces, roll in update["dice"]):
            return None
    return replace(event, **update)


def _wrong_places(number: int, event: events.Event, characters: dict[str, Character]) -> Iterator[Mistake]:
    """A place, or a rest that states its own safety, taken for safe when it was wild, or the other way round."""
    if isinstance(event, events.Place):
        truth = replace(event, safe=not event.safe)
        yield weighted_mistake(
            MistakeKind.WRONG_PLACE,
            1,
            number,
            event,
            truth,
            tuple(characters) if event.party else event.who or tuple(characters),
        )
    elif isinstance(event, _RESTS) and event.safe != event.unsafe:
        swapped = replace(event, safe=event.unsafe, unsafe=event.safe)
        yield weighted_mistake(MistakeKind.WRONG_PLACE, 0.5, number, event, swapped)


def _wrong_abilities(number: int, event: events.Event, gaps: list[Gap]) -> Iterator[Mistake]:
    """Uses of the wrong resource, such as a slot of the wrong level."""
    if isinstance(event, events.Use | events.Regain):
        for name in dict.fromkeys(gap.name for gap in gaps if gap.who in event.who):
            if name and name != event.name:
                factor = 1 if {name, event.name} <= set(SLOTS) else 0.1
                yield weighted_mistake(MistakeKind.WRONG_ABILITY, factor, number, event, replace(event, name=name))
    elif isinstance(event, events.Cast) and event.slot != NO_SLOT:
        for name in dict.fromkeys(gap.name for gap in gaps if gap.who == event.actor):
            if name in SLOTS[max((event.spell_level or 0) - 1, 0) :] and name != event.slot:
                yield weighted_mistake(MistakeKind.WRONG_ABILITY, 1, number, event, replace(event, slot=name))
