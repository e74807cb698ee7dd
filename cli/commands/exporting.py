"""Writing the history to a file."""

from collections.abc import Iterator
from pathlib import Path

from cli.commands.answer import Answer, said
from cli.commands.answers import filter_of, reading_of
from cli.commands.files import check_may_write
from cli.commands.progress import progress
from cli.context import Context
from cli.formats.exports import EXCEL_ROWS, Written, format_of, write_export
from cli.language import _, ngettext
from cli.parsing.tools import Export
from ledger.files import written_whole
from projections.reading import Reading


def perform(export: Export, context: Context) -> Answer:
    path, wanted = Path(export.file), filter_of(export)
    format_of(path.suffix)
    campaign = context.campaign.path
    check_may_write(path, campaign, overwrite=export.overwrite)

    def write(snapshot: Reading) -> list[str]:
        with (
            written_whole(path, copy_of=None if export.players else campaign) as file,
            progress(_("Exporting"), snapshot.entries()) as done,
        ):
            written = write_export(snapshot, path.suffix, file, wanted, done)
        return list(_report(written, path, snapshot))

    return said(reading_of(export, context, players=export.players).read(write))


def _report(written: Written, path: Path, snapshot: Reading) -> Iterator[str]:
    text = ngettext("Wrote {count} entry to {path}.", "Wrote {count} entries to {path}.", written.entries)
    yield text.format(count=written.entries, path=path)
    if not snapshot.players and snapshot.has_secrets():
        yield _("The campaign has secret entries, and this copy is the GM's. For one to hand out, add --players.")
    if format_of(path.suffix).restorable and (snapshot.players or not written.is_whole):
        yield _("It is not the whole ledger, so import cannot read it back.")
    if written.rows > EXCEL_ROWS:
        text = _("Excel opens only its first {rows} rows. For Excel, export to .xlsx, which goes on to further sheets.")
        yield text.format(rows=EXCEL_ROWS)
