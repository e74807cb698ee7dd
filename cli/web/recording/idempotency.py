"""Records each thing that someone means to record at most once, even if the page is killed before it can answer.

A receipt is put away just before a transaction commits. It counts only if the ledger turns out to hold that very entry.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import TypeVar

from flask import g, request
from msgspec.structs import replace

from cli.language import _
from cli.web.database import Keyring
from cli.web.expiring_store import Memory
from cli.web.replies.button_commands import not_from_the_page
from cli.web.replies.reply import Reply
from projections.campaign import Campaign
from projections.reading import Reading
from projections.recording.transaction import Transaction

T = TypeVar("T")

RECEIPTS_KEPT = 20_000

# The intention that is being acted on, and the key of the link that it came through.
_in_hand: ContextVar[tuple[str, str] | None] = ContextVar("in_hand", default=None)


class Receipted(Campaign):
    """A campaign whose batches leave a receipt."""

    def __init__(self, campaign: Campaign, keyring: Keyring) -> None:
        super().__init__(campaign.store)
        self._keyring = keyring
        keyring.run("DELETE FROM receipts WHERE rowid <= (SELECT max(rowid) FROM receipts) - ?", RECEIPTS_KEPT)

    def batch(
        self, work: Callable[[Transaction], T], *, new: bool = False, dry_run: bool = False, together: bool = True
    ) -> T:
        def receipted(transaction: Transaction) -> T:
            result = work(transaction)
            if (in_hand := _in_hand.get()) and not dry_run and transaction.last >= transaction.first:
                receipt = (*in_hand, transaction.first, transaction.last, transaction.head_hash)
                self._keyring.run(
                    "REPLACE INTO receipts (intention, key, first, last, hash) VALUES (?, ?, ?, ?, ?)", *receipt
                )
            return result

        return super().batch(receipted, new=new, dry_run=dry_run, together=together)

    def recorded_for(self, intention: str) -> range | None:
        for first, last, digest in self._keyring.run(
            "SELECT first, last, hash FROM receipts WHERE intention = ?", intention
        ):
            if holds(self.seen(), last, digest):
                return range(first, last + 1)
        return None


def holds(today: Reading, entry: int, digest: str) -> bool:
    return entry <= today.entries() and today.seen(known_at=entry).head_hash() == digest


@contextmanager
def acting_on(intention: str, key: str) -> Iterator[None]:
    token = _in_hand.set((intention, key))
    try:
        yield
    finally:
        _in_hand.reset(token)


def at_most_once(recorded: Memory[Reply], act: Callable[[], Reply]) -> Reply:
    """A second try at something that is recorded gets the first one's reply, and is told so."""
    acted, intention = False, intention_of_request()

    def first_try() -> Reply:
        nonlocal acted
        if entries := g.game.campaign.recorded_for(intention):
            return Reply("recorded", [], entries=entries)
        acted = True
        with acting_on(intention, request.script_root.lstrip("/")):
            return act()

    reply = recorded.once(intention, first_try, keep=lambda reply: reply.kind == "recorded")
    return reply if acted else replace(reply, warnings=[_("An earlier try got through. It is recorded once.")])


def intention_of_request() -> str:
    """What tells one thing that someone means to record from another.

    The script names it, from the first try through any preview to the last. Without the script, it is one copy of a
    page with a form filled in one way.
    """
    named: object = request.headers.get("Idempotency-Key")
    if not named:
        if not request.form.get("once"):
            raise not_from_the_page()
        files = [file.filename for _name, file in request.files.items(multi=True)]
        named = [request.path, *request.form.items(multi=True), *files]
    return sha256(ascii([request.script_root, named]).encode()).hexdigest()
