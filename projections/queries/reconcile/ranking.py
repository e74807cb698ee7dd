"""From the claims to their suggestions: search, replay each candidate for the whole party, and rank them."""

from math import prod

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from projections import requests
from projections.campaign_info import CampaignInfo
from projections.queries.audit_fixes import Fix, FixFinder
from projections.queries.reconcile.correction_requests import request_for
from projections.queries.reconcile.missing_entries import MissingEntryFinder
from projections.queries.reconcile.mistakes import Mistake, MistakeKind
from projections.queries.reconcile.party_replay import PartyReplay, ReplayedCorrection
from projections.queries.reconcile.player_odds import likelihood_ratio
from projections.queries.reconcile.rest_search import rest_corrections
from projections.queries.reconcile.search import Candidate, CandidateSearch
from projections.queries.reconcile.search_window import ClaimedValue, Gap, SearchWindow, claims_asked, search_window_for
from projections.queries.reconcile.wrong_entries import possible_mistakes
from projections.snapshots.history import History
from projections.snapshots.secret_entries import HIDDEN

MOST_SINGLES = 40
MOST_SETS = 10
# In a long window each replay is slow. So past the first few, they go on only until so many entries are replayed.
_ALWAYS_REPLAYED = 8
_MOST_WORK = 4_000

# What each side effect of a correction does to its odds.
_CLAIM_MENDED = 200
_PROBLEM_MENDED = 2
_PROBLEM_MADE = 1 / 3
_DEATH = 1 / 200
# That the time passed all the same, beside that it did not.
_TIME_STILL_PASSED = 1 / 4

_Versions = dict[tuple[Mistake, ...], float]
"""The ways to make one correction, each with its odds."""


class Suggestion(Struct):
    """One way to make the claims hold.

    `requests` are to be recorded in this order. The fields after `odds` are what else they would do.
    """

    requests: list[requests.Request]
    mistakes: tuple[Mistake, ...]
    odds: float
    mends: list[int]
    breaks: list[int]
    deaths: list[str]


class Reconciliation(Struct):
    """The claims that fail, and the corrections that would make them hold.

    No `gaps` means that the claims hold. `claims` are by entry, in game order; `asked` is what chose them.

    `suggestions` are likeliest first. Each closes every gap but the `unexplained`, for which `sheets_word` has what
    would make the claimed value true by the GM's word, if it can be.
    `earlier` are the claims that fail too, and are too many or too far back to be weighed with these.
    `searched_from` is the oldest entry looked at, if the window was too long to search whole.
    `cut_short` says that not every correction was tried; `unlisted` counts those that fit and are left out.
    """

    info: CampaignInfo
    asked: int | str
    claims: dict[int, events.Claim]
    gaps: list[Gap] = []
    suggestions: list[Suggestion] = []
    unexplained: list[Gap] = []
    sheets_word: list[Fix] = []
    earlier: list[int] = []
    searched_from: int | None = None
    cut_short: bool = False
    unlisted: int = 0


def reconcile(history: History, claim: int | str = "") -> Reconciliation:
    """Finds the corrections that would make claims hold.

    `claim` is an entry's number, or the characters whose claims are meant. Without it, all that fail are.
    """
    claims, failures = claims_asked(history, claim)
    if not failures:
        return Reconciliation(history.info, claim, claims)
    window = search_window_for(history, claims, failures)
    weighed = {gap.entry: claims[gap.entry] for gap in window.gaps}
    report = Reconciliation(history.info, claim, weighed, earlier=[each for each in claims if each not in weighed])

    search, possible = _search(history, window)
    candidates, party_replay = search.candidates(), PartyReplay(history, window)
    for versions in rest_corrections(history, window, party_replay, possible, candidates):
        odds = {mistakes: prod(each.odds for each in mistakes) for mistakes in versions}
        report.suggestions += _likeliest(odds, set(window.bounds), party_replay, history)
    still_open = candidates[0].failing if candidates and not report.suggestions else frozenset()
    candidates = [candidate for candidate in candidates if candidate.failing == still_open]
    _suggest(report, candidates, party_replay, history, window)
    unexplained = [gap for gap in window.gaps if gap.claimed_value in still_open or not report.suggestions]
    if unexplained and not history.players:
        words = map(FixFinder(history).sheets_word, dict.fromkeys(gap.claimed_value[:3] for gap in unexplained))
        report.sheets_word = list(filter(None, words))
    report.gaps, report.unexplained = ([_shown(gap, history) for gap in gaps] for gaps in (window.gaps, unexplained))
    report.cut_short = search.cut_short
    if window.truncated:
        report.searched_from = window.suspects[0][0] if window.suspects else window.gaps[0].entry
    return report


def _search(history: History, window: SearchWindow) -> tuple[CandidateSearch, list[Mistake]]:
    then = history.fold_to(max(claim for _, claim in window.bounds.values()))
    next_entry = history.entries.head + 1
    secret_names = {gap.name for gap in window.gaps if _shown(gap, history).name != gap.name}

    def may_name(key: str, name: str) -> bool:
        return not history.players or not (name in secret_names or history.secrets.hides_name(key, name))

    def can_be_typed(event: events.Event) -> bool:
        """Whether a request could name all that the event does. It cannot name someone whose joining is undone."""
        return all(key in history.info.names and may_name(key, getattr(event, "name", "") or "") for key in event.who)

    possible = possible_mistakes(window, then.state.characters, next_entry)
    possible = [mistake for mistake in possible if not mistake.truth or can_be_typed(mistake.truth)]
    if history.players:
        # The type that such a hit is tried with may be that of a secret defence.
        possible = [mistake for mistake in possible if mistake.kind is not MistakeKind.RESISTED]
    return CandidateSearch(window, possible, MissingEntryFinder(window, then, next_entry, may_name)), possible


def _shown(gap: Gap, history: History) -> Gap:
    """The gap, with a secret ability's name hidden from players."""
    if history.players and gap.name:
        claim = CorrectedEntry(gap.entry, history.corrected(gap.entry).event)
        if history.is_secret(claim) or history.secrets.hides_name(gap.who, gap.name):
            return replace(gap, name=HIDDEN)
    return gap


def _suggest(
    report: Reconciliation,
    candidates: list[Candidate],
    party_replay: PartyReplay,
    history: History,
    window: SearchWindow,
) -> None:
    """Adds the candidates that hold for the whole party to the report, likeliest first."""
    singles = [candidate for candidate in candidates if len(candidate.mistakes) == 1]
    sets = [candidate for candidate in candidates if len(candidate.mistakes) > 1]
    report.unlisted = len(candidates)
    limit = party_replay.work + _MOST_WORK
    for listed in singles[:MOST_SINGLES], sets[:MOST_SETS]:
        for count, candidate in enumerate(listed):
            if count >= _ALWAYS_REPLAYED and party_replay.work > limit:
                break
            places = candidate.mistakes[0].versions if len(candidate.mistakes) == 1 else ()
            odds: _Versions = {(each,): each.odds for each in places} or {candidate.mistakes: candidate.odds}
            report.suggestions += _likeliest(odds, window.bounds.keys() - candidate.failing, party_replay, history)
            report.unlisted -= 1
    report.suggestions.sort(key=lambda suggestion: -suggestion.odds)


def _likeliest(
    versions: _Versions, closing: set[ClaimedValue], party_replay: PartyReplay, history: History
) -> list[Suggestion]:
    """The likeliest version of one correction that works, if any does, with the odds of them all."""

    def tried(mistakes: tuple[Mistake, ...], odds: float, *, roughly: bool = False) -> list[Suggestion]:
        found = (
            party_replay.try_correction(mistakes, closing, roughly=True)
            if roughly
            else _replayed_in_safest_order(party_replay, mistakes, closing)
        )
        return [_suggestion(found, odds, closing, history)] if found else []

    mistakes, odds = next(iter(versions.items()))
    takes_time = isinstance(mistakes[0].event, events.Span)
    if takes_time and len(mistakes) == 1 and mistakes[0].kind in (MistakeKind.NEVER_RESTED, MistakeKind.NEVER_HAPPENED):
        either = tried(mistakes, odds)
        either += tried((replace(mistakes[0], keeps_times=True),), odds * _TIME_STILL_PASSED)
        return sorted(either, key=lambda suggestion: -suggestion.odds)[:1]
    roughly = len(versions) > 1 and not takes_time
    found = [each for mistakes, odds in versions.items() for each in tried(mistakes, odds, roughly=roughly)]
    for best in sorted(found, key=lambda suggestion: -suggestion.odds):
        for exact in tried(best.mistakes, 1) if roughly else [best]:
            return [replace(exact, odds=sum(each.odds for each in found))]
    return []


def _replayed_in_safest_order(
    party_replay: PartyReplay, mistakes: tuple[Mistake, ...], closing: set[ClaimedValue]
) -> ReplayedCorrection | None:
    """Replays the corrections in the given order, or in reverse if that fails or kills someone halfway."""
    replayed = party_replay.try_correction(mistakes, closing)
    if (
        len(mistakes) > 1
        and mistakes[0].kind is not MistakeKind.MISSING_REST
        and (replayed is None or any(replayed.deaths))
    ):
        return party_replay.try_correction(mistakes[::-1], closing) or replayed
    return replayed


def _suggestion(replayed: ReplayedCorrection, odds: float, closing: set[ClaimedValue], history: History) -> Suggestion:
    mistakes, before, after = replayed.mistakes, replayed.before, replayed.after
    meant = {*(each.entry for each in closing), *(number for mistake in mistakes for number in mistake.changes)}
    mended = {entry for entry, _, _ in before.problems - after.problems} - meant
    claims = mended.intersection(claimed_value.entry for claimed_value in before.mismatches)
    broken = {entry for entry, _, _ in after.problems - before.problems}
    deaths = sorted(after.dead & set().union(*replayed.deaths) - before.dead)
    # One slip can spoil a whole run of entries, so a few count for as much as many.
    odds *= (
        _CLAIM_MENDED ** min(len(claims), 3) * _DEATH ** len(deaths) * likelihood_ratio(before.actions, after.actions)
    )
    odds *= _PROBLEM_MENDED ** min(len(mended - claims), 3) * _PROBLEM_MADE ** min(len(broken), 3)

    steps = [
        request_for(m, history.info, kills=bool(dying)) for m, dying in zip(mistakes, replayed.deaths, strict=True)
    ]
    undos = [step for step in steps if isinstance(step, requests.Undo)]
    if len(undos) == len(steps) > 1 and len({undo.only for undo in undos}) == 1:
        entries = [each for undo in undos for each in undo.entries if isinstance(each, int)]
        steps = [requests.Undo(tuple(sorted(entries)), undos[0].only, yes=bool(deaths))]
    return Suggestion(steps, mistakes, odds, sorted(mended), sorted(broken), deaths)
