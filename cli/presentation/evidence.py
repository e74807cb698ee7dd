"""One entry in full, and what changed since one."""

from collections.abc import Iterator

from cli.language import _
from cli.output import Line, Styled
from cli.presentation.entry_effects import character_columns, effect_lines
from cli.presentation.json_rows import Json, difference_json, entry_json, finding_json, step_json
from cli.presentation.words.differences import by_character
from cli.presentation.words.entries import entry_text, who_text
from cli.presentation.words.steps import rulings_behind
from cli.presentation.words.units import entry_period, moment, names
from ledger import events
from projections.campaign_info import CampaignInfo
from projections.queries.evidence import Diff, Evidence, Recorded
from projections.real_dates import local_time


def evidence_lines(evidence: Evidence) -> Iterator[Line]:
    row, info, first = evidence.row, evidence.info, evidence.recorded
    marks = [_("[undone]")] * row.undone + [_("[secret]")] * row.event.secret
    yield _heading(row.entry, row.event, info, marks)
    if row.event.who and who_text(row.event, info) != names(row.event.who, info):
        yield "  " + _("For: {names}").format(names=names(row.event.who, info))
    if row.event.estimated:
        yield "  " + _("Its time is an estimate.")
    yield from _provenance(first)
    if evidence.corrections and _heading(0, first.event, info, []) != _heading(0, row.event, info, []):
        text = f"{entry_period(first.event, info)}  {entry_text(first.event, info)}"
        yield "  " + _("First recorded as: {text}").format(text=text)
    if effects := list(effect_lines(row.event, row.steps, row.findings, info)):
        yield Styled(_("Effects:"), "bold")
        yield from effects
        for ruling in rulings_behind(row.steps, info):
            yield Styled(_("Ruling: {text}").format(text=ruling), "dim")
    if evidence.corrections:
        yield Styled(_("Corrections since:"), "bold")
    for correction in evidence.corrections:
        marks = [_("[undone]")] * correction.undone
        yield [
            Styled(f"#{correction.entry.number}", "cyan"),
            " ",
            " ".join([*marks, entry_text(correction.event, info)]),
        ]
        yield from _provenance(correction)


def _heading(number: int, event: events.Event, info: CampaignInfo, marks: list[str]) -> Line:
    when = Styled(entry_period(event, info), "dim")
    return [Styled(f"#{number}", "cyan"), " ", when, "  ", " ".join([*marks, entry_text(event, info)])]


def recorded_text(recorded: Recorded) -> str:
    entry = recorded.entry
    text = _("Recorded {time} by {author}") if entry.by else _("Recorded {time}")
    return text.format(time=local_time(entry.recorded) or entry.recorded, author=entry.by)


def _provenance(recorded: Recorded) -> Iterator[Line]:
    yield "  " + recorded_text(recorded)
    if recorded.entry.typed:
        yield "  " + _("Typed: {command}").format(command=recorded.entry.typed)


def evidence_json(evidence: Evidence) -> Json:
    row, info = evidence.row, evidence.info

    def provenance(recorded: Recorded) -> Json:
        return {key: getattr(recorded.entry, key) for key in ("recorded", "by", "typed", "hash", "event")}

    return {
        **entry_json(row.entry, row.event, row.undone, info),
        **provenance(evidence.recorded),
        "note": row.event.note,
        "steps": [step_json(step, info) for step in row.steps],
        "findings": [finding_json(finding, info) for finding in row.findings],
        "corrections": [
            entry_json(c.entry.number, c.event, c.undone, info) | provenance(c) for c in evidence.corrections
        ],
    }


def diff_lines(diff: Diff) -> Iterator[Line]:
    info = diff.info
    yield Styled(_("Recorded since #{entry}:").format(entry=diff.since), "bold")
    if diff.entries and diff.entries[0].number > diff.since + 1:
        yield "  ..."
    for number, event, undone in diff.entries:
        yield ["  ", *_heading(number, event, info, [_("[undone]")] * undone + [_("[secret]")] * event.secret)]
    yield Styled(_("Then and now:") if diff.differences else _("No character differs today."), "bold")
    yield from character_columns({key: [", ".join(own)] for key, own in by_character(diff.differences).items()}, info)
    if diff.now_before != info.now:
        times = {"before": moment(diff.now_before, info), "after": moment(info.now, info)}
        yield "  " + _("Now: {before} -> {after}").format(**times)


def diff_json(diff: Diff) -> Json:
    return {
        "since": diff.since,
        "entries": [entry_json(*item, diff.info) for item in diff.entries],
        "differences": [difference_json(difference, diff.info) for difference in diff.differences],
    }
