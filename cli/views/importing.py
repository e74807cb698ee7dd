"""What an import read, and what it recorded."""

from collections.abc import Iterator

from cli.formats.sheet_import import ImportedSheet, SheetImport, dice_text
from cli.language import _
from cli.output import Line, Styled
from cli.views.batch import Batch, batch_lines
from cli.views.outcome import outcome_lines


def sheet_import_lines(result: SheetImport, prefix: str) -> Iterator[Line]:
    for sheet in result.sheets:
        yield from sheet_lines(sheet, prefix)
    yield from batch_lines(Batch(result.first, result.last, result.recorded, result.setting), prefix)


def sheet_lines(sheet: ImportedSheet, prefix: str) -> Iterator[Line]:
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
    for remark in read.remarks:
        yield Styled(f"  ! {remark}", "yellow")
    for other in sheet.namesakes:
        remark = _(
            "{name} joins as someone new. If that is {other}, undo this, rename them with sheet, and import again."
        )
        yield Styled("  ! " + remark.format(name=read.name, other=other), "yellow")
    for outcome in sheet.outcomes:
        yield from outcome_lines(outcome, prefix, footer=False)
