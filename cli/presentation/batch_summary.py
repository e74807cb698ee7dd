"""What a run or an import recorded."""

from collections.abc import Iterator

from msgspec import Struct

from cli.language import _
from cli.output import Line
from cli.presentation.consequences import numbered_problems
from cli.presentation.json_rows import Json, finding_json
from cli.presentation.outcome import dry_run_line, outcome_lines
from cli.presentation.words.entries import entry_range_text
from cli.presentation.words.units import moment
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding
from projections.outcome import Outcome

_MOST_FINDINGS_LISTED = 20


class Batch(Struct):
    """The entries that one transaction recorded. A short batch has `outcomes`; a long one has only `findings`."""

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
    yield from numbered_problems(problems, batch.info, _MOST_FINDINGS_LISTED)
    if not footer:
        return
    entries = entry_range_text(batch.last - batch.first + 1, batch.first, batch.last)
    yield _("In all: {entries}. It is now {time}.").format(entries=entries, time=moment(batch.info.now, batch.info))
    if not batch.recorded:
        yield dry_run_line()


def batch_json(batch: Batch) -> Json:
    findings = [*batch.findings, *(finding for outcome in batch.outcomes for finding in outcome.findings)]
    return {
        "first": batch.first,
        "last": batch.last,
        "recorded": batch.recorded,
        "findings": [finding_json(finding, batch.info) for finding in findings],
    }
