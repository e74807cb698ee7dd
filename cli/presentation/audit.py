"""Problems and notes."""

from collections.abc import Iterator
from itertools import groupby

from cli.language import _
from cli.lines import command_line
from cli.output import Line, Styled
from cli.presentation.json_rows import Json, finding_json
from cli.presentation.words.entries import what_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import moment
from projections.info import CampaignInfo
from projections.queries.audit import Audit, Issue


def audit_lines(audit: Audit, prefix: str) -> Iterator[Line]:
    yield Styled(_("Problems:"), "bold red") if audit.problems else Styled(_("No problems."), "green")
    yield from _issue_lines(audit.problems, audit.info, prefix)
    if audit.notes:
        yield Styled(_("Notes:"), "bold")
        yield from _issue_lines(audit.notes, audit.info, prefix)


def _issue_lines(issues: list[Issue], info: CampaignInfo, prefix: str) -> Iterator[Line]:
    for number, grouped in groupby(issues, lambda issue: issue.finding.entry):
        same = list(grouped)
        event = same[0].event
        yield [
            Styled(f"#{number}", "cyan"),
            " ",
            Styled(moment(event.at, info), "dim"),
            "  ",
            what_text(event, info),
        ]
        yield from (f"  {text}" for _finding, text in finding_lines((issue.finding for issue in same), info))
        if any(issue.finding.code == "claim_fails" for issue in same):
            yield ["  ", _("To find the cause:"), " ", Styled(f"{prefix}reconcile {number}", "cyan")]
        for command in dict.fromkeys(command_line(issue.mend) for issue in same if issue.mend):
            yield ["  ", _("To mend it:"), " ", Styled(prefix + command, "cyan")]


def audit_json(audit: Audit) -> Json:
    def row(issue: Issue) -> Json:
        return finding_json(issue.finding, audit.info) | ({"command": command_line(issue.mend)} if issue.mend else {})

    return {"problems": list(map(row, audit.problems)), "notes": list(map(row, audit.notes))}
