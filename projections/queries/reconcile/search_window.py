"""The claims that fail, and the part of the history in which their cause must lie."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.errors import BadInput
from ledger.game_order import Position
from ledger.number_parsing import entry_number
from ledger.timeline import Fact
from projections.engine.fold import Fold
from projections.engine.name_lookup import keys_named
from projections.engine.steps_and_findings import Finding
from projections.requests import Redo
from projections.snapshots.history import History

MOST_ENTRIES_SEARCHED = 1000
MOST_ENTRIES_AFTER = 500
MOST_CLAIMS = 12
_CLAIMS = events.topics_of(events.Claim)


class ClaimedValue(NamedTuple):
    """One value that a claim gives for one character. `name` is that of the ability, for the value `uses`."""

    entry: int
    who: str
    value: str
    name: str


Mismatches = dict[ClaimedValue, int]
"""The claimed values that fail, each with how much more it says than the ledger does."""


class Gap(Struct):
    """A claimed value that differs from the ledger. `since` is the last claim of it that held, or else the joining."""

    entry: int
    who: str
    value: str
    name: str
    claimed: int
    actual: int
    since: int

    @property
    def claimed_value(self) -> ClaimedValue:
        return ClaimedValue(self.entry, self.who, self.value, self.name)


class SearchWindow(Struct):
    """The gaps, and the entries in which their cause is looked for.

    `facts` lead from `start`, a checkpoint, to some way past the claims. Only `suspects` may be corrected.

    `bounds` has, for each gap, the positions between which its cause lies.
    """

    gaps: list[Gap]
    bounds: dict[ClaimedValue, tuple[Position, Position]]
    start: Fold
    facts: list[Fact]
    suspects: list[Fact]
    truncated: bool


def mismatches_in(findings: Iterable[Finding]) -> Mismatches:
    return {
        ClaimedValue(f.entry, f.who, f.data["value"], f.data.get("name", "")): f.data["claimed"] - f.data["actual"]
        for f in findings
        if f.code == "claim_fails"
    }


def claims_asked(history: History, asked: int | str) -> tuple[dict[int, events.Claim], list[Finding]]:
    """The claim with that number, or those that fail for these characters or for anyone; and how they fail."""
    failures = [finding for finding in history.findings() if finding.code == "claim_fails"]
    if isinstance(asked, int) or re.fullmatch(r"[#№+-]?\d+", asked.strip()):
        number = entry_number(asked)
        return {number: _claim_numbered(history, number)}, [each for each in failures if each.entry == number]
    if keys := asked and keys_named(asked, history.latest.state):
        failures = [each for each in failures if each.who in keys]
    claims = {number: history.corrected(number).event for number in dict.fromkeys(each.entry for each in failures)}
    return {number: claim for number, claim in claims.items() if isinstance(claim, events.Claim)}, failures


def _claim_numbered(history: History, number: int) -> events.Claim:
    _, claim, undone = history.corrected(number)
    if not isinstance(claim, events.Claim):
        raise BadInput(
            "not_a_claim",
            "Entry {number} is not a claim. Record what the player's sheet says, then reconcile that entry.",
            number=number,
        )
    if undone:
        raise BadInput("claim_undone", "The claim in entry {number} is undone.", remedies=[Redo(number)], number=number)
    if claim.position > history.until:
        raise BadInput(
            "claim_is_later", "The claim in entry {number} comes after that time. Leave out {field.at}.", number=number
        )
    characters = history.fold_to(claim.position).state.characters
    if absent := [key for key in claim.who if key not in characters]:
        raise BadInput(
            "claim_before_joining",
            "{name} had not joined at the time of entry {number}. Move the claim, or undo it.",
            name=history.info.name(absent[0]),
            number=number,
        )
    return claim


def search_window_for(history: History, claims: dict[int, events.Claim], failures: list[Finding]) -> SearchWindow:
    """The window for the latest of the claims, which are in game order, and as many others as one search reaches."""
    last = list(claims.values())[-1].position
    gaps = _gaps(history, claims, [each for each in failures if each.entry in list(claims)[-MOST_CLAIMS:]])
    agreed = {gap.since: history.corrected(gap.since).event.position for gap in gaps}
    backwards = history.timeline.in_order(min(agreed.values()), last, backwards=True)
    too_far: CorrectedEntry | None = next(islice(backwards, MOST_ENTRIES_SEARCHED + 1, None), None)
    reach: Position = too_far.event.position if too_far else min(agreed.values())
    gaps = [gap for gap in gaps if claims[gap.entry].position > reach]
    bounds = {gap.claimed_value: (max(agreed[gap.since], reach), claims[gap.entry].position) for gap in gaps}
    first = min(since for since, _ in bounds.values())
    start, after = history.checkpoint_before(first)
    facts = list(history.timeline.facts(after, last))
    suspects = [
        (number, event)
        for number, event in facts
        if acts_after(event, first)
        and (event.who or isinstance(event, events.Place))
        and not isinstance(event, events.Claim | events.Camp)
        and not (history.players and history.is_secret(CorrectedEntry(number, event)))
    ]
    facts += islice(history.timeline.facts(last), MOST_ENTRIES_AFTER)
    return SearchWindow(gaps, bounds, start, facts, suspects, any(agreed[gap.since] < reach for gap in gaps))


def acts_after(event: events.Event, position: Position) -> bool:
    """Whether the event takes effect after this position, as a rest does that is still under way there."""
    return event.position >= position or event.end > position[0]


def _gaps(history: History, claims: dict[int, events.Claim], failures: list[Finding]) -> list[Gap]:
    findings = list(history.findings())
    failed = mismatches_in(findings)
    unread = {(finding.entry, finding.who) for finding in findings if finding.void}

    def last_agreed(claimed_value: ClaimedValue) -> int:
        entry, key, value, name = claimed_value
        earlier = history.timeline.in_order(until=claims[entry].position, backwards=True, topics=_CLAIMS, who=[key])
        for number, other, undone in earlier:
            states_it = isinstance(other, events.Claim) and (name in other.left if name else value in other.values)
            if states_it and not undone and (number, key) not in unread and (number, key, value, name) not in failed:
                return number
        return history.latest.state.characters[key].joined

    return [
        Gap(*claimed_value, finding.data["claimed"], finding.data["actual"], last_agreed(claimed_value))
        for finding in failures
        for claimed_value in mismatches_in([finding])
    ]
