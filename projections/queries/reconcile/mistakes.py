"""The slips that GMs make, and every place in a stretch where one may have been made.

Odds are relative. They weigh how often such a slip happens against how natural the entry looks as it stands:
a hit that repeats the one before is suspect in itself, while any hit at all could have been meant for another.
"""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger import events, game_order, limits
from ledger.name_matching import caseless
from ledger.timeline import Fact
from projections.engine.defences import defences_of
from projections.engine.resource_names import SLOTS
from projections.engine.state import Character
from projections.queries.damage_type_hints import lacks_type
from projections.queries.reconcile.search_window import Gap, Stretch
from projections.queries.reconcile.typical_amounts import Amounts
from projections.queries.what_if import without
from projections.story.changes import Changes


class Kind(StrEnum):
    TWICE = "twice"
    NEVER_RESTED = "never_rested"
    WRONG_REST = "wrong_rest"
    MISSING_REST = "missing_rest"
    DICE_AT_MISSING_REST = "dice_at_missing_rest"
    NEVER_HAPPENED = "never_happened"
    NOT_THERE = "not_there"
    LEFT_OUT = "left_out"
    WRONG_CHARACTER = "wrong_character"
    RESISTED = "resisted"
    NOT_HALVED = "not_halved"
    HALVED = "halved"
    TRANSPOSED = "transposed"
    CAME_BEFORE = "came_before"
    CAME_AFTER = "came_after"
    WRONG_ABILITY = "wrong_ability"
    WRONG_PLACE = "wrong_place"
    MISSING_PLACE = "missing_place"
    MISSING_HIT = "missing_hit"
    MISSING_HEALING = "missing_healing"
    MISSING_DICE = "missing_dice"
    MISSING_ENTRY = "missing_entry"
    EFFECT_FORGOTTEN = "effect_forgotten"
    EFFECT_LEFT_ON = "effect_left_on"


ODDS = {
    Kind.TWICE: 1200.0,
    Kind.NEVER_RESTED: 240.0,
    Kind.WRONG_PLACE: 70.0,
    Kind.MISSING_PLACE: 50.0,
    Kind.CAME_BEFORE: 21.0,
    Kind.TRANSPOSED: 29.0,
    Kind.RESISTED: 200.0,
    Kind.NOT_HALVED: 50.0,
    Kind.WRONG_CHARACTER: 13.0,
    Kind.CAME_AFTER: 0.5,
    Kind.WRONG_ABILITY: 10.0,
    Kind.MISSING_DICE: 10.0,
    Kind.WRONG_REST: 5.0,
    Kind.HALVED: 0.6,
    Kind.LEFT_OUT: 0.5,
    Kind.NOT_THERE: 0.1,
    Kind.NEVER_HAPPENED: 0.15,
    # These are for each place in which the entry could stand, and are shared out among the party and the amounts.
    Kind.EFFECT_LEFT_ON: 80.0,
    Kind.MISSING_HEALING: 26.0,
    Kind.EFFECT_FORGOTTEN: 8.0,
    Kind.MISSING_HIT: 10.0,
    Kind.MISSING_ENTRY: 1.5,
    # For each place. Each character's hit dice at it then multiply that.
    Kind.MISSING_REST: 0.5,
    Kind.DICE_AT_MISSING_REST: 0.7,
}
# What hits several at once usually allows a save.
_USUALLY_HALVED = {"at several": 0.45, "typed": 0.3, "plain": 0.07}
_HITS_ASSUMED = 8
_FARTHEST_TWIN = 12
_TWIN_AT_ANOTHER_TIME = 0.3
_FARTHEST_MOVE = 3
_MOST_OTHERS = 12
_RESTS = (events.Rest, events.Downtime)
_CAN_CHANGE_HANDS = (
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
_KEEP_THEIR_PLACE = (events.Span, events.Spend, events.Save, events.Join)


class Mistake(Struct, eq=False, gc=False):
    """Entry `entry` reads `was`, and should read `truth`, or not be there at all.

    `who` are the characters whom that concerns, and `other` is its twin or the entry that it belongs next to.
    `along` are the entries that are undone with it: a rest's hit dice, and its camp.
    An entry that was never made has no `was`, and a number that no entry has yet. It fits `between` two entries,
    and `versions` are the likeliest of its places there, itself among them, which share its odds. With `or_more`, a
    larger amount would fit as well. With `keeps_times`, an entry that took time is undone, and the time still passes.
    """

    kind: Kind
    odds: float
    entry: int
    was: events.Event | None
    truth: events.Event | None = None
    who: tuple[str, ...] = ()
    other: int = 0
    along: tuple[Fact, ...] = ()
    between: tuple[int, int] | None = None
    or_more: bool = False
    keeps_times: bool = False
    versions: tuple["Mistake", ...] = ()

    @property
    def touched(self) -> list[events.Event]:
        """Every version of every entry that it changes."""
        return [event for event in (self.was, self.truth, *dict(self.along).values()) if event]

    @property
    def event(self) -> events.Event:
        """The entry as it reads, or the one that is missing."""
        return self.touched[0]

    @property
    def concerns(self) -> tuple[str, ...]:
        return self.who or self.event.who

    @property
    def moves(self) -> bool:
        return self.kind in (Kind.CAME_BEFORE, Kind.CAME_AFTER)

    def goes_with(self, other: "Mistake") -> bool:
        """Neither changes an entry that the other changes or is placed by."""
        return not self._upsets(other) and not other._upsets(self)

    def _upsets(self, other: "Mistake") -> bool:
        # An entry that is undone or retyped still marks its place for a missing one.
        minds_other = other.was or self.moves or other.kind is Kind.MISSING_DICE
        needed = {other.entry, *dict(other.along), other.other if minds_other else 0}
        return not needed.isdisjoint([self.entry, *dict(self.along)])

    @property
    def changes(self) -> Changes:
        changes = {self.entry: self.truth}
        for number, event in self.along:
            changes[number] = without(event, self.who) if self.truth else None
        return changes


def possible_mistakes(stretch: Stretch, cast: dict[str, Character], next_entry: int) -> list[Mistake]:
    """Newest first. `cast` is everyone who has joined by the time of the claim."""
    claimants = tuple(dict.fromkeys(gap.who for gap in stretch.gaps))
    belongings = _belongings(stretch.facts)
    amounts = Amounts(stretch.facts, events.Rolled)
    halving = _halving(stretch.facts)
    guarded = {key: _types_to_try(stretch, key) for key in claimants}
    found: list[Mistake] = []
    copied: set[int] = set()
    for index, (number, event) in reversed(list(enumerate(stretch.suspects))):
        named = tuple(key for key in claimants if key in event.who)
        found += _wrong_names(number, event, claimants, cast)
        found += _wrong_places(number, event, cast)
        if not named:
            continue
        earlier = stretch.suspects[max(index - _FARTHEST_TWIN, 0) : index]
        removals = list(_removals(number, event, named, earlier, belongings.get(number, ())))
        # Undoing either of two copies in a row comes to the same, so only the later one is offered.
        if number not in copied or any(removal.kind is Kind.TWICE for removal in removals):
            found += removals
        copied.update(m.other for m in removals if earlier and m.other == earlier[-1][0])
        found += _missing_types(number, event, [kind for key in named for kind in guarded[key]])
        found += _wrong_halves(number, event, named, halving)
        found += _transpositions(number, event, amounts)
        found += _wrong_abilities(number, event, stretch.gaps)
    moves = {(m.entry, m.other): m for key in claimants for m in _wrong_orders(stretch.suspects, key, next_entry)}
    return sorted([*found, *moves.values()], key=lambda mistake: mistake.event.position, reverse=True)


def _mistake(kind: Kind, factor: float, number: int, was: events.Event, *more: Any, **named: Any) -> Mistake:
    return Mistake(kind, ODDS[kind] * factor, number, was, *more, **named)


def _belongings(facts: list[Fact]) -> dict[int, tuple[Fact, ...]]:
    camps = {number: event for number, event in facts if isinstance(event, events.Camp)}
    owned: dict[int, tuple[Fact, ...]] = {}
    for number, event in facts:
        if isinstance(event, events.Spend):
            owned[event.rest] = (*owned.get(event.rest, ()), (number, event))
        elif isinstance(event, events.Rest) and event.camp in camps:
            owned[number] = ((event.camp, camps[event.camp]),)
    return owned


def _groups(named: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Each claimant alone, and all of them at once."""
    return [(key,) for key in named] + [named] * (len(named) > 1)


def _removals(
    number: int, event: events.Event, named: tuple[str, ...], earlier: list[Fact], along: tuple[Fact, ...]
) -> Iterator[Mistake]:
    if isinstance(event, events.Join):
        return
    is_rest = isinstance(event, _RESTS)
    for distance, (twin, other) in enumerate(reversed(earlier), 1):
        at_once = other.end == event.at
        if (
            (at_once or not isinstance(event, events.Span))
            and other.who == event.who
            and _content(other) == _content(event)
        ):
            factor = _nearness(distance, 3) * (1 if at_once else _TWIN_AT_ANOTHER_TIME)
            yield _mistake(Kind.TWICE, factor, number, event, other=twin, along=along)
            break
    else:
        yield _mistake(Kind.NEVER_RESTED if is_rest else Kind.NEVER_HAPPENED, 1, number, event, along=along)
    for keys in _groups(named):
        if truth := without(event, keys):
            yield _mistake(Kind.NOT_THERE, 1.5 if is_rest else 1, number, event, truth, keys, along=along)


def _nearness(entries_apart: int, reach: float) -> float:
    """A slip seldom spans more entries than a GM has in mind at once."""
    return 1 / (entries_apart + (entries_apart / reach) ** 4)


def _content(event: events.Event) -> tuple[str, dict[str, Any]]:
    return event.kind, {key: value for key, value in asdict(event).items() if key not in ("at", "order", "note")}


def _wrong_names(
    number: int, event: events.Event, claimants: tuple[str, ...], cast: dict[str, Character]
) -> Iterator[Mistake]:
    if not isinstance(event, _CAN_CHANGE_HANDS + _RESTS):
        return
    absent = [key for key in cast if key not in event.who]
    unnamed = [key for key in absent if key in claimants]
    if len(event.who) > 1 or isinstance(event, _RESTS):
        for keys in _groups(tuple(unnamed)):
            truth = replace(event, who=(*event.who, *keys))
            yield _mistake(Kind.LEFT_OUT, 1, number, event, truth, keys)
    if isinstance(event, _RESTS):
        return
    # Those who are in the party now come first, since a long campaign leaves many behind.
    others = sorted(absent, key=lambda key: (key not in claimants, not cast[key].takes_part))[:_MOST_OTHERS]
    factor = 1 / max(sum(cast[key].takes_part for key in others), 1) / len(event.who) ** 2
    for wrong in event.who[:_MOST_OTHERS]:
        for right in others if wrong in claimants else unnamed:
            if handed := _handed_over(event, wrong, cast[right]):
                yield _mistake(Kind.WRONG_CHARACTER, factor, number, event, handed, (wrong, right))


def _handed_over(event: events.Event, wrong: str, right: Character) -> events.Event | None:
    def renamed(keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(right.key if key == wrong else key for key in keys if key in event.who)

    update: dict[str, Any] = {"who": renamed(event.who)}
    if isinstance(event, events.Damage):
        update["half"] = renamed(event.half)
    elif isinstance(event, events.Spend | events.SpendWithoutRest):
        update["dice"] = tuple((faces if faces in right.dice else max(right.dice), roll) for faces, roll in event.dice)
        if any((roll or 0) > faces for faces, roll in update["dice"]):
            return None
    return replace(event, **update)


def _looks(hit: events.Damage) -> str:
    return "at several" if len(hit.who) > 1 else "typed" if hit.type or hit.parts else "plain"


def _halving(facts: list[Fact]) -> dict[str, float]:
    """The odds, at this table, that a hit of each look is halved for someone whom it names."""
    seen = Counter((_looks(e), key in e.half) for _, e in facts if isinstance(e, events.Damage) for key in e.who)
    return {
        looks: (seen[looks, True] + usual * _HITS_ASSUMED) / (seen[looks, False] + (1 - usual) * _HITS_ASSUMED)
        for looks, usual in _USUALLY_HALVED.items()
    }


def _types_to_try(stretch: Stretch, key: str) -> list[str]:
    """One type for each defence that they have at some time in the stretch, since its other types do the same."""
    at_first = [each for each in stretch.start.state.characters.values() if each.key == key]
    later = [each for _, each in stretch.facts if isinstance(each, events.Effect | events.Sheet) and key in each.who]
    return [types[-1] for holders in (at_first, later) for holder in holders for types in defences_of(holder)]


def _missing_types(number: int, event: events.Event, types: list[str]) -> Iterator[Mistake]:
    if isinstance(event, events.Damage) and lacks_type(event):
        for kind in dict.fromkeys(kind for kind in types if kind != caseless(event.type)):
            truth = replace(event, type=kind, source=event.source or event.type)
            yield _mistake(Kind.RESISTED, 1, number, event, truth)


def _wrong_halves(
    number: int, event: events.Event, named: tuple[str, ...], halving: dict[str, float]
) -> Iterator[Mistake]:
    if not isinstance(event, events.Damage):
        return
    halved = tuple(key for key in event.half if key in event.who)
    for keys in _groups(tuple(key for key in named if key not in halved)):
        truth = replace(event, half=(*halved, *keys))
        yield _mistake(Kind.NOT_HALVED, halving[_looks(event)], number, event, truth, keys)
    for keys in _groups(tuple(key for key in named if key in halved)):
        truth = replace(event, half=tuple(key for key in halved if key not in keys))
        yield _mistake(Kind.HALVED, 1 / halving[_looks(event)] ** 0.5, number, event, truth, keys)


def _wrong_places(number: int, event: events.Event, cast: dict[str, Character]) -> Iterator[Mistake]:
    """A place, or a rest that states its own safety, taken for safe when it was wild, or the other way round."""
    if isinstance(event, events.Place):
        truth = replace(event, safe=not event.safe)
        yield _mistake(
            Kind.WRONG_PLACE, 1, number, event, truth, tuple(cast) if event.party else event.who or tuple(cast)
        )
    elif isinstance(event, _RESTS) and event.safe != event.unsafe:
        swapped = replace(event, safe=event.unsafe, unsafe=event.safe)
        yield _mistake(Kind.WRONG_PLACE, 0.5, number, event, swapped)


def _wrong_abilities(number: int, event: events.Event, gaps: list[Gap]) -> Iterator[Mistake]:
    """Such as a slot of the wrong level."""
    if isinstance(event, events.Use | events.Regain):
        for name in dict.fromkeys(gap.name for gap in gaps if gap.who in event.who):
            if name and name != event.name:
                factor = 1 if {name, event.name} <= set(SLOTS) else 0.1
                yield _mistake(Kind.WRONG_ABILITY, factor, number, event, replace(event, name=name))


def _transpositions(number: int, event: events.Event, amounts: Amounts) -> Iterator[Mistake]:
    for field, typed in typed_numbers(event).items():
        for meant in _transposed(typed):
            # The usual amounts are the likely ones: mostly, 41 for 14 is likelier than 14 for 41.
            factor = min(max(amounts.chance(meant, typed) / amounts.chance(typed, typed), 0.02), 50)
            factor *= 0.1 if min(typed, meant) < 10 else 1
            if isinstance(event, events.Sheet):
                # A maximum is no roll, and it is in sight all the time.
                factor = 0.1
            if truth := _with_number(event, field, meant):
                yield _mistake(Kind.TRANSPOSED, factor, number, event, truth)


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


def _wrong_orders(suspects: list[Fact], key: str, next_entry: int) -> Iterator[Mistake]:
    own = [
        (index, number, event)
        for index, (number, event) in enumerate(suspects)
        if key in event.who and not isinstance(event, events.Spend | events.Join)
    ]
    for place, (index, first, earlier) in enumerate(own):
        for distance, (later_index, second, later) in enumerate(own[place + 1 : place + 1 + _FARTHEST_MOVE], 1):
            factor = _nearness(later_index - index, 2.5)
            moves_up = not isinstance(later, _KEEP_THEIR_PLACE)
            if moves_up:
                update = {"at": earlier.at, "order": game_order.right_before(earlier.order, next_entry)}
                yield _mistake(Kind.CAME_BEFORE, factor, second, later, replace(later, **update), other=first)
            # Of two neighbours, moving either past the other comes to the same.
            if not isinstance(earlier, _KEEP_THEIR_PLACE) and (distance > 1 or not moves_up):
                is_span = isinstance(later, events.Span)
                slot = (
                    game_order.first_in_minute(next_entry)
                    if is_span
                    else game_order.right_after(later.order, next_entry)
                )
                update = {"at": later.end, "order": slot}
                yield _mistake(Kind.CAME_AFTER, factor, first, earlier, replace(earlier, **update), other=second)
