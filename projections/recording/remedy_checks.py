"""Trying remedies before they are offered."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import cast

from ledger.errors import LedgerError
from projections import requests
from projections.outcome import Forbidden, Outcome
from projections.queries.follow_up_suggestions import way_out
from projections.queries.status import Status
from projections.recording.remedies import candidates

Trial = Callable[..., list[Outcome]]
"""Previews requests, one after the other, or raises."""

COME_FIRST = ("first", "first_some", "restock", "board")


def working_remedies(
    refusal: LedgerError, tried: Trial, status: Callable[[], Status]
) -> list[tuple[str, requests.Request]]:
    if refusal.code == "already_camped":
        return list(_ways_out_of_camp(cast(int, refusal.data["number"]), tried, status))
    working: list[tuple[str, requests.Request]] = []
    for code, remedy in candidates(refusal):
        with suppress(LedgerError):
            if (code, remedy) not in working and _works(code, remedy, refusal, tried):
                working.append((code, remedy))
    return working


def _works(code: str, remedy: requests.Request, refusal: LedgerError, tried: Trial) -> bool:
    """What comes first must let the refused entry through, and spoil no other on the way."""
    if code in COME_FIRST and isinstance(refusal, Forbidden):
        first, _then = tried(remedy, refusal.request)
        return not any(finding.problem for finding in first.stopped)
    return bool(tried(remedy))


def _ways_out_of_camp(camp: int, tried: Trial, status: Callable[[], Status]) -> Iterator[tuple[str, requests.Request]]:
    today = status()
    if isinstance(wake := way_out(camp, today.camps, today.info), requests.Wake):
        try:
            tried(wake)
        except LedgerError as refusal:
            yield from (each for each in working_remedies(refusal, tried, status) if each[0] not in COME_FIRST)
        else:
            yield "instead", wake
    yield "instead", requests.Undo((camp,))
