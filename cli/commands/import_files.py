"""Bringing files into a campaign."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event

from cli.commands.answer import Answer
from cli.commands.file_arguments import rereadable
from cli.commands.progress import progress
from cli.commands.record import ask_consent
from cli.context import DEMO_FILE, Context
from cli.formats.folder_follower import folder_to_follow, follow
from cli.formats.import_report import import_json, import_lines
from cli.formats.importing import NeedsConsent, import_into
from cli.language import _, ngettext
from cli.output import Styled, say, say_json, warn
from cli.parsing import terminal_commands
from cli.presentation.errors import error_lines
from ledger.errors import BadInput, LedgerError
from ledger.jsonl_archive import campaign_name
from projections.campaign import Campaign
from projections.imports.file_reading import read_paths
from projections.imports.import_result import ImportResult
from projections.imports.importer import Archive, Importable, LogFile
from projections.imports.pipeline import ImportOptions
from projections.imports.vtt.find_game import read_game
from projections.imports.vtt.game_files import Folder
from projections.imports.vtt.game_record import GameRecord


def perform(asked: terminal_commands.Import, context: Context) -> Answer:
    if asked.follow:
        return _follow(asked, context)
    with read_paths(asked.files, asked.encoding, _, rereadable) as brought:
        if len(brought) == 1 and isinstance(archive := brought[0], Archive):
            campaign = _campaign_called(campaign_name(archive.file), context, archive)
            return _restored(campaign, archive, dry_run=asked.dry_run) or _consented(campaign, brought, asked, context)
    game = next((each for each in brought if isinstance(each, GameRecord)), None)
    return _consented(_campaign_for(game, context) if game else context.campaign, brought, asked, context)


def _consented(
    campaign: Campaign, brought: list[Importable], asked: terminal_commands.Import, context: Context
) -> Answer:
    is_new = not campaign.exists()
    try:
        result = _imported(campaign, brought, asked, None)
    except NeedsConsent as refusal:
        if asked.as_json:
            raise
        say([_("Not recorded. It would do this:"), *import_lines(refusal.preview, context.prefix, footer=False)])
        if not sys.stdin.isatty():
            raise
        ask_consent(_("Record it?"))
        result = _imported(campaign, brought, asked, refusal.preview)
    started = _started(campaign, result, context) if is_new else []
    return Answer(lambda: [*started, *import_lines(result, context.prefix)], lambda: import_json(result))


def _follow(asked: terminal_commands.Import, context: Context) -> Answer:
    if len(asked.files) > 1 or asked.dry_run:
        raise BadInput("follow_one", "{field.follow} takes one game's folder, and no {field.dry_run}.")
    folder = folder_to_follow(asked.files[0])
    campaign = _campaign_for(read_game(Folder.on_disk(folder), asked.encoding), context)
    is_first, is_new = True, not campaign.exists()

    def told(result: ImportResult | LedgerError) -> None:
        nonlocal is_first
        if isinstance(result, LedgerError):
            if is_first:
                raise result
            warn(error_lines(result, context))
            return
        started = _started(campaign, result, context) if is_first and is_new else []
        if asked.as_json:
            say_json(import_json(result))
        else:
            say([*started, *import_lines(result, context.prefix)])
        if is_first:
            warn([_("Following {path}. Press Ctrl-C to stop.").format(path=folder)])
        is_first = False
        sys.stdout.flush()

    with suppress(KeyboardInterrupt):
        follow(campaign, folder, Event(), told, _party(asked), by=asked.by, encoding=asked.encoding)
    return Answer(list)


def _party(asked: terminal_commands.Import) -> list[str]:
    return [asked.party] if asked.party else []


def _started(campaign: Campaign, result: ImportResult, context: Context) -> list[str]:
    if not result.recorded:
        return []
    context.go_on_with(campaign)
    return [_("Started {path}, by the rules {rules}.").format(path=campaign, rules=result.info.rules.name)]


def _campaign_for(game: GameRecord, context: Context) -> Campaign:
    """The campaign that a game goes into.

    A game's own folder may be the current one, and its chat log alone has no title.
    """
    if context.chosen and context.chosen.exists():
        return context.chosen
    path = Path(game.path).absolute()
    return _campaign_called(game.title or (path.name if path.is_dir() else path.stem), context)


def _campaign_called(title: str, context: Context, copy: Archive | None = None) -> Campaign:
    """The campaign at hand, or else the place for a new one with this title."""
    # The title is a stranger's text, and must not lead to another folder.
    name = re.sub(r"[^\w ()'.-]+", "-", title)[:60].strip(" .-") or "campaign"
    campaign = context.campaign_if_any(besides=copy.path if copy else None)
    if context.chosen:
        return context.chosen.called(name)
    if campaign and copy and not copy.is_export and campaign.seen().info().campaign == title:
        # Even the demo takes a merge from its own copy.
        return campaign
    return context.new_campaign(name) if campaign is None or campaign.path.name == DEMO_FILE else campaign


def _imported(
    campaign: Campaign, brought: list[Importable], asked: terminal_commands.Import, previewed: ImportResult | None
) -> ImportResult:
    size = sum(each.size for each in brought if isinstance(each, LogFile))
    size += sum(each.messages for each in brought if isinstance(each, GameRecord))
    with progress(_("Importing"), size) as done:
        return import_into(
            campaign,
            brought,
            by=asked.by,
            yes=asked.yes,
            previewed=previewed,
            dry_run=asked.dry_run,
            done=done,
            party=_party(asked),
            keep=asked.keep,
        )


def _restored(campaign: Campaign, archive: Archive, *, dry_run: bool) -> Answer | None:
    """Restores a copy into a new campaign, or into one that it only continues. None if it takes a merge."""
    with progress(_("Importing"), archive.file.seek(0, os.SEEK_END) // 1000) as done:
        options = ImportOptions(dry_run=dry_run, done=lambda position: done(position // 1000))
        result = campaign.restore_unless_diverged(archive, options)
    if result is None:
        return None
    added = range(result.first, result.last + 1)
    text = ngettext("{count} entry imported into {path}.", "{count} entries imported into {path}.", len(added))
    lines = [(text if added else _("{path} already has all of those entries.")).format(count=len(added), path=campaign)]
    lines += [Styled(_("Dry run: nothing was written."), "yellow")] * dry_run
    report = {"first": added.start, "last": added.stop - 1, "recorded": not dry_run, "findings": []}
    return Answer(lambda: lines, lambda: report)
