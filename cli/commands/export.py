"""Writing the history to a file, to a folder of notes, or to standard output."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from typing import BinaryIO

from cli.commands.answer import Answer, plain_answer
from cli.commands.file_arguments import check_may_write
from cli.commands.log import filter_of
from cli.commands.moment_options import reading_of
from cli.commands.progress import progress
from cli.context import Context
from cli.formats.exports import EXCEL_ROWS, Written, format_of, write_export
from cli.formats.exports.selection import Selection
from cli.formats.exports.vault import Vault
from cli.formats.exports.vault_notes import Notes
from cli.language import _, ngettext
from cli.output import unless_closed
from cli.parsing.terminal_commands import Export
from ledger.errors import BadInput
from ledger.files import scratch_file, unwritable, writing, written_whole
from projections.reading import Reading

_MARKDOWN = ".md"


def perform(export: Export, context: Context) -> Answer:
    path, private_as = Path(export.file), None if export.players else context.campaign.path
    is_folder, is_printed = export.file.endswith(("/", os.sep)), export.file == "-"
    extension = _MARKDOWN if is_folder or is_printed else path.suffix
    if export.format:
        extension = "." + export.format.lower().removeprefix(".")
    format_of(extension)
    reading = reading_of(export, context, players=export.players)
    if is_folder:
        return plain_answer(reading.read(lambda snapshot: _into_vault(export, extension, snapshot, private_as)))

    def write(file: BinaryIO, snapshot: Reading) -> tuple[int, list[str]]:
        # A reading begins again if it finds the stored state damaged.
        file.seek(0)
        file.truncate()
        with progress(_("Exporting"), snapshot.entries()) as done:
            written = write_export(snapshot, extension, file, filter_of(export), done, detailed=export.detailed)
        return written.entries, [*_warning_of_secrets(snapshot), *_warnings(written, extension, snapshot)]

    if not is_printed:
        check_may_write(path, context.campaign.path, overwrite=export.overwrite)
    elif extension == ".xlsx" and sys.stdout.isatty():
        raise BadInput("unprintable_export", "A workbook cannot be shown in a terminal. Give a file's name.")
    with _printed() if is_printed else written_whole(path, copy_of=private_as) as file:
        count, warnings = reading.read(lambda snapshot: write(file, snapshot))
    if is_printed:
        return Answer(list, asides=warnings)
    text = ngettext("Wrote {count} entry to {path}.", "Wrote {count} entries to {path}.", count)
    return plain_answer([text.format(count=count, path=path), *warnings])


@contextmanager
def _printed() -> Iterator[BinaryIO]:
    """A file that is printed once it is whole, so that a slow reader does not keep the campaign open."""
    with scratch_file() as file:
        yield file
        file.seek(0)
        with writing(_("Standard output")), unless_closed(sys.stdout):
            copyfileobj(file, sys.stdout.buffer)


def _into_vault(export: Export, extension: str, snapshot: Reading, private_as: Path | None) -> list[str]:
    folder = Path(export.file)
    with progress(_("Exporting"), snapshot.entries()) as done:
        selection = Selection(snapshot, filter_of(export), done, detailed=export.detailed)
        if selection.is_filtered or extension != _MARKDOWN:
            raise BadInput(
                "partial_vault",
                "A vault is the whole campaign, in Markdown. For a part or another format, name a file.",
            )
        # Two campaigns may share a name, though hardly the second in which they began as well.
        identity = f"{selection.info.campaign} {snapshot.provenance(1, 1)[1][0]}"
        try:
            notes = Notes(folder, identity, players=export.players, overwrite=export.overwrite, copy_of=private_as)
            if notes.exist and _is_past(snapshot):
                raise BadInput(
                    "vault_rewound",
                    "{path} already has this campaign's notes, and they would lose their later sessions. To export "
                    "the campaign as it was then, name a new folder or a file.",
                    path=folder,
                )
            folder.mkdir(parents=True, exist_ok=True)
            Vault(selection, notes).write()
        except OSError as error:
            raise unwritable(error.filename or folder, error.strerror) from error
    text = ngettext("Wrote {count} note to {path}.", "Wrote {count} notes to {path}.", notes.written)
    lines = [
        text.format(count=notes.written, path=folder) if notes.written or notes.left else _("The vault is up to date.")
    ]
    if notes.renamed:
        lines += [_("These sessions have new numbers, so their notes are renamed. Check your own links to them:")]
        lines += [f"  {old} → {new.name}" for old, new in notes.renamed.items()]
    if notes.left:
        lines += [_("These are out of date, and are left alone because you have written in them:")]
        lines += [f"  {path}" for path in notes.left]
        lines += [_("With --overwrite, the part between a note's two marks is renewed, and the rest is kept.")]
    return [*lines, *_warning_of_secrets(snapshot)]


def _is_past(snapshot: Reading) -> bool:
    return snapshot.at is not None or snapshot.entries() < snapshot.seen().entries()


def _warning_of_secrets(snapshot: Reading) -> Iterator[str]:
    if not snapshot.players and snapshot.has_secrets():
        yield _("The campaign has secret entries, and this copy is the GM's. For one to hand out, add --players.")


def _warnings(written: Written, extension: str, snapshot: Reading) -> Iterator[str]:
    if format_of(extension).restorable and (snapshot.players or not written.is_whole):
        yield _("It is not the whole ledger, so import cannot read it back.")
    if written.rows > EXCEL_ROWS:
        text = _("Excel opens only its first {rows} rows. For Excel, export to .xlsx, which goes on to further sheets.")
        yield text.format(rows=EXCEL_ROWS)
