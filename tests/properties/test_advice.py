"""Whatever is suggested can be recorded, mends what it is offered for, and does no harm that it does not announce."""

import pytest
from msgspec.structs import asdict

from cli.lines import command_line, parse_line
from cli.presentation import outcome, plan, status_details
from cli.presentation.errors import remedies_of
from cli.presentation.status import status_lines
from ledger.clock import DAY
from ledger.errors import LedgerError
from projections import requests
from projections.campaign import Campaign
from projections.outcome import Forbidden
from projections.recording.remedy_checks import COME_FIRST
from tests.properties.histories import Author
from tests.properties.naive_model import Ledger

pytestmark = pytest.mark.slow

CAMPAIGN = Campaign("Test.campaign")


def after(*steps):
    """A copy with the steps recorded, and their outcomes. Their printed lines have to do just the same."""

    def work(transaction):
        return [transaction.record(step) for step in steps]

    as_requests = CAMPAIGN.batch(work, dry_run=True)
    CAMPAIGN.backup("copy.campaign", overwrite=True)
    copy = Campaign("copy.campaign")
    as_lines = [copy.record(parse_line(command_line(step))) for step in steps]
    assert [asdict(each.event) for each in as_lines] == [asdict(each.event) for each in as_requests]
    return copy, as_lines


def problems(campaign):
    return {issue.finding.subject for issue in campaign.seen().audit().problems}


def check_mend(steps, mended, breaks, deaths, before):
    copy, outcomes = after(*steps)
    left = problems(copy)
    assert not mended & left, steps
    assert {entry for entry, _, _ in left - before} == set(breaks), steps
    assert len(steps) > 1 or set(outcomes[0].deaths) == set(deaths), steps


def check_refusal(error):
    for remedy in remedies_of(error, CAMPAIGN):
        if isinstance(remedy.command, requests.Request) and remedy.code != "example":
            comes_first = remedy.code in COME_FIRST
            _, outcomes = after(remedy.command, *[error.request] if comes_first else [])
            assert isinstance(error, Forbidden) or getattr(outcomes[0].event, "minutes", 0) < 2 * DAY


def check_audit():
    issues, before = CAMPAIGN.seen().audit().problems, problems(CAMPAIGN)
    assert {issue.finding.entry for issue in issues if issue.mends} == {entry for entry, _, _ in before}
    for issue in issues[:3] + issues[3:][-3:]:
        for mend in issue.mends:
            check_mend([mend.request], {issue.finding.subject}, mend.breaks, mend.deaths, before)
    failing = sorted({issue.finding.entry for issue in issues if issue.finding.code == "claim_fails"})
    for asked in [*failing[-2:], ""]:
        report = CAMPAIGN.seen().reconcile(asked)
        gaps, left = ({gap.claimed_value[:3] for gap in each} for each in (report.gaps, report.unexplained))
        for suggestion in report.suggestions[:3]:
            check_mend(suggestion.requests, gaps - left, suggestion.breaks, suggestion.deaths, before)
        for word in report.sheets_word:
            check_mend([word.request], gaps if len(gaps) == 1 else set(), word.breaks, word.deaths, before)


def check_next_step(step):
    try:
        _, [done] = after(step)
    except Forbidden as refusal:
        codes = {finding.code for finding in refusal.outcome.findings if finding.problem}
        # Whether to go without supplies is the GM's choice, and the refusal offers it.
        assert "overdraft" in codes, step
        check_refusal(refusal)
    else:
        assert not isinstance(step, requests.Amend) or not any(f.code == "strain" for f in done.findings), step


def check_plan(printed):
    found = CAMPAIGN.seen().plan()
    for step in printed(plan.cautions(found, "")):
        check_next_step(step)
    series = found.to_fitness
    if series and series.stages and not series.shortfall and len(series.stages) < 6:
        copy, _ = after(*(command for stage in series.stages for command in stage.commands))
        left = {key: needs for key, needs in copy.seen().plan().needs.items() if any(needs)}
        assert left == series.remaining
        for cures in series.cures.values():
            for cure in cures:
                assert copy.record(cure).steps, cure


@pytest.fixture
def printed(monkeypatch):
    """Gives the requests that are suggested while the lines are worded."""
    seen = []

    def suggested(command, prefix):
        seen.append(getattr(command, "request", command) if hasattr(command, "dry_run") else command)
        return prefix + command_line(command)

    for module in (status_details, outcome, plan):
        monkeypatch.setattr(module, "suggested", suggested)

    def during(lines):
        seen.clear()
        list(lines)
        return [command for command in seen if isinstance(command, requests.Request)]

    return during


def beyond_the_model(author):
    """The model knows no camps or undone joins, so it cannot aim at what these lines make."""
    one, last = author.one(), CAMPAIGN.status().entries
    return author.pick(
        f"claim {one} hp={author.number(75)}",
        f"claim {one} {author.pick('hd=2', 'hd=20', 'max_hp=30', 'wounds=1', 'exhaustion=6', 'temp_hp=3 hp=5')}",
        f"undo {author.number(len(author.names) + 1, 2)} --yes",
        f"undo {author.number(last)} --yes",
        f"stock --food {author.number(3)} --after {author.number(last)} --yes",
        f"camp {author.who()}",
        f"camp {author.who()}",
        "wake",
        "wake",
    )


@pytest.mark.parametrize("seed", [*range(6), 18, 19, 78, 113, *range(200, 203)])
def test_advice_does_no_harm(gm, printed, seed):
    author = Author(seed + 7000, themes=["road"] * (seed >= 200))
    author.correcting, author.backdating = 0.2, 0.25
    first, *joins = author.opening()
    gm("\n".join([first, *joins]))
    ledger = Ledger(first)
    for line in joins:
        ledger = ledger.after(line)
    for turn in range(1, 46):
        is_modelled = turn < 25 or turn % 2
        # Once the model is no longer kept in step, corrections move later times.
        author.keeps_times = turn < 25
        line = author.line(ledger) if is_modelled else beyond_the_model(author)
        try:
            done = CAMPAIGN.record(parse_line(line))
        except LedgerError as error:
            print("refused:", line)
            check_refusal(error)
        else:
            print(done.entry, line)
            if turn < 25:
                ledger = ledger.after(line)
            for step in printed(outcome.outcome_lines(done, "")):
                check_next_step(step)
        if turn % 15 == 0 or turn == 38:
            check_audit()
            check_plan(printed)
            for step in printed(status_lines(CAMPAIGN.status(), "")):
                check_next_step(step)
