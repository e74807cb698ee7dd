"""The facts in game order, worked out from the entries alone. Trusts nothing in the read model.

Nearly all entries were recorded in game order. Those are read as they lie, and only the others are sorted.
"""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import partial
from heapq import merge

from msgspec import Raw, Struct, ValidationError, json
from msgspec.structs import force_setattr

from ledger.corrections import Corrections
from ledger.events import DECODERS, EVENT_TYPES, Amend, Correction, Event, Span, Spend, topics_of
from ledger.game_order import BEGINNING, END
from ledger.store.entries import Entries, damaged_entry
from ledger.time_shifts import AllShifts
from ledger.timeline import CORRECTION_TOPICS, Fact, original_event, position_of


class _Position(Struct, order=True, gc=False):
    at: int
    order: str


class _EntryPosition(Struct, gc=False):
    entry: int
    type: str
    event: _Position


class _RawEntry(Struct, gc=False):
    entry: int
    type: str
    event: Raw


def replayed_facts(entries: Entries, last: int) -> Iterator[Fact]:
    """The facts up to entry `last`, in game order.

    They are streamed: memory holds only the corrections, what they touch, and the numbers of those out of turn.
    """
    shifts = AllShifts(entries.with_shifts(last))
    correcting, out_of_turn = _corrections_and_out_of_turn(entries, last, shifts)
    touched, corrected = _corrected(entries, last, correcting, shifts)
    out_of_turn -= touched
    sorted_apart = _parsed(entries.events_in_game_order(out_of_turn, shifts.minutes_of))
    others = merge(corrected, ((n, shifts.applied(n, event)) for n, event in sorted_apart), key=position_of)
    touched |= out_of_turn
    return _in_turn(entries, last, touched, others, shifts)


def _corrections_and_out_of_turn(entries: Entries, last: int, shifts: AllShifts) -> tuple[list[int], set[int]]:
    """The corrections; and enough other entries that what is left is in game order."""
    topics, correcting, out_of_turn = frozenset(CORRECTION_TOPICS), [], set()
    reached = _Position(*BEGINNING)
    for page in entries.pages(_EntryPosition, last):
        for each, minutes in zip(page, shifts.minutes_from(page[0].entry) if shifts else (), strict=False):
            each.event.at += minutes
        # Without this, one entry typed for a far day would put all that follow it out of turn.
        ceiling = page[-1].event
        for each in page:
            if each.type in topics:
                correcting.append(each.entry)
            elif reached <= each.event <= ceiling:
                reached = each.event
            else:
                out_of_turn.add(each.entry)
    return correcting, out_of_turn


def _corrected(entries: Entries, last: int, correcting: list[int], shifts: AllShifts) -> tuple[set[int], list[Fact]]:
    """The corrections and all that they touch; and the facts that stand of those, in game order."""
    found = sorted((n, e) for n, e in _parsed(entries.events_numbered(correcting)) if isinstance(e, Correction))
    corrections = Corrections(found, shifts)
    touched, singled_out = set(correcting), shifts.singled_out
    spans = {c.targets[0] for _, c in found if isinstance(c, Amend) and "minutes" in c.event}
    facts: list[Fact] = []

    def reread(rows: Iterable[tuple[int, str, str]]) -> None:
        for number, original in _parsed(row for row in rows if row[0] not in touched):
            touched.add(number)
            if isinstance(original, Span):
                spans.add(number)
            if number in singled_out:
                # Only the whole entry tells whether an old one's length came from the clock.
                original = original_event(entries, number) or original
            item = corrections.read(number, original, partial(original_event, entries))
            if not item.undone:
                facts.append(item[:2])

    reread(entries.events_numbered({target for _, each in found for target in each.targets} | singled_out))
    if spans:
        for topic in topics_of(Spend):
            reread(entries.events_referring(topic, "rest", spans, last))
    return touched, sorted(facts, key=position_of)


def _parsed(rows: Iterable[tuple[int, str, str]]) -> Iterator[Fact]:
    return ((number, _event(number, topic, stored)) for number, topic, stored in rows)


def _event(number: int, topic: str, stored: str | Raw) -> Event:
    try:
        with suppress(ValidationError):
            return DECODERS[topic](stored)
        # Formats 1 and 2 may hold a value that only validation converts, such as "no" for a flag.
        return EVENT_TYPES[topic].validated(json.decode(stored))
    except (ValueError, KeyError) as error:
        raise damaged_entry(number) from error


def _in_turn(
    entries: Entries, last: int, skipped: Container[int], others: Iterator[Fact], shifts: AllShifts
) -> Iterator[Fact]:
    # One loop decodes and merges, because a generator or heapq.merge for each would cost a tenth of a replay.
    waiting = next(others, None)
    next_minute = waiting[1].at if waiting else END[0]
    for page in entries.pages(_RawEntry, last):
        for each, minutes in zip(page, shifts.minutes_from(page[0].entry), strict=False):
            if (number := each.entry) in skipped:
                continue
            try:
                event = DECODERS[each.type](each.event)
            except (ValueError, KeyError):
                event = _event(number, each.type, each.event)
            if minutes:
                force_setattr(event, "at", event.at + minutes)
            if event.at >= next_minute:
                while waiting and position_of(waiting) < event.position:
                    yield waiting
                    waiting = next(others, None)
                next_minute = waiting[1].at if waiting else END[0]
            yield number, event
    if waiting:
        yield waiting
        yield from others
