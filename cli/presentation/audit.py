"""Problems and notes."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cli.language import _
from cli.lines import Suggested, command_line, suggested
from cli.output import Line, Styled
from cli.parsing.questions import Reconcile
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


class AuditRow(NamedTuple):
    """What the audit says of one entry."""

    entry: int
    when: str
    what: str
    texts: list[str]
    mends: list[Suggested]
    claim_fails: bool


def audit_rows(issues: list[Issue], info: CampaignInfo, prefix: str = "") -> Iterator[AuditRow]:
    for number, grouped in groupby(issues, lambda issue: issue.finding.entry):
        same = list(grouped)
        event, findings = same[0].event, [issue.finding for issue in same]
        yield AuditRow(
            number,
            moment(event.at, info),
            what_text(event, info),
            [text for _finding, text in finding_lines(findings, info)],
            list(dict.fromkeys(suggested(issue.mend, prefix) for issue in same if issue.mend)),
            any(finding.code == "claim_fails" for finding in findings),
        )


def _issue_lines(issues: list[Issue], info: CampaignInfo, prefix: str) -> Iterator[Line]:
    for row in audit_rows(issues, info, prefix):
        yield [Styled(f"#{row.entry}", "cyan"), " ", Styled(row.when, "dim"), "  ", row.what]
        yield from (f"  {text}" for text in row.texts)
        if row.claim_fails:
            yield ["  ", _("To find the cause:"), " ", suggested(Reconcile(row.entry), prefix)]
        yield from (["  ", _("To mend it:"), " ", mend] for mend in row.mends)


def audit_json(audit: Audit) -> Json:
    def row(issue: Issue) -> Json:
        return finding_json(issue.finding, audit.info) | ({"command": command_line(issue.mend)} if issue.mend else {})

    return {"problems": list(map(row, audit.problems)), "notes": list(map(row, audit.notes))}
