"""From a claim to its suggestions: search, rehearse each find, and rank them."""

from math import prod
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from projections import requests
from projections.info import CampaignInfo
from projections.queries.mends import Mend, Mender
from projections.queries.reconcile.mistakes import Kind, Mistake, possible_mistakes
from projections.queries.reconcile.rehearsal import Rehearsal, Rehearsed
from projections.queries.reconcile.search import Search
from projections.queries.reconcile.stretch import Gap, claim_numbered, gaps_of, stretch_before
from projections.requests.retyping import request_of
from projections.snapshots.history import History

MOST_SINGLES = 40
MOST_PAIRS = 10

# What a second slip in the same stretch, and each side effect of a correction, does to its odds.
_SECOND_MISTAKE = 1 / 2000
_CLAIM_MENDED = 30
_PROBLEM_MENDED = 4
_DEATH = 1 / 200
_CLAIMED = get_args(events.ClaimValue)


class Suggestion(Struct):
    """`requests` are to be recorded in this order. The fields after `mistakes` are what else they would do."""

    requests: list[requests.Request]
    mistakes: tuple[Mistake, ...]
    odds: float
    mends: list[int]
    breaks: list[int]
    deaths: list[str]


class Reconciliation(Struct):
    """No `gaps` means that the claim holds. `suggestions` are likeliest first, single corrections before pairs.

    `searched_from` is the oldest entry looked at, if the stretch was too long to search whole.
    `cut_short` says that not every correction was tried; `unlisted` counts those that fit and are left out.
    Where nothing fits, `sheets_word` has what would make each claimed value true by the GM's word, if it can be.
    """

    info: CampaignInfo
    entry: int
    claim: events.Claim
    gaps: list[Gap]
    suggestions: list[Suggestion] = []
    searched_from: int | None = None
    cut_short: bool = False
    unlisted: int = 0
    sheets_word: list[Mend] = []


def reconcile(history: History, entry: int) -> Reconciliation:
    claim = claim_numbered(history, entry)
    report = Reconciliation(history.info, entry, claim, gaps_of(history, entry, claim))
    if not report.gaps:
        return report
    stretch = stretch_before(history, claim, report.gaps)
    cast = history.fold_to(claim.position).state.characters
    possible = possible_mistakes(stretch, cast, history.entries.head + 1)
    # An entry cannot be retyped with the name of someone whose joining is undone.
    search = Search(stretch, [m for m in possible if not m.truth or history.info.names.keys() >= set(m.truth.who)])
    rehearsal = Rehearsal(history, stretch, entry)

    def suggest(found: list[tuple[Mistake, ...]], most: int) -> None:
        found.sort(key=_odds, reverse=True)
        rehearsed = (_gentlest(rehearsal, mistakes) for mistakes in found[:most])
        suggestions = [_suggestion(each, entry, history.info) for each in rehearsed if each]
        report.suggestions += sorted(suggestions, key=lambda suggestion: -suggestion.odds)
        report.unlisted += len(found[most:])

    suggest(list(search.singles()), MOST_SINGLES)
    # Beside a single correction that fits, only a likelier pair is worth the table's time.
    to_beat = report.suggestions[0].odds if report.suggestions else 0
    suggest(list(search.pairs(to_beat / _SECOND_MISTAKE)), MOST_PAIRS)
    if not report.suggestions and not history.players:
        mender = Mender(history)
        report.sheets_word = list(
            filter(None, (mender.sheets_word((entry, gap.who, gap.value)) for gap in report.gaps))
        )
    report.cut_short = search.cut_short
    if stretch.truncated:
        report.searched_from = stretch.suspects[0][0] if stretch.suspects else entry
    return report


def _odds(mistakes: tuple[Mistake, ...]) -> float:
    return prod(mistake.odds for mistake in mistakes) * _SECOND_MISTAKE ** (len(mistakes) - 1)


def _gentlest(rehearsal: Rehearsal, mistakes: tuple[Mistake, ...]) -> Rehearsed | None:
    """Halfway through a pair someone may be dead, or an entry void, where the other order is harmless."""
    rehearsed = rehearsal.of(mistakes)
    if len(mistakes) > 1 and (rehearsed is None or any(rehearsed.deaths)):
        return rehearsal.of(mistakes[::-1]) or rehearsed
    return rehearsed


def _suggestion(rehearsed: Rehearsed, claim: int, info: CampaignInfo) -> Suggestion:
    mistakes, before, after = rehearsed.mistakes, rehearsed.before, rehearsed.after
    changed = {claim, *(number for mistake in mistakes for number in mistake.changes)}
    mended = {
        (entry, value in _CLAIMED) for entry, _, value in before.problems - after.problems if entry not in changed
    }
    broken = {(entry, value in _CLAIMED) for entry, _, value in after.problems - before.problems}
    deaths = sorted(after.dead & set().union(*rehearsed.deaths) - before.dead)
    odds = _odds(mistakes) * _DEATH ** len(deaths) * _weight(mended) / _weight(broken)

    steps = [_request(m, info, bool(dying)) for m, dying in zip(mistakes, rehearsed.deaths, strict=True)]
    undos = [step for step in steps if isinstance(step, requests.Undo)]
    if len(undos) == 2 and undos[0].only == undos[1].only:
        steps = [requests.Undo(undos[0].entries + undos[1].entries, undos[0].only, yes=bool(deaths))]
    return Suggestion(steps, mistakes, odds, sorted(dict(mended)), sorted(dict(broken)), deaths)


def _weight(problems: set[tuple[int, bool]]) -> float:
    """One slip can spoil a whole run of entries, so a few count for as much as many."""
    return prod(sorted((_CLAIM_MENDED if is_claim else _PROBLEM_MENDED for _, is_claim in problems), reverse=True)[:3])


def _request(mistake: Mistake, info: CampaignInfo, kills: bool) -> requests.Request:
    if mistake.kind is Kind.CAME_BEFORE:
        return requests.Move(mistake.entry, before=mistake.other, yes=kills)
    if mistake.kind is Kind.CAME_AFTER:
        return requests.Move(mistake.entry, after=mistake.other, yes=kills)
    if mistake.truth is None or mistake.kind is Kind.NOT_THERE:
        camps = (number for number, event in mistake.along if isinstance(event, events.Camp))
        return requests.Undo((*camps, mistake.entry), tuple(map(info.name, mistake.who)), yes=kills)
    retyped = request_of(mistake.truth, info)
    assert retyped is not None
    return requests.Amend(mistake.entry, replace(retyped, yes=kills))
