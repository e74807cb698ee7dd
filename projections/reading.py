"""The questions that a campaign answers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ledger.store.read_model import ReadModel
from projections.engine.names import PARTY, keys_named
from projections.queries.status import Status, status_of
from projections.snapshots.history import History

# Each query is imported when it is first asked for: a command should pay only for its own.
if TYPE_CHECKING:
    from projections.engine.rules.model import RuleSet
    from projections.log import Filter, Log
    from projections.queries.audit import Audit
    from projections.queries.compare import Comparison
    from projections.queries.evidence import Diff, Evidence
    from projections.queries.plan import Plan
    from projections.queries.reconcile import Reconciliation
    from projections.queries.stats import Stats
    from projections.queries.why import Explanation

T = TypeVar("T")


class Reading:
    """The questions that a campaign answers, on both clocks."""

    def __init__(
        self,
        transact: Callable[[Callable[[ReadModel], Any]], Any],
        at: str | int | None,
        known_at: int | None,
        players: bool,
    ) -> None:
        self._transact, self._at, self._known_at, self._players = transact, at, known_at, players

    def read(self, query: Callable[[History], T]) -> T:
        """For several questions of one snapshot. The history is good only until `query` returns."""
        answer: T = self._transact(lambda model: query(History(model, self._at, self._known_at, players=self._players)))
        return answer

    def status(self, who: str = PARTY) -> Status:
        return self.read(lambda history: status(history, who))

    def replay(self, who: str = PARTY) -> Status:
        """The status, worked out again from entry 1."""
        return self.read(lambda history: status(history, who, replayed=True))

    def rules(self) -> "RuleSet":
        return self.read(lambda history: history.present.rules)

    def log(self, wanted: "Filter | None" = None, limit: int | None = None) -> "Log":
        from projections.log import Filter, log

        return self.read(lambda history: log(history, wanted or Filter(), limit))

    def show(self, entry: int) -> "Evidence":
        from projections.queries.evidence import evidence

        return self.read(lambda history: evidence(history, entry))

    def why(self, who: str, value: str = "hp", *, from_start: bool = False) -> "Explanation":
        from projections.queries.why import why

        return self.read(lambda history: why(history, who, value, from_start=from_start))

    def diff(self, since: int) -> "Diff":
        from projections.queries.evidence import diff

        return self.read(lambda history: diff(history, since))

    def audit(self) -> "Audit":
        from projections.queries.audit import audit

        return self.read(audit)

    def reconcile(self, claim: int) -> "Reconciliation":
        from projections.queries.reconcile import reconcile

        return self.read(lambda history: reconcile(history, claim))

    def compare(self, rules: str | Path, options: Sequence[str] = ()) -> "Comparison":
        from projections.queries.compare import compare

        return self.read(lambda history: compare(history, rules, options))

    def plan(self, who: str = PARTY) -> "Plan":
        from projections.queries.plan import plan

        return self.read(lambda history: plan(history, who))

    def stats(self, session: int | None = None) -> "Stats":
        from projections.queries.stats import stats

        return self.read(lambda history: stats(history, session))


def status(history: History, who: str = PARTY, *, replayed: bool = False) -> Status:
    keys = keys_named(who, history.latest.state)
    if replayed:
        fold = history.replayed()
        problems = len({finding.entry for finding in fold.findings if finding.problem})
    else:
        fold, problems = history.present, history.problem_count()
    report = status_of(fold, history.info, history.timeline.last, problems, players=history.players)
    if keys is not None:
        report.characters = {name: each for name, each in report.characters.items() if each.key in keys}
    if any(span.activity == "camp" for span in fold.state.ongoing):
        from projections.queries.camps import open_camps

        report.camps = open_camps(history)
    return report
