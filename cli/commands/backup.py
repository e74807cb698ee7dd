"""Copying the campaign while it is in use."""

from pathlib import Path

from cli.commands.answer import Answer, plain_answer
from cli.commands.file_arguments import check_may_write
from cli.context import Context
from cli.language import ngettext
from cli.parsing.terminal_commands import Backup


def perform(backup: Backup, context: Context) -> Answer:
    campaign, path = context.campaign, Path(backup.file)
    check_may_write(path, campaign.path, overwrite=backup.overwrite)
    entries = campaign.backup(path, overwrite=True)
    text = ngettext("Backed up {count} entry to {path}.", "Backed up {count} entries to {path}.", entries)
    return plain_answer([text.format(count=entries, path=path)])
