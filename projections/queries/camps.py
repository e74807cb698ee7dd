"""How the open camps stand: what waking now would give each character."""

from heapq import merge

from msgspec import Struct

from ledger import events
from ledger.timeline import position_of
from projections.engine.trace import Finding
from projections.requests.resting import waking
from projections.snapshots.history import History


class CampStatus(Struct):
    """The rest holds for everyone in `who` without a finding."""

    entry: int
    kind: str
    who: tuple[str, ...]
    start: int
    end: int
    findings: list[Finding]


def open_camps(history: History) -> list[CampStatus]:
    camps = (history.corrected(span.entry) for span in history.present.state.ongoing if span.activity == "camp")
    return [_tried(history, number, camp) for number, camp, _ in camps if isinstance(camp, events.Camp)]


def _tried(history: History, number: int, camp: events.Camp) -> CampStatus:
    trial = history.timeline.last + 1
    fold = history.fold_to(camp.position)
    rest = waking(number, camp, fold, history.now, trial)
    fold.apply(merge([(trial, rest)], history.timeline.facts(camp.position, history.until), key=position_of))
    fold.advance(rest.end)
    findings = [finding for finding in fold.findings if finding.entry == trial and finding.code != "forced"]
    return CampStatus(number, camp.rest, camp.who, rest.at, rest.end, findings)
