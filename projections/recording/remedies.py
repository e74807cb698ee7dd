"""Requests that might work where one was forbidden. `Campaign.remedies` keeps those that do."""

from collections.abc import Iterator
from math import ceil, floor
from typing import Any

from msgspec.structs import replace

from ledger import events
from ledger.clock import DAY
from ledger.errors import LedgerError
from projections import requests
from projections.engine.resource_names import NO_SLOT, PACT, SLOTS
from projections.engine.steps_and_findings import Finding
from projections.outcome import Forbidden, Outcome
from projections.requests.common_fields import PLACING

# Stands for the GM's own words in the remedy whose code is `force`.
REASON = "REASON"


def candidates(refusal: LedgerError) -> Iterator[tuple[str, requests.Request]]:
    """Each with a code that says what it does."""
    if not isinstance(refusal, Forbidden):
        yield from (("instead", each) for each in refusal.remedies if isinstance(each, requests.Request))
        return
    request, event = refusal.request, refusal.outcome.event
    amendment = request if isinstance(request, requests.Amend) else None
    if amendment and isinstance(event, events.Amend):
        request, event = amendment.told, event.fact
    request = replace(request, typed="")
    findings = {finding.code: finding for finding in refusal.outcome.findings if finding.problem}
    # What is to come first goes where the refused entry would.
    place: dict[str, Any] = (
        {"before": amendment.entry}
        if amendment and not request.is_placed
        else {"at": request.at, "before": request.before}
    )
    if "overdraft" in findings:
        yield from ((code, replace(step, **place)) for code, step in _provided(request, event, refusal.outcome))
    for finding in findings.values():
        name = refusal.outcome.info.name(finding.who)
        for code, step in _steps_to_take_first(finding, name):
            yield code, replace(step, **place)
        if not amendment and (word := _by_hand(finding, name, event)):
            yield "by_hand", replace(word, **place, after=request.after, note=request.note, secret=request.secret)
        for code, changed in _variations(request, event, finding, refusal.outcome):
            yield code, requests.Amend(amendment.entry, changed) if amendment else changed


def _shortfalls(outcome: Outcome) -> dict[str, dict[str, Any]]:
    return {finding.data["supply"]: finding.data for finding in outcome.findings if finding.code == "overdraft"}


def _provided(
    request: requests.Request, event: events.Event, outcome: Outcome
) -> Iterator[tuple[str, requests.Request]]:
    """What would give the entry all that it needs."""
    if isinstance(event, events.Stock):
        return
    enough: dict[str, Any] = {supply: ceil(short["needed"]) for supply, short in _shortfalls(outcome).items()}
    yield "restock", requests.Stock(**enough)
    if isinstance(request, requests.Rest | requests.Downtime) and event.end - event.at >= DAY and not request.unsafe:
        yield "board", requests.Place("safe", request.who, board=True)


def _with_less(request: requests.Request, outcome: Outcome) -> Iterator[tuple[str, requests.Request]]:
    shortfalls = _shortfalls(outcome)
    if isinstance(request, requests.Stock):
        yield "fewer", replace(request, **dict.fromkeys(shortfalls, 0))
        return
    if not hasattr(request, "food"):
        return
    if isinstance(request, requests.Meal):
        yield "free", replace(request, free=True)
        if request.food is None and request.water is None:
            # To state only one would make the other 0.
            needs = outcome.info.rules.sustenance
            request = replace(request, food=f"{needs.food:g}", water=f"{needs.water:g}")
    if shortfalls.pop("kits", None):
        request = replace(request, tended="", healer="")
    shares = {
        supply: floor(round(short["left"] / short["helpings"] * 100, 6)) / 100 for supply, short in shortfalls.items()
    }
    if any(shares.values()):
        yield "share_out", replace(request, **{supply: f"{share:g}" for supply, share in shares.items()})
    yield "go_without", replace(request, **dict.fromkeys(shortfalls, 0))


def _variations(
    request: requests.Request, event: events.Event, finding: Finding, outcome: Outcome
) -> Iterator[tuple[str, requests.Request]]:
    if finding.code == "overdraft":
        yield from _with_less(request, outcome)
    elif isinstance(request, requests.Rest) and isinstance(event, events.Rest):
        if finding.code == "limit":
            yield "when_ready", replace(request, when_ready=True)
        elif finding.code == "too_short":
            yield "longer", replace(request, duration=finding.data["minutes"])
        elif finding.code in ("strain", "long_watch", "overlap") and "at" in finding.data and event.minutes < DAY:
            yield "longer", replace(request, duration=finding.data["at"] - event.at)
        if event.rest != "short":
            kept = {name: getattr(request, name) for name in (*PLACING, "note", "secret")}
            yield "short_instead", requests.Rest("short", request.who, **kept)
        yield "force", replace(request, force=REASON)
    elif isinstance(request, requests.Downtime):
        yield "force", replace(request, force=REASON)
    elif isinstance(request, requests.Spend) and finding.data.get("spent"):
        yield "fewer", replace(request, dice=request.dice[: finding.data["spent"]])
    elif isinstance(request, requests.Cast) and finding.code in ("no_uses_left", "no_such_ability"):
        wanted = finding.data["name"]
        higher = SLOTS[SLOTS.index(wanted) + 1 :] if wanted in SLOTS else ()
        yield from (("other_slot", replace(request, slot=name.removeprefix("slot"))) for name in (*higher, PACT))
        yield "without_slot", replace(request, slot=NO_SLOT)
    elif isinstance(request, requests.Use) and finding.data.get("left"):
        yield "fewer", replace(request, count=finding.data["left"])


def _steps_to_take_first(finding: Finding, name: str) -> Iterator[tuple[str, requests.Request]]:
    """Requests that would clear the way for the refused one.

    With the code `first_some`, the amount is only the least that would do.
    """
    match finding.code:
        case "dead":
            yield "first", requests.Revive(name)
        case "away":
            yield "first", requests.Join(name)
        case "no_hp":
            yield "first_some", requests.Heal(name, 1)
        case "needs_sleep":
            yield "first", requests.Sleep(finding.data["minutes"])
        case "no_strain":
            yield "first_some", requests.Exert(1)
        case "cannot_concentrate":
            yield "first", requests.End(name, finding.data["name"])
        case "no_uses_left":
            yield "first", requests.Rest(finding.data["per"])


def _by_hand(finding: Finding, name: str, event: events.Event) -> requests.Request | None:
    """What the refused entry meant to do, with its own numbers."""
    match finding.code, event:
        case "too_many_dice" | "no_such_die" | "rest_did_not_count", events.Spend(dice=dice):
            rolled = sum(roll or 0 for _, roll in dice)
            return requests.Heal(name, rolled) if rolled and not finding.data.get("spent") else None
        case "not_dead", events.Revive(hp=hp):
            return requests.Heal(name, hp)
    return None
