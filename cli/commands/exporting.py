"""Writing the history to a file."""

from pathlib import Path
from typing import Any

import click

from cli.commands.parameters import flag
from cli.commands.reading import CLOCKS, given_values, reading_of
from cli.files import check_may_write, written_whole
from cli.language import N_
from cli.table import Table
from ledger.archive import archive_lines
from projections.history import History


@click.command(
    "export",
    params=[click.Argument(["file"]), flag("--overwrite", N_("Replace the file if it exists.")), *CLOCKS],
    help=N_("Write the history to a file."),
)
@click.pass_context
def export_command(ctx: click.Context, /, **_params: Any) -> None:
    table, given = ctx.ensure_object(Table), given_values(ctx.command, ctx)
    path = Path(given["file"])
    check_may_write(path, table.campaign.path, overwrite=given.get("overwrite", False))

    def write(history: History) -> None:
        with written_whole(path) as file:
            file.writelines(archive_lines(history.entries, history.timeline.last))

    reading_of(table, given).read(write)
