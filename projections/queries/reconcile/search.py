"""Finds the sets of mistakes whose correction gives the claimed values, and spoils no claim that holds.

The gaps are taken one after another. The likeliest candidates so far that leave a gap open are extended with one more
mistake, or two, that close it. So one mistake that explains several sheets comes out far ahead of a mistake for each.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from math import prod
from typing import NamedTuple

from projections.queries.reconcile.character_replay import CachingFold, CharacterEntries
from projections.queries.reconcile.missing_entries import MissingEntryFinder, merged_by_content, widened_to_others
from projections.queries.reconcile.mistakes import Mistake
from projections.queries.reconcile.search_window import ClaimedValue, SearchWindow, acts_after

MOST_WORK = 40_000
# What each further slip does to the odds.
ONE_MORE_MISTAKE = 1 / 7000
# An entry that was never made can explain almost any number, so it is allowed less likely rivals.
_RIVALS_OF_A_MISSING_ENTRY = 1 / 100
# For the same reason it makes a pair only with a mistake that has these odds.
_SUSPECT_IN_ITSELF = 120
_CANDIDATES_EXTENDED = 5
# Closing one of these may move those after it, and seldom those before.
_ORDER_OF_VALUES = ("exhaustion", "max_hp", "wounds", "hd", "uses", "temp_hp", "hp")


class Candidate(NamedTuple):
    """A set of mistakes that may explain the gaps. `failing` are those that stay open with them corrected."""

    mistakes: tuple[Mistake, ...]
    failing: frozenset[ClaimedValue]

    @property
    def odds(self) -> float:
        return prod(mistake.odds * ONE_MORE_MISTAKE for mistake in self.mistakes) / ONE_MORE_MISTAKE

    @property
    def priority(self) -> float:
        """Its odds, if each gap that is left takes one more ordinary mistake."""
        return self.odds * ONE_MORE_MISTAKE ** len({claimed_value[1:] for claimed_value in self.failing})


class CandidateSearch:
    """One search, within a fixed amount of work. `cut_short` says that the work ran out."""

    def __init__(self, window: SearchWindow, mistakes: list[Mistake], finder: MissingEntryFinder) -> None:
        self.cut_short = False
        self._work_before = self._work_allowed = 0.0
        self._window, self._mistakes, self._finder = window, mistakes, finder
        self._caching_fold = CachingFold(window)
        self._entries_of = cache(lambda key: CharacterEntries(window, self._caching_fold, key))

    def candidates(self) -> list[Candidate]:
        """The candidates that close as many gaps as could be closed, likeliest first."""
        bounds = self._window.bounds
        candidates = [Candidate((), frozenset(bounds))]
        gaps = sorted(bounds, key=lambda each: (bounds[each][1], _ORDER_OF_VALUES.index(each.value)))
        for gap in gaps:
            # Half of the work that is left is kept for the gaps to come.
            self._work_before = self._caching_fold.work
            self._work_allowed = (MOST_WORK - self._work_before) / (1 if gap == gaps[-1] else 2)
            closed = [candidate for candidate in candidates if gap not in candidate.failing]
            suspects = self._suspects(gap)
            for candidate in [each for each in candidates if gap in each.failing][:_CANDIDATES_EXTENDED]:
                least = _least_odds_to_list([each for each in closed if not each.failing])
                closed += self._extended_to_close(candidate, gap, suspects, least)
                if closed and self._has_used(1):
                    break
            candidates = sorted(closed, key=lambda candidate: -candidate.priority) or candidates
        fewest = min(len(candidate.failing) for candidate in candidates)
        candidates = [candidate for candidate in candidates if candidate.mistakes and len(candidate.failing) == fewest]
        least = _least_odds_to_list(candidates)
        listed = [candidate for candidate in candidates if len(candidate.mistakes) == 1 or candidate.odds >= least]
        return sorted(listed, key=lambda candidate: -candidate.odds)

    def _suspects(self, gap: ClaimedValue) -> list[Mistake]:
        since, claim = self._window.bounds[gap]
        return [
            mistake
            for mistake in self._mistakes
            if gap.who in mistake.concerns
            and acts_after(mistake.event, since)
            and any(event.position < claim for event in mistake.touched)
        ]

    def _extended_to_close(
        self, candidate: Candidate, gap: ClaimedValue, suspects: list[Mistake], least: float
    ) -> list[Candidate]:
        """Each extension of the candidate, by one mistake or two, that closes this gap."""
        tried = [
            *self._with_one_more(candidate, self._missing(candidate, gap, least), least),
            *self._with_one_more(candidate, suspects, least),
        ]
        found = [each for each in tried if gap not in each.failing]

        # Each of a pair has to move the value by itself. The likelier of the two is taken first.
        replay = self._entries_of(gap.who).replay(candidate.mistakes)
        partial_fixes = [
            each
            for each in sorted(tried, key=lambda each: -each.odds)
            if gap in each.failing and replay.mismatches_with(each.mistakes[-1])[gap] != replay.mismatches[gap]
        ]
        firsts = [partial_fix.mistakes[-1] for partial_fix in partial_fixes]
        for count, (partial_fix, first) in enumerate(zip(partial_fixes, firsts, strict=True), 1):
            least = max(least, _least_odds_to_list(found))
            # Pairs must leave work for the other candidates.
            if partial_fix.odds * ONE_MORE_MISTAKE * first.odds < least or self._has_used(1 / 2):
                break
            missing = self._missing(partial_fix, gap, least) if first.odds >= _SUSPECT_IN_ITSELF else ()
            pairs = self._with_one_more(partial_fix, [*missing, *firsts[count:]], least)
            found += (each for each in pairs if gap not in each.failing)
        return found

    def _with_one_more(self, candidate: Candidate, mistakes: Iterable[Mistake], least: float) -> Iterator[Candidate]:
        needed = least / (candidate.odds * ONE_MORE_MISTAKE)
        for mistake in mistakes:
            if mistake.odds >= needed and all(map(mistake.goes_with, candidate.mistakes)):
                if mistake.was and self._has_used(1):
                    return
                if longer := self._extended(candidate, mistake):
                    yield longer

    def _missing(self, candidate: Candidate, gap: ClaimedValue, least: float) -> Iterator[Mistake]:
        def helps(mistake: Mistake, key: str) -> bool:
            replay = self._entries_of(key).replay(candidate.mistakes)
            return replay.mismatches_with(mistake).keys() < replay.mismatches.keys()

        # Only so many places are tried, so this goes on when the work runs out, and no sheet is left without a guess.
        if candidate.odds * ONE_MORE_MISTAKE * MissingEntryFinder.BEST_ODDS < least:
            return
        others = sorted({each.who for each in candidate.failing} - {gap.who})
        for mistake in self._finder.closing(
            gap, self._entries_of(gap.who).replay(candidate.mistakes), candidate.mistakes
        ):
            yield mistake
            widened = (
                each for place in mistake.versions or [mistake] for each in widened_to_others(place, others, helps)
            )
            yield from merged_by_content(each for each in widened if helps(each, gap.who))

    def _extended(self, candidate: Candidate, mistake: Mistake) -> Candidate | None:
        """The candidate with one more mistake; None if a claim that holds would then fail."""
        failing = set(candidate.failing)
        for key in mistake.concerns:
            replay = self._entries_of(key).replay(candidate.mistakes)
            mismatches = replay.mismatches_with(mistake)
            if not mismatches.keys() <= replay.mismatches.keys():
                return None
            failing -= replay.mismatches.keys() - mismatches.keys()
        return Candidate((*candidate.mistakes, mistake), frozenset(failing))

    def _has_used(self, share: float) -> bool:
        """Whether this share of the work allowed for the gap is used up. If so, the search counts as cut short."""
        used = self._caching_fold.work - self._work_before > self._work_allowed * share
        self.cut_short |= used
        return used


def _least_odds_to_list(candidates: list[Candidate]) -> float:
    """The odds that a set of several mistakes needs, to be worth the table's time beside these."""
    return max((each.odds * _allowance(each) for each in candidates), default=0)


def _allowance(candidate: Candidate) -> float:
    is_plain = len(candidate.mistakes) == 1 and candidate.mistakes[0].was
    return 1 if is_plain else _RIVALS_OF_A_MISSING_ENTRY
