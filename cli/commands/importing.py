"""Bringing files into a campaign."""

import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from cli.commands.answer import Answer
from cli.commands.files import rereadable
from cli.commands.progress import progress
from cli.commands.recording import ask_consent
from cli.context import DEMO_FILE, Context
from cli.formats.import_report import import_json, import_lines
from cli.formats.importer import Archive, Brought, Chronicle, Source
from cli.formats.importing import Import, NeedsConsent, extracted, import_into
from cli.language import _, ngettext
from cli.output import Styled, say
from cli.parsing import tools
from ledger.archive import campaign_name
from projections.campaign import Campaign


def perform(asked: tools.Import, context: Context) -> Answer:
    brought: list[Brought] = []
    with ExitStack() as files:
        for name in dict.fromkeys(asked.files):
            brought += extracted(Source(Path(name), files.enter_context(rereadable(name)), asked.encoding))
        if len(brought) == 1 and isinstance(brought[0], Archive):
            return _restore(context, brought[0].file, dry_run=asked.dry_run)
    try:
        result = _imported(context.campaign, brought, asked, None)
    except NeedsConsent as refusal:
        if asked.as_json:
            raise
        say([_("Not recorded. It would do this:"), *import_lines(refusal.preview, context.prefix, footer=False)])
        if not sys.stdin.isatty():
            raise
        ask_consent(_("Record it?"))
        result = _imported(context.campaign, brought, asked, refusal.preview)
    return Answer(lambda: import_lines(result, context.prefix), lambda: import_json(result))


def _imported(campaign: Campaign, brought: list[Brought], asked: tools.Import, previewed: Import | None) -> Import:
    with progress(_("Importing"), sum(each.size for each in brought if isinstance(each, Chronicle))) as done:
        return import_into(
            campaign, brought, by=asked.by, yes=asked.yes, previewed=previewed, dry_run=asked.dry_run, done=done
        )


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
