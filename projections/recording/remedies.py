"""Requests that might work where one was forbidden. `Campaign.remedies` keeps those that do."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import Any

from msgspec.structs import replace

from ledger import events
from ledger.clock import DAY
from ledger.errors import LedgerError
from projections import requests
from projections.engine.rules.model import OVERNIGHT_MINUTES
from projections.engine.trace import Finding
from projections.info import CampaignInfo
from projections.outcome import Forbidden, Outcome
from projections.requests.retyping import request_of

REASON = "reason"
_NO_SHORT_REST_EITHER = ("dead", "away", "not_joined", "no_hp", "overlap")


def candidates(refusal: LedgerError) -> Iterator[tuple[str, requests.Request]]:
    """Each with a code that says what it does."""
    if not isinstance(refusal, Forbidden):
        yield from (("instead", each) for each in refusal.remedies if isinstance(each, requests.Request))
        return
    request, event = refusal.request, refusal.outcome.event
    amendment = request if isinstance(request, requests.Amend) else None
    if amendment and isinstance(event, events.Amend):
        request, event = amendment.request, event.fact
    request = replace(request, typed="")
    findings = {finding.code: finding for finding in refusal.outcome.findings if finding.problem}
    if "overdraft" in findings:
        yield "restock", _restock(refusal.outcome)
    for finding in findings.values():
        name = refusal.outcome.info.name(finding.who)
        yield from _steps_to_take_first(finding, name, event)
        for code, changed in _variations(request, event, finding, refusal.outcome.findings):
            yield code, requests.Amend(amendment.entry, changed) if amendment else changed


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


def _restock(outcome: Outcome) -> requests.Request:
    """All that the entry would use of each supply that runs short."""
    used: defaultdict[str, float] = defaultdict(float)
    for finding in outcome.findings:
        if finding.code == "overdraft":
            used[finding.data["supply"]] += finding.data["needed"] - finding.data["left"]
    for step in outcome.steps:
        if step.value == "supplies" and step.data["supply"] in used:
            used[step.data["supply"]] += step.before - step.after
    enough: dict[str, Any] = {supply: ceil(round(amount, 6)) for supply, amount in used.items()}
    return requests.Stock(**enough)


def _variations(
    request: requests.Request, event: events.Event, finding: Finding, findings: list[Finding]
) -> Iterator[tuple[str, requests.Request]]:
    if finding.code == "overdraft":
        short_of = {f.data["supply"] for f in findings if f.code == "overdraft"}
        without = {"tended" if supply == "kits" else supply: "" if supply == "kits" else 0 for supply in short_of}
        if without.keys() <= set(request.__struct_fields__):
            yield "go_without", replace(request, **without)
    elif isinstance(request, requests.Rest) and isinstance(event, events.Rest):
        if finding.code == "limit":
            yield "when_ready", replace(request, when_ready=True)
        elif finding.code == "too_short":
            yield "longer", replace(request, duration=finding.data["minutes"])
        elif finding.code in ("strain", "long_watch", "overlap") and "at" in finding.data and event.minutes < DAY:
            yield "longer", replace(request, duration=finding.data["at"] - event.at)
        if event.rest != "short":
            placing = {"at": request.at, "after": request.after, "before": request.before}
            yield "short_instead", requests.Rest("short", request.who, **placing)  # type: ignore[arg-type]
        yield "force", replace(request, force=REASON)
    elif isinstance(request, requests.Downtime):
        yield "force", replace(request, force=REASON)
    elif isinstance(request, requests.Spend) and finding.data.get("spent"):
        yield "fewer", replace(request, dice=request.dice[: finding.data["spent"]])
    elif isinstance(request, requests.Use) and finding.data.get("left"):
        yield "fewer", replace(request, count=finding.data["left"])


def _steps_to_take_first(finding: Finding, name: str, event: events.Event) -> Iterator[tuple[str, requests.Request]]:
    match finding.code:
        case "dead":
            yield "first", requests.Revive(name)
        case "away":
            yield "first", requests.Join(name)
        case "no_hp":
            yield "first", requests.Heal(name, 1)
        case "needs_sleep":
            yield "first", requests.Sleep(finding.data["minutes"])
        case "no_strain":
            yield "first", requests.Exert(1)
        case "no_uses_left":
            yield "first", requests.Rest(finding.data["per"])
        case "no_wound":
            yield "first", requests.Afflict(name, "wound")
        case "too_many_dice" | "no_such_die" | "rest_did_not_count":
            if not finding.data.get("spent") and isinstance(event, events.Spend):
                yield "by_hand", requests.Heal(name, sum(roll or 0 for _, roll in event.dice))
        case "no_save_due":
            yield "by_hand", requests.Afflict(name, "exhaustion")
        case "not_dying":
            yield "first", requests.Set(name, {"hp": 0})
        case "not_dead":
            yield "by_hand", requests.Heal(name, 1)
