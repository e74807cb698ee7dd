"""Replays the whole party with some mistakes corrected, to learn what typing the corrections would do."""

from functools import cache

from msgspec import Struct

from ledger import events
from ledger.corrections import Corrections
from ledger.errors import LedgerError
from ledger.game_order import Position
from projections.queries.reconcile.correction_requests import drafted
from projections.queries.reconcile.mistakes import Mistake
from projections.queries.reconcile.player_odds import ActionCounts, apply_counting_actions
from projections.queries.reconcile.search_window import ClaimedValue, Mismatches, SearchWindow, mismatches_in
from projections.queries.what_if import Problem, corrected, with_following_times
from projections.snapshots.history import History
from projections.story.changes import Changes, Slots

# What a replay costs before its first entry, in entries replayed.
_WORK_OF_STARTING = 30


class ReplayResult(Struct):
    """What a replay of the party ends with. `void` are the (entry, character) that did nothing."""

    mismatches: Mismatches
    problems: set[Problem]
    void: set[tuple[int, str]]
    dead: set[str]
    actions: ActionCounts


class ReplayedCorrection(Struct):
    """The results `before` and `after` some mistakes are corrected.

    `deaths` has, for each correction in turn, those who would be dead because of it.
    """

    mistakes: tuple[Mistake, ...]
    deaths: list[set[str]]
    before: ReplayResult
    after: ReplayResult


class PartyReplay:
    """Replays the search window for the whole party, with later times moved as recording would move them.

    `work` counts the entries replayed: unlike time, it is the same on any machine.
    """

    def __init__(self, history: History, window: SearchWindow) -> None:
        self.work = 0
        self._history, self._window = history, window
        self._until = window.facts[-1][1].position
        self._recorded = dict(window.facts)
        self._facts_after = cache(lambda start: list(history.timeline.facts(start, self._until)))
        self._drafted = cache(lambda mistake: drafted(mistake, history))
        self._changes = cache(self._changes_by)
        self._results: dict[tuple[Position, tuple[Mistake, ...], bool], ReplayResult] = {}
        self._alive = {key for key, each in history.latest.state.characters.items() if each.life != "dead"}

    def mismatches_with(self, mistakes: tuple[Mistake, ...]) -> Mismatches:
        """How the claims asked about would fail, and those that hold today. With a refusal, they stay as they are."""
        results = self._results_of([(), mistakes], roughly=False)
        if results is None:
            return {gap.claimed_value: gap.claimed - gap.actual for gap in self._window.gaps}
        before, after = (result.mismatches for result in results)
        return {each: excess for each, excess in after.items() if each in self._window.bounds or each not in before}

    def try_correction(
        self, mistakes: tuple[Mistake, ...], closing: set[ClaimedValue], *, roughly: bool = False
    ) -> ReplayedCorrection | None:
        """Corrects the mistakes one after another, and gives the results.

        None if one of the corrections would be refused, or if one of `closing` or a claim that holds would fail.

        `roughly` keeps later times, which is quicker, and good enough to choose among the places of one entry.
        """
        results = self._results_of([mistakes[:count] for count in range(len(mistakes) + 1)], roughly=roughly)
        if results is None:
            return None
        deaths = []
        for mistake, before, after in zip(mistakes, results, results[1:], strict=False):
            if mistake.was is None and any(entry == mistake.entry for entry, _, _ in after.problems):
                return None
            if mistake.truth:
                named = {(mistake.entry, key) for key in mistake.truth.who}
                if (named <= after.void and not named <= before.void) or self._stays_undone(mistake):
                    return None
            deaths.append((after.dead - before.dead) & (self._alive | results[0].dead - before.dead))
        if not results[-1].mismatches.keys() <= results[0].mismatches.keys() - closing:
            return None
        return ReplayedCorrection(mistakes, deaths, results[0], results[-1])

    def _stays_undone(self, mistake: Mistake) -> bool:
        """Whether it gives hit dice to someone who was taken out of their rest, which cannot be done."""
        if not isinstance(mistake.truth, events.Spend) or mistake.truth.rest > self._history.timeline.last:
            return False
        rest = mistake.truth.rest
        undos = Corrections(self._history.timeline.corrections_since([rest])).undos_of(rest)
        return any(set(mistake.truth.who) & set(undo.who) for undo in undos.values())

    def _changes_by(self, mistakes: tuple[Mistake, ...], roughly: bool) -> Changes:
        if roughly or not mistakes:
            return {number: event for mistake in mistakes for number, event in mistake.changes.items()}
        followed: Changes = {}
        alone: Changes = {}
        slots: Slots = {}
        for draft in map(self._drafted, mistakes):
            (alone if draft.keeps_times else followed).update(draft.changes)
            slots |= draft.slots
        return with_following_times(self._history, followed, slots, self._until) | alone

    def _results_of(self, versions: list[tuple[Mistake, ...]], *, roughly: bool) -> list[ReplayResult] | None:
        """The result of each set of corrections; None if an entry cannot be placed.

        All start from one checkpoint, so that they can be compared.
        """
        try:
            changes = [self._changes(mistakes, roughly) for mistakes in versions]
        except LedgerError:
            return None
        touched = [event for mistakes in versions for mistake in mistakes for event in mistake.touched]
        touched += (e for each in changes for n, new in each.items() for e in (new, self._recorded.get(n)) if e)
        first = min(event.position for event in touched)
        return [self._result(first, mistakes, roughly) for mistakes in versions]

    def _result(self, first: Position, mistakes: tuple[Mistake, ...], roughly: bool) -> ReplayResult:
        fold, start = self._history.checkpoint_before(first)
        key = start, mistakes, roughly and bool(mistakes)
        if key not in self._results:
            facts = corrected(self._facts_after(start), self._changes(mistakes, roughly))
            self.work += _WORK_OF_STARTING + len(facts)
            actions = apply_counting_actions(fold, facts)
            fold.settle()
            self._results[key] = ReplayResult(
                mismatches_in(fold.findings),
                {f.subject for f in fold.findings if f.problem},
                {(f.entry, f.who) for f in fold.findings if f.void},
                {key for key, character in fold.state.characters.items() if character.life == "dead"},
                actions,
            )
        return self._results[key]
