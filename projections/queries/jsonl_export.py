"""The lines of a JSONL export: the entries as they were recorded."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import asdict

from ledger.corrections import CorrectedEntry
from ledger.entry import canonical_json
from ledger.events import Spend
from ledger.jsonl_archive import Line, Manifest, archive_lines
from projections.queries.redaction import Redactor
from projections.snapshots.history import History


def whole_lines(history: History) -> Iterator[bytes]:
    last = history.timeline.last
    if history.players:
        return _lines(history, range(1, last + 1), extract=False)
    return archive_lines(history.entries, last)


def extract_lines(history: History, items: Iterable[CorrectedEntry]) -> Iterator[bytes]:
    """The lines of these entries and of those that correct or shift them, without which they would be misread."""
    numbers, rests = set(), set()
    for number, event, _ in items:
        numbers.add(number)
        if isinstance(event, Spend):
            rests.add(event.rest)
    corrections = history.timeline.corrections_since(numbers | rests)
    listed = sorted(numbers)
    shifting = (
        by
        for by, shifts in history.timeline.shifts_of(numbers)
        if any(bisect_left(listed, first) < bisect_right(listed, last) for first, last in shifts.ranges)
    )
    return _lines(history, sorted(numbers.union((number for number, _ in corrections), shifting)), extract=True)


def _lines(history: History, numbers: Sequence[int], *, extract: bool) -> Iterator[bytes]:
    head = history.entry(history.timeline.last)
    manifest = Manifest(head.number, head.hash, history.players, extract)
    screen = Redactor(history)
    for number in numbers:
        entry = screen(history.entry(number))
        yield canonical_json(Line(**asdict(entry), export=manifest) if number == numbers[0] else entry) + b"\n"
