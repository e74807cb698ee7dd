"""Bringing files into a campaign."""

from pathlib import Path

import click

from cli.commands.parameters import DRY_RUN
from cli.files import opened_for_reading
from cli.language import N_, _, ngettext
from cli.output import say
from cli.table import Table
from projections.campaign import SUFFIX, Campaign


@click.command(
    "import",
    params=[click.Argument(["files"], nargs=-1, required=True, metavar="FILE..."), DRY_RUN],
    help=N_("Import a JSONL export."),
)
@click.pass_obj
def import_command(table: Table, files: tuple[str, ...], dry_run: bool) -> None:
    for name in files:
        campaign = table.campaign_if_any() or Campaign(Path(name).stem + SUFFIX)
        with opened_for_reading(name) as archive:
            added = campaign.restore(archive, dry_run=bool(dry_run))
        text = ngettext("{count} entry imported into {path}.", "{count} entries imported into {path}.", len(added))
        say(
            [
                text.format(count=len(added), path=campaign.path),
                *[_("Dry run: nothing was written.")] * bool(dry_run),
            ]
        )
