"""Other accounts of what happened: each is recorded in a transaction that is then rolled back."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.errors import BadInput, Refused
from ledger.game_order import Position
from ledger.store.read_model import ReadModel
from projections.engine.steps_and_findings import only_in
from projections.outcome import Outcome
from projections.queries.correction_impact import CorrectionImpact, aftermath
from projections.queries.versions import ComparisonWindow, Dispute, Version, version_of
from projections.recording.acceptance_checks import check_not_stale
from projections.recording.drafts import as_rolled
from projections.recording.transaction import Transaction
from projections.requests import Request
from projections.snapshots.history import History

MOST_ACCOUNTS = 6
MOST_REQUESTS = 50

Rehearse = Callable[[Callable[[ReadModel], Any]], Any]


class _TriedAccount(NamedTuple):
    requests: list[Request]
    changed: list[Position]
    aftermath: CorrectionImpact
    deaths: list[str]


def compare_accounts(
    rehearse: Rehearse, accounts: Sequence[Sequence[Request]], at: str | int | Position | None
) -> Dispute:
    """The record beside each account.

    Each is recorded twice, since the moments at which to look are known only once all of them have been tried.
    """
    if not 0 < len(accounts) <= MOST_ACCOUNTS or not all(0 < len(each) <= MOST_REQUESTS for each in accounts):
        raise BadInput(
            "bad_accounts",
            "Give from 1 to {accounts} versions, each with 1 to {commands} commands.",
            accounts=MOST_ACCOUNTS,
            commands=MOST_REQUESTS,
        )
    head, until = rehearse(lambda model: (model.entries.head_hash, None if at is None else History(model, at).until))

    def unchanged(work: Callable[[ReadModel], Any]) -> Any:
        def checked(model: ReadModel) -> Any:
            check_not_stale(head, model.entries.head_hash)
            return work(model)

        return rehearse(checked)

    trials: list[_TriedAccount] = [
        unchanged(partial(_try_account, number, each, until)) for number, each in enumerate(accounts, 1)
    ]

    def as_recorded(model: ReadModel) -> tuple[ComparisonWindow, Version]:
        history = History(model, until)
        moment = min(max(each.aftermath.moment for each in trials), history.until)
        frame = ComparisonWindow(min(place for each in trials for place in each.changed), moment)
        return frame, version_of(history, frame)

    frame, record = unchanged(as_recorded)

    def version_for(number: int, account: _TriedAccount, model: ReadModel) -> Version:
        _record_account(number, account.requests, model)
        version = version_of(History(model, until), frame)
        own = only_in(version.problems, record.problems)
        return replace(
            version, problems=own, requests=account.requests, aftermath=account.aftermath, deaths=account.deaths
        )

    versions = [unchanged(partial(version_for, number, each)) for number, each in enumerate(trials, 1)]
    return Dispute([record, *versions], frame.moment)


def _try_account(number: int, account: Sequence[Request], until: Position | None, model: ReadModel) -> _TriedAccount:
    outcomes = _record_account(number, account, model)
    changed = [place for outcome in outcomes for place, _entry in outcome.places]
    # An amendment may retype an entry exactly as it stands.
    changed = changed or [item.event.position for item in outcomes[0].corrected]
    return _TriedAccount(
        [as_rolled(request, outcome.event) for request, outcome in zip(account, outcomes, strict=True)],
        changed,
        aftermath(History(model, until), outcomes[0].entry - 1, changed),
        list(dict.fromkeys(key for outcome in outcomes if outcome.hindsight for key in outcome.deaths)),
    )


def _record_account(number: int, account: Sequence[Request], model: ReadModel) -> list[Outcome]:
    transaction = Transaction(model, together=True)
    outcomes = []
    for request in account:
        try:
            outcomes.append(transaction.record(replace(request, yes=True)))
        except (BadInput, Refused) as error:
            kind = Refused if isinstance(error, Refused) else BadInput
            failure = kind("account_fails", "Version {number} could not be recorded as it is.", number=number)
            failure.causes = [(request.typed or request.command, error)]
            raise failure from error
    transaction.finish()
    return outcomes
