"""Every problem at once, each with a request that would mend it."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from ledger import events, limits, order
from projections import requests
from projections.engine.trace import Finding
from projections.info import CampaignInfo
from projections.requests.retyping import request_of
from projections.snapshots.history import History

AS_PLAYED = "as played"
_NOT_WAIVED = ("dead", "away", "not_joined", "no_such_rest")


class Issue(Struct):
    """`mend` is None for a note. A claim that fails is mended by the GM's word; `reconcile` may find better."""

    finding: Finding
    event: events.Event
    mend: requests.Request | None = None


class Audit(Struct):
    info: CampaignInfo
    problems: list[Issue]
    notes: list[Issue]


def audit(history: History) -> Audit:
    by_entry: defaultdict[int, list[Finding]] = defaultdict(list)
    for finding in history.findings():
        by_entry[finding.entry].append(finding)
    for character in history.present.state.characters.values():
        for save in character.saves:
            data = {"dc": save.dc, "cause": save.cause}
            by_entry[save.entry].append(Finding(save.entry, save.at, "", character.key, "save_unanswered", data, False))

    report = Audit(history.info, [], [])
    for number, findings in by_entry.items():
        event = history.shown(history.corrected(number)).event
        for finding in findings:
            if history.players:
                issue = Issue(finding, event)
            else:
                issue = Issue(finding, event, _mend(history, event, finding, findings) if finding.problem else None)
            (report.problems if finding.problem else report.notes).append(issue)
    return report


def _mend(history: History, event: events.Event, finding: Finding, siblings: list[Finding]) -> requests.Request:
    number, name = finding.entry, history.info.name(finding.who)
    if finding.code == "overdraft":
        supply = finding.data["supply"]
        missing = sum(f.data["needed"] - f.data["left"] for f in siblings if f.data.get("supply") == supply)
        before = history.fold_to((event.at, order.right_before(event.order, limits.ENTRIES)))
        enough = round(before.state.supplies.get(supply, 0) + missing, 6)
        return requests.Stock(before=number, **{supply: int(enough) if enough % 1 == 0 else enough})  # type: ignore[arg-type]
    if finding.code == "claim_fails" and finding.data["value"] in ("hp", "temp_hp", "hd", "exhaustion"):
        return requests.Set(name, {finding.data["value"]: finding.data["claimed"]}, before=number)
    retyped = request_of(event, history.info) if isinstance(event, events.Rest | events.Downtime) else None
    if retyped and finding.code not in _NOT_WAIVED:
        return requests.Amend(number, replace(retyped, force=AS_PLAYED))
    for_everyone = {sibling.who for sibling in siblings if sibling.problem} >= set(event.who)
    return requests.Undo((number,), "" if for_everyone else name)
