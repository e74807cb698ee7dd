"""Copying the campaign while it is in use."""

from pathlib import Path

import click

from cli.commands.files import check_may_write
from cli.commands.parameters import argument, flag
from cli.context import Context
from cli.language import N_, ngettext
from cli.output import say


@click.command(
    "backup",
    params=[argument("file"), flag("--overwrite", N_("Replace the file if it exists."))],
    help=N_(
        "Copy the campaign to a file, even while others write.\n\nThe copy is a whole campaign: open it with -c FILE."
    ),
)
@click.pass_obj
def backup_command(table: Context, file: str, overwrite: bool) -> None:
    campaign, path = table.campaign, Path(file)
    check_may_write(path, campaign.path, overwrite=overwrite)
    entries = campaign.backup(path, overwrite=True)
    text = ngettext("Backed up {count} entry to {path}.", "Backed up {count} entries to {path}.", entries)
    say([text.format(count=entries, path=path)])
