"""The facts in game order, worked out from the entries alone. Trusts nothing in the view."""

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache, partial

from ledger.corrections import Corrections
from ledger.events import EVENT_TYPES, Correction, Event, Spend
from ledger.store.entries import Entries, damaged_entry
from ledger.timeline import CORRECTION_TOPICS, Fact, original_event, position_of


def replayed_facts(entries: Entries, last: int) -> Iterator[Fact]:
    """Streams them: only the corrections, and the entries that they touch, are held in memory."""
    original = lru_cache(maxsize=64)(partial(original_event, entries))
    found = [(n, e) for n, e in _parsed(entries.events_named(CORRECTION_TOPICS, last)) if isinstance(e, Correction)]
    touched = {target for _, correction in found for target in correction.targets}
    corrections = Corrections(found)
    originals = {number: event for number in touched if (event := original(number))}
    if any(event.end > event.at for event in originals.values()) or any(c.kind == "amend" for _, c in found):
        for number, spend in _parsed(entries.events_named([Spend.topic], last)):
            if isinstance(spend, Spend) and spend.rest in touched:
                originals[number] = spend
    corrected = (corrections.read(number, event, original) for number, event in originals.items())
    waiting = [(n, event) for n, event, undone in corrected if not undone and not isinstance(event, Correction)]
    waiting.sort(key=position_of, reverse=True)

    untouched = _parsed(entries.events_in_game_order(last), originals.keys() | {number for number, _ in found})
    return _interleaved(untouched, waiting) if waiting else untouched


def _interleaved(facts: Iterable[Fact], waiting: list[Fact]) -> Iterator[Fact]:
    # heapq.merge would build a key for every fact; most need only one comparison of minutes.
    next_minute = waiting[-1][1].at
    for fact in facts:
        if fact[1].at >= next_minute:
            while waiting and position_of(waiting[-1]) < position_of(fact):
                yield waiting.pop()
            next_minute = waiting[-1][1].at if waiting else 2**62
        yield fact
    yield from reversed(waiting)


def _parsed(rows: Iterable[tuple[int, str, str]], skipped: Container[int] = ()) -> Iterator[tuple[int, Event]]:
    validators = {}
    for number, topic, json in rows:
        if number not in skipped:
            try:
                if topic not in validators:
                    validators[topic] = EVENT_TYPES[topic].__pydantic_validator__.validate_json
                event = validators[topic](json)
            except (ValueError, KeyError) as error:
                raise damaged_entry(number) from error
            yield number, event
