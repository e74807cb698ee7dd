"""Recording: fold without the entry, fold with it, and judge the difference."""

import os
import time
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from ledger import events, limits
from ledger.corrections import CorrectedEntry
from ledger.entry import Entry
from ledger.errors import BadInput, Refused
from ledger.store.read_model import ReadModel
from ledger.text import bounded
from projections import requests
from projections.engine.state import State
from projections.engine.trace import Finding
from projections.info import CampaignInfo
from projections.outcome import DiesInHindsight, Forbidden, Outcome
from projections.queries.differences import differences
from projections.reading import Reading
from projections.requests.drafting import Draft
from projections.snapshots.checkpoints import Projector, Refolded, positions_changed
from projections.snapshots.code_stamp import code_stamp
from projections.snapshots.history import History, info_of

_MOST_CORRECTED_SHOWN = 20
# These look at today's saves or camps, or change the names that later requests use.
_NEED_TODAY = (requests.Save, requests.Camp, requests.Wake, requests.Join, requests.Sheet)


class Transaction:
    """Records entries inside one transaction. After an error, let the transaction roll back.

    An error in the request itself (a name, a number, a time) enters nothing, so later requests can still be checked.

    With `together`, a bare undo takes all of them back at once.
    """

    def __init__(self, model: ReadModel, *, together: bool = False) -> None:
        self._model = model
        self._entries = model.entries
        self._history = History(model)
        self._timeline = self._history.timeline
        self.first = self._entries.head + 1
        self._batch = self.first if together else None
        self._projector = Projector(model, self._timeline, empty=self.first == 1)

    @property
    def last(self) -> int:
        return self._entries.head

    @property
    def state(self) -> State:
        """The state now. Do not change it."""
        return self._projector.fold.state

    @property
    def info(self) -> CampaignInfo:
        fold = self._projector.fold
        return info_of(self._history.beginning, self._history.calendar, fold.state, fold, fold.state.now)

    def seen(self, at: str | int | None = None) -> Reading:
        """The campaign with what has been recorded so far. It is good until the next entry."""
        return Reading.of(self.history()).seen(at)

    def history(self) -> History:
        """For reading what has been recorded so far."""
        self._projector.save()
        return History(self._model)

    def record(
        self, request: requests.Request, previewed: Outcome | None = None, *, rolled_as: Outcome | None = None
    ) -> Outcome:
        """With `previewed`, records exactly what that preview showed, rolls included, or refuses if it is stale.

        With `rolled_as`, only the rolls of that outcome are kept.
        """
        outcome = self._enter(request, previewed, brief=False, rolled_as=rolled_as)
        outcome.info = self.info
        self._judge(request, outcome)
        if isinstance(outcome.event, events.Camp):
            from projections.queries.camps import open_camps

            outcome.camp = next((camp for camp in open_camps(self.history()) if camp.entry == outcome.entry), None)
        return outcome

    def add(self, request: requests.Request) -> list[Finding]:
        """Like `record` without the report, for long runs."""
        outcome = self._enter(request, None, brief=True)
        if outcome.findings or outcome.hindsight:
            outcome.info = self.info
            self._judge(request, outcome)
        return outcome.findings

    def add_as_history(self, request: requests.Request, minute: int) -> None:
        """For what happened at that minute whatever the rules say: the audit will list what they forbid.

        Many of these in the past, in game order, share one refold; `state` lags until `history` is asked for.
        """
        placed = replace(request, **{"logged_at" if isinstance(request, requests.Spend) else "at": minute})
        self._enter(placed, None, brief=True, may_wait=minute < self.state.now and not isinstance(request, _NEED_TODAY))

    def finish(self) -> None:
        self._projector.save()
        self._model.mark_followed(code_stamp())

    def _enter(
        self,
        request: requests.Request,
        previewed: Outcome | None,
        *,
        brief: bool,
        may_wait: bool = False,
        rolled_as: Outcome | None = None,
    ) -> Outcome:
        if not may_wait:
            self._projector.catch_up()
        number = self._entries.head + 1
        if number == 1 and not isinstance(request, requests.New):
            raise BadInput("not_started", "A campaign begins with new.")
        if previewed and previewed.previous_hash != self._entries.head_hash:
            raise Refused("stale_preview", "The campaign has changed since that preview. Look at it again.")
        draft = Draft(self._history, self._projector, number, self._batch)
        if rolled_as:
            draft.rolls = rolled_as.event.fact if isinstance(rolled_as.event, events.Amend) else rolled_as.event
        event = previewed.event if previewed else request.event(draft)
        outcome = Outcome(number, event, self._entries.head_hash)
        entry = Entry(number, event.topic, events.stored_form(event), _timestamp(), batch=self._batch)
        entry.by = bounded(request.by, limits.NAME_CHARACTERS) if request.by else self._author
        entry.typed, entry.origin = bounded(request.typed, limits.LINE_CHARACTERS), request.origin
        self._entries.append(entry)
        changes = self._timeline.add(entry, event)

        if may_wait:
            self._projector.defer(event.position)
        elif not isinstance(event, events.Correction) and self._projector.comes_last(event.position):
            outcome.steps, outcome.findings = self._projector.append((number, event))
            if outcome.findings:
                outcome.findings = [finding for finding in outcome.findings if finding.entry == number]
        else:
            self._refold(request, outcome, changes, brief)
        if draft.remarks:
            outcome.steps = draft.remarks + outcome.steps
        return outcome

    def _refold(
        self,
        request: requests.Request,
        outcome: Outcome,
        changes: list[tuple[CorrectedEntry, CorrectedEntry]],
        brief: bool,
    ) -> None:
        event, before = outcome.event, self._projector.fold
        is_correction = isinstance(event, events.Correction)
        positions = positions_changed(changes) if is_correction else [event.position]
        subject = event.targets[0] if isinstance(event, events.Amend) else outcome.entry
        result = self._projector.refold(min(positions), max(positions), subject) if positions else Refolded()
        after = self._projector.fold

        outcome.steps = result.steps
        outcome.findings = [finding for finding in result.findings if finding.entry == subject]
        outcome.failed_before = _voided(f for f in result.old_findings if f.entry == subject)
        # A split party's spans, a wake and hit dice also go behind other entries, yet rewrite nothing.
        is_late = isinstance(event, events.Save) and event.at < before.state.now
        outcome.hindsight = is_correction or is_late or request.is_placed or getattr(request, "rest", None) is not None
        outcome.deaths = [
            key
            for key, character in after.state.characters.items()
            if character.life == "dead" and (was := before.state.characters.get(key)) and was.life != "dead"
        ]
        if brief:
            return
        outcome.changed = changes
        if isinstance(event, events.Correction):
            outcome.corrected = [self._history.corrected(number) for number in event.targets[:_MOST_CORRECTED_SHOWN]]
        outcome.differences = differences(before, before.state.now, after, after.state.now)
        outcome.now_before = before.state.now
        gone = {item.number for _, item in changes if item.undone}
        outcome.stopped = _only_in(result.findings, result.old_findings, {subject})
        left_out = {(new.number, key) for old, new in changes for key in old.event.who if key not in new.event.who}
        started = _only_in(result.old_findings, result.findings, gone)
        outcome.started = [finding for finding in started if (finding.entry, finding.who) not in left_out]

    def _judge(self, request: requests.Request, outcome: Outcome) -> None:
        event = outcome.event
        fact = event.fact if isinstance(event, events.Amend) else event
        for_nobody = bool(fact.who) and _voided(outcome.findings) >= set(fact.who)
        tolerated = isinstance(request, requests.Wake) or outcome.failed_before >= set(fact.who)
        overdraws = any(finding.code == "overdraft" for finding in outcome.findings)
        if (for_nobody and not tolerated) or (overdraws and not isinstance(event, events.Correction)):
            raise Forbidden(request, outcome)
        consents = request.yes or (isinstance(request, requests.Amend) and request.request.yes)
        if outcome.hindsight and outcome.deaths and not consents:
            raise DiesInHindsight(request, outcome)

    @cached_property
    def _author(self) -> str:
        return (os.environ.get("USER") or os.environ.get("USERNAME") or "").encode(errors="replace").decode()


def _timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def _voided(findings: Iterable[Finding]) -> set[str]:
    return {finding.who for finding in findings if finding.void}


def _only_in(findings: list[Finding], others: list[Finding], except_entries: set[int]) -> list[Finding]:
    def key(finding: Finding) -> tuple[object, ...]:
        return finding.entry, finding.who, finding.problem or finding.code, finding.data.get("value")

    known = set(map(key, others))
    return [f for f in findings if key(f) not in known and f.entry not in except_entries and f.code != "forced"]
