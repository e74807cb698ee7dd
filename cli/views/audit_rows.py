"""The audit by entry, for the formats that lay it out themselves."""

from itertools import groupby
from typing import NamedTuple

from cli.lines import command_line
from cli.words.entries import what_text
from cli.words.findings import finding_lines
from cli.words.units import moment
from projections.audit import Issue
from projections.setting import Setting


class AuditRow(NamedTuple):
    """`mends` are commands, without the program's name."""

    entry: int
    when: str
    what: str
    texts: list[str]
    mends: list[str]
    claim_fails: bool


def audit_rows(issues: list[Issue], setting: Setting) -> list[AuditRow]:
    return [_row(list(same), setting) for _, same in groupby(issues, lambda issue: issue.finding.entry)]


def _row(issues: list[Issue], setting: Setting) -> AuditRow:
    event, findings = issues[0].event, [issue.finding for issue in issues]
    return AuditRow(
        findings[0].entry,
        moment(event.at, setting),
        what_text(event, setting),
        [text for _, text in finding_lines(findings, setting)],
        list(dict.fromkeys(command_line(issue.mend) for issue in issues if issue.mend)),
        any(finding.code == "claim_fails" for finding in findings),
    )
