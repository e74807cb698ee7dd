"""Writing a campaign's history as a file."""

from collections.abc import Callable
from importlib import import_module
from typing import BinaryIO, NamedTuple

from cli.formats.exports.selection import Selection
from ledger.errors import BadInput
from ledger.text import shortened
from projections.log import Filter
from projections.snapshots.history import History


class Format(NamedTuple):
    """`module` is imported only when its `writer` is needed."""

    media_type: str
    module: str
    writer: str


class Written(NamedTuple):
    """`rows` are counted only in CSV and TSV."""

    entries: int
    rows: int
    is_whole: bool


EXCEL_ROWS = 1_048_576

FORMATS = {
    ".jsonl": Format("application/jsonl", "jsonl", "write_jsonl"),
    ".csv": Format("text/csv", "delimited", "write_csv"),
    ".tsv": Format("text/tab-separated-values", "delimited", "write_tsv"),
    ".xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "workbook", "write_xlsx"),
    ".md": Format("text/markdown", "markdown", "write_markdown"),
    ".html": Format("text/html", "page", "write_html"),
}


def format_of(extension: str) -> Format:
    """`extension` is as in `.csv`, in any letter case."""
    if extension.lower() not in FORMATS:
        raise BadInput(
            "unknown_export_format",
            'The ending "{extension}" names no format. End the file\'s name with one of: {choices}.',
            extension=shortened(extension),
            choices=", ".join(FORMATS),
        )
    return FORMATS[extension.lower()]


def write_export(
    history: History,
    extension: str,
    file: BinaryIO,
    wanted: Filter | None = None,
    done: Callable[[int], object] | None = None,
) -> Written:
    """`done` is told, now and then, how many entries have been written."""
    chosen = format_of(extension)
    selection = Selection(history, wanted or Filter(), done)
    getattr(import_module(f"{__name__}.{chosen.module}"), chosen.writer)(selection, file)
    return Written(selection.written, selection.rows, selection.is_whole)
