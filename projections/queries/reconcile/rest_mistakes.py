"""The mistakes that GMs make with rests. Correcting one moves later times, so the search by character cannot try it."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from ledger import events, game_order
from ledger.corrections import CorrectedEntry
from ledger.timeline import Fact
from projections.engine.name_lookup import party_of
from projections.engine.rules.model import RestKind
from projections.engine.state import State
from projections.episodes import just_before
from projections.queries.reconcile.mistake_odds import ODDS
from projections.queries.reconcile.mistakes import Mistake, MistakeKind
from projections.queries.reconcile.search_window import SearchWindow
from projections.snapshots.history import History

_MOST_RESTS = 6
_MOST_PLACES = 40
# How likely a place is for a rest, beside one between two fights or scenes.
_IN_A_FIGHT = 0.1
_NEXT_TO_A_REST = 0.2
# So many entries before the claim, a place is tried half as soon.
_RECENT_ENTRIES = 15
_UNUSUAL_KIND = 0.3
_USUAL_KINDS = ("short", "long")
_NOT_THE_PARTY = 0.2
_MOVED_REST = 8.0
_BETWEEN_FIGHTS = (events.Span, events.Spend, events.Camp, events.Scene, events.Session, events.Claim)


class _InsertionPoint(NamedTuple):
    """A place for a rest, between two neighbours. The index is among the facts that are looked at."""

    index_of_later: int
    earlier: Fact
    later: Fact
    weight: float


class RestMistakeFinder:
    """Lists mistakes with rests, before the first claim that fails, since one mistake is to explain them all."""

    def __init__(self, history: History, window: SearchWindow) -> None:
        self._history = history
        since = min(since for since, _ in window.bounds.values())
        claim = min(claim for _, claim in window.bounds.values())
        self._facts = [
            (number, event)
            for number, event in window.facts
            if since <= event.position <= claim
            and not (history.players and history.is_secret(CorrectedEntry(number, event)))
        ]
        self._claimants = {gap.who for gap in window.gaps}
        self._places = list(_places(self._facts))
        self._fold_before = cache(lambda entry: history.fold_to(just_before(history.corrected(entry).event)))

    def possible_mistakes(self, possible: list[Mistake]) -> Iterator[Mistake]:
        """Mistakes of each sort in turn, likeliest first. `possible` has the rests that may never have been taken."""
        never_taken = [each for each in possible if isinstance(each.was, events.Rest) and not each.truth]
        rests = [(index, n, e) for index, (n, e) in enumerate(self._facts) if isinstance(e, events.Rest)]
        rests = [rest for rest in reversed(rests) if self._claimants & set(rest[2].who)][:_MOST_RESTS]
        missing = self._missing()
        sorts = (
            never_taken[:_MOST_RESTS],
            # There are more of these than of the others, so they get two turns.
            missing,
            missing,
            (each for rest in rests for each in self._moves(*rest)),
            (each for _, number, rest in rests for each in self._other_kinds(number, rest)),
        )
        return (each for turn in zip_longest(*sorts) for each in turn if each)

    def state_before(self, missing: Mistake) -> State:
        return self._fold_before(missing.other).state

    def without_the_others(self, missing: Mistake) -> Mistake | None:
        """A missing rest for just the claimants, or for their groups if the party was split."""
        state = self.state_before(missing)
        groups = {each.group for key, each in state.characters.items() if key in self._claimants}
        is_split = state.split_at is not None
        who = tuple(
            key
            for key in missing.event.who
            if key in self._claimants or (is_split and state.characters[key].group in groups)
        )
        if not who or who == missing.event.who:
            return None
        odds = missing.odds * (1 if is_split else _NOT_THE_PARTY)
        return replace(missing, truth=replace(missing.event, who=who, party=()), odds=odds)

    def _kinds(self, entry: int) -> list[RestKind]:
        return [kind for kind in self._fold_before(entry).rules.rests.values() if not kind.daily]

    def _missing(self) -> Iterator[Mistake]:
        def priority(place: _InsertionPoint) -> float:
            return place.weight / (1 + (len(self._facts) - place.index_of_later) / _RECENT_ENTRIES)

        number = self._history.timeline.last + 1
        likeliest = sorted(self._places, key=priority)[-_MOST_PLACES:]
        for _, (previous, _), (anchor, event), weight in reversed(likeliest):
            party = party_of(self._fold_before(anchor).state)
            for kind in self._kinds(anchor) if party else ():
                placed = game_order.right_before(event.order, number)
                rest = events.Rest(at=event.at, order=placed, who=party, party=party, rest="", minutes=0)
                odds = ODDS[MistakeKind.MISSING_REST] * weight * _kind_weight(kind)
                yield Mistake(
                    MistakeKind.MISSING_REST,
                    odds,
                    number,
                    None,
                    _as_kind(kind, rest),
                    other=anchor,
                    between=(previous, anchor),
                )

    def _other_kinds(self, number: int, rest: events.Rest) -> Iterator[Mistake]:
        """The rest as each other kind of rest.

        Not for a camp, or a rest whose length was given: those say in two ways what they were.
        """
        kinds = self._kinds(number)
        if not rest.camp and any(
            k.name == rest.rest and (rest.usual_length or k.minutes == rest.minutes) for k in kinds
        ):
            for kind in kinds:
                if kind.name != rest.rest:
                    yield Mistake(
                        MistakeKind.WRONG_REST,
                        ODDS[MistakeKind.WRONG_REST] * _kind_weight(kind),
                        number,
                        rest,
                        _as_kind(kind, rest),
                    )

    def _moves(self, index: int, number: int, rest: events.Rest) -> Iterator[Mistake]:
        """The rest moved to the far side of the fight before it, and of the one after it."""
        edges = [place for place in self._places if place.weight > _IN_A_FIGHT]
        earlier = (place for place in reversed(edges) if place.index_of_later < index)
        later = (place for place in edges if place.index_of_later > index)
        for kind, places in (MistakeKind.CAME_BEFORE, earlier), (MistakeKind.CAME_AFTER, later):
            for place in places:
                first, last = sorted((place.index_of_later, index))
                passed = [event for entry, event in self._facts[first:last] if entry != number]
                if any(isinstance(event, events.Rest | events.Downtime) for event in passed):
                    break
                # A hit during the rest is no fight to move it past.
                if any(isinstance(e, events.Damage) and (first < index or e.at >= rest.end) for e in passed):
                    anchor, _ = place.later if kind is MistakeKind.CAME_BEFORE else place.earlier
                    yield Mistake(kind, _MOVED_REST * place.weight, number, rest, rest, other=anchor)
                    break


def _places(facts: list[Fact]) -> Iterator[_InsertionPoint]:
    source, reached = "", 0
    for index, (earlier, later) in enumerate(pairwise(facts), 1):
        one, other = earlier[1], later[1]
        if isinstance(one, events.Damage):
            source = one.source or source
        elif isinstance(one, events.Rest | events.Downtime):
            reached = max(reached, one.end)
        # These are tied to what comes before them.
        is_tied = isinstance(other, events.Spend | events.Save) or getattr(other, "camp", None)
        if is_tied or (other.at < reached and not isinstance(other, events.Span)):
            continue
        is_new_foe = isinstance(other, events.Damage) and other.source not in ("", source)
        if any(isinstance(event, events.Rest | events.Spend | events.Camp) for event in (one, other)):
            weight = _NEXT_TO_A_REST
        elif is_new_foe or isinstance(one, _BETWEEN_FIGHTS) or isinstance(other, _BETWEEN_FIGHTS):
            weight = 1
        else:
            weight = _IN_A_FIGHT
        yield _InsertionPoint(index, earlier, later, weight)


def _kind_weight(kind: RestKind) -> float:
    return 1 if kind.name in _USUAL_KINDS else _UNUSUAL_KIND


def _as_kind(kind: RestKind, rest: events.Rest) -> events.Rest:
    may_sleep_in = kind.overnight and not (rest.force or rest.when_ready or rest.estimated)
    return replace(rest, rest=kind.name, minutes=kind.minutes, usual_length=may_sleep_in)
