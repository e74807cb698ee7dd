"""What a run or an import recorded."""

from collections.abc import Iterator

from msgspec import Struct

from cli.language import _, ngettext
from cli.output import Line, Styled
from cli.presentation.json_rows import Json, finding_json
from cli.presentation.outcome import outcome_lines
from cli.presentation.words.findings import finding_lines
from cli.presentation.words.units import moment
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding
from projections.outcome import Outcome

_MOST_FINDINGS_LISTED = 20


class Batch(Struct):
    """A short batch has `outcomes`; a long one has only `findings`."""

    first: int
    last: int
    recorded: bool
    info: CampaignInfo
    outcomes: list[Outcome] = []
    findings: list[Finding] = []


def batch_lines(batch: Batch, prefix: str, *, footer: bool = True) -> Iterator[Line]:
    for outcome in batch.outcomes:
        yield from outcome_lines(outcome, prefix, footer=False)
    problems = [finding for finding in batch.findings if finding.problem]
    for finding, text in finding_lines(problems[:_MOST_FINDINGS_LISTED], batch.info):
        yield Styled(f"  ! #{finding.entry} {text}", "yellow")
    if len(problems) > _MOST_FINDINGS_LISTED:
        yield "  " + _("...and {count} more; audit lists the problems.").format(
            count=len(problems) - _MOST_FINDINGS_LISTED
        )
    if not footer:
        return
    count = batch.last - batch.first + 1
    text = ngettext("{count} entry, #{first} to #{last}", "{count} entries, #{first} to #{last}", count)
    summary = _("In all: {entries}. It is now {time}.")
    yield summary.format(
        entries=text.format(count=count, first=batch.first, last=batch.last),
        time=moment(batch.info.now, batch.info),
    )
    if not batch.recorded:
        yield Styled(_("Dry run: nothing was written."), "yellow")


def batch_json(batch: Batch) -> Json:
    findings = [*batch.findings, *(finding for outcome in batch.outcomes for finding in outcome.findings)]
    return {
        "first": batch.first,
        "last": batch.last,
        "recorded": batch.recorded,
        "findings": [finding_json(finding, batch.info) for finding in findings],
    }
