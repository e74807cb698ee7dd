"""From the claims to their suggestions: search, rehearse each find, and rank them."""

from msgspec import Struct
from msgspec.structs import replace

from ledger import events
from ledger.corrections import CorrectedEntry
from projections import requests
from projections.info import CampaignInfo
from projections.queries.mends import Mend, Mender
from projections.queries.reconcile.habits import sway
from projections.queries.reconcile.mistakes import Kind, Mistake, possible_mistakes
from projections.queries.reconcile.omissions import Omissions
from projections.queries.reconcile.rehearsal import Rehearsal, Rehearsed
from projections.queries.reconcile.search import Account, Search
from projections.queries.reconcile.stretch import Gap, Statement, Stretch, claims_asked, stretch_before
from projections.requests.retyping import request_of
from projections.snapshots.history import History
from projections.snapshots.secrecy import HIDDEN

MOST_SINGLES = 40
MOST_SETS = 10

# What each side effect of a correction does to its odds.
_CLAIM_MENDED = 200
_PROBLEM_MENDED = 2
_PROBLEM_MADE = 1 / 3
_DEATH = 1 / 200


class Suggestion(Struct):
    """`requests` are to be recorded in this order. The fields after `odds` are what else they would do."""

    requests: list[requests.Request]
    mistakes: tuple[Mistake, ...]
    odds: float
    mends: list[int]
    breaks: list[int]
    deaths: list[str]


class Reconciliation(Struct):
    """No `gaps` means that the claims hold. `claims` are by entry, in game order; `asked` is what chose them.

    `suggestions` are likeliest first. Each closes every gap but the `unexplained`, for which `sheets_word` has what
    would make the claimed value true by the GM's word, if it can be.
    `earlier` are the claims that fail too, and are too many or too far back to be weighed with these.
    `searched_from` is the oldest entry looked at, if the stretch was too long to search whole.
    `cut_short` says that not every correction was tried; `unlisted` counts those that fit and are left out.
    """

    info: CampaignInfo
    asked: int | str
    claims: dict[int, events.Claim]
    gaps: list[Gap] = []
    suggestions: list[Suggestion] = []
    unexplained: list[Gap] = []
    sheets_word: list[Mend] = []
    earlier: list[int] = []
    searched_from: int | None = None
    cut_short: bool = False
    unlisted: int = 0


def reconcile(history: History, claim: int | str = "") -> Reconciliation:
    """`claim` is an entry's number, or the characters whose claims are meant. Without it, all that fail are."""
    claims, failures = claims_asked(history, claim)
    if not failures:
        return Reconciliation(history.info, claim, claims)
    stretch = stretch_before(history, claims, failures)
    weighed = {gap.entry: claims[gap.entry] for gap in stretch.gaps}
    report = Reconciliation(history.info, claim, weighed, earlier=[each for each in claims if each not in weighed])

    search = _search(history, stretch)
    accounts = search.accounts()
    still_open = accounts[0].failing if accounts else frozenset()
    _suggest(report, [account for account in accounts if account.failing == still_open], history, stretch)
    unexplained = [gap for gap in stretch.gaps if gap.statement in still_open or not report.suggestions]
    if unexplained and not history.players:
        words = map(Mender(history).sheets_word, dict.fromkeys(gap.statement[:3] for gap in unexplained))
        report.sheets_word = list(filter(None, words))
    report.gaps, report.unexplained = ([_shown(gap, history) for gap in gaps] for gaps in (stretch.gaps, unexplained))
    report.cut_short = search.cut_short
    if stretch.truncated:
        report.searched_from = stretch.suspects[0][0] if stretch.suspects else stretch.gaps[0].entry
    return report


def _search(history: History, stretch: Stretch) -> Search:
    then = history.fold_to(max(claim for _, claim in stretch.bounds.values()))
    next_entry = history.entries.head + 1
    secret_names = {gap.name for gap in stretch.gaps if _shown(gap, history).name != gap.name}

    def may_name(key: str, name: str) -> bool:
        return not history.players or not (name in secret_names or history.secrets.hides_name(key, name))

    def can_be_typed(event: events.Event) -> bool:
        """Not with the name of someone whose joining is undone."""
        return all(key in history.info.names and may_name(key, getattr(event, "name", "") or "") for key in event.who)

    possible = possible_mistakes(stretch, then.state.characters, next_entry)
    possible = [mistake for mistake in possible if not mistake.truth or can_be_typed(mistake.truth)]
    return Search(stretch, possible, Omissions(stretch, then, next_entry, may_name))


def _shown(gap: Gap, history: History) -> Gap:
    if history.players and gap.name:
        claim = CorrectedEntry(gap.entry, history.corrected(gap.entry).event)
        if history.is_secret(claim) or history.secrets.hides_name(gap.who, gap.name):
            return replace(gap, name=HIDDEN)
    return gap


def _suggest(report: Reconciliation, accounts: list[Account], history: History, stretch: Stretch) -> None:
    singles = [account for account in accounts if len(account.mistakes) == 1]
    sets = [account for account in accounts if len(account.mistakes) > 1]
    report.unlisted = len(singles[MOST_SINGLES:]) + len(sets[MOST_SETS:])
    rehearsal = Rehearsal(history, stretch)
    for account in [*singles[:MOST_SINGLES], *sets[:MOST_SETS]]:
        closing = stretch.bounds.keys() - account.failing
        places = account.mistakes[0].versions if len(account.mistakes) == 1 else ()
        found = [
            _suggestion(rehearsed, version.odds, closing, history)
            for version in [account._replace(mistakes=(each,)) for each in places] or [account]
            if (rehearsed := _gentlest(rehearsal, version.mistakes, closing))
        ]
        if found:
            likeliest = max(found, key=lambda suggestion: suggestion.odds)
            report.suggestions.append(replace(likeliest, odds=sum(each.odds for each in found)))
    report.suggestions.sort(key=lambda suggestion: -suggestion.odds)


def _gentlest(rehearsal: Rehearsal, mistakes: tuple[Mistake, ...], closing: set[Statement]) -> Rehearsed | None:
    """Halfway through, someone may be dead or an entry void, where the other order is harmless."""
    rehearsed = rehearsal.of(mistakes, closing)
    if len(mistakes) > 1 and (rehearsed is None or any(rehearsed.deaths)):
        return rehearsal.of(mistakes[::-1], closing) or rehearsed
    return rehearsed


def _suggestion(rehearsed: Rehearsed, odds: float, closing: set[Statement], history: History) -> Suggestion:
    mistakes, before, after = rehearsed.mistakes, rehearsed.before, rehearsed.after
    meant = {*(each.entry for each in closing), *(number for mistake in mistakes for number in mistake.changes)}
    mended = {entry for entry, _, _ in before.problems - after.problems} - meant
    claims = mended.intersection(statement.entry for statement in before.misses)
    broken = {entry for entry, _, _ in after.problems - before.problems}
    deaths = sorted(after.dead & set().union(*rehearsed.deaths) - before.dead)
    # One slip can spoil a whole run of entries, so a few count for as much as many.
    odds *= _CLAIM_MENDED ** min(len(claims), 3) * _DEATH ** len(deaths) * sway(before.conduct, after.conduct)
    odds *= _PROBLEM_MENDED ** min(len(mended - claims), 3) * _PROBLEM_MADE ** min(len(broken), 3)

    steps = [_request(m, history, bool(dying)) for m, dying in zip(mistakes, rehearsed.deaths, strict=True)]
    undos = [step for step in steps if isinstance(step, requests.Undo)]
    if len(undos) == len(steps) and len({undo.only for undo in undos}) == 1:
        entries = [each for undo in undos for each in undo.entries if isinstance(each, int)]
        steps = [requests.Undo(tuple(sorted(entries)), undos[0].only, yes=bool(deaths))]
    return Suggestion(steps, mistakes, odds, sorted(mended), sorted(broken), deaths)


def _request(mistake: Mistake, history: History, kills: bool) -> requests.Request:
    info = history.info
    if mistake.kind is Kind.CAME_BEFORE:
        return requests.Move(mistake.entry, before=mistake.other, yes=kills)
    if mistake.kind is Kind.CAME_AFTER:
        return requests.Move(mistake.entry, after=mistake.other, yes=kills)
    if mistake.truth is None or mistake.kind is Kind.NOT_THERE:
        camps = (number for number, event in mistake.along if isinstance(event, events.Camp))
        return requests.Undo((*camps, mistake.entry), tuple(map(info.name, mistake.who)), yes=kills)
    retyped = request_of(mistake.truth, info)
    assert retyped is not None
    if mistake.was:
        return requests.Amend(mistake.entry, replace(retyped, yes=kills))
    # Hit dice are placed by their rest.
    before = None if mistake.kind is Kind.MISSING_DICE else mistake.other
    return replace(retyped, before=before, secret=mistake.truth.secret, yes=kills)
