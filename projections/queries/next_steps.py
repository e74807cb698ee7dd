"""What the GM may want to record next, after a night that failed or in a camp that is open."""

from msgspec.structs import replace

from ledger import events
from projections import requests
from projections.engine.rules.model import OVERNIGHT_MINUTES
from projections.engine.trace import Finding
from projections.info import CampaignInfo
from projections.queries.camps import CampStatus
from projections.requests.retyping import request_of

_NO_SHORT_REST_EITHER = ("dead", "away", "not_joined", "no_hp", "overlap")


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


def short_instead(rest: events.Rest, findings: list[Finding], info: CampaignInfo) -> requests.Request | None:
    """For those whose night has failed: a short rest at the end of it. It is offered, never assumed."""
    short = info.rules.rests.get("short")
    failed = [info.name(f.who) for f in findings if f.void and f.code not in _NO_SHORT_REST_EITHER]
    if short is None or not failed or rest.minutes < OVERNIGHT_MINUTES:
        return None
    return requests.Rest(short.name, tuple(failed), at=rest.end - short.minutes)


def way_out(entry: int, camps: list[CampStatus], info: CampaignInfo) -> requests.Request:
    """Ends that one of the open camps, without making a rest of all that has happened since it should have ended."""
    camp = next(each for each in camps if each.entry == entry)
    names = tuple(info.name(key) for key in camp.who if key in info.names)
    if camp.was_undone or not names:
        return requests.Undo((entry,))
    wake = requests.Wake(duration=camp.overdue_after)
    return wake if camp is camps[0] else replace(wake, who=names)
