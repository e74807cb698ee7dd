"""Writing a campaign's history as a file. Each format is one module of `by_extension`."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules
from typing import BinaryIO, NamedTuple

from cli.formats.exports import by_extension
from cli.formats.exports.exporter import Exporter
from cli.formats.exports.selection import Selection
from ledger.errors import BadInput
from ledger.name_matching import shortened
from projections.log import Filter
from projections.reading import Reading

EXCEL_ROWS = 1_048_576


class Written(NamedTuple):
    """What went into a file. `rows` are counted only in CSV and TSV."""

    entries: int
    rows: int
    is_whole: bool


def exporters() -> list[Exporter]:
    """Every format, in the order in which to offer them."""
    return sorted(map(format_of, _extensions()), key=lambda exporter: exporter.rank)


def format_of(extension: str) -> Exporter:
    """The exporter for an ending such as `.csv`, in any letter case. No other is imported."""
    if extension.lower() not in _extensions():
        raise BadInput(
            "unknown_export_format",
            'The ending "{extension}" names no format. End the file\'s name with one of: {choices}, or / for a vault.',
            extension=shortened(extension),
            choices=", ".join(_extensions()),
        )
    exporter: Exporter = import_module(by_extension.__name__ + extension.lower()).EXPORTER
    return exporter


def write_export(
    reading: Reading,
    extension: str,
    file: BinaryIO,
    wanted: Filter | None = None,
    done: Callable[[int], object] | None = None,
    *,
    detailed: bool = False,
) -> Written:
    """Writes one snapshot of the campaign. `done` is told, now and then, how many entries have been written."""
    exporter = format_of(extension)

    def write(snapshot: Reading) -> Written:
        selection = Selection(snapshot, wanted or Filter(), done, detailed=detailed)
        exporter.write(selection, file)
        return Written(selection.written, selection.rows, selection.is_whole)

    return reading.read(write)


def _extensions() -> list[str]:
    return [f".{module.name}" for module in iter_modules(by_extension.__path__)]
