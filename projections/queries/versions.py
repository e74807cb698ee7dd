"""The record and other accounts of what happened, each seen at the same moments and on the same axes."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ledger import events
from ledger.corrections import CorrectedEntry
from ledger.game_order import BEGINNING, Position
from projections.engine.name_lookup import PARTY
from projections.engine.steps_and_findings import Finding
from projections.queries.chart_series import Curves, Tick, curves, curves_by_entry
from projections.queries.correction_impact import CorrectionImpact
from projections.queries.party_status import status
from projections.queries.redaction import Redactor
from projections.queries.status import Status
from projections.requests import Request
from projections.snapshots.history import History

_ENTRIES_BEFORE = 3
_MOST_TICKS = 200
_MOST_FACTS_PLOTTED = 2_000
_MOST_CLAIMS = 20
_CLAIMS = events.topics_of(events.Claim)


class CheckedClaim(NamedTuple):
    """A claim, and whether it holds in one version."""

    entry: int
    event: events.Event
    holds: bool


class Version(Struct):
    """The record, or the record with an account's `requests`. Their dice are numbers by now, and stay as shown.

    `then` is the disputed moment. `claims` are the latest ones from where the versions part. `by_entry` has an
    index into the dispute's `axis` where `by_time` has a minute. `deaths` are alive in the record.
    """

    then: Status
    today: Status
    claims: list[CheckedClaim]
    problems: list[Finding]
    by_time: Curves
    by_entry: Curves
    requests: list[Request] = []
    aftermath: CorrectionImpact | None = None
    deaths: list[str] = []


class Dispute(Struct):
    """Versions of what happened, side by side.

    `versions` has the record first. `moment` is where every account's own entries have had their effect.
    """

    versions: list[Version]
    moment: Position
    axis: list[Tick]


class ComparisonWindow(NamedTuple):
    """Where all the versions are looked at. They are the same up to `parting`, and plotted from `after` to `until`."""

    parting: Position
    moment: Position
    after: Position
    until: Position
    axis: list[Tick]


def frame_of(record: History, changed: Sequence[Tick], aftermaths: Sequence[CorrectionImpact]) -> ComparisonWindow:
    """The moments at which to look at all the versions.

    `changed` are the places of the entries that the accounts add, move or take away.
    """
    parting = min(tick.position for tick in changed)
    moment = min(max(each.moment for each in aftermaths), record.until)
    until = min(max(*(each.until for each in aftermaths), *(tick.position for tick in changed)), record.until)
    earlier = _standing(record.timeline.in_order(until=parting, backwards=True))
    lead_in = [item.event.position for item in islice(earlier, _ENTRIES_BEFORE + 1)]
    after = lead_in[-1] if lead_in and lead_in[-1] < parting else BEGINNING
    facts = islice(record.timeline.facts(after, until), _MOST_TICKS)
    recorded = {event.position: number for number, event in facts}
    ticks = {tick.position: tick.entry for tick in changed if tick.position <= until} | recorded
    return ComparisonWindow(parting, moment, after, until, sorted(map(Tick._make, ticks.items()))[:_MOST_TICKS])


def version_of(history: History, frame: ComparisonWindow) -> Version:
    problems = [finding for finding in history.findings() if finding.problem]
    failing = {finding.entry for finding in problems}
    claims = history.timeline.in_order(frame.after, history.until, backwards=True, topics=_CLAIMS)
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
        curves(history, frame.after, frame.until, most_facts=_MOST_FACTS_PLOTTED),
        curves_by_entry(history, frame.after, frame.axis, frame.until),
    )


def _standing(items: Iterable[CorrectedEntry]) -> Iterable[CorrectedEntry]:
    return (item for item in items if not item.undone and not isinstance(item.event, events.Correction))
