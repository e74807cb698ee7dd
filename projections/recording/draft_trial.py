"""Trying a draft on the campaign as it stands, and recording what that showed."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct

from ledger.errors import BadInput, LedgerError, Refused
from projections.reading import Reading
from projections.recording.acceptance_checks import check_not_stale
from projections.recording.draft_changes import Change, Draft
from projections.recording.drafts import DraftRecorder, DraftResult
from projections.recording.transaction import Transaction

T = TypeVar("T")

MOST_REQUESTS = 500


class TriedDraft(Struct):
    """A draft as it fits the campaign now, with numbers in place of its dice, and what it would do.

    `left_out` are the changes that cannot be made, each with the reason.
    """

    draft: Draft
    result: DraftResult
    left_out: list[tuple[Change, LedgerError]]


class _CannotBeMade(Exception):
    def __init__(self, index: int, error: LedgerError) -> None:
        self.index, self.error = index, error


def try_draft(
    rehearse: Callable[[Callable[[Transaction], Any]], Any], draft: Draft, ask: Callable[[Reading, TriedDraft], T]
) -> T:
    """Calls `ask` with the campaign as the draft would leave it. `rehearse` runs a transaction and rolls it back."""
    if len(draft.requests) > MOST_REQUESTS:
        raise BadInput(
            "long_draft", "A draft takes at most {most} entries. Record it, and begin another.", most=MOST_REQUESTS
        )
    left_out: list[tuple[Change, LedgerError]] = []

    def work(transaction: Transaction) -> T:
        fitted, result = _entered(transaction, draft.rebased(transaction.last))
        return ask(transaction.seen(), TriedDraft(fitted, result, left_out))

    while True:
        try:
            answer: T = rehearse(work)
        except _CannotBeMade as failure:
            # A part of the change may have been entered, so the transaction begins again.
            left_out.append((draft.changes[failure.index], failure.error))
            draft = draft.without(failure.index)
        else:
            return answer


def record_draft(transaction: Transaction, tried: TriedDraft) -> DraftResult:
    """Records exactly what the trial showed, or refuses if anything has been recorded since."""
    check_not_stale(tried.result.previous_hash, transaction.head_hash)
    return _entered(transaction, tried.draft)[1]


def _entered(transaction: Transaction, draft: Draft) -> tuple[Draft, DraftResult]:
    """Enters every change, whatever the rules say of it. Returns the draft with its dice as rolled, and its result."""
    recorder = DraftRecorder(transaction)
    for index, change in enumerate(draft.changes):
        try:
            shared = [name for request in change for name in recorder.enter(request).names_shared]
            if shared:
                recorder.check_names()
        except (BadInput, Refused) as error:
            raise _CannotBeMade(index, error) from error
    result = recorder.result()
    rolled = iter(result.requests)
    return Draft(draft.base, tuple(tuple(next(rolled) for _ in change) for change in draft.changes)), result
