"""Bringing files into a campaign."""

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from cli.commands.files import rereadable
from cli.commands.parameters import BY, DRY_RUN, JSON, YES
from cli.commands.progress import progress
from cli.commands.recording import consents_to_deaths
from cli.context import DEMO_FILE, Context
from cli.formats.import_report import import_json, import_lines
from cli.formats.importing import Brought, Import, archive_not_alone, brought_in, import_into, is_archive
from cli.formats.logs.rows import Log
from cli.language import N_, _, ngettext
from cli.output import Styled, say, say_json
from ledger import limits
from ledger.archive import campaign_name
from ledger.errors import Refused
from projections.campaign import Campaign

_OPENING_BYTES = 200_000


@click.command(
    "import",
    params=[click.Argument(["files"], nargs=-1, required=True, metavar="FILE..."), BY, YES, DRY_RUN, JSON],
    help=N_(
        "Import character sheets, a log from a spreadsheet, or a JSONL export.\n\n"
        "Sheets are JSON from Foundry VTT, D&D Beyond or Long Story Short. A log is CSV, TSV or XLSX,"
        " with the columns When, Who, What, Amount and Note. All of it is recorded, or none."
    ),
)
@click.pass_obj
def import_command(
    table: Context, files: tuple[str, ...], by: str | None, yes: bool | None, dry_run: bool | None, as_json: bool | None
) -> None:
    brought: list[Brought] = []
    for name in dict.fromkeys(files):
        with rereadable(name) as file:
            if is_archive(Path(name), file.readline(_OPENING_BYTES)):
                if len(files) > 1:
                    raise archive_not_alone(Path(name))
                _restore(table, file, dry_run=bool(dry_run), as_json=bool(as_json))
                return
            file.seek(0)
            brought += brought_in(file.read(limits.LOG_MEGABYTES * 2**20 + 1), Path(name))
    attempt = partial(_imported, table.campaign, brought, by or "", bool(dry_run))
    try:
        result = attempt(bool(yes))
    except Refused as refusal:
        if refusal.code != "dies_in_hindsight" or as_json or not sys.stdin.isatty():
            raise
        result = attempt(consents_to_deaths(str(refusal.data["names"])))
    if as_json:
        say_json(import_json(result))
    else:
        say(import_lines(result, table.prefix))


def _imported(campaign: Campaign, brought: list[Brought], by: str, dry_run: bool, yes: bool) -> Import:
    with progress(_("Importing"), sum(len(each.rows) for each in brought if isinstance(each, Log))) as done:
        return import_into(campaign, brought, by=by, yes=yes, dry_run=dry_run, done=done)


def _restore(table: Context, archive: BinaryIO, *, dry_run: bool, as_json: bool) -> None:
    kilobytes = archive.seek(0, os.SEEK_END) // 1000
    # The name is a stranger's text, and must not lead to another folder.
    name = re.sub(r"[^\w ()'.-]+", "-", campaign_name(archive)).strip(" .-") or "campaign"
    campaign = table.campaign_if_any()
    if table.chosen:
        campaign = Campaign(table.chosen.store.called(name))
    elif campaign is None or campaign.path.name == DEMO_FILE:
        campaign = table.new_campaign(name)
    with progress(_("Importing"), kilobytes) as done:
        added = campaign.restore(archive, dry_run=dry_run, done=lambda position: done(position // 1000))
    if as_json:
        say_json({"first": added.start, "last": added.stop - 1, "recorded": not dry_run, "findings": []})
        return
    text = ngettext("{count} entry imported into {path}.", "{count} entries imported into {path}.", len(added))
    say([(text if added else _("{path} already holds every entry of it.")).format(count=len(added), path=campaign)])
    if dry_run:
        say([Styled(_("Dry run: nothing was written."), "yellow")])
