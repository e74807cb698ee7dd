"""Problems and notes."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from cli.language import _
from cli.lines import Suggested, command_line, suggested
from cli.output import Line, Styled
from cli.parsing.read_commands import Reconcile
from cli.presentation.json_rows import Json, finding_json
from cli.presentation.words.entries import what_text
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import entry_list, moment, names, with_details
from projections.campaign_info import CampaignInfo
from projections.queries.audit import MOST_ENTRIES_MENDED, Audit, Issue
from projections.real_dates import local_time


def audit_lines(audit: Audit, prefix: str) -> Iterator[Line]:
    yield Styled(_("Problems:"), "bold red") if audit.problems else Styled(_("No problems."), "green")
    yield from _issue_lines(audit.problems, audit.info, prefix)
    if len({issue.finding.entry for issue in audit.problems}) > MOST_ENTRIES_MENDED:
        yield _("Fixes are suggested for the first {count} entries only. Start with those.").format(
            count=MOST_ENTRIES_MENDED
        )
    if audit.notes:
        yield Styled(_("Notes:"), "bold")
        yield from _issue_lines(audit.notes, audit.info, prefix)


def side_effects(breaks: list[int], deaths: list[str], info: CampaignInfo) -> Iterator[str]:
    """What else a correction would do."""
    if breaks:
        yield _("But that would cause a problem with {entries}.").format(entries=entry_list(breaks))
    if deaths:
        yield _("This would leave {names} dead.").format(names=names(deaths, info))


class AuditRow(NamedTuple):
    """What the audit says of one entry."""

    entry: int
    when: str
    what: str
    texts: list[str]
    mends: list[Suggested]
    claim_fails: bool
    # For each of `mends`: whether it is an alternative to the one before, and what else it would do.
    remarks: list[tuple[bool, str]]


def audit_rows(issues: list[Issue], info: CampaignInfo, prefix: str = "") -> Iterator[AuditRow]:
    for number, grouped in groupby(issues, lambda issue: issue.finding.entry):
        same = list(grouped)
        event, findings = same[0].event, [issue.finding for issue in same]
        mends = {
            suggested(mend.request, prefix): (rank > 0, " ".join(side_effects(mend.breaks, mend.deaths, info)))
            for issue in same
            for rank, mend in enumerate(issue.mends)
        }
        yield AuditRow(
            number,
            with_details(moment(event.at, info), [local_time(same[0].recorded)]),
            what_text(event, info),
            [text for _finding, text in finding_lines(findings, info)],
            list(mends),
            any(finding.code == "claim_fails" for finding in findings),
            list(mends.values()),
        )


def _issue_lines(issues: list[Issue], info: CampaignInfo, prefix: str) -> Iterator[Line]:
    for row in audit_rows(issues, info, prefix):
        yield [Styled(f"#{row.entry}", "cyan"), " ", Styled(row.when, "dim"), "  ", row.what]
        yield from (f"  {text}" for text in row.texts)
        if row.claim_fails:
            yield ["  ", _("To find the cause:"), " ", suggested(Reconcile(row.entry), prefix)]
        for mend, (is_alternative, side_effect) in zip(row.mends, row.remarks, strict=True):
            yield ["  ", _("Or:") if is_alternative else _("To fix it:"), " ", mend]
            if side_effect:
                yield Styled(f"    {side_effect}", "yellow")


def audit_json(audit: Audit) -> Json:
    def row(issue: Issue) -> Json:
        found = finding_json(issue.finding, audit.info) | ({"recorded": issue.recorded} if issue.recorded else {})
        for mend in issue.mends[:1]:
            deaths = list(map(audit.info.name, mend.deaths))
            found |= {"command": command_line(mend.request), "breaks": mend.breaks, "deaths": deaths}
        return found

    return {"problems": list(map(row, audit.problems)), "notes": list(map(row, audit.notes))}
