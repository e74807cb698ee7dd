"""Bringing files into a campaign."""

import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import BinaryIO

from cli.commands.answer import Answer
from cli.commands.files import rereadable
from cli.commands.progress import progress
from cli.commands.recording import consents_to_deaths
from cli.context import DEMO_FILE, Context
from cli.formats.import_report import import_json, import_lines
from cli.formats.importing import Brought, Import, archive_not_alone, brought_in, import_into, is_archive
from cli.formats.logs.rows import Log
from cli.language import _, ngettext
from cli.output import Styled
from cli.parsing import tools
from ledger import limits
from ledger.archive import campaign_name
from ledger.errors import Refused
from projections.campaign import Campaign

_OPENING_BYTES = 200_000


def perform(asked: tools.Import, context: Context) -> Answer:
    brought: list[Brought] = []
    for name in dict.fromkeys(asked.files):
        with rereadable(name) as file:
            if is_archive(Path(name), file.readline(_OPENING_BYTES)):
                if len(asked.files) > 1:
                    raise archive_not_alone(Path(name))
                return _restore(context, file, dry_run=asked.dry_run)
            file.seek(0)
            brought += brought_in(file.read(limits.LOG_MEGABYTES * 2**20 + 1), Path(name))
    attempt = partial(_imported, context.campaign, brought, asked.by, asked.dry_run)
    try:
        result = attempt(asked.yes)
    except Refused as refusal:
        if refusal.code != "dies_in_hindsight" or asked.as_json or not sys.stdin.isatty():
            raise
        result = attempt(consents_to_deaths(str(refusal.data["names"])))
    return Answer(lambda: import_lines(result, context.prefix), lambda: import_json(result))


def _imported(campaign: Campaign, brought: list[Brought], by: str, dry_run: bool, yes: bool) -> Import:
    with progress(_("Importing"), sum(len(each.rows) for each in brought if isinstance(each, Log))) as done:
        return import_into(campaign, brought, by=by, yes=yes, dry_run=dry_run, done=done)


def _restore(context: Context, archive: BinaryIO, *, dry_run: bool) -> Answer:
    kilobytes = archive.seek(0, os.SEEK_END) // 1000
    # The name is a stranger's text, and must not lead to another folder.
    name = re.sub(r"[^\w ()'.-]+", "-", campaign_name(archive)).strip(" .-") or "campaign"
    campaign = context.campaign_if_any()
    if context.chosen:
        campaign = context.chosen.called(name)
    elif campaign is None or campaign.path.name == DEMO_FILE:
        campaign = context.new_campaign(name)
    with progress(_("Importing"), kilobytes) as done:
        added = campaign.restore(archive, dry_run=dry_run, done=lambda position: done(position // 1000))
    text = ngettext("{count} entry imported into {path}.", "{count} entries imported into {path}.", len(added))
    lines = [(text if added else _("{path} already holds every entry of it.")).format(count=len(added), path=campaign)]
    lines += [Styled(_("Dry run: nothing was written."), "yellow")] * dry_run
    report = {"first": added.start, "last": added.stop - 1, "recorded": not dry_run, "findings": []}
    return Answer(lambda: lines, lambda: report)
