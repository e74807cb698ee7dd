"""Problems and notes."""

from collections.abc import Iterator
from itertools import groupby

from cli.language import _
from cli.lines import command_line
from cli.output import Line, Styled
from cli.views.json_rows import Json, finding_json
from cli.words.entries import what_text
from cli.words.findings import finding_lines
from cli.words.units import moment
from projections.audit import Audit, Issue
from projections.setting import Setting


def audit_lines(audit: Audit, prefix: str) -> Iterator[Line]:
    yield Styled(_("Problems:"), "bold red") if audit.problems else Styled(_("No problems."), "green")
    yield from _issue_lines(audit.problems, audit.setting, prefix)
    if audit.notes:
        yield Styled(_("Notes:"), "bold")
        yield from _issue_lines(audit.notes, audit.setting, prefix)


def _issue_lines(issues: list[Issue], setting: Setting, prefix: str) -> Iterator[Line]:
    for number, grouped in groupby(issues, lambda issue: issue.finding.entry):
        same = list(grouped)
        event = same[0].event
        yield [
            Styled(f"#{number}", "cyan"),
            " ",
            Styled(moment(event.at, setting), "dim"),
            "  ",
            what_text(event, setting),
        ]
        yield from (f"  {text}" for _finding, text in finding_lines((issue.finding for issue in same), setting))
        if any(issue.finding.code == "claim_fails" for issue in same):
            yield ["  ", _("To find the cause:"), " ", Styled(f"{prefix}reconcile {number}", "cyan")]
        for command in dict.fromkeys(command_line(issue.mend) for issue in same if issue.mend):
            yield ["  ", _("To mend it:"), " ", Styled(prefix + command, "cyan")]


def audit_json(audit: Audit) -> Json:
    def row(issue: Issue) -> Json:
        return finding_json(issue.finding, audit.setting) | (
            {"command": command_line(issue.mend)} if issue.mend else {}
        )

    return {"problems": list(map(row, audit.problems)), "notes": list(map(row, audit.notes))}
