"""The facts in game order, worked out from the entries alone. Trusts nothing in the read model."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial

from ledger.corrections import Corrections
from ledger.events import DECODERS, Amend, Correction, Span, Spend, topics_of
from ledger.order import END
from ledger.store.entries import Entries, damaged_entry
from ledger.timeline import CORRECTION_TOPICS, Fact, original_event, position_of


def replayed_facts(entries: Entries, last: int) -> Iterator[Fact]:
    """Streams them: only the corrections, and the entries that they touch, are held in memory."""
    found = [(n, e) for n, e in _parsed(entries.events_named(CORRECTION_TOPICS, last)) if isinstance(e, Correction)]
    corrections = Corrections(found)
    skipped = {number for number, _ in found}
    spans = {c.targets[0] for _, c in found if isinstance(c, Amend) and "minutes" in c.event}
    corrected: list[Fact] = []

    def reread(rows: Iterable[tuple[int, str, str]]) -> None:
        for number, original in _parsed(rows, skipped):
            skipped.add(number)
            if isinstance(original, Span):
                spans.add(number)
            item = corrections.read(number, original, partial(original_event, entries))
            if not item.undone:
                corrected.append(item[:2])

    reread(entries.events_numbered({target for _, each in found for target in each.targets}))
    if spans:
        for topic in topics_of(Spend):
            reread(entries.events_referring(topic, "rest", spans, last))
    return _parsed(entries.events_in_game_order(last), skipped, corrected)


def _parsed(
    rows: Iterable[tuple[int, str, str]], skipped: Container[int] = (), merged_in: Sequence[Fact] = ()
) -> Iterator[Fact]:
    # One loop does all three jobs, because a generator or heapq.merge for each would cost a tenth of a replay.
    waiting = sorted(merged_in, key=position_of, reverse=True)
    next_minute = waiting[-1][1].at if waiting else END[0]
    for number, topic, json in rows:
        if number in skipped:
            continue
        try:
            event = DECODERS[topic](json)
        except (ValueError, KeyError) as error:
            raise damaged_entry(number) from error
        if event.at >= next_minute:
            while waiting and position_of(waiting[-1]) < event.position:
                yield waiting.pop()
            next_minute = waiting[-1][1].at if waiting else END[0]
        yield number, event
    yield from reversed(waiting)
