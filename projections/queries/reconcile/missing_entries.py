"""Entries that were never made: what each would have to say, and where it could stand, to close a gap.

A sheet cannot tell one place from the next, so a guess is offered once, in its likeliest place, with the odds of all
the places in which it fits.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import groupby, pairwise
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from ledger import events, game_order, limits
from projections.engine.fold import Fold
from projections.engine.mechanics.hit_dice import next_die
from projections.engine.mechanics.rest_conditions import safety_matters
from projections.engine.mechanics.rests import kind_asked
from projections.engine.name_lookup import party_of
from projections.queries.reconcile.character_replay import CharacterReplay
from projections.queries.reconcile.missing_entry_kinds import EntryGuess, EntryGuesser
from projections.queries.reconcile.mistake_odds import ODDS
from projections.queries.reconcile.mistakes import Mistake, MistakeKind
from projections.queries.reconcile.search_window import ClaimedValue, Mismatches, SearchWindow

_MOST_PLACES = 60
# Before so many places in a row where no amount fits, something, such as a full rest, has reset the value.
_MOST_MISFITS_IN_A_ROW = 6
_MOST_VERSIONS = 8
_MOST_RESTS = 3
_MOST_NIGHTS = 8
_LARGEST_GUESS = 300
_LARGER_AMOUNTS = 40
# How likely it is that an entry names several.
_SHARED = 0.13
_odds_of = attrgetter("odds")


class _InsertionPoint(NamedTuple):
    """A place for a missing entry, right before `anchor`.

    It stands for all the `places` from `after` to `before`, which come to the same.
    """

    anchor: int
    event: events.Event
    after: int
    before: int
    places: int = 1


class MissingEntryFinder:
    """Finds the entries that would close a gap if they were added.

    `then` is the game at the last claim. `may_name` says whether someone's ability or effect may be spoken of.
    """

    BEST_ODDS = 60.0

    def __init__(self, window: SearchWindow, then: Fold, next_entry: int, may_name: Callable[[str, str], bool]) -> None:
        self._window, self._next_entry, self._may_name = window, next_entry, may_name
        self._guesser, self._rules = EntryGuesser(window, then.rules), then.rules
        self._party = max(len(party_of(then.state)), 1)

    def closing(self, gap: ClaimedValue, replay: CharacterReplay, corrected: tuple[Mistake, ...]) -> list[Mistake]:
        """The missing entries that close the gap in this replay, and spoil no claim that holds.

        `corrected` are the mistakes that the replay has corrected already.
        """
        number = self._next_entry + len(corrected)
        places = cache(partial(self._places, gap, replay, {mistake.entry for mistake in corrected if mistake.moves}))
        found = list(self._hit_dice(gap, replay, number)) if gap.value == "hd" else []
        found += self._changes_of_place(gap, replay, number)
        for guess in self._guesser.about(gap, replay):
            alike: defaultdict[object, list[tuple[_InsertionPoint, Mistake]]] = defaultdict(list)
            for place, amount, mistake, mismatches in _fits(
                guess, gap, replay, places(guess.make is events.Heal), number
            ):
                alike[amount, mistake.or_more, *mismatches].append((place, mistake))
            found += map(self._merged, alike.values())
        return [mistake for mistake in found if self._may_name(gap.who, getattr(mistake.truth, "name", ""))]

    def _merged(self, fits: list[tuple[_InsertionPoint, Mistake]]) -> Mistake:
        """One mistake for all the places in which an entry fits, which come latest first."""
        total = sum(mistake.odds for _, mistake in fits)
        odds = min(total / self._party, self.BEST_ODDS)
        between = fits[-1][0].after, fits[0][0].before
        scale, step = odds / total, ceil(len(fits) / _MOST_VERSIONS)
        runs = ([mistake for _, mistake in fits[start : start + step]] for start in range(0, len(fits), step))
        versions = tuple(
            replace(max(run, key=_odds_of), odds=sum(map(_odds_of, run)) * scale, between=between) for run in runs
        )
        return replace(max(versions, key=_odds_of), odds=odds, versions=versions)

    def _places(
        self, gap: ClaimedValue, replay: CharacterReplay, moved: set[int], is_healing: bool
    ) -> list[_InsertionPoint]:
        """The places in which an entry could bear on the gap, latest first."""
        since, claim = self._window.bounds[gap]
        facts = [fact for fact in self._window.facts if since <= fact[1].position <= claim and fact[0] not in moved]
        each_place = [
            _InsertionPoint(number, event, previous, number)
            for (previous, _), (number, event) in pairwise(facts)
            # Nothing fits between a rest and its hit dice.
            if not isinstance(event, events.Spend)
        ]
        places = []
        for _, group in groupby(reversed(each_place), lambda place: (replay.index_of(place.event), place.event.at)):
            same = list(group)
            # Healing comes as soon as it is needed, and a hit as late as it can have come before the healing.
            likeliest = same[-1] if is_healing else same[0]
            places.append(likeliest._replace(after=same[-1].after, before=same[0].before, places=len(same)))
        return places[:_MOST_PLACES]

    def _changes_of_place(self, gap: ClaimedValue, replay: CharacterReplay, number: int) -> Iterator[Mistake]:
        """A missing change of place before one of the last nights. Like any place, it holds until the next."""
        since, claim = self._window.bounds[gap]
        facts = dict(self._window.facts)
        nights = [
            (entry, event)
            for entry, event in facts.items()
            if isinstance(event, events.Rest | events.Downtime)
            and gap.who in event.who
            and since[0] < event.end <= claim[0]
            and (kind := kind_asked(self._rules, getattr(event, "rest", ""), event.minutes))
            and safety_matters(self._rules, kind, event.minutes)
        ]
        for entry, night in reversed(nights[-_MOST_NIGHTS:]):
            anchor = getattr(night, "camp", None) or entry
            if anchor in facts and (character := replay.character_before(facts[anchor])):
                placed = game_order.right_before(facts[anchor].order, number)
                safe = character.place is not None and not character.place.safe
                place = events.Place(at=night.at, order=placed, who=night.who, party=night.party, safe=safe)
                mistake = _missing(MistakeKind.MISSING_PLACE, 1, number, place, anchor)
                if _closes(replay.mismatches_with(mistake), gap, replay):
                    yield mistake

    def _hit_dice(self, gap: ClaimedValue, replay: CharacterReplay, number: int) -> Iterator[Mistake]:
        """Hit dice spent after one of the last rests. They roll what the sheet's HP say, or else the average."""
        count = -replay.mismatches[gap]
        since, claim = self._window.bounds[gap]
        rests = [f for f in replay.facts if isinstance(f[1], events.Rest) and since[0] < f[1].end <= claim[0]]
        if not 0 < count <= limits.LEVEL:
            return
        for age, (entry, rest) in enumerate(reversed(rests[-_MOST_RESTS:]), 1):
            character = replay.character_before(rest)
            if character is None or gap.who not in rest.who:
                continue
            faces = next_die(character.held, 0)
            common = {"at": rest.end, "order": game_order.with_its_rest(number), "who": (gap.who,), "rest": entry}
            fits = []
            for total in sorted(range(count, count * faces + 1), key=lambda each: abs(2 * each - count * (faces + 1))):
                dice = tuple((faces, (total + die) // count) for die in range(count))
                mistake = _missing(MistakeKind.MISSING_DICE, 1 / age, number, events.Spend(**common, dice=dice), entry)  # type: ignore[arg-type]
                if _closes(mismatches := replay.mismatches_with(mistake), gap, replay):
                    fits.append((len(mismatches), mistake))
            if fits:
                yield min(fits, key=lambda fit: fit[0])[1]


def widened_to_others(mistake: Mistake, others: list[str], helps: Callable[[Mistake, str], bool]) -> Iterator[Mistake]:
    """The missing entry, for those of the others too whom it `helps`: a fireball, say, or an Aid."""
    event = mistake.truth
    if not isinstance(event, events.Rolled | events.End | events.Afflict):
        return
    versions = [event]
    if isinstance(event, events.Damage):
        versions += (replace(event, amount=2 * event.amount + odd, half=event.who) for odd in (0, 1))
    for version in versions:
        for key in others:
            joined = [replace(version, who=(*version.who, key))]
            if isinstance(version, events.Damage):
                joined.append(replace(joined[0], half=(*version.half, key)))
            version = next((each for each in joined if helps(replace(mistake, truth=each), key)), version)
        if len(version.who) > max(len(getattr(version, "half", ())), 1):
            yield replace(mistake, truth=version, odds=mistake.odds * _SHARED, versions=())


def merged_by_content(mistakes: Iterable[Mistake]) -> Iterator[Mistake]:
    """One mistake for all the places of the same missing entry."""
    places: defaultdict[str, list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        places[repr(replace(mistake.event, at=0, order=""))].append(mistake)
    for same in places.values():
        yield replace(max(same, key=_odds_of), odds=sum(map(_odds_of, same)), versions=tuple(same))


def _fits(
    guess: EntryGuess, gap: ClaimedValue, replay: CharacterReplay, places: list[_InsertionPoint], number: int
) -> Iterator[tuple[_InsertionPoint, int, Mistake, Mismatches]]:
    """Each place in which the guess closes the gap, with the amount that it needs there."""
    misfits = 0
    for place in places:
        if guess.suits and not ((character := replay.character_before(place.event)) and guess.suits(character)):
            continue
        attempt = partial(_attempt, guess, replay, gap.who, place, number)
        amount = _amount_for(guess.sized_by, replay, attempt) if guess.sized_by else 0
        mistake, mismatches = attempt(amount)
        misfits += 1
        if _closes(mismatches, gap, replay) and guess.sized_by not in mismatches and mistake.odds:
            misfits = 0
            # Two more, since a resistance halves.
            if amount and attempt(amount + 1)[1] == mismatches == attempt(amount + 2)[1]:
                odds = mistake.odds * _chance_from(guess.chance, amount) / guess.chance(amount)
                mistake = replace(mistake, odds=odds, or_more=True)
            yield place, amount, mistake, mismatches
        elif misfits >= _MOST_MISFITS_IN_A_ROW and not guess.suits:
            return


@lru_cache(maxsize=256)
def _chance_from(chance: Callable[[int], float], least: int) -> float:
    return sum(map(chance, range(least, least + _LARGER_AMOUNTS)))


def _attempt(
    guess: EntryGuess, replay: CharacterReplay, key: str, place: _InsertionPoint, number: int, amount: int
) -> tuple[Mistake, Mismatches]:
    common = {"at": place.event.at, "order": game_order.right_before(place.event.order, number), "who": (key,)}
    event = guess.make(**common, amount=amount) if amount else guess.make(**common)
    mistake = _missing(guess.kind, guess.factor * place.places * guess.chance(amount), number, event, place.anchor)
    return mistake, replay.mismatches_with(mistake)


def _amount_for(
    claimed_value: ClaimedValue, replay: CharacterReplay, attempt: Callable[[int], tuple[Mistake, Mismatches]]
) -> int:
    """The least amount that moves the value far enough. Mostly that is the difference itself.

    It is more where a limit takes some, and less where one thing leads to another, as a potion lets someone rest.
    """
    excess = replay.mismatches[claimed_value]

    def is_enough(amount: int) -> bool:
        return attempt(amount)[1].get(claimed_value, 0) * excess <= 0

    least = abs(excess)
    if is_enough(least):
        less_will_do = least > 1 and is_enough(least - 1)
        return bisect_left(range(least), True, lo=1, key=is_enough) if less_will_do else least
    if least >= _LARGEST_GUESS:
        return least
    larger = range(least + 1, min(least + _LARGER_AMOUNTS, _LARGEST_GUESS) + 1)
    return larger[bisect_left(larger, True, key=is_enough)] if is_enough(larger[-1]) else least


def _missing(kind: MistakeKind, factor: float, number: int, event: events.Event, anchor: int) -> Mistake:
    return Mistake(kind, ODDS[kind] * factor, number, None, event, other=anchor)


def _closes(mismatches: Mismatches, gap: ClaimedValue, replay: CharacterReplay) -> bool:
    return gap not in mismatches and mismatches.keys() <= replay.mismatches.keys()
