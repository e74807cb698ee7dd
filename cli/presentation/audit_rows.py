"""The audit by entry, for the formats that lay it out themselves."""

from itertools import groupby
from typing import NamedTuple

from cli.lines import command_line
from cli.presentation.words.entries import what_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import moment
from projections.info import CampaignInfo
from projections.queries.audit import Issue


class AuditRow(NamedTuple):
    """`mends` are commands, without the program's name."""

    entry: int
    when: str
    what: str
    texts: list[str]
    mends: list[str]
    claim_fails: bool


def audit_rows(issues: list[Issue], info: CampaignInfo) -> list[AuditRow]:
    return [_row(list(same), info) for _, same in groupby(issues, lambda issue: issue.finding.entry)]


def _row(issues: list[Issue], info: CampaignInfo) -> AuditRow:
    event, findings = issues[0].event, [issue.finding for issue in issues]
    return AuditRow(
        findings[0].entry,
        moment(event.at, info),
        what_text(event, info),
        [text for _, text in finding_lines(findings, info)],
        list(dict.fromkeys(command_line(issue.mend) for issue in issues if issue.mend)),
        any(finding.code == "claim_fails" for finding in findings),
    )
