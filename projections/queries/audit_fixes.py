"""Corrections that mend a problem, its cause before its symptom. Each is tried before it is offered."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from ledger import events, game_order, limits
from ledger.corrections import CorrectedEntry
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.engine.rules.model import OVERNIGHT_MINUTES
from projections.engine.steps_and_findings import PARTY_CHANGES, Finding
from projections.queries.draft_placement import added
from projections.queries.party_routine import with_actual_participants
from projections.queries.what_if import Problem, TrialResult, try_changes, without
from projections.requests.from_event import request_of
from projections.snapshots.history import History
from projections.story.changes import Changes

# How many later entries the mends are followed through: between them all, and each at the least.
_ENTRIES_FOLLOWED = 30_000
_FEWEST_FOLLOWED = 10
_NOT_WAIVED = ("dead", "away", "not_joined", "no_such_rest", "overdraft")
# The entries whose undoing leads to each of these problems.
_UNDONE_CAUSES: dict[str, type[events.Event]] = {
    "not_joined": events.Join,
    "away": events.Join,
    "dead": events.Revive,
    "no_such_ability": events.Ability,
}


class Fix(Struct):
    """A correction that fixes a problem.

    `breaks` are the entries that would have a new problem, and `deaths` those who would be dead.
    """

    request: requests.Request
    breaks: list[int] = []
    deaths: list[str] = []


class _Candidate(NamedTuple):
    request: requests.Request
    changes: Changes


def accepting_gaps(history: History) -> list[requests.Request]:
    """The requests that take an imported log's word for every value that its entries do not explain."""
    entries = dict.fromkeys(finding.entry for finding in history.problems() if finding.code == "unexplained")
    return [_accepting(number, history.corrected(number).event, history.info).request for number in entries]


def _accepting(number: int, observed: events.Event, info: CampaignInfo) -> _Candidate:
    word = events.Set(**events.stored_form(observed))
    return _Candidate(requests.Amend(number, request_of(word, info)), {number: word})


class FixFinder:
    """Finds the corrections that fix problems.

    A correction applies to today's ledger, so only today's problems get one, whatever view they were seen in.
    """

    def __init__(self, seen: History) -> None:
        self._history = seen if seen.at is None and seen.known_at is None else History(seen.model)
        problems = list(self._history.problems())
        self._problems = {finding.subject: finding for finding in problems}
        self._by_entry: defaultdict[int, list[Finding]] = defaultdict(list)
        for finding in problems:
            self._by_entry[finding.entry].append(finding)
        self._party_changes: defaultdict[int, list[Finding]] = defaultdict(list)
        for finding in self._history.findings(*PARTY_CHANGES):
            self._party_changes[finding.entry].append(finding)
        self._followed = max(_ENTRIES_FOLLOWED // max(len(self._by_entry), 1), _FEWEST_FOLLOWED)
        self._trials: dict[str, TrialResult] = {}

    def mends(self, problem: Problem) -> list[Fix]:
        """The best fix. Before it may come one that restores an undone entry, or takes someone out of a rest."""
        finding = self._problems.get(problem)
        if finding is None:
            return []
        causes = [finding]
        if finding.code == "rest_did_not_count":
            causes[:0] = (
                cause
                for cause in self._by_entry.get(finding.data["rest"], ())
                if cause.who == finding.who and cause.void and cause is not finding
            )
        restoring = self._first_that_mends(self._restorations(causes[0]), finding)
        others = self._first_that_mends((each for cause in causes for each in self._corrections(cause)), finding)
        leaving = self._first_that_mends(self._leaving_rest(causes[0]), finding)
        if leaving and (leaving.breaks or leaving.deaths or leaving == others):
            leaving = None
        return [mend for mend in (restoring, leaving, others) if mend]

    def sheets_word(self, problem: Problem) -> Fix | None:
        """The `set` that makes a failed claim true, if one can."""
        finding = self._problems.get(problem)
        return self._first_that_mends(self._as_claimed(finding), finding) if finding else None

    def _first_that_mends(self, candidates: Iterator[_Candidate], finding: Finding) -> Fix | None:
        for request, changes in candidates:
            if (key := repr(request)) not in self._trials:
                self._trials[key] = try_changes(self._history, changes, self._followed, keep_times=request.keep_times)
            trial = self._trials[key]
            new = trial.problems - self._problems.keys()
            if finding.subject not in trial.problems and all(entry < self._next for entry, _, _ in new):
                breaks = sorted({entry for entry, _, _ in new})
                return Fix(replace(request, yes=bool(trial.deaths)), breaks, trial.deaths)
        return None

    @cached_property
    def _next(self) -> int:
        return self._history.timeline.last + 1

    def _restorations(self, finding: Finding) -> Iterator[_Candidate]:
        if kind := _UNDONE_CAUSES.get(finding.code):
            position = self._history.corrected(finding.entry).event.position
            for number, event, _ in self._undone_causes:
                if isinstance(event, kind) and finding.who in event.who and event.position < position:
                    yield _Candidate(requests.Redo(number), {number: event})

    @cached_property
    def _undone_causes(self) -> list[CorrectedEntry]:
        topics = events.topics_of(*_UNDONE_CAUSES.values())
        return [item for item in self._history.timeline.in_order(backwards=True, topics=topics) if item.undone]

    def _leaving_rest(self, finding: Finding) -> Iterator[_Candidate]:
        """Takes someone out of a rest that gave them nothing, but counted for others.

        A failed night is still sleep, for one who was up.
        """
        rest = with_actual_participants(
            self._history.corrected(finding.entry), self._party_changes[finding.entry]
        ).event
        if isinstance(rest, events.Rest | events.Downtime) and finding.void and finding.code not in _NOT_WAIVED:
            others_rested = set(rest.who) - {each.who for each in self._by_entry[finding.entry]}
            dice = map(self._history.corrected, self._history.timeline.rows.children([finding.entry]))
            # One who spent hit dice in it was played as resting.
            was_played = any(finding.who in item.event.who for item in dice if not item.undone)
            if others_rested and not was_played and (finding.code == "no_hp" or rest.minutes < OVERNIGHT_MINUTES):
                yield self._undo(finding, rest)

    def _corrections(self, finding: Finding) -> Iterator[_Candidate]:
        number = finding.entry
        event = with_actual_participants(self._history.corrected(number), self._party_changes[number]).event
        update: dict[str, Any] = {}
        if finding.code == "overdraft":
            yield self._restock(finding, event)
            supply = finding.data["supply"]
            update = {"tended": ()} if supply == "kits" else {supply: 0}
        elif finding.code == "claim_fails":
            yield from self._as_claimed(finding)
        elif isinstance(event, events.Observed):
            # Undoing it would only move the gap on to the next value that the log shows.
            yield _accepting(number, event, self._history.info)
        elif isinstance(event, events.Spend) and finding.data.get("spent"):
            update = {"dice": event.dice[: finding.data["spent"]]}
        elif isinstance(event, events.Rest | events.Downtime) and finding.code not in _NOT_WAIVED:
            update = {"force": events.AS_PLAYED}
            if isinstance(event, events.Rest) and not event.camp:
                # A forced night does not sleep in, so it is given the length that it had.
                update["usual_length"] = False
        if update and update.keys() <= asdict(event).keys():
            if not self._history.info.names.keys() >= set(event.who):
                # It cannot be retyped while it names someone who never joined, and that has a mend of its own.
                return
            amended = replace(event, **update)
            if self._rules_know(amended) and (retyped := request_of(amended, self._history.info)):
                yield _Candidate(requests.Amend(number, retyped), {number: amended})
        yield self._undo(finding, event)

    def _rules_know(self, event: events.Event) -> bool:
        """Whether the rules at its time have this kind of rest.

        A rest recorded under other rules may be of a kind that can no longer be typed there.
        """
        if not isinstance(event, events.Rest) or not self._rules_change:
            return True
        return event.rest in self._history.fold_to(event.position).rules.rests

    @cached_property
    def _rules_change(self) -> bool:
        return any(self._history.timeline.in_order(topics=events.topics_of(events.RulesUse)))

    def _right_before(self, event: events.Event) -> dict[str, Any]:
        return {"at": event.at, "order": game_order.right_before(event.order, self._next)}

    def _adding(self, request: requests.Request, event: events.Event) -> _Candidate:
        """A fix that adds an entry.

        `event` is right before the problem by the clock. In the story, that place may have another time.
        """
        changes = added(self._history, request, event, self._next).changes
        if any(placed and placed.at > event.at for placed in changes.values()):
            # It would wait for a group that has got further, and come too late to help.
            return _Candidate(replace(request, keep_times=True), {self._next: event})
        return _Candidate(request, changes)

    def _restock(self, finding: Finding, event: events.Event) -> _Candidate:
        supply = finding.data["supply"]
        short = (f.data for f in self._by_entry[finding.entry] if f.data.get("supply") == supply)
        before = self._history.fold_to((event.at, game_order.right_before(event.order, limits.ENTRIES)))
        enough = round(before.state.supplies.get(supply, 0) + sum(data["needed"] - data["left"] for data in short), 6)
        amount: dict[str, Any] = {supply: int(enough) if enough % 1 == 0 else enough}
        stock = events.Stock(**self._right_before(event), **amount)
        return self._adding(requests.Stock(before=finding.entry, **amount), stock)

    def _as_claimed(self, finding: Finding) -> Iterator[_Candidate]:
        number, name = finding.entry, self._history.info.name(finding.who)
        value, claimed = finding.data["value"], finding.data["claimed"]
        common = self._right_before(self._history.corrected(number).event)
        common["who"] = (finding.who,)
        if value == "max_hp" and claimed:
            sheet = events.Sheet(**common, max_hp=claimed)
            yield self._adding(requests.Sheet(name, hp=claimed, before=number), sheet)
        elif value in get_args(events.SetValue):
            word = events.Set(**common, values={value: claimed})
            yield self._adding(requests.Set(name, {value: claimed}, before=number), word)
        elif value == "uses":
            # One entry for all of a sheet's resources.
            theirs = (each.data for each in self._by_entry[number] if each.who == finding.who)
            left = {data["name"]: data["claimed"] for data in theirs if data.get("value") == "uses"}
            yield self._adding(requests.Set(name, left, before=number), events.Set(**common, left=left))

    def _undo(self, finding: Finding, event: events.Event) -> _Candidate:
        history, number = self._history, finding.entry
        # A camp and its wake go together, and hit dice go with their rest.
        night = [number]
        if isinstance(event, events.Rest) and event.camp:
            night.insert(0, event.camp)
        elif isinstance(event, events.Camp):
            night += history.timeline.rows.children([number])
        items = map(history.corrected, dict.fromkeys([*night, *history.timeline.rows.children(night)]))
        standing = {item.number: item.event for item in items if not item.undone}
        targets = tuple(each for each in night if each in standing)
        if {sibling.who for sibling in self._by_entry[number]} >= set(event.who):
            return _Candidate(requests.Undo(targets), dict.fromkeys(standing))
        changes = {each: without(fact, (finding.who,)) for each, fact in standing.items()}
        return _Candidate(requests.Undo(targets, (history.info.name(finding.who),)), changes)
