"""How undo, redo, amend and move change the reading of earlier entries."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.events import Amend, Correction, Event, Move, Redo, Rest, Routine, Spend, Undo
from ledger.time_shifts import AllShifts


class CorrectedEntry(NamedTuple):
    """An entry as it reads after its corrections."""

    number: int
    event: Event
    undone: bool = False


class Corrections:
    """Reads entries through a set of corrections, which must hold every correction of its own members."""

    def __init__(self, corrections: Iterable[tuple[int, Correction]], shifts: AllShifts | None = None) -> None:
        self._shifts = shifts
        self.of: defaultdict[int, list[tuple[int, Correction]]] = defaultdict(list)
        self._places: dict[int, dict[int, dict[str, Any]]] = {}
        # Newest first, because whether a correction stands depends only on later ones.
        for number, correction in sorted(corrections, key=lambda pair: -pair[0]):
            if self.undos_of(number):
                continue
            for target in correction.targets:
                self.of[target].append((number, correction))
            if isinstance(correction, Move):
                self._places[number] = _places_given(correction)

    def undos_of(self, number: int) -> dict[int, Undo]:
        """The undos that are in force on an entry, each without those whom a later amendment brought back."""
        undos: dict[int, Undo] = {}
        for by, correction in reversed(self.of.get(number, ())):
            if isinstance(correction, Undo):
                undos[by] = correction
            elif isinstance(correction, Redo):
                undos = {key: undo for key, undo in undos.items() if correction.undo not in (None, key)}
            elif undos and isinstance(correction, Amend) and correction.brings_back:
                undos = _lifted_for(correction.fact.who, undos)
        return undos

    def versions_of(self, number: int) -> tuple[int, int]:
        """The corrections in force that last placed an entry, and last retyped it; 0 where none has."""
        placed_by = retyped_by = 0
        for by, correction in reversed(self.of.get(number, ())):
            if isinstance(correction, Move) or (isinstance(correction, Amend) and correction.moved):
                placed_by = by
            if isinstance(correction, Amend):
                retyped_by = by
        return placed_by, retyped_by

    def read(self, number: int, event: Event, original: Callable[[int], Event | None]) -> CorrectedEntry:
        item, _ = self._read_alone(number, event)
        spend = item.event
        if isinstance(spend, Spend) and (rest := original(spend.rest)):
            owner, left_out = self._read_alone(spend.rest, rest)
            undone = item.undone or owner.undone or left_out.issuperset(spend.who)
            return CorrectedEntry(number, replace(spend, at=owner.event.end), undone)
        return item

    def _read_alone(self, number: int, event: Event) -> tuple[CorrectedEntry, set[str]]:
        for by, correction in reversed(self.of.get(number, ())):
            if isinstance(correction, Amend):
                event = correction.fact if correction.moved else in_place_of(event, correction.fact)
            elif isinstance(correction, Move):
                event = _moved(event, self._places[by][number])
        if self._shifts:
            event = self._shifts.applied(number, event, *self.versions_of(number))
        undos = self.undos_of(number).values()
        left_out = {key for undo in undos for key in undo.who}
        remaining = tuple(key for key in event.who if key not in left_out)
        undone = any(not undo.who for undo in undos) or bool(event.who and not remaining)
        if remaining != event.who and not undone:
            event = replace(event, who=remaining)
        if left_out and isinstance(event, Routine) and event.party:
            # Someone whom only a correction brought into the party is kept out in the same way.
            event = replace(event, party=(*event.party, *sorted(left_out.difference(event.party))))
        return CorrectedEntry(number, event, undone), left_out


def _lifted_for(named: tuple[str, ...], undos: dict[int, Undo]) -> dict[int, Undo]:
    standing = {}
    for by, undo in undos.items():
        still_out = tuple(key for key in undo.who if key not in named)
        if still_out or not undo.who:
            standing[by] = replace(undo, who=still_out)
    return standing


def in_place_of(earlier: Event, fact: Event) -> Event:
    """A new version of an entry, where the earlier one stood."""
    fact = replace(fact, at=earlier.at, order=earlier.order, stated=earlier.stated, meanwhile=earlier.meanwhile)
    return replace(fact, woke=earlier.woke) if isinstance(fact, Rest) and isinstance(earlier, Rest) else fact


def _places_given(move: Move) -> dict[int, dict[str, Any]]:
    """The fields that a move sets, for each of its targets."""
    fixed, wakes = set(move.fixed or ()), dict(move.wakes)
    places: dict[int, dict[str, Any]] = {}
    for number, (at, order) in zip(move.targets, move.places, strict=True):
        places[number] = {"at": at, "order": order}
        if move.fixed is not None:
            places[number]["stated"] = at if number in fixed else None
        if number in wakes:
            places[number]["woke"] = wakes[number]
    return places


def _moved(event: Event, place: dict[str, Any]) -> Event:
    if event.stated is not None:
        event = replace(event, stated=place["at"])
    # The entry may since have been retyped as something that ends no camp.
    return replace(event, **{field: value for field, value in place.items() if hasattr(event, field)})
