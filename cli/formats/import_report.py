"""What an import read, and what it recorded."""

from collections.abc import Iterator

from cli.formats.vtt_report import game_json, game_lines, gap_lines
from cli.language import _, ngettext
from cli.lines import suggested
from cli.output import Line, Styled
from cli.presentation.batch_summary import Batch, batch_json, batch_lines
from cli.presentation.entry_effects import character_columns
from cli.presentation.json_rows import Json
from cli.presentation.merge import merge_json, merge_lines
from cli.presentation.outcome import outcome_lines
from cli.presentation.words.differences import by_character
from cli.presentation.words.entries import entry_text
from cli.presentation.words.units import damage_name, moment, with_details
from ledger.events import Event
from ledger.name_matching import shortened
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.imports.import_result import ImportResult
from projections.imports.log_import import ImportedLog
from projections.imports.log_rows import EntryChange
from projections.imports.sheet_import import ImportedSheet, dice_text


def import_lines(result: ImportResult, prefix: str, *, footer: bool = True) -> Iterator[Line]:
    """The report of an import. Without its `footer`, it does not say whether anything was written."""
    for sheet in result.sheets:
        yield from _sheet_lines(sheet, prefix)
    for game in result.games:
        yield from game_lines(game)
    for log in result.logs:
        yield from _log_lines(log, result.info, prefix)
    if result.copy:
        yield from merge_lines(*result.copy, result.info, prefix, recorded=result.recorded)
    # A game has named those who join from it.
    differences = [each for each in result.differences if each.value != "joined" or not result.games]
    yield from character_columns({key: [", ".join(own)] for key, own in by_character(differences).items()}, result.info)
    if result.deaths:
        names = ", ".join(map(result.info.name, result.deaths))
        yield Styled("  ! " + _("This leaves {names} dead.").format(names=names), "red")
    batch = _batch(result)
    if result.games:
        # A year's gaps would bury every other problem.
        batch.findings = [finding for finding in result.problems if finding.code != "unexplained"]
        yield from gap_lines(len({finding.entry for finding in result.problems if finding.code == "unexplained"}))
    if result.last >= result.first:
        yield from batch_lines(batch, prefix, footer=footer)


def import_json(result: ImportResult) -> Json:
    logs = [log.synced for log in result.logs]
    changes = [change for log in logs for change in log.changes]
    return batch_json(_batch(result)) | {
        "games": [game_json(game) for game in result.games],
        "merged": result.copy and merge_json(result.copy.merged, result.info),
        "rows_known": sum(log.known for log in logs),
        "changed": [change.entry for change in changes if change.after],
        "undone": [change.entry for change in changes if not change.after],
        "doubtful": [{"row": str(doubt.place), "like": doubt.entry} for log in logs for doubt in log.doubts],
    }


def _batch(result: ImportResult) -> Batch:
    return Batch(result.first, result.last, result.recorded, result.info, findings=result.problems)


def _log_lines(imported: ImportedLog, info: CampaignInfo, prefix: str) -> Iterator[Line]:
    log = imported.synced
    text = ngettext("{path}: {count} new row", "{path}: {count} new rows", log.added)
    known = _("already imported: {count}").format(count=log.known) if log.known else ""
    yield Styled(with_details(text.format(path=imported.path, count=log.added), [known]), "bold")
    yield from (f"  {_change_text(change, info)}" for change in log.changes)
    remarks = [remark.text(_) for remark in imported.remarks]
    if log.told_elsewhere:
        rows = shortened(", ".join(str(likeness.place) for likeness in log.told_elsewhere))
        remarks.append(_("Rows skipped because they were already imported from another log: {rows}.").format(rows=rows))
    for place, entry, _event in log.overruled:
        text = _("Row {row} has changed, but you have corrected #{entry} yourself, so your correction is kept.")
        remarks.append(text.format(row=place, entry=entry))
    yield from (Styled(f"  ! {remark}", "yellow") for remark in remarks)
    for place, entry, event in log.doubts:
        text = _("Row {row} is taken as new, but may be #{entry} ({text}). If it is, remove the row, or afterwards:")
        doubt = text.format(row=place, entry=entry, text=_dated_text(event, info))
        yield [Styled(f"  ? {doubt} ", "yellow"), suggested(requests.Undo((entry,)), prefix)]


def _change_text(change: EntryChange, info: CampaignInfo) -> str:
    entry, before, after = change
    old = _dated_text(before, info)
    if after is None:
        return _("#{entry} undone: {text}").format(entry=entry, text=old)
    new = _dated_text(after, info)
    secrecy = _("now secret") if after.secret else _("now shown to the players")
    if new != old:
        is_moved = entry_text(before, info) == entry_text(after, info)
        text = _("#{entry} moved: {text}") if is_moved else _("#{entry} amended: {text}")
        new = f"{old} -> {moment(after.at, info) if is_moved else new}"
    elif before.order != after.order:
        text = _("#{entry} moved within its minute: {text}")
    else:
        text = _("#{entry} amended: {text}")
    return with_details(text.format(entry=entry, text=new), [secrecy] * (before.secret != after.secret))


def _dated_text(event: Event, info: CampaignInfo) -> str:
    return f"{moment(event.at, info)} {entry_text(event, info)}"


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
        read.resist and _("resists {types}").format(types="/".join(map(damage_name, read.resist))),
        read.immune and _("immune to {types}").format(types="/".join(map(damage_name, read.immune))),
        read.vulnerable and _("vulnerable to {types}").format(types="/".join(map(damage_name, read.vulnerable))),
        read.needs_no and _("needs no: {needs}").format(needs="/".join(map(_, read.needs_no))),
        (read.death_successes or read.death_failures)
        and _("death saves: {passed} passed, {failed} failed").format(
            passed=read.death_successes, failed=read.death_failures
        ),
        read.stable and _("stable"),
        read.dead and _("dead"),
        *(name for _kind, name in read.afflictions),
    ]
    title = _("{name}, read from {source}:").format(name=read.name, source=read.source)
    yield [Styled(title, "bold"), " ", ", ".join(str(value) for value in values if value)]
    for note in read.remarks:
        remedy = [" ", suggested(note.request, prefix)] if note.request else []
        yield [Styled(f"  ! {note.message.text(_)}", "yellow"), *remedy]
    for other in sheet.namesakes:
        remark = _(
            "{name} joins as someone new. If that is {other}, undo this, rename them with sheet, and import again."
        )
        yield Styled("  ! " + remark.format(name=read.name, other=other), "yellow")
    for outcome in sheet.outcomes:
        yield from outcome_lines(outcome, prefix, footer=False)
