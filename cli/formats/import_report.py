"""What an import read, and what it recorded."""

from collections.abc import Iterator

from cli.formats.importing import Import
from cli.formats.log_import import ImportedLog, row_label
from cli.formats.sheet_import import ImportedSheet, dice_text
from cli.language import _, ngettext
from cli.lines import command_line
from cli.output import Line, Styled
from cli.presentation.batch import Batch, batch_json, batch_lines
from cli.presentation.effects import columns
from cli.presentation.json_rows import Json
from cli.presentation.outcome import outcome_lines
from cli.presentation.words.differences import by_character
from cli.presentation.words.units import with_details
from ledger.text import shortened


def import_lines(result: Import, prefix: str) -> Iterator[Line]:
    for sheet in result.sheets:
        yield from _sheet_lines(sheet, prefix)
    for log in result.logs:
        yield from _log_lines(log, prefix)
    yield from columns({key: [", ".join(own)] for key, own in by_character(result.differences).items()}, result.info)
    if result.last >= result.first:
        yield from batch_lines(_batch(result), prefix)


def import_json(result: Import) -> Json:
    return batch_json(_batch(result)) | {"rows_known": sum(log.known for log in result.logs)}


def _batch(result: Import) -> Batch:
    return Batch(result.first, result.last, result.recorded, result.info, findings=result.problems)


def _log_lines(imported: ImportedLog, prefix: str) -> Iterator[Line]:
    text = ngettext("{path}: {count} new row", "{path}: {count} new rows", imported.added)
    known = _("already imported: {count}").format(count=imported.known) if imported.known else ""
    yield Styled(with_details(text.format(path=imported.log.path, count=imported.added), [known]), "bold")
    remarks = []
    if imported.added and (encoding := imported.log.encoding) and not encoding.lower().startswith(("utf", "ascii")):
        text = _(
            "The file does not state its encoding, and was read as {encoding}. If notes look wrong, save it as UTF-8."
        )
        remarks.append(text.format(encoding=encoding))
    if imported.log.unread:
        remarks.append(_("Columns that were not read: {columns}.").format(columns=", ".join(imported.log.unread)))
    if imported.captions:
        rows = shortened(", ".join(map(row_label, imported.captions)))
        remarks.append(_("Rows passed over as captions: {rows}.").format(rows=rows))
    for row, entry, earlier in imported.edits:
        text = _("Row {row} (#{entry}) looks like an edit of #{earlier}, which still stands. If it is: {command}")
        remarks.append(text.format(row=row_label(row), entry=entry, earlier=earlier, command=f"{prefix}undo {earlier}"))
    yield from (Styled(f"  ! {remark}", "yellow") for remark in remarks)


def _sheet_lines(sheet: ImportedSheet, prefix: str) -> Iterator[Line]:
    read = sheet.reading
    values = [
        _("hit dice {dice} ({left} left)").format(dice=dice_text(read.dice), left=sum(read.dice_left.values())),
        _("Constitution {score}").format(score=read.con),
        _("HP {hp} of {max_hp}").format(hp=read.hp, max_hp=read.max_hp - read.drain),
        read.drain and _("maximum reduced by {count}").format(count=read.drain),
        read.temp_hp and _("temporary HP {count}").format(count=read.temp_hp),
        read.exhaustion and _("exhaustion {count}").format(count=read.exhaustion),
        read.trance and _("trance"),
    ]
    title = _("{name}, read from {source}:").format(name=read.name, source=read.source)
    yield [Styled(title, "bold"), " ", ", ".join(str(value) for value in values if value)]
    for note in read.remarks:
        remedy = f" {prefix}{command_line(note.request)}" if note.request else ""
        yield Styled(f"  ! {note.text}{remedy}", "yellow")
    for other in sheet.namesakes:
        remark = _(
            "{name} joins as someone new. If that is {other}, undo this, rename them with sheet, and import again."
        )
        yield Styled("  ! " + remark.format(name=read.name, other=other), "yellow")
    for outcome in sheet.outcomes:
        yield from outcome_lines(outcome, prefix, footer=False)
