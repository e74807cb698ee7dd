"""One entry in full, and what changed since one."""

from collections.abc import Iterator

from cli.language import _
from cli.output import Line, Styled
from cli.views.effects import columns, effect_lines
from cli.views.json_rows import Json, difference_json, entry_json, finding_json, step_json
from cli.words.differences import by_character
from cli.words.entries import entry_text
from cli.words.units import moment, period
from ledger import events
from projections.evidence import Diff, Evidence, Recorded
from projections.setting import Setting


def evidence_lines(evidence: Evidence) -> Iterator[Line]:
    row, setting, first = evidence.row, evidence.setting, evidence.recorded
    marks = [_("[undone]")] * row.undone + [_("[secret]")] * row.event.secret
    yield _heading(row.entry, row.event, setting, marks)
    yield from _provenance(first)
    if evidence.corrections and _heading(0, first.event, setting, []) != _heading(0, row.event, setting, []):
        text = f"{period(first.event.at, first.event.end, setting)}  {entry_text(first.event, setting)}"
        yield "  " + _("First recorded as: {text}").format(text=text)
    if effects := list(effect_lines(row.event, row.steps, row.findings, setting)):
        yield Styled(_("Effects:"), "bold")
        yield from effects
    if evidence.corrections:
        yield Styled(_("Corrections since:"), "bold")
    for correction in evidence.corrections:
        marks = [_("[undone]")] * correction.undone
        yield [
            Styled(f"#{correction.entry.number}", "cyan"),
            " ",
            " ".join([*marks, entry_text(correction.event, setting)]),
        ]
        yield from _provenance(correction)


def _heading(number: int, event: events.Event, setting: Setting, marks: list[str]) -> Line:
    when = Styled(period(event.at, event.end, setting), "dim")
    return [Styled(f"#{number}", "cyan"), " ", when, "  ", " ".join([*marks, entry_text(event, setting)])]


def recorded_text(recorded: Recorded) -> str:
    entry = recorded.entry
    text = _("Recorded {time} by {author}") if entry.by else _("Recorded {time}")
    return text.format(time=entry.recorded.replace("T", " ").replace("Z", " UTC"), author=entry.by)


def _provenance(recorded: Recorded) -> Iterator[Line]:
    yield "  " + recorded_text(recorded)
    if recorded.entry.typed:
        yield "  " + _("Typed: {command}").format(command=recorded.entry.typed)


def evidence_json(evidence: Evidence) -> Json:
    row, setting = evidence.row, evidence.setting

    def provenance(recorded: Recorded) -> Json:
        return {key: getattr(recorded.entry, key) for key in ("recorded", "by", "typed", "hash", "event")}

    return {
        **entry_json(row.entry, row.event, row.undone, setting),
        **provenance(evidence.recorded),
        "note": row.event.note,
        "steps": [step_json(step, setting) for step in row.steps],
        "findings": [finding_json(finding, setting) for finding in row.findings],
        "corrections": [
            entry_json(c.entry.number, c.event, c.undone, setting) | provenance(c) for c in evidence.corrections
        ],
    }


def diff_lines(diff: Diff) -> Iterator[Line]:
    setting = diff.setting
    yield Styled(_("Recorded since #{entry}:").format(entry=diff.since), "bold")
    if diff.entries and diff.entries[0].number > diff.since + 1:
        yield "  ..."
    for number, event, undone in diff.entries:
        yield ["  ", *_heading(number, event, setting, [_("[undone]")] * undone)]
    yield Styled(_("Then and now:") if diff.differences else _("No character differs today."), "bold")
    yield from columns({key: [", ".join(own)] for key, own in by_character(diff.differences).items()}, setting)
    if diff.now_before != setting.now:
        times = {"before": moment(diff.now_before, setting), "after": moment(setting.now, setting)}
        yield "  " + _("Now: {before} -> {after}").format(**times)


def diff_json(diff: Diff) -> Json:
    return {
        "since": diff.since,
        "entries": [entry_json(*item, diff.setting) for item in diff.entries],
        "differences": [difference_json(difference, diff.setting) for difference in diff.differences],
    }
