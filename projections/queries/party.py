"""The status of the party: everyone's state, the number of problems, and the open camps."""

from ledger.text import caseless
from projections.engine.damage_types import DEFENCES, EVERY_TYPE, STANDARD_TYPES
from projections.engine.names import keys_named
from projections.engine.state import State
from projections.queries.status import Status, status_of
from projections.snapshots.history import History


def status(history: History, who: str | tuple[str, ...], *, replayed: bool = False) -> Status:
    keys = keys_named(who, history.latest.state)
    if replayed:
        fold = history.replayed()
        problems = len({finding.entry for finding in fold.findings if finding.problem})
    else:
        fold, problems = history.present, history.problem_count()
    report = status_of(fold, history.info, history.timeline.last, problems)
    if not history.players:
        report.own_types = _own_types(fold.state)
    if keys is not None:
        report.characters = {name: each for name, each in report.characters.items() if each.key in keys}
    if any(span.activity == "camp" for span in fold.state.ongoing):
        from projections.queries.camps import open_camps

        report.camps = open_camps(history)
    return report


def _own_types(state: State) -> list[str]:
    guarded = [each for c in state.characters.values() for each in (c, *(effect.terms for effect in c.effects))]
    types = {caseless(kind) for each in guarded for defence in DEFENCES for kind in getattr(each, defence)}
    return sorted(types.union(state.own_types) - STANDARD_TYPES - {EVERY_TYPE})
