"""The switch between Safe and Wild, which keeps whatever else is known of the place."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from cli.web.forms.current_values import place_terms
from projections.engine.name_lookup import PARTY
from projections.queries.status import PlaceStatus
from projections.reading import Reading
from projections.requests import Place


def places_with_safety(today: Reading, safety: str) -> list[Place]:
    """One request for each place where some of the party are."""
    return list(_places(today, safety)) or [Place(safety)]


def _places(today: Reading, safety: str) -> Iterator[Place]:
    status = today.status()
    living = {each.key: each.name for each in status.characters.values() if each.is_in_play}
    placed = {key for place in status.places for key in place.who}
    is_one_place = len(status.places) == 1
    for place in status.places:
        if names := tuple(living[key] for key in place.who if key in living):
            terms: dict[str, Any] = place_terms(place, status) | {"board": safety == "safe" and _feeds(place, today)}
            yield replace(Place(safety, PARTY if is_one_place else names), **terms)
    if not is_one_place and placed and (others := tuple(name for key, name in living.items() if key not in placed)):
        yield Place(safety, others)


def _feeds(place: PlaceStatus, today: Reading) -> bool:
    """Whether the place gives board once it is safe.

    Nobody is fed in the wild. But Wild and then Safe, with no time between, leaves an inn as it was.
    """
    if place.safe or today.entry(place.entry).event.at != today.now():
        return place.board
    earlier = today.seen(known_at=place.entry - 1).status().places
    return place.board or any(each.board and (each.name, each.who) == (place.name, place.who) for each in earlier)
