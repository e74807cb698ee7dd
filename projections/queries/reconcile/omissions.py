"""Entries that were never made: what each would have to say, and where it could stand, to close a gap.

A sheet cannot tell one place from the next, so a guess is offered once, in its likeliest place, with the odds of all
the places in which it fits.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from ledger import events, limits, order
from projections.engine.fold import Fold
from projections.engine.known_effects import catalogue, takes_amount
from projections.engine.mechanics.abilities import ability_among
from projections.engine.mechanics.hit_dice import next_die
from projections.engine.names import party_of
from projections.engine.rules.model import KnownEffect, Terms
from projections.engine.state import Character
from projections.queries.reconcile.amounts import Amounts
from projections.queries.reconcile.mistakes import ODDS, Kind, Mistake
from projections.queries.reconcile.stretch import Misses, Statement, Stretch
from projections.queries.reconcile.tracks import Course

_MOST_PLACES = 60
# Before so many places in a row where no amount fits, something has wiped the slate.
_FRUITLESS_PLACES = 6
_MOST_RESTS = 3
_LARGEST_GUESS = 300
# How likely a place is beside one in the thick of a fight.
_QUIET_PLACE = 0.3
# How likely an effect is that this character, or this party, has not been seen to use.
_UNSEEN_EFFECT = 0.1
# How likely it is that an entry names several.
_SHARED = 0.2
_COUNTED_AFFLICTIONS: dict[str, events.AfflictionKind] = {
    "exhaustion": "exhaustion",
    "wounds": "wound",
    "max_hp": "drain",
}


class _Place(NamedTuple):
    """Right before `anchor`. It stands for all the places from `after` to `before`, which come to the same."""

    anchor: int
    event: events.Event
    after: int
    before: int
    weight: float


class _Guess(NamedTuple):
    """`make` takes what is common to all events, and the amount if that is `sized_by` some statement."""

    kind: Kind
    make: Callable[..., events.Event]
    factor: float = 1
    sized_by: Statement | None = None
    chance: Callable[[int], float] = lambda amount: 1
    suits: Callable[[Character], bool] | None = None


class Omissions:
    """`then` is the game at the last claim. `may_name` says whether someone's ability or effect may be spoken of."""

    BEST_ODDS = 10.0

    def __init__(self, stretch: Stretch, then: Fold, next_entry: int, may_name: Callable[[str, str], bool]) -> None:
        self._stretch, self._next_entry, self._may_name = stretch, next_entry, may_name
        self._party = max(len(party_of(then.state)), 1)
        self._catalogue = catalogue(then.rules)
        self._amounts = {kind: Amounts(stretch.facts, kind) for kind in (events.Damage, events.Heal, events.Temp)}

    def closing(self, gap: Statement, course: Course, corrected: tuple[Mistake, ...]) -> list[Mistake]:
        """Those that close the gap in a course that has these mistakes corrected, and spoil no claim that holds."""
        number = self._next_entry + len(corrected)
        places = self._places(gap, course, {mistake.entry for mistake in corrected if mistake.moves})
        claim = next(event for entry, event in course.facts if entry == gap.entry)
        character = course.character_before(claim)
        assert character is not None
        found = list(self._hit_dice(gap, course, number)) if gap.value == "hd" else []
        for guess in [*self._plain_guesses(gap, course.misses), *self._effects(gap, course, character)]:
            alike: defaultdict[object, list[tuple[_Place, Mistake]]] = defaultdict(list)
            for place, amount, mistake, misses in _fits(guess, gap, course, places, number):
                alike[amount, *misses].append((place, mistake))
            found += map(self._merged, alike.values())
        return [mistake for mistake in found if self._may_name(gap.who, getattr(mistake.truth, "name", ""))]

    def _merged(self, fits: list[tuple[_Place, Mistake]]) -> Mistake:
        """`fits` are latest first."""
        _, likeliest = max(fits, key=lambda fit: fit[1].odds)
        odds = min(sum(mistake.odds for _, mistake in fits) / self._party, self.BEST_ODDS)
        return replace(likeliest, odds=odds, between=(fits[-1][0].after, fits[0][0].before))

    def _places(self, gap: Statement, course: Course, moved: set[int]) -> list[_Place]:
        """Latest first."""
        since, claim = self._stretch.bounds[gap]
        facts = [fact for fact in self._stretch.facts if since <= fact[1].position <= claim and fact[0] not in moved]
        each_place = [
            _Place(number, event, previous, number, _liveliness(earlier, event))
            for (previous, earlier), (number, event) in pairwise(facts)
            # Nothing fits between a rest and its hit dice.
            if not isinstance(event, events.Spend)
        ]
        places = []
        for _, group in groupby(reversed(each_place), lambda place: (course.index_of(place.event), place.event.at)):
            same = list(group)
            whole = {"after": same[-1].after, "before": same[0].before, "weight": sum(each.weight for each in same)}
            places.append(max(same, key=lambda place: place.weight)._replace(**whole))  # type: ignore[arg-type]
        return places[:_MOST_PLACES]

    def _plain_guesses(self, gap: Statement, misses: Misses) -> Iterator[_Guess]:
        count, is_higher = abs(misses[gap]), misses[gap] > 0
        if gap.value in ("hp", "temp_hp"):
            gain = (Kind.MISSING_HEALING, events.Heal) if gap.value == "hp" else (Kind.MISSING_ENTRY, events.Temp)
            kind, event = gain if is_higher else (Kind.MISSING_HIT, events.Damage)
            yield _Guess(kind, event, sized_by=gap, chance=self._amounts[event].chance)
            if is_higher and gap.value == "hp":
                yield _Guess(Kind.MISSING_ENTRY, events.Temp, 0.2, gap, self._amounts[events.Temp].chance)
        elif gap.value == "uses":
            make = partial(events.Regain if is_higher else events.Use, name=gap.name, count=count)
            yield _Guess(Kind.MISSING_ENTRY, make, 0.1 if is_higher else 0.5)
        elif affliction := _COUNTED_AFFLICTIONS.get(gap.value):
            is_worse = is_higher != (gap.value == "max_hp")
            change = partial(events.Afflict if is_worse else events.Cure, affliction=affliction, amount=count)
            yield _Guess(Kind.MISSING_ENTRY, change, 0.03 / count)

    def _effects(self, gap: Statement, course: Course, character: Character) -> Iterator[_Guess]:
        for name in self._running(gap.who):
            yield _Guess(Kind.EFFECT_LEFT_ON, partial(events.End, name=name), suits=partial(_is_on, name))

        hp = gap._replace(value="hp", name="")
        for name, known in self._catalogue.items():
            ability = ability_among(character, _spends(name, known, self._catalogue))
            if not _bears_on(known, gap, ability) or (gap.value != "uses" and course.misses[gap] < 0):
                continue
            seen = [e for _, e in self._stretch.suspects if isinstance(e, events.Effect) and e.name == name]
            factor = 1 if ability or any(gap.who in event.who for event in seen) else _UNSEEN_EFFECT
            guess = _Guess(Kind.EFFECT_FORGOTTEN, self._maker(name, known), factor, suits=partial(_is_off, name))
            if ability and not known.asks_type and (not takes_amount(known) or known.default_amount):
                yield guess
            elif ability and not known.asks_type and course.misses.get(hp, 0) > 0:
                yield guess._replace(sized_by=hp, chance=self._amounts[events.Temp].chance)
            elif seen:
                yield guess._replace(make=partial(_again, seen[-1]))
            elif known.max_bonus and known.default_amount.isdecimal():
                yield guess._replace(sized_by=gap, chance=partial(_in_steps_of, int(known.default_amount)))
            elif known.beats_massive_damage and self._has_fallen(course):
                yield guess

    def _maker(self, name: str, known: KnownEffect) -> Callable[..., events.Event]:
        terms: dict[str, Any] = {key: value for key, value in asdict(known).items() if key in Terms.__struct_fields__}
        if known.default_amount.isdecimal():
            terms |= {"amount": int(known.default_amount), "default_amount": ""}
        return partial(events.Effect, name=name, spends=_spends(name, known, self._catalogue), **terms)

    def _running(self, key: str) -> list[str]:
        """The effects that they have at any time in the stretch."""
        at_first = self._stretch.start.state.characters.get(key)
        begun = (e.name for _, e in self._stretch.facts if isinstance(e, events.Effect) and key in e.who)
        return list(dict.fromkeys([*(effect.name for effect in (at_first.effects if at_first else ())), *begun]))

    def _has_fallen(self, course: Course) -> bool:
        then = (course.character_before(event) for _, event in course.facts[-_MOST_PLACES:])
        return any(character and not character.hp for character in then)

    def _hit_dice(self, gap: Statement, course: Course, number: int) -> Iterator[Mistake]:
        """Spent after one of the last rests. They roll what the sheet's HP say, or else the average."""
        count = -course.misses[gap]
        since, claim = self._stretch.bounds[gap]
        rests = [f for f in course.facts if isinstance(f[1], events.Rest) and since[0] < f[1].end <= claim[0]]
        for age, (entry, rest) in enumerate(rests[: -_MOST_RESTS - 1 : -1] if 0 < count <= limits.LEVEL else (), 1):
            character = course.character_before(rest)
            if character is None or gap.who not in rest.who:
                continue
            faces = next_die(character.held, 0)
            common = {"at": rest.end, "order": order.with_its_rest(number), "who": (gap.who,), "rest": entry}
            fits = []
            for total in sorted(range(count, count * faces + 1), key=lambda each: abs(2 * each - count * (faces + 1))):
                dice = tuple((faces, (total + die) // count) for die in range(count))
                mistake = _missing(Kind.MISSING_DICE, 1 / age, number, events.Spend(**common, dice=dice), entry)  # type: ignore[arg-type]
                if _closes(misses := course.misses_with(mistake), gap, course):
                    fits.append((len(misses), mistake))
            if fits:
                yield min(fits, key=lambda fit: fit[0])[1]


def shared(mistake: Mistake, others: list[str], helps: Callable[[Mistake, str], bool]) -> Iterator[Mistake]:
    """The missing entry, for those of the others too whom it `helps`: a fireball, say, or an Aid."""
    event = mistake.truth
    if not isinstance(event, events.Rolled | events.End | events.Afflict):
        return
    versions = [event]
    if isinstance(event, events.Damage):
        versions += (event.model_copy(update={"amount": 2 * event.amount + odd, "half": event.who}) for odd in (0, 1))
    for version in versions:
        for key in others:
            joined = [version.model_copy(update={"who": (*version.who, key)})]
            if isinstance(version, events.Damage):
                joined.append(joined[0].model_copy(update={"half": (*version.half, key)}))
            version = next((each for each in joined if helps(replace(mistake, truth=each), key)), version)
        if len(version.who) > max(len(getattr(version, "half", ())), 1):
            yield replace(mistake, truth=version, odds=mistake.odds * _SHARED)


def _fits(
    guess: _Guess, gap: Statement, course: Course, places: list[_Place], number: int
) -> Iterator[tuple[_Place, int, Mistake, Misses]]:
    fruitless = 0
    for place in places:
        if guess.suits and not ((character := course.character_before(place.event)) and guess.suits(character)):
            continue
        attempt = partial(_attempt, guess, course, gap.who, place, number)
        amount = _amount_for(guess.sized_by, course, attempt) if guess.sized_by else 0
        mistake, misses = attempt(amount)
        fruitless += 1
        if _closes(misses, gap, course) and guess.sized_by not in misses and mistake.odds:
            fruitless = 0
            yield place, amount, mistake, misses
        elif fruitless >= _FRUITLESS_PLACES and not guess.suits:
            return


def _attempt(
    guess: _Guess, course: Course, key: str, place: _Place, number: int, amount: int
) -> tuple[Mistake, Misses]:
    common = {"at": place.event.at, "order": order.right_before(place.event.order, number), "who": (key,)}
    event = guess.make(**common, amount=amount) if amount else guess.make(**common)
    mistake = _missing(guess.kind, guess.factor * place.weight * guess.chance(amount), number, event, place.anchor)
    return mistake, course.misses_with(mistake)


def _amount_for(statement: Statement, course: Course, attempt: Callable[[int], tuple[Mistake, Misses]]) -> int:
    """The least that moves the value far enough. Mostly that is the difference itself, unless a limit takes some."""
    excess = course.misses[statement]

    def is_enough(amount: int) -> bool:
        return attempt(amount)[1].get(statement, 0) * excess <= 0

    least = abs(excess)
    if is_enough(least) or least >= _LARGEST_GUESS:
        return least
    larger = range(least + 1, min(least + 40, _LARGEST_GUESS) + 1)
    return larger[bisect_left(larger, True, key=is_enough)] if is_enough(larger[-1]) else least


def _missing(kind: Kind, factor: float, number: int, event: events.Event, anchor: int) -> Mistake:
    return Mistake(kind, ODDS[kind] * factor, number, None, event, other=anchor)


def _closes(misses: Misses, gap: Statement, course: Course) -> bool:
    return gap not in misses and misses.keys() <= course.misses.keys()


def _liveliness(earlier: events.Event, later: events.Event) -> float:
    before, after = (1 if isinstance(event, events.Rolled | events.Use) else _QUIET_PLACE for event in (earlier, later))
    return 0.6 * before + 0.4 * after


def _spends(name: str, known: KnownEffect, catalogue: dict[str, KnownEffect]) -> tuple[str, ...]:
    spent = known.spends or name
    return tuple(filter(None, [spent, catalogue.get(spent, known).russian]))


def _bears_on(known: KnownEffect, gap: Statement, ability: str | None) -> bool:
    if gap.value == "uses":
        return ability == gap.name
    return gap.value == "hp" or bool({"max_hp": known.max_bonus, "temp_hp": known.temp_hp}.get(gap.value))


def _again(seen: events.Effect, **common: Any) -> events.Event:
    return seen.model_copy(update={**common, "dice": "", "rolls": "", "note": ""})


def _in_steps_of(step: int, amount: int) -> float:
    return 0 if amount % step else step / amount


def _is_on(name: str, character: Character) -> bool:
    return any(effect.name == name for effect in character.effects)


def _is_off(name: str, character: Character) -> bool:
    return not _is_on(name, character)
