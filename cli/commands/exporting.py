"""Writing the history to a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.commands.files import check_may_write, written_whole
from cli.commands.looking import FILTERS, filter_of
from cli.commands.parameters import argument, flag, who
from cli.commands.progress import progress
from cli.commands.reading import CLOCKS, given_values, reading_of
from cli.context import Context
from cli.language import N_, _, ngettext
from cli.output import say
from projections.reading import Reading

if TYPE_CHECKING:
    from cli.formats.exports import Written


@click.command(
    "export",
    params=[
        argument("file"),
        who(required=False),
        flag("--players", N_("Leave out the text of secret entries, and the commands as typed.")),
        *FILTERS,
        flag("--all everything", N_("Every entry, with undone ones and corrections.")),
        *CLOCKS,
        flag("--overwrite", N_("Replace the file if it exists.")),
    ],
    help=N_(
        "Write the history to a file.\n\n"
        "Its ending gives the format: .html or .md to read, .xlsx, .csv or .tsv for a spreadsheet,"
        " .jsonl for the whole ledger, which import reads back."
    ),
)
@click.pass_context
def export_command(ctx: click.Context, /, **_params: Any) -> None:
    from cli.formats.exports import EXCEL_ROWS, format_of, write_export

    table, given = ctx.ensure_object(Context), given_values(ctx.command, ctx)
    path, overwrite = Path(given.pop("file")), given.pop("overwrite", False)
    format_of(path.suffix)
    players = given.pop("players", False)
    reading = reading_of(table, given, players=players)
    wanted = filter_of(given)
    check_may_write(path, table.campaign.path, overwrite=overwrite)

    def write(snapshot: Reading) -> "tuple[Written, bool]":
        with written_whole(path) as file, progress(_("Exporting"), snapshot.entries()) as done:
            written = write_export(snapshot, path.suffix, file, wanted, done)
        return written, not players and snapshot.has_secrets()

    (entries, rows, is_whole), keeps_secrets = reading.read(write)
    text = ngettext("Wrote {count} entry to {path}.", "Wrote {count} entries to {path}.", entries)
    say([text.format(count=entries, path=path)])
    if keeps_secrets:
        say([_("The campaign has secret entries, and this copy is the GM's. For one to hand out, add --players.")])
    if path.suffix.lower() == ".jsonl" and (players or not is_whole):
        say([_("It is not the whole ledger, so import cannot read it back.")])
    if rows > EXCEL_ROWS:
        text = _("Excel opens only its first {rows} rows. For Excel, export to .xlsx, which goes on to further sheets.")
        say([text.format(rows=EXCEL_ROWS)])
