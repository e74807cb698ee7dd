"""Recording: fold without the entry, fold with it, and judge the difference."""

from collections.abc import Callable

from ledger import events
from ledger.errors import BadInput
from ledger.store.read_model import ReadModel
from ledger.time_shifts import Shifts
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.engine.name_lookup import time_of
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding, only_in
from projections.outcome import Outcome
from projections.queries.correction_impact import aftermath
from projections.queries.split_party_state import state_for_display
from projections.queries.state_diff import Difference, differences
from projections.reading import Reading
from projections.recording.acceptance_checks import (
    check_acceptable,
    check_not_stale,
)
from projections.recording.refolding import refold
from projections.recording.suggestions import add_suggestions
from projections.recording.time_shifts import with_shifts
from projections.recording.uncertain_placement import check_place_makes_no_difference
from projections.recording.writer import Writer
from projections.requests.event_builder import EventBuilder
from projections.snapshots.code_stamp import code_stamp
from projections.snapshots.history import History
from projections.snapshots.secret_entries import Secrets

# A correction of more, as of a whole import, has no one story.
_MOST_CHANGES_FOLLOWED = 200


class Transaction:
    """Records entries inside one transaction. After an error, let the transaction roll back.

    An error in the request itself (a name, a number, a time) enters nothing, so later requests can still be checked.

    With `together`, a bare undo takes all of them back at once.
    """

    def __init__(self, model: ReadModel, *, together: bool = False) -> None:
        self._writer = Writer(model, together=together)
        self._entries, self._projector = model.entries, self._writer.projector
        self.first = self._writer.first

    @property
    def last(self) -> int:
        return self._entries.head

    @property
    def head_hash(self) -> str:
        return self._entries.head_hash

    @property
    def info(self) -> CampaignInfo:
        return self._writer.info

    @property
    def writer(self) -> Writer:
        """Appends entries without judging them. It is for the layers of `projections` above recording."""
        return self._writer

    def seen(self, at: str | int | None = None) -> Reading:
        """The campaign with what has been recorded so far. It is good until the next entry."""
        return Reading.of(self._writer.so_far()).seen(at)

    def history(self) -> History:
        """Like `seen`, for code inside `projections`: nothing in it is screened."""
        return self._writer.so_far()

    def record(
        self, request: requests.Request, previewed: Outcome | None = None, *, rolled_as: Outcome | None = None
    ) -> Outcome:
        """Records a request if the rules allow it, and reports what it did.

        With `previewed`, records exactly what that preview showed, rolls included, or refuses if it is stale.
        With `rolled_as`, only the rolls of that outcome are kept.
        """
        request, outcome = self._enter(request, previewed, brief=False, rolled_as=rolled_as)
        outcome.info = self.info
        outcome.secret = Secrets(self._writer.timeline).hides(outcome.entry, outcome.event)
        if outcome.hindsight and 0 < len(places := outcome.places) <= _MOST_CHANGES_FOLLOWED:
            positions = [position for position, _ in places]
            outcome.aftermath = aftermath(
                self._writer.so_far(), outcome.entry - 1, positions, outcome.changed + outcome.shifted
            )
        check_acceptable(request, outcome)
        if self._writer.state.split_at is not None and not outcome.hindsight:
            _keep_to_own_times(outcome, self._writer.state)
        add_suggestions(self._writer, request, outcome)
        return outcome

    def enter(self, request: requests.Request, *, rolled_as: Outcome | None = None) -> Outcome:
        """Like `record`, but nothing is judged: for one step of several that are judged by where they end."""
        _, outcome = self._enter(request, None, brief=False, rolled_as=rolled_as)
        outcome.info = self.info
        return outcome

    def add(self, request: requests.Request) -> list[Finding]:
        """Like `record` without the report, for long runs."""
        request, outcome = self._enter(request, None, brief=True)
        if outcome.findings or outcome.hindsight:
            outcome.info = self.info
            check_acceptable(request, outcome)
        return outcome.findings

    def watch(self) -> Callable[[], tuple[list[Difference], list[Finding]]]:
        """Returns a function that tells how the party differs from now, and which problems have appeared."""
        earlier = self._writer.so_far()
        before, known = state_for_display(earlier), list(earlier.findings())

        def since() -> tuple[list[Difference], list[Finding]]:
            today = self._writer.so_far()
            problems = [finding for finding in only_in(today.findings(), known) if finding.problem]
            return differences(before, before.state.now, state_for_display(today), today.now), problems

        return since

    def finish(self) -> None:
        self._projector.save()
        self._writer.model.mark_followed(code_stamp())

    def _enter(
        self,
        request: requests.Request,
        previewed: Outcome | None,
        *,
        brief: bool,
        rolled_as: Outcome | None = None,
    ) -> tuple[requests.Request, Outcome]:
        """Makes the entry, appends it and folds it. Returns the request, spelled out, and its outcome."""
        self._projector.catch_up()
        number = self._entries.head + 1
        if number == 1 and not isinstance(request, requests.New):
            raise BadInput("not_started", "A campaign begins with new.")
        if previewed:
            check_not_stale(previewed.previous_hash, self._entries.head_hash)
        draft = EventBuilder(self._writer.history, self._projector, number, self._writer.batch)
        request = request.spelled_out(draft)
        if rolled_as:
            draft.rolls = rolled_as.event.fact if isinstance(rolled_as.event, events.Amend) else rolled_as.event
        event, shifts = (previewed.event, previewed.shifts) if previewed else _event_and_shifts(request, draft)
        entry, event = self._writer.next_entry(
            event, request.by, request.typed, request.origin, request.recorded, shifts
        )
        outcome = Outcome(number, event, self._entries.head_hash, shifts=shifts)
        is_correction = isinstance(event, events.Correction)
        corrected = self._writer.timeline.changed_by(number, event)
        changes = self._writer.put(entry, event)
        if shifts:
            named = {before.number for before, _ in corrected}
            outcome.shifted = [pair for pair in changes if pair[0].number not in named]
            changes = [pair for pair in changes if pair[0].number in named]
        if not is_correction and not shifts and self._projector.comes_last(event.position):
            outcome.steps, outcome.findings = self._projector.append((number, event))
            if outcome.findings:
                outcome.findings = [finding for finding in outcome.findings if finding.entry == number]
        else:
            refold(self._writer, request, outcome, changes, brief=brief)
        if draft.remarks:
            outcome.steps = draft.remarks + outcome.steps
        return request, outcome


def _event_and_shifts(request: requests.Request, draft: EventBuilder) -> tuple[events.Event, Shifts | None]:
    event = request.event(draft)
    if request.told.after is not None and request.told.before is not None:
        check_place_makes_no_difference(request, event, draft)
    return with_shifts(draft, event) if draft.slots or isinstance(event, events.Correction) else (event, None)


def _keep_to_own_times(outcome: Outcome, state: State) -> None:
    """The fold runs on to the latest group's time, and what it finds there has yet to befall the others."""
    times = {key: time_of(key, state, state.now) for key in state.characters}
    outcome.steps = [step for step in outcome.steps if step.at <= times.get(step.who, state.now)]
    outcome.differences = [each for each in outcome.differences if times.get(each.who, state.now) >= state.now]
