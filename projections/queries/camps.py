"""How the open camps stand: what waking now would give each character."""

from heapq import merge

from msgspec import Struct

from ledger import events
from ledger.clock import DAY
from ledger.timeline import position_of
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding
from projections.requests.camp_ending import rest_on_waking
from projections.snapshots.history import History

_RESTS = events.topics_of(events.Rest, events.Downtime)


class CampStatus(Struct):
    """An open camp. The rest holds for everyone in `who` without a finding.

    `overdue_after` is its full length, if waking now would stretch it by a day or over a later rest.
    `was_undone` says that it had ended, that the game went on, and that its end was then taken back.
    """

    entry: int
    kind: str
    who: tuple[str, ...]
    start: int
    end: int
    findings: list[Finding]
    overdue_after: int | None = None
    was_undone: bool = False


def open_camps(history: History) -> list[CampStatus]:
    camps = (history.corrected(span.entry) for span in history.present.state.ongoing if span.activity == "camp")
    return [_tried(history, number, camp) for number, camp, _ in camps if isinstance(camp, events.Camp)]


def _tried(history: History, number: int, camp: events.Camp) -> CampStatus:
    trial = history.timeline.last + 1
    fold = history.fold_to(camp.position)
    rest = rest_on_waking(number, camp, fold, history.present.state, history.now, trial)
    full = rest_on_waking(number, camp, fold, State(), camp.at, trial).minutes
    fold.apply(merge([(trial, rest)], history.timeline.facts(camp.position, history.until), key=position_of))
    fold.advance(rest.end)
    findings = [finding for finding in fold.findings if finding.entry == trial and finding.code != "forced"]
    status = CampStatus(number, camp.rest, rest.who, rest.at, rest.end, findings)
    if rest.minutes > full:
        rests = history.timeline.in_order(camp.position, history.until, topics=_RESTS, who=camp.who)
        if rest.minutes >= max(DAY, 2 * full) or any(
            not undone and later.end > camp.at + full for _, later, undone in rests
        ):
            status.overdue_after = full
    wakes = [wake for wake in history.timeline.rows.children([number]) if wake < trial]
    if wakes:
        since = history.timeline.facts(camp.position, history.until)
        taken_back = history.timeline.corrections_since([max(wakes)])
        undone_by = max((by for by, _ in taken_back), default=0)
        status.was_undone = any(max(wakes) < entry < undone_by for entry, _ in since)
    return status
