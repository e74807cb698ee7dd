"""The record and other accounts of what happened, each seen at the same moments."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import CLOSING, Position
from projections.engine.name_lookup import PARTY
from projections.engine.steps_and_findings import Finding
from projections.queries.correction_impact import CorrectionImpact
from projections.queries.party_status import status
from projections.queries.redaction import Redactor
from projections.queries.status import Status
from projections.requests import Request
from projections.snapshots.history import History

_MOST_CLAIMS = 20
_CLAIMS = events.topics_of(events.Claim)


class CheckedClaim(NamedTuple):
    """A claim, and whether it holds in one version."""

    entry: int
    event: events.Event
    holds: bool


class Version(Struct):
    """The record, or the record with an account's `requests`. Their dice are numbers by now, and stay as shown.

    `then` is the disputed moment. `claims` are the latest ones from where the versions part.
    `deaths` are alive in the record.
    """

    then: Status
    today: Status
    claims: list[CheckedClaim]
    problems: list[Finding]
    requests: list[Request] = []
    aftermath: CorrectionImpact | None = None
    deaths: list[str] = []


class Dispute(Struct):
    """Versions of what happened, side by side.

    `versions` has the record first. `moment` is where every account's own entries have had their effect.
    """

    versions: list[Version]
    moment: Position


class ComparisonWindow(NamedTuple):
    """Where all the versions are looked at. They are the same up to `parting`."""

    parting: Position
    moment: Position


def version_of(history: History, frame: ComparisonWindow) -> Version:
    problems = [finding for finding in history.findings() if finding.problem]
    failing = {finding.entry for finding in problems}
    claims = history.timeline.in_order((frame.parting[0] - 1, CLOSING), history.until, backwards=True, topics=_CLAIMS)
    latest = (history.shown(item) for item in _standing(claims) if item.event.position >= frame.parting)
    newest_first = [
        CheckedClaim(number, event, number not in failing) for number, event, _ in islice(latest, _MOST_CLAIMS)
    ]
    screen = Redactor(history)
    return Version(
        screen(status(History(history.model, frame.moment), PARTY)),
        screen(status(history, PARTY)),
        newest_first[::-1],
        problems,
    )


def _standing(items: Iterable[CorrectedEntry]) -> Iterable[CorrectedEntry]:
    return (item for item in items if not item.undone and not isinstance(item.event, events.Correction))
