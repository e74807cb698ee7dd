"""The ledger itself, as JSON Lines."""

from typing import BinaryIO

from cli.formats.exports.exporter import Exporter
from cli.formats.exports.selection import Selection
from cli.language import N_


def _write(selection: Selection, file: BinaryIO) -> None:
    file.writelines(selection.counted(selection.reading.archive(selection.wanted)))


EXPORTER = Exporter(
    ".jsonl", "application/jsonl", N_("The whole ledger, which import reads back"), _write, rank=9, restorable=True
)
