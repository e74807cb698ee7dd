"""Writing the history to a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.commands.looking import FILTERS, filter_of
from cli.commands.parameters import argument, flag, who
from cli.commands.reading import CLOCKS, given_values, reading_of
from cli.files import check_may_write, written_whole
from cli.language import N_, _, ngettext
from cli.output import say
from cli.progress import progress
from cli.table import Table
from projections.history import History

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
    from cli.formats.exports import format_of, write_export

    table, given = ctx.ensure_object(Table), given_values(ctx.command, ctx)
    path, overwrite = Path(given.pop("file")), given.pop("overwrite", False)
    format_of(path.suffix)
    reading = reading_of(table, given, players=given.pop("players", False))
    wanted = filter_of(given)
    check_may_write(path, table.campaign.path, overwrite=overwrite)

    def write(history: History) -> "Written":
        with written_whole(path) as file, progress(_("Exporting"), history.timeline.last) as done:
            return write_export(history, path.suffix, file, wanted, done)

    entries, holds_secrets = reading.read(write)
    text = ngettext("Wrote {count} entry to {path}.", "Wrote {count} entries to {path}.", entries)
    say([text.format(count=entries, path=path)])
    if holds_secrets:
        say([_("It holds secret text. For a copy to hand out, add --players.")])
