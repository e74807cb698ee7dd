"""The ledger itself, as JSON Lines."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from msgspec.structs import asdict, replace

from cli.formats.exports.selection import Selection
from ledger.archive import Line, Manifest, archive_lines
from ledger.entry import canonical_json
from ledger.events import Spend
from projections.log import selected
from projections.queries.evidence import recorded


def write_jsonl(selection: Selection, file: BinaryIO) -> None:
    history, last = selection.history, selection.history.timeline.last
    if selection.is_whole and not history.players:
        lines = archive_lines(history.entries, last)
    else:
        lines = _lines(selection, range(1, last + 1) if selection.is_whole else _extract(selection))
    file.writelines(selection.counted(lines))


def _extract(selection: Selection) -> list[int]:
    """Lines are as first recorded, so the selected entries would be misread without their corrections."""
    numbers, rests = set(), set()
    for number, event, _ in selected(selection.history, replace(selection.wanted, everything=True)):
        numbers.add(number)
        if isinstance(event, Spend):
            rests.add(event.rest)
    corrections = selection.history.timeline.corrections_since(numbers | rests)
    return sorted(numbers.union(number for number, _ in corrections))


def _lines(selection: Selection, numbers: Sequence[int]) -> Iterator[bytes]:
    history = selection.history
    manifest = Manifest(history.timeline.last, selection.head_hash, history.players, extract=not selection.is_whole)
    for number in numbers:
        entry = recorded(history, number).entry
        yield canonical_json(Line(**asdict(entry), export=manifest) if number == numbers[0] else entry) + b"\n"
