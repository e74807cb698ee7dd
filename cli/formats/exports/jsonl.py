"""The ledger itself, as JSON Lines."""

from collections.abc import Iterator
from typing import BinaryIO

from msgspec.structs import asdict

from cli.formats.exports.selection import Selection
from ledger.archive import Line, Manifest, archive_lines
from ledger.entry import canonical_json
from ledger.errors import BadInput
from ledger.order import END
from projections.evidence import recorded


def write_jsonl(selection: Selection, file: BinaryIO) -> None:
    history = selection.history
    if selection.is_filtered or history.until != END:
        raise BadInput(
            "partial_archive",
            "A JSONL export is the whole ledger: with entries left out, it could be neither checked nor imported."
            " Leave out the names, the filters and --at; or use --known-at N; or export to .csv.",
        )
    lines = _for_players(selection) if history.players else archive_lines(history.entries, history.timeline.last)
    file.writelines(selection.counted(lines))


def _for_players(selection: Selection) -> Iterator[bytes]:
    history, last = selection.history, selection.history.timeline.last
    manifest = Manifest(last, selection.head_hash, players=True)
    yield canonical_json(Line(**asdict(recorded(history, 1).entry), export=manifest)) + b"\n"
    for number in range(2, last + 1):
        yield canonical_json(recorded(history, number).entry) + b"\n"
