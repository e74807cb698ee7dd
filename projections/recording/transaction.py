"""Recording: fold without the entry, fold with it, and judge the difference."""

from collections.abc import Callable

from ledger import events
from ledger.errors import BadInput
from ledger.store.read_model import ReadModel
from ledger.time_shifts import Shifts
from ledger.timeline import Changes
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.engine.defences import types_defended
from projections.engine.name_lookup import time_of
from projections.engine.state import State
from projections.engine.steps_and_findings import Finding, only_in
from projections.outcome import Outcome
from projections.queries.correction_impact import aftermath
from projections.queries.damage_type_hints import lacks_type, type_offers
from projections.queries.split_party_state import as_seen
from projections.queries.state_diff import Difference, differences
from projections.reading import Reading
from projections.recording.acceptance_checks import (
    check_not_stale,
    dead_in_hindsight,
    judge,
    living,
    names_shared,
    voided,
)
from projections.recording.time_shifts import with_shifts
from projections.recording.writer import Writer
from projections.requests.event_builder import Draft
from projections.snapshots.checkpoints import Refolded, positions_changed
from projections.snapshots.code_stamp import code_stamp
from projections.snapshots.history import History
from projections.snapshots.secret_entries import revealed_by_last

_MOST_CORRECTED_SHOWN = 20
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
        """With `previewed`, records exactly what that preview showed, rolls included, or refuses if it is stale.

        With `rolled_as`, only the rolls of that outcome are kept.
        """
        request, outcome = self._enter(request, previewed, brief=False, rolled_as=rolled_as)
        outcome.info = self.info
        if outcome.hindsight and 0 < len(places := outcome.places) <= _MOST_CHANGES_FOLLOWED:
            positions = [position for position, _ in places]
            outcome.aftermath = aftermath(
                self._writer.so_far(), outcome.entry - 1, positions, outcome.changed + outcome.shifted
            )
        judge(request, outcome)
        if self._writer.state.split_at is not None and not outcome.hindsight:
            _keep_to_own_times(outcome, self._writer.state)
        if isinstance(outcome.event, events.Camp):
            from projections.queries.camps import open_camps
            from projections.queries.follow_up_suggestions import way_out

            camps = open_camps(self._writer.so_far())
            outcome.camp = next((camp for camp in camps if camp.entry == outcome.entry), None)
            outcome.way_out = way_out(outcome.entry, camps, outcome.info) if outcome.camp else None
        elif isinstance(outcome.event, events.Rest) and outcome.findings:
            from projections.queries.follow_up_suggestions import prolonged, short_instead

            outcome.prolonged = prolonged(outcome.entry, outcome.event, outcome.findings, self._writer.so_far())
            outcome.short_instead = short_instead(outcome.event, outcome.findings, self._writer.so_far())
        is_in_camp = any(span.fought for span in self._writer.state.ongoing)
        if isinstance(outcome.event, events.RestTerms) or (is_in_camp and isinstance(outcome.event, events.Damage)):
            from projections.queries.follow_up_suggestions import offers_after

            outcome.offers = offers_after(outcome.entry, outcome.event, outcome.steps, self._writer.so_far())
        if isinstance(outcome.event, events.Damage) and lacks_type(outcome.event) and self._may_have_defences(outcome):
            outcome.offers += type_offers(outcome.entry, outcome.event, self._writer.so_far())
        if outcome.hindsight:
            self._offer_other_meanings(request, outcome)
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
            judge(request, outcome)
        return outcome.findings

    def watch(self) -> Callable[[], tuple[list[Difference], list[Finding]]]:
        """Returns a function that tells how the party differs from now, and which problems have appeared."""
        earlier = self._writer.so_far()
        before, known = as_seen(earlier), list(earlier.findings())

        def since() -> tuple[list[Difference], list[Finding]]:
            today = self._writer.so_far()
            problems = [finding for finding in only_in(today.findings(), known) if finding.problem]
            return differences(before, before.state.now, as_seen(today), today.now), problems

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
        """Returns the request too, spelled out."""
        self._projector.catch_up()
        number = self._entries.head + 1
        if number == 1 and not isinstance(request, requests.New):
            raise BadInput("not_started", "A campaign begins with new.")
        if previewed:
            check_not_stale(previewed.previous_hash, self._entries.head_hash)
        draft = Draft(self._writer.history, self._projector, number, self._writer.batch)
        request = request.spelled_out(draft)
        if rolled_as:
            draft.rolls = rolled_as.event.fact if isinstance(rolled_as.event, events.Amend) else rolled_as.event
        event, shifts = (previewed.event, previewed.shifts) if previewed else _drafted(request, draft)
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
            self._refold(request, outcome, changes, brief)
        if draft.remarks:
            outcome.steps = draft.remarks + outcome.steps
        return request, outcome

    def _may_have_defences(self, outcome: Outcome) -> bool:
        """A quick test, which spares most hits a look at the state before them."""
        state = self._writer.state
        if outcome.hindsight or state.split_at is not None:
            return True
        targets = [state.characters[key] for key in outcome.event.who]
        return any(not each.hp for each in targets) or bool(types_defended(targets))

    def _offer_other_meanings(self, request: requests.Request, outcome: Outcome) -> None:
        event = outcome.event
        if isinstance(event, events.Undo):
            if not request.keep_times and any(isinstance(old.event, events.Rest) for old, _ in outcome.changed):
                from projections.queries.alternative_corrections import instead_of_night

                outcome.offers += instead_of_night(outcome.changed, self._writer.so_far())
        elif _leaves_others_in_place(request):
            numbers = event.targets if isinstance(event, events.Correction) else [outcome.entry]
            placed = [self._writer.history.corrected(number)[:2] for number in numbers]
            if any(isinstance(fact, events.Span) for _, fact in placed):
                from projections.queries.alternative_corrections import covered_by, pushing

                outcome.covered = covered_by(placed, history := self._writer.so_far())
                outcome.offers += pushing(placed, outcome.covered, history) if outcome.covered else []

    def _refold(
        self,
        request: requests.Request,
        outcome: Outcome,
        changes: Changes,
        brief: bool,
    ) -> None:
        event, before = outcome.event, self._projector.fold
        is_correction = isinstance(event, events.Correction)
        if is_correction:
            from projections.recording.reimport_guard import check_none_doubled

            check_none_doubled(self._writer, changes)
        positions = positions_changed([*changes, *outcome.shifted]) + [event.position] * (not is_correction)
        subject = event.targets[0] if isinstance(event, events.Amend) else outcome.entry
        result = self._projector.refold(min(positions), max(positions), subject) if positions else Refolded()
        after = self._projector.fold

        outcome.steps = result.steps
        outcome.findings = [finding for finding in result.findings if finding.entry == subject]
        outcome.failed_before = voided(f for f in result.old_findings if f.entry == subject)
        # A split party's spans, a wake and hit dice also go behind other entries, yet rewrite nothing.
        is_late = isinstance(event, events.Save) and event.at < before.state.now
        outcome.hindsight = (
            is_correction
            or is_late
            or request.is_placed
            or request.is_anchored
            or getattr(request, "rest", None) is not None
        )
        outcome.deaths = dead_in_hindsight(living(before.state), after.state)
        outcome.names_shared = names_shared(before.state, after.state)
        if brief:
            return
        outcome.changed = changes
        if isinstance(event, events.Correction):
            outcome.corrected = [
                self._writer.history.corrected(number) for number in event.targets[:_MOST_CORRECTED_SHOWN]
            ]
            outcome.revealed = revealed_by_last(self._writer.model, changes)
        if outcome.hindsight and (before.state.split_at is not None or after.state.split_at is not None):
            today = self._writer.so_far()
            before, after = as_seen(History(today.model, None, outcome.entry - 1)), as_seen(today)
        outcome.differences = differences(before, before.state.now, after, after.state.now)
        outcome.now_before = before.state.now
        if outcome.shifted:
            from projections.queries.time_shift_summary import movement_of

            outcome.movement = movement_of(outcome.shifted, after.state.now - before.state.now)
        gone = {item.number for _, item in changes if item.undone}
        outcome.stopped = _only_in(result.findings, result.old_findings, {subject})
        left_out = {(new.number, key) for old, new in changes for key in old.event.who if key not in new.event.who}
        # A rest that now fails outright no longer falls back, which is no gain.
        left_out |= {(finding.entry, finding.who) for finding in result.findings if finding.void}
        started = _only_in(result.old_findings, result.findings, gone)
        # Whoever was only taken in, and is now named, is still in it.
        named = {(new.number, key, "taken_in") for _, new in changes for key in new.event.who}
        outcome.started = [
            f for f in started if (f.entry, f.who) not in left_out and (f.entry, f.who, f.code) not in named
        ]


def _drafted(request: requests.Request, draft: Draft) -> tuple[events.Event, Shifts | None]:
    event = request.event(draft)
    if request.told.after is not None and request.told.before is not None:
        from projections.recording.uncertain_placement import check_place_is_moot

        check_place_is_moot(request, event, draft)
    return with_shifts(draft, event) if draft.slots or isinstance(event, events.Correction) else (event, None)


def _leaves_others_in_place(request: requests.Request) -> bool:
    is_by_clock = request.told.at is not None and not isinstance(request, requests.Wake)
    is_moved_by_clock = isinstance(request, requests.Move) and not request.is_anchored
    return is_by_clock or is_moved_by_clock or request.keep_times or request.told.keep_times


def _keep_to_own_times(outcome: Outcome, state: State) -> None:
    """The fold runs on to the latest group's time, and what it finds there has yet to befall the others."""
    times = {key: time_of(key, state, state.now) for key in state.characters}
    outcome.steps = [step for step in outcome.steps if step.at <= times.get(step.who, state.now)]
    outcome.differences = [each for each in outcome.differences if times.get(each.who, state.now) >= state.now]


def _only_in(findings: list[Finding], others: list[Finding], except_entries: set[int]) -> list[Finding]:
    return [f for f in only_in(findings, others) if f.entry not in except_entries and f.code != "forced"]
