"""Every problem at once, causes first, each with the requests that would mend it."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct

from ledger import events
from ledger.timeline import position_of
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import PARTY_CHANGES, Finding
from projections.queries.audit_fixes import Fix, FixFinder
from projections.queries.overriding_sets import hiding_sets
from projections.queries.split_party_state import state_for_display
from projections.snapshots.history import History

MOST_ENTRIES_MENDED = 500


class Issue(Struct):
    """A finding, with the corrections that would fix it.

    Any one of `mends` is enough. A claim that fails is mended by the GM's word; `reconcile` may find better.
    There are none for a note, and none past the first `MOST_ENTRIES_MENDED` entries that have a problem.
    `recorded` is the real time of a gap in an imported log, by which it can be found there.
    """

    finding: Finding
    event: events.Event
    mends: list[Fix] = []
    recorded: str = ""


class Audit(Struct):
    """The problems and notes of a campaign."""

    info: CampaignInfo
    problems: list[Issue]
    notes: list[Issue]


def audit(history: History) -> Audit:
    findings = [*history.findings(), *hiding_sets(history)]
    for character in state_for_display(history).state.characters.values():
        for save in character.saves:
            data = {"dc": save.dc, "cause": save.cause}
            findings.append(Finding(save.entry, save.at, "", character.key, "save_unanswered", data, False))
    by_entry: defaultdict[int, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.code not in PARTY_CHANGES and not (history.players and history.secrets.hides_finding(finding)):
            by_entry[finding.entry].append(finding)

    report = Audit(history.info, [], [])
    # By where each entry starts, which puts a rest above its hit dice.
    for number, event, _ in sorted(map(history.shown, map(history.corrected, by_entry)), key=position_of):
        for finding in by_entry[number]:
            recorded = history.entry(number).recorded if finding.code == "unexplained" else ""
            (report.problems if finding.problem else report.notes).append(Issue(finding, event, recorded=recorded))
    if report.problems and not history.players:
        mender, mended = FixFinder(history), set()
        for issue in report.problems:
            mended.add(issue.finding.entry)
            if len(mended) > MOST_ENTRIES_MENDED:
                break
            issue.mends = mender.mends(issue.finding.subject)
    return report


def issues_of(history: History, entries: Collection[int]) -> list[Issue]:
    """The problems of these entries, each with its fixes."""
    found = [finding for finding in history.problems() if finding.entry in entries]
    finder = FixFinder(history) if found and not history.players else None
    return [
        Issue(each, history.corrected(each.entry).event, finder.mends(each.subject) if finder else []) for each in found
    ]
