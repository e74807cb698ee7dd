"""CSV, with the list separator that Excel expects in the GM's language."""

from typing import BinaryIO

from cli.formats.exports.delimited import write_delimited
from cli.formats.exports.exporter import Exporter
from cli.formats.exports.selection import Selection
from cli.language import N_, language


def _write(selection: Selection, file: BinaryIO) -> None:
    write_delimited(selection, file, ";" if language.get() == "ru" else ",")


EXPORTER = Exporter(".csv", "text/csv", N_("A plain table"), _write)
