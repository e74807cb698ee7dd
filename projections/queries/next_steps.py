"""What the GM may want to record next, after a night that failed or in a camp that is open."""

from msgspec.structs import replace

from ledger import events, order
from projections import requests
from projections.engine.rules.model import OVERNIGHT_MINUTES
from projections.engine.trace import Finding
from projections.info import CampaignInfo
from projections.queries.camps import CampStatus
from projections.queries.trying import tried
from projections.requests.retyping import request_of
from projections.snapshots.history import History

_ENTRIES_FOLLOWED = 10


def prolonged(
    number: int, rest: events.Rest, findings: list[Finding], info: CampaignInfo
) -> tuple[int, requests.Request] | None:
    """For a rest that strain has broken: the end that outlasts it, and the amendment that gives it that end."""
    causes = (finding.data.get("because") or {**finding.data, "code": finding.code} for finding in findings)
    end = max((cause["at"] for cause in causes if cause["code"] == "strain" and "at" in cause), default=0)
    kind, request = info.rules.rests.get(rest.rest), request_of(rest, info)
    if end <= rest.end or kind is None or kind.daily or request is None:
        return None
    return end, requests.Amend(number, replace(request, duration=end - rest.at))


def short_instead(rest: events.Rest, findings: list[Finding], history: History) -> requests.Request | None:
    """For those whose night has failed: a short rest at the end of it, if that counts. It is offered, never assumed."""
    short, number = history.info.rules.rests.get("short"), history.timeline.last + 1
    failed = tuple(dict.fromkeys(finding.who for finding in findings if finding.void))
    if short is None or not failed or rest.minutes < OVERNIGHT_MINUTES:
        return None
    start = rest.end - short.minutes
    event = events.Rest(at=start, order=order.as_recorded(number), who=failed, rest=short.name, minutes=short.minutes)
    problems = tried(history, {number: event}, _ENTRIES_FOLLOWED).problems
    names = tuple(history.info.name(key) for key in failed if (number, key, "") not in problems)
    return requests.Rest(short.name, names, at=start) if names else None


def way_out(entry: int, camps: list[CampStatus], info: CampaignInfo) -> requests.Request:
    """Ends that one of the open camps, without making a rest of all that has happened since it should have ended."""
    camp = next(each for each in camps if each.entry == entry)
    names = tuple(info.name(key) for key in camp.who if key in info.names)
    if camp.was_undone or not names:
        return requests.Undo((entry,))
    wake = requests.Wake(duration=camp.overdue_after)
    return wake if camp is camps[0] else replace(wake, who=names)
