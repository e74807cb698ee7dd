"""Finds the sets of mistakes whose correction gives the claimed values, and spoils no claim that holds.

The gaps are taken one after another. The likeliest accounts so far that leave a gap open are carried on with one
more mistake, or two, that close it. So one slip that explains several sheets comes out far ahead of a slip for each.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from math import prod
from typing import NamedTuple

from projections.queries.reconcile.character_replay import Stepper, Track
from projections.queries.reconcile.missing_entries import Omissions, pooled, shared
from projections.queries.reconcile.mistakes import Mistake
from projections.queries.reconcile.search_window import Statement, Stretch, acts_after

MOST_WORK = 40_000
# What each further slip does to the odds.
ONE_MORE_MISTAKE = 1 / 7000
# An entry that was never made can explain almost any number, so it is allowed less likely rivals.
_RIVALS_OF_AN_OMISSION = 1 / 100
# For the same reason it makes a pair only with a mistake that has these odds.
_SUSPECT_IN_ITSELF = 120
_ACCOUNTS_CARRIED_ON = 5
# Closing one of these may move those after it, and seldom those before.
_ORDER_OF_VALUES = ("exhaustion", "max_hp", "wounds", "hd", "uses", "temp_hp", "hp")


class Account(NamedTuple):
    """`failing` are the gaps that stay open with `mistakes` corrected."""

    mistakes: tuple[Mistake, ...]
    failing: frozenset[Statement]

    @property
    def odds(self) -> float:
        return prod(mistake.odds * ONE_MORE_MISTAKE for mistake in self.mistakes) / ONE_MORE_MISTAKE

    @property
    def promise(self) -> float:
        """Its odds, if each gap that is left takes an ordinary slip."""
        return self.odds * ONE_MORE_MISTAKE ** len({statement[1:] for statement in self.failing})


class Search:
    def __init__(self, stretch: Stretch, mistakes: list[Mistake], omissions: Omissions) -> None:
        self.cut_short = False
        self._work_before = self._work_allowed = 0.0
        self._stretch, self._mistakes, self._omissions = stretch, mistakes, omissions
        self._stepper = Stepper(stretch)
        self._track = cache(lambda key: Track(stretch, self._stepper, key))

    def accounts(self) -> list[Account]:
        """Likeliest first. They all close the same gaps, or more: as many as could be closed."""
        bounds = self._stretch.bounds
        accounts = [Account((), frozenset(bounds))]
        gaps = sorted(bounds, key=lambda each: (bounds[each][1], _ORDER_OF_VALUES.index(each.value)))
        for gap in gaps:
            # Half of the work that is left is kept for the gaps to come.
            self._work_before = self._stepper.work
            self._work_allowed = (MOST_WORK - self._work_before) / (1 if gap == gaps[-1] else 2)
            closed = [account for account in accounts if gap not in account.failing]
            suspects = self._suspects(gap)
            for account in [each for each in accounts if gap in each.failing][:_ACCOUNTS_CARRIED_ON]:
                least = _least_worth_telling([each for each in closed if not each.failing])
                closed += self._closing(account, gap, suspects, least)
                if closed and self._has_used(1):
                    break
            accounts = sorted(closed, key=lambda account: -account.promise) or accounts
        fewest = min(len(account.failing) for account in accounts)
        accounts = [account for account in accounts if account.mistakes and len(account.failing) == fewest]
        least = _least_worth_telling(accounts)
        told = [account for account in accounts if len(account.mistakes) == 1 or account.odds >= least]
        return sorted(told, key=lambda account: -account.odds)

    def _suspects(self, gap: Statement) -> list[Mistake]:
        since, claim = self._stretch.bounds[gap]
        return [
            mistake
            for mistake in self._mistakes
            if gap.who in mistake.concerns
            and acts_after(mistake.event, since)
            and any(event.position < claim for event in mistake.touched)
        ]

    def _closing(self, account: Account, gap: Statement, suspects: list[Mistake], least: float) -> list[Account]:
        tried = [
            *self._with_one_more(account, self._missing(account, gap, least), least),
            *self._with_one_more(account, suspects, least),
        ]
        found = [each for each in tried if gap not in each.failing]

        # Each of a pair has to move the value by itself. The likelier of the two is taken first.
        course = self._track(gap.who).course(account.mistakes)
        halves = [
            each
            for each in sorted(tried, key=lambda each: -each.odds)
            if gap in each.failing and course.misses_with(each.mistakes[-1])[gap] != course.misses[gap]
        ]
        firsts = [half.mistakes[-1] for half in halves]
        for count, (half, first) in enumerate(zip(halves, firsts, strict=True), 1):
            least = max(least, _least_worth_telling(found))
            # Pairs must leave work for the other accounts.
            if half.odds * ONE_MORE_MISTAKE * first.odds < least or self._has_used(1 / 2):
                break
            missing = self._missing(half, gap, least) if first.odds >= _SUSPECT_IN_ITSELF else ()
            pairs = self._with_one_more(half, [*missing, *firsts[count:]], least)
            found += (each for each in pairs if gap not in each.failing)
        return found

    def _with_one_more(self, account: Account, mistakes: Iterable[Mistake], least: float) -> Iterator[Account]:
        needed = least / (account.odds * ONE_MORE_MISTAKE)
        for mistake in mistakes:
            if mistake.odds >= needed and all(map(mistake.goes_with, account.mistakes)):
                if mistake.was and self._has_used(1):
                    return
                if longer := self._corrected(account, mistake):
                    yield longer

    def _missing(self, account: Account, gap: Statement, least: float) -> Iterator[Mistake]:
        def helps(mistake: Mistake, key: str) -> bool:
            course = self._track(key).course(account.mistakes)
            return course.misses_with(mistake).keys() < course.misses.keys()

        # Only so many places are tried, so this goes on when the work runs out, and no sheet is left without a guess.
        if account.odds * ONE_MORE_MISTAKE * Omissions.BEST_ODDS < least:
            return
        others = sorted({each.who for each in account.failing} - {gap.who})
        for mistake in self._omissions.closing(gap, self._track(gap.who).course(account.mistakes), account.mistakes):
            yield mistake
            widened = (each for place in mistake.versions or [mistake] for each in shared(place, others, helps))
            yield from pooled(each for each in widened if helps(each, gap.who))

    def _corrected(self, account: Account, mistake: Mistake) -> Account | None:
        """None if a claim that holds would fail."""
        failing = set(account.failing)
        for key in mistake.concerns:
            course = self._track(key).course(account.mistakes)
            misses = course.misses_with(mistake)
            if not misses.keys() <= course.misses.keys():
                return None
            failing -= course.misses.keys() - misses.keys()
        return Account((*account.mistakes, mistake), frozenset(failing))

    def _has_used(self, share: float) -> bool:
        used = self._stepper.work - self._work_before > self._work_allowed * share
        self.cut_short |= used
        return used


def _least_worth_telling(accounts: list[Account]) -> float:
    """The odds that a set of several mistakes needs, to be worth the table's time beside these."""
    return max((each.odds * _allowance(each) for each in accounts), default=0)


def _allowance(account: Account) -> float:
    is_plain = len(account.mistakes) == 1 and account.mistakes[0].was
    return 1 if is_plain else _RIVALS_OF_AN_OMISSION
