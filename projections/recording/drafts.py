"""Drafts: several requests recorded as one step, and what they come to together.

A draft is previewed by recording it in a transaction that is rolled back.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.game_order import Position
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.engine.steps_and_findings import Finding, only_in
from projections.outcome import Outcome
from projections.queries.split_party_state import state_for_display
from projections.queries.state_diff import Difference, differences
from projections.recording.acceptance_checks import check_acceptable, dead_in_hindsight, living, names_shared, voided
from projections.recording.transaction import Transaction
from projections.requests import Request
from projections.snapshots.history import History


class DraftResult(Struct):
    """What a draft did. `requests` have numbers in place of their dice, and each has one of the `outcomes`.

    The other fields compare the campaign before the first request with the campaign after the last: `problems` have
    appeared, `solved` ones have gone, and `deaths` are the keys of those who were alive.
    """

    entries: range
    previous_hash: str
    requests: list[Request]
    outcomes: list[Outcome]
    info: CampaignInfo
    now_before: int
    differences: list[Difference]
    problems: list[Finding]
    solved: list[Finding]
    deaths: list[str]

    @property
    def places(self) -> list[tuple[Position, int]]:
        """Where facts have come, gone or changed, each with its entry."""
        return [place for outcome in self.outcomes for place in outcome.places]


class DraftRecorder:
    """Records a draft's requests one by one, so that each may depend on what the earlier ones did."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._first, self._previous_hash = transaction.last + 1, transaction.head_hash
        history = self.history()
        self._before, self._known = state_for_display(history), list(history.problems())
        self._requests: list[Request] = []
        self._outcomes: list[Outcome] = []

    def history(self) -> History:
        """The campaign with the draft so far. It is good until the next request."""
        return self._transaction.history()

    def record(self, request: Request) -> Outcome:
        """Records a request that must be allowed as things stand at this point of the draft."""
        return self._kept(request, self._transaction.record(request))

    def enter(self, request: Request, rolled_as: Outcome | None = None) -> Outcome:
        """Records a request whatever the rules say. `check` can judge it once the draft is complete."""
        return self._kept(request, self._transaction.enter(request, rolled_as=rolled_as))

    def result(self) -> DraftResult:
        history = self.history()
        before, after, found = self._before, state_for_display(history), list(history.problems())
        return DraftResult(
            range(self._first, self._transaction.last + 1),
            self._previous_hash,
            self._requests,
            self._outcomes,
            history.info,
            before.state.now,
            differences(before, before.state.now, after, after.state.now),
            only_in(found, self._known),
            [each for each in only_in(self._known, found) if not history.corrected(each.entry).undone],
            dead_in_hindsight(living(before.state), after.state),
        )

    def check(self, request: Request, outcome: Outcome, result: DraftResult) -> None:
        """Raises `Forbidden` if, in the finished draft, the rules forbid this new or amended entry for everyone."""
        number = outcome.event.targets[0] if isinstance(outcome.event, events.Amend) else outcome.entry
        findings = [each for each in result.problems if each.entry == number]
        failed_before = voided(each for each in self._known if each.entry == number)
        if findings:
            findings += (each for each in self._known if each.entry == number and each not in result.solved)
        final = replace(outcome, findings=findings, failed_before=failed_before, deaths=[], names_shared=[])
        check_acceptable(request, replace(final, info=result.info))

    def check_names(self) -> None:
        """Refuses a finished draft that leaves two present characters with one name."""
        if shared := names_shared(self._before.state, self.history().latest.state):
            check_acceptable(self._requests[-1], replace(self._outcomes[-1], findings=[], names_shared=shared))

    def _kept(self, request: Request, outcome: Outcome) -> Outcome:
        self._requests.append(as_rolled(request, outcome.event))
        self._outcomes.append(outcome)
        return outcome


def as_rolled(request: Request, event: events.Event) -> Request:
    """The request with what its dice showed in their place."""
    fields: dict[str, Any] = {}
    if isinstance(request, requests.Amend) and request.request and isinstance(event, events.Amend):
        fields = {"request": as_rolled(request.request, event.fact)}
    elif isinstance(event, events.Damage) and any(part.dice for part in event.parts):
        first, *more = (word for part in event.parts for word in (part.amount, part.type))
        fields = {"amount": first, "type": "", "more": tuple(more)}
    elif isinstance(event, events.Rolled) and event.dice:
        fields = {"amount": event.amount}
    elif isinstance(event, events.Spend | events.SpendWithoutRest):
        fields = {"dice": event.dice}
    elif isinstance(event, events.Use) and event.dice:
        fields = {"heals": event.heals}
    elif isinstance(event, events.Regain) and event.rolls:
        fields = {"count": event.count}
    elif isinstance(event, events.DeathSave):
        fields = {"roll": event.roll}
    return replace(request, **fields, typed="") if fields else request
