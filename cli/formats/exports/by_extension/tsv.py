"""A table with tabs between its cells."""

from functools import partial

from cli.formats.exports.delimited import write_delimited
from cli.formats.exports.exporter import Exporter
from cli.language import N_

EXPORTER = Exporter(
    ".tsv", "text/tab-separated-values", N_("A plain table, with tabs"), partial(write_delimited, delimiter="\t")
)
